//! How an area declares its routes, and the parts of its state that they may ask for.

/// Makes `routes()`, a router for the state that is named first, and in tests `described()`, the same routes for the
/// OpenAPI document. All that follows a handler's name only describes it: its arguments decide who may call it.
macro_rules! routes {
    ($state:ty; $(
        $(#[$summary:meta])+
        $method:ident $path:literal $($handler:ident)::+ $(, by $caller:ident)? $(, params $params:tt)?
        $(, body $body:ty $(as $body_type:literal)?)? => $status:ident $($answer:ty $(as $answer_type:literal)?)?;
    )+) => {
        pub(crate) fn routes() -> axum::Router<$state> {
            axum::Router::new()$(.route($path, axum::routing::$method($($handler)::+)))+
        }

        #[cfg(test)]
        pub(crate) fn described() -> Vec<crate::openapi::Route> {
            #[allow(unused_imports)]
            use crate::openapi::wire_types::*;
            vec![$({
                $(#[$summary])+
                #[utoipa::path(
                    $method, path = $path, $(params $params,)?
                    $(request_body(content = $body $(, content_type = $body_type)?),)?
                    responses((status = $status $(, body = $answer $(, content_type = $answer_type)?)?))
                )]
                #[allow(dead_code)]
                fn route() {}
                #[derive(utoipa::OpenApi)]
                #[openapi(paths(route))]
                struct Alone;
                let document = <Alone as utoipa::OpenApi>::openapi();
                crate::openapi::Route { document, handler: stringify!($($handler)+), caller: stringify!($($caller)?) }
            }),+]
        }
    };
}

/// Lets a handler take an area's state as an argument, or ask for one of these fields of it with `State`.
macro_rules! state_parts {
    ($state:ty { $($field:ident: $part:ty),+ }) => {
        impl axum::extract::FromRequestParts<$state> for $state {
            type Rejection = std::convert::Infallible;

            async fn from_request_parts(_: &mut axum::http::request::Parts, state: &Self) -> std::result::Result<Self, Self::Rejection> {
                Ok(state.clone())
            }
        }

        $(impl axum::extract::FromRef<$state> for $part {
            fn from_ref(state: &$state) -> Self {
                state.$field.clone()
            }
        })+
    };
}

//! Receives xAPI 1.0 statements. It is no learning record store: it keeps only the problem events that they hold.

mod statement;

use std::collections::HashSet;

use axum::body::Bytes;
use axum::extract::Request;
use axum::extract::rejection::BytesRejection;
use axum::http::{HeaderMap, HeaderValue, header};
use axum::middleware::Next;
use axum::response::Response;
use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use chrono::{TimeDelta, Utc};
use serde::Deserialize;
use serde_json::{Value, json};
use uuid::Uuid;

use super::{Intake, parse, refusal};
use crate::problems::Problems;
use crate::shared::prelude::*;
use statement::Statement;

const VERSION_HEADER: &str = "x-experience-api-version";
const VERSION: &str = "1.0.3";

type RawBody = std::result::Result<Bytes, BytesRejection>;

routes! {
    Problems;
    /// Takes one xAPI statement or a list of them, and answers with their ids.
    post "/api/xapi/statements" post_statements, by token,
        params(("X-Experience-API-Version" = String, Header)), body Object => OK Vec<Uuid>;
    /// Takes one xAPI statement under an id.
    put "/api/xapi/statements" put_statement, by token,
        params(StatementQuery, ("X-Experience-API-Version" = String, Header)), body Object => NO_CONTENT;
    /// The xAPI version that is spoken here.
    get "/api/xapi/about" get_xapi_about => OK Object;
}

/// xAPI clients sign in with a name and a password. The password is the token, and the name is not read.
fn as_bearer(basic: &HeaderValue) -> Option<HeaderValue> {
    let (_, encoded) =
        basic.to_str().ok()?.split_once(' ').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("basic"))?;
    let pair = String::from_utf8(BASE64.decode(encoded.trim()).ok()?).ok()?;
    format!("Bearer {}", pair.split_once(':')?.1).try_into().ok()
}

pub(crate) async fn speak_xapi(mut request: Request, next: Next) -> Response {
    if let Some(bearer) = request.headers().get(header::AUTHORIZATION).and_then(as_bearer) {
        request.headers_mut().insert(header::AUTHORIZATION, bearer);
    }
    let mut response = next.run(request).await;
    response.headers_mut().insert(VERSION_HEADER, HeaderValue::from_static(VERSION));
    response
}

fn read_body(site: &Site, headers: &HeaderMap, body: RawBody) -> Result<Value> {
    let version = headers.get(VERSION_HEADER).and_then(|version| version.to_str().ok());
    if !version.is_some_and(|version| version == "1.0" || version.starts_with("1.0.")) {
        return Err(Failure::new(ErrorCode::Invalid, "The header X-Experience-API-Version must be 1.0.x."));
    }
    let too_large =
        format!("The body is over the limit of {} bytes, or did not arrive whole.", site.config.limits.max_body_bytes);
    let body = body.map_err(|_| Failure::new(ErrorCode::TooLarge, too_large))?;
    serde_json::from_slice(&body)
        .map_err(|error| Failure::new(ErrorCode::Invalid, format!("The body is not JSON: {error}.")))
}

fn refuse(position: usize) -> impl Fn(String) -> Failure {
    move |cause| Failure::invalid(&position.to_string(), format!("Statement {position}: {cause}."))
}

/// xAPI has one bad statement refuse its whole batch. Returns their ids.
async fn take(area: &Problems, tutor: &Tutor, statements: Vec<Statement>) -> Result<Vec<Uuid>> {
    let ids: Vec<_> = statements.iter().map(|statement| statement.id.unwrap_or_else(Uuid::new_v4)).collect();
    let (mut distinct, mut events, now) = (HashSet::new(), Vec::new(), Utc::now());
    for (position, statement) in statements.iter().enumerate() {
        if !distinct.insert(ids[position]) {
            return Err(refuse(position)("its id is in the batch twice".into()));
        }
        // Those with no time of their own keep their order.
        let received = now + TimeDelta::milliseconds(position as i64);
        events.extend(statement.event(received).map_err(refuse(position))?.map(|event| (position, event)));
    }
    let (mut intake, mut sound) = (Intake::of(area, &tutor.classes, events.iter().map(|it| &it.1)).await?, Vec::new());
    for (position, event) in &events {
        let mut event = intake.check(event).map_err(refuse(*position))?;
        event.statement = statements[*position].id;
        sound.push(event);
    }
    let fates = intake.store(area, &sound).await?;
    match events.iter().zip(fates).find_map(|((position, _), fate)| Some(refuse(*position)(refusal(fate)?))) {
        Some(failure) => Err(failure),
        None => Ok(ids),
    }
}

async fn post_statements(area: Problems, tutor: Tutor, headers: HeaderMap, body: RawBody) -> Result<Json<Vec<Uuid>>> {
    let values = match read_body(&area.site, &headers, body)? {
        Value::Array(many) => many,
        one => vec![one],
    };
    let statements = values.into_iter().enumerate().map(|(position, value)| parse(value).map_err(refuse(position)));
    Ok(Json(take(&area, &tutor, statements.collect::<Result<_>>()?).await?))
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(utoipa::IntoParams), into_params(parameter_in = Query))]
struct StatementQuery {
    statement_id: Uuid,
}

async fn put_statement(
    area: Problems,
    tutor: Tutor,
    Query(StatementQuery { statement_id: id }): Query<StatementQuery>,
    headers: HeaderMap,
    body: RawBody,
) -> Result<StatusCode> {
    let mut statement: Statement = parse(read_body(&area.site, &headers, body)?).map_err(refuse(0))?;
    if *statement.id.get_or_insert(id) != id {
        return Err(Failure::invalid("statementId", "statementId differs from the statement's id."));
    }
    take(&area, &tutor, vec![statement]).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn get_xapi_about() -> Json<Value> {
    Json(json!({ "version": [VERSION] }))
}

//! Stands in for utoipa's derive while a crate's `schema` feature is off, so that only tests compile utoipa.

use proc_macro::TokenStream;

#[proc_macro_derive(ToSchema, attributes(schema))]
pub fn nothing(_: TokenStream) -> TokenStream {
    TokenStream::new()
}

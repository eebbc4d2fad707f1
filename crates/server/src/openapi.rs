//! Writes `docs/openapi.json`, which the server embeds. Only tests compile this.

use serde_json::{Map, Value, json};
use utoipa::OpenApi;

use crate::shared::auth;
use crate::{admin, classroom, operations, problems, sign_on, sockets, studies};
use wire_types::*;

pub(crate) mod wire_types {
    pub use rapt_engagement::Overrides;
    pub use rapt_protocol::{admin::*, classroom::*, problems::*, sign_on::*, studies::*, *};
}

pub(crate) struct Route {
    /// Holds this route alone.
    pub document: utoipa::openapi::OpenApi,
    /// The parts of its path, with spaces between them.
    pub handler: &'static str,
    /// The security scheme, or empty if anyone may call.
    pub caller: &'static str,
}

/// With the types that no route's body holds.
#[derive(OpenApi)]
#[openapi(info(title = "rapt", description = "Shows a teacher who needs attention in an online lesson."))]
#[openapi(components(schemas(ApiError, FromStudent, AuditKind)))]
struct Frame;

fn complete(operation: &mut Value, path: &str, route: &Route) {
    operation["operationId"] = route.handler.split_whitespace().last().into();
    operation["responses"]["default"] = json!({ "$ref": "#/components/responses/Error" });
    match route.caller {
        "" => {}
        "session" => operation["security"] = json!([{ "session": [] }, { "token": [] }]),
        scheme => operation["security"] = json!([{ scheme: [] }]),
    }
    let in_path = path.split('/').filter_map(|part| part.strip_prefix('{')?.strip_suffix('}')).map(|name| {
        let id = json!({ "type": "string", "format": "uuid" });
        let schema = if name == "code" { json!({ "type": "string" }) } else { id };
        json!({ "name": name, "in": "path", "required": true, "schema": schema })
    });
    let parameters: Vec<_> = in_path.chain(operation["parameters"].as_array().cloned().unwrap_or_default()).collect();
    if !parameters.is_empty() {
        operation["parameters"] = parameters.into();
    }
    operation.as_object_mut().unwrap().remove("tags");
}

/// None unless the schema allows null.
fn without_null(schema: &Value) -> Option<Value> {
    if let Some([one, other]) = schema["oneOf"].as_array().map(Vec::as_slice) {
        let is_null = |side: &Value| side["type"] == "null";
        return [(one, other), (other, one)].into_iter().find(|(side, _)| is_null(side)).map(|(_, rest)| rest.clone());
    }
    let mut schema = schema.clone();
    schema["type"] = schema["type"].as_array()?.iter().find(|name| *name != "null")?.clone();
    Some(schema)
}

/// utoipa lets every `Option` be both missing and null. In a request, which refuses unknown fields, it may be missing;
/// anywhere else it is always sent, and may be null. `schema(required)` and `schema(nullable = false)` say otherwise.
fn settle_options(schema: &mut Value) {
    let is_request = schema["additionalProperties"] == false;
    let mut required = schema["required"].as_array().cloned().unwrap_or_default();
    for (name, field) in schema.get_mut("properties").and_then(Value::as_object_mut).into_iter().flatten() {
        match without_null(field).filter(|_| !required.contains(&json!(name))) {
            Some(plain) if is_request => *field = plain,
            Some(_) => required.push(json!(name)),
            None => {}
        }
    }
    if !required.is_empty() {
        schema["required"] = required.into();
    }
    for key in ["oneOf", "allOf"] {
        schema.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten().for_each(settle_options);
    }
}

fn fields(value: Value) -> Map<String, Value> {
    if let Value::Object(fields) = value { fields } else { Map::new() }
}

fn document() -> Value {
    let tables = [
        operations::described(),
        sockets::described(),
        admin::described(),
        classroom::described(),
        problems::described(),
        problems::xapi::described(),
        sign_on::described(),
        studies::described(),
    ];
    let mut document = json!(Frame::openapi());
    let mut schemas = fields(document["components"]["schemas"].take());
    for route in tables.into_iter().flatten() {
        let mut alone = json!(route.document);
        for (name, schema) in fields(alone["components"]["schemas"].take()) {
            assert_eq!(*schemas.entry(&name).or_insert(schema.clone()), schema, "two types are called {name}");
        }
        for (path, methods) in fields(alone["paths"].take()) {
            for (method, mut operation) in fields(methods) {
                complete(&mut operation, &path, &route);
                document["paths"][&path][method] = operation;
            }
        }
    }
    schemas.values_mut().for_each(settle_options);
    let bearer = json!({ "type": "http", "scheme": "bearer" });
    let error = json!({ "application/json": { "schema": { "$ref": "#/components/schemas/ApiError" } } });
    document["components"] = json!({
        "schemas": schemas,
        "responses": { "Error": { "description": "Any error", "content": error } },
        "securitySchemes": {
            "session": { "type": "apiKey", "in": "cookie", "name": auth::COOKIE },
            "token": bearer, "rater": bearer, "student": bearer,
        },
    });
    document.sort_all_objects();
    document
}

/// `UPDATE_SNAPSHOTS=1` rewrites it.
#[test]
fn the_openapi_document_is_as_committed() {
    let (document, file) = (document(), concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/openapi.json"));
    let text = format!("{document:#}\n");
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        std::fs::write(file, &text).unwrap();
    }
    assert!(std::fs::read_to_string(file).unwrap() == text, "docs/openapi.json is out of date");
    for reference in text.split("\"$ref\": \"#").skip(1).map(|rest| rest.split('"').next().unwrap()) {
        assert!(document.pointer(reference).is_some(), "{reference} leads nowhere");
    }
}

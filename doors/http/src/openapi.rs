//! The OpenAPI document. What a route takes and gives is read off its handler's types.

use axum::body::{Body, Bytes};
use axum::extract::State;
use axum::extract::rejection::BytesRejection;
use axum::http::{HeaderMap, Method, StatusCode};
use axum::{Extension, Json};
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, SchemaGenerator};
use serde_json::{Map, Value, json};
use smartfarm_schemas::api::Problem;
use smartfarm_schemas::ids::ID_PATTERN;

use crate::access::Need;
use crate::briefs::Page;
use crate::extract::{JsonBody, Path, Query, Trace};
use crate::problem::ApiError;
use crate::questions::Streamable;
use crate::revisions::Download;

pub struct OpenApi {
    schemas: SchemaGenerator,
    paths: Value,
    /// The one that is being described.
    operation: Value,
}

impl OpenApi {
    pub fn new() -> Self {
        let mut settings = SchemaSettings::draft2020_12();
        settings.definitions_path = "/components/schemas".into();
        Self { schemas: settings.into_generator(), paths: json!({}), operation: json!({}) }
    }

    pub fn add<H: Described<I>, I>(
        &mut self,
        method: &Method,
        path: &str,
        need: Need,
        summary: &str,
    ) {
        let (path, method) = (path.replace('*', ""), method.as_str().to_lowercase());
        let names = path.split('/').filter_map(|part| part.strip_prefix('{')?.strip_suffix('}'));
        let problem = json!({"application/problem+json": {"schema": self.schemas.subschema_for::<Problem>()}});
        self.operation = json!({
            "summary": summary,
            "parameters": names.map(path_parameter).collect::<Vec<_>>(),
            "responses": {"default": {"description": "Why it was refused", "content": problem}},
        });
        match need {
            Need::Nothing => self.operation["security"] = json!([]),
            Need::AnyToken => {}
            Need::Role(role) => self.operation["x-role"] = json!(role),
        }
        H::describe(self);
        self.paths[path][method] = self.operation.take();
    }

    pub fn finish(mut self) -> Value {
        json!({
            "openapi": "3.1.0",
            "info": {
                "title": "smartfarm",
                "version": env!("CARGO_PKG_VERSION"),
                "description": "`x-role` is the role that a route needs once the system has tokens.",
            },
            "security": [{"token": []}, {}],
            "paths": self.paths,
            "components": {
                "schemas": self.schemas.take_definitions(true),
                "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
            },
        })
    }

    fn takes(&mut self, kind: &str, schema: Value) {
        self.operation["requestBody"] =
            json!({"required": true, "content": {kind: {"schema": schema}}});
    }

    fn gives(&mut self, kind: &str, schema: Value) {
        let done = &mut self.operation["responses"]["2XX"];
        done["description"] = "Done".into();
        done["content"][kind] = json!({"schema": schema});
    }
}

fn path_parameter(name: &str) -> Value {
    let schema = match name {
        "name" | "metric" => json!({"type": "string", "minLength": 1}),
        "version" | "batch" | "passage" | "sequence" => json!({"type": "integer", "minimum": 0}),
        "document" => json!({"type": "string", "pattern": "^[0-9a-f]{32}$"}),
        _ => json!({"type": "string", "pattern": ID_PATTERN}),
    };
    json!({"name": name, "in": "path", "required": true, "schema": schema})
}

fn bytes() -> Value {
    json!({"type": "string", "format": "binary"})
}

/// A handler's argument or result.
pub trait Part {
    fn describe(_: &mut OpenApi) {}
}

impl<T> Part for State<T> {}
impl<T> Part for Extension<T> {}
impl<T> Part for Path<T> {}
impl Part for Trace {}
impl Part for HeaderMap {}

impl<T: JsonSchema> Part for Query<T> {
    fn describe(api: &mut OpenApi) {
        let object = T::json_schema(&mut api.schemas).to_value();
        for (name, schema) in object["properties"].as_object().unwrap_or(&Map::new()) {
            let required =
                object["required"].as_array().is_some_and(|all| all.contains(&json!(name)));
            let parameter =
                json!({"name": name, "in": "query", "required": required, "schema": schema});
            api.operation["parameters"].as_array_mut().expect("it is a list").push(parameter);
        }
    }
}

impl<T: JsonSchema> Part for JsonBody<T> {
    fn describe(api: &mut OpenApi) {
        let schema = api.schemas.subschema_for::<T>();
        api.takes("application/json", schema.into());
    }
}

impl Part for Body {
    fn describe(api: &mut OpenApi) {
        api.takes("application/octet-stream", bytes());
    }
}

impl Part for Result<Bytes, BytesRejection> {
    fn describe(api: &mut OpenApi) {
        Body::describe(api);
    }
}

impl<T: JsonSchema> Part for Json<T> {
    fn describe(api: &mut OpenApi) {
        let schema = api.schemas.subschema_for::<T>();
        api.gives("application/json", schema.into());
    }
}

impl<T: JsonSchema> Part for Streamable<T> {
    fn describe(api: &mut OpenApi) {
        Json::<T>::describe(api);
        api.gives("text/event-stream", json!({}));
    }
}

impl Part for Download {
    fn describe(api: &mut OpenApi) {
        api.gives("*/*", bytes());
    }
}

impl Part for Page {
    fn describe(api: &mut OpenApi) {
        api.gives("text/html", json!({"type": "string"}));
    }
}

impl Part for String {
    fn describe(api: &mut OpenApi) {
        api.gives("text/plain", json!({"type": "string"}));
    }
}

impl Part for StatusCode {
    fn describe(api: &mut OpenApi) {
        api.operation["responses"]["2XX"] = json!({"description": "Done"});
    }
}

impl<First, T: Part> Part for (First, T) {
    fn describe(api: &mut OpenApi) {
        T::describe(api);
    }
}

impl<T: Part> Part for Result<T, ApiError> {
    fn describe(api: &mut OpenApi) {
        T::describe(api);
    }
}

/// A handler whose every part can be described, so no route can be left out of the document.
pub trait Described<Inputs> {
    fn describe(api: &mut OpenApi);
}

macro_rules! described {
    ($($input:ident)*) => {
        impl<H, Reply, $($input: Part),*> Described<($($input,)*)> for H
        where
            H: FnOnce($($input),*) -> Reply,
            Reply: Future<Output: Part>,
        {
            fn describe(api: &mut OpenApi) {
                $($input::describe(api);)*
                Reply::Output::describe(api);
            }
        }
    };
}

described!();
described!(A);
described!(A B);
described!(A B C);
described!(A B C D);
described!(A B C D E);
described!(A B C D E F);

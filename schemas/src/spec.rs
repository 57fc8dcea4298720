//! Generates the JSON Schema and AsyncAPI files that lie beside this crate.

use std::collections::BTreeMap;

use schemars::{JsonSchema, schema_for};
use serde_json::{Map, Value, json};

use crate::inbox::{LANE_HEADER, NAME_HEADER, OBJECT_HEADER};
use crate::log::Event;
use crate::wire::event_type;
use crate::{advice, api, bucket, catalog, edits, log, question, readings, zones};

/// Each generated file, by its path below `schemas/`.
pub fn generated_files() -> BTreeMap<String, Value> {
    let mut spec = Spec::default();
    spec.documents();
    spec.questions();
    spec.readings();
    spec.log::<log::Submitted>();
    spec.log::<log::Passages>();
    spec.log::<log::Manifest>();
    spec.log::<log::Vectors>();
    spec.log::<log::Facts>();
    spec.log::<log::Findings>();
    spec.log::<log::Picture>();
    spec.log::<log::Note>();
    spec.log::<log::Deleted>();
    spec.log::<log::Retired>();
    spec.schema::<catalog::DocumentRecord>();
    spec.schema::<bucket::ObjectRecord>();
    spec.schema::<crate::access::TokenRecord>();
    spec.schema::<crate::alerts::Alert>();
    spec.schema::<crate::recipients::RecipientRecord>();
    spec.schema::<crate::journal::Logged>();
    spec.schema::<crate::journal::ProductRecord>();
    spec.schema::<crate::feedback::Feedback>();
    spec.schema::<api::SectionReply>();
    spec.schema::<edits::EditList>();
    spec.schema::<api::Accepted>();
    spec.schema::<api::DocumentStatus>();
    spec.schema::<api::DocumentPage>();
    spec.schema::<api::Trash>();
    spec.schema::<api::FarmSettings>();
    spec.schema::<api::FarmStatus>();
    spec.schema::<api::DeadLetterPage>();
    spec.schema::<api::Problem>();
    spec.schema::<crate::replay::Replay>();
    spec.schema::<crate::replay::Checkup>();
    spec.schema::<crate::transfer::Inventory>();

    let asyncapi = json!({
        "asyncapi": "3.0.0",
        "info": {"title": "smartfarm", "version": "1", "license": {"name": "Apache-2.0"}},
        "servers": {"local": {"host": "127.0.0.1:4222", "protocol": "nats"}},
        "defaultContentType": "application/json",
        "channels": spec.channels,
        "operations": spec.operations,
    });
    spec.files.insert("asyncapi.json".into(), asyncapi);
    // Whether maps keep their order depends on the features that other crates turn on.
    spec.files.values_mut().for_each(Value::sort_all_objects);
    spec.files
}

#[derive(Default)]
struct Spec {
    files: BTreeMap<String, Value>,
    channels: Map<String, Value>,
    operations: Map<String, Value>,
}

impl Spec {
    fn documents(&mut self) {
        let name =
            json!({"type": "string", "description": "The document's name, percent-encoded."});
        let headers = json!({"type": "object", "required": [NAME_HEADER], "properties": {
            NAME_HEADER: name,
            OBJECT_HEADER: {"type": "string", "description": "With an empty body: an object in smartfarm-uploads-{farm}."},
            LANE_HEADER: {"type": "string", "enum": ["interactive", "bulk"]},
        }});
        let bytes = json!({"type": "string", "format": "binary"});
        let document = json!({"headers": headers, "contentType": "application/octet-stream", "payload": bytes});
        self.channel("document", "smartfarm.{farm}.in.document", "receive", document);
        let headers =
            json!({"type": "object", "required": [NAME_HEADER], "properties": {NAME_HEADER: name}});
        self.channel(
            "delete",
            "smartfarm.{farm}.in.delete",
            "receive",
            json!({"headers": headers}),
        );
        let edit = json!({"payload": self.schema::<crate::edits::Edit>()});
        self.channel("edit", "smartfarm.{farm}.in.edit", "receive", edit);
        let notification = json!({"type": "object", "description": "As S3 and MinIO send it."});
        self.channel(
            "bucket",
            "smartfarm.{farm}.in.bucket",
            "receive",
            json!({"payload": notification}),
        );
    }

    fn readings(&mut self) {
        let headers =
            json!({"type": "object", "properties": {readings::HISTORY_HEADER: {"const": "true"}}});
        let body =
            json!({"type": "string", "description": "CSV, bare CSV rows after a header, or JSON."});
        self.channel(
            "readings",
            "smartfarm.{farm}.in.readings.{zone}.{device}",
            "receive",
            json!({"headers": headers, "payload": body}),
        );
        let advisory = json!({"payload": self.schema::<advice::Advisory>()});
        self.channel("advisory", "smartfarm.{farm}.out.advisory.{zone}", "send", advisory);
        self.schema::<crate::rules::RuleList>();
        self.schema::<crate::rules::Trial>();
        self.schema::<readings::RejectionPage>();
        self.schema::<zones::SeriesReply>();
        self.schema::<zones::ZoneList>();
        self.schema::<zones::ZoneRecord>();
    }

    fn questions(&mut self) {
        self.addressed::<api::AskRequest>("in", "question");
        self.addressed::<api::SearchRequest>("in", "search");
        self.addressed::<question::Evidence>("work", "evidence");
        self.addressed::<api::AskReply>("out", "quoted");
        self.addressed::<api::Delta>("out", "delta");
        self.addressed::<api::AskReply>("out", "answer");
        self.addressed::<api::SearchReply>("out", "hits");
    }

    fn addressed<T: JsonSchema>(&mut self, direction: &str, what: &str) {
        let address = format!("smartfarm.{{farm}}.{direction}.{what}.{{client}}.{{id}}");
        let message = json!({"payload": self.schema::<T>()});
        self.channel(what, &address, if direction == "in" { "receive" } else { "send" }, message);
    }

    fn log<E: Event + JsonSchema>(&mut self) {
        let address = format!(
            "smartfarm.{{farm}}.log.{{lane}}.{}.{{shard}}.{{document}}.{{version}}.{{batch}}",
            E::NAME
        );
        let headers = json!({"type": "object", "properties": {
            "ce-type": {"const": event_type(E::NAME)},
            "traceparent": {"type": "string"},
        }});
        let message = json!({"headers": headers, "payload": self.schema::<E>()});
        self.channel(E::NAME, &address, "send", message);
    }

    fn schema<T: JsonSchema>(&mut self) -> Value {
        let path = format!("json/{}.json", T::schema_name());
        self.files.insert(path.clone(), schema_for!(T).to_value());
        json!({"$ref": format!("./{path}")})
    }

    fn channel(&mut self, name: &str, address: &str, action: &str, message: Value) {
        let parameters: Map<_, _> = address
            .split('.')
            .filter_map(|token| {
                Some((token.strip_prefix('{')?.strip_suffix('}')?.to_owned(), json!({})))
            })
            .collect();
        self.channels.insert(
            name.into(),
            json!({"address": address, "parameters": parameters, "messages": {name: message}}),
        );
        self.operations.insert(
            name.into(),
            json!({"action": action, "channel": {"$ref": format!("#/channels/{name}")}}),
        );
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    #[test]
    fn generated_files_are_current() {
        let files = super::generated_files();
        if std::env::var_os("UPDATE_SCHEMAS").is_some() {
            fs::remove_dir_all("json").ok();
            fs::create_dir("json").unwrap();
            for (path, value) in &files {
                fs::write(path, format!("{value:#}\n")).unwrap();
            }
        }
        for (path, value) in &files {
            let stored = fs::read_to_string(path).unwrap_or_default();
            assert!(
                stored == format!("{value:#}\n"),
                "schemas/{path} is stale: run `make schemas`"
            );
        }
        assert_eq!(
            fs::read_dir("json").unwrap().count(),
            files.len() - 1,
            "a file is left over: run `make schemas`"
        );
    }
}

//! What a farm holds, as callers see it, in a form in which two systems can be compared.

use std::collections::BTreeMap;

use reqwest::Method;
use serde_json::{Value, json};

use super::System;

pub type Holdings = BTreeMap<&'static str, Vec<String>>;

/// Versions and times are left out, since they differ between systems.
fn rows(list: &Value, fields: &[&str]) -> Vec<String> {
    let row = |item: &Value| Value::from_iter(fields.iter().map(|field| item[field].clone()));
    let mut rows: Vec<_> =
        list.as_array().into_iter().flatten().map(|item| row(item).to_string()).collect();
    rows.sort_unstable();
    rows
}

impl System {
    /// For a farm of up to 200 passages. The keyword channel is asked for "compost".
    pub async fn knowledge(&self) -> Holdings {
        let hits = async |channel: &str| {
            let request = json!({"query": "compost", "k": 200, "channels": [channel]});
            let reply = self.call(Method::POST, "search", request.to_string()).await.1;
            rows(&reply["hits"], &["document", "headings", "text"])
        };
        let documents = self.get("documents?limit=1000").await;
        let entities = self.get("graph/entities?limit=200").await;
        Holdings::from([
            ("documents", rows(&documents["documents"], &["name", "state", "sha256", "passages"])),
            ("dense", hits("dense").await),
            ("sparse", hits("sparse").await),
            ("entities", rows(&entities["entities"], &["id", "type", "mentions"])),
        ])
    }

    pub async fn notes(&self) -> Vec<String> {
        rows(&self.get("journal").await["entries"], &["id", "note", "is_struck_out"])
    }

    /// Of the zone `a`, in May 2026.
    pub async fn temperatures(&self) -> Vec<String> {
        let may = "from=2026-05-01T00:00:00Z&to=2026-05-31T00:00:00Z";
        let series = self.get(&format!("readings/a/air_temperature?{may}")).await;
        let mut points = rows(&series["points"], &["time", "value"]);
        points.extend(rows(&json!([series]), &["count", "min", "max", "mean"]));
        points
    }
}

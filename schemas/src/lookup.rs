//! What a door asks `retrieve` to look up in the graph, and what it gets back.

use crate::brief::Scope;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::api::Source;
use crate::ids::ZoneId;
use crate::log::{Entity, EntityKind, Level, Meaning, Metric, Period};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Lookup {
    /// The rules that the manuals suggest for a zone.
    Proposals(ZoneId),
    Bands(ZoneId),
    Entities {
        query: String,
        kind: Option<EntityKind>,
        limit: usize,
    },
    Neighbourhood(String),
    Checkup,
    Brief(Scope),
    WeeklyReport(Scope),
}

/// One of the manuals' conditions for a zone's crop.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Band {
    pub metric: Metric,
    pub min: Option<f64>,
    pub max: Option<f64>,
    pub period: Option<Period>,
    pub meaning: Meaning,
    pub quote: String,
    pub source: Source,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct BandList {
    /// The most exact first.
    pub bands: Vec<Band>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct GraphEntity {
    #[serde(flatten)]
    pub entity: Entity,
    pub korean: Option<String>,
    /// In how many passages.
    pub mentions: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct EntityList {
    pub entities: Vec<GraphEntity>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct GraphEdge {
    pub subject: String,
    /// A relation's type, or `MENTIONED_WITH` for two things that only share passages.
    pub predicate: String,
    pub object: String,
    /// Of a cause that is harmless in itself.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub level: Option<Level>,
    pub confidence: f32,
    pub evidence: Vec<Source>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Neighbourhood {
    /// The one that was asked for comes first.
    pub entities: Vec<GraphEntity>,
    pub edges: Vec<GraphEdge>,
    /// The entity may have more edges, which are less sure than these.
    #[serde(default)]
    pub truncated: bool,
}

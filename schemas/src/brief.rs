//! The morning brief and the weekly report.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::advice::Severity;
use crate::api::Source;
use crate::ids::ZoneId;
use crate::time::Time;
use crate::tongue::Tongue;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scope {
    /// By default that of the first zone.
    pub language: Option<Tongue>,
    /// With none, all.
    pub zones: Vec<ZoneId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Brief {
    pub language: Tongue,
    pub from: Time,
    pub to: Time,
    /// At most three things that matter, and then what could not be judged. `[1]` cites the first source.
    pub text: String,
    /// The start of `text`, as it should be spoken.
    pub speech: String,
    /// All of them, the worst first.
    pub findings: Vec<BriefFinding>,
    pub sources: Vec<Source>,
    pub degraded: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct BriefFinding {
    /// Null for what could not be judged.
    pub severity: Option<Severity>,
    pub zone: ZoneId,
    pub metric: Option<String>,
    pub text: String,
    pub sources: Vec<Source>,
}

/// The last seven days, beside the seven before them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct WeeklyReport {
    #[serde(flatten)]
    pub brief: Brief,
    /// `from` and `to` in words.
    pub period: String,
    pub zones: Vec<ZoneWeek>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ZoneWeek {
    pub zone: ZoneId,
    pub name: String,
    pub metrics: Vec<MetricWeek>,
    /// How many began in this week, and in the one before.
    pub advisories: [usize; 2],
}

impl ZoneWeek {
    pub fn of(&self, metric: &str) -> Option<&MetricWeek> {
        self.metrics.iter().find(|own| own.metric == metric)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct MetricWeek {
    pub metric: String,
    pub this_week: Option<Spread>,
    pub week_before: Option<Spread>,
    /// The zone's own calendar days, of both weeks, that have readings.
    pub days: Vec<DaySpread>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Spread {
    pub min: f64,
    pub mean: f64,
    pub max: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DaySpread {
    /// Such as `2026-05-01`.
    pub date: String,
    pub start: Time,
    #[serde(flatten)]
    pub spread: Spread,
}

//! What a query over the series gives.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::ids::ZoneId;
use crate::time::Time;

/// It ends just before `to`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Window {
    pub from: Time,
    pub to: Time,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Aggregate {
    #[default]
    Mean,
    Min,
    Max,
    /// Of radiation, light or degree days.
    Sum,
    /// The mean by day less the mean at night.
    DayNightDifference,
    /// The mean of each day's highest less its lowest.
    DailyRange,
    HoursWithin,
    HoursOutside,
}

impl Aggregate {
    pub fn counts_hours(self) -> bool {
        matches!(self, Self::HoursWithin | Self::HoursOutside)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct QueryReply {
    pub results: Vec<QueryResult>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct QueryResult {
    pub zone: ZoneId,
    pub metric: String,
    pub aggregate: Aggregate,
    /// Of `value`.
    pub unit: Option<String>,
    #[serde(flatten)]
    pub whole: Cell,
    pub groups: Vec<Cell>,
    /// Set if the window was cut, since this needs readings and only roll-ups are kept before this time.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expired_before: Option<Time>,
}

/// The figures of one stretch of time. Each is null if it has no readings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Cell {
    #[serde(flatten)]
    pub window: Window,
    /// The aggregate.
    pub value: Option<f64>,
    /// When the lowest or highest value came, if that is the aggregate.
    pub time: Option<Time>,
    pub count: u64,
    /// Implausible values, which are in no other figure.
    pub flagged: u64,
    pub min: Option<f64>,
    pub mean: Option<f64>,
    pub max: Option<f64>,
    /// The last reading.
    pub last: Option<Time>,
    /// Of a sum or a count of hours: how much of the window has readings.
    pub covered_hours: Option<f64>,
}

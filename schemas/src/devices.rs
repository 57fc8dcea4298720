//! What sends readings, as its last message shows it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::ids::{DeviceId, ZoneId};
use crate::time::Time;
use crate::zones::Doubt;

/// In place of a metric, for a column that is left out.
pub const IGNORE: &str = "ignore";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DeviceColumn {
    pub name: String,
    /// Its latest, in the metric's standard unit.
    pub value: Option<f64>,
    /// A standard metric or `ignore`. With none, it is stored under its own name.
    pub metric: Option<String>,
    /// The column's own.
    pub unit: Option<String>,
    pub looks_like: Option<Doubt>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DeviceStatus {
    pub id: DeviceId,
    /// Null if it was heard on the MQTT broker, and no zone takes its readings.
    pub zone: Option<ZoneId>,
    pub topic: Option<String>,
    pub is_confirmed: bool,
    pub last_seen: Time,
    /// The first 2,000 characters.
    pub last_payload: String,
    /// Why that could not be read.
    pub problem: Option<String>,
    pub columns: Vec<DeviceColumn>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DeviceList {
    pub devices: Vec<DeviceStatus>,
}

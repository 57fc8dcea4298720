//! What is read from a product's label.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::api::Source;
use crate::journal::Intervals;

/// An interval that a label seems to state. It counts only once the grower has put it on the list.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct StatedInterval {
    #[serde(flatten)]
    pub intervals: Intervals,
    /// Those that its sentence or row names.
    pub crops: Vec<String>,
    /// Its `text` is that sentence or row.
    pub source: Source,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct StatedIntervals {
    pub stated: Vec<StatedInterval>,
}

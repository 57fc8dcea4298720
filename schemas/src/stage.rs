use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A stage's one name: its crate, consumer, metric label and span.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum StageName {
    Bucket,
    Intake,
    Partition,
    Embed,
    Extract,
    Enrich,
    Index,
    Retrieve,
    Generate,
    Measure,
    Advise,
    Notify,
    Mqtt,
}

impl StageName {
    pub const ALL: [Self; 13] = [
        Self::Bucket,
        Self::Intake,
        Self::Partition,
        Self::Embed,
        Self::Extract,
        Self::Enrich,
        Self::Index,
        Self::Retrieve,
        Self::Generate,
        Self::Measure,
        Self::Advise,
        Self::Notify,
        Self::Mqtt,
    ];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Bucket => "bucket",
            Self::Intake => "intake",
            Self::Partition => "partition",
            Self::Embed => "embed",
            Self::Extract => "extract",
            Self::Enrich => "enrich",
            Self::Index => "index",
            Self::Retrieve => "retrieve",
            Self::Generate => "generate",
            Self::Measure => "measure",
            Self::Advise => "advise",
            Self::Notify => "notify",
            Self::Mqtt => "mqtt",
        }
    }
}

impl fmt::Display for StageName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

//! How far a zone's readings have expired, and given way to hourly roll-ups.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::time::{DAY, Time};

/// Guards, disease models and the weekly report look less far back.
pub const FEWEST_KEPT_DAYS: u32 = 30;

/// Each day is in UTC, since 1970. The three follow one another, in this order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Expiry {
    /// Earlier days take no more readings.
    pub closed_before: i64,
    /// Earlier days are told from their roll-ups.
    pub rolled_before: i64,
    /// The readings of earlier days are gone.
    pub freed_before: i64,
    pub closed_at: Time,
    /// The last message on the log at that time.
    pub closed_after: u64,
}

impl Expiry {
    pub fn is_none(&self) -> bool {
        *self == Self::default()
    }

    /// From this time on, the readings themselves are kept.
    pub fn horizon(&self) -> i64 {
        self.rolled_before * DAY
    }
}

//! The languages that smartfarm speaks.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Tongue {
    En,
    Ko,
}

impl Tongue {
    pub const ALL: [Self; 2] = [Self::En, Self::Ko];
}

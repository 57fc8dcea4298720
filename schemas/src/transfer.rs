//! What goes from a system that ingests to one that answers.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::edits::Edit;
use crate::ids::{DocumentName, FarmId};
use crate::log::EmbedderId;
use crate::time::Time;

pub const EXPORT_FORMAT: u32 = 1;

/// A farm's knowledge at one moment. Even a partial export lists all of it, so that what is not
/// listed is known to be deleted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Inventory {
    pub format: u32,
    /// Names the system that made it.
    pub origin: String,
    pub farm: FarmId,
    pub taken: Time,
    /// When the export was taken whose documents this one leaves out.
    pub since: Option<Time>,
    pub embedder: EmbedderId,
    /// Each with a stamp that changes with its content. Null while it has no whole version.
    pub documents: BTreeMap<DocumentName, Option<String>>,
    pub edits: Vec<Edit>,
    pub weights: BTreeMap<String, f32>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ExportRequest {
    /// From an earlier export.
    pub since: Option<Inventory>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Imported {
    /// Those that are new or changed, and now on their way to being searchable.
    pub documents: usize,
    pub deleted: usize,
    pub edits: usize,
}

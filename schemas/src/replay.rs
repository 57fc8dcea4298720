//! Making things again from the log, and comparing the views with it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::catalog::DocumentRecord;
use crate::ids::{DocumentName, FarmId};
use crate::wire::{Decode, Encode, Malformed, RawMessage};

const REPLAY: &str = "replay";

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum View {
    Vectors,
    Graph,
    Series,
}

/// Only `index` calls no model.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Start {
    Partition,
    Embed,
    Extract,
    Enrich,
    #[default]
    Index,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Replay {
    pub from: Start,
    /// Every view, if it is null.
    pub view: Option<View>,
    /// The whole farm, if it is null.
    pub document: Option<DocumentName>,
}

impl Replay {
    pub fn check(&self) -> Result<(), Malformed> {
        match self.view {
            Some(_) if self.from != Start::Index => {
                Err(Malformed("a replay takes a view or a stage to start from, not both".into()))
            }
            Some(View::Series) if self.document.is_some() => {
                Err(Malformed("the series come from readings, not from a document".into()))
            }
            _ => Ok(()),
        }
    }

    /// What was imported is not read or enriched again, since that is its server's work.
    pub fn covers(&self, record: &DocumentRecord) -> bool {
        let is_named = |name| self.document.as_ref().is_none_or(|only| only == name);
        record.latest.as_ref().is_some_and(|latest| is_named(&latest.original.name))
            && self.view != Some(View::Series)
            && !(record.is_copy() && matches!(self.from, Start::Partition | Start::Enrich))
    }

    pub fn rebuilds(&self, view: View) -> bool {
        self.from == Start::Index
            && self.view.is_none_or(|only| only == view)
            && (view != View::Series || self.document.is_none())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Replaying {
    pub documents: usize,
    pub zones: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct FarmReplay {
    pub farm: FarmId,
    pub replay: Replay,
}

impl Encode for FarmReplay {
    fn encode(&self) -> RawMessage {
        RawMessage::event(format!("smartfarm.{}.work.{REPLAY}", self.farm), REPLAY, &self.replay)
    }
}

impl Decode for FarmReplay {
    fn decode(raw: &RawMessage) -> Result<Self, Malformed> {
        let ["smartfarm", farm, "work", REPLAY] = raw.tokens()[..] else {
            return Err(raw.unexpected_subject());
        };
        Ok(Self { farm: farm.parse()?, replay: raw.event_body(REPLAY)? })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Health {
    Ok,
    Warning,
    Failed,
}

/// One thing that `smartfarm doctor` looked at.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    pub check: String,
    pub health: Health,
    pub detail: String,
}

impl Finding {
    pub fn new(check: &str, health: Health, detail: impl ToString) -> Self {
        Self { check: check.into(), health, detail: detail.to_string() }
    }

    pub fn of(check: &str, result: Result<String, impl ToString>) -> Self {
        match result {
            Ok(detail) => Self::new(check, Health::Ok, detail),
            Err(cause) => Self::new(check, Health::Failed, cause),
        }
    }

    pub fn warning_if(check: &str, is_bad: bool, detail: String) -> Self {
        Self::new(check, if is_bad { Health::Warning } else { Health::Ok }, detail)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Checkup {
    pub findings: Vec<Finding>,
}

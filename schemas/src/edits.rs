//! A farm's changes to the glossary. They are kept for ever, in order, and the graph follows from them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::ids::FarmId;
use crate::limits::{MAX_EDIT_NAME_CHARS, MAX_EDIT_NAMES};
use crate::log::{EntityKind, Predicate};
use crate::wire::{Decode, Encode, Malformed, RawMessage};

const EDIT: &str = "edit";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "action", rename_all = "snake_case")]
pub enum Edit {
    /// Names of one thing. If one of them is known, the others are added to it.
    Add {
        #[serde(rename = "type")]
        kind: EntityKind,
        names: Vec<String>,
    },
    /// Every name of the first thing now means the second.
    Merge { name: String, into: String },
    /// This one name is now a thing of its own.
    Split { name: String },
    /// This edge of the graph is wrong. Its ends are entities' ids.
    Unlink { subject: String, predicate: Predicate, object: String },
    /// It is as if the last edit like this one had never been made.
    Undo { edit: Box<Edit> },
}

impl Edit {
    pub fn names(&self) -> Vec<&str> {
        match self {
            Self::Add { names, .. } => names.iter().map(String::as_str).collect(),
            Self::Merge { name, into } => vec![name, into],
            Self::Split { name } => vec![name],
            Self::Unlink { subject, object, .. } => vec![subject, object],
            Self::Undo { edit } => edit.names(),
        }
    }

    /// Those of a farm's edits that have not been undone.
    pub fn in_force(all: Vec<Self>) -> Vec<Self> {
        all.into_iter().fold(Vec::new(), |mut kept, next| {
            match next {
                Self::Undo { edit } => {
                    _ = kept.iter().rposition(|own| *own == *edit).map(|at| kept.remove(at))
                }
                other => kept.push(other),
            }
            kept
        })
    }

    pub fn check(&self) -> Result<(), Malformed> {
        let names = self.names();
        if !(1..=MAX_EDIT_NAMES).contains(&names.len()) {
            return Err(Malformed(format!("an edit needs 1 to {MAX_EDIT_NAMES} names")));
        }
        let is_unfit = |name: &&str| {
            !name.contains(char::is_alphanumeric)
                || name.contains(char::is_control)
                || name.chars().count() > MAX_EDIT_NAME_CHARS
        };
        match names.into_iter().find(is_unfit) {
            Some(_) => Err(Malformed(format!(
                "a name must be one line with a word in it, of at most {MAX_EDIT_NAME_CHARS} characters"
            ))),
            None => Ok(()),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct FarmEdit {
    pub farm: FarmId,
    pub edit: Edit,
}

pub fn subject(farm: &FarmId) -> String {
    format!("smartfarm.{farm}.in.{EDIT}")
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct EditList {
    /// Those that have not been undone, the oldest first.
    pub edits: Vec<Edit>,
}

impl Encode for FarmEdit {
    fn encode(&self) -> RawMessage {
        RawMessage::event(subject(&self.farm), EDIT, &self.edit)
    }
}

impl Decode for FarmEdit {
    fn decode(raw: &RawMessage) -> Result<Self, Malformed> {
        let ["smartfarm", farm, "in", EDIT] = raw.tokens()[..] else {
            return Err(raw.unexpected_subject());
        };
        let edit: Edit = raw.event_body(EDIT)?;
        edit.check()?;
        Ok(Self { farm: farm.parse()?, edit })
    }
}

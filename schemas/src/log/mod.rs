//! The document log. Everything that follows from one revision lies under subjects of the form
//! `smartfarm.{farm}.log.{lane}.{event}.{shard}.{document}.{version}.{batch}`, so one filter purges it.

mod events;
mod facts;

use std::str::FromStr;

pub use events::*;
pub use facts::*;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::ids::Revision;
use crate::wire::{Decode, Encode, Malformed, RawMessage};

/// Each lane has its own consumers, so a large import does not hold up a single upload.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Lane {
    #[default]
    Interactive,
    Bulk,
}

impl Lane {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Interactive => "interactive",
            Self::Bulk => "bulk",
        }
    }
}

impl FromStr for Lane {
    type Err = Malformed;

    fn from_str(text: &str) -> Result<Self, Malformed> {
        match text {
            "interactive" => Ok(Self::Interactive),
            "bulk" => Ok(Self::Bulk),
            _ => Err(Malformed(format!("{text:?} is not a lane: use interactive or bulk"))),
        }
    }
}

/// Where on the log an event lies, apart from its kind.
#[derive(Clone, Debug, PartialEq)]
pub struct Position {
    pub revision: Revision,
    pub lane: Lane,
    /// Zero for events that concern the whole revision, and the ordinal for those about one passage.
    pub batch: u32,
}

impl Position {
    pub fn whole(revision: Revision, lane: Lane) -> Self {
        Self { revision, lane, batch: 0 }
    }

    pub fn subject<E: Event>(&self) -> String {
        subject(&self.revision, self.lane.as_str(), E::NAME, &self.batch.to_string())
    }

    pub fn of(raw: &RawMessage) -> Result<Self, Malformed> {
        let ["smartfarm", farm, "log", lane, _event, _shard, document, version, batch] =
            raw.tokens()[..]
        else {
            return Err(raw.unexpected_subject());
        };
        let version = version.parse().map_err(|_| raw.unexpected_subject())?;
        Ok(Self {
            revision: Revision { farm: farm.parse()?, document: document.parse()?, version },
            lane: lane.parse()?,
            batch: batch.parse().map_err(|_| raw.unexpected_subject())?,
        })
    }

    pub fn holding<E>(&self, event: E) -> Logged<E> {
        Logged { position: self.clone(), event }
    }
}

/// Matches every event of one revision.
pub fn revision_filter(revision: &Revision) -> String {
    subject(revision, "*", "*", "*")
}

/// Matches a revision's events of one kind.
pub fn kind_filter<E: Event>(revision: &Revision) -> String {
    subject(revision, "*", E::NAME, "*")
}

/// Matches one event, in whichever lane it lies.
pub fn event_filter<E: Event>(revision: &Revision, batch: u32) -> String {
    subject(revision, "*", E::NAME, &batch.to_string())
}

/// Tells an event from the others of its revision.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct EventKey {
    pub batch: u32,
    pub kind: String,
}

impl EventKey {
    pub fn of(subject: &str) -> Option<Self> {
        let tokens: Vec<&str> = subject.split('.').collect();
        let [_, _, "log", _, kind, _, _, _, batch] = tokens[..] else { return None };
        Some(Self { batch: batch.parse().ok()?, kind: kind.to_owned() })
    }

    /// Matches the event, in whichever lane it lies.
    pub fn filter(&self, revision: &Revision) -> String {
        subject(revision, "*", &self.kind, &self.batch.to_string())
    }
}

fn subject(revision: &Revision, lane: &str, event: &str, batch: &str) -> String {
    let Revision { farm, document, version } = revision;
    let shard = &document.as_str()[..1];
    format!("smartfarm.{farm}.log.{lane}.{event}.{shard}.{document}.{version}.{batch}")
}

pub trait Event: Serialize + DeserializeOwned {
    const NAME: &'static str;

    /// Checks what the JSON's shape cannot, so that stages may rely on it.
    fn check(&self) -> Result<(), Malformed> {
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Logged<E> {
    pub position: Position,
    pub event: E,
}

impl<E: Event> Encode for Logged<E> {
    fn encode(&self) -> RawMessage {
        RawMessage::event(self.position.subject::<E>(), E::NAME, &self.event)
    }
}

impl<E: Event> Decode for Logged<E> {
    fn decode(raw: &RawMessage) -> Result<Self, Malformed> {
        Ok(Self { position: Position::of(raw)?, event: checked_body(raw)? })
    }
}

fn checked_body<E: Event>(raw: &RawMessage) -> Result<E, Malformed> {
    let event: E = raw.event_body(E::NAME)?;
    event.check()?;
    Ok(event)
}

/// Any event of the log.
#[derive(Clone, Debug, PartialEq)]
pub enum AnyEvent {
    Submitted(Submitted),
    Passages(Passages),
    Manifest(Manifest),
    Vectors(Vectors),
    Facts(Facts),
    Findings(Findings),
    Picture(Picture),
    Note(Note),
    Deleted(Deleted),
    Retired(Retired),
}

impl Logged<AnyEvent> {
    /// An event of another system's log, under a position in this one's.
    pub fn adopt(
        position: &Position,
        kind: &str,
        body: bytes::Bytes,
    ) -> Result<RawMessage, Malformed> {
        let Position { revision, lane, batch } = position;
        let subject = subject(revision, lane.as_str(), kind, &batch.to_string());
        let raw = RawMessage { body, ..RawMessage::event(subject, kind, &()) };
        Self::decode(&raw).map(|_| raw)
    }
}

impl Decode for Logged<AnyEvent> {
    fn decode(raw: &RawMessage) -> Result<Self, Malformed> {
        let position = Position::of(raw)?;
        let event = match raw.tokens()[4] {
            Submitted::NAME => AnyEvent::Submitted(checked_body(raw)?),
            Passages::NAME => AnyEvent::Passages(checked_body(raw)?),
            Manifest::NAME => AnyEvent::Manifest(checked_body(raw)?),
            Vectors::NAME => AnyEvent::Vectors(checked_body(raw)?),
            Facts::NAME => AnyEvent::Facts(checked_body(raw)?),
            Findings::NAME => AnyEvent::Findings(checked_body(raw)?),
            Picture::NAME => AnyEvent::Picture(checked_body(raw)?),
            Note::NAME => AnyEvent::Note(checked_body(raw)?),
            Deleted::NAME => AnyEvent::Deleted(checked_body(raw)?),
            Retired::NAME => AnyEvent::Retired(checked_body(raw)?),
            _ => return Err(raw.unexpected_subject()),
        };
        Ok(Self { position, event })
    }
}

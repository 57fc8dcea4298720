//! The public subjects on which documents and deletions arrive.

use bytes::Bytes;

use crate::ids::{DocumentName, FarmId, Version};
use crate::log::Lane;
use crate::wire::{Decode, Encode, Malformed, RawMessage};

pub const NAME_HEADER: &str = "Smartfarm-Name";
pub const OBJECT_HEADER: &str = "Smartfarm-Object";
pub const LANE_HEADER: &str = "Smartfarm-Lane";
const COPY_HEADER: &str = "Smartfarm-Copy-Of";
const AGAIN_HEADER: &str = "Smartfarm-Again";

/// The object store in which a farm's publishers put files that are too large for one message.
pub fn upload_bucket(farm: &FarmId) -> String {
    format!("smartfarm-uploads-{farm}")
}

/// Whether a file or folder of this name is hidden, or is one of Office's lock files.
pub fn is_hidden(name: &[u8]) -> bool {
    matches!(name, [b'.', ..] | [b'~', b'$', ..])
}

/// Whether this is what browsers and copying programs call a file that is not whole yet.
pub fn is_unfinished(name: &[u8]) -> bool {
    [".part", ".crdownload", ".tmp", ".partial"].iter().any(|end| name.ends_with(end.as_bytes()))
}

#[derive(Clone, Debug, PartialEq)]
pub struct InboxMessage {
    pub farm: FarmId,
    pub name: DocumentName,
    pub lane: Lane,
    pub action: Action,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Submit(Content),
    /// A document with all that another system made of it.
    Copy {
        bundle: Content,
        stamp: String,
    },
    /// Runs the original of this version through every stage again.
    Again(Version),
    Delete,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    Inline(Bytes),
    /// The name of an object in the farm's upload bucket.
    Uploaded(String),
}

impl Content {
    fn of(raw: &RawMessage) -> Result<Self, Malformed> {
        match raw.header(OBJECT_HEADER) {
            None => Ok(Self::Inline(raw.body.clone())),
            Some(object) if raw.body.is_empty() => Ok(Self::Uploaded(object.to_owned())),
            Some(_) => {
                Err(Malformed(format!("a message with {OBJECT_HEADER} must have an empty body")))
            }
        }
    }

    fn put_in(&self, raw: &mut RawMessage) {
        match self {
            Self::Inline(bytes) => raw.body = bytes.clone(),
            Self::Uploaded(object) => {
                drop(raw.headers.insert(OBJECT_HEADER.into(), object.clone()))
            }
        }
    }
}

impl Decode for InboxMessage {
    fn decode(raw: &RawMessage) -> Result<Self, Malformed> {
        let ["smartfarm", farm, "in", verb @ ("document" | "delete")] = raw.tokens()[..] else {
            return Err(raw.unexpected_subject());
        };
        let name = raw
            .header(NAME_HEADER)
            .ok_or_else(|| Malformed(format!("the header {NAME_HEADER} is missing")))?;
        let action = match (verb, raw.header(AGAIN_HEADER), raw.header(COPY_HEADER)) {
            ("delete", ..) => Action::Delete,
            (_, Some(version), _) => Action::Again(
                version.parse().map_err(|_| Malformed(format!("{AGAIN_HEADER} is no version")))?,
            ),
            (.., Some(stamp)) => Action::Copy { bundle: Content::of(raw)?, stamp: stamp.into() },
            _ => Action::Submit(Content::of(raw)?),
        };
        Ok(Self {
            farm: farm.parse()?,
            name: DocumentName::from_percent_encoded(name)?,
            lane: raw.header(LANE_HEADER).map(str::parse).transpose()?.unwrap_or_default(),
            action,
        })
    }
}

impl Encode for InboxMessage {
    fn encode(&self) -> RawMessage {
        let verb = if self.action == Action::Delete { "delete" } else { "document" };
        let mut raw = RawMessage {
            subject: format!("smartfarm.{}.in.{verb}", self.farm),
            ..Default::default()
        };
        raw.headers.insert(NAME_HEADER.into(), self.name.percent_encoded());
        raw.headers.insert(LANE_HEADER.into(), self.lane.as_str().into());
        match &self.action {
            Action::Submit(content) => content.put_in(&mut raw),
            Action::Copy { bundle, stamp } => {
                bundle.put_in(&mut raw);
                raw.headers.insert(COPY_HEADER.into(), stamp.clone());
            }
            Action::Again(version) => {
                raw.headers.insert(AGAIN_HEADER.into(), version.to_string());
            }
            Action::Delete => {}
        }
        raw
    }
}

//! A message as the bus sees it, and the two traits that turn it into a type and back.

use std::collections::BTreeMap;

use bytes::Bytes;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Input that can never be read, with the cause in words that its sender can act on.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct Malformed(pub String);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct RawMessage {
    pub subject: String,
    pub headers: BTreeMap<String, String>,
    pub body: Bytes,
}

pub trait Decode: Sized {
    fn decode(raw: &RawMessage) -> Result<Self, Malformed>;
}

pub trait Encode {
    fn encode(&self) -> RawMessage;
}

const TYPE_HEADER: &str = "ce-type";

/// The CloudEvents type of an internal event. Its last part is the version of the body's format.
pub fn event_type(event: &str) -> String {
    format!("smartfarm.{event}.v1")
}

impl RawMessage {
    /// An internal event: JSON with CloudEvents headers. Its subject is unique, so it is the id too.
    pub(crate) fn event(subject: String, event: &str, body: &impl Serialize) -> Self {
        let headers = [
            ("ce-specversion", "1.0".to_owned()),
            (TYPE_HEADER, event_type(event)),
            ("ce-id", subject.clone()),
            ("ce-source", "smartfarm".to_owned()),
            ("content-type", "application/json".to_owned()),
        ];
        Self {
            subject,
            headers: headers.map(|(name, value)| (name.to_owned(), value)).into(),
            body: to_json(body),
        }
    }

    pub(crate) fn event_body<T: DeserializeOwned>(&self, event: &str) -> Result<T, Malformed> {
        let expected = event_type(event);
        match self.header(TYPE_HEADER) {
            Some(found) if found != expected => {
                Err(Malformed(format!("this release reads {expected}, but the message is {found}")))
            }
            _ => serde_json::from_slice(&self.body)
                .map_err(|error| Malformed(format!("the body is not a valid {expected}: {error}"))),
        }
    }

    /// Clients differ in how they spell a header's name, so case is ignored.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers
            .iter()
            .find(|(key, _)| key.eq_ignore_ascii_case(name))
            .map(|(_, value)| value.as_str())
    }

    pub(crate) fn tokens(&self) -> Vec<&str> {
        self.subject.split('.').collect()
    }

    pub(crate) fn unexpected_subject(&self) -> Malformed {
        Malformed(format!("the subject {} is not one that this stage reads", self.subject))
    }
}

pub fn to_json(value: &impl Serialize) -> Bytes {
    serde_json::to_vec(value).expect("wire types have string keys only").into()
}

/// Refuses with the cause of the first that is so.
pub(crate) fn first_fault<const N: usize>(faults: [(bool, String); N]) -> Result<(), Malformed> {
    faults.into_iter().find(|(is_so, _)| *is_so).map_or(Ok(()), |(_, fault)| Err(Malformed(fault)))
}

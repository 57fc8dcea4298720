//! Ids that are checked once, so that they are safe in subjects, keys and paths ever after.

use std::fmt;
use std::str::FromStr;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use unicode_normalization::UnicodeNormalization;

use crate::limits::MAX_NAME_BYTES;
use crate::wire::Malformed;

pub const ID_PATTERN: &str = "^[a-z0-9_-]{1,64}$";

macro_rules! checked_string {
    ($(#[$doc:meta])* $name:ident, $check:expr) => {
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
        $(#[$doc])*
        #[serde(try_from = "String")]
        pub struct $name(String);

        impl $name {
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl FromStr for $name {
            type Err = Malformed;

            fn from_str(text: &str) -> Result<Self, Malformed> {
                $check(text).map(Self)
            }
        }

        impl TryFrom<String> for $name {
            type Error = Malformed;

            fn try_from(text: String) -> Result<Self, Malformed> {
                text.parse()
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(&self.0)
            }
        }
    };
}

checked_string!(
    /// 1 to 64 of `a-z`, `0-9`, `-` and `_`.
    #[schemars(extend("pattern" = ID_PATTERN))]
    FarmId,
    |text| token("farm", text)
);
checked_string!(
    /// 1 to 64 of `a-z`, `0-9`, `-` and `_`.
    #[schemars(extend("pattern" = ID_PATTERN))]
    ClientId,
    |text| token("client", text)
);
checked_string!(
    /// 1 to 64 of `a-z`, `0-9`, `-` and `_`.
    #[schemars(extend("pattern" = ID_PATTERN))]
    QuestionId,
    |text| token("question", text)
);
checked_string!(
    /// 1 to 64 of `a-z`, `0-9`, `-` and `_`.
    #[schemars(extend("pattern" = ID_PATTERN))]
    ZoneId,
    |text| token("zone", text)
);
checked_string!(
    /// 1 to 64 of `a-z`, `0-9`, `-` and `_`.
    #[schemars(extend("pattern" = ID_PATTERN))]
    DeviceId,
    |text| token("device", text)
);
checked_string!(
    /// 1 to 64 of `a-z`, `0-9`, `-` and `_`.
    #[schemars(extend("pattern" = ID_PATTERN))]
    RuleId,
    |text| token("rule", text)
);
checked_string!(
    /// 1 to 64 of `a-z`, `0-9`, `-` and `_`.
    #[schemars(extend("pattern" = ID_PATTERN))]
    TokenId,
    |text| token("token", text)
);
checked_string!(
    /// 1 to 64 of `a-z`, `0-9`, `-` and `_`.
    #[schemars(extend("pattern" = ID_PATTERN))]
    RecipientId,
    |text| token("recipient", text)
);
checked_string!(
    /// 1 to 64 of `a-z`, `0-9`, `-` and `_`.
    #[schemars(extend("pattern" = ID_PATTERN))]
    EntryId,
    |text| token("entry", text)
);
checked_string!(
    /// A document's name as its owner knows it, in Unicode NFC. It never appears in a subject.
    DocumentName,
    document_name
);
checked_string!(
    /// 32 hexadecimal digits that stand for a document's name in subjects and keys.
    DocumentId,
    document_id
);

/// One zone of one farm.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
pub struct Place {
    pub farm: FarmId,
    pub zone: ZoneId,
}

impl Default for FarmId {
    fn default() -> Self {
        Self("default".into())
    }
}

impl Place {
    pub fn parse(farm: &str, zone: &str) -> Result<Self, Malformed> {
        Ok(Self { farm: farm.parse()?, zone: zone.parse()? })
    }

    pub fn subject(&self, what: &str) -> String {
        format!("smartfarm.{}.{what}.{}", self.farm, self.zone)
    }
}

/// The inbox sequence of a submission or deletion. The highest one of a document wins.
pub type Version = u64;

fn token(what: &str, text: &str) -> Result<String, Malformed> {
    let allowed = |byte: u8| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_');
    if (1..=64).contains(&text.len()) && text.bytes().all(allowed) {
        return Ok(text.to_owned());
    }
    let shown: String = text.chars().take(80).collect();
    Err(Malformed(format!("{shown:?} is not a {what} id: use 1 to 64 of a-z, 0-9, - and _")))
}

fn document_name(text: &str) -> Result<String, Malformed> {
    // macOS decomposes Hangul in file names; both spellings must be one document.
    let name: String = text.nfc().collect();
    if name.trim().is_empty() {
        return Err(Malformed("the document name is empty".into()));
    }
    if name.len() > MAX_NAME_BYTES {
        return Err(Malformed(format!("the document name is longer than {MAX_NAME_BYTES} bytes")));
    }
    if name.chars().any(char::is_control) {
        return Err(Malformed(format!("the document name {name:?} holds a control character")));
    }
    Ok(name)
}

fn document_id(text: &str) -> Result<String, Malformed> {
    if text.len() == 32 && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f')) {
        return Ok(text.to_owned());
    }
    Err(Malformed(format!("{text:?} is not a document id")))
}

impl DocumentName {
    pub fn id(&self) -> DocumentId {
        DocumentId(hex::encode(&Sha256::digest(&self.0)[..16]))
    }

    /// The form that stands in a URL path or a header.
    pub fn percent_encoded(&self) -> String {
        const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_');
        utf8_percent_encode(&self.0, RESERVED).to_string()
    }

    pub fn from_percent_encoded(text: &str) -> Result<Self, Malformed> {
        percent_decode_str(text)
            .decode_utf8()
            .map_err(|_| Malformed("the document name is not percent-encoded UTF-8".into()))?
            .parse()
    }
}

/// One version of one document of one farm: the unit that is processed, shown and erased.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Revision {
    pub farm: FarmId,
    pub document: DocumentId,
    pub version: Version,
}

impl Revision {
    /// Names this revision within its farm's stores.
    pub fn key(&self) -> String {
        format!("{}.{}", self.document, self.version)
    }

    /// The HTTP route of something that belongs to this revision.
    pub fn route(&self, below: std::fmt::Arguments<'_>) -> String {
        format!("/v1/farms/{}/revisions/{}/{}/{below}", self.farm, self.document, self.version)
    }

    /// A note is searched beside its passage, under an id of its own.
    pub fn note_id(&self, ordinal: u32) -> PassageId {
        self.passage_id(ordinal | 1 << 31)
    }

    pub fn passage_id(&self, ordinal: u32) -> PassageId {
        let digest = Sha256::digest(format!("{}.{ordinal}", self.key()));
        let leading = digest[..8].iter().fold(0, |id, byte| id << 8 | u64::from(*byte));
        // FalkorDB's integers are signed.
        leading >> 1
    }
}

/// The same number in Qdrant and in FalkorDB.
pub type PassageId = u64;

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_farm_id_cannot_hold_subject_syntax() {
        for bad in ["", "a.b", "*", ">", "a b", "Farm", "농장", &"a".repeat(65)] {
            assert!(bad.parse::<FarmId>().is_err(), "{bad:?}");
        }
        assert!("house_2-north".parse::<FarmId>().is_ok());
    }

    #[test]
    fn decomposed_hangul_names_the_same_document() {
        let composed: DocumentName = "딸기.md".parse().unwrap();
        let decomposed: DocumentName = "딸기.md".nfd().collect::<String>().parse().unwrap();
        assert_eq!(composed.id(), decomposed.id());
    }

    #[test]
    fn stored_ids_never_change() {
        let document = "guide.pdf".parse::<DocumentName>().unwrap().id();
        assert_eq!(document.as_str(), "e39cbcf44f0d559c58718290b7b81f36");
        let revision = Revision { farm: "default".parse().unwrap(), document, version: 7 };
        assert_eq!(revision.passage_id(3), 8_067_558_154_550_617_353);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_name_survives_a_header(text in "\\PC{1,60}") {
            if let Ok(name) = text.parse::<DocumentName>() {
                let encoded = name.percent_encoded();
                prop_assert!(encoded.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'/'));
                prop_assert_eq!(DocumentName::from_percent_encoded(&encoded).unwrap(), name);
            }
        }
    }
}

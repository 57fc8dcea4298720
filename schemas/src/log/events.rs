use std::collections::BTreeMap;
use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Event, Role};
use crate::api::Kind;
use crate::binary::Binary;
use crate::ids::DocumentName;
use crate::wire::Malformed;

/// A document was accepted, and its original is in the object store.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Submitted {
    pub name: DocumentName,
    pub sha256: String,
    pub size: u64,
}

/// One batch of a document's text: whole sections, and the passages that they were cut into.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Passages {
    pub name: DocumentName,
    pub title: Option<String>,
    /// A year, a month or a day, as in `2006-08`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub date: Option<String>,
    /// A note's own names: its file's, and its aliases.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub aliases: Vec<String>,
    /// From a note's front matter.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    pub sections: Vec<Section>,
}

/// Text under one heading. Its bounds do not depend on any model, so facts can anchor to it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Section {
    /// Counts from 0 through the whole document.
    pub ordinal: u32,
    /// The headings above this text, outermost first.
    pub headings: Vec<String>,
    pub text: String,
    pub passages: Vec<Passage>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub references: Vec<Reference>,
}

/// A link or a tag in a note's text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Reference {
    pub role: Role,
    /// The tag, or the note's name with no folder.
    pub target: String,
    /// The heading in that note.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub heading: Option<String>,
    /// A UTF-8 offset into the text that holds it.
    pub at: usize,
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Passage {
    /// Counts from 0 through the whole document.
    pub ordinal: u32,
    /// UTF-8 offsets into the section's text.
    pub span: Range<usize>,
    /// For the later rows of a long table: where its header row is.
    pub header: Option<Range<usize>>,
    pub page: Option<u32>,
    pub kind: Kind,
    /// What is read before the passage, and fits the embedder's window with it: title and headings.
    pub context: String,
    /// Whether a [`Picture`] lies on the log under this passage's ordinal.
    #[serde(default, skip_serializing_if = "is_default")]
    pub has_picture: bool,
}

/// Its place on the log is its passage's ordinal, and it is there before the passage is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Picture {
    pub jpeg: Binary,
    /// Whether it may hold text that OCR is still to read.
    pub is_unread: bool,
}

/// What `enrich` learnt about one passage. Its place on the log is that passage's ordinal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Note {
    /// The batch that holds the passage.
    pub batch: u32,
    /// What OCR read in its picture.
    pub text: Option<String>,
    /// A vision model's words, which are searched but never quoted.
    pub description: Option<String>,
    /// The vision model that was asked.
    pub model: Option<String>,
    /// Of the passage with the text and description. Null if there is neither.
    pub vector: Option<DenseVector>,
    /// The fingerprint of the embedder that made the vector. Without it, the one that answers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub embedder: Option<String>,
}

impl Passage {
    fn spans(&self) -> impl Iterator<Item = Range<usize>> {
        self.header.iter().chain([&self.span]).cloned()
    }
}

impl Passages {
    pub fn iter(&self) -> impl Iterator<Item = (&Section, &Passage)> {
        self.sections
            .iter()
            .flat_map(|section| section.passages.iter().map(move |passage| (section, passage)))
    }
}

impl Section {
    pub fn text_of(&self, passage: &Passage) -> String {
        passage.spans().map(|span| &self.text[span]).collect::<Vec<_>>().join("\n")
    }

    /// The passage as an embedder reads it.
    pub fn in_context(&self, passage: &Passage) -> String {
        match passage.context.as_str() {
            "" => self.text_of(passage),
            context => format!("{context}\n{}", self.text_of(passage)),
        }
    }
}

/// Follows a document's last batch and says how many there are.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Manifest {
    pub batches: u32,
    pub passages: u32,
    pub warnings: Vec<String>,
}

/// The dense vectors of one batch, in the order of its passages.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Vectors {
    pub embedder: EmbedderId,
    pub vectors: Vec<DenseVector>,
    /// How each picture looks, by its passage's ordinal.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub pictures: BTreeMap<u32, DenseVector>,
}

/// The length of a picture's vector.
pub const PICTURE_DIMENSIONS: usize = 384;

/// It was trained to find sentences that are alike, not those that answer. Some data folders were made with it.
pub const SIMILARITY_EMBEDDER: &str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2";

/// Vectors can be compared only when their embedders have the same id.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct EmbedderId {
    pub model: String,
    pub dimensions: usize,
    /// Hexadecimal digest of everything else that shapes a vector, such as pooling and prefixes.
    pub fingerprint: String,
}

/// Little-endian 32-bit floats in base64.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
pub struct DenseVector(pub Vec<f32>);

impl From<DenseVector> for String {
    fn from(vector: DenseVector) -> Self {
        STANDARD.encode(vector.0.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>())
    }
}

impl TryFrom<String> for DenseVector {
    type Error = Malformed;

    fn try_from(text: String) -> Result<Self, Malformed> {
        let bytes = STANDARD
            .decode(text)
            .map_err(|error| Malformed(format!("a vector is not base64: {error}")))?;
        let (words, rest) = bytes.as_chunks();
        let values: Vec<f32> = words.iter().copied().map(f32::from_le_bytes).collect();
        if !rest.is_empty() || !values.iter().all(|value| value.is_finite()) {
            return Err(Malformed("a vector is not a list of finite 32-bit floats".into()));
        }
        Ok(Self(values))
    }
}

/// The tombstone of a document. Its version is that of the deletion.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Deleted {}

/// Asks for a replaced or deleted revision to be erased. It is erased with the rest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Retired {}

impl Event for Submitted {
    const NAME: &'static str = "submitted";
}

impl Event for Passages {
    const NAME: &'static str = "passages";

    fn check(&self) -> Result<(), Malformed> {
        match self
            .iter()
            .find(|(section, passage)| passage.spans().any(|span| section.text.get(span).is_none()))
        {
            Some((_, passage)) => {
                Err(Malformed(format!("passage {} lies outside its section", passage.ordinal)))
            }
            None => Ok(()),
        }
    }
}

impl Event for Manifest {
    const NAME: &'static str = "manifest";
}

impl Event for Vectors {
    const NAME: &'static str = "vectors";

    fn check(&self) -> Result<(), Malformed> {
        if self.pictures.values().any(|vector| vector.0.len() != PICTURE_DIMENSIONS) {
            return Err(Malformed(format!(
                "a picture does not have {PICTURE_DIMENSIONS} dimensions"
            )));
        }
        if self.vectors.iter().all(|vector| vector.0.len() == self.embedder.dimensions) {
            return Ok(());
        }
        Err(Malformed(format!("a vector does not have {} dimensions", self.embedder.dimensions)))
    }
}

impl Event for Picture {
    const NAME: &'static str = "picture";
}

impl Event for Note {
    const NAME: &'static str = "note";
}

impl Event for Deleted {
    const NAME: &'static str = "deleted";
}

impl Event for Retired {
    const NAME: &'static str = "retired";
}

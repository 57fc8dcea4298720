//! Requests and replies that outside programs see, over HTTP and NATS alike.

use crate::journal::Entry;
use crate::results::QueryResult;
use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::StageName;
use crate::binary::Binary;
use crate::ids::{DocumentName, FarmId, Version, ZoneId};
use crate::limits::{
    DEFAULT_TIMEOUT_MS, MAX_FILTER_DOCUMENTS, MAX_HISTORY, MAX_HITS, MAX_PHOTO_BYTES,
    MAX_QUESTION_CHARS, MAX_TIMEOUT_MS,
};
use crate::readings::Figures;
use crate::steps::Step;
use crate::time::Time;
use crate::wire::Malformed;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Text,
    Table,
    Image,
    Formula,
}

impl Kind {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Table => "table",
            Self::Image => "image",
            Self::Formula => "formula",
        }
    }
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Channel {
    Dense,
    Sparse,
    Graph,
}

impl Channel {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Dense => "dense",
            Self::Sparse => "sparse",
            Self::Graph => "graph",
        }
    }
}

/// Narrows a search. A list that is missing or empty allows everything.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Filters {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub channels: Option<Vec<Channel>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub documents: Option<Vec<DocumentName>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kinds: Option<Vec<Kind>>,
    /// Fuses by reciprocal rank, with these weights, in place of the usual fusion. A channel that is left out has 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rrf: Option<BTreeMap<Channel, f32>>,
    /// Steps to take or to leave out, against the usual.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub steps: Option<BTreeMap<Step, bool>>,
}

impl Filters {
    pub fn takes(&self, step: Step) -> bool {
        self.says_of(step).unwrap_or(step.is_usual())
    }

    /// None if the step is left to the usual.
    pub fn says_of(&self, step: Step) -> Option<bool> {
        self.steps.as_ref()?.get(&step).copied()
    }

    pub fn allows(&self, channel: Channel) -> bool {
        self.channels
            .as_ref()
            .is_none_or(|channels| channels.is_empty() || channels.contains(&channel))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SearchRequest {
    pub query: String,
    /// How many hits to return: 10 by default, 200 at most.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub k: Option<usize>,
    /// Adds each hit's signals, and their weights.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub explain: Option<bool>,
    #[serde(flatten)]
    pub filters: Filters,
}

impl SearchRequest {
    pub fn limit(&self) -> usize {
        self.k.unwrap_or(10)
    }

    pub fn check(&self) -> Result<(), Malformed> {
        if !(1..=MAX_HITS).contains(&self.limit()) {
            return Err(Malformed(format!("k must be from 1 to {MAX_HITS}")));
        }
        if self.query.trim().is_empty() {
            return Err(Malformed("the query is empty".into()));
        }
        check_limits("query", &self.query, &self.filters)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SearchReply {
    pub hits: Vec<Hit>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub weights: Option<BTreeMap<String, f32>>,
    /// The parts that were away: `dense`, `sparse`, `graph` or `rerank`.
    pub degraded: Vec<String>,
    /// Why there could be no search. Over HTTP this is a problem document instead.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

impl SearchReply {
    pub fn refused(cause: String) -> Self {
        Self { error: Some(cause), ..Default::default() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Hit {
    #[serde(flatten)]
    pub source: Source,
    /// Orders the hits of one search. It means nothing across searches.
    pub score: f32,
    /// The channels that found this passage.
    pub channels: Vec<Channel>,
    /// How the graph led to it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// What its score is made of.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub signals: Option<BTreeMap<String, f32>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Source {
    pub document: DocumentName,
    pub version: Version,
    /// Counts from 1 as a PDF viewer does. Null where the format has no pages.
    pub page: Option<u32>,
    pub title: Option<String>,
    pub headings: Vec<String>,
    pub kind: Kind,
    /// The passage's place in its document, from 0.
    pub passage: u32,
    /// For a picture: its caption and the text in it, if it has any.
    pub text: String,
    /// The document's own: a year, a month or a day, as in `2006-08`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub date: Option<String>,
    /// The route that gives the whole section around the passage.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub section_url: Option<String>,
    /// The route that gives the picture, as JPEG.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub picture_url: Option<String>,
    /// A vision model's words about the passage, if they are what matched. They may be wrong.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// Of public guidance, which is none of the farm's documents. Its `document` is its publisher.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
}

/// The text under one heading, for reading a passage in its place.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SectionReply {
    pub document: DocumentName,
    pub title: Option<String>,
    pub headings: Vec<String>,
    /// The section is these three in a row.
    pub before: String,
    pub passage: String,
    pub after: String,
}

impl Source {
    /// Plain text that stands first in its document, under no heading.
    pub fn new(document: DocumentName, version: Version, text: String) -> Self {
        Self {
            document,
            version,
            page: None,
            title: None,
            headings: vec![],
            kind: Kind::Text,
            passage: 0,
            text,
            date: None,
            section_url: None,
            picture_url: None,
            description: None,
            url: None,
        }
    }

    /// The title and the headings, each once.
    pub fn trail(&self) -> Vec<&str> {
        let headings = self.headings.iter().filter(|heading| Some(*heading) != self.title.as_ref());
        self.title.iter().chain(headings).map(String::as_str).collect()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    /// The LLM where one is configured, otherwise quotes.
    #[default]
    Auto,
    Quoted,
    Llm,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AskRequest {
    /// May be left out beside a photo.
    #[serde(default)]
    pub question: String,
    /// JPEG, PNG or WebP. The answer shows the farm's pictures that look like it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub photo: Option<Binary>,
    /// Where the asker is. A zone that the question names comes first.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub zone: Option<ZoneId>,
    /// Any name that the asker chooses. Questions that share it are read as follow-ups for half an hour.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub conversation: Option<String>,
    /// In place of `conversation`: up to five earlier questions, the oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub history: Vec<String>,
    /// With true, "turn the alarm off" is answered with the alarms, and silences none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub read_only: Option<bool>,
    /// The HTTP door says here that the asker may write in the journal. Nobody else's word counts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(skip)]
    pub may_write: Option<bool>,
    /// Adds `speech` to the reply over HTTP. MQTT always has it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub spoken: Option<bool>,
    /// Adds how the answer came about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub explain: Option<bool>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mode: Option<Mode>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stream: Option<bool>,
    /// When to settle for the quoted answer: 60000 by default, 300000 at most.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub timeout_ms: Option<u64>,
    #[serde(flatten)]
    pub filters: Filters,
}

impl AskRequest {
    pub fn timeout_ms(&self) -> u64 {
        self.timeout_ms.unwrap_or(DEFAULT_TIMEOUT_MS)
    }

    /// For a door, whose callers are all one client on the bus: keeps their conversations apart.
    pub fn confine_conversation(&mut self, caller: &str) {
        let name = self.conversation.take().filter(|name| !name.is_empty());
        self.conversation =
            name.map(|name| hex::encode(Sha256::digest(format!("{caller}\n{name}"))));
    }

    pub fn streams(&self) -> bool {
        self.stream == Some(true)
    }

    pub fn check(&self) -> Result<(), Malformed> {
        if !(1..=MAX_TIMEOUT_MS).contains(&self.timeout_ms()) {
            return Err(Malformed(format!("timeout_ms must be from 1 to {MAX_TIMEOUT_MS}")));
        }
        match &self.photo {
            Some(photo) if photo.0.len() > MAX_PHOTO_BYTES => {
                return Err(Malformed(format!(
                    "the photo is larger than {} MiB",
                    MAX_PHOTO_BYTES >> 20
                )));
            }
            None if self.question.trim().is_empty() => {
                return Err(Malformed("the question is empty".into()));
            }
            _ => {}
        }
        if self.history.len() > MAX_HISTORY {
            return Err(Malformed(format!("history may hold {MAX_HISTORY} questions")));
        }
        for earlier in self.history.iter().chain(&self.conversation) {
            check_limits("history or conversation", earlier, &self.filters)?;
        }
        check_limits("question", &self.question, &self.filters)
    }
}

fn check_limits(field: &str, text: &str, filters: &Filters) -> Result<(), Malformed> {
    if text.chars().count() > MAX_QUESTION_CHARS {
        return Err(Malformed(format!(
            "the {field} is longer than {MAX_QUESTION_CHARS} characters"
        )));
    }
    if filters.documents.as_ref().is_some_and(|documents| documents.len() > MAX_FILTER_DOCUMENTS) {
        return Err(Malformed(format!(
            "a filter may name at most {MAX_FILTER_DOCUMENTS} documents"
        )));
    }
    Ok(())
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AskReply {
    /// `[1]` cites the first source.
    pub answer: String,
    pub answered: bool,
    /// The question is about harm to a person, and the answer is first aid.
    #[serde(default)]
    pub emergency: bool,
    /// How the answer was made: `quoted` or `llm`.
    pub mode: Mode,
    pub sources: Vec<Source>,
    /// Where it is not sure: up to three passages that may hold the answer. They are no answer.
    #[serde(default)]
    pub closest: Vec<Source>,
    /// How many of the farm's documents were still being read, and so may not have been searched.
    #[serde(default)]
    pub still_reading: usize,
    /// The sensor readings that the answer rests on.
    pub readings: Vec<Figures>,
    /// The figures of a question about readings, to chart.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub results: Vec<QueryResult>,
    /// Work that was told in a sentence. It is not in the journal until it is confirmed, or posted there.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub entry: Option<Entry>,
    /// The parts that were away: `dense`, `sparse`, `graph`, `rerank`, `image` or `llm`.
    pub degraded: Vec<String>,
    /// The question as it was searched for, if that is not how it was asked.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub understood_as: Vec<String>,
    /// What the asker should say to get a surer answer. It is also the answer's last line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub question_back: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub explanation: Option<Explanation>,
    /// The answer as it should be spoken, in the asker's language.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub speech: Option<String>,
    /// Why the question could not be taken up. Over HTTP this is a problem document instead.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

impl AskReply {
    pub fn unanswered(answer: String) -> Self {
        Self {
            answer,
            answered: false,
            emergency: false,
            mode: Mode::Quoted,
            sources: vec![],
            closest: vec![],
            still_reading: 0,
            readings: vec![],
            results: vec![],
            entry: None,
            degraded: vec![],
            understood_as: vec![],
            question_back: None,
            speech: None,
            explanation: None,
            error: None,
        }
    }

    pub fn refused(cause: String) -> Self {
        Self { error: Some(cause.clone()), ..Self::unanswered(cause) }
    }
}

/// Milliseconds, by step. Some steps run at the same time.
pub type Timings = BTreeMap<String, f64>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Explanation {
    pub timings_ms: Timings,
    /// One for each of the reply's sources.
    pub sources: Vec<Provenance>,
    /// What an LLM reads, or would read: one text for each passage.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub excerpts: Vec<String>,
    /// Each sentence, list and row that was weighed as the answer, the likeliest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub units: Vec<WeighedUnit>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct WeighedUnit {
    pub document: DocumentName,
    pub page: Option<u32>,
    pub passage: u32,
    /// As an answer would give it.
    pub quote: String,
    /// That it answers the question.
    pub probability: f32,
    #[serde(flatten)]
    pub weighing: Weighing,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Weighing {
    /// As the reader's model gets it.
    pub read_as: String,
    /// What its probability was worked out from.
    pub features: BTreeMap<String, f32>,
    /// Why it cannot be the answer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub veto: Option<String>,
}

/// All is empty for a source that no search found, such as the page of a condition.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Provenance {
    pub channels: Vec<Channel>,
    pub path: Option<String>,
    /// How likely it is to answer the question, from 0 to 1.
    pub support: Option<f32>,
}

/// One checked sentence of the LLM's answer. The deltas of an answer, joined, are its text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Delta {
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Accepted {
    pub name: DocumentName,
    pub version: Version,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum DocumentState {
    Queued,
    Processing,
    Searchable,
    Failed,
}

/// The latest accepted version of a document.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DocumentStatus {
    pub name: DocumentName,
    pub version: Version,
    pub state: DocumentState,
    pub passages: u32,
    pub warnings: Vec<String>,
    pub error: Option<String>,
    pub size: u64,
    pub sha256: String,
    /// The share of the passages that is in both stores, from 0 to 1.
    pub progress: f32,
    #[serde(default)]
    pub stages: StageProgress,
    /// The version that searches see now: an earlier one while this one is on its way or has failed.
    pub searchable_version: Option<Version>,
}

/// How far each stage has come with a document, from 0 to 1.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct StageProgress {
    pub partition: f32,
    /// Its keywords.
    pub index: f32,
    pub embed: f32,
    pub extract: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DocumentPage {
    pub documents: Vec<DocumentStatus>,
    /// Pass as `after` for the next page. Null on the last one.
    pub next: Option<DocumentName>,
}

/// A version that was replaced or deleted, and can be brought back.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Trashed {
    pub id: String,
    pub name: DocumentName,
    pub version: Version,
    pub size: u64,
    pub removed: Time,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Trash {
    /// The newest first.
    pub documents: Vec<Trashed>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct FarmSettings {
    /// Whom first aid says to call. By default 119 in Korea.
    pub emergency_number: Option<String>,
}

impl FarmSettings {
    pub fn check(&self) -> Result<(), Malformed> {
        let is_number = |text: &str| {
            (2..=20).contains(&text.len())
                && text.contains(|c: char| c.is_ascii_digit())
                && text.chars().all(|c| c.is_ascii_digit() || "+- ".contains(c))
        };
        match self.emergency_number.as_deref().is_none_or(is_number) {
            true => Ok(()),
            false => Err(Malformed("an emergency number is 2 to 20 of digits, + and -".into())),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FarmStatus {
    pub farm: FarmId,
    pub documents: DocumentCounts,
    /// Of the documents that are searchable.
    pub passages: u64,
    pub dead_letters: u64,
    /// Messages of readings of which some rows were rejected.
    #[serde(default)]
    pub rejected_readings: u64,
    pub embedder: Option<String>,
    /// By role, as the last worker that started told them.
    #[serde(default)]
    pub models: BTreeMap<String, String>,
    /// Workers serve every farm, so these count all of them.
    pub stages: Vec<StageStatus>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DocumentCounts {
    pub queued: u64,
    pub processing: u64,
    pub searchable: u64,
    pub failed: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct StageStatus {
    pub stage: StageName,
    /// Messages that wait or are being handled.
    pub backlog: u64,
    /// Messages that were handed to it so far. Its growth is the stage's rate.
    #[serde(default)]
    pub handled: u64,
}

/// A message that can never succeed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DeadLetter {
    pub sequence: u64,
    pub stage: String,
    pub subject: String,
    pub cause: String,
}

/// A dead letter as its stage got it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FailedMessage {
    pub subject: String,
    pub headers: BTreeMap<String, String>,
    /// Null if it was too large to keep.
    pub body: Option<Binary>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DeadLetterPage {
    pub dead_letters: Vec<DeadLetter>,
    /// Pass as `after` for the next page. Null on the last one.
    pub next: Option<u64>,
}

/// An RFC 9457 problem document.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Problem {
    #[serde(rename = "type")]
    pub kind: String,
    pub title: String,
    pub status: u16,
    pub detail: String,
    /// The detail again, where OpenAI's clients look for it.
    #[serde(default)]
    pub error: ProblemMessage,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ProblemMessage {
    pub message: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub code: String,
}

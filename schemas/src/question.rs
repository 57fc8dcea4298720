//! The question path: questions and searches in, evidence between the stages, replies out.

use crate::limits::MAX_QUESTION_CHARS;
use crate::time::Time;
use std::ops::Range;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::advice::Report;
use crate::api::{
    AskReply, AskRequest, Channel, Delta, SearchReply, SearchRequest, Source, Timings, Weighing,
};
use crate::ids::{ClientId, FarmId, QuestionId};
use crate::lookup::Lookup;
use crate::wire::{Decode, Encode, Malformed, RawMessage, to_json};

/// Who asked, and so where the replies go.
#[derive(Clone, Debug, PartialEq)]
pub struct Asker {
    pub farm: FarmId,
    pub client: ClientId,
    pub id: QuestionId,
}

impl Asker {
    fn of(raw: &RawMessage) -> Result<(Self, &str), Malformed> {
        let ["smartfarm", farm, _direction, what, client, id] = raw.tokens()[..] else {
            return Err(raw.unexpected_subject());
        };
        Ok((Self { farm: farm.parse()?, client: client.parse()?, id: id.parse()? }, what))
    }

    fn subject(&self, direction: &str, what: &str) -> String {
        format!("smartfarm.{}.{direction}.{what}.{}.{}", self.farm, self.client, self.id)
    }

    /// Matches every reply to this asker.
    pub fn reply_filter(&self) -> String {
        self.subject("out", "*")
    }

    pub fn sending<T>(&self, body: T) -> Addressed<T> {
        Addressed { asker: self.clone(), body }
    }

    fn json(&self, direction: &str, what: &str, body: &impl Serialize) -> RawMessage {
        RawMessage {
            subject: self.subject(direction, what),
            body: to_json(body),
            ..Default::default()
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Addressed<T> {
    pub asker: Asker,
    pub body: T,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    Ask(AskRequest),
    Search(SearchRequest),
    Lookup(Lookup),
}

impl Decode for Addressed<Request> {
    fn decode(raw: &RawMessage) -> Result<Self, Malformed> {
        let (asker, what) = Asker::of(raw)?;
        let text = std::str::from_utf8(&raw.body)
            .map_err(|_| Malformed(format!("the {what} is not UTF-8 text")))?;
        let text = text.trim_start_matches('\u{feff}').trim();
        let body = match what {
            "question" => {
                let request =
                    json_or_text(text, |question| AskRequest { question, ..Default::default() })?;
                request.check()?;
                Request::Ask(request)
            }
            "search" => {
                let request =
                    json_or_text(text, |query| SearchRequest { query, ..Default::default() })?;
                request.check()?;
                Request::Search(request)
            }
            "lookup" => Request::Lookup(raw.event_body("lookup")?),
            _ => return Err(raw.unexpected_subject()),
        };
        Ok(Self { asker, body })
    }
}

fn json_or_text<T: DeserializeOwned>(
    text: &str,
    from_text: impl FnOnce(String) -> T,
) -> Result<T, Malformed> {
    if !text.starts_with('{') {
        return Ok(from_text(text.to_owned()));
    }
    serde_json::from_str(text)
        .map_err(|error| Malformed(format!("the body is not a valid request: {error}")))
}

impl Encode for Addressed<Request> {
    fn encode(&self) -> RawMessage {
        match &self.body {
            Request::Ask(request) => self.asker.json("in", "question", request),
            Request::Search(request) => self.asker.json("in", "search", request),
            Request::Lookup(lookup) => self.asker.json("in", "lookup", lookup),
        }
    }
}

impl Evidence {
    pub fn asked_at(&self) -> Time {
        Time(self.deadline_ms.saturating_sub(self.request.timeout_ms()) as i64)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Scale {
    pub square_metres: Option<f64>,
    pub litres: Option<f64>,
    /// The zone whose area it is.
    pub place: Option<String>,
}

/// What was found for a question, best first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Evidence {
    pub request: AskRequest,
    /// Milliseconds since 1970.
    pub deadline_ms: u64,
    pub passages: Vec<EvidencePassage>,
    pub degraded: Vec<String>,
    /// The pictures that look like the question's photo, most alike first. Null if it had none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub look_alikes: Option<Vec<Source>>,
    /// The questions that were searched for, each able to stand alone.
    #[serde(default)]
    pub parts: Vec<String>,
    /// Those of the parts that ask for a chemical, a dose or an interval.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub treatments: Vec<usize>,
    /// For a broad question: the things that it asks for, with those that have most in common together.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub overview: Vec<Vec<Topic>>,
    /// For an answer that names a disease or pest: where its guide says what to do about that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub remedy: Option<Topic>,
    /// For a question about readings.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub report: Option<Report>,
    /// What a rate in the answer is to be scaled to.
    #[serde(default)]
    pub scale: Scale,
    /// How many of the farm's documents are still being read.
    #[serde(default)]
    pub still_reading: usize,
    #[serde(default)]
    pub timings_ms: Timings,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Topic {
    /// As its source spells it.
    pub name: String,
    pub source: Source,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct EvidencePassage {
    pub source: Source,
    /// The likeliest first.
    pub units: Vec<EvidenceUnit>,
    /// It also gives a dose for something else, so only its units may be shown.
    #[serde(default)]
    pub may_mislead: bool,
    /// Which of the question's parts it is for.
    #[serde(default)]
    pub part: usize,
    /// How the graph led to it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    #[serde(default)]
    pub channels: Vec<Channel>,
}

impl EvidencePassage {
    /// The probability of its best unit.
    pub fn support(&self) -> f32 {
        self.units.first().map_or(0.0, |unit| unit.probability)
    }
}

/// A part of a passage that can be quoted alone.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct EvidenceUnit {
    /// UTF-8 offsets into the source's text.
    pub spans: Vec<Range<usize>>,
    /// That it answers the question.
    pub probability: f32,
    /// The rest of its list, where that runs over into other passages.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rest: Vec<(Source, Vec<Range<usize>>)>,
    /// For an asker who wants an explanation.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub weighing: Option<Weighing>,
}

const EVIDENCE: &str = "evidence";

impl Encode for Addressed<Evidence> {
    fn encode(&self) -> RawMessage {
        RawMessage::event(self.asker.subject("work", EVIDENCE), EVIDENCE, &self.body)
    }
}

impl Decode for Addressed<Evidence> {
    fn decode(raw: &RawMessage) -> Result<Self, Malformed> {
        let (asker, _) = Asker::of(raw)?;
        let body: Evidence = raw.event_body(EVIDENCE)?;
        let lie_in = |source: &Source, spans: &[Range<usize>]| {
            spans.iter().all(|span| source.text.get(span.clone()).is_some())
        };
        let within = |passage: &EvidencePassage| {
            passage.units.iter().all(|unit| {
                lie_in(&passage.source, &unit.spans)
                    && unit.rest.iter().all(|(source, spans)| lie_in(source, spans))
            })
        };
        if !body.passages.iter().all(within) {
            return Err(Malformed("a unit lies outside its passage".into()));
        }
        Ok(Self { asker, body })
    }
}

/// The last question of a conversation, as it was understood.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Turn {
    pub id: QuestionId,
    pub question: String,
    /// What the next question leans on instead, once the answer has named a disease or pest.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub subject: Option<String>,
}

impl Turn {
    pub fn new(id: &QuestionId, question: &str) -> Self {
        let question = question.chars().take(MAX_QUESTION_CHARS).collect();
        Self { id: id.clone(), question, subject: None }
    }

    pub fn leaned_on(self) -> String {
        self.subject.unwrap_or(self.question)
    }
}

/// `Quoted` and `Delta` are sent only to an asker who streams.
#[derive(Clone, Debug, PartialEq)]
pub enum Reply {
    Quoted(AskReply),
    Delta(Delta),
    Answer(AskReply),
    Hits(SearchReply),
    /// What was looked up, or why it could not be.
    Lookup(Result<serde_json::Value, String>),
}

impl Reply {
    /// Tells the sender of a message why it failed. The message may be too malformed to decode,
    /// so this needs its subject only.
    pub fn refusal(failed: &RawMessage, cause: &str) -> Option<RawMessage> {
        let ["smartfarm", farm, "in" | "work", what, client, id] = failed.tokens()[..] else {
            return None;
        };
        let (what, body) = match what {
            "search" => ("hits", to_json(&SearchReply::refused(cause.to_owned()))),
            "lookup" => ("lookup", to_json(&Err::<(), _>(cause))),
            "question" | EVIDENCE => ("answer", to_json(&AskReply::refused(cause.to_owned()))),
            _ => return None,
        };
        Some(RawMessage {
            subject: format!("smartfarm.{farm}.out.{what}.{client}.{id}"),
            body,
            ..Default::default()
        })
    }
}

impl Encode for Addressed<Reply> {
    fn encode(&self) -> RawMessage {
        match &self.body {
            Reply::Quoted(reply) => self.asker.json("out", "quoted", reply),
            Reply::Delta(delta) => self.asker.json("out", "delta", delta),
            Reply::Answer(reply) => self.asker.json("out", "answer", reply),
            Reply::Hits(reply) => self.asker.json("out", "hits", reply),
            Reply::Lookup(reply) => self.asker.json("out", "lookup", reply),
        }
    }
}

impl Decode for Reply {
    fn decode(raw: &RawMessage) -> Result<Self, Malformed> {
        match Asker::of(raw)?.1 {
            "quoted" => raw.event_body("quoted").map(Self::Quoted),
            "delta" => raw.event_body("delta").map(Self::Delta),
            "answer" => raw.event_body("answer").map(Self::Answer),
            "hits" => raw.event_body("hits").map(Self::Hits),
            "lookup" => raw.event_body("lookup").map(Self::Lookup),
            _ => Err(raw.unexpected_subject()),
        }
    }
}

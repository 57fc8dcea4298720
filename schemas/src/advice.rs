//! Advisories, and answers that rest on readings.

use crate::journal::Entry;
use crate::results::QueryResult;
use crate::tongue::Tongue;
use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::api::Source;
use crate::ids::{FarmId, Place, RuleId, ZoneId};
use crate::readings::Figures;
use crate::time::Time;
use crate::wire::{Decode, Encode, Malformed, RawMessage};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum AdvisoryState {
    Open,
    Cleared,
}

/// The zone of an advisory that is about no one zone.
pub const WHOLE_FARM: &str = "_farm";

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    /// It can wait for the morning brief.
    Notice,
    #[default]
    Warning,
    /// It overrides quiet hours, and is repeated until someone answers.
    Emergency,
}

impl Severity {
    pub(crate) fn is_usual(&self) -> bool {
        *self == Self::default()
    }
}

/// What advisories have in common that are sent as one message.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    Cold,
    Heat,
    Damp,
    Disease,
    Sensors,
    Delivery,
    Other,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Wording {
    pub message: String,
    /// What to do.
    pub action: Option<String>,
}

/// An episode has two of these with one id: its advisory and its all-clear.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Advisory {
    pub id: String,
    pub state: AdvisoryState,
    /// When it came to this state, by the readings' own times.
    pub time: Time,
    pub since: Time,
    pub zone: ZoneId,
    pub metric: String,
    /// Null if it is about a probe or a column.
    pub rule: Option<RuleId>,
    /// The rule's limit that was broken.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub limit: Option<f64>,
    /// Left out, as by an earlier release, it is `warning`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub severity: Option<Severity>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cause: Option<Cause>,
    /// In the zone's language.
    pub message: String,
    /// What to do.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub action: Option<String>,
    /// The message and the action in each language.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub wordings: BTreeMap<Tongue, Wording>,
    /// Of an all-clear: the advisory's message.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub opened_as: Option<String>,
    /// Of an all-clear: the advisory's message in each language.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub openings: BTreeMap<Tongue, String>,
    pub sources: Vec<Source>,
}

impl Advisory {
    /// An open one with no words yet. The same watch and time always give the same id.
    pub fn new(zone: &ZoneId, watch: &str, metric: &str, since: Time, time: Time) -> Self {
        Self {
            id: hex::encode(&Sha256::digest(format!("{zone} {watch} {}", time.0))[..8]),
            state: AdvisoryState::Open,
            time,
            since,
            zone: zone.clone(),
            metric: metric.to_owned(),
            rule: None,
            limit: None,
            severity: Some(Severity::Warning),
            cause: None,
            message: String::new(),
            action: None,
            wordings: BTreeMap::new(),
            opened_as: None,
            openings: BTreeMap::new(),
            sources: vec![],
        }
    }

    pub fn severity(&self) -> Severity {
        self.severity.unwrap_or_default()
    }

    pub fn cause(&self) -> Cause {
        self.cause.unwrap_or(Cause::Other)
    }

    /// `own` is the zone's language.
    pub fn worded(self, own: Tongue, wording: impl Fn(Tongue) -> Wording) -> Self {
        let wordings = Tongue::ALL.map(|tongue| (tongue, wording(tongue))).into();
        Self { wordings, ..self }.in_tongue(own)
    }

    /// One that has no wording in that language stays as it is.
    pub fn in_tongue(&self, tongue: Tongue) -> Self {
        let Some(Wording { message, action }) = self.wordings.get(&tongue).cloned() else {
            return self.clone();
        };
        let opened_as = self.openings.get(&tongue).or(self.opened_as.as_ref()).cloned();
        Self { message, action, opened_as, ..self.clone() }
    }

    pub fn cleared(&self, time: Time, own: Tongue, message: impl Fn(Tongue) -> String) -> Self {
        let openings = Tongue::ALL.map(|tongue| (tongue, self.in_tongue(tongue).message)).into();
        Self { state: AdvisoryState::Cleared, time, openings, ..self.clone() }
            .worded(own, |tongue| Wording { message: message(tongue), action: None })
    }
}

/// An advisory, with how someone has answered it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ListedAdvisory {
    #[serde(flatten)]
    pub advisory: Advisory,
    #[serde(flatten)]
    pub answer: Answer,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Answer {
    /// From then on it is neither repeated nor escalated.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub acknowledged: Option<Time>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub snoozed_until: Option<Time>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AdvisoryList {
    pub advisories: Vec<ListedAdvisory>,
}

/// Its subject is unique. The server repeats it once on `out.advisory.{zone}`, when it has stored it.
#[derive(Clone, Debug, PartialEq)]
pub struct FarmAdvisory {
    pub farm: FarmId,
    pub advisory: Advisory,
}

impl Encode for FarmAdvisory {
    fn encode(&self) -> RawMessage {
        let Advisory { zone, id, state, .. } = &self.advisory;
        let state = if *state == AdvisoryState::Open { "open" } else { "cleared" };
        RawMessage::event(
            format!("smartfarm.{}.advisory.{zone}.{id}.{state}", self.farm),
            "advisory",
            &self.advisory,
        )
    }
}

impl Decode for FarmAdvisory {
    fn decode(raw: &RawMessage) -> Result<Self, Malformed> {
        let ["smartfarm", farm, "advisory", zone, _, _] = raw.tokens()[..] else {
            return Err(raw.unexpected_subject());
        };
        Ok(Self { farm: Place::parse(farm, zone)?.farm, advisory: raw.event_body("advisory")? })
    }
}

/// An answer that code has worked out from readings. No LLM words it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Report {
    pub lines: Vec<Line>,
    pub readings: Vec<Figures>,
    pub question_back: Option<String>,
    /// It answers though it cites neither readings nor pages, as when it tells of advisories.
    #[serde(default)]
    pub is_answer: bool,
    #[serde(default)]
    pub understood_as: Vec<String>,
    #[serde(default)]
    pub results: Vec<QueryResult>,
    #[serde(default)]
    pub entry: Option<Entry>,
    /// The manuals are asked this as well.
    #[serde(default)]
    pub goes_on_to: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Line {
    pub text: String,
    pub sources: Vec<Source>,
}

impl Report {
    pub fn say(&mut self, text: String) {
        self.lines.push(Line { text, sources: vec![] });
    }
}

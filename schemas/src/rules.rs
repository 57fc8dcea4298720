//! The rules that raise advisories.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::advice::Severity;
use crate::api::Source;
use crate::ids::RuleId;
use crate::limits::MAX_RULE_BYTES;
use crate::log::Period;
use crate::time::Time;
use crate::tongue::Tongue;
use crate::wire::{Malformed, first_fault, to_json};

const MOST_CLAUSES: usize = 4;
const LONGEST_MINUTES: u32 = 7 * 24 * 60;

/// Fires when a metric has been above `above` or below `below` for `duration_minutes`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Rule {
    /// Left out, it is true.
    #[serde(skip_serializing_if = "Clone::clone")]
    pub enabled: bool,
    pub metric: String,
    pub above: Option<f64>,
    pub below: Option<f64>,
    pub period: Option<Period>,
    /// What else must be so at the same time.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub also: Vec<Clause>,
    pub duration_minutes: u32,
    /// With this, the duration need not be unbroken: it adds up over so many hours.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub within_hours: Option<u32>,
    /// Left out, it is `warning`.
    #[serde(skip_serializing_if = "Severity::is_usual")]
    pub severity: Severity,
    /// How far back inside the limit the value must come for the all-clear.
    pub hysteresis: f64,
    /// How long after an all-clear it stays quiet.
    pub cool_down_minutes: u32,
    /// Said after the figures.
    pub note: Option<String>,
    /// The note in each language. They count only while `note` is one of them.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub notes: BTreeMap<Tongue, String>,
    /// Where its limits are stated. They are dropped from a rule that has other limits.
    pub sources: Vec<Source>,
}

/// Holds while a metric is from `min` to `max`. Either may be left out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Clause {
    pub metric: String,
    pub min: Option<f64>,
    pub max: Option<f64>,
}

impl Clause {
    pub fn holds(&self, value: f64) -> bool {
        self.min.is_none_or(|min| value >= min) && self.max.is_none_or(|max| value <= max)
    }

    fn is_sound(&self) -> bool {
        let is_ordered = self.min.zip(self.max).is_none_or(|(min, max)| min <= max);
        !self.metric.is_empty() && self.min.or(self.max).is_some() && is_ordered
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self {
            enabled: true,
            metric: String::new(),
            above: None,
            below: None,
            period: None,
            also: vec![],
            duration_minutes: 30,
            within_hours: None,
            severity: Severity::Warning,
            hysteresis: 0.0,
            cool_down_minutes: 60,
            note: None,
            notes: BTreeMap::new(),
            sources: vec![],
        }
    }
}

impl Rule {
    /// It joins conditions or adds up hours.
    pub fn is_compound(&self) -> bool {
        !self.also.is_empty() || self.within_hours.is_some()
    }

    pub fn metrics(&self) -> impl Iterator<Item = &str> {
        let others = self.also.iter().map(|clause| clause.metric.as_str());
        [self.metric.as_str()].into_iter().chain(others)
    }

    /// How many minutes of readings it needs to decide.
    pub fn memory_minutes(&self) -> u32 {
        self.within_hours.map_or(self.duration_minutes, |hours| hours.saturating_mul(60))
    }

    pub fn is_broken_by(&self, value: f64) -> bool {
        self.above.is_some_and(|limit| value > limit)
            || self.below.is_some_and(|limit| value < limit)
    }

    pub fn note_in(&self, tongue: Tongue) -> Option<&str> {
        let note = self.note.as_ref()?;
        let is_current = self.notes.values().any(|own| own == note);
        Some(self.notes.get(&tongue).filter(|_| is_current).unwrap_or(note))
    }

    pub fn check(&self) -> Result<(), Malformed> {
        let room = self.above.zip(self.below).map_or(f64::INFINITY, |(above, below)| above - below);
        let faults = [
            (self.metric.is_empty(), "a rule needs a metric".to_owned()),
            (self.above.or(self.below).is_none(), "a rule needs `above` or `below`".into()),
            (self.hysteresis < 0.0, "hysteresis cannot be negative".into()),
            (room <= 2.0 * self.hysteresis, "it could never clear: `above` must exceed `below` by more than twice the hysteresis".into()),
            (self.duration_minutes.max(self.cool_down_minutes) > LONGEST_MINUTES, format!("a duration or cool-down is at most {LONGEST_MINUTES} minutes")),
            (self.memory_minutes() > LONGEST_MINUTES, format!("`within_hours` is at most {}", LONGEST_MINUTES / 60)),
            (self.within_hours.is_some() && !(1..self.memory_minutes()).contains(&self.duration_minutes), "`duration_minutes` must be above 0 and shorter than `within_hours`".into()),
            (self.also.len() > MOST_CLAUSES, format!("`also` holds at most {MOST_CLAUSES} conditions")),
            (!self.also.iter().all(Clause::is_sound), "a condition in `also` needs a metric, and a `min`, a `max` or both in that order".into()),
            (to_json(self).len() > MAX_RULE_BYTES, format!("a rule may take {} KiB", MAX_RULE_BYTES >> 10)),
        ];
        first_fault(faults)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct NamedRule {
    pub id: RuleId,
    #[serde(flatten)]
    pub rule: Rule,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RuleList {
    pub rules: Vec<NamedRule>,
    /// Beside a zone's own rules: those that it has from its first reading.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub guards: Vec<Guard>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Guard {
    #[serde(flatten)]
    pub named: NamedRule,
    /// It no longer follows the crop.
    pub edited: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Episode {
    /// When the value went beyond the limit.
    pub start: Time,
    /// When it had been there for the rule's duration.
    pub raised: Time,
    pub cleared: Option<Time>,
    pub is_above: bool,
    /// At `raised`.
    pub value: f64,
}

/// How a rule would have fired on the stored readings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Trial {
    pub readings: u64,
    pub count: usize,
    /// The last thousand.
    pub episodes: Vec<Episode>,
}

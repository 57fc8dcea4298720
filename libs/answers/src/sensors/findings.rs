//! What a check of the zones found, and the order in which it is told.

use jiff::tz::TimeZone;
use smartfarm_advice::{Guidance, leeway};
use smartfarm_language::say;
use smartfarm_schemas::advice::{Advisory, AdvisoryState, Cause, Line, Severity};
use smartfarm_schemas::ids::ZoneId;
use smartfarm_schemas::log::{Meaning, Metric};
use smartfarm_sensors::Words;

/// Nobody keeps more in mind, and speech ends after two sentences.
const MOST_TOLD: usize = 3;
/// In °C. Below this a night can kill any crop, whatever its limit.
const NEAR_FREEZING: f64 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Urgency {
    Emergency,
    Warning,
    /// An open warning that the readings did not show by themselves.
    Advisory,
    /// A warning that has had its all-clear.
    Passed,
    Unadvised,
    Doubt,
    Fine,
    Unknown,
    /// An advisory that began after the time that was asked about.
    Later,
}

impl Urgency {
    pub fn by_manual(by: &Guidance) -> Self {
        if by.meaning == Meaning::Optimal { Self::Unadvised } else { Self::Warning }
    }

    /// `warning` is what a warning counts as.
    pub fn of(severity: Severity, warning: Self) -> Self {
        match severity {
            Severity::Emergency => Self::Emergency,
            Severity::Warning => warning,
            Severity::Notice => Self::Unadvised,
        }
    }

    /// None for what is no trouble.
    pub fn severity(self) -> Option<Severity> {
        match self {
            Self::Emergency => Some(Severity::Emergency),
            Self::Warning | Self::Advisory | Self::Passed => Some(Severity::Warning),
            Self::Unadvised => Some(Severity::Notice),
            _ => None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub urgency: Urgency,
    /// Orders those of one urgency, the highest first.
    pub gravity: f64,
    pub zone: ZoneId,
    pub metric: Option<String>,
    /// Of readings beyond a limit: what they mean, and the time of the last.
    pub beyond: Option<(Cause, i64)>,
    pub lines: Vec<Line>,
}

impl Finding {
    /// Yesterday's heat does not tell of this morning's cold, nor does yesterday's cold.
    pub fn tells_of(&self, advisory: &Advisory) -> bool {
        self.metric.as_ref() == Some(&advisory.metric)
            && self.beyond.is_some_and(|(cause, last)| {
                advisory.cause.is_none_or(|own| own == cause) && last >= advisory.since.0
            })
    }
}

pub fn plain(text: String) -> Line {
    Line { text, sources: vec![] }
}

pub fn told_advisory(words: Words, advisory: &Advisory, clock: &TimeZone) -> String {
    let Advisory { since, time, message, opened_as, .. } = advisory.in_tongue(words.tongue());
    let [from, to] = [since, time].map(|own| words.time(own.0, clock));
    match advisory.state {
        AdvisoryState::Open => say!(words, "open-advisory", message),
        AdvisoryState::Cleared => {
            say!(words, "past-advisory", from, to, message = opened_as.unwrap_or(message))
        }
    }
}

/// What is `said` of an advisory, and then what to do if it is still open.
pub fn advisory_lines(advisory: &Advisory, said: String) -> Vec<Line> {
    let told = Line { text: said, sources: advisory.sources.clone() };
    [told].into_iter().chain(advisory.action.clone().map(plain)).collect()
}

/// How far a value is past its limit, in steps that are too small to act on.
pub fn gravity(metric: &str, limit: f64, value: f64) -> f64 {
    let known = Metric::ALL.into_iter().find(|own| own.as_str() == metric);
    let steps = (value - limit).abs() / known.map_or(limit.abs().max(1.0) / 10.0, leeway);
    match known {
        Some(Metric::AirTemperature) if value < limit.min(NEAR_FREEZING) => 1000.0 - value,
        // A wrong temperature harms within the hour, and the others over days.
        Some(Metric::AirTemperature) => 3.0 * steps,
        _ => steps.min(10.0),
    }
}

pub fn sort(findings: &mut [Finding]) {
    findings.sort_by(|a, b| a.urgency.cmp(&b.urgency).then(b.gravity.total_cmp(&a.gravity)));
}

/// Of sorted findings: at most three that matter, and then what could not be judged. With
/// `all_figures`, what is fine is told as well. `name` gives a finding's metric and zone.
pub fn told(
    findings: &[Finding],
    words: Words,
    all_figures: bool,
    name: impl Fn(&Finding) -> String,
) -> Vec<Line> {
    let of = |wanted: Urgency| findings.iter().filter(move |own| own.urgency == wanted);
    let troubles = Vec::from_iter(findings.iter().filter(|own| own.urgency.severity().is_some()));
    let mut lines = Vec::new();
    let mut tell = |all: Vec<&Finding>, more: &dyn Fn(usize) -> String| {
        for line in all.iter().take(MOST_TOLD).flat_map(|own| &own.lines) {
            lines.extend((!lines.contains(line)).then(|| line.clone()));
        }
        lines.extend((all.len() > MOST_TOLD).then(|| plain(more(all.len() - MOST_TOLD))));
    };
    tell(troubles, &|count| say!(words, "lesser-findings", count));
    tell(of(Urgency::Doubt).collect(), &|count| say!(words, "more-doubts", count));
    if all_figures {
        lines.extend(
            of(Urgency::Fine).chain(of(Urgency::Unknown)).flat_map(|own| own.lines.clone()),
        );
    } else if of(Urgency::Unknown).next().is_some() {
        let names = Vec::from_iter(of(Urgency::Unknown).map(name)).join(", ");
        lines.push(plain(say!(words, "not-judged", names)));
    }
    lines.extend(of(Urgency::Later).take(MOST_TOLD).flat_map(|own| own.lines.clone()));
    lines
}

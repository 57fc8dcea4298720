//! "Why did the alarm go off?", and the reply to "Turn the alarm off".

use std::cmp::Reverse;

use smartfarm_language::say;
use smartfarm_schemas::advice::{Advisory, AdvisoryState, Report};
use smartfarm_schemas::alerts::Reaction;
use smartfarm_schemas::ids::ZoneId;
use smartfarm_schemas::time::{DAY, MINUTE};
use smartfarm_sensors::{SeriesSource, Words};

use super::brief::Survey;
use super::findings::{Finding, Urgency, advisory_lines, told, told_advisory};

impl<S: SeriesSource> Survey<'_, S> {
    /// An alarm reaches a phone wherever its owner stands, so only a zone that is named narrows it.
    pub(super) fn alarms(&self, named: &[ZoneId], words: Words) -> Report {
        let mut recent = Vec::from_iter(self.advisories.iter().filter(|one| {
            (named.is_empty() || named.contains(&one.zone))
                && (one.state == AdvisoryState::Open || self.now.0 - one.time.0 <= DAY)
        }));
        // Of a frost and its forewarning, the frost.
        recent.sort_by_key(|one| {
            Reverse((one.severity(), one.state == AdvisoryState::Open, one.since))
        });
        let findings = Vec::from_iter(recent.into_iter().map(|one| {
            let zone =
                self.zones.iter().find(|zone| zone.place.zone == one.zone).or(self.zones.first());
            let clock = zone.map(|zone| zone.record.zone.clone()).unwrap_or_default().time_zone();
            let lines =
                advisory_lines(&one.in_tongue(words.tongue()), told_advisory(words, one, &clock));
            Finding {
                urgency: Urgency::Advisory,
                gravity: 0.0,
                zone: one.zone.clone(),
                metric: None,
                beyond: None,
                lines,
            }
        }));
        let mut report = Report {
            lines: told(&findings, words, false, |_| String::new()),
            is_answer: true,
            ..Default::default()
        };
        if findings.is_empty() {
            report.say(say!(words, "no-alarm"));
        }
        report
    }
}

/// `elsewhere` names the zones whose alarms still wait for an answer.
pub fn reacted(
    words: Words,
    reaction: Reaction,
    answered: &[Advisory],
    elsewhere: &[String],
) -> Report {
    let mut report = Report { is_answer: true, ..Default::default() };
    report.say(match reaction {
        _ if answered.is_empty() && elsewhere.is_empty() => say!(words, "nothing-to-silence"),
        _ if answered.is_empty() => say!(words, "silence-elsewhere", zones = elsewhere.join(", ")),
        Reaction::Acknowledge => say!(words, "acknowledged", count = answered.len()),
        Reaction::Snooze(snooze) => {
            say!(words, "snoozed", length = words.length(i64::from(snooze.minutes) * MINUTE))
        }
    });
    answered.iter().for_each(|one| report.say(one.in_tongue(words.tongue()).message));
    report
}

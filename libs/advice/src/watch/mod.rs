//! Holds what a zone's probes have said against its rules and guards.

mod ahead;
mod diseases;
mod forecast;
mod house;
mod limits;
mod probes;
mod signs;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use smartfarm_schemas::advice::{Advisory, AdvisoryState, Cause, Wording};
use smartfarm_schemas::ids::ZoneId;
use smartfarm_schemas::time::Time;
use smartfarm_schemas::zones::{Probe, Watch, ZoneRecord};
use smartfarm_sensors::Words;
use smartfarm_sensors::series::{Daylight, Heard, ProbeSamples, trusted};

use crate::guards::PROBES;
use crate::{action_for, guards_in_force, rules_in_force, withdrawn};

/// What is to be said, in order, by the key of its watch.
pub type News = BTreeMap<String, Vec<Advisory>>;

/// One look at one zone.
pub struct Look<'a> {
    pub zone: &'a ZoneId,
    pub record: &'a ZoneRecord,
    /// Every live probe that is watched, with the metrics that rules derive from them.
    pub probes: &'a [(Probe, Heard)],
    /// Thermometers that are held back since they may count in °F. A frost in °C is one in °F too.
    pub in_doubt: &'a [(Probe, Heard)],
    /// The probes of `RISK_METRICS` over `RISK_MEMORY`. Without them, the diseases' advisories stay as they are.
    pub season: Option<&'a [(Probe, Heard)]>,
    pub daylight: &'a Daylight,
    pub now: Time,
}

fn sound(probes: &[(Probe, Heard)]) -> Vec<ProbeSamples> {
    probes
        .iter()
        .map(|(probe, heard)| (probe.clone(), trusted(&probe.metric, &heard.samples)))
        .collect()
}

impl Look<'_> {
    pub fn news(&self) -> News {
        let (guards, sound) = (guards_in_force(self.record), sound(self.probes));
        let mut news = News::from_iter(rules_in_force(self.record).iter().map(|named| {
            if named.rule.is_compound() {
                self.of_tally(named, &sound)
            } else {
                self.of_rule(named)
            }
        }));
        if guards.contains_key(PROBES) {
            news.extend(self.of_devices());
        }
        news.extend(self.of_held());
        news.extend(self.of_trends(&guards, &sound));
        news.extend(self.of_heating(&guards, &sound));
        news.extend(self.of_condensation(&guards, &sound));
        news.extend(self.of_forecast(&guards));
        news.extend(self.of_diseases(&guards));
        // An advisory ends with its rule or its device.
        for (key, watch) in &self.record.watches {
            if let Some(open) = watch.open.as_ref().filter(|_| !news.contains_key(key)) {
                news.insert(key.clone(), vec![self.withdrawn(open)]);
            }
        }
        news.retain(|_, advisories| !advisories.is_empty());
        news
    }

    fn place(&self, words: Words) -> String {
        words.zone(self.zone, &self.record.zone)
    }

    fn subject(&self, words: Words, metric: &str) -> String {
        let own = self.probes.iter().filter(|(probe, _)| probe.metric == metric);
        words.subject(&self.place(words), own.map(|(probe, _)| probe.device.as_str()), metric)
    }

    fn open(&self, key: &str) -> Option<&Advisory> {
        self.record.watches.get(key)?.open.as_ref()
    }

    fn cleared_at(&self, key: &str) -> Option<Time> {
        self.record.watches.get(key)?.cleared_at
    }

    fn withdrawn(&self, open: &Advisory) -> Advisory {
        withdrawn(open, &self.record.zone, self.now)
    }

    fn cleared(&self, open: &Advisory, time: Time, message: impl Fn(Words) -> String) -> Advisory {
        open.cleared(time, Words::of_zone(&self.record.zone).tongue(), |own| message(own.into()))
    }

    /// With the usual action for its cause.
    fn worded(
        &self,
        advisory: Advisory,
        cause: Cause,
        message: impl Fn(Words) -> String,
    ) -> Advisory {
        self.advising(advisory, cause, |words| (message(words), action_for(words, cause)))
    }

    /// `wording` gives the message and the action.
    fn advising(
        &self,
        advisory: Advisory,
        cause: Cause,
        wording: impl Fn(Words) -> (String, String),
    ) -> Advisory {
        let own = Words::of_zone(&self.record.zone).tongue();
        Advisory { cause: Some(cause), ..advisory }.worded(own, |tongue| {
            let (message, action) = wording(tongue.into());
            Wording { message, action: Some(action) }
        })
    }
}

/// Moves the record's watches on. News that was worked out from a watch which another worker has
/// since moved on is dropped.
pub fn decide(record: &mut ZoneRecord, seen: &ZoneRecord, news: &News) {
    for (key, advisories) in news {
        if record.watches.get(key) != seen.watches.get(key) {
            continue;
        }
        for advisory in advisories {
            let watch = match advisory.state {
                AdvisoryState::Open => Watch { open: Some(advisory.clone()), cleared_at: None },
                AdvisoryState::Cleared => Watch { open: None, cleared_at: Some(advisory.time) },
            };
            record.watches.insert(key.clone(), watch);
            record.unsent.push(advisory.clone());
        }
    }
}

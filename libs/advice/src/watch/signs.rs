//! Watches that judge how things stand now, and not each reading in turn.

use std::collections::BTreeMap;

use smartfarm_schemas::advice::Advisory;
use smartfarm_schemas::rules::{NamedRule, Rule};
use smartfarm_schemas::time::{HOUR, Time};
use smartfarm_sensors::Words;
use smartfarm_sensors::series::{Sample, lifetime};

use super::Look;
use crate::guards::id;

/// How long a silent probe's last value keeps an advisory open when all others have recovered.
pub const WAITED_FOR: i64 = 12 * HOUR;

/// The guards that are on.
pub type Guards = BTreeMap<String, Rule>;

pub fn guard(guards: &Guards, name: &str) -> Option<NamedRule> {
    Some(NamedRule { id: id(name), rule: guards.get(name)?.clone() })
}

pub enum Sign {
    Bad(Box<Advisory>),
    /// Between bad and good, or not known for a while.
    Unchanged,
    Good,
    /// Nothing measures it any more.
    Unseen,
}

impl Sign {
    fn rank(&self) -> u8 {
        match self {
            Self::Bad(_) => 0,
            Self::Unchanged => 1,
            Self::Good => 2,
            Self::Unseen => 3,
        }
    }

    pub fn worst(all: impl IntoIterator<Item = Self>) -> Self {
        all.into_iter().min_by_key(Self::rank).unwrap_or(Self::Unseen)
    }
}

impl Look<'_> {
    /// `judge` is asked only if the last sample is fresh.
    pub(super) fn sign_of(&self, samples: &[Sample], judge: impl FnOnce() -> Sign) -> Sign {
        match samples.last().map(|(time, _)| self.now.0 - time) {
            Some(age) if age <= lifetime(samples) => judge(),
            Some(age) if age <= WAITED_FOR => Sign::Unchanged,
            _ => Sign::Unseen,
        }
    }

    /// The worst of several probes.
    pub(super) fn sign_of_each<'a>(
        &self,
        probes: impl Iterator<Item = &'a [Sample]>,
        judge: impl Fn(&[Sample]) -> Sign,
    ) -> Sign {
        Sign::worst(probes.map(|samples| self.sign_of(samples, || judge(samples))))
    }

    /// With no words yet.
    pub(super) fn raised_by(
        &self,
        key: &str,
        named: &NamedRule,
        metric: &str,
        since: i64,
    ) -> Advisory {
        Advisory {
            rule: Some(named.id.clone()),
            severity: Some(named.rule.severity),
            sources: named.rule.sources.clone(),
            ..Advisory::new(self.zone, key, metric, Time(since), self.now)
        }
    }

    pub(super) fn follow(
        &self,
        key: String,
        sign: Sign,
        cool_down: i64,
        all_clear: impl Fn(Words, &Advisory) -> String,
    ) -> (String, Vec<Advisory>) {
        let is_rested = self.cleared_at(&key).is_none_or(|time| self.now.0 - time.0 > cool_down);
        let news = match (self.open(&key), sign) {
            (None, Sign::Bad(advisory)) if is_rested => Some(*advisory),
            (Some(open), Sign::Good) => {
                Some(self.cleared(open, self.now, |words| all_clear(words, open)))
            }
            (Some(open), Sign::Unseen) => Some(self.withdrawn(open)),
            _ => None,
        };
        (key, Vec::from_iter(news))
    }
}

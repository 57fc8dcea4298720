//! The advisories and all-clears that one rule calls for.

use smartfarm_schemas::advice::Advisory;
use smartfarm_schemas::readings::OTHER_DEVICES;
use smartfarm_schemas::rules::{NamedRule, Rule};
use smartfarm_schemas::time::{DAY, HOUR, MINUTE, Time};
use smartfarm_schemas::zones::Probe;
use smartfarm_sensors::series::{
    FRESH_FOR, Heard, ProbeSamples, Sample, episodes, is_back, is_tally_over, tallies, trusted,
};

use super::Look;
use super::signs::{Sign, WAITED_FOR};
use crate::advisories::{all_clear, cause_of, raised, tallied, withdrawn};
use crate::guards::FROST;

/// A look has at least so much of each probe that is still heard.
const SEEN_FOR: i64 = 36 * HOUR;

/// In a series that many probes share, a good value soon after a bad one is another probe's.
fn without_interludes(rule: &Rule, mut samples: Vec<Sample>) -> Vec<Sample> {
    let mut until = i64::MIN;
    samples.retain(|(time, value)| {
        let is_beyond = rule.is_broken_by(*value);
        until = if is_beyond { time + FRESH_FOR } else { until };
        is_beyond || *time > until
    });
    samples
}

impl Look<'_> {
    pub(super) fn of_rule(&self, NamedRule { id, rule }: &NamedRule) -> (String, Vec<Advisory>) {
        let (key, mut news) = (format!("rule:{id}"), Vec::new());
        let in_doubt = if id.as_str() == FROST { self.in_doubt } else { &[] };
        let own =
            || self.probes.iter().chain(in_doubt).filter(|(probe, _)| probe.metric == rule.metric);
        let is_fresh = |heard: &Heard| {
            heard.last().is_some_and(|(time, _)| self.now.0 - time <= heard.patience)
        };
        let sound = |(probe, heard): &(Probe, Heard)| match trusted(&rule.metric, &heard.samples) {
            shared if probe.device == OTHER_DEVICES => without_interludes(rule, shared),
            own => own,
        };

        let mut cleared_at = self.cleared_at(&key);
        if let Some(open) = self.open(&key) {
            let counted = own().filter(|(probe, heard)| {
                is_fresh(heard) || !self.record.zone.has_retired(&probe.device)
            });
            let probes: Vec<_> = counted.map(sound).collect();
            // The rule or the zone's columns were changed, and no value can clear it any more.
            if open.metric != rule.metric || probes.is_empty() {
                return (key, vec![self.withdrawn(open)]);
            }
            let patience = own().map(|(_, heard)| heard.patience).fold(WAITED_FOR, i64::max);
            // A limit that was moved out of the way is no recovery.
            let is_moved = open.limit.is_some() && ![rule.above, rule.below].contains(&open.limit);
            let end = match is_back(rule, &probes, open.since, open.time) {
                Some(_) if is_moved => return (key, vec![self.withdrawn(open)]),
                Some(time) => self.recovered(open, time, rule, &probes),
                // A probe that died in the frost must not keep the rule from telling of the next one.
                None => match self.start_of_silence(open, &probes, patience) {
                    Some(time) => withdrawn(open, &self.record.zone, time),
                    None => {
                        let is_alive = |own: &Vec<Sample>| {
                            own.last().is_some_and(|(time, _)| self.now.0 - time <= WAITED_FOR)
                        };
                        let alive = Vec::from_iter(probes.into_iter().filter(is_alive));
                        let is_given_up = is_back(rule, &alive, open.since, open.time).is_some();
                        return (key, Vec::from_iter(is_given_up.then(|| self.withdrawn(open))));
                    }
                },
            };
            cleared_at = Some(end.time);
            news.push(end);
        }

        let start = self.now.0 - DAY - i64::from(rule.duration_minutes) * MINUTE;
        let mut probes: Vec<_> = own().filter(|(_, heard)| is_fresh(heard)).map(sound).collect();
        probes.iter_mut().for_each(|samples| samples.retain(|(time, _)| *time >= start));
        for episode in episodes(rule, &probes, cleared_at, self.daylight) {
            // What was over long ago is history.
            if episode.cleared.is_some_and(|time| self.now.0 - time.0 > FRESH_FOR) {
                continue;
            }
            let open = Advisory {
                rule: Some(id.clone()),
                limit: if episode.is_above { rule.above } else { rule.below },
                severity: Some(rule.severity),
                sources: rule.sources.clone(),
                ..Advisory::new(self.zone, &key, &rule.metric, episode.start, episode.raised)
            };
            let open = self.worded(open, cause_of(&rule.metric, episode.is_above), |words| {
                raised(words, &self.subject(words, &rule.metric), rule, &episode)
            });
            let over = episode.cleared.map(|time| self.recovered(&open, time, rule, &probes));
            news.extend([open].into_iter().chain(over));
        }
        (key, news)
    }

    /// Of one that has ended, and was so long that what came after it is another spell.
    fn start_of_silence(
        &self,
        open: &Advisory,
        probes: &[Vec<Sample>],
        patience: i64,
    ) -> Option<Time> {
        let from = open.time.0.max(self.now.0 - SEEN_FOR);
        let times = probes.iter().flatten().map(|(time, _)| *time).filter(|time| *time > from);
        let mut times = Vec::from_iter(times.chain([from]));
        times.sort_unstable();
        times.windows(2).rfind(|pair| pair[1] - pair[0] > patience).map(|pair| Time(pair[0] + 1))
    }

    fn recovered(
        &self,
        open: &Advisory,
        time: Time,
        rule: &Rule,
        probes: &[Vec<Sample>],
    ) -> Advisory {
        let samples = || probes.iter().flatten();
        let during = samples().filter(|(own, _)| (open.since.0..=time.0).contains(own));
        let worse = if open.limit == rule.above { f64::max } else { f64::min };
        let is_all_seen = samples().any(|(own, _)| *own <= open.since.0);
        let worst = during.map(|(_, value)| *value).reduce(worse).filter(|_| is_all_seen);
        let length = time.0 - open.since.0;
        self.cleared(open, time, |words| {
            let subject = self.subject(words, &rule.metric);
            all_clear(words, &subject, &rule.metric, length, open.limit.zip(worst))
        })
    }

    /// For a rule that joins conditions or adds up hours.
    pub(super) fn of_tally(
        &self,
        named: &NamedRule,
        sound: &[ProbeSamples],
    ) -> (String, Vec<Advisory>) {
        let (key, rule) = (format!("rule:{}", named.id), &named.rule);
        let limit = rule.above.or(rule.below);
        let is_changed = |open: &&Advisory| (&open.metric, open.limit) != (&rule.metric, limit);
        if let Some(open) = self.open(&key).filter(is_changed) {
            return (key, vec![self.withdrawn(open)]);
        }
        let all = tallies(rule, sound, self.daylight);
        // A condition whose probe has gone never holds, which is no recovery.
        let others = rule.also.iter().map(|clause| {
            let own = sound.iter().filter(|(probe, _)| probe.metric == clause.metric);
            self.sign_of_each(own.map(|(_, samples)| &samples[..]), |_| Sign::Good)
        });
        let sign = self.sign_of_each(all.iter().map(Vec::as_slice), |tally| {
            let (time, minutes) = tally[tally.len() - 1];
            if minutes < f64::from(rule.duration_minutes) {
                return if is_tally_over(rule, minutes) { Sign::Good } else { Sign::Unchanged };
            }
            let counted =
                tally.windows(2).filter(|pair| pair[1].1 > pair[0].1).map(|pair| pair[0].0);
            let since =
                counted.filter(|own| time - own <= i64::from(rule.memory_minutes()) * MINUTE).min();
            let open = Advisory {
                limit,
                ..self.raised_by(&key, named, &rule.metric, since.unwrap_or(time))
            };
            Sign::Bad(Box::new(self.worded(
                open,
                cause_of(&rule.metric, rule.above.is_some()),
                |words| tallied(words, &self.subject(words, &rule.metric), rule, minutes),
            )))
        });
        let sign = others.into_iter().find(|own| !matches!(own, Sign::Good)).unwrap_or(sign);
        let cool_down = i64::from(rule.cool_down_minutes) * MINUTE;
        self.follow(key, sign, cool_down, |words, open| {
            let subject = self.subject(words, &rule.metric);
            all_clear(words, &subject, &rule.metric, self.now.0 - open.since.0, None)
        })
    }
}

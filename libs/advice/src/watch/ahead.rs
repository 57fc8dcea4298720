//! A temperature that will reach its guard's limit within the hour.

use smartfarm_language::say;
use smartfarm_schemas::advice::{Advisory, Severity};
use smartfarm_schemas::readings::OTHER_DEVICES;
use smartfarm_schemas::rules::{NamedRule, Rule};
use smartfarm_schemas::time::{DAY, HOUR, MINUTE};
use smartfarm_sensors::Words;
use smartfarm_sensors::series::{ProbeSamples, Sample, of_metric, rate_an_hour};

use super::signs::{Guards, Sign, guard};
use super::{Look, News};
use crate::cause_of;
use crate::guards::{FROST, HEAT, TREND};

/// So that it is not taken back before the grower has got up.
const SHORTEST_WARNING: i64 = 20 * MINUTE;

struct Side {
    guard: &'static str,
    is_above: bool,
    /// In °C. From further away, the house's own controls will act long before the limit.
    reach: f64,
    severity: Severity,
    /// In °C an hour. A slower change is only a notice, since any sunny morning brings it.
    alarming_rate: f64,
    cool_down: i64,
}

const SIDES: [Side; 2] = [
    Side {
        guard: FROST,
        is_above: false,
        reach: 14.0,
        severity: Severity::Emergency,
        alarming_rate: 0.0,
        cool_down: 0,
    },
    Side {
        guard: HEAT,
        is_above: true,
        reach: 6.0,
        severity: Severity::Warning,
        alarming_rate: 5.0,
        cool_down: 12 * HOUR,
    },
];

impl Look<'_> {
    pub(super) fn of_trends(&self, guards: &Guards, sound: &[ProbeSamples]) -> News {
        let watch = |side: &Side| {
            let (trend, rule) = (guard(guards, TREND)?, guards.get(side.guard)?);
            let limit = if side.is_above { rule.above } else { rule.below }?;
            let key = format!("ahead:{}", side.guard);
            let is_young = |open: &Advisory| self.now.0 - open.time.0 < SHORTEST_WARNING;
            let probes =
                of_metric(sound, &rule.metric).filter(|(own, _)| own.device != OTHER_DEVICES);
            let sign = match self.open(&format!("rule:{}", side.guard)) {
                Some(_) => Sign::Unchanged,
                None if self.open(&key).is_some_and(is_young) => Sign::Unchanged,
                None => self.sign_of_each(probes.map(|(_, own)| &own[..]), |samples| {
                    self.heading(&key, &trend, (side, rule, limit), samples)
                }),
            };
            Some(self.follow(key, sign, side.cool_down, |words, _| {
                let (subject, limit) =
                    (self.subject(words, &rule.metric), words.value(&rule.metric, limit));
                say!(words, "ahead-over", subject, limit)
            }))
        };
        SIDES.iter().filter_map(watch).collect()
    }

    fn heading(
        &self,
        key: &str,
        trend: &NamedRule,
        (side, rule, limit): (&Side, &Rule, f64),
        samples: &[Sample],
    ) -> Sign {
        let toward = if side.is_above { 1.0 } else { -1.0 };
        let (time, value) = samples[samples.len() - 1];
        let Some(rate) = rate_an_hour(samples).map(|rate| rate * toward) else {
            return Sign::Unchanged;
        };
        let left = (limit - value) * toward;
        // The next reading may be an hour away, and must still leave time to act.
        let hours_ahead = 1.0 + (time - samples[samples.len() - 2].0) as f64 / HOUR as f64;
        if left - rate.max(0.0) * hours_ahead >= rule.hysteresis {
            return Sign::Good;
        }
        // Each evening it falls fast, to where the heater holds it. Only past that is the fall news.
        let earlier =
            samples.iter().filter(|(own, _)| (2 * HOUR..DAY + 2 * HOUR).contains(&(time - own)));
        let nearest = earlier.map(|(_, own)| (limit - own) * toward).reduce(f64::min);
        let is_usual = nearest.is_some_and(|nearest| nearest > 0.0 && left >= nearest);
        if is_usual || !(0.0..=side.reach).contains(&left) || rate * hours_ahead <= left {
            return Sign::Unchanged;
        }
        let turned =
            samples.windows(2).rev().take_while(|pair| (pair[1].1 - pair[0].1) * toward > 0.0);
        let since = turned.last().map_or(time, |pair| pair[0].0);
        let advisory = Advisory {
            limit: Some(limit),
            severity: Some(if rate >= side.alarming_rate {
                side.severity
            } else {
                Severity::Notice
            }),
            sources: rule.sources.clone(),
            ..self.raised_by(key, trend, &rule.metric, since)
        };
        Sign::Bad(Box::new(self.worded(advisory, cause_of(&rule.metric, side.is_above), |words| {
            let length = words.length(((left / rate * 12.0).round().max(1.0) as i64) * 5 * MINUTE);
            let [value, rate, limit] =
                [value, rate, limit].map(|own| words.value(&rule.metric, own));
            let (subject, side) = (self.subject(words, &rule.metric), Words::side(side.is_above));
            say!(words, "ahead", subject, side, value, rate, limit, length)
        })))
    }
}

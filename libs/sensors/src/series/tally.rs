//! Rules that join conditions or add up hours.

use std::collections::VecDeque;

use smartfarm_schemas::rules::{Episode, Rule};
use smartfarm_schemas::time::MINUTE;

use crate::series::{Daylight, ProbeSamples, Sample, beside, episodes, lifetime, of_metric};

/// For each probe of the rule's metric, and at each of its samples: for how many minutes all of the
/// rule's conditions have held, within its hours or else without a break. It is -1 after a break.
pub fn tallies(rule: &Rule, all: &[ProbeSamples], daylight: &Daylight) -> Vec<Vec<Sample>> {
    let tally = |(probe, samples): &ProbeSamples| {
        let others =
            Vec::from_iter(rule.also.iter().map(|own| (own, beside(all, probe, &own.metric))));
        let holds = |(time, value): Sample| {
            rule.is_broken_by(value)
                && rule.period.is_none_or(|period| period == daylight.period(time))
                && others
                    .iter()
                    .all(|(clause, held)| held.at(time).is_some_and(|own| clause.holds(own)))
        };
        add_up(samples, rule.within_hours.map(|_| i64::from(rule.memory_minutes()) * MINUTE), holds)
    };
    of_metric(all, &rule.metric).map(tally).collect()
}

fn add_up(samples: &[Sample], window: Option<i64>, holds: impl Fn(Sample) -> bool) -> Vec<Sample> {
    let (longest_gap, mut counted, mut sum) = (lifetime(samples), VecDeque::new(), 0);
    let mut held_since: Option<i64> = None;
    let at_sample = |&(time, value): &Sample| {
        let step = held_since.filter(|start| time - start <= longest_gap);
        if let Some(start) = step {
            counted.push_back(start..time);
            sum += time - start;
        }
        held_since = holds((time, value)).then_some(time);
        let Some(window) = window else {
            sum = if step.and(held_since).is_some() { sum } else { 0 };
            return (time, held_since.map_or(-1.0, |_| sum as f64 / MINUTE as f64));
        };
        while let Some(old) = counted.pop_front_if(|step| step.end <= time - window) {
            sum -= old.end - old.start;
        }
        let cut = counted.front().map_or(0, |first| (time - window - first.start).max(0));
        (time, (sum - cut) as f64 / MINUTE as f64)
    };
    samples.iter().map(at_sample).collect()
}

/// At or below this a tally has its all-clear. One that ended at the duration itself would come and go each day.
fn clears_at(rule: &Rule) -> f64 {
    rule.within_hours.map_or(-1.0, |_| f64::from(rule.duration_minutes) / 2.0)
}

pub fn is_tally_over(rule: &Rule, minutes: f64) -> bool {
    minutes <= clears_at(rule)
}

/// How any rule would have fired.
pub fn tried(rule: &Rule, all: &[ProbeSamples], daylight: &Daylight) -> Vec<Episode> {
    if !rule.is_compound() {
        let probes = Vec::from_iter(of_metric(all, &rule.metric).map(|(_, own)| own.clone()));
        return episodes(rule, &probes, None, daylight);
    }
    let limit = f64::from(rule.duration_minutes) - 1e-6;
    let on_tally = Rule {
        above: Some(limit),
        hysteresis: limit - clears_at(rule) - 1e-9,
        duration_minutes: 0,
        cool_down_minutes: rule.cool_down_minutes,
        ..Default::default()
    };
    episodes(&on_tally, &tallies(rule, all, daylight), None, daylight)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use smartfarm_schemas::rules::Clause;
    use smartfarm_schemas::time::HOUR;
    use smartfarm_schemas::zones::{Probe, Zone};

    use super::*;

    fn hourly(metric: &str, values: &[f64]) -> ProbeSamples {
        let probe =
            Probe { metric: metric.into(), unit: None, device: "a".into(), column: metric.into() };
        (probe, (0..).map(|hour| hour * HOUR).zip(values.iter().copied()).collect())
    }

    #[test]
    fn only_hours_in_which_every_condition_holds_are_added_up() {
        let rule = Rule {
            metric: "relative_humidity".into(),
            above: Some(90.0),
            also: vec![Clause {
                metric: "air_temperature".into(),
                min: Some(15.0),
                max: Some(25.0),
            }],
            duration_minutes: 180,
            within_hours: Some(6),
            ..Default::default()
        };
        let all = [
            hourly("relative_humidity", &[95., 95., 80., 95., 95., 80., 80., 80., 80., 80.]),
            hourly("air_temperature", &[20., 20., 20., 10., 20., 20., 20., 20., 20., 20.]),
        ];
        let hours = |rule: &Rule, all: &[ProbeSamples]| {
            let found = tried(rule, all, &Daylight::of(&Zone::default())).into_iter();
            Vec::from_iter(
                found.map(|one| (one.raised.0 / HOUR, one.cleared.map(|own| own.0 / HOUR))),
            )
        };
        assert_eq!(hours(&rule, &all), [(5, Some(8))]);
        assert_eq!(hours(&rule, &all[..1]), [], "a condition with no probe never holds");
        assert_eq!(hours(&Rule { within_hours: None, ..rule.clone() }, &all), []);
        assert_eq!(
            hours(&Rule { within_hours: None, duration_minutes: 60, ..rule }, &all),
            [(1, Some(2))]
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(17), ..Default::default() })]

        #[test]
        fn a_tally_is_the_count_of_the_hours_in_its_window(
            held in prop::collection::vec(any::<bool>(), 3..60),
            window in 1..30usize,
        ) {
            let values = Vec::from_iter(held.iter().map(|is_so| f64::from(*is_so)));
            let found = add_up(&hourly("a", &values).1, Some(window as i64 * HOUR), |(_, own)| own > 0.0);
            for (at, (_, minutes)) in found.into_iter().enumerate() {
                prop_assert_eq!(minutes, 60.0 * values[at.saturating_sub(window)..at].iter().sum::<f64>());
            }
        }
    }
}

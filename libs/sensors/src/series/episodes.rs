//! When series break a rule, by their own times. The same function raises advisories and tries a rule on history.

use smartfarm_schemas::rules::{Episode, Rule};
use smartfarm_schemas::time::{MINUTE, Time};

use crate::series::{Daylight, Sample, lifetime};

/// Goes through the times of several probes, with the last value of each.
struct Sweep<'a> {
    probes: &'a [Vec<Sample>],
    lifetimes: Vec<i64>,
    /// The earliest last.
    ahead: Vec<(usize, Sample)>,
    latest: Vec<Option<Sample>>,
}

impl<'a> Sweep<'a> {
    fn new(probes: &'a [Vec<Sample>]) -> Self {
        let placed = probes.iter().enumerate();
        let mut ahead: Vec<_> = placed
            .flat_map(|(probe, samples)| samples.iter().map(move |sample| (probe, *sample)))
            .collect();
        ahead.sort_by_key(|(_, (time, _))| *time);
        ahead.reverse();
        let lifetimes = probes.iter().map(|samples| lifetime(samples)).collect();
        Self { probes, lifetimes, ahead, latest: vec![None; probes.len()] }
    }

    fn advance(&mut self) -> Option<i64> {
        let now = self.ahead.last()?.1.0;
        while let Some((probe, sample)) = self.ahead.pop_if(|(_, (time, _))| *time == now) {
            self.latest[probe] = Some(sample);
        }
        Some(now)
    }

    /// The lowest and the highest of the values that are fresh, or are a probe's last word since `since`.
    fn spread(&self, now: i64, since: i64) -> (f64, f64) {
        let counts = |(probe, latest): (usize, &Option<Sample>)| {
            let (time, value) = (*latest)?;
            // One stray reading must not hold an advisory open for ever.
            let is_owed = time >= since && self.probes[probe].len() > 1;
            (now - time <= self.lifetimes[probe] || is_owed).then_some(value)
        };
        let values = self.latest.iter().enumerate().filter_map(counts);
        values.fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)))
    }

    /// Neither the end of the rule's period nor the death of the cold probe is a recovery.
    fn has_recovered(&self, rule: &Rule, now: i64, since: Time) -> bool {
        let (low, high) = self.spread(now, since.0);
        rule.above.is_none_or(|limit| high <= limit - rule.hysteresis)
            && rule.below.is_none_or(|limit| low >= limit + rule.hysteresis)
    }
}

/// When an episode that began at `since` is over, if that is after `raised`.
pub fn is_back(rule: &Rule, probes: &[Vec<Sample>], since: Time, raised: Time) -> Option<Time> {
    let mut sweep = Sweep::new(probes);
    // Until a probe's first sample here, it may have been as cold as ever.
    let all_heard = probes.iter().filter_map(|samples| Some(samples.first()?.0)).max()?;
    while let Some(time) = sweep.advance() {
        if time > raised.0 && time >= all_heard && sweep.has_recovered(rule, time, since) {
            return Some(Time(time));
        }
    }
    None
}

/// Those after `cleared_at`, the end of the episode before them. Any one probe is enough to raise one.
pub fn episodes(
    rule: &Rule,
    probes: &[Vec<Sample>],
    mut cleared_at: Option<Time>,
    daylight: &Daylight,
) -> Vec<Episode> {
    let [duration, cool_down] =
        [rule.duration_minutes, rule.cool_down_minutes].map(|minutes| i64::from(minutes) * MINUTE);
    let (mut found, mut start, mut previous) = (Vec::<Episode>::new(), None, i64::MIN);
    let mut sweep = Sweep::new(probes);
    let longest_gap = sweep.lifetimes.iter().copied().max().unwrap_or_default();
    while let Some(time) = sweep.advance() {
        if cleared_at.is_some_and(|cleared| time <= cleared.0) {
            continue;
        }
        if let Some(open) = found.last_mut().filter(|episode| episode.cleared.is_none()) {
            if sweep.has_recovered(rule, time, open.start) {
                (open.cleared, cleared_at, start) = (Some(Time(time)), Some(Time(time)), None);
            }
            continue;
        }
        let (low, high) = sweep.spread(time, i64::MAX);
        let is_above = rule.above.is_some_and(|limit| high > limit);
        let is_beyond = (is_above || rule.below.is_some_and(|limit| low < limit))
            && rule.period.is_none_or(|period| period == daylight.period(time));
        let unbroken =
            start.filter(|(_, was_above)| *was_above == is_above && time - previous <= longest_gap);
        (start, previous) = (is_beyond.then(|| unbroken.unwrap_or((time, is_above))), time);
        if let Some((start, _)) = start
            && time - start >= duration
            && cleared_at.is_none_or(|cleared| time - cleared.0 >= cool_down)
        {
            found.push(Episode {
                start: Time(start),
                raised: Time(time),
                cleared: None,
                is_above,
                value: if is_above { high } else { low },
            });
        }
    }
    found
}

/// How long the values were so. Each holds until the next, unless that comes after a gap.
pub fn time_where(samples: &[Sample], is_so: impl Fn(f64) -> bool) -> i64 {
    let longest_gap = lifetime(samples);
    samples
        .windows(2)
        .filter(|pair| is_so(pair[0].1))
        .map(|pair| pair[1].0 - pair[0].0)
        .filter(|step| *step <= longest_gap)
        .sum()
}

/// Since when the values have been so without a break, up to the last.
pub fn run_start(samples: &[Sample], is_so: impl Fn(f64) -> bool) -> Option<i64> {
    let longest_gap = lifetime(samples);
    let run = samples
        .chunk_by(|a, b| is_so(a.1) == is_so(b.1) && b.0 - a.0 <= longest_gap)
        .next_back()?;
    is_so(run[0].1).then_some(run[0].0)
}

#[cfg(test)]
mod tests {
    use smartfarm_schemas::log::Period;
    use smartfarm_schemas::zones::Zone;

    use super::*;

    const STEP: i64 = 10 * MINUTE;

    fn samples(values: &[f64]) -> Vec<Sample> {
        (0..).map(|step| step * STEP).zip(values.iter().copied()).collect()
    }

    /// Each episode's start, advisory and all-clear, in steps.
    fn steps(rule: &Rule, probes: &[Vec<Sample>]) -> Vec<(i64, i64, Option<i64>)> {
        let found = episodes(rule, probes, None, &Daylight::of(&Zone::default())).into_iter();
        found
            .map(|one| {
                (one.start.0 / STEP, one.raised.0 / STEP, one.cleared.map(|time| time.0 / STEP))
            })
            .collect()
    }

    #[test]
    fn duration_hysteresis_and_cool_down_each_hold_an_advisory_back() {
        let rule = Rule {
            above: Some(85.0),
            duration_minutes: 20,
            hysteresis: 3.0,
            cool_down_minutes: 50,
            ..Default::default()
        };
        let values =
            [samples(&[90., 90., 80., 90., 90., 90., 84., 90., 80., 90., 90., 90., 90., 90.])];
        assert_eq!(steps(&rule, &values), [(3, 5, Some(8)), (9, 13, None)]);
        let plain =
            Rule { duration_minutes: 0, hysteresis: 0.0, cool_down_minutes: 0, ..rule.clone() };
        assert_eq!(steps(&plain, &values).len(), 4);
        assert_eq!(steps(&Rule { period: Some(Period::Day), ..plain }, &values), []);
        assert_eq!(is_back(&rule, &values, Time(3 * STEP), Time(5 * STEP)), Some(Time(8 * STEP)));
    }

    #[test]
    fn one_probe_raises_it_all_must_clear_it_and_a_gap_is_no_duration() {
        let rule = Rule { below: Some(5.0), duration_minutes: 10, ..Default::default() };
        assert_eq!(
            steps(&rule, &[samples(&[1., 1., 9., 9.]), samples(&[9., 9., 1., 9.])]),
            [(0, 1, Some(3))]
        );
        let gapped = vec![(0, 1.0), (20 * STEP, 1.0)];
        assert_eq!(
            (time_where(&gapped, |_| true), run_start(&gapped, |_| true)),
            (0, Some(20 * STEP))
        );
        assert_eq!(steps(&rule, &[gapped]), []);
    }

    #[test]
    fn neither_morning_nor_the_silence_of_the_cold_probe_is_an_all_clear() {
        let rule = Rule { below: Some(5.0), period: Some(Period::Night), ..Default::default() };
        assert_eq!(steps(&rule, &[samples(&[-3.0; 60])]), [(0, 3, None)]);
        assert_eq!(steps(&rule, &[samples(&[-3.0; 6]), samples(&[20.0; 60])]), [(0, 3, None)]);
    }

    #[test]
    fn a_frost_that_began_before_the_samples_is_not_cleared_by_the_warm_probe() {
        let rule = Rule { below: Some(5.0), ..Default::default() };
        let probes = [vec![(1, 1.0), (STEP, 1.0)], samples(&[23.0; 2])];
        assert_eq!(is_back(&rule, &probes, Time(-STEP), Time(-STEP)), None);
    }

    #[test]
    fn a_probe_that_reports_every_two_hours_meets_a_duration() {
        let rule = Rule { below: Some(5.0), ..Default::default() };
        let slow = vec![(0, 9.0), (12 * STEP, 1.0), (24 * STEP, 1.0)];
        assert_eq!(steps(&rule, &[slow]), [(12, 24, None)]);
    }
}

//! How fast a value is moving.

use smartfarm_schemas::time::{HOUR, MINUTE};

use crate::series::{FRESH_FOR, Sample};

/// Longer than a heater's cycle, and short enough to leave time to act.
const LOOK_BACK: i64 = 20 * MINUTE;
const SHORTEST_SPAN: i64 = 8 * MINUTE;

/// The least-squares slope up to the last sample. None if that rests on one jump, as a probe makes when it is touched.
pub fn rate_an_hour(samples: &[Sample]) -> Option<f64> {
    let [.., (before, _), (now, _)] = *samples else { return None };
    let recent =
        &samples[samples.partition_point(|(time, _)| *time < before.min(now - LOOK_BACK))..];
    if !(SHORTEST_SPAN..=FRESH_FOR).contains(&(now - recent[0].0)) {
        return None;
    }
    let change = recent[recent.len() - 1].1 - recent[0].1;
    let largest_step =
        recent.windows(2).map(|pair| (pair[1].1 - pair[0].1).abs()).fold(0.0, f64::max);
    if recent.len() > 2 && change != 0.0 && largest_step > 0.85 * change.abs() {
        return None;
    }
    let hours = |time: i64| (time - now) as f64 / HOUR as f64;
    let mean = recent.iter().map(|(time, _)| hours(*time)).sum::<f64>() / recent.len() as f64;
    let sum = |term: &dyn Fn(f64, f64) -> f64| {
        recent.iter().map(|(time, value)| term(hours(*time) - mean, *value)).sum::<f64>()
    };
    Some(sum(&|time, value| time * value) / sum(&|time, _| time * time))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rate(step: i64, values: &[f64]) -> Option<f64> {
        let samples =
            Vec::from_iter((0..).map(|at| at * step * MINUTE).zip(values.iter().copied()));
        rate_an_hour(&samples).map(f64::round)
    }

    #[test]
    fn a_steady_fall_has_a_rate_and_a_jump_or_a_gap_has_none() {
        assert_eq!(rate(5, &[30.0, 16.0, 15.0, 14.0, 13.0, 12.0]), Some(-12.0));
        assert_eq!(rate(60, &[16.0, 16.0, 9.0]), Some(-7.0));
        assert_eq!(rate(5, &[16.0, 16.0, 16.1, 16.0, 8.0]), None);
        assert_eq!(rate(180, &[16.0, 9.0]), None);
        assert_eq!(rate(1, &[16.0, 15.0]), None);
    }
}

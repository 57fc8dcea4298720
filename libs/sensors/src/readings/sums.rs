//! Radiation that is logged as a sum, turned into the power that day, night and light sums are worked out from.

use std::sync::LazyLock;

use regex::Regex;
use smartfarm_language::pattern;
use smartfarm_schemas::time::{DAY, HOUR};

use crate::series::Sample;

pub const RADIATION_SUM: &str = "radiation_sum";
/// A mean over longer says nothing of when the sun shone.
const LONGEST_STEP: i64 = 3 * HOUR;

/// From MJ/m² to the mean W/m² of each step. A sum is that of its own step, or runs through the day.
pub fn power(header: &str, sums: &[Sample]) -> Vec<Sample> {
    static RUNNING: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"sum|som|cum|today|daily|누적|적산"));
    let [(first, _), (second, _), ..] = *sums else { return vec![] };
    let span = sums[sums.len() - 1].0 - first;
    // A running sum falls only when it starts again. Those of steps fall all afternoon.
    let falls = sums.windows(2).filter(|pair| pair[1].1 < pair[0].1).count() as i64;
    let runs = falls <= span / DAY + 1 && (span >= DAY - LONGEST_STEP || RUNNING.is_match(header));
    let gains = sums.windows(2).map(|pair| {
        let ((before, earlier), (time, sum)) = (pair[0], pair[1]);
        (time, time - before, if runs && sum >= earlier { sum - earlier } else { sum })
    });
    // A row that is missing leaves a longer step, but the next sum is still that of the usual one.
    let mut steps = Vec::from_iter(sums.windows(2).map(|pair| pair[1].0 - pair[0].0));
    steps.sort_unstable();
    let usual = steps[(steps.len() - 1) / 2];
    let all = (!runs).then_some((first, second - first, sums[0].1)).into_iter().chain(gains);
    all.map(|(time, step, gain)| (time, if runs { step } else { usual }, gain))
        .filter(|(_, step, _)| (1000..=LONGEST_STEP).contains(step))
        .map(|(time, step, gain)| (time, gain * 1e9 / step as f64))
        .collect()
}

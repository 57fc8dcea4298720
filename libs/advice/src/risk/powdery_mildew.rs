//! Gubler, Rademacher and Vasquez (1999), "Control of powdery mildew using the UC Davis Powdery
//! Mildew Risk Index", APSnet Features.

use std::ops::RangeInclusive;

use jiff::tz::TimeZone;
use smartfarm_schemas::time::{HOUR, MINUTE, Time};
use smartfarm_sensors::series::{Sample, lifetime, time_where};

use super::{Basis, Level};

const MILD: RangeInclusive<f64> = 21.0..=30.0;
const HOT: f64 = 35.0;

#[derive(Clone, Copy)]
struct Day {
    start: i64,
    /// Six mild hours on end.
    is_favourable: bool,
    /// A quarter of an hour at 35 °C.
    is_hot: bool,
}

impl Day {
    fn of(samples: &[Sample]) -> Self {
        let (longest_gap, mut run, mut longest) = (lifetime(samples), 0, 0);
        for pair in samples.windows(2) {
            let step = pair[1].0 - pair[0].0;
            run = if MILD.contains(&pair[0].1) && step <= longest_gap { run + step } else { 0 };
            longest = longest.max(run);
        }
        let is_hot = time_where(samples, |celsius| celsius >= HOT) >= 15 * MINUTE;
        Self { start: samples[0].0, is_favourable: longest >= 6 * HOUR, is_hot }
    }
}

/// From 0 to 100, and when the epidemic began.
fn index(days: &[Day]) -> (i32, Option<i64>) {
    let Some(first) = days.windows(3).position(|run| run.iter().all(|day| day.is_favourable))
    else {
        let run = days.iter().rev().take_while(|day| day.is_favourable).count();
        return (20 * run as i32, None);
    };
    let step = |index: i32, day: &Day| {
        let change = match (day.is_favourable, day.is_hot) {
            (true, false) => 20,
            (true, true) => 10,
            (false, _) => -10,
        };
        (index + change).clamp(0, 100)
    };
    (days[first..].iter().fold(0, step), Some(days[first].start))
}

pub fn assess(
    samples: &[Sample],
    week: &[Sample],
    clock: &TimeZone,
) -> (Level, Basis, Option<i64>) {
    let date = |(time, _): &Sample| Time(*time).local(clock).date();
    let mut days = Vec::from_iter(samples.chunk_by(|a, b| date(a) == date(b)).map(Day::of));
    // Today may still have its mild hours.
    days.pop_if(|today| !today.is_favourable);
    let (index, since) = index(&days);
    let level = match index {
        60.. => Level::High,
        40.. => Level::Moderate,
        _ => Level::Low,
    };
    let mild = time_where(week, |celsius| MILD.contains(&celsius));
    (level, Basis::PowderyMildew { mild, index }, since)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `+` has six mild hours, `h` those and a hot spell, `5` only five, and `-` none.
    fn after(days: &str) -> i32 {
        let day = |kind: char| {
            let celsius = |hour| match (kind, hour) {
                ('+' | 'h', 8..=13) | ('5', 8..=12) => 25.0,
                ('h', 15) => 36.0,
                _ => 15.0,
            };
            Day::of(&Vec::from_iter((0..24).map(|hour| (hour * HOUR, celsius(hour)))))
        };
        index(&Vec::from_iter(days.chars().map(day))).0
    }

    #[test]
    fn each_published_rule_holds() {
        assert_eq!(after("+++"), 60, "the published example");
        assert_eq!(after("++-"), 0, "before three days on end, it starts again");
        assert_eq!(after("+++5"), 50);
        assert_eq!(after("+++h"), 70);
        assert_eq!((after("+++++++"), after("+++--------")), (100, 0));
    }
}

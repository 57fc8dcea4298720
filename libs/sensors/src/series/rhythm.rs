//! What a probe has said live, and how long it may say nothing before that is news.

use std::collections::HashMap;

use smartfarm_schemas::time::{HOUR, MINUTE};

use crate::series::{FRESH_FOR, Mark, Point, Sample};

/// Until a probe has spoken twice, it is taken to speak this seldom.
const UNKNOWN_RHYTHM: i64 = 2 * HOUR;
/// A gap is a rhythm once it has come so often. One or two are outages.
const RECURRING: usize = 3;
/// A backlog that is sent row by row catches up within this, and a wrong clock never does.
const ECHO_DELAY: i64 = 5000;

/// One report may be missed, and the next be a little late.
fn allowing_for(gap: i64) -> i64 {
    FRESH_FOR.max(2 * gap + 15 * MINUTE)
}

fn gaps(times: impl Iterator<Item = i64>) -> Vec<i64> {
    let mut times: Vec<i64> = times.collect();
    times.sort_unstable();
    let mut gaps: Vec<i64> = times.windows(2).map(|pair| pair[1] - pair[0]).collect();
    gaps.sort_unstable();
    gaps
}

/// How long one of these values speaks for its probe. A longer gap is no part of a duration.
pub fn lifetime(samples: &[Sample]) -> i64 {
    match &gaps(samples.iter().map(|(time, _)| *time))[..] {
        [] | [_] => FRESH_FOR,
        gaps => allowing_for(gaps[(gaps.len() - 1) / 2]),
    }
}

/// A probe's last days, without what was imported.
#[derive(Clone, Debug, Default)]
pub struct Heard {
    /// In order of time, flagged ones too.
    pub samples: Vec<Sample>,
    pub patience: i64,
    /// It all came in one message.
    pub is_one_off: bool,
    /// A message with an old time has just come, and it is not yet known whether its clock is wrong.
    pub is_catching_up: bool,
}

impl Heard {
    /// Takes each point with its day, in order of time.
    pub fn of(points: &[(i64, Point)], now: i64) -> Self {
        let timed = points.iter().map(|(day, point)| (point.sample(*day), point));
        let (mut echoes, own): (Vec<_>, Vec<_>) = timed
            .filter(|(_, point)| point.mark != Mark::Imported)
            .partition(|(_, point)| point.mark == Mark::Echo);
        let last = |all: &[(Sample, &Point)]| all.last().map(|((time, _), _)| *time);
        let is_catching_up = last(&echoes).is_some_and(|time| now - time < ECHO_DELAY);
        echoes.retain(|((time, _), _)| now - time >= ECHO_DELAY);
        // A late row or two say nothing of the clock, but a minute of nothing else does.
        let newest = own.last().map_or(0, |(_, point)| point.sequence);
        let first_late = echoes.iter().find(|(_, point)| point.sequence > newest);
        let has_jumped =
            first_late.is_some_and(|((time, _), _)| last(&echoes) >= Some(time + MINUTE));
        let is_clock_wrong = has_jumped || last(&echoes) > last(&own).map(|time| time + FRESH_FOR);
        let heard = if is_clock_wrong { echoes } else { own };

        // A logger may measure every ten minutes and send every two hours.
        let messages: HashMap<u64, i64> =
            heard.iter().map(|((time, _), point)| (point.sequence, *time)).collect();
        let recurring = |gaps: Vec<i64>| gaps.get(gaps.len().saturating_sub(RECURRING)).copied();
        let samples: Vec<Sample> = heard.into_iter().map(|(sample, _)| sample).collect();
        let rhythm = recurring(gaps(samples.iter().map(|(time, _)| *time)))
            .max(recurring(gaps(messages.values().copied())));
        Self {
            samples,
            patience: allowing_for(rhythm.unwrap_or(UNKNOWN_RHYTHM)),
            is_one_off: messages.len() == 1,
            is_catching_up,
        }
    }

    pub fn last(&self) -> Option<Sample> {
        self.samples.last().copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each point as its minute, its message and its mark.
    fn heard(points: impl IntoIterator<Item = (i64, i64, Mark)>) -> Heard {
        let point = |(minute, sequence, mark): (i64, i64, Mark)| {
            let (offset, sequence) = ((minute * MINUTE) as u32, sequence as u64);
            (0, Point { offset, value: minute as f32, sequence, mark })
        };
        Heard::of(&Vec::from_iter(points.into_iter().map(point)), 24 * HOUR)
    }

    #[test]
    fn patience_follows_the_rhythm_of_values_or_messages_and_not_an_outage() {
        let minutes = |heard: Heard| heard.patience / MINUTE;
        let each = |minute| (minute, minute, Mark::Live);
        assert_eq!(minutes(heard((0..600).step_by(120).map(each))), 255);
        assert_eq!(minutes(heard((0..60).chain(600..660).map(each))), 90);
        assert_eq!(minutes(heard((0..900).map(|minute| (minute, minute / 180, Mark::Live)))), 375);
    }

    #[test]
    fn echoes_count_only_while_the_devices_own_times_lag_and_imports_never() {
        let last = |points: &[_]| heard(points.iter().copied()).last().map(|(_, value)| value);
        let (late, echo) = ((10, 1, Mark::Live), (500, 1, Mark::Echo));
        assert_eq!(last(&[late, echo, (510, 2, Mark::Imported)]), Some(500.0));
        assert_eq!(last(&[late, (490, 2, Mark::Live), echo]), Some(490.0));
        assert_eq!(last(&[(510, 2, Mark::Imported)]), None);
        assert!(
            heard([late, (24 * 60, 1, Mark::Echo)]).is_catching_up
                && !heard([late, echo]).is_catching_up
        );
        let jumped = [(490, 1, Mark::Live), (495, 2, Mark::Echo), (500, 3, Mark::Echo)];
        assert_eq!((last(&jumped[..2]), last(&jumped)), (Some(490.0), Some(500.0)));
    }
}

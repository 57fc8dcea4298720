//! The points of some messages of one zone, by probe and day, as they are to be stored.

use std::collections::BTreeMap;

use smartfarm_schemas::readings::{Readings, Receipt};
use smartfarm_schemas::retention::Expiry;
use smartfarm_schemas::time::{DAY, Time};
use smartfarm_schemas::zones::{Doubt, Probe, Series, ZoneRecord};

use crate::readings::clock::WIDEST_OFFSET;
use crate::readings::{Parsed, Track};
use crate::series::{Applicant, Mark, Point, admit};

/// Fewer values than this that look like °F may be a house that overheats.
const TELLING_VALUES: usize = 100;
/// In °C. Not even a house that is shut to kill its pests gets hotter.
const HOTTEST_AIR: f64 = 65.0;

pub type Days = BTreeMap<i64, Vec<Point>>;

#[derive(Default)]
pub struct Gathered(BTreeMap<Probe, Points>);

#[derive(Default)]
struct Points {
    by_day: Days,
    is_live: bool,
    is_imported: bool,
    messages: usize,
    doubt: Option<Doubt>,
    is_telling: bool,
    is_beyond_celsius: bool,
}

impl Gathered {
    pub fn add(
        &mut self,
        mut parsed: Parsed,
        message: &Readings,
        (sequence, at): (u64, Time),
        expiry: &Expiry,
    ) -> Receipt {
        // What came in time is among the roll-ups, and is only being read again.
        let is_late = sequence > expiry.closed_after;
        let (first_day, mut most_dropped) =
            (if is_late { expiry.closed_before } else { expiry.rolled_before }, 0);
        let mark = match (message.is_history, parsed.is_by_arrival) {
            (true, _) => Mark::Imported,
            (false, true) => Mark::Arrival,
            (false, false) => Mark::Live,
        };
        for Track { probe, samples, doubt } in parsed.tracks {
            let points = self.0.entry(probe).or_default();
            let is_telling = doubt.is_some() && samples.len() >= TELLING_VALUES;
            if points.messages == 0 || is_telling {
                (points.doubt, points.is_telling) = (doubt, is_telling);
            }
            // When months are read again, a late glitch must count no more than when it came.
            let is_early =
                |time: i64| points.by_day.keys().next().is_none_or(|first| time / DAY - first <= 1);
            let is_beyond = |(time, value): &(i64, f64)| *value > HOTTEST_AIR && is_early(*time);
            if doubt == Some(Doubt::Fahrenheit) && samples.iter().any(is_beyond) {
                (points.doubt, points.is_beyond_celsius) = (doubt, true);
            }
            points.messages += 1;
            points.is_imported |= message.is_history;
            let mut dropped = 0;
            for (time, value) in samples {
                let echo = parsed.lag.map(|lag| (time + lag, Mark::Echo));
                for (time, mark) in [(time, mark)].into_iter().chain(echo) {
                    // If the clock was once far ahead, today has expired, and the guards must still see it.
                    let is_fresh = is_late && at.0 - time <= WIDEST_OFFSET;
                    if time / DAY < first_day && !is_fresh {
                        dropped += 1;
                        continue;
                    }
                    points.is_live |= mark != Mark::Imported && at.0 - time <= WIDEST_OFFSET;
                    let (offset, value) = ((time % DAY) as u32, value as f32);
                    let point = Point { offset, value, sequence, mark };
                    points.by_day.entry(time / DAY).or_default().push(point);
                }
            }
            most_dropped = most_dropped.max(dropped);
        }
        if most_dropped > 0 {
            self.0.retain(|_, points| !points.by_day.is_empty());
        }
        if most_dropped > 0 && is_late {
            let since = String::from(Time(first_day * DAY));
            let cause = format!(
                "this zone's readings from before {since} have expired: import older ones into another zone"
            );
            parsed.receipt.reject_many(most_dropped, cause);
        }
        parsed.receipt
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has_live_points(&self) -> bool {
        self.0.values().any(|points| points.is_live)
    }

    /// Gives all to another device of the same name's sender, as `gw/7` to `gw-2/7`.
    pub fn rename(&mut self, from: &str, to: &str) {
        let renamed = |(probe, points): (Probe, Points)| {
            (Probe { device: probe.device.replacen(from, to, 1), ..probe }, points)
        };
        self.0 = std::mem::take(&mut self.0).into_iter().map(renamed).collect();
    }

    /// Lists the probes in the record. Returns each with its points, and what it is stored as if there is room.
    pub fn admit(
        &self,
        record: &mut ZoneRecord,
        epoch: u32,
    ) -> Vec<(&Probe, &Days, Option<Probe>)> {
        let applicant = |(probe, points): (&Probe, &Points)| {
            let mut days = points.by_day.keys().copied();
            let first_day = days.next().unwrap_or_default();
            Applicant {
                series: Series {
                    probe: probe.clone(),
                    epoch,
                    first_day,
                    last_day: days.next_back().unwrap_or(first_day),
                    is_live: points.is_live,
                    doubt: points.doubt,
                },
                is_established: points.is_imported || points.messages > 1,
                is_telling: points.is_telling,
                is_beyond_celsius: points.is_beyond_celsius,
            }
        };
        let admitted = admit(record, epoch, &Vec::from_iter(self.0.iter().map(applicant)));
        let placed = self.0.iter().zip(admitted);
        placed.map(|((probe, points), stored_as)| (probe, &points.by_day, stored_as)).collect()
    }
}

#[cfg(test)]
mod tests {
    use smartfarm_schemas::ids::Place;

    use super::*;
    use crate::readings::Body;

    #[test]
    fn one_very_hot_value_holds_a_thermometer_back_only_on_its_first_days() {
        let doubt_if_hot_on = |day: i64| {
            let (mut points, mut record) = (Gathered::default(), ZoneRecord::default());
            for (day, value) in [(0, 20), (day, 70)] {
                let (place, at) = (Place::parse("farm", "a").unwrap(), Time((20_000 + day) * DAY));
                let body = format!("{{\"temperature\": {value}}}");
                let message = Readings::new(place, "probe".parse().unwrap(), body.into());
                let parsed = Body::of(&message.body).unwrap().parse(&message, &record.zone, at);
                points.add(parsed.unwrap(), &message, (day as u64, at), &record.expiry);
            }
            points.admit(&mut record, 0);
            record.series[0].doubt
        };
        assert_eq!([1, 30].map(doubt_if_hot_on), [Some(Doubt::Fahrenheit), None]);
    }
}

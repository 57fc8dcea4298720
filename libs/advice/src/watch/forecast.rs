//! Tonight's frost outside, and a forecast that cannot be had.

use smartfarm_language::say;
use smartfarm_schemas::advice::{Advisory, Cause};
use smartfarm_schemas::forecast::Expected;
use smartfarm_schemas::time::HOUR;

use super::signs::{Guards, Sign, guard};
use super::{Look, News};
use crate::guards::FORECAST;

const METRIC: &str = "outside_air_temperature";
/// From the forenoon, this reaches the next dawn.
const WARNED_AHEAD: i64 = 20 * HOUR;
/// One advisory lasts through a run of frosty nights.
const CLEAR_AHEAD: i64 = 36 * HOUR;
const MISSED_AFTER: i64 = 3 * HOUR;

impl Look<'_> {
    pub(super) fn of_forecast(&self, guards: &Guards) -> News {
        let Some(named) = guard(guards, FORECAST) else { return News::new() };
        let (forecast, limit) = (
            self.record.forecast.clone().unwrap_or_default(),
            named.rule.below.unwrap_or_default(),
        );
        let coming = |ahead: i64| {
            forecast
                .points
                .iter()
                .filter(move |own| (-HOUR..=ahead).contains(&(own.time.0 - self.now.0)))
        };
        let is_frost = |own: &&Expected| own.air_temperature < limit;
        let (key, clock) = (format!("guard:{FORECAST}"), self.record.zone.time_zone());
        let lowest =
            coming(WARNED_AHEAD).min_by(|a, b| a.air_temperature.total_cmp(&b.air_temperature));
        let frost = match lowest {
            None => Sign::Unseen,
            Some(lowest) if is_frost(&lowest) => {
                let advisory = Advisory {
                    limit: Some(limit),
                    ..self.raised_by(&key, &named, METRIC, self.now.0)
                };
                Sign::Bad(Box::new(self.advising(advisory, Cause::Other, |words| {
                    let (place, value) =
                        (self.place(words), words.value(METRIC, lowest.air_temperature));
                    let time = words.time(lowest.time.0, &clock);
                    (say!(words, "frost-forecast", place, value, time), say!(words, "act-forecast"))
                })))
            }
            Some(_) if coming(CLEAR_AHEAD).any(|own| is_frost(&own)) => Sign::Unchanged,
            Some(_) => Sign::Good,
        };

        let missing_key = format!("missing:{FORECAST}");
        let reaches_the_night =
            forecast.points.last().is_some_and(|own| own.time.0 - self.now.0 >= 12 * HOUR);
        let missing = match forecast.failure.as_ref().filter(|_| !reaches_the_night) {
            Some(failure) if self.now.0 - failure.since.0 >= MISSED_AFTER => {
                let advisory = self.raised_by(&missing_key, &named, METRIC, failure.since.0);
                Sign::Bad(Box::new(self.advising(advisory, Cause::Sensors, |words| {
                    let (place, cause) = (self.place(words), &failure.cause);
                    (say!(words, "no-forecast", place, cause), say!(words, "act-no-forecast"))
                })))
            }
            Some(_) => Sign::Unchanged,
            None => Sign::Good,
        };
        News::from([
            self.follow(key, frost, 0, |words, _| {
                say!(words, "frost-forecast-over", place = self.place(words))
            }),
            self.follow(missing_key, missing, 0, |words, _| {
                say!(words, "forecast-again", place = self.place(words))
            }),
        ])
    }
}

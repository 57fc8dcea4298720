//! The outside temperature that is expected at a zone.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::time::{DAY, HOUR, Time};
use crate::wire::Malformed;

const KEPT_AHEAD: i64 = 3 * DAY;
const MOST_POINTS: usize = 300;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Forecast {
    pub points: Vec<Expected>,
    /// When the points came.
    pub received: Option<Time>,
    /// A caller sent them, so none is fetched for a day.
    pub is_sent: bool,
    pub failure: Option<Failing>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Expected {
    pub time: Time,
    /// In °C.
    pub air_temperature: f64,
}

/// Something that has not worked since a time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Failing {
    pub since: Time,
    pub last_try: Time,
    pub cause: String,
}

impl Failing {
    pub fn after(earlier: Option<&Self>, now: Time, cause: String) -> Self {
        Self { since: earlier.map_or(now, |own| own.since), last_try: now, cause }
    }
}

/// Either `points`, or a reply of Open-Meteo with `timeformat=unixtime`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct SentForecast {
    #[serde(default)]
    pub points: Vec<Expected>,
    pub hourly: Option<Hourly>,
    pub hourly_units: Option<HourlyUnits>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Hourly {
    /// Seconds since 1970.
    pub time: Vec<i64>,
    pub temperature_2m: Vec<Option<f64>>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct HourlyUnits {
    pub temperature_2m: String,
}

impl SentForecast {
    /// Those of the next days, in order of time.
    pub fn coming(self, now: Time) -> Result<Vec<Expected>, Malformed> {
        if let Some(units) = self.hourly_units.filter(|units| units.temperature_2m != "°C") {
            return Err(Malformed(format!("a forecast is in °C, not {}", units.temperature_2m)));
        }
        let hourly =
            self.hourly.into_iter().flat_map(|own| own.time.into_iter().zip(own.temperature_2m));
        let hourly = hourly.filter_map(|(seconds, value)| {
            Some(Expected { time: Time(seconds.saturating_mul(1000)), air_temperature: value? })
        });
        let mut points = Vec::from_iter(self.points.into_iter().chain(hourly));
        points.retain(|point| (now.0 - HOUR..now.0 + KEPT_AHEAD).contains(&point.time.0));
        points.sort_by_key(|point| point.time);
        match points.iter().find(|point| !(-70.0..=60.0).contains(&point.air_temperature)) {
            Some(odd) => {
                Err(Malformed(format!("{} is no outside temperature in °C", odd.air_temperature)))
            }
            None if points.is_empty() => {
                Err(Malformed("the forecast has no temperature for the next three days".into()))
            }
            None if points.len() > MOST_POINTS => {
                Err(Malformed(format!("a forecast may have {MOST_POINTS} points in three days")))
            }
            None => Ok(points),
        }
    }
}

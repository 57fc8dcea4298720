//! A typed query over the series. Questions, HTTP and MCP all go through it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::ids::ZoneId;
use crate::log::Period;
use crate::results::{Aggregate, Window};
use crate::time::DAY;
use crate::wire::{Malformed, first_fault};

const MOST_METRICS: usize = 8;
const MOST_WINDOWS: usize = 4;
pub const MOST_GROUPS: i64 = 400;
const LONGEST_DAYS: i64 = 20 * 366;
/// The metrics that add up, and the units of their sums.
pub const SUMS: [(&str, &str); 4] = [
    ("solar_radiation", "MJ/m²"),
    ("ppfd", "mol/m²"),
    ("daily_light_integral", "mol/m²"),
    ("growing_degree_days", "°C·d"),
];

/// It has one result for each zone, metric and window.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SeriesQuery {
    /// With none, every zone.
    pub zones: Vec<ZoneId>,
    /// Such as air_temperature, relative_humidity, solar_radiation or heating_setpoint.
    pub metrics: Vec<String>,
    /// With none, the last 24 hours.
    pub windows: Vec<Window>,
    /// Only the readings by day, or at night.
    pub period: Option<Period>,
    pub aggregate: Aggregate,
    /// The range of `hours_within`, which includes these, and of `hours_outside`.
    pub min: Option<f64>,
    pub max: Option<f64>,
    /// By the zone's own calendar. Weeks start on Monday.
    pub group_by: Option<Grouping>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Grouping {
    Day,
    Week,
    Month,
}

impl SeriesQuery {
    pub fn check(&self) -> Result<(), Malformed> {
        let days = |window: &Window| (window.to.0 - window.from.0) / DAY;
        let longest =
            self.group_by.map_or(LONGEST_DAYS, |own| MOST_GROUPS * [1, 7, 18][own as usize]);
        let adds_up = |metric: &String| SUMS.iter().any(|(own, _)| own == metric);
        let has_range = self.min.or(self.max).is_some();
        let faults = [
            (
                !(1..=MOST_METRICS).contains(&self.metrics.len()),
                format!("a query has 1 to {MOST_METRICS} metrics"),
            ),
            (
                self.windows.len() > MOST_WINDOWS,
                format!("a query has at most {MOST_WINDOWS} windows"),
            ),
            (
                self.windows.iter().any(|own| own.from > own.to),
                "a window ends before it begins".into(),
            ),
            (
                self.windows.iter().any(|own| days(own) > longest),
                format!("this query's window may have {longest} days"),
            ),
            (
                self.aggregate == Aggregate::Sum && !self.metrics.iter().all(adds_up),
                "only radiation, light and degree days have a sum".into(),
            ),
            (
                self.aggregate.counts_hours() != has_range,
                "`min` or `max` goes with hours_within and hours_outside, and with nothing else"
                    .into(),
            ),
            (
                self.min.zip(self.max).is_some_and(|(min, max)| min > max),
                "`min` is above `max`".into(),
            ),
            (
                self.aggregate == Aggregate::DayNightDifference && self.period.is_some(),
                "a day-night difference needs both periods".into(),
            ),
        ];
        first_fault(faults)
    }
}

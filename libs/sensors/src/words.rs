//! Names, figures and times in the asker's language.

use std::ops::Range;

use jiff::tz::TimeZone;
use smartfarm_language::{Glossary, Language, say};
use smartfarm_schemas::ids::ZoneId;
use smartfarm_schemas::readings::SIMULATED_DEVICE;
use smartfarm_schemas::time::{DAY, HOUR, MINUTE, Time};
use smartfarm_schemas::tongue::Tongue;
use smartfarm_schemas::zones::Zone;

use crate::series::{dew_point, standard, vpd};

#[derive(Clone, Copy)]
pub struct Words(pub Language);

impl From<Words> for Language {
    fn from(words: Words) -> Self {
        words.0
    }
}

impl From<Tongue> for Words {
    fn from(tongue: Tongue) -> Self {
        Self(if tongue == Tongue::Ko { Language::Korean } else { Language::English })
    }
}

impl Words {
    pub fn tongue(self) -> Tongue {
        if self.0 == Language::Korean { Tongue::Ko } else { Tongue::En }
    }

    pub fn of_zone(zone: &Zone) -> Self {
        Self(match zone.language {
            Some(Tongue::Ko) => Language::Korean,
            Some(Tongue::En) => Language::English,
            None => Language::of(
                &zone
                    .crop
                    .iter()
                    .chain(zone.names.first())
                    .map(|text| text.replace(|c: char| c.is_ascii(), ""))
                    .collect::<String>(),
            ),
        })
    }

    pub fn zone(self, id: &ZoneId, zone: &Zone) -> String {
        zone.names
            .iter()
            .find(|name| Language::of(name) == self.0)
            .cloned()
            .unwrap_or_else(|| id.to_string())
    }

    pub fn metric(self, metric: &str) -> String {
        let name = |metric: &str| self.0.message(&format!("metric-{metric}"), &[]);
        let known = match metric.strip_prefix("outside_") {
            Some(inner) => name(inner).map(|metric| say!(self, "outside", metric)),
            None => name(metric),
        };
        known.unwrap_or_else(|| metric.to_owned())
    }

    /// One of the glossary's things.
    pub fn thing(self, id: &str) -> &str {
        Glossary::name_in(self.0, id)
    }

    /// As `value` shows it.
    pub fn rounded(self, metric: &str, value: f64) -> f64 {
        let scale = match standard(metric).map_or("", |standard| standard.unit) {
            "ppm" | "lx" | "W/m²" | "µmol/m²/s" => 1.0,
            "kPa" | "dS/m" | "pH" | "" => 100.0,
            _ => 10.0,
        };
        // Adding zero turns -0 into 0.
        (value * scale).round() / scale + 0.0
    }

    pub fn value(self, metric: &str, value: f64) -> String {
        let (unit, figure) =
            (standard(metric).map_or("", |own| own.unit), self.rounded(metric, value));
        match unit {
            "" | "pH" => figure.to_string(),
            "%" => format!("{figure}%"),
            _ => format!("{figure} {unit}"),
        }
    }

    /// "15 °C to 25 °C", or "85% or more".
    pub fn range(self, metric: &str, min: Option<f64>, max: Option<f64>) -> String {
        let value = |value| self.value(metric, value);
        match (min, max) {
            (Some(min), Some(max)) if min == max => value(min),
            (Some(min), Some(max)) => say!(self, "range", from = value(min), to = value(max)),
            (Some(min), None) => say!(self, "or-more", value = value(min)),
            (_, max) => say!(self, "or-less", value = value(max.unwrap_or_default())),
        }
    }

    /// `metric` is the VPD or the dew point.
    pub fn derived(self, metric: &str, celsius: f64, humidity: f64) -> String {
        let (air, damp) =
            (self.value("air_temperature", celsius), self.value("relative_humidity", humidity));
        let is_sound = standard("air_temperature")
            .is_some_and(|own| own.plausible.contains(&celsius))
            && (1.0..=100.0).contains(&humidity);
        if !is_sound {
            return say!(self, "derived-from-nonsense", air, damp);
        }
        let formula = if metric == "vpd" { vpd } else { dew_point };
        let (name, value) = (self.metric(metric), self.value(metric, formula(celsius, humidity)));
        say!(self, "derived", air, damp, name, value)
    }

    /// In its two largest units.
    pub fn length(self, milliseconds: i64) -> String {
        let minutes = |count: i64| say!(self, "minutes", count);
        let hours = |count: i64| say!(self, "hours", count);
        let rounded = milliseconds + MINUTE / 2;
        let (larger, smaller) = match rounded {
            ..HOUR => return minutes(rounded / MINUTE),
            _ if rounded < 2 * DAY => {
                let rest = rounded % HOUR / MINUTE;
                (hours(rounded / HOUR), (rest > 0).then(|| minutes(rest)))
            }
            _ => {
                let rest = rounded % DAY / HOUR;
                (say!(self, "days", count = rounded / DAY), (rest > 0).then(|| hours(rest)))
            }
        };
        smaller.map(|smaller| format!("{larger} {smaller}")).unwrap_or(larger)
    }

    /// To the minute, however long.
    pub fn exact_hours(self, milliseconds: i64) -> String {
        let minutes = (milliseconds + MINUTE / 2) / MINUTE;
        match (minutes / 60, minutes % 60) {
            (0, count) => say!(self, "minutes", count),
            (count, 0) => say!(self, "hours", count),
            (count, rest) => {
                format!("{} {}", say!(self, "hours", count), say!(self, "minutes", count = rest))
            }
        }
    }

    /// The day of a range, or its first and last.
    pub fn days(self, range: &Range<i64>, zone: &Zone) -> String {
        let [from, to] = [range.start, range.end - 1].map(|own| {
            Time(own).local(&zone.time_zone()).strftime(&say!(self, "strftime-day")).to_string()
        });
        if from == to { from } else { say!(self, "range", from, to) }
    }

    /// As `length`, but never in days.
    pub fn length_in_hours(self, milliseconds: i64) -> String {
        match milliseconds {
            ..DAY => self.length(milliseconds),
            _ => say!(self, "hours", count = (milliseconds + HOUR / 2) / HOUR),
        }
    }

    pub fn age(self, time: i64, now: Time) -> String {
        match now.0 - time {
            age if age < -5 * MINUTE => say!(self, "ahead-of-clock"),
            ..MINUTE => say!(self, "just-now"),
            age => say!(self, "ago", length = self.length(age)),
        }
    }

    pub fn time(self, time: i64, zone: &TimeZone) -> String {
        Time(time).local(zone).strftime(&say!(self, "strftime")).to_string()
    }

    pub fn window(self, range: &Range<i64>, zone: &Zone) -> String {
        let (clock, name) = (zone.time_zone(), zone.timezone.as_deref().unwrap_or("UTC"));
        let is_long =
            range.end - range.start > 180 * DAY || Time::now().0 - range.start > 300 * DAY;
        let end = |time| {
            if is_long {
                Time(time).local(&clock).strftime("%Y-%m-%d %H:%M").to_string()
            } else {
                self.time(time, &clock)
            }
        };
        format!("{}, {name}", say!(self, "range", from = end(range.start), to = end(range.end)))
    }

    /// "The humidity in house 2", as these devices measure it.
    pub fn subject<'a>(
        self,
        place: &str,
        mut devices: impl Iterator<Item = &'a str>,
        metric: &str,
    ) -> String {
        let metric = self.metric(metric);
        match devices.any(|device| device == SIMULATED_DEVICE) {
            true => say!(self, "simulated-subject", place, metric),
            false => say!(self, "subject", place, metric),
        }
    }

    /// "The humidity in house 2 has been above 85% for 4 hours".
    pub fn beyond(
        self,
        subject: &str,
        metric: &str,
        (limit, is_above): (f64, bool),
        length: i64,
    ) -> String {
        let (limit, side) = (self.value(metric, limit), Self::side(is_above));
        match length {
            ..MINUTE => say!(self, "is-beyond", subject, side, limit),
            _ => say!(self, "has-been-beyond", subject, side, limit, length = self.length(length)),
        }
    }

    /// The key by which a message chooses its words for a limit's side.
    pub fn side(is_above: bool) -> &'static str {
        if is_above { "above" } else { "below" }
    }
}

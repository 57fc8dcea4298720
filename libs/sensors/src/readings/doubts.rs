//! Columns that may not be what their names say. They are held back until the grower says what they are.

use std::sync::LazyLock;

use regex::Regex;
use smartfarm_language::pattern;
use smartfarm_schemas::zones::{Doubt, ZoneRecord};

use crate::readings::names::Named;

/// What a DS18B20 reads until its first conversion.
const POWER_ON_CELSIUS: f64 = 85.0;
const HELD: &str = "so it is held back: say what it is in the zone's columns";

/// One for each of a message's columns, which come with their values.
pub fn doubts(columns: &[(&Named, &[f64])]) -> Vec<Option<Doubt>> {
    static WEATHER: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"\bwind(speed|dir|gust|chill|run|\b)|\b(ws|wd|wspd|wdir|gusts?)\b|\b(daily|hourly)?rain|precip|풍속|풍향|강수|강우|적설",
        )
    });
    let has_weather = columns.iter().any(|(named, _)| WEATHER.is_match(&named.words));
    // A climate computer logs its mast beside the house, and calls the mast's air outside.
    let has_outside = columns.iter().any(|(named, _)| {
        named.metric.as_deref().is_some_and(|metric| metric.starts_with("outside_"))
    });
    let doubt = |(named, values): &(&Named, &[f64])| {
        let is_air = ["air_temperature", "relative_humidity", "dew_point", "vpd"]
            .contains(&named.metric.as_deref()?);
        let is_weather = is_air && has_weather && !has_outside && !named.is_placed;
        is_weather.then_some(Doubt::Outside).or_else(|| other_unit(named, values))
    };
    let mut doubts = Vec::from_iter(columns.iter().map(doubt));
    // A station has one scale, and its winter weather in °F passes for summer in °C.
    let is =
        |named: &Named, metrics: &[&str]| metrics.contains(&named.metric.as_deref().unwrap_or(""));
    let is_fahrenheit = columns.iter().zip(&doubts).any(|((named, _), doubt)| {
        is(named, &["air_temperature"]) && *doubt == Some(Doubt::Fahrenheit)
    });
    for ((named, _), doubt) in columns.iter().zip(&mut doubts).filter(|_| is_fahrenheit) {
        if named.is_unit_assumed
            && is(named, &["outside_air_temperature", "outside_dew_point", "dew_point"])
        {
            *doubt = Some(Doubt::Fahrenheit);
        }
    }
    doubts
}

/// If the column states no unit, and most of its values make more sense in another.
fn other_unit(named: &Named, values: &[f64]) -> Option<Doubt> {
    let (likely, other) = match named.metric.as_deref().filter(|_| named.is_unit_assumed)? {
        metric if metric.ends_with("temperature") => (50.0..120.0, Doubt::Fahrenheit),
        metric if metric.ends_with("relative_humidity") => (0.05..1.001, Doubt::Fraction),
        "ec" => (30.0..30_000.0, Doubt::Microsiemens),
        _ => return None,
    };
    let fits = |value: &&f64| likely.contains(*value) && **value != POWER_ON_CELSIUS;
    (2 * values.iter().filter(fits).count() > values.len()).then_some(other)
}

pub fn question(header: &str, doubt: Doubt) -> String {
    let why = match doubt {
        Doubt::Outside => "stands beside wind or rain and may be outside".to_owned(),
        unit => format!("states no unit and looks like {}", unit.as_str()),
    };
    format!("{header:?} {why}, {HELD}")
}

/// False for a question about a column whose series is known well enough not to be held back.
pub fn holds_true(warning: &str, record: &ZoneRecord) -> bool {
    let mut held = record.series.iter().filter_map(|own| Some((&own.probe.column, own.doubt?)));
    !warning.ends_with(HELD) || held.any(|(column, doubt)| question(column, doubt) == warning)
}

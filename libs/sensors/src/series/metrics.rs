//! The standard metrics.

use std::ops::RangeInclusive;

use super::setpoints::{AIR_SETPOINT, SETPOINTS};

pub struct Standard {
    pub name: &'static str,
    pub unit: &'static str,
    /// What a working probe in a greenhouse can read.
    pub plausible: RangeInclusive<f64>,
}

const fn metric(name: &'static str, unit: &'static str, low: f64, high: f64) -> Standard {
    Standard { name, unit, plausible: low..=high }
}

static METRICS: [Standard; 20] = [
    metric("air_temperature", "°C", -39.0, 70.0),
    metric("soil_temperature", "°C", -30.0, 70.0),
    metric("water_temperature", "°C", -5.0, 70.0),
    metric("leaf_temperature", "°C", -39.0, 70.0),
    metric("dew_point", "°C", -60.0, 50.0),
    // A wet probe reads a little over 100.
    metric("relative_humidity", "%", 1.0, 105.0),
    metric("humidity_deficit", "g/m³", 0.0, 100.0),
    metric("soil_moisture", "%", 0.0, 100.0),
    metric("leaf_wetness", "%", 0.0, 100.0),
    metric("co2", "ppm", 100.0, 10_000.0),
    metric("ec", "dS/m", 0.0, 30.0),
    metric("ph", "pH", 2.0, 12.0),
    metric("vpd", "kPa", 0.0, 15.0),
    metric("air_pressure", "kPa", 50.0, 115.0),
    metric("illuminance", "lx", 0.0, 200_000.0),
    metric("solar_radiation", "W/m²", -20.0, 1600.0),
    metric("radiation_sum", "MJ/m²", 0.0, 50.0),
    metric("ppfd", "µmol/m²/s", -20.0, 3500.0),
    metric("daily_light_integral", "mol/m²/d", 0.0, 100.0),
    metric("growing_degree_days", "°C·d", 0.0, 60.0),
];

/// Also of a metric's `outside_` and `_setpoint` forms.
pub fn standard(metric: &str) -> Option<&'static Standard> {
    let metric = if SETPOINTS.contains(&metric) { AIR_SETPOINT } else { metric };
    let name = metric.strip_prefix("outside_").unwrap_or(metric);
    let name = name.strip_suffix("_setpoint").unwrap_or(name);
    METRICS.iter().find(|standard| standard.name == name)
}

/// Whether it has one value a day, which grows until the day is over.
pub fn is_daily(metric: &str) -> bool {
    ["daily_light_integral", "growing_degree_days"].contains(&metric)
}

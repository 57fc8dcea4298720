//! What a controller's set point is for. Only its column's name tells.

use std::sync::LazyLock;

use regex::Regex;
use smartfarm_language::pattern;
use smartfarm_schemas::zones::Probe;

pub const AIR_SETPOINT: &str = "air_temperature_setpoint";
pub const HEATING_SETPOINT: &str = "heating_setpoint";
/// Each is some of the series of `AIR_SETPOINT`.
pub const SETPOINTS: [&str; 3] = [HEATING_SETPOINT, "vent_setpoint", "cooling_setpoint"];

/// Of `all`, those that are this one of `SETPOINTS`. Where none is named for the heating, those that are named for nothing are.
pub fn setpoints_of<T>(metric: &str, all: Vec<T>, probe: impl Fn(&T) -> &Probe) -> Vec<T> {
    static PURPOSES: LazyLock<[Regex; 4]> = LazyLock::new(|| {
        ["heat|heiz|verwarm|varme|난방", "vent|lüft|환기", "cool|냉방", "max|limit|threshold|상한"]
            .map(pattern)
    });
    let purpose = |own: &T| PURPOSES.iter().position(|words| words.is_match(&probe(own).column));
    let wanted = SETPOINTS.iter().position(|own| *own == metric);
    let wanted = wanted
        .filter(|_| metric != HEATING_SETPOINT || all.iter().any(|own| purpose(own) == wanted));
    all.into_iter().filter(|own| purpose(own) == wanted).collect()
}

//! What makers call their measurements and their settings, where the name alone would mislead.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Map, Value};
use smartfarm_language::pattern;
use smartfarm_schemas::devices::IGNORE;

use crate::readings::names::{mentions_a_metric, spaced};
use crate::readings::sums::RADIATION_SUM;

/// A metric and the unit that it is sent in.
pub type Known = (&'static str, &'static str);

/// It is stored under its own name.
const OTHER: Known = ("", "");
const SETTING: Known = (IGNORE, "");

type Keys = LazyLock<Vec<(Regex, Known)>>;

fn keys(all: &[(&str, &'static str, &'static str)]) -> Vec<(Regex, Known)> {
    all.iter()
        .map(|(key, metric, unit)| (pattern(&format!("^({key})$")), (*metric, *unit)))
        .collect()
}

fn find(keys: &Keys, key: &str) -> Option<Known> {
    keys.iter().find(|(own, _)| own.is_match(key)).map(|(_, known)| *known)
}

static ECOWITT: Keys = LazyLock::new(|| {
    keys(&[
        (r"tempinf|temp\d+f|tf_co2", "air_temperature", "°F"),
        (r"humidity(in|\d+)|humi_co2", "relative_humidity", "%"),
        ("tempf", "outside_air_temperature", "°F"),
        ("humidity", "outside_relative_humidity", "%"),
        ("vpd", "outside_vpd", "inHg"),
        (r"tf_ch\d+|soil_ec_temp\d+", "soil_temperature", "°F"),
        (r"soilmoisture\d+|soil_ec_hum\d+", "soil_moisture", "%"),
        (r"soil_ec\d+", "ec", "µS/cm"),
        (r"leafwetness_ch\d+", "leaf_wetness", "%"),
        ("co2(in)?", "co2", "ppm"),
        ("baromabsin", "air_pressure", "inHg"),
        ("solarradiation", "solar_radiation", "W/m²"),
        (r"passkey|runtime|heap|interval|dns_.*|cdnflg|.*_ver|soil.*ad\d+", IGNORE, ""),
    ])
});

static DRAGINO_PROBES: Keys = LazyLock::new(|| {
    keys(&[
        (r"temp_soil\d?", "soil_temperature", "°C"),
        (r"water_soil\d?", "soil_moisture", "%"),
        (r"conduct_soil\d?", "ec", "µS/cm"),
        (r"ph\d_soil", "ph", "pH"),
        ("leaf_moisture", "leaf_wetness", "%"),
    ])
});

/// The Dutch weather service's RH is rain.
static KNMI: Keys = LazyLock::new(|| {
    keys(&[
        ("T|TG", "air_temperature", "0.1 °C"),
        ("U|UG", "relative_humidity", "%"),
        ("Q", RADIATION_SUM, "J/cm²"),
    ])
});

static DWD: Keys = LazyLock::new(|| {
    keys(&[
        ("TT_TU|TT_10|TMK", "air_temperature", "°C"),
        ("RF_TU|RF_10|UPM", "relative_humidity", "%"),
        ("GS_10|FG_LBERG", RADIATION_SUM, "J/cm²"),
    ])
});

/// Its daily summaries. In its hourly files "+0011,5" is 1.1 °C and a quality code, and is no metric here.
static NOAA: Keys = LazyLock::new(|| {
    keys(&[("TEMP", "outside_air_temperature", "°F"), ("DEWP", "outside_dew_point", "°F")])
});

/// These are matched as `spaced` gives a key.
static SETTING_WORDS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\b(calibration|offset|correction|compensation|sensitivity|precision|accuracy|hysteresis|deadzone|delta|factor|comfort|eco|holiday|away|boost|preset|protection|alarm|warning|interval|sampling|report\w*|display|scale|units?|enabl\w+|device temp\w*)\b|^(min|max)\b|\b(min|max)$|^sht?(emp|hum)(min|max)$|감도|보정",
    )
});
static ZIGBEE_MEASUREMENTS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^((local|air|room|ambient|probe|soil|water|outdoor) )?(temp(erature)?|humidity|moisture|co 2|illuminance( lux)?|lux|pressure|vpd|dew point|ph)( (l )?\d+)?$",
    )
});

/// None where the key's own words say it.
pub fn of_key(key: &str, beside: &Map<String, Value>) -> Option<Known> {
    let has = |own: &str| beside.contains_key(own);
    if has("PASSKEY") || has("stationtype") {
        return find(&ECOWITT, key).or(Some(OTHER));
    }
    let words = spaced(key);
    let is_twin = |end| key.strip_suffix(end).is_some_and(has);
    match find(&DRAGINO_PROBES, key) {
        Some(known) => Some(known),
        None if !mentions_a_metric(&words) => None,
        None if SETTING_WORDS.is_match(&words) || is_twin("_f") || has(&format!("{key}_lux")) => {
            Some(SETTING)
        }
        // With no second probe plugged in, this reads 0 °C.
        None if key.ends_with("DS18B20")
            && (has("Distance")
                || beside.keys().any(|own| find(&DRAGINO_PROBES, own).is_some())) =>
        {
            Some(OTHER)
        }
        None if !has("linkquality") || ZIGBEE_MEASUREMENTS.is_match(&words) => None,
        None if key == "ec" => Some(("ec", "µS/cm")),
        None => Some(OTHER),
    }
}

/// `name` has all the keys that lead to the value.
pub fn of_path(name: &str, message: &Map<String, Value>) -> Option<Known> {
    let has = |key: &str| message.contains_key(key);
    match name {
        // Shelly sends each temperature in both scales.
        "tC" => Some(("air_temperature", "°C")),
        "tF" if has("tC") => Some(SETTING),
        // A plug that meters power measures its own warmth too.
        _ if has("apower") && name.starts_with("temperature ") => Some(SETTING),
        _ if has("ENERGY") && name.starts_with("ANALOG Temperature") => Some(SETTING),
        _ => None,
    }
}

fn service_of(headers: &[String]) -> Option<&'static Keys> {
    let has = |own: &str| headers.iter().any(|header| header.trim_start_matches(['#', ' ']) == own);
    let marks: [(&[&str], &Keys); 4] = [
        (&["STN", "YYYYMMDD"], &KNMI),
        (&["MESS_DATUM"], &DWD),
        (&["STATION", "TEMP_ATTRIBUTES"], &NOAA),
        (&["STATION", "TMP", "DEW", "SLP"], &NOAA),
    ];
    marks.into_iter().find(|(names, _)| names.iter().all(|own| has(own))).map(|(_, keys)| keys)
}

pub fn of_column(header: &str, headers: &[String]) -> Option<Known> {
    find(service_of(headers)?, header).or(Some(OTHER))
}

/// The weather services give their times so, and no column says it.
pub fn is_in_utc(headers: &[String]) -> bool {
    service_of(headers).is_some()
}

/// What Dragino's decoders make of a socket with no probe in it.
pub fn is_unplugged(key: &str, value: f64, beside: &Map<String, Value>) -> bool {
    let has_no_chip = || beside.get("Hum_SHT").is_some_and(|own| own == 6553.5 || own == "6553.5");
    (key.starts_with("Temp") && [327.6, 327.67, 3276.7].contains(&value))
        || (key.ends_with("_SHT") && has_no_chip())
}

/// The name and the unit of one of SenseCAP's measurement ids.
pub fn of_sensecap(id: u32) -> Option<(&'static str, &'static str)> {
    Some(match id {
        4097 => ("air temperature", "°C"),
        4098 => ("air humidity", "%"),
        4099 => ("illuminance", "lx"),
        4100 => ("CO2", "ppm"),
        4101 => ("air pressure", "Pa"),
        4102 | 4112 | 4142..=4145 => ("soil temperature", "°C"),
        4103 | 4110 | 4138..=4141 => ("soil moisture", "%"),
        4104 => ("wind direction", ""),
        4105 => ("wind speed", ""),
        4106 => ("pH", "pH"),
        4107 | 4129 => ("PPFD", "µmol/m²/s"),
        4108 | 4111 | 4158..=4161 | 4204 => ("EC", "dS/m"),
        4113 => ("rain", ""),
        4123 => ("EC", "µS/cm"),
        4124 => ("water temperature", "°C"),
        4127 => ("solar radiation", "W/m²"),
        4136 => ("leaf temperature", "°C"),
        4137 => ("leaf wetness", "%"),
        4202 => ("dew point", "°C"),
        _ => return None,
    })
}

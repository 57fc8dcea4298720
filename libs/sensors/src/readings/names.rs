//! What a column's header says that it holds.

use crate::readings::sums::RADIATION_SUM;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use regex::Regex;
use smartfarm_language::pattern;
use smartfarm_schemas::devices::IGNORE;
use smartfarm_schemas::zones::Mapping;

use crate::readings::units::{self, Unit};
use crate::series::{AIR_SETPOINT, SETPOINTS, standard};

/// The first that matches counts, so the narrower come first. Headers are matched as `spaced` gives them.
const METRICS: [(&str, &str); 17] = [
    ("dew_point", r"\bdew|\bdpt?\b|이슬점|노점|taupunkt|dugpunkt"),
    ("vpd", r"\bvpd|vapou?r pressure def|포차|증기압차"),
    ("humidity_deficit", r"hum\w* ?def|\b(hd|fd)\b|수분 ?부족"),
    ("co2", r"(^|[^e a-z]|[^e] |\we )co ?[2₂]|carbon ?dioxide|이산화 ?탄소|탄산 ?가스"),
    ("ph", r"\bp ?h\b|산도"),
    ("ec", r"\bec\b|conduct|전도도"),
    (
        "soil_temperature",
        r"(soil|substrate|root|slab|ground|boden|jord).*(temp|\bt\b)|(temp|\bt).*(soil|substrate|root|slab)|지온|(토양|배지|근권|지중).*온도",
    ),
    (
        "water_temperature",
        r"(water|solution|nutrient|tank|drain).*(temp|\bt\b)|(temp|\bt).*water|수온|(양액|배액|급액|물).*온도",
    ),
    ("leaf_wetness", r"leaf ?(wet|moist)|엽면 ?습|잎 ?젖"),
    ("leaf_temperature", r"(leaf|canopy|plant) ?temp|\bt ?leaf|엽온"),
    (
        "soil_moisture",
        r"(soil|substrate|slab).*(moist|hum|water)|moisture|\bvwc|water content|지습|함수[율량]|(토양|배지).*(수분|습도)",
    ),
    ("relative_humidity", r"humid|\bhum[i]?\b|\brh|\brv\b|습도|feucht|fugt|vocht"),
    (
        "air_temperature",
        r"temp|\btmp\b|\bt ?(air|in|out)\b|\bair ?t[cf]?\b|celsius|fahrenheit|온도|기온|실온",
    ),
    ("air_pressure", r"barom|^(air |atmospheric |abs |rel )?pressure|\d pressure|기압"),
    ("ppfd", r"\bppfd?\b|\bpar\b|광양자"),
    ("illuminance", r"illumin|\b(lux|lx)\b|light (intensity|level)|조도"),
    ("solar_radiation", r"radiation|irradian|\bsolar\b|\bslr|\biglob|일사|stråling|strahlung"),
];

struct Patterns {
    metrics: Vec<(&'static str, Regex)>,
    /// It has a metric's word in it, and is something else.
    other: Regex,
    /// A name, such as a house's or a crop's, in which a word that tells metrics apart means nothing.
    place: Regex,
    /// With no word for water or soil beside it, this temperature is still no air's.
    of_machine: Regex,
    /// The name of a sensor that measures two things.
    twofold: Regex,
    /// With a unit of energy, it is a sum of radiation.
    sunshine: Regex,
    peak: Regex,
    outside: Regex,
    inside: Regex,
    setpoint: Regex,
    serial: Regex,
    bracketed: Regex,
    joint: Regex,
}

static PATTERNS: LazyLock<Patterns> = LazyLock::new(|| Patterns {
    metrics: METRICS.map(|(metric, source)| (metric, pattern(source))).into(),
    other: pattern(
        r"\b(pipe|boiler|cpu|chip|board|core|esp|device temp|p ?temp|logger|surface|qc|flag|hi|high|low|panel|batt\w*|bulb|abs hum\w*|attributes|feels?|index|absolute|colou?r|status|alarm|valve|dosing|flow|offset|calibration|raw|diff\w*|sum|tot|cum\w*|t ?m[xn]|time|unit|std|attempts?|template|quality|energy|comfort|sensitivity|precision|correction|hysteresis)\b|상태|시간|시각|해면|품질|부하|누적|적산|절대|습구|초상|체감|배관|편차|경보|밸브|플래그|지면|증기압( |$)",
    ),
    place: pattern(r"(high|low) tunnel|water ?(melon|cress)|dry bulb|식물 ?공장|건물"),
    of_machine: pattern(r"\b(mcu|soc|heater|return|supply|apparent) (air )?temp"),
    twofold: pattern(r"온습도|temp(erature)? (and )?humi(dity)?\b"),
    sunshine: pattern(r"rad|solar|slr|light|sun|일사|광량|stral|stråling|strahlung"),
    peak: pattern(r"\b(max|peak|hi|high|net)\b|최[다대고]"),
    outside: pattern(
        r"\b(out|outside|outdoor|ext|external|exterior|weather|tout)\b|\b(ude|buiten|au(ss|ß)en)|vejr|외부|외기|실외",
    ),
    inside: pattern(
        r"\b(in|inside|indoor|int|internal|interior|(green)?house|gh|tin|binnen|innen|kas)\b|내부|실내|온실|하우스|실온",
    ),
    setpoint: pattern(
        r"set ?point|\b(set|sp|target|desired|soll\w*|heat(ing)?|cool(ing)?|vent(ilation)?|limit|threshold|berekend)\b|verwarming|ventilatie|heiz|lüftung|설정|목표|기준|난방|냉방|환기|상한|하한",
    ),
    serial: pattern(r"\(lgr s/n[^)]*?(?:lbl:(?<label>[^)]*))?\)"),
    bracketed: pattern(r"[(\[]([^()\[\]]+)[)\]]|, ?([^,(]+?) *$"),
    joint: Regex::new(r"([a-z])([A-Z])|([A-Za-z])([0-9가-힣])|([0-9가-힣])([A-Za-z])")
        .expect("the pattern is valid"),
});

#[derive(Clone, Debug, PartialEq)]
pub struct Named {
    /// None if it is no standard metric.
    pub metric: Option<String>,
    pub is_ignored: bool,
    /// As the column has it. Where nothing says, it is the metric's own.
    pub unit: Option<String>,
    convert: Option<&'static Unit>,
    /// Nothing says what its unit is.
    pub is_unit_assumed: bool,
    /// Something says that it is inside or outside.
    pub is_placed: bool,
    /// Its header, as `spaced` gives it.
    pub words: String,
}

impl Named {
    pub fn to_standard(&self, value: f64) -> f64 {
        self.convert.map_or(value, |unit| unit.to_base(value))
    }

    /// What a working probe can read, in the column's own unit.
    pub fn plausible(&self) -> Option<RangeInclusive<f64>> {
        let (unit, range) = (self.convert?, &standard(self.metric.as_deref()?)?.plausible);
        Some(unit.of_base(*range.start())..=unit.of_base(*range.end()))
    }
}

/// In lower case, with a space wherever a word ends: "AirT_Max" is "air t max".
pub fn spaced(header: &str) -> String {
    // Twice, since one letter can end one word and begin the next.
    let split = |text: &str| PATTERNS.joint.replace_all(text, "$1$3$5 $2$4$6").into_owned();
    let text = split(&split(header)).to_lowercase();
    text.split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

pub fn names_a_metric(header: &str) -> bool {
    metric_in(&spaced(header)).is_some()
}

/// Even if it is something else, as `temperature_offset` is.
pub fn mentions_a_metric(words: &str) -> bool {
    PATTERNS.metrics.iter().any(|(_, words_of)| words_of.is_match(words))
}

pub fn names_a_side(header: &str) -> bool {
    let words = spaced(header);
    PATTERNS.inside.is_match(&words) || PATTERNS.outside.is_match(&words)
}

/// And says nothing else, as "Grow-out house" does.
pub fn is_a_side(label: &str) -> bool {
    ["outside", "outdoor", "외부", "실외", "inside", "indoor", "내부", "실내"]
        .iter()
        .any(|own| own.eq_ignore_ascii_case(label))
}

/// Case, spaces and signs do not matter.
pub fn mapping_of<'a>(header: &str, columns: &'a BTreeMap<String, Mapping>) -> Option<&'a Mapping> {
    columns.iter().find(|(own, _)| spaced(own) == spaced(header)).map(|(_, mapping)| mapping)
}

fn metric_in(words: &str) -> Option<&'static str> {
    let words = PATTERNS.place.replace_all(words, "");
    let first =
        |words: &str| PATTERNS.metrics.iter().find(|(_, words_of)| words_of.is_match(words));
    let found = first(&PATTERNS.twofold.replace(&words, " ")).or_else(|| first(&words));
    let is_other = |metric: &str| {
        PATTERNS.other.is_match(&words)
            || (metric == "air_temperature" && PATTERNS.of_machine.is_match(&words))
    };
    found.map(|(metric, _)| *metric).filter(|own| !is_other(own))
}

/// The base of the units that a row may state for this header, in a field that all its values share.
pub fn open_base(header: &str) -> Option<&'static str> {
    let named = name(header, &[], None);
    Some(named.convert.filter(|_| named.is_unit_assumed)?.base)
}

/// A shared unit is for those values that it can measure.
pub fn shared_unit<'a>(unit: &'a str, base: Option<&str>) -> Option<&'a str> {
    (base? == units::named(unit)?.base).then_some(unit)
}

/// `below` is what further header rows, or a unit's own field, say of it.
pub fn name(header: &str, below: &[&str], mapping: Option<&Mapping>) -> Named {
    let plain = PATTERNS.serial.replace(header, "");
    let label = PATTERNS.serial.captures(header).and_then(|found| found.name("label"));
    let words = spaced(&format!("{} {plain}", label.map_or("", |label| label.as_str())));
    let brackets = PATTERNS
        .bracketed
        .captures_iter(&plain)
        .filter_map(|found| Some(found.get(1).or(found.get(2))?.as_str()));
    let stated: Vec<&str> =
        brackets.chain(below.iter().copied()).filter(|text| !text.is_empty()).collect();
    let told = mapping
        .and_then(|mapping| mapping.unit.as_deref())
        .into_iter()
        .chain(stated.iter().copied())
        .find_map(units::named);

    let metric = mapping
        .map(|mapping| mapping.metric.clone())
        .or_else(|| standard(header).map(|_| header.to_owned()))
        .map(|own| if SETPOINTS.contains(&own.as_str()) { AIR_SETPOINT.into() } else { own })
        .or_else(|| {
            let by_unit = || match told?.base {
                "lx" => Some("illuminance"),
                "W/m²" => Some("solar_radiation"),
                "µmol/m²/s" => Some("ppfd"),
                _ => None,
            };
            if told.is_some_and(|unit| unit.base == "MJ/m²") {
                let is_sum = PATTERNS.sunshine.is_match(&words) && !PATTERNS.peak.is_match(&words);
                return is_sum.then(|| RADIATION_SUM.into());
            }
            let metric = metric_in(&words)
                .or_else(|| by_unit().filter(|_| !PATTERNS.other.is_match(&words)))?;
            let is_outside = PATTERNS.outside.is_match(&words)
                || below.iter().any(|text| PATTERNS.outside.is_match(&spaced(text)));
            // A radiation sensor stands on the roof, and is the only one that a house has.
            let outside = if is_outside && metric != "solar_radiation" { "outside_" } else { "" };
            Some(format!(
                "{outside}{metric}{}",
                if PATTERNS.setpoint.is_match(&words) { "_setpoint" } else { "" }
            ))
        });
    let base = metric.as_deref().and_then(standard).map(|standard| standard.unit);
    let last_words = || {
        plain
            .rsplit([' ', '_', '-'])
            .take(1)
            // Some makes write the unit first, and their "RH" is a fraction of 1.
            .chain(words.starts_with("rh relative").then_some("ratio"))
            .chain(plain.split_once(' ').map(|(first, _)| first))
            .chain(words.split(' ').rev().take(2))
            .chain(["tempf", "airtf"].contains(&words.replace(' ', "").as_str()).then_some("f"))
    };
    let usual = || {
        units::named(
            if metric.as_deref()?.ends_with("air_pressure") && standard(header).is_none() {
                "hPa"
            } else {
                base?
            },
        )
    };
    let unit =
        told.or_else(|| last_words().filter_map(units::named).find(|unit| Some(unit.base) == base));
    let (is_unit_assumed, unit) = (unit.is_none(), unit.or_else(usual));
    // A sum of energy is no radiation, and a probe's millivolts are no moisture.
    let is_foreign = told.is_none()
        && stated.iter().any(|text| {
            ["j/", "mv"].iter().any(|sign| {
                text.to_lowercase().trim_start_matches(['m', 'k']).starts_with(sign)
                    || text.eq_ignore_ascii_case(sign)
            })
        });
    // A tension is no share of water, and minutes of wetness are no percentage.
    let is_foreign = is_foreign
        || (told.is_none()
            && base == Some("%")
            && stated.iter().any(|own| {
                ["cb", "cbar", "centibar", "v"].contains(&own.to_lowercase().as_str())
                    || (*own == "min" && metric.as_deref() == Some("leaf_wetness"))
            }));
    let is_placed = mapping.is_some()
        || standard(header).is_some()
        || PATTERNS.inside.is_match(&format!("{words} {}", spaced(&below.join(" "))));
    let convert = unit.filter(|unit| Some(unit.base) == base && !is_foreign);
    Named {
        is_ignored: metric.as_deref() == Some(IGNORE),
        metric: metric.filter(|_| convert.is_some()),
        unit: convert.or(told).map(|unit| unit.name.into()),
        convert,
        is_unit_assumed,
        is_placed,
        words,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inside_outside_set_point_and_other_things_stay_apart() {
        for (header, expected) in [
            ("온습도센서 온도", "air_temperature °C"),
            ("온습도1_습도(%)", "relative_humidity %"),
            ("sensor.temperature_humidity_sensor_a1b2_temperature", "air_temperature °C"),
            ("High Tunnel Temp", "air_temperature °C"),
            ("Watermelon house temp", "air_temperature °C"),
            ("식물공장 온도", "air_temperature °C"),
            ("Tair", "air_temperature °C"),
            ("내부온도관측치", "air_temperature °C"),
            ("외부기온", "outside_air_temperature °C"),
            ("Outdoor Temp (°F)", "outside_air_temperature °F"),
            ("temp_f", "air_temperature °F"),
            ("난방온도", "air_temperature_setpoint °C"),
            ("heating_setpoint", "air_temperature_setpoint °C"),
            ("Soil Temp 2 [C]", "soil_temperature °C"),
            ("양액온도", "water_temperature °C"),
            ("RH, % (LGR S/N: 1, SEN S/N: 2)", "relative_humidity %"),
            ("토양습도(%)", "soil_moisture %"),
            ("내부co2", "co2 ppm"),
            ("CO2air", "co2 ppm"),
            ("Inside CO2", "co2 ppm"),
            ("EC (µS/cm)", "ec µS/cm"),
            ("pH", "ph pH"),
            ("DewPt, °F", "dew_point °F"),
            ("HumDef", "humidity_deficit g/m³"),
            ("Intensity, Lux", "illuminance lx"),
            ("Temp, °F (LGR S/N: 1, SEN S/N: 2, LBL: Soil)", "soil_temperature °F"),
            ("kPa VPD", "vpd kPa"),
            ("°F Air Temperature", "air_temperature °F"),
            ("RH Relative Humidity", "relative_humidity ratio"),
            ("verwarmingstemperatuur", "air_temperature_setpoint °C"),
            ("습도 QC플래그", "-"),
            ("증기압(hPa)", "-"),
            ("SCD40 eCO2", "-"),
            ("Pipe temp", "-"),
            ("Water supply temp", "water_temperature °C"),
            ("Black bulb temp", "-"),
            ("MCU Temp", "-"),
            ("Return temp", "-"),
            ("apparent_temperature", "-"),
            ("abs_humidity", "-"),
            ("Wet Bulb Temp", "-"),
            ("Dry Bulb Temp", "air_temperature °C"),
            ("Soil Moisture (cb)", "-"),
            ("Leaf Wetness (min)", "-"),
            ("Pressure (psi)", "air_pressure psi"),
            ("Radiation (J/cm2)", "radiation_sum J/cm²"),
            ("합계 일사량(MJ/m2)", "radiation_sum MJ/m²"),
            ("Heating energy (MJ/m2)", "-"),
            ("Radiation (J/m2)", "-"),
            ("Comfort temperature", "-"),
            ("EC (ppm)", "-"),
            ("photo", "-"),
            ("field1", "-"),
        ] {
            let Named { metric, unit, .. } = name(header, &[], None);
            assert_eq!(
                metric.map_or("-".into(), |metric| format!("{metric} {}", unit.unwrap())),
                expected,
                "{header}"
            );
        }
    }
}

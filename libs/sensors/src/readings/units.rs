//! Units as loggers spell them, and their way to the standard ones.

use smartfarm_schemas::devices::IGNORE;
use smartfarm_schemas::wire::Malformed;
use smartfarm_schemas::zones::Mapping;

use crate::series::standard;

#[derive(Debug, PartialEq)]
pub struct Unit {
    pub name: &'static str,
    /// The standard unit that it converts to.
    pub base: &'static str,
    scale: f64,
    shift: f64,
    /// In lower case, with no spaces.
    spellings: &'static str,
}

const fn unit(
    name: &'static str,
    base: &'static str,
    scale: f64,
    shift: f64,
    spellings: &'static str,
) -> Unit {
    Unit { name, base, scale, shift, spellings }
}

static UNITS: [Unit; 31] = [
    unit("°C", "°C", 1.0, 0.0, "°c ℃ c ºc ˚c oc *c degc deg_c degreesc celsius cel 도"),
    unit("°F", "°C", 1.0 / 1.8, -32.0 / 1.8, "°f ℉ f ºf ˚f *f degf deg_f degreesf fahrenheit"),
    unit("0.1 °C", "°C", 0.1, 0.0, "0.1°c 0.1c 0.1degc"),
    unit("K", "°C", 1.0, -273.15, "k kelvin"),
    unit("%", "%", 1.0, 0.0, "% ％ %rh rh% pct percent vol% %vwc"),
    unit("ratio", "%", 100.0, 0.0, "ratio fraction m3/m3"),
    unit("ppm", "ppm", 1.0, 0.0, "ppm umol/mol"),
    unit("dS/m", "dS/m", 1.0, 0.0, "ds/m ms/cm"),
    unit("µS/cm", "dS/m", 0.001, 0.0, "us/cm"),
    unit("mS/m", "dS/m", 0.01, 0.0, "ms/m"),
    unit("S/m", "dS/m", 10.0, 0.0, "s/m"),
    unit("pH", "pH", 1.0, 0.0, "ph"),
    unit("kPa", "kPa", 1.0, 0.0, "kpa"),
    unit("hPa", "kPa", 0.1, 0.0, "hpa mbar mb"),
    unit("Pa", "kPa", 0.001, 0.0, "pa"),
    unit("mmHg", "kPa", 0.133_322, 0.0, "mmhg"),
    unit("inHg", "kPa", 3.386_39, 0.0, "inhg"),
    unit("psi", "kPa", 6.894_76, 0.0, "psi"),
    unit("g/m³", "g/m³", 1.0, 0.0, "g/m3"),
    unit("lx", "lx", 1.0, 0.0, "lx lux"),
    unit("klx", "lx", 1000.0, 0.0, "klx klux"),
    unit("lm/ft²", "lx", 10.763_9, 0.0, "lum/ft2 lm/ft2 fc"),
    unit("W/m²", "W/m²", 1.0, 0.0, "w/m2 wm-2"),
    unit("kW/m²", "W/m²", 1000.0, 0.0, "kw/m2"),
    unit("MJ/m²", "MJ/m²", 1.0, 0.0, "mj/m2 mjm-2"),
    unit("kJ/m²", "MJ/m²", 0.001, 0.0, "kj/m2"),
    unit("J/cm²", "MJ/m²", 0.01, 0.0, "j/cm2 jcm-2"),
    unit("Wh/m²", "MJ/m²", 0.0036, 0.0, "wh/m2"),
    unit("kWh/m²", "MJ/m²", 3.6, 0.0, "kwh/m2"),
    unit("µmol/m²/s", "µmol/m²/s", 1.0, 0.0, "umol/m2/s umol/m2s umol/s/m2 umolm-2s-1 umol"),
    unit("mol/m²/d", "mol/m²/d", 1.0, 0.0, "mol/m2/d mol/m2/day"),
];

impl Unit {
    pub fn to_base(&self, value: f64) -> f64 {
        value * self.scale + self.shift
    }

    pub fn of_base(&self, value: f64) -> f64 {
        (value - self.shift) / self.scale
    }
}

pub fn named(text: &str) -> Option<&'static Unit> {
    let plain = text
        .to_lowercase()
        .replace([' ', '^', '·'], "")
        .replace(['µ', 'μ'], "u")
        .replace('²', "2")
        .replace('³', "3")
        .replace('㎡', "m2")
        .replace('㎥', "m3")
        .replace('㎠', "cm2");
    UNITS.iter().find(|unit| unit.spellings.split(' ').any(|spelling| spelling == plain))
}

pub fn check_mapping(Mapping { metric, unit }: &Mapping) -> Result<(), Malformed> {
    if metric == IGNORE {
        return Ok(());
    }
    let Some(standard) = standard(metric) else {
        return Err(Malformed(format!(
            "{metric:?} is not a standard metric, such as air_temperature or relative_humidity, nor {IGNORE}"
        )));
    };
    match unit {
        Some(unit) if named(unit).is_none_or(|unit| unit.base != standard.unit) => {
            Err(Malformed(format!("{unit:?} is not a unit of {metric}")))
        }
        _ => Ok(()),
    }
}

//! A worksheet's cell as text. Its number format may hold its unit.

use std::sync::LazyLock;

use calamine::{Data, DataRef, ExcelDateTime, Style};
use chrono::{NaiveTime, SubsecRound};
use regex::{Captures, Regex};
use smartfarm_language::pattern;

use crate::readers::symbols::Font;

/// Whether a number is rounded and grouped as its format shows it, or has all its digits.
#[derive(Clone, Copy, PartialEq)]
pub enum Digits {
    Shown,
    Stored,
}

pub fn text(value: &DataRef<'_>, style: Option<&Style>, digits: Digits) -> String {
    let format = style.and_then(|style| style.number_format.as_ref());
    let code = format.map_or("", |own| &own.format_code);
    match value {
        DataRef::Float(value) => number(*value, code, digits),
        DataRef::DateTime(time) if shows_a_time(&marks(code)) => date_or_time(time),
        DataRef::DateTime(time) => number(time.as_f64(), code, digits),
        DataRef::Bool(value) => value.to_string().to_uppercase(),
        other => {
            let font = style.and_then(|style| style.font.as_ref()?.name.as_deref());
            Font::named(font.unwrap_or_default()).read(&Data::from(other.clone()).to_string())
        }
    }
}

/// Without what is quoted or in brackets, which is only shown.
fn marks(code: &str) -> String {
    code.replace("\\%", "").split(['"', '[', ']']).step_by(2).collect()
}

fn number(value: f64, code: &str, digits: Digits) -> String {
    let code = with_units_quoted(&code.replace("G/표준", "General"));
    let is_bare = code.is_empty() || code == "General" || code.chars().all(|c| "0#.%@".contains(c));
    let is_percentage = marks(&code).contains('%');
    let whole = if is_percentage { format!("{}%", rounded(value * 100.0)) } else { rounded(value) };
    let shown = |value| ssfmt::format_default(value, &code).ok().map(|text| text.trim().to_owned());
    let with_unit = match digits {
        _ if is_bare || (is_percentage && digits == Digits::Stored) => None,
        Digits::Shown => shown(value).zip(shown(value.abs())).map(|(own, unsigned)| {
            // Brackets or red alone would be lost on a reader of the text.
            let hides_minus = value < 0.0 && own.trim_matches(['(', ')']) == unsigned;
            let text = if hides_minus { format!("-{unsigned}") } else { own };
            with_what_is_hidden(text, &code, &whole)
        }),
        Digits::Stored => {
            shown(1.0).and_then(|text| Some(format!("{whole}{}", text.rsplit_once(['0', '1'])?.1)))
        }
    };
    with_unit.filter(|text| text.contains(|c: char| c.is_ascii_digit())).unwrap_or(whole)
}

/// The `m` of a bare `ppm` would be a month.
fn with_units_quoted(code: &str) -> String {
    static PARTS: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#""[^"]*"|\[[^\]]*\]|[\\_*].|general|e[+-]|(\p{L}+)"#));
    let quoted = |part: &Captures<'_>| match part.get(1) {
        Some(unit) => format!("\"{}\"", unit.as_str()),
        None => part[0].to_owned(),
    };
    PARTS.replace_all(code, quoted).into_owned()
}

/// A dose that rounds to nothing keeps its digits. ssfmt leaves out the unit after a fraction or an exponent.
fn with_what_is_hidden(text: String, code: &str, whole: &str) -> String {
    static ZERO: LazyLock<Regex> = LazyLock::new(|| pattern(r"^([^0-9-]*)-?0[.0]*%?([^0-9]*)$"));
    let text = ZERO.replace(&text, |found: &Captures<'_>| [&found[1], whole, &found[2]].concat());
    let unit = code.strip_suffix('"').and_then(|own| own.rsplit_once('"')).map(|(_, unit)| unit);
    let lost = unit.filter(|unit| !code.contains(';') && !text.contains(unit.trim()));
    format!("{text}{}", lost.unwrap_or_default())
}

/// calamine takes the letters of a unit for a date's, as in `0 ppm`, and those of Korean Excel's `G/표준`.
fn shows_a_time(marks: &str) -> bool {
    let before_fraction = marks.split("ss.0").next().unwrap_or(marks);
    !before_fraction.contains(['0', '#']) && !marks.contains("표준")
}

fn date_or_time(time: &ExcelDateTime) -> String {
    let seconds = (time.as_f64() * 86_400.0).round() as i64;
    if seconds >= 0 && (time.is_duration() || seconds < 86_400) {
        return format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    }
    match time.as_datetime().filter(|_| seconds > 0).map(|time| time.round_subsecs(0)) {
        Some(time) if time.time() == NaiveTime::MIN => time.date().to_string(),
        Some(time) => time.to_string(),
        None => rounded(time.as_f64()),
    }
}

/// To the 15 digits that Excel itself shows, so that 0.1 + 0.2 is 0.3.
fn rounded(value: f64) -> String {
    format!("{value:.14e}").parse().unwrap_or(value).to_string()
}

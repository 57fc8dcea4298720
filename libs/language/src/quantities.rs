//! Numbers and ranges with their units, however a manual or a grower writes them.

use std::ops::Range;
use std::sync::LazyLock;

use regex::{Captures, Regex};

/// Each unit's own name, and its spellings. A longer spelling stands before any that it starts with.
const UNITS: [(&str, &str); 35] = [
    ("°F", r"[°º˚] ?F\b|℉|(?i:deg(?:rees?|\.)?) ?F(?:ahrenheit)?\b|(?i:fahrenheit)|F\b"),
    (
        "°C",
        r"[°º˚⁰ᵒ] ?C|℃|[oO0] ?C\b|(?i:deg(?:rees?|\.)?) ?(?:C(?:elsius|entigrade)?\b)|(?i:celsius)|C\b|도씨?",
    ),
    ("°", r"[°º˚]|(?i:degrees?)\b"),
    ("%", r"[%％]|(?i:per ?cent)\b|퍼센트|프로"),
    ("ppm", r"(?i:ppm)|피피엠|[µμ]mol ?/ ?mol"),
    ("dS/m", r"(?i:ds ?/ ?m|ms ?/ ?cm|ds[·. ]?m|ms[·. ]?cm|mmhos?)"),
    ("kPa", r"(?i:kpa)"),
    ("lx", r"(?i:lux|lx)|[룩럭]스"),
    ("klx", r"(?i:klux|klx)"),
    ("mL", r"(?i:ml|cc|millilit(?:er|re)s?)(?-u:\b)|[㎖㏄]|밀리리터"),
    ("mg", r"(?i:mg|milligrams?)(?-u:\b)|㎎"),
    ("mm", r"(?i:mm|millimet(?:er|re)s?)(?-u:\b)|㎜|밀리미터"),
    ("cm", r"(?i:cm|centimet(?:er|re)s?)(?-u:\b)|㎝|센티(?:미터)?"),
    ("kg", r"(?i:kg|kilos?|kilograms?)(?-u:\b)|㎏|킬로(?:그램)?"),
    ("g", r"(?i:g|grams?)(?-u:\b)|그램"),
    ("L", r"(?i:l|lit(?:er|re)s?)(?-u:\b)|ℓ|리터"),
    ("m²", r"m[2²]|㎡"),
    ("m", r"(?:m|met(?:er|re)s?)(?-u:\b)|미터"),
    ("t", r"(?i:t|tons?|tonnes?)(?-u:\b)|톤"),
    ("ha", r"(?i:ha|hectares?)(?-u:\b)|헥타르"),
    ("a", r"a(?-u:\b)"),
    ("pyeong", r"평|pyeong"),
    ("mal", r"말"),
    ("fold", r"배액?|-?fold\b"),
    ("inch", r"(?i:inch(?:es)?)\b|인치"),
    ("foot", r"(?i:feet|foot|ft)\b"),
    ("lb", r"(?i:lbs?|pounds?)\b"),
    ("oz", r"(?i:oz|ounces?)\b"),
    ("gallon", r"(?i:gal|gallons?)\b"),
    ("minute", r"(?i:min|minutes?)\b|분"),
    ("hour", r"(?i:h|hrs?|hours?)\b|시간"),
    ("day", r"(?i:days?)\b|일"),
    ("week", r"(?i:weeks?)\b|주일|주간"),
    ("month", r"(?i:months?)\b|개월"),
    ("year", r"(?i:years?)\b|년"),
];

#[derive(Clone, Debug, PartialEq)]
pub struct Quantity {
    pub low: f64,
    /// The same as `low` unless it is a range.
    pub high: f64,
    /// As `UNITS` names it.
    pub unit: Option<&'static str>,
    pub span: Range<usize>,
}

struct Patterns {
    number: Regex,
    unit: Regex,
    joint: Regex,
}

static PATTERNS: LazyLock<Patterns> = LazyLock::new(|| {
    let compiled = |pattern: &str| Regex::new(pattern).expect("the patterns are valid");
    let units: Vec<String> = UNITS.iter().map(|(_, spellings)| format!("({spellings})")).collect();
    Patterns {
        number: compiled(
            r"(?<minus>(?:^|[\s(])[-−]|영하 ?)?(?<digits>[0-9]{1,3}(?:,[0-9]{3})+|[0-9]+(?:\.[0-9]+)?)(?<scale>[만천])?",
        ),
        unit: compiled(&format!("^[ -]?(?:{})", units.join("|"))),
        joint: compiled(r"^ ?(?:[-–—~∼～〜]|to|에서|내지) ?$"),
    }
});

/// In the order of the text. The digits in a name such as CO2 are none.
pub fn quantities(text: &str) -> Vec<Quantity> {
    let mut found: Vec<Quantity> = Vec::new();
    for number in PATTERNS.number.captures_iter(text) {
        let Some(mut next) = single(text, &number) else { continue };
        let Some(last) = found.last_mut() else {
            found.push(next);
            continue;
        };
        let digits_start = number.name("digits").map_or(0, |digits| digits.start());
        let Some(between) = text.get(last.span.end..digits_start) else { continue };
        // "2만5,000" is one number.
        if between.is_empty()
            && text[..digits_start].ends_with(['만', '천'])
            && last.low == last.high
        {
            let sum = last.low + next.low;
            *last = Quantity {
                low: sum,
                high: sum,
                unit: next.unit,
                span: last.span.start..next.span.end,
            };
            continue;
        }
        let is_between =
            between == " and " && text[..last.span.start].to_lowercase().ends_with("between ");
        let units_agree = last
            .unit
            .is_none_or(|unit| Some(unit) == next.unit || (unit == "°" && next.unit.is_some()));
        if last.low == last.high && units_agree && (is_between || PATTERNS.joint.is_match(between))
        {
            // The dash of "20 -25" is no minus, and in "2~3만" both are tens of thousands.
            next.high = if between.contains('-') { next.high.abs() } else { next.high };
            let scaled = Some(last.low * scale(&number)).filter(|scaled| *scaled < next.high);
            let first = scaled.unwrap_or(last.low);
            *last = Quantity {
                low: first.min(next.high),
                high: first.max(next.high),
                unit: next.unit,
                span: last.span.start..next.span.end,
            };
        } else {
            found.push(next);
        }
    }
    found
}

fn scale(number: &Captures<'_>) -> f64 {
    number.name("scale").map_or(1.0, |scale| if scale.as_str() == "만" { 1e4 } else { 1e3 })
}

fn single(text: &str, number: &Captures<'_>) -> Option<Quantity> {
    let (digits, end) = (number.name("digits")?, number.get_match().end());
    let before = &text[..digits.start()];
    if before.ends_with(|c: char| c.is_ascii_alphabetic())
        && !["pH", "PH", "ph", "EC", "ec"].iter().any(|name| before.ends_with(name))
    {
        return None;
    }
    let sign = if number.name("minus").is_some() { -1.0 } else { 1.0 };
    let value = sign * scale(number) * digits.as_str().replace(',', "").parse::<f64>().ok()?;
    let spelling = PATTERNS.unit.captures(&text[end..]).and_then(|found| {
        let unit = UNITS[found.iter().skip(1).position(|group| group.is_some())?].0;
        // After a space, one Korean syllable or the letter a is more often the start of the next word.
        let is_loose = found[0].starts_with(' ')
            && found[0].chars().count() == 2
            && (unit == "a" || found[0].ends_with(crate::is_hangul));
        // In "exercise 3-F" the letter is a label.
        let is_label = found[0].starts_with('-') && found[0].len() == 2;
        (!is_loose && !is_label).then(|| (unit, found[0].len()))
    });
    let span = digits.start()..end + spelling.map_or(0, |(_, length)| length);
    Some(Quantity { low: value, high: value, unit: spelling.map(|(unit, _)| unit), span })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_number_may_go_on_after_its_korean_scale() {
        assert_eq!(read("2만5,000Lux"), "25000..25000lx");
    }

    fn read(text: &str) -> String {
        let shown = |found: Quantity| {
            format!("{}..{}{}", found.low, found.high, found.unit.unwrap_or_default())
        };
        quantities(text).into_iter().map(shown).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn reads_ranges_signs_and_units_in_both_languages() {
        for (text, expected) in [
            ("between 58 and 68° F, or 14°C - 20 °C", "58..68°F 14..20°C"),
            ("18-24OC, 20 – 30 0C, 15 oC", "18..24°C 20..30°C 15..15°C"),
            ("낮 25∼27℃이고 밤 17도", "25..27°C 17..17°C"),
            ("-2℃, 영하 3도, 20 -25°", "-2..-2°C -3..-3°C 20..25°"),
            ("2~3만룩스, CO2 1,000ppm", "20000..30000lx 1000..1000ppm"),
            ("물 20ℓ에 10g을, 1000배액 300평", "20..20L 10..10g 1000..1000fold 300..300pyeong"),
            ("pH6.5 and 3 a day for 7-day spells", "6.5..6.5 3..3 7..7day"),
        ] {
            assert_eq!(read(text), expected, "{text}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn quantities_lie_in_order_within_their_text(text in "([0-9]|[-~ .,°C%a만도]|m2|to|between | and |\\PC){0,30}") {
            let found = quantities(&text);
            prop_assert!(found.iter().all(|one| one.low <= one.high && text.get(one.span.clone()).is_some()));
            prop_assert!(found.is_sorted_by(|a, b| a.span.end <= b.span.start));
        }
    }
}

//! Amounts, volumes and areas as growers write them.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use smartfarm_journal::{amount, figure};
use smartfarm_language::pattern;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sort {
    /// In grams.
    Mass,
    /// In litres.
    Volume,
    /// In square metres.
    Area,
    /// In parts of water.
    Dilution,
    /// "3 times" and "2배", which nobody means as a dilution.
    Count,
    Ppm,
    Percent,
}

/// A longer spelling stands before any that it starts with. A gallon and a fluid ounce are the American ones.
const UNITS: [(&str, Sort, f64); 20] = [
    (r"(?:fl\.? ?oz|fluid ounces?)", Sort::Volume, 0.029_573_5),
    (r"(?:ml|cc|millilit(?:er|re)s?)|[㎖㏄]|밀리(?:리터)?|미리|씨씨", Sort::Volume, 0.001),
    (r"(?:mg|milligrams?)|㎎", Sort::Mass, 0.001),
    (r"(?:kg|kilograms?|kilos?)|㎏|킬로(?:그램)?|키로", Sort::Mass, 1000.0),
    (r"(?:gallons?|gal)|갤런", Sort::Volume, 3.785_41),
    (r"(?:grams?|g)|그[램람]", Sort::Mass, 1.0),
    (r"(?:lbs?|pounds?)|파운드", Sort::Mass, 453.592),
    (r"(?:oz|ounces?)|온스", Sort::Mass, 28.349_5),
    (r"(?:lit(?:er|re)s?|l)|ℓ|리터", Sort::Volume, 1.0),
    // Of water.
    (r"톤|cubic met(?:er|re)s?|m[3³]", Sort::Volume, 1000.0),
    // The sprayer's, by which Korean labels go. The old measure had 18.
    (r"말|mal", Sort::Volume, 20.0),
    (r"(?:sq\.? ?ft|square f[eo]{2}t|ft[2²])", Sort::Area, 0.092_903),
    (r"m[2²]|㎡|sq\.? ?m|square met(?:er|re)s?|제곱미터|평방미터", Sort::Area, 1.0),
    (r"(?:ha|hectares?)|헥타르?", Sort::Area, 10_000.0),
    (r"(?:acres?|ac)|에이커", Sort::Area, 4_046.856),
    (r"평|pyeong", Sort::Area, 3.305_785),
    (r"ares?|a|아르", Sort::Area, 100.0),
    (r"배액?|-?fold|x|times", Sort::Dilution, 1.0),
    (r"ppm|피피엠", Sort::Ppm, 1.0),
    (r"%|percent|퍼센트|프로", Sort::Percent, 1.0),
];

#[derive(Clone, Debug, PartialEq)]
pub struct Measure {
    pub sort: Sort,
    /// In its sort's unit. The two are the same unless it is a range.
    pub values: [f64; 2],
    /// It stands after "per", or before 당.
    pub is_basis: bool,
    pub span: Range<usize>,
}

impl Measure {
    /// In the unit in which it is easiest to weigh out.
    pub fn shown(sort: Sort, values: [f64; 2]) -> String {
        let (scale, unit) = match sort {
            Sort::Mass if values[0] >= 1000.0 => (0.001, "kg"),
            Sort::Mass => (1.0, "g"),
            Sort::Volume if values[0] < 1.0 => (1000.0, "mL"),
            Sort::Volume => (1.0, "L"),
            _ => (1.0, "m²"),
        };
        let from = (values[0] != values[1]).then(|| format!("{}~", amount(values[0] * scale, "")));
        from.unwrap_or_default() + &amount(values[1] * scale, unit)
    }
}

/// "열다섯" and "half an".
fn spelled(words: &str) -> f64 {
    let worth = [("half", 0.5), ("반", 0.5), ("열", 10.0), ("스", 20.0), ("서른", 30.0)];
    let ones = ["한", "두", "세", "네", "다섯", "여섯", "일곱", "여덟", "아홉"]
        .into_iter()
        .zip((1..).map(f64::from));
    worth.into_iter().chain(ones).filter(|(word, _)| words.contains(word)).map(|(_, own)| own).sum()
}

/// With this sign in the place of each measure.
pub fn with_measures_as(text: &str, sign: &str) -> String {
    let mut outline = text.to_owned();
    measures(text).into_iter().rev().for_each(|own| outline.replace_range(own.span, sign));
    outline
}

/// In the order of the text.
pub fn measures(text: &str) -> Vec<Measure> {
    static MEASURE: LazyLock<Regex> = LazyLock::new(|| {
        let number = r"[1-9][0-9]{0,2}(?:,[0-9]{3})+(?:\.[0-9]+)?|[0-9]+(?:[.,][0-9]+)?|\B\.[0-9]+";
        let units = UNITS.map(|(spellings, ..)| format!("({spellings})")).join("|");
        pattern(&format!(
            r"(?<per>(?:\b(?:per|every|each|an?|to the) |/ ?))?(?:1 ?(?::|in|to|대) ?(?<parts>{number})(?-u:\b)|(?:(?:(?<low>{number}) ?(?:[~∼～–-]|to) ?)?(?<high>{number})|(?<native>\b(?:열|스[물무]|서른)? ?(?:한|두|세|네|다섯|여섯|일곱|여덟|아홉)|\b(?:열|스무|서른|반)|\bhalf(?: an?)?))?[ -]?(?:{units})(?<each> ?당| ?기준|에 )?)"
        ))
    });
    // The last dot of "for...500 L" is no decimal point. A space in its place keeps the spans.
    static LAST_DOT: LazyLock<Regex> = LazyLock::new(|| pattern(r"([.)])\.([0-9])"));
    let text = &*LAST_DOT.replace_all(text, "$1 $2");
    let measure = |found: regex::Captures<'_>| {
        let figure = |name: &str| figure(found.name(name)?.as_str());
        let (span, is_per) = (found.get_match().range(), found.name("per").is_some());
        let is_each = found.name("each").is_some_and(|own| !own.as_str().starts_with('에'));
        if let Some(parts) = figure("parts") {
            return (parts >= 10.0).then_some(Measure {
                sort: Sort::Dilution,
                values: [parts; 2],
                is_basis: false,
                span,
            });
        }
        let (at, unit) = (0..UNITS.len()).find_map(|at| Some((at, found.get(6 + at)?)))?;
        let is_in_word = unit.as_str().is_ascii()
            && text[unit.end()..].starts_with(|c: char| c.is_ascii_alphanumeric());
        let native = found.name("native").map(|own| spelled(own.as_str()));
        let high = figure("high")
            .or(native)
            .or((is_per || is_each).then_some(1.0))
            .filter(|own| *own > 0.0 && !is_in_word)?;
        // "20 g a litre" has no ares.
        if unit.as_str() == "a"
            && (figure("high").is_none()
                || text[..unit.start()].ends_with(' ')
                    && text[unit.end()..].starts_with(' ')
                    && high != 10.0)
        {
            return None;
        }
        let (_, sort, scale) = UNITS[at];
        let least_parts = match unit.as_str() {
            "배액" => 0.0,
            "times" if !text.contains("dilut") => 50.0,
            _ => 10.0,
        };
        let sort = if sort == Sort::Dilution && high < least_parts { Sort::Count } else { sort };
        let is_basis =
            is_each || (is_per && (figure("high").is_none() || !found["per"].starts_with('a')));
        // The article of "a 500 L tank" is no part of it.
        let span =
            found.name("per").filter(|_| !is_basis).map_or(span.start, |own| own.end())..span.end;
        Some(Measure {
            sort,
            values: [figure("low").unwrap_or(high), high].map(|own| own * scale),
            is_basis,
            span,
        })
    };
    let (mut all, mut from) = (Vec::new(), 0);
    while let Some(found) = MEASURE.captures_at(text, from) {
        let span = found.get_match().range();
        let own = measure(found);
        from = if own.is_some() {
            span.end
        } else {
            text.ceil_char_boundary(span.start + 1).max(
                text[span.start..]
                    .find(|c: char| !c.is_ascii_digit() && c != '.' && c != ',')
                    .map_or(text.len(), |at| span.start + at),
            )
        };
        all.extend(own);
    }
    all
}

//! What a dose is for. "20 kg" is a fair dressing for 10 a, and ruins one bed.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use smartfarm_schemas::api::{Kind, Source};

use crate::{Quantity, quantities};

const AMOUNTS: [&str; 9] = ["mL", "mg", "g", "kg", "L", "t", "lb", "oz", "gallon"];

static BASIS: LazyLock<Regex> = LazyLock::new(|| {
    let english = r"a|ares?|ha|hectares?|acres?|m[²2]|㎡|square (?:met(?:er|re)s?|f[eo]{2}t)|l|ℓ|lit(?:er|re)s?|gal(?:lons?)?|plants?|trees?|vines?|pots?|rows?|beds?|tanks?";
    let korean = "a|ha|평|㎡|m[²2]|l|ℓ|리터|말|주|포기|그루";
    let source = format!(
        r"(?i)(?:\bper |/ ?)(?:[0-9][0-9,.]* ?)?(?:{english}|{korean})(?:[^a-z가-힣]|$)|(?:물 ?)?(?:[0-9][0-9,.]* ?|한 ?)?(?:{korean}) ?(?:당|기준)|물 ?[0-9][0-9,.]* ?(?:{korean})|\bin [0-9][0-9,.]* ?(?:{english})\b"
    );
    Regex::new(&source).expect("the pattern is valid")
});

/// Where a quote gives an amount and not what it is for: the words in which its passage or its
/// headings last said that.
pub fn missing_basis(source: &Source, quote: Range<usize>) -> Option<String> {
    let (text, is_row) = (&source.text[quote.clone()], source.kind == Kind::Table);
    let header = source.text.lines().next().filter(|_| is_row).unwrap_or_default();
    let has_amount = quantities(text)
        .iter()
        .any(|found| found.unit.map_or(is_row, |unit| AMOUNTS.contains(&unit)));
    if !has_amount || BASIS.is_match(text) || BASIS.is_match(header) {
        return None;
    }
    let mut above =
        [&source.text[..quote.start]].into_iter().chain(source.trail().into_iter().rev());
    let (text, found) = above.find_map(|text| Some((text, BASIS.find_iter(text).last()?)))?;
    // "kg/10a" is told whole, since a table's cells have no unit of their own.
    let unit = text[..found.start()]
        .trim_end_matches(|c: char| c.is_ascii_alphabetic() || "㎏㎖ℓ".contains(c));
    let start = if found.as_str().starts_with('/') { unit.len() } else { found.start() };
    Some(
        text[start..found.end()]
            .trim_end_matches(|c: char| !c.is_alphanumeric() && c != '㎡')
            .to_owned(),
    )
}

/// Whether it gives an amount, and what that is for.
pub fn is_rate(text: &str) -> bool {
    let is_amount = |found: &Quantity| found.unit.is_some_and(|unit| AMOUNTS.contains(&unit));
    BASIS.is_match(text) && quantities(text).iter().any(is_amount)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_amount_is_a_rate_only_with_what_it_is_for() {
        for rate in ["Give 200 g per tree.", "Use 2 kg per row.", "한 그루당 200g을 준다."] {
            assert!(is_rate(rate), "{rate}");
        }
        assert!(!is_rate("Each tree bears 20 kg."));
    }
}

//! Columns that say whether other columns' values are good.

use std::sync::LazyLock;

use regex::Regex;
use smartfarm_language::pattern;

use crate::readings::layout::Layout;
use crate::readings::names::spaced;

/// What services and protocols write for a good value. Of two that are as common, the first counts.
const GOOD_CODES: [&str; 3] = ["0", "1", "192"];

static FLAG: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?<of>.*?) ?(\b(data )?(qc|quality|qual|flag|status)( (flag|code))?|(플래그|품질|상태)( ?코드)?|\bqc 플래그)$",
    )
});
static BAD: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(b|m|ng|bad\b.*|err(or)?|faulty?|fail(ed)?|invalid|suspect|missing|오류|불량|결측|고장)$",
    )
});

pub struct Quality {
    pub column: usize,
    pub covers: Vec<usize>,
    /// A bare "status" or "flag" may be a heater's, so only its words count.
    pub takes_codes: bool,
    /// The Korean weather service's 1 is an error, however common it is.
    is_zero_good: bool,
}

impl Quality {
    pub fn all_of(layout: &Layout) -> Vec<Self> {
        let words = Vec::from_iter(layout.headers.iter().map(|header| spaced(header)));
        let is_value = |at: &usize| layout.holds_values(*at) && !FLAG.is_match(&words[*at]);
        let values = Vec::from_iter((0..words.len()).filter(is_value));
        let read = |(column, own): (usize, &String)| {
            let of = FLAG.captures(own)?.name("of")?.as_str();
            let is_repeated = words.iter().filter(|other| *other == own).count() > 1;
            let is_named = |at: &&usize| format!("{} ", words[**at]).starts_with(&format!("{of} "));
            let nearest = values.iter().rev().filter(|at| **at < column).chain(&values);
            let covers = match of {
                "" if is_repeated => Vec::from_iter(nearest.take(1).copied()),
                "" => values.clone(),
                // "Air quality" is not the quality of "Air temperature".
                "air" | "water" => return None,
                _ => vec![*nearest.clone().find(is_named)?],
            };
            let is_vague =
                own.ends_with("status") || own.ends_with("상태") || (own == "flag" && !is_repeated);
            Some(Self {
                column,
                covers,
                takes_codes: !is_vague,
                is_zero_good: own.contains("플래그"),
            })
        };
        words.iter().enumerate().filter_map(read).collect()
    }

    /// For each of its cells, whether it marks a bad value.
    pub fn judge(&self, cells: &[&str]) -> Vec<bool> {
        let codes = || cells.iter().map(|cell| if cell.is_empty() { "0" } else { cell });
        let count = |good: &&str| codes().filter(|code| code == good).count();
        let good = GOOD_CODES.into_iter().rev().max_by_key(count).filter(|_| !self.is_zero_good);
        // A radio's quality runs up to 100 and may touch 0, but a flag has a few codes.
        let is_few = codes().all(|code| code.len() == 1 || code.parse::<u32>().is_err());
        let is_usual = |good: &str| count(&good) > if is_few { 0 } else { cells.len() / 2 };
        let has_codes = self.takes_codes && good.is_none_or(is_usual);
        let is_bad = |cell: &&str| match cell.parse::<u32>() {
            Ok(_) => has_codes && *cell != good.unwrap_or("0"),
            Err(_) => BAD.is_match(cell),
        };
        cells.iter().map(is_bad).collect()
    }
}

//! How headings are numbered, which says how deep they are.

use std::sync::LazyLock;

use regex::RegexSet;
use smartfarm_language::{Language, ends_sentence};

/// Outermost first. The Korean styles are those of official documents.
const NUMBERINGS: [&str; 13] = [
    r"^([ⅠⅡⅢⅣⅤⅥⅦⅧⅨⅩ]|제 ?\d+ ?장|(?i:chapter) \d)",
    r"^(\d{1,2}\.? \D|제 ?\d+ ?절)",
    r"^\d{1,2}\.\d{1,2}\.? \D",
    r"^\d{1,2}\.\d{1,2}\.\d{1,2}\.? \D",
    r"^\d{1,2}(\.\d{1,2}){3,}\.? \D",
    r"^[가나다라마바사아자차카타파하]\. ",
    r"^[□■❏❐❑❒◈▣◆]",
    r"^\d{1,2}\) ?\D",
    r"^[가나다라마바사아자차카타파하]\) ",
    r"^\(\d{1,2}\) ?\D",
    r"^\([가나다라마바사아자차카타파하]\)",
    r"^[①-⑳]",
    r"^\((?i:[ivx]{1,4})\)",
];

/// Lower is further out. Text with no number is the deepest of all.
pub fn depth(text: &str) -> u32 {
    static NUMBERING: LazyLock<RegexSet> =
        LazyLock::new(|| RegexSet::new(NUMBERINGS).expect("the patterns are valid"));
    NUMBERING.matches(text).iter().next().unwrap_or(NUMBERINGS.len()) as u32
}

pub fn is_numbered(text: &str) -> bool {
    (depth(text) as usize) < NUMBERINGS.len()
}

/// Korean documents often set a heading exactly like the text: it is a short, numbered phrase.
pub fn korean_heading_depth(text: &str) -> Option<u32> {
    let is_phrase = text.chars().count() <= 30
        && !text.contains([':', '\n'])
        && !ends_sentence(text)
        && Language::of(text) == Language::Korean;
    (is_phrase && is_numbered(text)).then(|| depth(text))
}

/// Whether its number is the first of a count.
pub fn is_first(text: &str) -> bool {
    let number = text.split(' ').next().unwrap_or_default();
    ["1", "가", "①", "i", "I"]
        .contains(&number.trim_matches(['(', ')', '.']).trim_start_matches('0'))
}

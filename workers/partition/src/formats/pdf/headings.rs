//! Tells headings from text, and ranks them by their type and their numbering.

use std::sync::LazyLock;

use regex::{Regex, RegexSet};
use smartfarm_language::{Language, ends_sentence};

use super::blocks::Body;
use super::lines::Line;

/// Outermost first. The Korean styles are those of official documents.
const NUMBERINGS: [&str; 10] = [
    r"^([ⅠⅡⅢⅣⅤⅥⅦⅧⅨⅩ]|제 ?\d+ ?장|(?i:chapter) \d)",
    r"^(\d{1,2}\.? \D|제 ?\d+ ?절)",
    r"^\d{1,2}\.\d{1,2}\.? \D",
    r"^\d{1,2}\.\d{1,2}\.\d{1,2}\.? \D",
    r"^[가나다라마바사아자차카타파하]\. ",
    r"^\d{1,2}\) ?\D",
    r"^[가나다라마바사아자차카타파하]\) ",
    r"^\(\d{1,2}\) ?\D",
    r"^\([가나다라마바사아자차카타파하]\)",
    r"^[①-⑳]",
];

pub fn is_caption(text: &str) -> bool {
    static CAPTION: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^[<\[(〈]? ?(?i:fig(ure|\.)?|table|photo|그림|표|사진) ?\d")
            .expect("the pattern is valid")
    });
    CAPTION.is_match(text)
}

/// A lower rank is further out.
pub fn rank(lines: &[Line], text: &str, body: &Body) -> Option<u32> {
    static NUMBERING: LazyLock<RegexSet> =
        LazyLock::new(|| RegexSet::new(NUMBERINGS).expect("the patterns are valid"));
    let length = text.chars().count();
    let letters = text.chars().filter(|c| c.is_alphabetic()).count();
    let reads_as_text = text.ends_with(['.', ',', ';'])
        || text.starts_with(char::is_lowercase)
        || text.contains("....");
    if lines.len() > 3 || length > 120 || letters < 2 || reads_as_text || is_caption(text) {
        return None;
    }
    let (size, is_bold) = (lines[0].size, lines.iter().all(|line| line.is_bold) && !body.is_bold);
    let numbering = NUMBERING.matches(text).iter().next();
    // Korean manuals often set their lower headings exactly like the text.
    let is_numbered_phrase = numbering.is_some()
        && Language::of(text) == Language::Korean
        && length <= 30
        && !text.contains(':')
        && !ends_sentence(text);
    let stands_out = size >= body.size * 1.12
        || (size >= body.size * 0.95 && lines.len() <= 2 && (is_bold || is_numbered_phrase));
    let smallness = 1000 - (size * 2.0).round().min(1000.0) as u32;
    stands_out.then(|| smallness * 100 + numbering.unwrap_or(NUMBERINGS.len()) as u32)
}

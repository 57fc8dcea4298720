//! Tells headings from text, and ranks them by their type and their numbering.

use smartfarm_language::{is_caption, is_hangul};

use super::blocks::Body;
use super::lines::Line;
use crate::numbering;

/// A lower rank is further out.
pub fn rank(lines: &[Line], text: &str, body: &Body) -> Option<u32> {
    let length = text.chars().count();
    // Symbol fonts draw their pictures as single letters.
    let has_a_word = text.contains(is_hangul)
        || text.split(|c: char| !c.is_alphabetic()).any(|word| word.len() > 1);
    let reads_as_text = text.ends_with(['.', ',', ';', '!'])
        || text.starts_with(char::is_lowercase)
        || text.starts_with(['•', '-']);
    if lines.len() > 3 || length > 120 || !has_a_word || reads_as_text || is_caption(text) {
        return None;
    }
    let (size, is_bold) = (lines[0].size, lines.iter().all(|line| body.is_bold(line)));
    let is_numbered_phrase = numbering::korean_heading_depth(text).is_some();
    let stands_out = size >= body.size * 1.12
        || (size >= body.size * 0.88 && lines.len() <= 2 && (is_bold || is_numbered_phrase));
    let smallness = 1000 - (size * 2.0).round().min(1000.0) as u32;
    stands_out.then(|| smallness * 100 + numbering::depth(text))
}

//! What has been understood of a question is overwritten with spaces.

use regex::Regex;

/// Blanks out every match, so that what is left can be counted and no offset moves. Returns where the first was.
pub fn take(text: &mut String, words: &Regex) -> Option<usize> {
    let spans: Vec<_> = words.find_iter(text).map(|found| found.range()).collect();
    let first = spans.first()?.start;
    spans.into_iter().for_each(|span| blank(text, span));
    Some(first)
}

pub fn blank(text: &mut String, span: std::ops::Range<usize>) {
    text.replace_range(span.clone(), &" ".repeat(span.len()));
}

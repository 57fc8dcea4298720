//! Lines into blocks that stand together on the page, and blocks into paragraphs.

use std::collections::BTreeMap;

use hayro_interpret::kurbo::Rect;
use smartfarm_language::{ends_sentence, is_hangul};

use super::Sheet;
use super::lines::Line;
use crate::formats::plain::starts_list_item;

/// How a document sets its ordinary text.
pub struct Body {
    pub size: f64,
    pub is_bold: bool,
    /// From one baseline to the next, in ems.
    leading: f64,
    /// Whether a line that breaks between words keeps its space. If so, a Korean line with none broke inside a word.
    keeps_spaces: bool,
}

impl Body {
    pub fn of(sheets: &[Sheet]) -> Self {
        let lines = || sheets.iter().flat_map(|sheet| &sheet.lines);
        let length = |line: &Line| line.cells.iter().map(String::len).sum::<usize>();
        let pairs = sheets.iter().flat_map(|sheet| sheet.lines.windows(2));
        let steps = pairs
            .map(|pair| ((pair[1].baseline - pair[0].baseline) / pair[0].size, length(&pair[0])));
        let korean =
            || lines().filter(|line| line.cells[line.cells.len() - 1].ends_with(is_hangul));
        Self {
            size: commonest(lines().map(|line| (line.size, length(line)))).unwrap_or(10.0),
            is_bold: lines().filter(|line| line.is_bold).count() * 2 > lines().count(),
            leading: commonest(steps.filter(|(step, _)| (0.9..2.6).contains(step))).unwrap_or(1.2),
            keeps_spaces: korean().filter(|line| line.ends_in_space).count() * 10
                > korean().count(),
        }
    }

    /// Adds the text of the next line to a paragraph whose last line is `last`.
    pub fn append(&self, text: &mut String, last: &Line, next: &str) {
        let is_broken_word = text
            .strip_suffix(['-', '\u{2010}'])
            .is_some_and(|word| word.ends_with(char::is_alphanumeric));
        let syllable_break = text.ends_with(|c: char| is_hangul(c) || c.is_ascii_digit())
            && next.starts_with(is_hangul);
        if is_broken_word {
            // "mid- or late" is rare, "venti-lators" common, and a compound reads well enough either way.
            if next.starts_with(char::is_lowercase)
                && text[..text.len() - 1].ends_with(char::is_alphabetic)
            {
                text.pop();
            }
        } else if !(text.ends_with('\u{ad}')
            || (syllable_break && self.keeps_spaces && !last.ends_in_space))
        {
            text.push(' ');
        }
        text.push_str(next);
    }

    pub fn join(&self, lines: &[Line]) -> String {
        let mut text = lines.first().map(Line::text).unwrap_or_default();
        lines.windows(2).for_each(|pair| self.append(&mut text, &pair[0], &pair[1].text()));
        text
    }
}

/// The value, to a tenth, with the most weight.
fn commonest(weighted: impl Iterator<Item = (f64, usize)>) -> Option<f64> {
    let mut totals: BTreeMap<i64, usize> = BTreeMap::new();
    weighted.for_each(|(value, weight)| {
        *totals.entry((value * 10.0).round() as i64).or_default() += weight
    });
    totals.into_iter().max_by_key(|(_, total)| *total).map(|(tenths, _)| tenths as f64 / 10.0)
}

pub struct Block {
    pub bounds: Rect,
    pub lines: Vec<Line>,
}

pub fn group(lines: Vec<Line>, body: &Body) -> Vec<Block> {
    const LOOK_BACK: usize = 8;
    let mut blocks: Vec<Block> = Vec::new();
    for line in lines {
        let continues = |block: &&mut Block| {
            let last = &block.lines[block.lines.len() - 1];
            let step = (line.baseline - last.baseline) / last.size;
            let overlaps = line.left < last.right + line.size && last.left < line.right + line.size;
            (0.5..(body.leading * 1.2).max(1.45)).contains(&step)
                && overlaps
                && (line.size / last.size - 1.0).abs() < 0.08
        };
        match blocks.iter_mut().rev().take(LOOK_BACK).find(continues) {
            Some(block) => {
                block.bounds = block.bounds.union(line.bounds());
                block.lines.push(line);
            }
            None => blocks.push(Block { bounds: line.bounds(), lines: vec![line] }),
        }
    }
    blocks
}

impl Block {
    /// Runs of rows, and paragraphs.
    pub fn paragraphs(&self) -> impl Iterator<Item = &[Line]> {
        self.lines.chunk_by(|above, line| match (above.is_row(), line.is_row()) {
            (false, false) => self.runs_on(above, line),
            (above, line) => above && line,
        })
    }

    /// Whether the next word had no room on this line.
    pub fn is_full(&self, line: &Line, next: &str) -> bool {
        let next_word = next.split(' ').next().unwrap_or_default();
        let ems: f64 = next_word.chars().map(|c| if is_hangul(c) { 1.0 } else { 0.6 }).sum();
        self.bounds.x1 - line.right < (ems + 1.5) * line.size
    }

    fn runs_on(&self, above: &Line, line: &Line) -> bool {
        let (before, text) = (above.text(), line.text());
        // A line may start with the 다. that ends a Korean sentence, which is also a list's third marker.
        let is_last_syllable = text.starts_with("다.")
            && before.ends_with(is_hangul)
            && !above.ends_in_space
            && self.is_full(above, "");
        if starts_list_item(&text) && !is_last_syllable {
            return false;
        }
        if text.starts_with(char::is_lowercase) && !ends_sentence(&before) {
            return true;
        }
        let is_indented = line.left - above.left > 0.6 * line.size && ends_sentence(&before);
        above.is_bold == line.is_bold && !is_indented && self.is_full(above, &text)
    }
}

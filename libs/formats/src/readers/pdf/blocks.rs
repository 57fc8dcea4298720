//! Lines into blocks that stand together on the page, and blocks into paragraphs.

use std::collections::{BTreeMap, HashSet};
use std::sync::LazyLock;

use hayro_interpret::kurbo::Rect;
use regex::Regex;
use smartfarm_language::{ends_sentence, is_hangul, starts_list_item};

use super::Sheet;
use super::lines::Line;
use crate::readers::spacing::Spacing;

/// How a document sets its ordinary text.
pub struct Body {
    pub size: f64,
    weight: f64,
    /// From one baseline to the next, in ems.
    leading: f64,
    /// Whether a line that breaks between words keeps its space. If so, a Korean line with none broke inside a word.
    keeps_spaces: bool,
    /// For where it does not.
    spacing: Spacing,
    /// Tells the hyphen of "well-drained" from that of "venti-lators".
    words: HashSet<String>,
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
        let keeps_spaces =
            korean().filter(|line| line.ends_in_space).count() * 10 > korean().count();
        let unspaced = lines().filter(|_| !keeps_spaces).flat_map(|line| &line.cells);
        Self {
            size: commonest(lines().map(|line| (line.size, length(line)))).unwrap_or(10.0),
            weight: commonest(lines().map(|line| (line.weight * 100.0, length(line))))
                .unwrap_or(0.0)
                / 100.0,
            words: lines()
                .flat_map(|line| &line.cells)
                .flat_map(|cell| whole_words(cell))
                .collect(),
            leading: commonest(steps.filter(|(step, _)| (0.9..2.6).contains(step))).unwrap_or(1.2),
            keeps_spaces,
            spacing: Spacing::of(&Vec::from_iter(unspaced.map(String::as_str))),
        }
    }

    pub fn is_bold(&self, line: &Line) -> bool {
        self.weight > 0.0 && line.weight > 1.25 * self.weight
    }

    /// Adds the text of the next line to a paragraph whose last line is `last`.
    pub fn append(&self, text: &mut String, last: &Line, next: &str) {
        let breaks_syllables = text.ends_with(|c: char| is_hangul(c) || c.is_ascii_digit())
            && next.starts_with(is_hangul);
        match text.strip_suffix(HYPHENS).filter(|start| start.ends_with(char::is_alphanumeric)) {
            Some(start) if self.is_one_word(start, next) => drop(text.pop()),
            Some(_) => {}
            None if text.ends_with('\u{ad}')
                || self.spacing.is_inside_word(text, next)
                || (breaks_syllables && self.keeps_spaces && !last.ends_in_space) => {}
            None => text.push(' '),
        }
        text.push_str(next);
    }

    fn is_one_word(&self, start: &str, next: &str) -> bool {
        let head =
            start.rsplit(|c: char| !c.is_alphabetic()).next().unwrap_or_default().to_lowercase();
        let tail = next.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
        !head.is_empty()
            && tail.starts_with(char::is_lowercase)
            && (self.words.contains(&format!("{head}{tail}")) || !self.words.contains(&head))
    }

    pub fn join(&self, lines: &[Line]) -> String {
        let mut text = lines.first().map(Line::text).unwrap_or_default();
        lines.windows(2).for_each(|pair| self.append(&mut text, &pair[0], &pair[1].text()));
        text
    }
}

const HYPHENS: [char; 2] = ['-', '\u{2010}'];

/// A line's Latin words, but for one that its end cuts short.
fn whole_words(line: &str) -> impl Iterator<Item = String> {
    let whole =
        line.strip_suffix(HYPHENS).map_or(line, |cut| cut.trim_end_matches(char::is_alphabetic));
    whole
        .split(|c: char| !c.is_ascii_alphabetic())
        .filter(|word| word.len() > 2)
        .map(str::to_lowercase)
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
    pub fn paragraphs<'a>(&'a self, body: &'a Body) -> impl Iterator<Item = &'a [Line]> {
        self.lines.chunk_by(|above, line| match (above.is_row(), line.is_row()) {
            (false, false) => self.runs_on(above, line, body),
            (above, line) => above && line,
        })
    }

    /// Whether the next word had no room on this line.
    pub fn is_full(&self, line: &Line, next: &str) -> bool {
        let next_word = next.split(' ').next().unwrap_or_default();
        let ems: f64 = next_word.chars().map(|c| if is_hangul(c) { 1.0 } else { 0.6 }).sum();
        self.bounds.x1 - line.right < (ems + 1.5) * line.size
    }

    fn runs_on(&self, above: &Line, line: &Line, body: &Body) -> bool {
        let (before, text) = (above.text(), line.text());
        // A line may start with the 다. that ends a Korean sentence, which is also a list's third marker.
        let is_last_syllable = text.starts_with("다.")
            && before.ends_with(is_hangul)
            && !above.ends_in_space
            && self.is_full(above, "");
        if (starts_list_item(&text) && !is_last_syllable)
            || (body.is_bold(line) && starts_with_section_number(&text))
        {
            return false;
        }
        if text.starts_with(char::is_lowercase) && !ends_sentence(&before) {
            return true;
        }
        let is_indented = line.left - above.left > 0.6 * line.size && ends_sentence(&before);
        // Beside a picture no line is full, but a comma or a short last word still calls for more.
        let calls_for_more = before.ends_with(',')
            || before.rsplit(' ').next().is_some_and(|word| {
                word.len() <= 4
                    && word.bytes().all(|byte| byte.is_ascii_lowercase())
                    && before.len() > 20
            });
        body.is_bold(above) == body.is_bold(line)
            && !is_indented
            && (calls_for_more || self.is_full(above, &text))
    }
}

/// As "3.2 Soil" does.
pub fn starts_with_section_number(text: &str) -> bool {
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^\d{1,2}(\.\d{1,2})+\.? \p{Lu}").expect("the pattern is valid")
    });
    NUMBER.is_match(text)
}

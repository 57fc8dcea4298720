//! Glyphs into lines. Distances are in ems, so that they hold for any size of type.

use hayro_interpret::kurbo::Rect;
use smartfarm_language::{is_hangul, starts_list_item};

use super::ink::Glyph;
use crate::readers::blocks::is_picture_caption;
use crate::readers::mark_superscript;

const WORD_GAP: f64 = 0.15;
/// Hangul is often set with room between syllables.
const HANGUL_WORD_GAP: f64 = 0.3;
const CELL_GAP: f64 = 1.2;
/// Justification stretches real spaces, so a gap that holds one must be wider to part two cells.
const SPACED_CELL_GAP: f64 = 2.6;

#[derive(Clone, Debug)]
pub struct Line {
    /// More than one where wide gaps make the line a row of a table with no rules.
    pub cells: Vec<String>,
    pub left: f64,
    pub right: f64,
    pub baseline: f64,
    pub size: f64,
    /// The stroke thickness that most of its letters reach.
    pub weight: f64,
    /// Tells a break between two Korean words from a break inside one.
    pub ends_in_space: bool,
}

impl Line {
    pub fn text(&self) -> String {
        self.cells.join(" ")
    }

    pub fn is_row(&self) -> bool {
        self.cells.len() > 1
    }

    pub fn bounds(&self) -> Rect {
        Rect::new(
            self.left,
            self.baseline - 0.7 * self.size,
            self.right,
            self.baseline + 0.1 * self.size,
        )
    }

    fn is_prose(&self) -> bool {
        self.right - self.left > 12.0 * self.size && self.cells[0].split(' ').count() >= 4
    }

    fn shares_baseline(&self, baseline: f64, size: f64) -> bool {
        (self.baseline - baseline).abs() < 0.6 * self.size.max(size)
    }
}

/// In the order in which they were drawn.
pub fn assemble(glyphs: &[Glyph]) -> Vec<Line> {
    let mut lines: Vec<Line> = Vec::new();
    for fragment in fragments(glyphs) {
        let Some(line) =
            lines.last_mut().filter(|line| line.shares_baseline(fragment.baseline, fragment.size))
        else {
            lines.push(fragment);
            continue;
        };
        let is_next_caption =
            is_picture_caption(&line.cells[0]) && is_picture_caption(&fragment.cells[0]);
        if fragment.left < line.right || is_next_caption || (line.is_prose() && fragment.is_prose())
        {
            lines.push(fragment);
        } else if !line.is_row() && is_marker(&line.cells[0]) {
            *line = Line {
                cells: vec![format!("{} {}", line.cells[0], fragment.cells[0])],
                left: line.left,
                ..fragment
            };
        } else {
            line.cells.extend(fragment.cells);
            (line.right, line.ends_in_space) = (fragment.right, fragment.ends_in_space);
        }
    }
    lines
}

/// A bullet, or the number of an item or section, that a tab parts from its text.
fn is_marker(text: &str) -> bool {
    let is_section_number =
        text.split('.').count() > 2 && text.chars().all(|c| c.is_ascii_digit() || c == '.');
    let is_bullet = text.chars().count() == 1 && !text.starts_with(char::is_alphanumeric);
    is_bullet
        || is_section_number
        || (text.chars().count() <= 4 && starts_list_item(&format!("{text} ")))
}

/// Runs of glyphs with no wide gap.
fn fragments(glyphs: &[Glyph]) -> Vec<Line> {
    let mut fragments: Vec<Line> = Vec::new();
    let mut members: Vec<&Glyph> = Vec::new();
    for glyph in glyphs {
        let open =
            fragments.last_mut().filter(|line| line.shares_baseline(glyph.origin.y, glyph.size));
        if glyph.text.trim().is_empty() {
            open.into_iter().for_each(|line| line.ends_in_space = true);
            continue;
        }
        let continued =
            open.map(|line| ((glyph.origin.x - line.right) / line.size.max(glyph.size), line));
        match continued.filter(|(gap, line)| {
            (-1.0..if line.ends_in_space { SPACED_CELL_GAP } else { CELL_GAP }).contains(gap)
        }) {
            Some((gap, line)) => {
                let in_hangul =
                    glyph.text.starts_with(is_hangul) || line.cells[0].ends_with(is_hangul);
                if line.ends_in_space || gap > if in_hangul { HANGUL_WORD_GAP } else { WORD_GAP } {
                    line.cells[0].push(' ');
                }
                let is_raised = glyph.size < 0.85 * line.size
                    && line.baseline - glyph.origin.y > 0.2 * line.size;
                if is_raised
                    && glyph.text.starts_with(char::is_numeric)
                    && members.last().is_some_and(|last| last.size > glyph.size)
                {
                    mark_superscript(&mut line.cells[0]);
                }
                line.cells[0].push_str(&glyph.text);
                (line.right, line.ends_in_space) = (glyph.origin.x + glyph.width, false);
            }
            None => {
                settle_style(fragments.last_mut(), &mut members);
                fragments.push(Line {
                    cells: vec![glyph.text.clone()],
                    left: glyph.origin.x,
                    right: glyph.origin.x + glyph.width,
                    baseline: glyph.origin.y,
                    size: glyph.size,
                    weight: 0.0,
                    ends_in_space: false,
                });
            }
        }
        members.push(glyph);
    }
    settle_style(fragments.last_mut(), &mut members);
    fragments
}

/// A line is styled as most of its glyphs are, whatever bullet or superscript it holds.
fn settle_style(line: Option<&mut Line>, members: &mut Vec<&Glyph>) {
    members.sort_by(|a, b| a.size.total_cmp(&b.size));
    if let (Some(line), Some(median)) = (line, members.get(members.len() / 2)) {
        (line.size, line.baseline) = (median.size, median.origin.y);
        let mut weights: Vec<f64> =
            members.iter().map(|glyph| glyph.weight).filter(|weight| *weight > 0.0).collect();
        weights.sort_by(f64::total_cmp);
        line.weight = weights.get(weights.len() / 4).copied().unwrap_or(0.0);
    }
    members.clear();
}

//! Headings in text that has no type to show them: short lines between finished sentences.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;
use smartfarm_language::{
    Glossary, Language, Marker, ends_sentence, is_caption, pattern, sentences, starts_list_item,
};
use smartfarm_schemas::log::EntityKind;

use super::lines::{NARROWEST_COLUMN, columns, runs_on};
use super::{is_filled, underline};
use crate::numbering;

const WIDEST_HEADING: usize = 60;
/// A Korean line of more words is more likely a piece of a sentence.
const MOST_KOREAN_WORDS: usize = 5;
/// More short lines than this in a row are a list, or the cells of a table.
const MOST_HEADINGS_IN_A_ROW: usize = 3;
/// Underlined headings have the ranks before this.
pub const FIRST_UNMARKED: u32 = 2;

/// A warning is often set in bold and with no full stop, and has to be quoted.
static FORBIDS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)^(?:do not|don['’]t|never|must not) |(?:금지|말 ?것|마세요|마십시오|마시오)!?$")
});

/// A heading ends the last one of its own style, and otherwise stands under those that are open.
#[derive(Clone, Copy, PartialEq)]
enum Style {
    Crop,
    Numbered(u32),
    /// It stands right above other headings, or above a count that begins.
    Group,
    /// A disease or pest, or what stands in a row with those.
    Subject,
    Paragraph,
    /// It recurs, as "Symptoms" does.
    Aspect,
}

#[derive(Default)]
struct Open(Vec<Style>);

impl Open {
    fn rank(&mut self, style: Style, line: &str) -> u32 {
        let is_ended = |open: &Style| match (style, *open) {
            (own, other) if own == other => true,
            (Style::Numbered(0), _) => true,
            // A count that begins here is inside what is open, whichever style is usually the outer.
            (Style::Numbered(own), Style::Numbered(other)) => {
                own < other && !self.0.contains(&style) && (own == 1 || !numbering::is_first(line))
            }
            (Style::Numbered(1), Style::Subject) => {
                !self.0.contains(&style) && !numbering::is_first(line)
            }
            (Style::Crop, other) => !matches!(other, Style::Numbered(_)),
            (Style::Aspect, _) => false,
            (Style::Subject, Style::Group) => self.0.last() == Some(&Style::Group),
            (_, other) => matches!(other, Style::Paragraph | Style::Aspect),
        };
        let kept = self.0.iter().position(is_ended).unwrap_or(self.0.len());
        self.0.truncate(kept);
        self.0.push(style);
        // The outline may put one between.
        FIRST_UNMARKED + 2 * kept as u32
    }

    /// Where a pest's name stood right above its text, so will the next one's, though the glossary lacks it.
    fn is_flat(&self) -> bool {
        self.0.last() == Some(&Style::Subject)
    }
}

pub fn ranks(lines: &[&str]) -> Vec<Option<u32>> {
    let filled = Vec::from_iter((0..lines.len()).filter(|at| is_filled(lines[*at])));
    let unnumbered = |line: &str| line.replace(|c: char| c.is_ascii_digit(), "");
    let mut counts: HashMap<String, usize> = HashMap::new();
    lines.iter().for_each(|line| *counts.entry(unnumbered(line)).or_default() += 1);
    let recurs = |line: &str| counts[&unnumbered(line)] > 1;
    let is_phrase = Vec::from_iter(lines.iter().map(|line| is_phrase(line)));
    let stands_out = |at: &usize| {
        let is_name = numbering::is_numbered(lines[*at]) && !is_wordy(lines[*at]);
        let goes_on = |next: &&str| next.starts_with(char::is_lowercase) && !next.starts_with("pH");
        is_phrase[*at]
            && !lines.get(at + 1).is_some_and(goes_on)
            && (is_name || !runs_on(lines, *at))
    };
    let heads_count = |at: usize| {
        let next = (at + 1..lines.len()).find(stands_out);
        next.is_some_and(|next| {
            numbering::depth(lines[next]) > 1 && numbering::is_first(lines[next])
        })
    };
    let (mut ranks, mut open) = (vec![None; lines.len()], Open::default());
    for run in filled.chunk_by(|a, b| stands_out(a) && stands_out(b)) {
        let has_text = run.last() != filled.last();
        let may_head = stands_out(&run[0]) && has_text && stands_apart(lines, run);
        for (place, at) in run.iter().enumerate() {
            let (line, next) = (lines[*at], run.get(place + 1).map(|next| lines[*next]));
            let underlined = lines.get(at + 1).and_then(|next| underline(next));
            if underlined.is_some() && (*at == 0 || !is_filled(lines[at - 1])) {
                (ranks[*at], open) = (underlined, Open::default());
                continue;
            }
            if !may_head {
                continue;
            }
            let is_sibling =
                |other: &usize| other != at && Marker::of(lines[*other]) == Marker::of(line);
            let glossary = Glossary::built_in();
            let names_trouble = glossary.trouble_in(line).is_some();
            let is_crop =
                glossary.entity_of_heading(line).is_some_and(|own| own.kind == EntityKind::Crop);
            let style = match numbering::is_numbered(line) {
                // Numbered phrases with no text between them are a list.
                true if starts_list_item(line) && run.iter().any(is_sibling) => continue,
                // A chapter's name that recurs heads a page.
                true if recurs(line) && numbering::depth(line) <= 1 && !starts_list_item(line) => {
                    continue;
                }
                true => Style::Numbered(numbering::depth(line)),
                false if run.len() > MOST_HEADINGS_IN_A_ROW && next.is_some() => continue,
                false if run.len() > MOST_HEADINGS_IN_A_ROW && !names_trouble => continue,
                false if is_crop => Style::Crop,
                false if names_trouble => Style::Subject,
                false if recurs(line) => Style::Aspect,
                false if open.is_flat() => Style::Subject,
                false if next.is_some_and(recurs) => Style::Subject,
                false if next.is_none() && !heads_count(*at) => Style::Paragraph,
                false if open.0.contains(&Style::Subject) => Style::Subject,
                false => Style::Group,
            };
            ranks[*at] = Some(open.rank(style, line));
        }
    }
    ranks
}

/// Whether what stands before these lines has ended.
fn stands_apart(lines: &[&str], run: &[usize]) -> bool {
    let Some(at) = run[0].checked_sub(1) else { return true };
    let before = lines[at];
    let has_ended = !is_filled(before)
        || ends_sentence(before)
        || starts_list_item(before)
        || is_caption(before)
        || numbering::is_numbered(lines[run[0]]);
    // A picture's credit or a table's last cell ends in no full stop.
    let is_above_prose = || {
        let after = run[run.len() - 1] + 1;
        after < lines.len() && runs_on(lines, after) && columns(before) < 2 * NARROWEST_COLUMN
    };
    !before.ends_with(':') && (has_ended || (!runs_on(lines, at) && is_above_prose()))
}

/// A gloss in brackets does not count.
fn is_wordy(line: &str) -> bool {
    let name = line.trim_start_matches('(').split('(').next().unwrap_or_default();
    let name = if line.ends_with(')') { name } else { line };
    Language::of(name) == Language::Korean && name.split(' ').count() > MOST_KOREAN_WORDS
}

pub fn is_phrase(line: &str) -> bool {
    let is_numbered = numbering::is_numbered(line);
    let name = line.rsplit_once('(').filter(|_| line.ends_with(')')).map_or(line, |(name, _)| name);
    if columns(name) > WIDEST_HEADING || columns(line) > 2 * WIDEST_HEADING {
        return false;
    }
    let mut words = line.split(' ').skip(usize::from(is_numbered));
    let has_figure = words.any(|word| word.starts_with(|c: char| c.is_ascii_digit()));
    let is_item = matches!(Marker::of(line), Some(Marker::Bullet(_))) && !is_numbered;
    let reads_as_text = ends_sentence(line)
        || sentences(name).len() > 1
        || line.ends_with([',', ';'])
        || line.contains([':', '\t', '|'])
        || line.starts_with(char::is_lowercase)
        || FORBIDS.is_match(line)
        || (is_wordy(line) && (!is_numbered || line.contains(',')));
    line.chars().filter(|c| c.is_alphabetic()).count() > 1
        && !(has_figure || is_item || reads_as_text || is_caption(line))
}

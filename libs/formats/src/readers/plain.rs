//! Plain text. Its headings are underlined, or are short lines between finished sentences.

use std::collections::HashMap;

use smartfarm_language::{
    Glossary, Marker, clean, ends_sentence, is_caption, is_hangul, starts_list_item,
};
use smartfarm_schemas::log::EntityKind;

use super::numbering;
use crate::document::{Document, Unreadable};
use crate::outline::Outline;

/// Editors wrap within these columns. A shorter line was ended on purpose, and a longer one is a paragraph.
const WRAPPED_COLUMNS: std::ops::RangeInclusive<usize> = 45..=140;
const NARROWEST_COLUMN: usize = 24;
const WIDEST_HEADING: usize = 60;
/// More short lines than this in a row are a list, or the cells of a table.
const MOST_HEADINGS_IN_A_ROW: usize = 3;

// Ranks of headings. Underlined ones come before these, and numbered ones between the second and third.
const OF_CROP: u32 = 2;
const OF_SUBJECT: u32 = 3;
const OF_PARAGRAPH: u32 = 40;
const RECURRING: u32 = 41;

pub fn read(text: &str) -> Result<Document, Unreadable> {
    let lines = Vec::from_iter(text.lines().map(str::trim));
    let (ranks, mut outline, mut at) = (heading_ranks(&lines), Outline::default(), 0);
    while at < lines.len() {
        let rows = lines[at..].iter().take_while(|line| is_row(line)).count();
        let is_text = |at: &usize| ranks[*at].is_none() && is_filled(lines[*at]);
        let length = match ranks[at] {
            Some(rank) => {
                if outline.is_empty() && rank < OF_CROP {
                    outline.title(lines[at]);
                }
                outline.heading(rank, lines[at]);
                1
            }
            None if rows > 1 => {
                let cells = |row: &&str| row.split('\t').map(str::to_owned).collect();
                outline.table(&Vec::from_iter(lines[at..at + rows].iter().map(cells)));
                rows
            }
            None => {
                let is_prose =
                    |next: &usize| is_text(next) && (*next == at || !is_row(lines[*next]));
                let length = (at..lines.len()).take_while(is_prose).count();
                outline.text(&unwrap_lines(&lines[at..at + length].join("\n")));
                length.max(1)
            }
        };
        at += length;
    }
    outline.finish()
}

fn underline(line: &str) -> Option<u32> {
    let is_of = |mark| line.len() >= 3 && line.chars().all(|c| c == mark);
    ['=', '-'].into_iter().position(is_of).map(|rank| rank as u32)
}

/// A word processor puts a tab after a list's marker too.
fn is_row(line: &str) -> bool {
    line.contains('\t') && !starts_list_item(line)
}

fn is_filled(line: &str) -> bool {
    !line.is_empty() && underline(line).is_none()
}

fn columns(line: &str) -> usize {
    line.chars().map(|c| if is_hangul(c) { 2 } else { 1 }).sum()
}

fn is_phrase(line: &str) -> bool {
    let is_numbered = numbering::is_numbered(line);
    let has_figure = line
        .split(' ')
        .skip(usize::from(is_numbered))
        .any(|word| word.starts_with(|c: char| c.is_ascii_digit()));
    let is_item = matches!(Marker::of(line), Some(Marker::Bullet(_))) && !is_numbered;
    let reads_as_text = ends_sentence(line)
        || line.ends_with([',', ';'])
        || line.contains([':', '\t', '|'])
        || line.starts_with(char::is_lowercase);
    line.chars().filter(|c| c.is_alphabetic()).count() > 1
        && columns(line) <= WIDEST_HEADING
        && !(has_figure || is_item || reads_as_text || is_caption(line))
}

fn heading_ranks(lines: &[&str]) -> Vec<Option<u32>> {
    let filled = Vec::from_iter((0..lines.len()).filter(|at| is_filled(lines[*at])));
    let unnumbered = |line: &str| line.replace(|c: char| c.is_ascii_digit(), "");
    let mut counts: HashMap<String, usize> = HashMap::new();
    lines.iter().for_each(|line| *counts.entry(unnumbered(line)).or_default() += 1);
    let recurs = |line: &str| counts[&unnumbered(line)] > 1;
    // A line of a wrapped sentence is about as wide as the next.
    let is_wrapped = |at: usize| {
        let own = columns(lines[at]);
        let is_as_wide = |other: &&str| 4 * own.abs_diff(columns(other)) < own;
        let runs_on = lines.get(at + 1).is_some_and(|next| {
            (is_as_wide(next) || next.starts_with(char::is_lowercase)) && !starts_list_item(next)
        });
        own >= NARROWEST_COLUMN && runs_on && !numbering::is_numbered(lines[at])
    };
    let stands_out = |at: &usize| is_phrase(lines[*at]) && !is_wrapped(*at);
    // Some documents number "(1)" above "가.", which shows where the one stands right on the other.
    let mut raised: HashMap<u32, u32> = HashMap::new();
    for pair in filled.windows(2).filter(|pair| pair.iter().all(stands_out)) {
        let [outer, inner] = [pair[0], pair[1]].map(|at| numbering::depth(lines[at]));
        if numbering::is_numbered(lines[pair[0]])
            && inner < outer
            && lines[pair[1]].starts_with("가. ")
        {
            raised.insert(outer, inner);
        }
    }
    let numbered_rank = |line: &str| {
        let depth = numbering::depth(line);
        OF_SUBJECT + raised.get(&depth).map_or(2 * depth, |inner| 2 * inner - 1)
    };
    // Where a pest's name stands right above its text, so will the next one's, though the glossary lacks it.
    let (mut ranks, mut is_flat) = (vec![None; lines.len()], false);
    for run in filled.chunk_by(|a, b| stands_out(a) && stands_out(b)) {
        let before = run[0].checked_sub(1).map_or("", |before| lines[before]);
        let follows_end = (!is_filled(before)
            || ends_sentence(before)
            || starts_list_item(before)
            || numbering::is_numbered(lines[run[0]]))
            && !before.ends_with(':');
        let has_text = run.last() != filled.last();
        if !stands_out(&run[0]) || !follows_end || !has_text {
            continue;
        }
        for (place, at) in run.iter().enumerate() {
            let line = lines[*at];
            let is_sibling =
                |other: &usize| other != at && Marker::of(lines[*other]) == Marker::of(line);
            let glossary = Glossary::built_in();
            let names_trouble = glossary.trouble_in(line).is_some();
            let is_crop =
                glossary.entity_of_heading(line).is_some_and(|own| own.kind == EntityKind::Crop);
            let is_above_text = place + 1 == run.len();
            ranks[*at] = match numbering::is_numbered(line) {
                // Numbered phrases with no text between them are a list, and a chapter's name that recurs heads a page.
                true if run.iter().any(is_sibling) && starts_list_item(line) => None,
                true if recurs(line) && numbering::depth(line) <= 1 && !starts_list_item(line) => {
                    None
                }
                false if run.len() > MOST_HEADINGS_IN_A_ROW => None,
                _ if is_crop && numbering::depth(line) <= 1 => Some(OF_CROP),
                true => Some(numbered_rank(line)),
                false if is_crop => Some(OF_CROP),
                false if recurs(line) && !names_trouble => Some(RECURRING),
                false if names_trouble || !is_above_text || is_flat => {
                    is_flat = is_above_text;
                    Some(OF_SUBJECT)
                }
                false => Some(OF_PARAGRAPH),
            };
        }
    }
    for at in filled.into_iter().filter(|at| *at == 0 || !is_filled(lines[at - 1])) {
        ranks[at] = lines.get(at + 1).and_then(|next| underline(next)).or(ranks[at]);
    }
    ranks
}

/// Joins the lines that an editor broke, and keeps those that the writer did.
pub fn unwrap_lines(paragraph: &str) -> String {
    let (mut joined, mut previous) = (String::new(), "");
    let paragraph = clean(paragraph);
    for line in paragraph.lines() {
        if !joined.is_empty() {
            let runs_on = line.starts_with(char::is_lowercase)
                && !ends_sentence(previous)
                && previous.contains(' ');
            let was_wrapped = WRAPPED_COLUMNS.contains(&columns(previous)) || runs_on;
            let is_new = starts_list_item(line) || is_caption(line) || is_caption(previous);
            joined.push(if was_wrapped && !is_new { ' ' } else { '\n' });
        }
        joined.push_str(line);
        previous = line;
    }
    joined
}

#[cfg(test)]
mod tests {
    use super::*;

    fn placed(text: &str) -> Vec<String> {
        let elements =
            read(text).unwrap().elements.into_iter().filter(|element| !element.is_heading);
        elements
            .map(|element| format!("{}: {}", element.headings.join("/"), element.text))
            .collect()
    }

    #[test]
    fn short_lines_between_sentences_are_headings_and_a_disease_stays_above_its_parts() {
        assert_eq!(
            placed(
                "노균병\n증상\n잎이 마른다.\n방제\n환기한다.\n흰가루병\n증상\n가루가 생긴다.\n방제\n잎을 딴다."
            ),
            [
                "노균병/증상: 잎이 마른다.",
                "노균병/방제: 환기한다.",
                "흰가루병/증상: 가루가 생긴다.",
                "흰가루병/방제: 잎을 딴다."
            ]
        );
        assert_eq!(
            placed("가. 기상\n(1) 기온\n서늘해야 한다.\n나. 토양\n물이 잘 빠져야 한다."),
            ["가. 기상/(1) 기온: 서늘해야 한다.", "나. 토양: 물이 잘 빠져야 한다."]
        );
    }

    #[test]
    fn a_document_may_nest_its_numbering_the_other_way() {
        assert_eq!(
            placed("(1) 공동과\n가. 증상\n속이 빈다.\n(2) 줄썩음과\n가. 증상\n줄이 생긴다."),
            ["(1) 공동과/가. 증상: 속이 빈다.", "(2) 줄썩음과/가. 증상: 줄이 생긴다."]
        );
    }

    #[test]
    fn a_pest_stays_under_its_crop_and_ends_at_the_next_heading() {
        assert_eq!(
            placed("Tomato\nThrips\nUse traps.\nWoodlice\nUse bait.\nMelon\nThrips\nUse nets."),
            ["Tomato/Thrips: Use traps.", "Tomato/Woodlice: Use bait.", "Melon/Thrips: Use nets."]
        );
    }

    #[test]
    fn lists_and_tables_are_no_headings() {
        assert_eq!(
            placed("To graft:\n1. Cut\n2. Clip\nThen wait."),
            [": To graft:\n1. Cut\n2. Clip\nThen wait."]
        );
        assert_eq!(placed("•\tUse traps.\n•\tUse nets."), [": • Use traps.\n• Use nets."]);
        assert_eq!(
            placed("See this.\nCrop\tpH\nKale\t6.5"),
            [": See this.", ": Crop | pH\nKale | 6.5"]
        );
    }
}

//! Lines as an editor or a printed page left them.

use std::collections::HashMap;

use smartfarm_language::{clean, ends_sentence, is_caption, is_hangul, starts_list_item};

use crate::numbering;
use crate::readers::spacing::Spacing;

/// Editors wrap within these columns. A longer line is a paragraph.
const WRAPPED_COLUMNS: std::ops::RangeInclusive<usize> = 45..=140;
/// Of text that runs beside a picture.
pub const NARROWEST_COLUMN: usize = 24;
const FEWEST_PAGES: usize = 3;
const FEWEST_LINES_A_PAGE: usize = 8;

pub fn columns(line: &str) -> usize {
    line.chars().map(|c| if is_hangul(c) { 2 } else { 1 }).sum()
}

/// Whether a sentence goes on from this line. Its lines are about as wide as each other.
pub fn runs_on(lines: &[&str], at: usize) -> bool {
    let own = columns(lines[at]);
    let is_as_wide = |other: &&str| 6 * own.abs_diff(columns(other)) < own;
    let Some(next) = lines.get(at + 1).filter(|next| !starts_list_item(next)) else { return false };
    let goes_on_from_before = lines[..at].last().is_some_and(|before| {
        is_as_wide(before) && !ends_sentence(before) && !starts_list_item(lines[at])
    });
    own >= NARROWEST_COLUMN
        && !ends_sentence(lines[at])
        && (is_as_wide(next) || next.starts_with(char::is_lowercase) || goes_on_from_before)
}

/// Text that was copied from a book has each page's number and name in it, even within a sentence.
pub fn without_running_heads(lines: Vec<&str>) -> Vec<&str> {
    let mut places: HashMap<String, Vec<usize>> = HashMap::new();
    for (at, line) in lines.iter().enumerate().filter(|(_, line)| may_head_page(line)) {
        places.entry(line.chars().filter(|c| c.is_alphabetic()).collect()).or_default().push(at);
    }
    let cuts_sentence = |at: &usize| {
        let (Some(before), Some(after)) = (lines[..*at].last(), lines.get(at + 1)) else {
            return false;
        };
        let is_open = !(ends_sentence(before) || is_caption(before) || starts_list_item(before));
        // A table's rows are as wide as each other too.
        let is_row = page_number(before).or(page_number(after)).is_some();
        is_open && !is_row && runs_on(&[before, after], 0)
    };
    let mut is_kept = vec![true; lines.len()];
    for places in places.values().filter(|places| places.len() >= FEWEST_PAGES) {
        let is_spread = places[places.len() - 1] - places[0] >= FEWEST_LINES_A_PAGE * places.len();
        let numbers = Vec::from_iter(places.iter().filter_map(|at| page_number(lines[*at])));
        // A book names itself on the even pages, and its chapter on the odd ones.
        let skips_pages = numbers.len() > 1 && numbers.windows(2).all(|two| two[0] + 2 == two[1]);
        let cuts = places.iter().filter(|at| cuts_sentence(at)).count();
        if is_spread && numbers.is_sorted_by(|a, b| a < b) && cuts + usize::from(skips_pages) > 1 {
            places.iter().for_each(|at| is_kept[*at] = false);
        }
    }
    lines.into_iter().zip(is_kept).filter_map(|(line, is_kept)| is_kept.then_some(line)).collect()
}

fn page_number(line: &str) -> Option<u32> {
    let mut words = line.split_whitespace().filter(|word| word.contains(char::is_alphanumeric));
    [words.next(), words.next_back()]
        .into_iter()
        .find_map(|word| word?.parse::<u16>().ok().map(u32::from))
}

fn may_head_page(line: &str) -> bool {
    let is_marked = page_number(line).is_some() || numbering::depth(line) == 0;
    columns(line) <= *WRAPPED_COLUMNS.start()
        && is_marked
        && line.chars().filter(|c| c.is_alphabetic()).count() > 3
        && !(ends_sentence(line) || is_caption(line) || line.contains(['\t', ':', '°', '%', '(']))
}

/// Joins the lines that an editor broke, and keeps those that the writer did.
pub fn unwrap_lines(paragraph: &str, spacing: &Spacing) -> String {
    let paragraph = clean(paragraph);
    let lines = Vec::from_iter(paragraph.lines());
    let mut joined = lines.first().copied().unwrap_or_default().to_owned();
    for (at, pair) in lines.windows(2).enumerate() {
        let [previous, line] = [pair[0], pair[1]];
        let is_unfinished = line.starts_with(char::is_lowercase)
            && !ends_sentence(previous)
            && previous.contains(' ');
        let was_wrapped = WRAPPED_COLUMNS.contains(&columns(previous))
            || is_unfinished
            || (previous.ends_with(is_hangul) && runs_on(&lines, at));
        let is_inside_word = was_wrapped && spacing.is_inside_word(previous, line);
        // "다." ends a sentence more often than it opens a list's third item.
        let is_item = starts_list_item(line) && !(is_inside_word && line.starts_with("다."));
        if !was_wrapped || is_item || is_caption(line) || is_caption(previous) {
            joined.push('\n');
        } else if !is_inside_word {
            joined.push(' ');
        }
        joined.push_str(line);
    }
    joined
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pages_head_goes_and_numbered_headings_and_rows_stay() {
        let page = |head: &str, end: &str| {
            let text = "Keep the vents open through the whole of the warm afternoon";
            format!("{head}\n{}{text}{end}\n", format!("{text}.\n").repeat(12))
        };
        let dropped = |text: String| {
            text.lines().count() - without_running_heads(text.lines().collect()).len()
        };
        let book = |name: &str, end| (7..10).map(|at| page(&format!("{name} {at}"), end)).collect();
        assert_eq!(dropped(book("Growing leeks", " and")), 3);
        assert_eq!(dropped(book("Exercise", ".")), 0);
        let weeks = [2, 4, 6].map(|week| page(&format!("Week {week}"), "."));
        assert_eq!(dropped(weeks.concat()), 0);
        let table = |night| {
            let row = |name: &str, value| format!("{name:<30}{value}");
            page(
                &[row("Day warmth", 25), row("Night warmth", night), row("Soil warmth", 20)]
                    .join("\n"),
                ".",
            )
        };
        assert_eq!(dropped([14, 16, 18].map(table).concat()), 0);
    }

    #[test]
    fn a_narrow_korean_column_is_one_sentence() {
        let column =
            "고온이 오래 이어지면 잎의 끝이\n갈색으로 마르고 속잎이 차츰\n썩는다.\n원인\n석회 부족";
        assert_eq!(
            unwrap_lines(column, &Spacing::default()),
            "고온이 오래 이어지면 잎의 끝이 갈색으로 마르고 속잎이 차츰 썩는다.\n원인\n석회 부족"
        );
    }
}

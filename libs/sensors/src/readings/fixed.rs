//! Logs whose columns are lined up with spaces. Line for line, they become tables with tabs.

use std::ops::Range;

use smartfarm_language::is_hangul;

use crate::readings::cells::number;
use crate::readings::layout::is_known_header;
use crate::readings::times;

const MOST_HEADER_LINES: usize = 4;
/// A longer line is no report for a screen or a printer.
const WIDEST: usize = 4000;

/// Where on its line it stands.
type Word<'a> = (Range<usize>, &'a str);

fn words(line: &str) -> Vec<Word<'_>> {
    let mut start = 0;
    let placed = line.split(' ').map(|word| {
        let place =
            start..start + word.chars().map(|c| 1 + usize::from(is_hangul(c))).sum::<usize>();
        start = place.end + 1;
        (place, word)
    });
    placed.filter(|(_, word)| !word.is_empty()).collect()
}

fn is_row(line: &str) -> bool {
    let mut words = line.split(' ').filter(|word| !word.is_empty());
    let is_number = |word: &str| number(word, b';').is_some();
    // Only a row's own number stands before its date.
    let date = words.clone().take(2).position(|word| times::parse_words(word).is_some());
    line.len() <= WIDEST
        && date.is_some_and(|at| words.clone().take(at).all(is_number))
        && words.any(is_number)
}

pub fn with_tabs(text: &str) -> Option<String> {
    let lines = Vec::from_iter(text.lines());
    let first = lines.iter().take(200).position(|line| is_row(line))?;
    let known =
        |at: &usize| words(lines[*at]).iter().filter(|(_, word)| is_known_header(word)).count();
    let has_time = |at: &usize| {
        ["date", "time", "일시", "날짜"].iter().any(|own| lines[*at].to_lowercase().contains(own))
    };
    let above =
        (first.saturating_sub(MOST_HEADER_LINES)..first).filter(|at| lines[*at].len() <= WIDEST);
    let header = above.max_by_key(|at| (has_time(at), known(at)))?;
    let rows = || lines[first..].iter().copied().filter(|line| is_row(line));
    let (names, mut columns) = (words(lines[header]), columns_of(rows()));
    let has_a_name_each = rows().all(|row| words(row).len() == names.len());
    let is_lined_up = columns.len() >= words(lines[first]).len();
    if !is_lined_up && !has_a_name_each {
        return None;
    }
    if !has_a_name_each {
        columns = named_columns(columns, &names);
    }
    let line = |(at, line): (usize, &&str)| {
        let words = words(line);
        let is_whole = has_a_name_each && (at == header || is_row(line));
        let cells = match at + 1 >= header && line.len() <= WIDEST && (at < first || is_row(line)) {
            _ if is_whole => words.iter().map(|(_, word)| (*word).to_owned()).collect(),
            true if is_lined_up => cells(&words, &columns),
            _ => vec![(*line).to_owned()],
        };
        cells.join("\t") + "\n"
    };
    Some(lines.iter().enumerate().map(line).collect())
}

/// The stretches in which any row has something.
fn columns_of<'a>(rows: impl Iterator<Item = &'a str>) -> Vec<Range<usize>> {
    let mut is_used = vec![false; WIDEST];
    rows.flat_map(words).for_each(|(place, _)| is_used[place].fill(true));
    let mut start = 0;
    let runs = is_used.chunk_by(|a, b| a == b).map(|run| {
        start += run.len();
        (start - run.len()..start, run[0])
    });
    runs.filter(|(_, is_used)| *is_used).map(|(place, _)| place).collect()
}

/// Negative by the gap between them, if they do not meet.
fn overlap(a: &Range<usize>, b: &Range<usize>) -> isize {
    a.end.min(b.end) as isize - a.start.max(b.start) as isize
}

/// Words with one space between them.
fn phrases<'a, 'w>(words: &'a [Word<'w>]) -> impl Iterator<Item = (Range<usize>, &'a [Word<'w>])> {
    let runs = words.chunk_by(|(a, _), (b, _)| a.end + 1 == b.start);
    runs.map(|run| (run[0].0.start..run[run.len() - 1].0.end, run))
}

/// A name with no values gets a column, and values with no name, such as a time's "pm", join those before.
fn named_columns(mut columns: Vec<Range<usize>>, names: &[Word<'_>]) -> Vec<Range<usize>> {
    let places = phrases(names).map(|(place, _)| place);
    let alone = places.filter(|place| columns.iter().all(|own| overlap(own, place) <= 0));
    columns.extend(Vec::from_iter(alone));
    columns.sort_by_key(|own| own.start);
    let mut named: Vec<Range<usize>> = Vec::new();
    for (name, column) in cells(names, &columns).into_iter().zip(columns) {
        match named.last_mut().filter(|_| name.is_empty() || name.starts_with(['(', '['])) {
            Some(before) => before.end = column.end,
            None => named.push(column),
        }
    }
    named
}

fn cells(words: &[Word<'_>], columns: &[Range<usize>]) -> Vec<String> {
    let mut cells = vec![Vec::new(); columns.len()];
    for (whole, phrase) in phrases(words) {
        for (place, word) in phrase {
            let fit =
                |at: &usize| (overlap(&columns[*at], &whole) > 0, overlap(&columns[*at], place));
            if let Some(at) = (0..columns.len()).max_by_key(fit) {
                cells[at].push(*word);
            }
        }
    }
    cells.into_iter().map(|words| words.join(" ")).collect()
}

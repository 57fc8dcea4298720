//! A table's text as records and cells. A stray quote must cost its own row, and not all that follow.

use std::sync::LazyLock;

use csv::{ReaderBuilder, StringRecord, Trim};
use regex::Regex;
use smartfarm_language::pattern;

const LONGEST_NOTE_BYTES: usize = 4000;

/// Each is a line with its end, or the lines that a quoted cell runs over.
pub fn records(mut text: &str) -> impl Iterator<Item = &str> {
    static OPENS: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(^|[,;\t|]) *"([^"]|"")*$"#));
    static CLOSES: LazyLock<Regex> = LazyLock::new(|| pattern(r#"^([^"]|"")*" *([,;\t|]|\n|$)"#));
    std::iter::from_fn(move || {
        let line_end = |from: usize| text[from..].find('\n').map_or(text.len(), |at| from + at + 1);
        let (mut start, mut end) = (0, line_end(0));
        while text[start..end].matches('"').count() % 2 == 1 && OPENS.is_match(&text[start..end]) {
            let reach = text.floor_char_boundary(end + LONGEST_NOTE_BYTES);
            let Some(rest) = CLOSES.find(&text[end..reach]) else { break };
            start = end + rest.as_str().rfind('"').unwrap_or(0) + 1;
            end = line_end(start);
        }
        let record;
        (record, text) = text.split_at(end);
        Some(record).filter(|own| !own.is_empty())
    })
}

pub fn split(record: &str, delimiter: u8) -> Vec<String> {
    if !record.contains('"') {
        return record.split(char::from(delimiter)).map(|cell| cell.trim().to_owned()).collect();
    }
    let mut reader = ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .trim(Trim::All)
        .buffer_capacity(record.len() + 1)
        .from_reader(record.as_bytes());
    let mut cells = StringRecord::new();
    reader.read_record(&mut cells).ok();
    cells.iter().map(|cell| cell.replace('\n', " ")).collect()
}

//! What every format is read into.

use serde::{Deserialize, Serialize};
use smartfarm_language::{clean, is_caption};
use smartfarm_schemas::api::Kind;

/// Longer than this, it is a paragraph that was styled as a heading.
const LONGEST_HEADING_CHARS: usize = 200;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Document {
    pub title: Option<String>,
    pub elements: Vec<Element>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Element {
    pub kind: Kind,
    /// A table has one row a line, with ` | ` between its cells.
    pub text: String,
    pub page: Option<u32>,
    /// The headings above this element, outermost first.
    pub headings: Vec<String>,
    pub is_heading: bool,
}

/// Why a file cannot be read. The first word of the message is the kind of cause.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum Unreadable {
    #[error("empty: {0}")]
    Empty(String),
    #[error("corrupt: {0}")]
    Corrupt(String),
    #[error("encrypted: {0}")]
    Encrypted(String),
    #[error("unsupported: {0}")]
    Unsupported(String),
    #[error("oversized: {0}")]
    Oversized(String),
}

/// Collects elements in reading order, cleans their text once, and keeps the trail of headings.
#[derive(Default)]
pub struct Outline {
    document: Document,
    open_headings: Vec<(u32, String)>,
    pub page: Option<u32>,
}

impl Outline {
    /// The first title to be given stays.
    pub fn title(&mut self, text: &str) {
        let title = one_line(text);
        if self.document.title.is_none() && !title.is_empty() {
            self.document.title = Some(title.chars().take(LONGEST_HEADING_CHARS).collect());
        }
    }

    /// A heading closes those of its own rank or a higher number.
    pub fn heading(&mut self, rank: u32, text: &str) {
        let text = one_line(text);
        if text.is_empty() || text.chars().count() > LONGEST_HEADING_CHARS {
            return self.text(&text);
        }
        self.open_headings.retain(|(open, _)| *open < rank);
        self.push(Kind::Text, text.clone(), true);
        self.open_headings.push((rank, text));
    }

    pub fn close_headings(&mut self) {
        self.open_headings.clear();
    }

    pub fn text(&mut self, text: &str) {
        self.element(Kind::Text, text);
    }

    pub fn element(&mut self, kind: Kind, text: &str) {
        self.push(kind, clean(text), false);
    }

    pub fn table(&mut self, rows: &[Vec<String>]) {
        let cells = |row: &Vec<String>| row.iter().map(|cell| one_line(cell)).collect::<Vec<_>>();
        let lines: Vec<_> = rows
            .iter()
            .map(cells)
            .filter(|row| row.iter().any(|cell| !cell.is_empty()))
            .map(|row| row.join(" | "))
            .collect();
        self.element(Kind::Table, &lines.join("\n"));
        // A caption heads its table, so that every row is found by it.
        if let [.., caption, table] = &mut self.document.elements[..]
            && !lines.is_empty()
            && caption.kind == Kind::Text
            && is_caption(&caption.text)
            && caption.text.chars().count() <= LONGEST_HEADING_CHARS
        {
            table.headings.push(caption.text.clone());
            caption.is_heading = true;
        }
    }

    pub fn warn(&mut self, warning: String) {
        self.document.warnings.push(warning);
    }

    pub fn is_empty(&self) -> bool {
        self.document.elements.is_empty()
    }

    pub fn finish(self) -> Result<Document, Unreadable> {
        if self.is_empty() {
            return Err(Unreadable::Empty("the file holds no text".into()));
        }
        Ok(self.document)
    }

    fn push(&mut self, kind: Kind, text: String, is_heading: bool) {
        if !text.is_empty() {
            let headings = self.open_headings.iter().map(|(_, heading)| heading.clone()).collect();
            self.document.elements.push(Element {
                kind,
                text,
                page: self.page,
                headings,
                is_heading,
            });
        }
    }
}

fn one_line(text: &str) -> String {
    clean(text).replace('\n', " ")
}

/// "1-3, 7" for 1, 2, 3 and 7. A long list is cut short.
pub fn number_ranges(numbers: &[u32]) -> String {
    const MOST_RANGES: usize = 30;
    let mut ranges: Vec<String> = numbers
        .chunk_by(|a, b| a + 1 == *b)
        .take(MOST_RANGES + 1)
        .map(|run| {
            if run.len() == 1 {
                run[0].to_string()
            } else {
                format!("{}-{}", run[0], run[run.len() - 1])
            }
        })
        .collect();
    if let Some(beyond) = ranges.get_mut(MOST_RANGES) {
        *beyond = format!("… ({} in all)", numbers.len());
    }
    ranges.join(", ")
}

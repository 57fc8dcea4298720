//! Content as word processors nest it, and the rules that flatten it for every such format.

use smartfarm_language::{clean, ends_sentence};
use smartfarm_schemas::api::Kind;

use super::numbering;
use super::ocr::Ocr;
use crate::document::Outline;

/// No real table is wider, and a damaged one must not claim to be.
const MOST_COLUMNS: usize = 1000;
const MOST_ROWS: usize = 1 << 20;
const LONGEST_BOXED_HEADING_CHARS: usize = 40;
// Styled headings count from 0, so they are further out than those that are only inferred.
const BOXED_HEADING_RANK: u32 = 20;
const NUMBERED_HEADING_RANK: u32 = 21;

pub enum Block {
    Heading(u32, String),
    Text(String),
    /// LaTeX.
    Formula(String),
    Table(Vec<Cell>),
    /// A file in any format that Tesseract reads.
    Picture(Vec<u8>),
}

pub struct Cell {
    pub row: usize,
    pub column: usize,
    /// How many rows it spans. One that spans columns stands in the first of them.
    pub rows: usize,
    pub content: Vec<Block>,
}

impl Cell {
    pub fn single(row: usize, column: usize, content: Vec<Block>) -> Self {
        Self { row, column, rows: 1, content }
    }
}

/// A paragraph under construction, and what is anchored in it.
#[derive(Default)]
pub struct Paragraph {
    pub text: String,
    pub formulas: Vec<String>,
    pub anchored: Vec<Block>,
}

impl Paragraph {
    pub fn push_formula(&mut self, latex: String) {
        self.text.push_str(&format!("${latex}$"));
        self.formulas.push(latex);
    }

    pub fn finish(self, heading_rank: Option<u32>) -> impl Iterator<Item = Block> {
        let own = match (heading_rank, &self.formulas[..]) {
            (Some(rank), _) => Block::Heading(rank, self.text),
            (None, [latex]) if self.text.trim().len() == latex.len() + 2 => {
                Block::Formula(latex.clone())
            }
            (None, _) => Block::Text(self.text),
        };
        [own].into_iter().chain(self.anchored)
    }
}

pub fn write(blocks: Vec<Block>, outline: &mut Outline, ocr: &mut Ocr) {
    for block in blocks {
        match block {
            Block::Heading(rank, text) => outline.heading(rank, &text),
            Block::Text(text) => match numbering::korean_heading_depth(&clean(&text)) {
                Some(depth) => outline.heading(NUMBERED_HEADING_RANK + depth, &text),
                None => outline.text(&text),
            },
            Block::Formula(latex) => outline.element(Kind::Formula, &latex),
            Block::Picture(file) => outline.element(Kind::Image, &ocr.read_picture(&file)),
            Block::Table(cells) => write_table(cells, outline, ocr),
        }
    }
}

fn write_table(cells: Vec<Cell>, outline: &mut Outline, ocr: &mut Ocr) {
    let filled: Vec<(usize, String)> = cells
        .iter()
        .map(|cell| (cell.row, flat_text(&cell.content)))
        .filter(|(_, text)| !text.is_empty())
        .collect();
    // Korean documents set their headings in a box, often with the number in a cell of its own.
    let boxed = match &filled[..] {
        [(_, text)] if cells.len() <= 9 => Some(text.clone()),
        [(row, number), (same_row, text)]
            if row == same_row
                && number.chars().count() <= 3
                && number.starts_with(char::is_numeric) =>
        {
            Some(format!("{number} {text}"))
        }
        _ => None,
    };
    if let Some(heading) = boxed
        .filter(|text| text.chars().count() <= LONGEST_BOXED_HEADING_CHARS && !ends_sentence(text))
    {
        outline.heading(BOXED_HEADING_RANK, &heading);
    } else if filled.len() <= 1 {
        // Only a frame around its content.
        return cells.into_iter().for_each(|cell| write(cell.content, outline, ocr));
    } else {
        outline.table(&rows(&cells));
    }
    write(cells.into_iter().flat_map(|cell| pictures(cell.content)).collect(), outline, ocr);
}

fn pictures(blocks: Vec<Block>) -> Vec<Block> {
    let within = |block| match block {
        Block::Picture(_) => vec![block],
        Block::Table(cells) => cells.into_iter().flat_map(|cell| pictures(cell.content)).collect(),
        _ => vec![],
    };
    blocks.into_iter().flat_map(within).collect()
}

pub fn flat_text(blocks: &[Block]) -> String {
    let parts = blocks.iter().map(|block| match block {
        Block::Heading(_, text) | Block::Text(text) => text.clone(),
        Block::Formula(latex) => format!("${latex}$"),
        Block::Table(cells) => {
            rows(cells).iter().map(|row| row.join(", ")).collect::<Vec<_>>().join("; ")
        }
        Block::Picture(_) => String::new(),
    });
    clean(&parts.collect::<Vec<_>>().join(" ")).replace('\n', " ")
}

/// A cell that spans rows stands in each of them, so that every row can be read alone.
pub fn rows(cells: &[Cell]) -> Vec<Vec<String>> {
    let cells = || cells.iter().filter(|cell| cell.row < MOST_ROWS && cell.column < MOST_COLUMNS);
    let mut rows: Vec<Vec<String>> =
        vec![Vec::new(); cells().map(|cell| cell.row + 1).max().unwrap_or(0)];
    for cell in cells() {
        let text = flat_text(&cell.content);
        for row in
            rows.iter_mut().skip(cell.row).take(cell.rows.max(1)).filter(|_| !text.is_empty())
        {
            row.resize(row.len().max(cell.column + 1), String::new());
            row[cell.column].clone_from(&text);
        }
    }
    without_empty_lines(rows)
}

/// Drops the rows and columns that hold nothing, and makes the rest equally long.
pub fn without_empty_lines(mut rows: Vec<Vec<String>>) -> Vec<Vec<String>> {
    let is_filled = |cell: &String| !cell.trim().is_empty();
    rows.retain(|row| row.iter().any(is_filled));
    let width = rows.iter().map(Vec::len).max().unwrap_or(0);
    let used: Vec<usize> = (0..width)
        .filter(|column| rows.iter().any(|row| row.get(*column).is_some_and(is_filled)))
        .collect();
    rows.iter()
        .map(|row| {
            used.iter().map(|column| row.get(*column).cloned().unwrap_or_default()).collect()
        })
        .collect()
}

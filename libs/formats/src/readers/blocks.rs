//! Content as word processors nest it, and the rules that flatten it for every such format.

use std::collections::{BTreeSet, HashMap};

use smartfarm_language::{clean, ends_sentence, is_caption};
use smartfarm_schemas::api::Kind;

use super::pictures::Pictures;
use crate::numbering;
use crate::outline::Outline;

/// No real table is wider, and a damaged one must not claim to be.
const MOST_COLUMNS: usize = 1000;
const MOST_ROWS: usize = 1 << 20;
const MOST_HEADER_ROWS: usize = 3;
/// A longer cell is a note, which is read once.
pub const LONGEST_SPREAD_CHARS: usize = 40;
const LONGEST_BOXED_HEADING_CHARS: usize = 40;
const LONGEST_CELL_CAPTION_CHARS: usize = 100;
// Styled headings count from 0, so they are further out than those that are only inferred.
const BOXED_HEADING_RANK: u32 = 20;
const NUMBERED_HEADING_RANK: u32 = 21;

pub enum Block {
    Heading(u32, String),
    Text(String),
    /// LaTeX.
    Formula(String),
    Table(Vec<Cell>),
    /// Text that is styled as the caption of a picture or table beside it.
    Caption(String),
    Picture {
        file: Vec<u8>,
        caption: String,
    },
}

impl Block {
    pub fn picture(file: Vec<u8>) -> Self {
        Self::Picture { file, caption: String::new() }
    }

    pub fn is_blank(&self) -> bool {
        matches!(self, Self::Text(text) if text.trim().is_empty())
    }

    fn into_picture_caption(self) -> Result<String, Self> {
        match self {
            Self::Caption(text)
                if is_picture_caption(&clean(&text)) || !is_caption(&clean(&text)) =>
            {
                Ok(text)
            }
            Self::Text(text) if is_picture_caption(&clean(&text)) => Ok(text),
            other => Err(other),
        }
    }
}

/// What one drawing object holds. If that is one picture, any text with it is its caption.
pub fn drawing(mut content: Vec<Block>) -> Vec<Block> {
    let words = flat_text(&content);
    let mut parts = content.iter_mut().filter(|block| !matches!(block, Block::Text(_)));
    if let (Some(Block::Picture { caption, .. }), None) = (parts.next(), parts.next()) {
        *caption = words;
        content.retain(|block| !matches!(block, Block::Text(_)));
    }
    content
}

pub fn is_picture_caption(text: &str) -> bool {
    is_caption(text)
        && !text.trim_start_matches(|c: char| !c.is_alphabetic()).starts_with(['T', 't', '표'])
}

/// Gives each picture the caption below it, or failing that the one above.
fn with_captions(blocks: Vec<Block>) -> Vec<Block> {
    let mut joined: Vec<Block> = Vec::new();
    for block in blocks.into_iter().filter(|block| !block.is_blank()) {
        let block = match (joined.last_mut(), block) {
            (Some(Block::Picture { caption, .. }), below) if !is_caption(caption) => {
                match below.into_picture_caption() {
                    Ok(text) => {
                        *caption = format!("{text}\n{caption}");
                        continue;
                    }
                    Err(other) => other,
                }
            }
            (_, Block::Picture { file, caption }) if !is_caption(&caption) => {
                match joined.pop().map(Block::into_picture_caption) {
                    Some(Ok(above)) => {
                        Block::Picture { file, caption: format!("{above}\n{caption}") }
                    }
                    other => {
                        joined.extend(other.and_then(Result::err));
                        Block::Picture { file, caption }
                    }
                }
            }
            (_, block) => block,
        };
        joined.push(block);
    }
    joined
}

pub struct Cell {
    pub row: usize,
    pub column: usize,
    /// How many of each it spans.
    pub rows: usize,
    pub columns: usize,
    pub content: Vec<Block>,
}

impl Cell {
    pub fn single(row: usize, column: usize, content: Vec<Block>) -> Self {
        Self { row, column, rows: 1, columns: 1, content }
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

pub fn write(blocks: Vec<Block>, outline: &mut Outline, pictures: &mut Pictures) {
    for block in with_captions(blocks) {
        match block {
            Block::Heading(rank, text) => outline.heading(rank, &text),
            Block::Text(text) => match numbering::korean_heading_depth(&clean(&text)) {
                Some(depth) => outline.heading(NUMBERED_HEADING_RANK + depth, &text),
                None => outline.text(&text),
            },
            Block::Formula(latex) => outline.element(Kind::Formula, &latex),
            Block::Caption(text) => outline.text(&text),
            Block::Picture { file, caption } => pictures.write(&file, &caption, outline),
            Block::Table(cells) => write_table(cells, outline, pictures),
        }
    }
}

fn write_table(cells: Vec<Cell>, outline: &mut Outline, pictures: &mut Pictures) {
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
    let is_phrase = |text: &String| {
        text.chars().count() <= LONGEST_BOXED_HEADING_CHARS
            && !ends_sentence(text)
            && !is_caption(text)
    };
    if let Some(heading) = boxed.filter(is_phrase) {
        outline.heading(BOXED_HEADING_RANK, &heading);
    } else if filled.len() <= 1 {
        // Only a frame around its content.
        return write(cells.into_iter().flat_map(|cell| cell.content).collect(), outline, pictures);
    } else {
        outline.table(&rows(&cells));
    }
    write(pictures_in(cells), outline, pictures);
}

/// Photos are often set in a grid, each with its words in its own cell or in the one below.
fn pictures_in(cells: Vec<Cell>) -> Vec<Block> {
    let texts: HashMap<_, _> =
        cells.iter().map(|cell| ((cell.row, cell.column), flat_text(&cell.content))).collect();
    let mut found = Vec::new();
    for cell in cells {
        let beside = [cell.row, cell.row.saturating_add(cell.rows)]
            .map(|row| texts.get(&(row, cell.column)));
        let words = beside.into_iter().flatten().find(|text| !text.is_empty());
        let words = words.filter(|text| text.chars().count() <= LONGEST_CELL_CAPTION_CHARS);
        for block in cell.content {
            match block {
                Block::Picture { file, caption } => {
                    let caption = words.filter(|_| caption.is_empty()).cloned().unwrap_or(caption);
                    found.push(Block::Picture { file, caption });
                }
                Block::Table(cells) => found.extend(pictures_in(cells)),
                _ => {}
            }
        }
    }
    found
}

pub fn flat_text(blocks: &[Block]) -> String {
    let parts = blocks.iter().map(|block| match block {
        Block::Heading(_, text) | Block::Text(text) | Block::Caption(text) => text.clone(),
        Block::Formula(latex) => format!("${latex}$"),
        Block::Table(cells) => {
            rows(cells).iter().map(|row| row.join(", ")).collect::<Vec<_>>().join("; ")
        }
        Block::Picture { .. } => String::new(),
    });
    clean(&parts.collect::<Vec<_>>().join(" ")).replace('\n', " ")
}

/// A merged cell stands in each of its rows, and under each heading that it spans, so that every value
/// can be read with its own row and column.
pub fn rows(cells: &[Cell]) -> Vec<Vec<String>> {
    let placed = cells.iter().filter(|cell| cell.row < MOST_ROWS && cell.column < MOST_COLUMNS);
    let mut filled = Vec::from_iter(placed.map(|cell| (cell, flat_text(&cell.content))));
    filled.retain(|(_, text)| !text.is_empty());
    let in_header = filled.iter().filter(|(cell, _)| cell.row < MOST_HEADER_ROWS);
    let headed = BTreeSet::from_iter(in_header.map(|(cell, _)| cell.column));
    let mut rows: Vec<Vec<String>> =
        vec![Vec::new(); filled.iter().map(|(cell, _)| cell.row + 1).max().unwrap_or(0)];
    for (cell, text) in filled {
        let span = cell.column..cell.column.saturating_add(cell.columns.max(1));
        let spanned = headed.range(span).copied();
        // One that spans the whole table is a title.
        let is_spread =
            text.chars().count() <= LONGEST_SPREAD_CHARS && spanned.clone().count() < headed.len();
        for row in rows.iter_mut().skip(cell.row).take(cell.rows.max(1)) {
            for column in spanned.clone().filter(|_| is_spread).chain([cell.column]) {
                row.resize(row.len().max(column + 1), String::new());
                row[column].clone_from(&text);
            }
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

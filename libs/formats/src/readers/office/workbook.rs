//! The rows of a workbook's sheets, for documents and for sensor logs.

use std::collections::{BTreeMap, HashMap};
use std::io::Cursor;

use calamine::{DataRef, Dimensions, Reader, SheetType, SheetVisible, Xlsx, XlsxError};
use roxmltree::Node;

use super::values::{self, Digits};
use crate::document::Unreadable;
use crate::readers::archive::{Archive, attribute, children, descendants, find};
use crate::readers::blocks::LONGEST_SPREAD_CHARS;
use crate::readers::symbols::Font;

/// What all cells may take in memory. A small file can put one long text in millions of them.
const MOST_BYTES: usize = 256 << 20;

pub type Rows = Vec<Vec<String>>;

pub struct Workbook {
    file: Xlsx<Cursor<Vec<u8>>>,
    /// The texts that have signs among their letters, by how calamine reads them.
    with_signs: HashMap<String, String>,
    grid: Grid,
}

/// Sparse, since one stray cell would make a full one huge.
#[derive(Default)]
struct Grid {
    rows: BTreeMap<u32, Vec<String>>,
    bytes: usize,
}

impl From<XlsxError> for Unreadable {
    fn from(error: XlsxError) -> Self {
        Self::Corrupt(format!("the workbook cannot be read: {error}"))
    }
}

impl Workbook {
    pub fn open(archive: &mut Archive) -> Result<Self, Unreadable> {
        let file = Xlsx::new(archive.packed()?)?;
        let mut with_signs = HashMap::new();
        for part in archive.links("xl/workbook.xml")?.values().filter(|own| own.ends_with(".xml")) {
            // Parsing a part whole is dear, and few have a font inside a text.
            if archive.bytes(part)?.windows(5).any(|own| own == b"rFont") {
                with_signs.extend(archive.xml(part, |_, root| Ok(texts_with_signs(root)))?);
            }
        }
        Ok(Self { file, with_signs, grid: Grid::default() })
    }

    /// Those that are visible, by name. An empty row stands for each gap.
    pub fn sheets(mut self, digits: Digits) -> Result<Vec<(String, Rows)>, Unreadable> {
        let mut sheets = Vec::new();
        for own in self.file.sheets_metadata().to_vec() {
            if own.visible == SheetVisible::Visible {
                if own.typ == SheetType::WorkSheet {
                    self.read(&own.name, digits)?;
                }
                sheets.push((own.name, self.grid.take()));
            }
        }
        Ok(sheets)
    }

    fn read(&mut self, sheet: &str, digits: Digits) -> Result<(), Unreadable> {
        let mut cells = self.file.worksheet_cells_reader(sheet)?;
        while let Some((cell, style)) = cells.next_cell_with_style_id()? {
            let text = values::text(cell.get_value(), cells.styles().get(style), digits);
            if !text.is_empty() {
                self.grid.put(cell.get_position(), self.with_signs.get(&text).unwrap_or(&text))?;
            }
        }
        drop(cells);
        // Only a spreadsheet program stores a formula's result.
        let mut cells = self.file.worksheet_cells_reader(sheet)?;
        while let Some(cell) = cells.next_cell_with_formula()? {
            if let (DataRef::Empty, Some(formula)) = (cell.value, cell.formula) {
                self.grid.put(cell.pos, &format!("={formula}"))?;
            }
        }
        drop(cells);
        let merged = self.file.merge_cells_by_sheet_name(sheet)?;
        // All the way down first, so that a row's label is there when its other cells are judged.
        for is_across in [false, true] {
            merged.iter().try_for_each(|own| self.grid.spread(own, is_across))?;
        }
        Ok(())
    }
}

fn texts_with_signs(root: Node<'_, '_>) -> HashMap<String, String> {
    let run = |run: Node<'_, '_>| {
        let written = find(run, &["t"]).and_then(|own| own.text()).unwrap_or_default();
        let font = find(run, &["rPr", "rFont"]).and_then(|own| attribute(own, "val"));
        (written.to_owned(), Font::named(font.unwrap_or_default()).read(written))
    };
    let texts = descendants(root, "si")
        .chain(descendants(root, "is"))
        .map(|text| children(text, "r").map(run).collect());
    texts.filter(|(written, read): &(String, String)| written != read).collect()
}

impl Grid {
    fn put(&mut self, (row, column): (u32, u32), text: &str) -> Result<(), Unreadable> {
        let (row, column) = (self.rows.entry(row).or_default(), column as usize);
        self.bytes +=
            text.len() + (column + 1).saturating_sub(row.len()).max(1) * size_of::<String>();
        if self.bytes > MOST_BYTES {
            let most = MOST_BYTES >> 20;
            return Err(Unreadable::Oversized(format!("its cells take more than {most} MiB")));
        }
        row.resize(row.len().max(column + 1), String::new());
        row[column] = text.to_owned();
        Ok(())
    }

    /// A merged cell stands in each of its rows, and in each of its columns unless it is a title or a note.
    fn spread(&mut self, merged: &Dimensions, is_across: bool) -> Result<(), Unreadable> {
        let ((top, left), (bottom, right)) = (merged.start, merged.end);
        let Some(row) = self.rows.get(&top) else { return Ok(()) };
        let Some(text) = row.get(left as usize).filter(|text| !text.is_empty()).cloned() else {
            return Ok(());
        };
        let below = self.rows.range(top..).nth(1).map_or(&[][..], |(_, row)| row);
        let has_more = |row: &[String]| row.iter().take(left as usize).any(|own| !own.is_empty());
        let is_label = text.chars().count() <= LONGEST_SPREAD_CHARS
            && (row.len() > right as usize + 1 || has_more(row) || has_more(below));
        let last = if is_across && is_label { right } else { left };
        let rows = Vec::from_iter(self.rows.range(top..=bottom.max(top)).map(|(row, _)| *row));
        let mut squares = rows.into_iter().flat_map(|row| (left..=last).map(move |own| (row, own)));
        squares.try_for_each(|square| self.put(square, &text))
    }

    fn take(&mut self) -> Rows {
        let mut expected = 0;
        let with_gaps = std::mem::take(&mut self.rows).into_iter().flat_map(|(row, cells)| {
            let has_gap = std::mem::replace(&mut expected, row.saturating_add(1)) < row;
            has_gap.then(Vec::new).into_iter().chain([cells])
        });
        with_gaps.collect()
    }
}

use std::io::Cursor;

use flate2::read::DeflateDecoder;

use super::equation;
use super::records::{self, Record};
use crate::document::{Document, Outline, Unreadable};
use crate::formats::archive::Budget;
use crate::formats::blocks::{self, Block, Cell, Paragraph};
use crate::formats::ocr::Ocr;

pub type Container = cfb::CompoundFile<Cursor<Vec<u8>>>;
pub const HEADER_STREAM: &str = "/FileHeader";

// Flags of the file header.
const COMPRESSED: u8 = 1;
const PASSWORD: u8 = 1 << 1;
const FOR_DISTRIBUTION: u8 = 1 << 2;
const DRM: u8 = 1 << 4;

// Record tags.
const PARAGRAPH: u32 = 66;
const TEXT: u32 = 67;
const CONTROL: u32 = 71;
const LIST: u32 = 72;
const TABLE: u32 = 77;
const PICTURE: u32 = 85;
const EQUATION: u32 = 88;

struct Reader {
    container: Container,
    budget: Budget,
}

pub fn read(container: Container) -> Result<Document, Unreadable> {
    let mut reader = Reader { container, budget: Budget::default() };
    let flags = *reader
        .stream(HEADER_STREAM)?
        .get(36)
        .ok_or_else(|| Unreadable::Corrupt("the HWP header is cut short".into()))?;
    if flags & (PASSWORD | DRM) != 0 {
        return Err(Unreadable::Encrypted(
            "the HWP file is password-protected; save a copy without protection".into(),
        ));
    }
    let folder = if flags & FOR_DISTRIBUTION == 0 { "BodyText" } else { "ViewText" };
    let (mut outline, mut ocr) = (Outline::default(), Ocr::default());
    for section in 0.. {
        let path = format!("/{folder}/Section{section}");
        if section > 0 && !reader.container.is_stream(&path) {
            break;
        }
        let mut bytes = reader.stream(&path)?;
        if flags & FOR_DISTRIBUTION != 0 {
            bytes = records::unscramble(&bytes)
                .ok_or_else(|| Unreadable::Corrupt(format!("{path} has no key")))?;
        }
        if flags & COMPRESSED != 0 {
            bytes = reader.budget.unpack(&path, DeflateDecoder::new(&bytes[..]))?;
        }
        let (records, is_whole) = records::parse(&bytes);
        blocks::write(reader.blocks(&records)?, &mut outline, &mut ocr);
        if !is_whole && flags & FOR_DISTRIBUTION == 0 {
            outline.warn(format!("the end of section {} is damaged and was left out", section + 1));
        }
    }
    ocr.finish(outline)
}

impl Reader {
    fn stream(&mut self, path: &str) -> Result<Vec<u8>, Unreadable> {
        let stream = self
            .container
            .open_stream(path)
            .map_err(|error| Unreadable::Corrupt(format!("{path} cannot be opened: {error}")))?;
        self.budget.unpack(path, stream)
    }

    /// Whatever text and pictures lie in these records, at any depth.
    fn blocks(&mut self, records: &[Record<'_>]) -> Result<Vec<Block>, Unreadable> {
        let mut blocks = Vec::new();
        for record in records {
            match record.tag {
                PARAGRAPH => blocks.extend(self.paragraph(record)?.finish(None)),
                PICTURE => blocks.extend(self.picture(record)?),
                _ => blocks.extend(self.blocks(&record.children)?),
            }
        }
        Ok(blocks)
    }

    fn paragraph(&mut self, record: &Record<'_>) -> Result<Paragraph, Unreadable> {
        let mut paragraph = Paragraph::default();
        let mut controls = record.children.iter().filter(|child| child.tag == CONTROL);
        let units = record
            .children
            .iter()
            .find(|child| child.tag == TEXT)
            .map(|text| text.utf16_from(0))
            .unwrap_or_default();
        let mut rest = &units[..];
        while !rest.is_empty() {
            let (plain, special) =
                rest.split_at(rest.iter().position(|unit| *unit < 32).unwrap_or(rest.len()));
            paragraph.text.push_str(&String::from_utf16_lossy(plain));
            let Some(&code) = special.first() else { break };
            match code {
                10 => paragraph.text.push('\n'),
                24 => paragraph.text.push('-'),
                9 | 30 | 31 => paragraph.text.push(' '),
                // Each of these stands for the paragraph's next control.
                1..=3 | 11 | 12 | 14..=18 | 21..=23 if let Some(control) = controls.next() => {
                    self.control(control, &mut paragraph)?
                }
                _ => {}
            }
            // Most codes carry seven more units of their own.
            rest = special
                .get(if matches!(code, 0 | 10 | 13 | 24..) { 1 } else { 8 }..)
                .unwrap_or_default();
        }
        controls.try_for_each(|control| self.control(control, &mut paragraph))?;
        Ok(paragraph)
    }

    fn control(
        &mut self,
        control: &Record<'_>,
        paragraph: &mut Paragraph,
    ) -> Result<(), Unreadable> {
        let kind = control.data.first_chunk().map(|id| u32::from_le_bytes(*id).to_be_bytes());
        match &kind.unwrap_or_default() {
            // Running heads and feet, master pages, and hidden comments.
            b"head" | b"foot" | b"secd" | b"tcmt" => {}
            b"tbl " => paragraph.anchored.extend(self.table(&control.children)?),
            b"eqed"
                if let Some(record) =
                    control.children.iter().find(|child| child.tag == EQUATION) =>
            {
                let mut script = record.utf16_from(6);
                script.truncate(record.u16_at(4).unwrap_or(0));
                paragraph.push_formula(equation::latex(&String::from_utf16_lossy(&script)));
            }
            _ => paragraph.anchored.extend(self.blocks(&control.children)?),
        }
        Ok(())
    }

    /// The caption comes before the table's record. After it, each list record opens a cell.
    fn table(&mut self, records: &[Record<'_>]) -> Result<Vec<Block>, Unreadable> {
        let (caption, body) = records.split_at(
            records.iter().position(|record| record.tag == TABLE).unwrap_or(records.len()),
        );
        let (mut blocks, mut cells) = (self.blocks(caption)?, Vec::new());
        for cell in body.chunk_by(|_, next| next.tag != LIST).filter(|cell| cell[0].tag == LIST) {
            let [column, row, rows] = [8, 10, 14].map(|offset| cell[0].u16_at(offset).unwrap_or(0));
            cells.push(Cell { row, column, rows, content: self.blocks(cell)? });
        }
        blocks.push(Block::Table(cells));
        Ok(blocks)
    }

    fn picture(&mut self, record: &Record<'_>) -> Result<Option<Block>, Unreadable> {
        let prefix = format!("BIN{:04X}.", record.u16_at(71).unwrap_or(0));
        let mut files = self
            .container
            .read_storage("/BinData")
            .into_iter()
            .flatten()
            .map(|entry| entry.name().to_owned());
        let Some(file) = files.find(|file| file.to_ascii_uppercase().starts_with(&prefix)) else {
            return Ok(None);
        };
        drop(files);
        let stored = self.stream(&format!("/BinData/{file}"))?;
        // Each picture may be compressed or not, whatever the document is.
        Ok(Some(Block::Picture(
            match self.budget.unpack(&file, DeflateDecoder::new(&stored[..])) {
                Err(Unreadable::Corrupt(_)) => stored,
                unpacked => unpacked?,
            },
        )))
    }
}

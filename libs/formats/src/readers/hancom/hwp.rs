use std::io::Cursor;

use flate2::read::DeflateDecoder;

use super::records::{self, Record};
use super::{Mark, equation};
use crate::document::{Document, Unreadable};
use crate::outline::Outline;
use crate::readers::archive::Budget;
use crate::readers::blocks::{self, Block, Cell, Paragraph};
use crate::readers::mark_superscript;
use crate::readers::pictures::Pictures;

pub type Container = cfb::CompoundFile<Cursor<Vec<u8>>>;
pub const HEADER_STREAM: &str = "/FileHeader";

// Flags of the file header.
const COMPRESSED: u8 = 1;
const PASSWORD: u8 = 1 << 1;
const FOR_DISTRIBUTION: u8 = 1 << 2;
const DRM: u8 = 1 << 4;

// Record tags.
const CHARACTER_FORMAT: u32 = 21;
const PARAGRAPH: u32 = 66;
const TEXT: u32 = 67;
const FORMAT_RUNS: u32 = 68;
const CONTROL: u32 = 71;
const LIST: u32 = 72;
const TABLE: u32 = 77;
const PICTURE: u32 = 85;
const EQUATION: u32 = 88;

struct Reader {
    container: Container,
    budget: Budget,
    /// By the number of the character format.
    marks: Vec<Option<Mark>>,
}

pub fn read(container: Container) -> Result<Document, Unreadable> {
    let mut reader = Reader { container, budget: Budget::default(), marks: vec![] };
    let flags = *reader
        .stream(HEADER_STREAM)?
        .get(36)
        .ok_or_else(|| Unreadable::Corrupt("the HWP header is cut short".into()))?;
    if flags & (PASSWORD | DRM) != 0 {
        return Err(Unreadable::Encrypted(
            "the HWP file is password-protected; save a copy without protection".into(),
        ));
    }
    reader.marks = reader.read_marks(flags).unwrap_or_default();
    let folder = if flags & FOR_DISTRIBUTION == 0 { "BodyText" } else { "ViewText" };
    let (mut outline, mut pictures) = (Outline::default(), Pictures::default());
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
        blocks::write(reader.blocks(&records)?, &mut outline, &mut pictures);
        if !is_whole && flags & FOR_DISTRIBUTION == 0 {
            outline.warn(format!("the end of section {} is damaged and was left out", section + 1));
        }
    }
    pictures.finish(outline)
}

impl Reader {
    fn stream(&mut self, path: &str) -> Result<Vec<u8>, Unreadable> {
        let stream = self
            .container
            .open_stream(path)
            .map_err(|error| Unreadable::Corrupt(format!("{path} cannot be opened: {error}")))?;
        self.budget.unpack(path, stream)
    }

    fn read_marks(&mut self, flags: u8) -> Result<Vec<Option<Mark>>, Unreadable> {
        let mut bytes = self.stream("/DocInfo")?;
        if flags & COMPRESSED != 0 {
            bytes = self.budget.unpack("/DocInfo", DeflateDecoder::new(&bytes[..]))?;
        }
        let mark = |format: &Record<'_>| {
            let bits = format.u16_at(46)? | format.u16_at(48)? << 16;
            // The line shape 13 and above stands on text that is not struck out at all.
            if bits >> 18 & 7 != 0 && bits >> 26 & 15 < 13 {
                return Some(Mark::StruckOut);
            }
            (bits >> 15 & 1 != 0).then_some(Mark::Raised)
        };
        let (records, _) = records::parse(&bytes);
        let formats = records.iter().flat_map(|record| &record.children);
        Ok(formats.filter(|record| record.tag == CHARACTER_FORMAT).map(mark).collect())
    }

    /// Where in a paragraph's UTF-16 units each of its character formats starts.
    fn runs(&self, paragraph: &Record<'_>) -> Vec<(usize, Option<Mark>)> {
        let table = paragraph.children.iter().find(|child| child.tag == FORMAT_RUNS);
        let numbers = table.map_or(&[][..], |table| table.data.as_chunks().0);
        let run = |pair: &[[u8; 4]; 2]| {
            let [start, format] = pair.map(|number| u32::from_le_bytes(number) as usize);
            (start, self.marks.get(format).copied().flatten())
        };
        numbers.as_chunks().0.iter().map(run).collect()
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
        let (runs, mut rest) = (self.runs(record), &units[..]);
        while !rest.is_empty() {
            let (plain, special) =
                rest.split_at(rest.iter().position(|unit| *unit < 32).unwrap_or(rest.len()));
            push_marked(&mut paragraph.text, plain, units.len() - rest.len(), &runs);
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
                paragraph.anchored.extend(self.blocks(&control.children)?);
            }
            b"gso " => paragraph.anchored.extend(blocks::drawing(self.blocks(&control.children)?)),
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
            let [column, row, columns, rows] =
                [8, 10, 12, 14].map(|offset| cell[0].u16_at(offset).unwrap_or(0));
            cells.push(Cell { row, column, rows, columns, content: self.blocks(cell)? });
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
        Ok(Some(Block::picture(
            match self.budget.unpack(&file, DeflateDecoder::new(&stored[..])) {
                Err(Unreadable::Corrupt(_)) => stored,
                unpacked => unpacked?,
            },
        )))
    }
}

/// `offset` is where these units start in their paragraph.
fn push_marked(text: &mut String, units: &[u16], offset: usize, runs: &[(usize, Option<Mark>)]) {
    let mark_at = |at: usize| runs[..runs.partition_point(|(start, _)| *start <= at)].last()?.1;
    let marked: Vec<_> = (offset..).map(mark_at).zip(units.iter().copied()).collect();
    for run in marked.chunk_by(|a, b| a.0 == b.0) {
        match run[0].0 {
            Some(Mark::StruckOut) => continue,
            Some(Mark::Raised) => mark_superscript(text),
            None => {}
        }
        text.push_str(&String::from_utf16_lossy(
            &run.iter().map(|(_, unit)| *unit).collect::<Vec<_>>(),
        ));
    }
}

//! Recognises a file by its content and reads it. The name only settles what the content leaves open.

mod archive;
mod blocks;
pub mod corpus;
mod hancom;
mod html;
mod latex;
mod markdown;
mod office;
mod pdf;
mod pictures;
mod plain;
mod sheet;
mod spacing;
mod symbols;
mod vault;

use smartfarm_schemas::wire::Malformed;
use std::io::Cursor;
use std::sync::LazyLock;

use archive::Archive;
pub use corpus::CorpusRow;
use hancom::{hwp, hwpx};
use office::older::{self, Older};
use office::values::Digits;
use office::workbook::Workbook;
use office::{docx, pptx, xlsx};
use regex::Regex;
use smartfarm_language::{decode_text, pattern};

use crate::document::{Document, Unreadable};

const SUPPORTED: &str = "PDF, Word, PowerPoint, Excel, RTF, HWP 5, HWPX, HTML, Markdown, CSV, JSON Lines, text and pictures can be read";

const ZIP: &[u8] = b"PK\x03\x04";
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";
const OTHER_FORMATS: [(&[u8], &str); 2] =
    [(b"HWP Document File V3", "an HWP 3 file"), (b"\x1f\x8b", "a gzip archive")];

/// Text that was copied from a terminal has them.
static COLOUR_CODES: LazyLock<Regex> = LazyLock::new(|| pattern(r"\x1b\[[0-9;]*m"));

fn unsupported(format: &str) -> Unreadable {
    Unreadable::Unsupported(format!("this is {format}; {SUPPORTED}"))
}

fn read_zip(archive: Archive) -> Result<Document, Unreadable> {
    match archive {
        archive if archive.holds(docx::MAIN_PART) => docx::read(archive),
        archive if archive.holds(pptx::MAIN_PART) => pptx::read(archive),
        archive if archive.holds(xlsx::MAIN_PART) => xlsx::read(archive),
        archive if archive.holds(hwpx::MAIN_PART) => hwpx::read(archive),
        _ => Err(unsupported("a ZIP archive")),
    }
}

fn read_older(format: Older, bytes: &[u8]) -> Result<Document, Unreadable> {
    let mut archive = Archive::open(format.convert(bytes)?)?;
    let left_out = archive.keep_pictures(format.holds_picture(bytes))?;
    let mut document = read_zip(archive)?;
    document.warnings.extend((left_out > 0).then(|| {
        format!("{left_out} of the pictures are linked or of an older kind, and were left out: save the file in a newer format")
    }));
    Ok(document)
}

fn open_compound_file(bytes: Vec<u8>) -> Result<cfb::CompoundFile<Cursor<Vec<u8>>>, Unreadable> {
    match cfb::CompoundFile::open(Cursor::new(bytes)) {
        Err(error) => {
            Err(Unreadable::Corrupt(format!("the HWP or Office container cannot be read: {error}")))
        }
        Ok(container) if container.is_stream("/EncryptedPackage") => Err(Unreadable::Encrypted(
            "the Office file is password-protected; save a copy without protection".into(),
        )),
        Ok(container) => Ok(container),
    }
}

fn read_compound_file(bytes: Vec<u8>) -> Result<Document, Unreadable> {
    let container = open_compound_file(bytes)?;
    match Older::of(&container) {
        _ if container.is_stream(hwp::HEADER_STREAM) => hwp::read(container),
        Some(older) => read_older(older, container.into_inner().get_ref()),
        None => Err(unsupported("a compound file of an unknown kind")),
    }
}

/// Whether it is in one of the containers that Office files come in.
pub fn is_packed(bytes: &[u8]) -> bool {
    bytes.starts_with(ZIP) || bytes.starts_with(COMPOUND_FILE)
}

/// Each visible sheet of an Excel file by its name, as lines of cells with tabs between them. Numbers
/// have all their digits. This blocks for seconds.
pub fn sheets_as_text(bytes: Vec<u8>) -> Result<Vec<(String, String)>, Malformed> {
    let read = || {
        let packed = if bytes.starts_with(ZIP) { bytes } else { older::XLS.convert(&bytes)? };
        Workbook::open(&mut Archive::open(packed)?)?.sheets(Digits::Stored)
    };
    let sheets = read()
        .map_err(|cause| Malformed(format!("it cannot be read as an Excel file: {cause}")))?;
    let line = |row: Vec<String>| {
        let cells = row.iter().map(|cell| cell.replace(['\t', '\n', '\r', '"'], " "));
        Vec::from_iter(cells).join("\t") + "\n"
    };
    Ok(sheets
        .into_iter()
        .map(|(name, rows)| (name, rows.into_iter().map(line).collect()))
        .collect())
}

/// Decoding a PDF's pictures takes longer than reading its text, so a caller that will drop them says so.
#[derive(Clone, Copy, PartialEq)]
pub enum Contents {
    Text,
    Everything,
}

pub fn parse(name: &str, bytes: Vec<u8>, wanted: Contents) -> Result<Document, Unreadable> {
    if bytes.is_empty() {
        return Err(Unreadable::Empty("the file has no bytes".into()));
    }
    if bytes.starts_with(ZIP) {
        return read_zip(Archive::open(bytes)?);
    }
    if bytes.starts_with(COMPOUND_FILE) {
        return read_compound_file(bytes);
    }
    if bytes.starts_with(b"{\\rtf") {
        return read_older(older::RTF, &bytes);
    }
    if smartfarm_pictures::is_picture(&bytes) {
        return pictures::read(&bytes);
    }
    if let Some((_, format)) =
        OTHER_FORMATS.iter().find(|(signature, _)| bytes.starts_with(signature))
    {
        return Err(unsupported(format));
    }
    let extension = name
        .rsplit_once('.')
        .map(|(_, extension)| extension.to_ascii_lowercase())
        .unwrap_or_default();
    // Readers allow some bytes before the signature, but a note may also just quote it.
    let signature_at =
        bytes[..bytes.len().min(1024)].windows(5).position(|window| window == b"%PDF-");
    if signature_at.is_some_and(|at| extension == "pdf" || bytes[..at].trim_ascii().is_empty()) {
        return pdf::read(bytes, wanted);
    }
    let text = decode_text(&bytes);
    if let Some(text) = text.as_deref().filter(|text| corpus::starts_with_row(text)) {
        return corpus::read(text);
    }
    if ["pdf", "docx", "pptx", "xlsx", "hwp", "hwpx"].contains(&extension.as_str()) {
        return Err(Unreadable::Corrupt(format!(
            "the file is named as a {} file but does not start like one",
            extension.to_ascii_uppercase()
        )));
    }
    let text = text.ok_or_else(|| unsupported("a binary file of an unknown kind"))?;
    // Text that was pasted from the web has these where markup wants a space.
    let text = COLOUR_CODES.replace_all(&text, "").replace('\u{a0}', " ");
    match extension.as_str() {
        "jsonl" | "ndjson" => corpus::read(&text),
        _ if html::is_page(&text) => html::read(&text),
        "html" | "htm" | "xhtml" => html::read(&text),
        // Web sites give their exports these names, and Office opens them.
        "doc" | "xls" if text.trim_start().starts_with('<') => html::read(&text),
        "csv" | "tsv" | "xls" => sheet::read_csv(&text),
        "md" | "markdown" => markdown::read(&text),
        _ if markdown::has_headings(&text) => markdown::read(&text),
        _ => plain::read(&text),
    }
}

/// Before raised text, so that 10 to the 6th is not read as 106.
fn mark_superscript(text: &mut String) {
    if text.ends_with(|c: char| c.is_ascii_digit()) {
        text.push('^');
    }
}

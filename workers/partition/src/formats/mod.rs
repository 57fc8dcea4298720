//! Recognises a file by its content and reads it. The name only settles what the content leaves open.

pub mod corpus;
mod html;
mod markdown;
mod pdf;
mod plain;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
pub use corpus::CorpusRow;
use encoding_rs::Encoding;

use crate::document::{Document, Unreadable};

const SUPPORTED: &str = "PDF with a text layer, text, Markdown, HTML and JSON Lines can be read";

const OTHER_FORMATS: [(&[u8], &str); 7] = [
    (b"\xd0\xcf\x11\xe0", "an HWP or older Office file"),
    (b"HWP Document File", "an HWP 3 file"),
    (b"\x89PNG", "a PNG picture"),
    (b"\xff\xd8\xff", "a JPEG picture"),
    (b"GIF8", "a GIF picture"),
    (b"\x1f\x8b", "a gzip archive"),
    (b"{\\rtf", "an RTF file"),
];

/// What a ZIP container is, by a file that only its kind holds.
const ZIP_FORMATS: [(&str, &str); 4] = [
    ("word/document.xml", "a DOCX file"),
    ("ppt/presentation.xml", "a PPTX file"),
    ("xl/workbook.xml", "an XLSX file"),
    ("Contents/content.hpf", "an HWPX file"),
];

fn other_format(bytes: &[u8]) -> Option<&'static str> {
    if !bytes.starts_with(b"PK\x03\x04") {
        return OTHER_FORMATS
            .iter()
            .find(|(signature, _)| bytes.starts_with(signature))
            .map(|(_, format)| *format);
    }
    let archive = zip::ZipArchive::new(std::io::Cursor::new(bytes)).ok();
    let holds =
        |file: &str| archive.as_ref().is_some_and(|archive| archive.index_for_name(file).is_some());
    Some(
        ZIP_FORMATS
            .iter()
            .find(|(file, _)| holds(file))
            .map_or("a ZIP archive", |(_, format)| format),
    )
}

pub fn parse(name: &str, bytes: Vec<u8>) -> Result<Document, Unreadable> {
    if bytes.is_empty() {
        return Err(Unreadable::Empty("the file has no bytes".into()));
    }
    if let Some(format) = other_format(&bytes) {
        return Err(Unreadable::Unsupported(format!("this is {format}; {SUPPORTED}")));
    }
    let extension = name
        .rsplit_once('.')
        .map(|(_, extension)| extension.to_ascii_lowercase())
        .unwrap_or_default();
    // Readers allow some bytes before the signature, but a note may also just quote it.
    let signature_at =
        bytes[..bytes.len().min(1024)].windows(5).position(|window| window == b"%PDF-");
    if signature_at.is_some_and(|at| extension == "pdf" || bytes[..at].trim_ascii().is_empty()) {
        return pdf::read(bytes);
    }
    let text = decode_text(&bytes);
    if let Some(text) = text.as_deref().filter(|text| corpus::starts_with_row(text)) {
        return corpus::read(text);
    }
    if extension == "pdf" {
        return Err(Unreadable::Corrupt(
            "the file is named as a PDF but does not start like one".into(),
        ));
    }
    let text = text.ok_or_else(|| {
        Unreadable::Unsupported(format!("this is a binary file of an unknown kind; {SUPPORTED}"))
    })?;
    match extension.as_str() {
        "jsonl" | "ndjson" => corpus::read(&text),
        _ if html::is_page(&text) => html::read(&text),
        "html" | "htm" | "xhtml" => html::read(&text),
        "md" | "markdown" => markdown::read(&text),
        _ if markdown::has_headings(&text) => markdown::read(&text),
        _ => plain::read(&text),
    }
}

/// The text of a file in any usual encoding, with `\n` for line ends, or nothing if it is binary.
pub fn decode_text(bytes: &[u8]) -> Option<String> {
    let encoding = Encoding::for_bom(bytes).map(|(encoding, _)| encoding).unwrap_or_else(|| {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        // Detection is slow, and no other encoding is valid UTF-8 by chance.
        if std::str::from_utf8(bytes).is_ok() {
            return encoding_rs::UTF_8;
        }
        detector.feed(&bytes[..bytes.len().min(1 << 20)], false);
        detector.guess(None, Utf8Detection::Allow)
    });
    let text = encoding.decode(bytes).0;
    let unprintable = text
        .bytes()
        .filter(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace() && *byte != 0x1a)
        .count();
    (unprintable * 50 <= text.len()).then(|| text.replace("\r\n", "\n").replace('\r', "\n"))
}

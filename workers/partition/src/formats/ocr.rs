//! Reads the text in pictures with the `tesseract` program, in Korean and English.

use std::collections::{BTreeMap, HashSet};
use std::hash::{BuildHasher, RandomState};
use std::process::{Command, Stdio};
use std::{fs, io};

use smartfarm_language::is_hangul;

use super::plain::unwrap_lines;
use crate::document::{Document, Outline, Unreadable};

pub const CAUTION: &str = "read by OCR, which can misread figures";
const INSTALL: &str = "sudo apt-get install tesseract-ocr tesseract-ocr-kor";
/// Tesseract finds letters in any photo of leaves, but is not sure of them.
const LEAST_CONFIDENCE: f32 = 60.0;
/// Smaller files are bullets and logos.
const SMALLEST_PICTURE_BYTES: usize = 2000;
/// Each takes seconds, and a document's time is limited.
const MOST_PICTURES: usize = 60;
const SIGNATURES: [&[u8]; 6] = [b"\x89PNG", b"\xff\xd8\xff", b"BM", b"GIF8", b"II*\0", b"MM\0*"];

#[derive(Default)]
pub struct Ocr {
    seen: HashSet<u64>,
    hasher: RandomState,
    with_text: usize,
    skipped: usize,
    failure: Option<String>,
}

pub fn is_picture(bytes: &[u8]) -> bool {
    // A text may start with "BM", but not go on with the zeros of a bitmap's header.
    SIGNATURES.iter().any(|signature| bytes.starts_with(signature))
        && (!bytes.starts_with(b"BM") || bytes.get(6..10) == Some(&[0; 4]))
}

/// A file that is one picture.
pub fn read(bytes: &[u8]) -> Result<Document, Unreadable> {
    let mut outline = Outline::default();
    write_page(&recognise(bytes)?, &mut outline);
    outline.warn(format!("the text was {CAUTION}"));
    outline.finish().map_err(|_| Unreadable::Empty("no text was found in the picture".into()))
}

/// Paragraphs, and tables where wide gaps part the lines into cells.
pub fn write_page(text: &str, outline: &mut Outline) {
    for paragraph in text.split("\n\n") {
        if paragraph.lines().all(|line| line.contains(" | ")) {
            outline.table(
                &paragraph
                    .lines()
                    .map(|line| line.split(" | ").map(str::to_owned).collect())
                    .collect::<Vec<_>>(),
            );
        } else {
            outline.text(&unwrap_lines(paragraph));
        }
    }
}

impl Ocr {
    /// The text of a picture inside a document. One that comes again, as a logo does, is read once.
    pub fn read_picture(&mut self, file: &[u8]) -> String {
        if file.len() < SMALLEST_PICTURE_BYTES
            || !is_picture(file)
            || !self.seen.insert(self.hasher.hash_one(file))
        {
            return String::new();
        }
        let text = if self.seen.len() > MOST_PICTURES {
            Err(format!("only the first {MOST_PICTURES} are"))
        } else {
            recognise(file).map_err(|error| error.to_string())
        };
        self.with_text += usize::from(text.as_ref().is_ok_and(|text| !text.trim().is_empty()));
        text.unwrap_or_else(|cause| {
            self.skipped += 1;
            self.failure.get_or_insert(cause);
            String::new()
        })
    }

    pub fn finish(self, mut outline: Outline) -> Result<Document, Unreadable> {
        if self.with_text > 0 {
            outline.warn(format!("the text in {} of the pictures was {CAUTION}", self.with_text));
        }
        if let Some(cause) = self.failure {
            outline.warn(format!(
                "the text in {} of the pictures was not read: {cause}",
                self.skipped
            ));
        }
        outline.finish()
    }
}

/// An empty line parts paragraphs. The picture may be turned any way.
pub fn recognise(picture: &[u8]) -> Result<String, Unreadable> {
    let run = || -> io::Result<Option<(String, String)>> {
        let folder = tempfile::tempdir()?;
        fs::write(folder.path().join("picture"), picture)?;
        let mut command = Command::new("tesseract");
        command.args([
            "picture",
            "out",
            "-l",
            "kor+eng",
            "--psm",
            "1",
            "-c",
            "preserve_interword_spaces=1",
            "txt",
            "tsv",
        ]);
        let output = command
            .current_dir(folder.path())
            .env("OMP_THREAD_LIMIT", "1")
            .stdin(Stdio::null())
            .output()?;
        // With one language missing it goes on, and would read Korean as Latin letters.
        if String::from_utf8_lossy(&output.stderr).contains("Failed loading language") {
            return Err(io::Error::other("a language is missing"));
        }
        let read = |file| fs::read_to_string(folder.path().join(file));
        output.status.success().then(|| Ok((read("out.txt")?, read("out.tsv")?))).transpose()
    };
    match run() {
        Ok(Some((text, words))) => Ok(confident_lines(&text, &words)),
        Ok(None) => Err(Unreadable::Corrupt("the picture cannot be decoded".into())),
        Err(error) => Err(Unreadable::Unsupported(format!(
            "pictures need Tesseract with Korean and English ({error}): {INSTALL}"
        ))),
    }
}

/// Only the plain text spaces Korean rightly, and only the table of words says how sure each is.
fn confident_lines(text: &str, words: &str) -> String {
    let mut confidences: BTreeMap<[u32; 4], Vec<f32>> = BTreeMap::new();
    for row in words.lines().map(|row| row.split('\t').collect::<Vec<_>>()) {
        if let ["5", page, block, paragraph, line, .., confidence, word] = row[..]
            && !word.trim().is_empty()
        {
            let line = [page, block, paragraph, line].map(|number| number.parse().unwrap_or(0));
            confidences.entry(line).or_default().push(confidence.parse().unwrap_or(0.0));
        }
    }
    let mut confidences =
        confidences.into_values().map(|words| words.iter().sum::<f32>() / words.len() as f32);
    let mut kept = String::new();
    for line in text.lines().map(str::trim) {
        if line.is_empty() {
            kept.push('\n');
            continue;
        }
        let substance: usize = line
            .chars()
            .map(|c| if is_hangul(c) { 2 } else { usize::from(c.is_alphanumeric()) })
            .sum();
        if confidences.next().is_some_and(|confidence| confidence >= LEAST_CONFIDENCE)
            && substance >= 4
        {
            let cells: Vec<&str> =
                line.split("     ").map(str::trim).filter(|cell| !cell.is_empty()).collect();
            kept.push_str(&cells.join(" | "));
            kept.push('\n');
        }
    }
    kept
}

//! PDFs, with OCR for pages that have no text layer. A PDF only places glyphs, so lines, paragraphs, columns, tables and
//! headings are all worked out from where they stand.

mod blocks;
mod figures;
mod flow;
mod grid;
mod headings;
mod ink;
mod lines;
mod margins;
pub mod order;
mod pages;
mod scan;
mod threads;
mod watermarks;

use grid::Table;
use hayro_interpret::kurbo::Rect;
use hayro_syntax::{DecryptionError, LoadPdfError, Pdf};
use lines::Line;
use pages::Pages;

use super::Contents;
use super::pictures::CAUTION;
use crate::document::{Document, Unreadable, number_ranges};
use crate::outline::Outline;

/// The text of one page that runs in one direction, turned upright. `y` grows downwards.
struct Sheet {
    page: u32,
    bounds: Rect,
    lines: Vec<Line>,
    tables: Vec<Table>,
}

pub fn read(bytes: Vec<u8>, wanted: Contents) -> Result<Document, Unreadable> {
    let is_cut_short =
        !bytes[bytes.len().saturating_sub(4096)..].windows(5).any(|window| window == b"%%EOF");
    let pdf = Pdf::new(bytes).map_err(|error| match error {
        LoadPdfError::Decryption(DecryptionError::PasswordProtected) => {
            Unreadable::Encrypted("a password is needed to open the PDF".into())
        }
        LoadPdfError::Decryption(_) => {
            Unreadable::Encrypted("the PDF is protected in a way that cannot be opened".into())
        }
        LoadPdfError::Invalid => Unreadable::Corrupt("the PDF's structure cannot be read".into()),
    })?;

    let Pages { mut sheets, figures, scanned, pictures_only, damaged, ocr_failure, pictures } =
        Pages::read(&pdf, wanted);
    margins::drop_running_lines(&mut sheets);
    let mut outline = Outline::default();
    if !scanned.is_empty() {
        outline.warn(format!(
            "pages {CAUTION}: {}",
            number_ranges(&scanned.keys().copied().collect::<Vec<_>>())
        ));
    }
    if let Some(made) = &pdf.metadata().creation_date {
        outline.file_date(&format!("{}-{}-{}", made.year, made.month, made.day));
    }
    flow::write(sheets, figures, scanned, &mut outline);
    if !outline.has_text() {
        return Err(if is_cut_short {
            Unreadable::Corrupt("the PDF is cut short".into())
        } else if !damaged.is_empty() {
            Unreadable::Corrupt(
                "the PDF's pages are damaged, or its fonts do not say which letters they draw"
                    .into(),
            )
        } else {
            ocr_failure.unwrap_or_else(|| {
                Unreadable::Empty("no text was found in the PDF, not even by OCR".into())
            })
        });
    }
    if is_cut_short {
        outline.warn("the PDF is cut short, so pages may be missing".into());
    }
    if !pictures_only.is_empty() {
        let cause = ocr_failure.map(|cause| format!(" ({cause})")).unwrap_or_default();
        outline.warn(format!(
            "pages with pictures in which OCR found no text: {}{cause}",
            number_ranges(&pictures_only)
        ));
    }
    if !damaged.is_empty() {
        outline.warn(format!(
            "pages left out, as their text cannot be decoded: {}",
            number_ranges(&damaged)
        ));
    }
    pictures.finish(outline)
}

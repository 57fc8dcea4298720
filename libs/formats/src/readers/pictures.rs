//! The pictures of one document: which are kept, and what OCR reads in them.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use smartfarm_pictures::ocr::{self, Expect};
use smartfarm_pictures::{PictureError, Raster, is_picture};
use smartfarm_schemas::binary::Binary;
use smartfarm_schemas::log::Picture;

use super::plain::unwrap_lines;
use crate::document::{Document, Unreadable};
use crate::outline::Outline;

pub const CAUTION: &str = "read by OCR, which can misread figures";
/// Smaller ones are bullets and logos.
pub const SHORTEST_SIDE: u32 = 48;
const STORED_SIDE: u32 = 1280;
/// In base64 it must fit a message of 1 MiB.
const LARGEST_FILE_BYTES: usize = 700 << 10;
const MOST_STORED_BYTES: usize = 64 << 20;
/// Decoding this many takes about half of the CPU time that a small file is given.
const MOST_PIXELS: u64 = 800_000_000;
/// Each takes seconds, and a document's time is limited. `enrich` reads the rest.
const MOST_READ_AT_ONCE: usize = 60;
/// Of a picture's pixels: with less plain ground it is a photo, and with more it is blank.
const GROUND_OF_TEXT: f32 = 0.4;
const GROUND_OF_NOTHING: f32 = 0.999;

#[derive(Default)]
pub struct Pictures {
    seen: HashSet<u64>,
    stored_bytes: usize,
    pixels: u64,
    unstored: usize,
    with_text: usize,
    failures: Vec<PictureError>,
}

/// A picture that is ready to be kept. Making one is the slow part, and needs nothing of the document.
pub struct Shrunk {
    original_pixels: u64,
    ground: f32,
    /// None if it is blank.
    jpeg: Option<Binary>,
}

impl Shrunk {
    pub fn of(raster: Raster) -> Self {
        let original_pixels = u64::from(raster.width()) * u64::from(raster.height());
        let raster = raster.within(STORED_SIDE);
        let ground = raster.ground_share();
        let jpeg = (ground < GROUND_OF_NOTHING).then(|| small_jpeg(raster));
        Self { original_pixels, ground, jpeg }
    }
}

fn small_jpeg(mut raster: Raster) -> Binary {
    let mut jpeg = raster.jpeg();
    while jpeg.0.len() > LARGEST_FILE_BYTES {
        let side = raster.width().max(raster.height()) * 3 / 4;
        raster = raster.within(side);
        jpeg = raster.jpeg();
    }
    jpeg
}

/// A file that is one picture.
pub fn read(file: &[u8]) -> Result<Document, Unreadable> {
    let (mut outline, mut pictures, raster) =
        (Outline::default(), Pictures::default(), Raster::decode(file));
    if raster == Err(PictureError::TooLarge) {
        return Err(PictureError::TooLarge.into());
    }
    let text = match (read_text(file, raster.as_ref().ok()), &raster) {
        (Err(error @ PictureError::NoOcr(_)), Ok(_)) => {
            pictures.failures.push(error);
            String::new()
        }
        (text, _) => text?,
    };
    if !text.trim().is_empty() {
        write_page(&text, &mut outline);
        outline.warn(format!("the text was {CAUTION}"));
    }
    outline.picture(raster.ok().and_then(|raster| pictures.keep(Shrunk::of(raster), false)), "");
    pictures.finish(outline)
}

/// Tesseract reads TIFF, which we cannot decode, and not every build of it reads WebP.
fn read_text(file: &[u8], raster: Option<&Raster>) -> Result<String, PictureError> {
    match raster.filter(|_| file.starts_with(b"RIFF")) {
        Some(raster) => ocr::recognise(&raster.grey_file(), Expect::Anything),
        None => ocr::recognise(file, Expect::Anything),
    }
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
            outline.text(&unwrap_lines(paragraph, &Default::default()));
        }
    }
}

impl Pictures {
    /// A picture inside a document. One that comes again, as a logo does, counts once.
    pub fn write(&mut self, file: &[u8], caption: &str, outline: &mut Outline) {
        let mut hasher = DefaultHasher::new();
        file.hash(&mut hasher);
        let raster = Raster::decode(file).ok();
        let is_small = raster
            .as_ref()
            .is_some_and(|raster| raster.width().min(raster.height()) < SHORTEST_SIDE);
        if is_small || !is_picture(file) || !self.seen.insert(hasher.finish()) {
            return outline.text(caption);
        }
        let is_unread = self.seen.len() > MOST_READ_AT_ONCE;
        let text = if is_unread { Ok(String::new()) } else { read_text(file, raster.as_ref()) };
        let text = text.map_err(|error| self.failures.push(error)).unwrap_or_default();
        self.with_text += usize::from(!text.trim().is_empty());
        let raster = raster.filter(|_| self.has_room_for(1));
        outline.picture(
            raster.and_then(|raster| self.keep(Shrunk::of(raster), is_unread)),
            &format!("{caption}\n{text}"),
        );
    }

    pub fn is_full(&self) -> bool {
        self.stored_bytes > MOST_STORED_BYTES || self.pixels > MOST_PIXELS
    }

    /// If there is none, these pictures are counted as left out.
    pub fn has_room_for(&mut self, count: usize) -> bool {
        self.unstored += if self.is_full() { count } else { 0 };
        !self.is_full()
    }

    /// The picture as it is stored, unless it is blank or the document has too many.
    pub fn keep(&mut self, shrunk: Shrunk, is_unread: bool) -> Option<Picture> {
        if !self.has_room_for(1) {
            return None;
        }
        self.pixels += shrunk.original_pixels;
        let jpeg = shrunk.jpeg?;
        self.stored_bytes += jpeg.0.len();
        Some(Picture { jpeg, is_unread: is_unread && shrunk.ground >= GROUND_OF_TEXT })
    }

    pub fn finish(self, mut outline: Outline) -> Result<Document, Unreadable> {
        if self.with_text > 0 {
            outline.warn(format!("the text in {} of the pictures was {CAUTION}", self.with_text));
        }
        if let Some(cause) = self.failures.first() {
            outline.warn(format!(
                "the text in {} of the pictures was not read: {cause}",
                self.failures.len()
            ));
        }
        if self.unstored > 0 {
            outline.warn(format!(
                "the last {} pictures were left out: a document's pictures may have {} MiB and {} megapixels", self.unstored, MOST_STORED_BYTES >> 20, MOST_PIXELS / 1_000_000
            ));
        }
        outline.finish()
    }
}

//! Takes from each page what there is: its text layer, its figures, or what OCR reads on it.

use std::collections::{BTreeMap, HashSet};
use std::mem::take;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};

use hayro_syntax::Pdf;
use hayro_syntax::page::Page;
use smartfarm_language::is_hangul;
use smartfarm_pictures::PictureError;
use smartfarm_pictures::ocr::{self, Expect};

use super::figures::{self, Figure};
use super::ink::Reader;
use super::threads::in_order;
use super::{Sheet, grid, lines, watermarks};
use crate::document::Unreadable;
use crate::readers::Contents;
use crate::readers::pictures::{Pictures, Shrunk};

/// Fewer pixels than this hold no page of text.
const FEWEST_SCAN_PIXELS: u32 = 40_000;
/// Before so many pages of text, a first page with none is a cover and no scan.
const PAGES_BEHIND_A_COVER: usize = 10;
/// A cover's type is large, and OCR's time goes by the pixel.
const COVER_SIDE: u32 = 1400;

#[derive(Default)]
pub struct Pages {
    pub sheets: Vec<Sheet>,
    pub figures: Vec<Figure>,
    /// What OCR read, by page.
    pub scanned: BTreeMap<u32, String>,
    pub pictures_only: Vec<u32>,
    pub damaged: Vec<u32>,
    pub ocr_failure: Option<Unreadable>,
    pub pictures: Pictures,
}

/// What a page gives before any picture is decoded.
struct Layout {
    sheets: Vec<Sheet>,
    figures: Vec<Figure>,
    /// If it has no text layer, the keys of the pictures that may hold its text.
    scans: Option<HashSet<u128>>,
}

/// The keys of a page's pictures that are to be decoded.
#[derive(Default)]
struct Undecoded {
    scans: Option<HashSet<u128>>,
    figures: Vec<u128>,
}

enum Decoded {
    /// A scanned page is its text, and no figure.
    Scan(String),
    Figures {
        ocr_failure: Option<PictureError>,
        figures: Vec<(u128, Shrunk)>,
    },
}

/// How OCR is to read a page: at most how large, and for what.
#[derive(Clone, Copy)]
struct OcrPlan(u32, Expect);

impl Pages {
    pub fn read(pdf: &Pdf, wanted: Contents) -> Self {
        let (mut pages, mut undecoded) = (Self::default(), BTreeMap::<u32, Undecoded>::new());
        in_order(
            &Vec::from_iter((1..).zip(pdf.pages().iter())),
            |reader, (page, source)| lay_out(reader, *page, source),
            |(page, _), layout| {
                let Some(layout) = layout else { return pages.damaged.push(*page) };
                pages.sheets.extend(layout.sheets);
                pages.figures.extend(layout.figures);
                if layout.scans.is_some() {
                    undecoded.entry(*page).or_default().scans = layout.scans;
                }
            },
        );
        figures::drop_ornaments(&mut pages.figures);
        for figure in pages.figures.iter().filter(|_| wanted == Contents::Everything) {
            undecoded.entry(figure.page).or_default().figures.push(figure.key);
        }
        pages.decode(pdf, &Vec::from_iter(undecoded));
        pages.figures.retain(|figure| !pages.scanned.contains_key(&figure.page));
        pages
    }

    fn decode(&mut self, pdf: &Pdf, undecoded: &[(u32, Undecoded)]) {
        // Only earlier pages set this, so no picture is skipped for which there would have been room.
        let is_full = AtomicBool::new(false);
        let first_page = self.plan_for_first_page();
        in_order(
            undecoded,
            |reader, (page, keys)| {
                let plan = first_page.filter(|_| *page == 1);
                let plan = plan.unwrap_or(OcrPlan(u32::MAX, Expect::Anything));
                let source = &pdf.pages()[*page as usize - 1];
                decode_page(reader, source, keys, plan, is_full.load(Ordering::Relaxed))
            },
            |(page, keys), decoded| {
                self.add(*page, keys, decoded);
                is_full.store(self.pictures.is_full(), Ordering::Relaxed);
            },
        );
    }

    fn plan_for_first_page(&self) -> Option<OcrPlan> {
        let mut cells =
            self.sheets.iter().flat_map(|sheet| &sheet.lines).flat_map(|line| &line.cells);
        let has_korean = cells.any(|cell| cell.contains(is_hangul));
        let expect = if has_korean { Expect::Upright } else { Expect::UprightEnglish };
        (self.sheets.len() >= PAGES_BEHIND_A_COVER).then_some(OcrPlan(COVER_SIDE, expect))
    }

    fn add(&mut self, page: u32, keys: &Undecoded, decoded: Decoded) {
        let (ocr_failure, figures) = match decoded {
            Decoded::Scan(text) => return drop(self.scanned.insert(page, text)),
            Decoded::Figures { ocr_failure, figures } => (ocr_failure, figures),
        };
        if keys.scans.is_some() {
            self.ocr_failure = self.ocr_failure.take().or(ocr_failure.map(Into::into));
            self.pictures_only.push(page);
        }
        if !self.pictures.has_room_for(keys.figures.len()) {
            return;
        }
        let first = self.figures.partition_point(|figure| figure.page < page);
        let own = &mut self.figures[first..][..keys.figures.len()];
        for (key, shrunk) in figures {
            if let Some(figure) = own.iter_mut().find(|figure| figure.key == key) {
                figure.picture = self.pictures.keep(shrunk, keys.scans.is_none());
            }
        }
    }
}

/// None if the page is damaged.
fn lay_out<'a>(reader: &mut Reader<'a>, page: u32, source: &Page<'a>) -> Option<Layout> {
    let mut ink = guarded(|| Some(reader.read(source))).filter(|ink| !ink.is_garbled())?;
    watermarks::remove(&mut ink.glyphs);
    let large = ink
        .pictures
        .iter()
        .filter(|placed| placed.width.saturating_mul(placed.height) >= FEWEST_SCAN_PIXELS);
    let scans = ink.lacks_text_layer().then(|| large.map(|placed| placed.key).collect());
    let figures = take(&mut ink.pictures)
        .into_iter()
        .filter(figures::is_figure)
        .map(|placed| Figure { page, key: placed.key, bounds: placed.bounds, picture: None })
        .collect();
    let sheets = ink.into_layers().map(|layer| {
        let (tables, glyphs) = grid::take_tables(&layer.rules, layer.glyphs);
        Sheet { page, bounds: layer.bounds, lines: lines::assemble(&glyphs), tables }
    });
    Some(Layout { sheets: sheets.collect(), figures, scans })
}

fn decode_page<'a>(
    reader: &mut Reader<'a>,
    source: &Page<'a>,
    keys: &Undecoded,
    OcrPlan(side, expect): OcrPlan,
    skips_figures: bool,
) -> Decoded {
    let mut rasters = |keys: HashSet<u128>| {
        let decoded = guarded(|| reader.decode(source, keys));
        decoded.into_iter().filter_map(|placed| Some((placed.key, placed.raster?)))
    };
    let text: Result<String, PictureError> = rasters(keys.scans.clone().unwrap_or_default())
        .map(|(_, raster)| ocr::recognise(&raster.within(side).grey_file(), expect))
        .collect();
    match text {
        Ok(text) if !text.trim().is_empty() => Decoded::Scan(text),
        text => {
            let wanted = keys.figures.iter().copied().filter(|_| !skips_figures).collect();
            let figures = rasters(wanted).map(|(key, raster)| (key, Shrunk::of(raster))).collect();
            Decoded::Figures { ocr_failure: text.err(), figures }
        }
    }
}

/// The interpreter may panic on a damaged page, which must cost only that page.
fn guarded<T: Default>(work: impl FnOnce() -> T) -> T {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_default()
}

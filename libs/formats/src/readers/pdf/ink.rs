//! Runs a page's drawing commands and keeps its glyphs and its straight lines.

use hayro_interpret::Paint;
use hayro_syntax::object::{Dict, Name};
use std::collections::{HashMap, HashSet};
use std::f64::consts::FRAC_PI_2;
use std::mem::take;

use hayro_interpret::font::{Glyph as Drawn, GlyphRun};
use hayro_interpret::hayro_cmap::BfString;
use hayro_interpret::kurbo::{Affine, BezPath, PathSeg, Point, Rect, Shape};
use hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps,
    InterpreterCache, InterpreterSettings, SoftMask, TransformExt, interpret_page,
};
use hayro_syntax::page::Page;

use super::scan::{self, Placed};

/// A filled rectangle thinner than this is drawn as a line.
const THICKEST_RULE: f64 = 3.0;
/// Beyond this a page is a drawing, and its lines are no table.
const MOST_RULES: usize = 5000;
/// How much heavier a glyph counts that is outlined or drawn twice.
const FAKE_BOLD: f64 = 1.5;
/// Radians off the page's axes. The text layer of a crooked scan stays below it.
const LEAST_SLANT: f64 = 0.15;
/// Of black, on white paper.
const FAINTEST_INK: f32 = 0.45;
/// Fonts measure in thousandths of their size.
const EM: f64 = 1000.0;

#[derive(Clone, Debug)]
pub struct Glyph {
    pub text: String,
    /// On the baseline.
    pub origin: Point,
    pub width: f64,
    pub size: f64,
    /// How thick its strokes are, in ems, or 0 if that is not known. Many fonts do not say whether they are bold.
    pub weight: f64,
    pub look: Look,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Look {
    pub is_slanted: bool,
    pub is_faint: bool,
    /// As text on a coloured band is.
    pub is_white: bool,
}

impl Look {
    fn of(slant: f64, paint: &Paint<'_>) -> Self {
        let ink = match paint {
            Paint::Color(colour) => {
                let [red, green, blue, alpha] = colour.to_rgba().components();
                alpha * (1.0 - (red + green + blue) / 3.0)
            }
            Paint::Pattern(_) => 1.0,
        };
        let is_slanted = slant.abs() > LEAST_SLANT;
        Self { is_slanted, is_faint: ink < FAINTEST_INK, is_white: ink < 0.02 }
    }
}

pub struct Layer {
    pub bounds: Rect,
    pub glyphs: Vec<Glyph>,
    /// Horizontal and vertical lines, as rectangles with no thickness.
    pub rules: Vec<Rect>,
}

/// What pages of one document share.
#[derive(Default)]
pub struct Reader<'a> {
    cache: InterpreterCache<'a>,
    weights: HashMap<u128, f64>,
}

#[derive(Default)]
pub struct Ink {
    weights: HashMap<u128, f64>,
    bounds: Rect,
    /// By quarter turns from upright.
    pub glyphs: [Vec<Glyph>; 4],
    rules: Vec<Rect>,
    undecodable: usize,
    /// For each open stretch of marked content, whether it calls itself a watermark.
    marks: Vec<bool>,
    pub pictures: Vec<Placed>,
    /// Decoding pictures is slow, so it is done only for these keys.
    to_decode: HashSet<u128>,
}

impl<'a> Reader<'a> {
    pub fn read(&mut self, page: &Page<'a>) -> Ink {
        self.draw(page, HashSet::new())
    }

    /// The pictures with these keys, from the top of the page down.
    pub fn decode(&mut self, page: &Page<'a>, keys: HashSet<u128>) -> Vec<Placed> {
        let mut pictures = if keys.is_empty() { vec![] } else { self.draw(page, keys).pictures };
        pictures.retain(|placed| placed.raster.is_some());
        pictures.sort_by(|a, b| a.bounds.y0.total_cmp(&b.bounds.y0));
        pictures
    }

    fn draw(&mut self, page: &Page<'a>, to_decode: HashSet<u128>) -> Ink {
        let (width, height) = page.render_dimensions();
        let bounds = Rect::new(0.0, 0.0, width.into(), height.into());
        let upright = page.initial_transform(true).to_kurbo();
        let mut context =
            Context::new(upright, bounds, &self.cache, page.xref(), InterpreterSettings::default());
        let mut ink =
            Ink { bounds, to_decode, weights: take(&mut self.weights), ..Default::default() };
        interpret_page(page, &mut context, &mut ink);
        self.weights = take(&mut ink.weights);
        ink
    }
}

fn turn_upright(quarter_turns: usize) -> Affine {
    Affine::rotate(-FRAC_PI_2 * quarter_turns as f64)
}

impl Ink {
    fn letters(&self) -> usize {
        self.glyphs
            .iter()
            .flatten()
            .filter(|glyph| glyph.text.chars().any(char::is_alphabetic))
            .count()
    }

    pub fn is_garbled(&self) -> bool {
        self.undecodable > 20 && self.undecodable > self.letters()
    }

    pub fn lacks_text_layer(&self) -> bool {
        !self.pictures.is_empty() && self.letters() == 0
    }

    pub fn into_layers(self) -> impl Iterator<Item = Layer> {
        let rules = if self.rules.len() > MOST_RULES { Vec::new() } else { self.rules };
        self.glyphs.into_iter().enumerate().filter(|(_, glyphs)| !glyphs.is_empty()).map(
            move |(turns, glyphs)| {
                let upright = |rect: &Rect| turn_upright(turns).transform_rect_bbox(*rect);
                Layer {
                    bounds: upright(&self.bounds),
                    glyphs,
                    rules: rules.iter().map(upright).collect(),
                }
            },
        )
    }

    /// Text is often drawn again with a slight shift, for a shadow or for bold, a word or a line at a time.
    fn add_glyph(&mut self, turns: usize, glyph: Glyph) {
        const LOOK_BACK: usize = 80;
        let reach = 0.3 * glyph.width;
        let is_echo = |earlier: &&mut Glyph| {
            let shift = earlier.origin - glyph.origin;
            shift.x.abs() < reach && shift.y.abs() < reach && earlier.text == glyph.text
        };
        match self.glyphs[turns].iter_mut().rev().take(LOOK_BACK).find(is_echo) {
            Some(earlier) => earlier.weight = glyph.weight * FAKE_BOLD,
            None => self.glyphs[turns].push(glyph),
        }
    }

    fn add_rule(&mut self, rect: Rect) {
        let middle = rect.center();
        match (rect.width() < THICKEST_RULE, rect.height() < THICKEST_RULE) {
            (false, true) => self.rules.push(Rect::new(rect.x0, middle.y, rect.x1, middle.y)),
            (true, false) => self.rules.push(Rect::new(middle.x, rect.y0, middle.x, rect.y1)),
            _ => {}
        }
    }
}

fn letters_of(glyph: &Drawn<'_>) -> Option<String> {
    match glyph.as_unicode() {
        Some(BfString::Char(c)) if c != '\u{fffd}' && c != '\0' => return Some(c.to_string()),
        Some(BfString::String(text)) => return Some(text),
        _ => {}
    }
    // Old printer drivers give their glyphs names that mean nothing, but keep the usual one-byte codes.
    // The codes of other fonts only count their glyphs.
    let has_usual_codes =
        !matches!(glyph, Drawn::Outline(outline) if outline.font_data().is_some());
    u8::try_from(glyph.char_code())
        .ok()
        .filter(|code| has_usual_codes && *code >= b' ')
        .map(|code| char::from(code).to_string())
}

/// A stroke's area is its thickness times half of its outline.
fn stroke_thickness(outline: &BezPath) -> f64 {
    Some(2.0 * outline.area().abs() / outline.perimeter(1.0) / EM)
        .filter(|thickness| thickness.is_finite())
        .unwrap_or(0.0)
}

impl<'a> Device<'a> for Ink {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, mode: &DrawMode) {
        if self.marks.contains(&true) {
            return;
        }
        // Word processors make a font bold by outlining it.
        let emphasis = if matches!(mode, DrawMode::FillAndStroke(..)) { FAKE_BOLD } else { 1.0 };
        for glyph in run.glyphs() {
            let Some(text) = letters_of(glyph) else {
                self.undecodable += 1;
                continue;
            };
            let weight = match &**glyph {
                Drawn::Outline(shape) if text.starts_with(char::is_alphabetic) => {
                    emphasis
                        * *self
                            .weights
                            .entry(shape.identifier().cache_key())
                            .or_insert_with(|| stroke_thickness(&shape.outline()))
                }
                _ => 0.0,
            };
            let advance = match &**glyph {
                Drawn::Outline(outline) => outline.advance_width(),
                Drawn::Type3(shape) => shape.advance_width(),
            };
            let place = props.transform * glyph.transform();
            let origin = place * Point::ZERO;
            let along = place * Point::new(1.0, 0.0) - origin;
            let size = (place * Point::new(0.0, EM) - origin).length();
            if size.is_normal() && self.bounds.inflate(size, size).contains(origin) {
                let quarters = (along.atan2() / FRAC_PI_2).round();
                let turns = quarters.rem_euclid(4.0) as usize;
                let look = Look::of(along.atan2() - quarters * FRAC_PI_2, &props.paint);
                let width = along.length() * advance.map_or(EM / 2.0, f64::from);
                let origin = turn_upright(turns) * origin;
                self.add_glyph(turns, Glyph { text, origin, width, size, weight, look });
            }
        }
    }

    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'a>, mode: &DrawMode) {
        if self.rules.len() > MOST_RULES {
            return;
        }
        let path = props.transform * path;
        if matches!(mode, DrawMode::Fill(_)) {
            return self.add_rule(path.bounding_box());
        }
        for segment in path.segments() {
            if let PathSeg::Line(line) = segment {
                self.add_rule(Rect::from_points(line.p0, line.p1));
            }
        }
    }

    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        let mut placed = Placed::new(&image, props.transform);
        if self.to_decode.remove(&placed.key) {
            placed.raster = scan::decode(&image, props.transform);
        }
        self.pictures.push(placed);
    }

    fn begin_marked_content(&mut self, _: &[u8], properties: Option<&Dict<'_>>) {
        let kind = properties.and_then(|own| own.get::<Name<'_>>(&b"Subtype"[..]));
        self.marks.push(kind.is_some_and(|kind| kind.as_str() == "Watermark"));
    }

    fn end_marked_content(&mut self) {
        self.marks.pop();
    }

    fn push_clip_path(&mut self, _: &ClipPath) {}
    fn pop_clip(&mut self) {}
    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'a>>, _: BlendMode) {}
    fn pop_transparency_group(&mut self) {}
}

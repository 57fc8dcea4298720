//! Runs a page's drawing commands and keeps its glyphs and its straight lines.

use std::f64::consts::FRAC_PI_2;

use hayro_interpret::font::{Glyph as Drawn, GlyphRun};
use hayro_interpret::hayro_cmap::BfString;
use hayro_interpret::kurbo::{Affine, BezPath, PathSeg, Point, Rect, Shape};
use hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps,
    InterpreterCache, InterpreterSettings, SoftMask, TransformExt, interpret_page,
};
use hayro_syntax::page::Page;

/// A filled rectangle thinner than this is drawn as a line.
const THICKEST_RULE: f64 = 3.0;
/// Beyond this a page is a drawing, and its lines are no table.
const MOST_RULES: usize = 5000;
/// Fonts measure in thousandths of their size.
const EM: f64 = 1000.0;

#[derive(Clone, Debug)]
pub struct Glyph {
    pub text: String,
    /// On the baseline.
    pub origin: Point,
    pub width: f64,
    pub size: f64,
    pub is_bold: bool,
}

pub struct Layer {
    pub bounds: Rect,
    pub glyphs: Vec<Glyph>,
    /// Horizontal and vertical lines, as rectangles with no thickness.
    pub rules: Vec<Rect>,
}

#[derive(Default)]
pub struct Ink {
    bounds: Rect,
    /// By quarter turns from upright.
    glyphs: [Vec<Glyph>; 4],
    rules: Vec<Rect>,
    undecodable: usize,
    has_picture: bool,
}

pub fn collect<'a>(page: &Page<'a>, cache: &InterpreterCache<'a>) -> Ink {
    let (width, height) = page.render_dimensions();
    let bounds = Rect::new(0.0, 0.0, width.into(), height.into());
    let mut context = Context::new(
        page.initial_transform(true).to_kurbo(),
        bounds,
        cache,
        page.xref(),
        InterpreterSettings::default(),
    );
    let mut ink = Ink { bounds, ..Default::default() };
    interpret_page(page, &mut context, &mut ink);
    ink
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
        self.has_picture && self.letters() == 0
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

    fn add_rule(&mut self, rect: Rect) {
        let middle = rect.center();
        match (rect.width() < THICKEST_RULE, rect.height() < THICKEST_RULE) {
            (false, true) => self.rules.push(Rect::new(rect.x0, middle.y, rect.x1, middle.y)),
            (true, false) => self.rules.push(Rect::new(middle.x, rect.y0, middle.x, rect.y1)),
            _ => {}
        }
    }
}

fn is_bold(glyph: &Drawn<'_>) -> bool {
    let Drawn::Outline(outline) = glyph else { return false };
    outline.font_data().is_some_and(|font| {
        let name = font.postscript_name.unwrap_or_default().to_ascii_lowercase();
        ["bold", "black", "heavy", "demi"].iter().any(|weight| name.contains(weight))
            || font.weight.is_some_and(|weight| weight >= 600)
    })
}

impl<'a> Device<'a> for Ink {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, mode: &DrawMode) {
        // Word processors make a font bold by outlining it.
        let is_bold = matches!(mode, DrawMode::FillAndStroke(..))
            || run.glyphs().first().is_some_and(|glyph| is_bold(glyph));
        for glyph in run.glyphs() {
            let text = match glyph.as_unicode() {
                Some(BfString::Char(c)) if c != '\u{fffd}' && c != '\0' => c.to_string(),
                Some(BfString::String(text)) => text,
                _ => {
                    self.undecodable += 1;
                    continue;
                }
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
                let turns = (along.atan2() / FRAC_PI_2).round().rem_euclid(4.0) as usize;
                let width = along.length() * advance.map_or(EM / 2.0, f64::from);
                self.glyphs[turns].push(Glyph {
                    text,
                    origin: turn_upright(turns) * origin,
                    width,
                    size,
                    is_bold,
                });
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

    fn draw_image(&mut self, _: Image<'a, '_>, _: ImageDrawProps<'a>) {
        self.has_picture = true;
    }

    fn push_clip_path(&mut self, _: &ClipPath) {}
    fn pop_clip(&mut self) {}
    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'a>>, _: BlendMode) {}
    fn pop_transparency_group(&mut self) {}
}

//! Text that is stamped across a page, and is no part of what the page says.

use hayro_interpret::kurbo::Rect;

use super::ink::{Glyph, Look};

/// Times the size of the page's text. A table's slanted headings are not this large.
const LEAST_SIZE: f64 = 1.8;
/// In points, for a page with no other text.
const USUAL_SIZE: f64 = 10.0;

/// `layers` are a page's glyphs by quarter turns.
pub fn remove(layers: &mut [Vec<Glyph>]) {
    let plain = layers.iter().flatten().filter(|glyph| glyph.look == Look::default());
    let mut sizes = Vec::from_iter(plain.map(|glyph| glyph.size));
    sizes.sort_by(f64::total_cmp);
    let large = LEAST_SIZE * sizes.get(sizes.len() / 2).unwrap_or(&USUAL_SIZE);
    for glyphs in layers {
        let is_stamp = |run: &[Glyph]| {
            let (Look { is_slanted, is_faint, is_white }, is_large) =
                (run[0].look, run[0].size >= large);
            match is_slanted {
                true => is_large || (is_faint && !is_white),
                false => is_large && is_faint && lies_over_text(run, glyphs),
            }
        };
        let runs = glyphs.chunk_by(|a, b| {
            a.look == b.look
                && (a.size - b.size).abs() < 0.01
                && (a.look.is_slanted || (a.origin.y - b.origin.y).abs() < 0.01)
        });
        let marks = runs.flat_map(|run| std::iter::repeat_n(is_stamp(run), run.len()));
        let mut marks = Vec::from_iter(marks).into_iter();
        glyphs.retain(|_| marks.next() == Some(false));
    }
}

fn lies_over_text(run: &[Glyph], all: &[Glyph]) -> bool {
    let (first, last) = (&run[0], &run[run.len() - 1]);
    let top = first.origin.y - 0.7 * first.size;
    let covered = Rect::new(first.origin.x, top, last.origin.x + last.width, first.origin.y);
    let small = all.iter().filter(|glyph| glyph.size * LEAST_SIZE <= first.size);
    small.filter(|glyph| covered.contains(glyph.origin)).nth(3).is_some()
}

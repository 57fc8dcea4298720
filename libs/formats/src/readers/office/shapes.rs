//! Where a slide's shapes stand, and the order in which people read them. The file has them as they were made.

use hayro_interpret::kurbo::{Affine, Rect};
use roxmltree::Node;
use smartfarm_language::ends_sentence;

use crate::readers::archive::{attribute, descendants, find, name};
use crate::readers::blocks::{Block, flat_text};
use crate::readers::pdf::order::reading_order;

const LONGEST_LABEL_CHARS: usize = 30;
/// Arranging takes the square of their number.
const MOST_SHAPES: usize = 300;
/// Below a slide's title.
const LABEL_RANK: u32 = 1;

pub struct Shape {
    pub bounds: Option<Rect>,
    pub content: Vec<Block>,
}

/// A place that a layout or a master keeps for a slide's shape.
pub struct Placeholder {
    kind: String,
    index: Option<String>,
    bounds: Rect,
}

fn rect(transform: Node<'_, '_>, corner: &'static str, size: &'static str) -> Option<Rect> {
    let figure = |part, key| attribute(find(transform, &[part])?, key)?.parse::<i32>().ok();
    let pair = |part, x, y| Some((f64::from(figure(part, x)?), f64::from(figure(part, y)?)));
    Some(Rect::from_origin_size(pair(corner, "x", "y")?, pair(size, "cx", "cy")?))
}

/// On the slide, through the groups that move and scale it.
fn own_bounds(shape: Node<'_, '_>) -> Option<Rect> {
    let own = rect(find(shape, &["spPr", "xfrm"]).or(find(shape, &["xfrm"]))?, "off", "ext")?;
    let of_group = |group: Node<'_, '_>| {
        let transform = find(group, &["grpSpPr", "xfrm"])?;
        let (outer, inner) = (rect(transform, "off", "ext")?, rect(transform, "chOff", "chExt")?);
        let moved = Affine::translate(-inner.origin().to_vec2())
            .then_scale_non_uniform(outer.width() / inner.width(), outer.height() / inner.height());
        Some(moved.then_translate(outer.origin().to_vec2())).filter(Affine::is_finite)
    };
    let groups = shape.ancestors().filter(|outer| name(*outer) == "grpSp").filter_map(of_group);
    Some(groups.fold(own, |bounds, group| group.transform_rect_bbox(bounds)))
}

fn role<'a>(shape: Node<'a, '_>) -> Option<(&'a str, Option<&'a str>)> {
    let own = find(shape.first_element_child()?, &["nvPr", "ph"])?;
    Some((attribute(own, "type").unwrap_or("body"), attribute(own, "idx")))
}

pub fn placeholders(layout: Node<'_, '_>) -> Vec<Placeholder> {
    let read = |shape| {
        let ((kind, index), bounds) = (role(shape)?, own_bounds(shape)?);
        Some(Placeholder { kind: kind.into(), index: index.map(Into::into), bounds })
    };
    descendants(layout, "sp").filter_map(read).collect()
}

pub fn bounds(shape: Node<'_, '_>, kept: &[Placeholder]) -> Option<Rect> {
    own_bounds(shape).or_else(|| {
        let (kind, index) = role(shape)?;
        let by_index = kept.iter().find(|own| index.is_some() && own.index.as_deref() == index);
        Some(by_index.or(kept.iter().find(|own| own.kind == kind))?.bounds)
    })
}

/// A name such as "Tomato", which says what another shape is about.
fn is_label(content: &[Block]) -> bool {
    matches!(content, [Block::Text(text)] if text.chars().count() <= LONGEST_LABEL_CHARS
        && !ends_sentence(text)
        && !text.split(' ').any(|word| word.starts_with(|c: char| c.is_ascii_digit()) && !word.ends_with('동')))
}

/// The title, then each column from the top down, then what has no place.
pub fn in_reading_order(shapes: Vec<Shape>) -> Vec<Block> {
    let is_worded = |shape: &&Shape| !flat_text(&shape.content).is_empty();
    let worded = Vec::from_iter(shapes.iter().filter(is_worded).filter_map(|own| own.bounds));
    let (mut titles, mut placed, mut rest) = (vec![], vec![], vec![]);
    for mut shape in shapes {
        shape.content.retain(|block| !block.is_blank());
        let is_backdrop = |bounds: &Rect| {
            !is_worded(&&shape) && worded.iter().any(|own| bounds.contains(own.center()))
        };
        match shape.bounds.filter(|own| worded.len() <= MOST_SHAPES && !is_backdrop(own)) {
            _ if matches!(shape.content[..], [] | [Block::Heading(..)]) => {
                titles.extend(shape.content)
            }
            // Boxes are drawn loosely, and overlap where their words do not.
            Some(own) => {
                placed.push((own.inflate(-own.width() / 10.0, -own.height() / 10.0), shape.content))
            }
            None => rest.extend(shape.content),
        }
    }
    placed.sort_by(|(a, _), (b, _)| a.y0.total_cmp(&b.y0).then(a.x0.total_cmp(&b.x0)));
    let heads = Vec::from_iter((0..placed.len()).map(|at| heads_a_column(&placed, at)));
    // Labels head their columns only where there are several to tell apart.
    let are_headings = heads.iter().filter(|heads| **heads).count() > 1;
    for at in 0..placed.len() {
        if heads[at] && are_headings {
            placed[at].1 = vec![Block::Heading(LABEL_RANK, flat_text(&placed[at].1))];
        } else if is_label(&placed[at].1) {
            join_row(&mut placed, at, &heads);
        }
    }
    placed.retain(|(_, content)| !content.is_empty());
    titles.into_iter().chain(reading_order(placed, 0.0).into_iter().flatten()).chain(rest).collect()
}

type Placed = (Rect, Vec<Block>);

/// A label with text below it, and only labels beside it.
fn heads_a_column(all: &[Placed], at: usize) -> bool {
    let (own, content) = &all[at];
    let below = all[at + 1..].iter().find(|(other, _)| other.x0 < own.x1 && own.x0 < other.x1);
    let is_last_of_row = |(other, _): &Placed| {
        all.iter().any(|(left, words)| is_beside(*left, *other) && is_label(words))
    };
    is_label(content)
        && below.is_some_and(|below| {
            !is_label(&below.1) && !flat_text(&below.1).is_empty() && !is_last_of_row(below)
        })
        && all.iter().all(|(other, words)| !is_beside(*own, *other) || is_label(words))
}

fn is_beside(left: Rect, right: Rect) -> bool {
    let is_level = |a: Rect, b: Rect| (a.y0..a.y1).contains(&b.center().y);
    left.x1 <= right.x0 && (is_level(left, right) || is_level(right, left))
}

/// A label and the values to the right of it are one line.
fn join_row(all: &mut [Placed], at: usize, heads: &[bool]) {
    let is_text = |words: &[Block]| words.iter().all(|block| matches!(block, Block::Text(_)));
    let mut row = Vec::from_iter((0..all.len()).filter(|other| {
        is_beside(all[at].0, all[*other].0) && !all[*other].1.is_empty() && !heads[*other]
    }));
    row.sort_by(|a, b| all[*a].0.x0.total_cmp(&all[*b].0.x0));
    let values = row.iter().take_while(|own| !is_label(&all[**own].1) && is_text(&all[**own].1));
    let row = Vec::from_iter(values.copied());
    let texts = Vec::from_iter(row.iter().map(|own| flat_text(&std::mem::take(&mut all[*own].1))));
    if !texts.is_empty() {
        let label = flat_text(&all[at].1);
        let line = format!("{}: {}", label.trim_end_matches(':'), texts.join(", "));
        let bounds = row.iter().fold(all[at].0, |bounds, own| bounds.union(all[*own].0));
        all[at] = (bounds, vec![Block::Text(line)]);
    }
}

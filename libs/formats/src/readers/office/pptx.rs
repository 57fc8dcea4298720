//! A slide is a page.

use super::shapes::{Placeholder, Shape, bounds, in_reading_order, placeholders};
use crate::readers::symbols::Font;
use std::collections::HashMap;

use roxmltree::Node;

use super::{math, outline_of, picture};
use crate::document::{Document, Unreadable};
use crate::readers::archive::{Archive, attribute, children, descendants, find, name, number};
use crate::readers::blocks::{self, Block, Cell, Paragraph, flat_text};
use crate::readers::mark_superscript;
use crate::readers::pictures::Pictures;

pub const MAIN_PART: &str = "ppt/presentation.xml";

pub fn read(mut archive: Archive) -> Result<Document, Unreadable> {
    let links = archive.links(MAIN_PART)?;
    let slides: Vec<Option<&String>> = archive.xml(MAIN_PART, |_, root| {
        Ok(descendants(root, "sldIdLst")
            .take(1)
            .flat_map(|list| children(list, "sldId"))
            .map(|slide| links.get(attribute(slide, "id")?))
            .collect())
    })?;
    let (mut outline, mut pictures) = (outline_of(&mut archive), Pictures::default());
    for (page, slide) in (1..).zip(slides) {
        outline.page = Some(page);
        outline.close_headings();
        match slide
            .ok_or_else(|| Unreadable::Corrupt("its part is missing".into()))
            .and_then(|slide| read_part(&mut archive, slide))
        {
            Ok(content) => {
                if let (1, Some(Block::Heading(0, title))) = (page, content.first()) {
                    outline.title(title);
                }
                blocks::write(content, &mut outline, &mut pictures);
            }
            Err(Unreadable::Corrupt(cause)) => {
                outline.warn(format!("slide {page} was left out: {cause}"))
            }
            Err(cause) => return Err(cause),
        }
    }
    pictures.finish(outline)
}

fn read_part(archive: &mut Archive, part: &str) -> Result<Vec<Block>, Unreadable> {
    let links = archive.links(part)?;
    let mut kept = Vec::new();
    if let Some(layout) = links.values().find(|target| target.contains("slideLayouts/")) {
        let master = archive.links(layout)?.into_values().find(|own| own.contains("slideMasters/"));
        for part in [layout].into_iter().chain(&master) {
            kept.extend(archive.xml(part, |_, root| Ok(placeholders(root)))?);
        }
    }
    let mut content =
        in_reading_order(archive.xml(part, |archive, root| shapes(archive, &links, &kept, root))?);
    if let Some(notes) = links
        .values()
        .find(|target| target.contains("notesSlides/") && !part.contains("notesSlides/"))
    {
        content.extend(read_part(archive, notes)?);
    }
    Ok(content)
}

fn shapes(
    archive: &mut Archive,
    links: &HashMap<String, String>,
    kept: &[Placeholder],
    parent: Node<'_, '_>,
) -> Result<Vec<Shape>, Unreadable> {
    let mut all = Vec::new();
    for node in parent.children() {
        let linked = |id| attribute(node, id).and_then(|id| links.get(id));
        let placeholder = find(node, &["nvSpPr", "nvPr", "ph"])
            .and_then(|placeholder| attribute(placeholder, "type"));
        let content = match (name(node), placeholder) {
            ("Fallback" | "bg", _) | ("sp", Some("sldNum" | "ftr" | "hdr" | "dt")) => continue,
            ("sp", Some("title" | "ctrTitle")) => {
                vec![Block::Heading(0, flat_text(&paragraphs(node)))]
            }
            ("sp", _) => paragraphs(node),
            ("tbl", _) => vec![table(node)],
            ("blip", _) if let Some(part) = linked("embed") => {
                vec![picture(node, archive.bytes(part)?)]
            }
            ("chart", _) if let Some(part) = linked("id") => {
                archive.xml(part, |_, root| Ok(chart(root)))?
            }
            // SmartArt keeps its text in a part of its own.
            ("relIds", _) if let Some(part) = linked("dm") => {
                archive.xml(part, |_, root| Ok(paragraphs(root)))?
            }
            _ => {
                all.extend(shapes(archive, links, kept, node)?);
                continue;
            }
        };
        let shape =
            node.ancestors().find(|own| ["sp", "pic", "graphicFrame"].contains(&name(*own)));
        all.push(Shape { bounds: shape.and_then(|own| bounds(own, kept)), content });
    }
    Ok(all)
}

/// A run has one font for its letters, and another for the private area.
fn text_of(text: Node<'_, '_>) -> String {
    let [letters, signs] = ["latin", "sym"].map(|kind| {
        let font = text.parent().and_then(|run| find(run, &["rPr", kind]));
        font.and_then(|own| attribute(own, "typeface")).map(Font::named).unwrap_or_default()
    });
    let written = text.text().unwrap_or_default().chars();
    letters.read(&String::from_iter(written.map(|c| signs.private(c))))
}

fn paragraphs(holder: Node<'_, '_>) -> Vec<Block> {
    fn inline(parent: Node<'_, '_>, paragraph: &mut Paragraph) {
        for node in parent.children() {
            match name(node) {
                "t" => paragraph.text.push_str(&text_of(node)),
                "r" if find(node, &["rPr"])
                    .and_then(|format| attribute(format, "strike"))
                    .is_some_and(|strike| strike != "noStrike") => {}
                "rPr" if number(node, "baseline").is_some_and(|raised| raised > 0) => {
                    mark_superscript(&mut paragraph.text)
                }
                "br" => paragraph.text.push('\n'),
                "oMath" => paragraph.push_formula(math::latex(node)),
                _ => inline(node, paragraph),
            }
        }
    }
    let read = |node| {
        let mut paragraph = Paragraph::default();
        inline(node, &mut paragraph);
        paragraph.finish(None)
    };
    descendants(holder, "p").flat_map(read).collect()
}

/// Every square of the grid is there, and those that a merged cell covers are empty.
fn table(table: Node<'_, '_>) -> Block {
    let mut cells = Vec::new();
    for (row, source_row) in children(table, "tr").enumerate() {
        for (column, source) in children(source_row, "tc").enumerate() {
            cells.push(Cell {
                row,
                column,
                rows: number(source, "rowSpan").unwrap_or(1),
                columns: number(source, "gridSpan").unwrap_or(1),
                content: paragraphs(source),
            });
        }
    }
    Block::Table(cells)
}

/// Its titles, and its data with a row for each category and a column for each series.
fn chart(root: Node<'_, '_>) -> Vec<Block> {
    let text =
        |node| vec![Block::Text(descendants(node, "v").filter_map(|value| value.text()).collect())];
    let mut cells = Vec::new();
    for (at, series) in descendants(root, "ser").enumerate() {
        cells.extend(children(series, "tx").map(|label| Cell::single(0, at + 1, text(label))));
        for values in series.children() {
            let column = match name(values) {
                "cat" | "xVal" => 0,
                "val" | "yVal" => at + 1,
                _ => continue,
            };
            cells.extend(descendants(values, "pt").filter_map(|point| {
                Some(Cell::single(number(point, "idx")?.checked_add(1)?, column, text(point)))
            }));
        }
    }
    descendants(root, "title").flat_map(paragraphs).chain([Block::Table(cells)]).collect()
}

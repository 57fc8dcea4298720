use crate::readers::symbols::Font;
use std::collections::HashMap;

use roxmltree::Node;

use super::lists::{self, Lists};
use super::{math, outline_of, picture};
use crate::document::{Document, Unreadable};
use crate::readers::archive::{Archive, attribute, children, descendants, find, name, number};
use crate::readers::blocks::{self, Block, Cell, Paragraph};
use crate::readers::mark_superscript;
use crate::readers::pictures::Pictures;

pub const MAIN_PART: &str = "word/document.xml";
const TITLE_RANK: u32 = 0;
/// Styles may be based on each other in a circle.
const MOST_BASES: usize = 10;

struct Reader<'a> {
    archive: &'a mut Archive,
    links: HashMap<String, String>,
    styles: &'a HashMap<String, Style>,
    lists: &'a mut Lists,
}

#[derive(Clone, Copy, Default)]
struct Style {
    heading_rank: Option<u32>,
    is_caption: bool,
    list: Option<(usize, usize)>,
    font: Option<Font>,
}

pub fn read(mut archive: Archive) -> Result<Document, Unreadable> {
    let styles = archive.optional_xml("word/styles.xml", |_, root| Ok(styles(root)))?;
    let mut lists = archive.optional_xml("word/numbering.xml", |_, root| Ok(Lists::read(root)))?;
    let mut content = Vec::new();
    for part in [MAIN_PART, "word/footnotes.xml", "word/endnotes.xml"] {
        let links = archive.links(part)?;
        content.extend(archive.optional_xml(part, |archive, root| {
            Reader { archive, links, styles: &styles, lists: &mut lists }.blocks(root)
        })?);
    }
    let (mut outline, mut pictures) = (outline_of(&mut archive), Pictures::default());
    if let Some(Block::Heading(_, title)) =
        content.iter().find(|block| matches!(block, Block::Heading(TITLE_RANK, _)))
    {
        outline.title(title);
    }
    blocks::write(content, &mut outline, &mut pictures);
    pictures.finish(outline)
}

fn is_struck_out(run: Node<'_, '_>) -> bool {
    let mut strikes =
        ["strike", "dstrike"].into_iter().filter_map(|strike| find(run, &["rPr", strike]));
    strikes.any(|strike| !matches!(attribute(strike, "val"), Some("0" | "false" | "off")))
}

/// That a run or a style sets for Latin letters.
fn font(holder: Node<'_, '_>) -> Option<Font> {
    let fonts = find(holder, &["rPr", "rFonts"])?;
    attribute(fonts, "ascii").or(attribute(fonts, "hAnsi")).map(Font::named)
}

fn outline_rank(holder: Node<'_, '_>) -> Option<u32> {
    // Level 9 means body text.
    number(find(holder, &["pPr", "outlineLvl"])?, "val")
        .filter(|level| *level < 9)
        .map(|level| level as u32 + 1)
}

/// By style id. Ids are translated in a Korean Word, but the built-in names are not.
fn styles(root: Node<'_, '_>) -> HashMap<String, Style> {
    let by_id = HashMap::<_, _>::from_iter(
        children(root, "style").map(|own| (attribute(own, "styleId"), own)),
    );
    let based_on =
        |style: &Node<'_, '_>| by_id.get(&attribute(find(*style, &["basedOn"])?, "val")).copied();
    let read = |style| {
        let font = std::iter::successors(Some(style), based_on).take(MOST_BASES).find_map(font);
        let name = attribute(find(style, &["name"])?, "val")?.to_lowercase();
        let by_name = if name == "title" {
            Some(TITLE_RANK)
        } else {
            name.strip_prefix("heading ").and_then(|level| level.parse().ok())
        };
        let (heading_rank, list) = (by_name.or_else(|| outline_rank(style)), lists::place(style));
        Some((
            attribute(style, "styleId")?.to_owned(),
            Style { heading_rank, is_caption: name == "caption", list, font },
        ))
    };
    children(root, "style").filter_map(read).collect()
}

impl Reader<'_> {
    fn blocks(&mut self, parent: Node<'_, '_>) -> Result<Vec<Block>, Unreadable> {
        let mut blocks = Vec::new();
        for node in parent.children() {
            match name(node) {
                "p" => blocks.extend(self.paragraph(node)?),
                "tbl" => blocks.push(self.table(node)?),
                _ => blocks.extend(self.blocks(node)?),
            }
        }
        Ok(blocks)
    }

    fn paragraph(&mut self, node: Node<'_, '_>) -> Result<Vec<Block>, Unreadable> {
        let style = find(node, &["pPr", "pStyle"])
            .and_then(|style| self.styles.get(attribute(style, "val")?));
        let (style, mut paragraph) = (style.copied().unwrap_or_default(), Paragraph::default());
        let label =
            lists::place(node).or(style.list).and_then(|place| self.lists.next_label(place));
        self.inline(node, &mut paragraph)?;
        if let Some(label) = label.filter(|_| !paragraph.text.trim().is_empty()) {
            paragraph.text.insert_str(0, &format!("{label} "));
        }
        if style.is_caption {
            paragraph.anchored.push(Block::Caption(paragraph.text));
            return Ok(paragraph.anchored);
        }
        Ok(paragraph.finish(style.heading_rank.or_else(|| outline_rank(node))).collect())
    }

    fn font_of(&self, text: Node<'_, '_>) -> Option<Font> {
        let styled = |holder: Node<'_, '_>, path| {
            self.styles.get(attribute(find(holder, path)?, "val")?)?.font
        };
        let (run, paragraph) = (text.parent()?, text.ancestors().find(|own| name(*own) == "p")?);
        font(run).or(styled(run, &["rPr", "rStyle"])).or(styled(paragraph, &["pPr", "pStyle"]))
    }

    fn inline(
        &mut self,
        parent: Node<'_, '_>,
        paragraph: &mut Paragraph,
    ) -> Result<(), Unreadable> {
        for node in parent.children() {
            match name(node) {
                "t" => {
                    let font = self.font_of(node).unwrap_or_default();
                    paragraph.text.push_str(&font.read(node.text().unwrap_or_default()))
                }
                "sym" | "symEx" => {
                    let font = Font::named(attribute(node, "font").unwrap_or("Symbol"));
                    let code = u32::from_str_radix(attribute(node, "char").unwrap_or(""), 16);
                    let sign = String::from_iter(code.ok().and_then(char::from_u32));
                    paragraph.text.push_str(&font.read(&sign))
                }
                "r" if is_struck_out(node) => {}
                "rPr"
                    if find(node, &["vertAlign"])
                        .is_some_and(|place| attribute(place, "val") == Some("superscript")) =>
                {
                    mark_superscript(&mut paragraph.text)
                }
                "tab" => paragraph.text.push(' '),
                "br" | "cr" => paragraph.text.push('\n'),
                "noBreakHyphen" => paragraph.text.push('-'),
                "oMath" => paragraph.push_formula(math::latex(node)),
                "txbxContent" => paragraph.anchored.extend(self.blocks(node)?),
                "blip" => {
                    if let Some(part) = attribute(node, "embed").and_then(|id| self.links.get(id)) {
                        paragraph.anchored.push(picture(node, self.archive.bytes(part)?));
                    }
                }
                // Tracked deletions, and a second copy of a drawing for older readers.
                "pPr" | "del" | "moveFrom" | "Fallback" => {}
                _ => self.inline(node, paragraph)?,
            }
        }
        Ok(())
    }

    fn table(&mut self, table: Node<'_, '_>) -> Result<Block, Unreadable> {
        // Rows and cells may be wrapped in content controls, and an inner table has its own.
        let is_own = |node: &Node<'_, '_>| {
            node.ancestors()
                .find(|outer| name(*outer) == "tbl")
                .is_some_and(|outer| outer.id() == table.id())
        };
        let mut cells: Vec<Cell> = Vec::new();
        for (row, source_row) in descendants(table, "tr").filter(is_own).enumerate() {
            let mut column = find(source_row, &["trPr", "gridBefore"])
                .and_then(|skipped| number(skipped, "val"))
                .unwrap_or(0);
            for source in descendants(source_row, "tc").filter(is_own) {
                let continues = find(source, &["tcPr", "vMerge"])
                    .is_some_and(|merge| attribute(merge, "val") != Some("restart"));
                let span = find(source, &["tcPr", "gridSpan"]).and_then(|own| number(own, "val"));
                let columns = span.unwrap_or(1);
                let mut above = cells.iter_mut().rev().take_while(|_| continues);
                match above.find(|above| above.column == column) {
                    Some(above) => above.rows += 1,
                    None => cells
                        .push(Cell { columns, ..Cell::single(row, column, self.blocks(source)?) }),
                }
                column = column.saturating_add(columns);
            }
        }
        Ok(Block::Table(cells))
    }
}

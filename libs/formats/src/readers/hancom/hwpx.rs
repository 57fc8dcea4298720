use std::collections::HashMap;

use roxmltree::Node;

use super::{Mark, equation};
use crate::document::{Document, Unreadable};
use crate::outline::Outline;
use crate::readers::archive::{Archive, attribute, children, descendants, find, name, number};
use crate::readers::blocks::{self, Block, Cell, Paragraph};
use crate::readers::mark_superscript;
use crate::readers::pictures::Pictures;

pub const MAIN_PART: &str = "Contents/content.hpf";

struct Reader<'a> {
    archive: &'a mut Archive,
    /// Paths by id.
    items: &'a HashMap<String, String>,
    marks: &'a HashMap<usize, Mark>,
}

pub fn read(mut archive: Archive) -> Result<Document, Unreadable> {
    if archive.optional_xml("META-INF/manifest.xml", |_, root| {
        Ok(descendants(root, "encryption-data").next().is_some())
    })? {
        return Err(Unreadable::Encrypted(
            "the HWPX file is protected; save a copy without protection".into(),
        ));
    }
    let items: HashMap<String, String> = archive.xml(MAIN_PART, |archive, root| {
        let item =
            |item| Some((attribute(item, "id")?.to_owned(), attribute(item, "href")?.to_owned()));
        Ok(descendants(root, "item")
            .filter_map(item)
            .filter(|(_, path)| archive.holds(path))
            .collect())
    })?;
    let (mut outline, mut pictures) = (Outline::default(), Pictures::default());
    let marks = archive.optional_xml("Contents/header.xml", |_, root| {
        Ok(descendants(root, "charPr").filter_map(mark).collect())
    })?;
    let saved = archive.xml(MAIN_PART, |_, root| {
        let saved =
            descendants(root, "meta").find(|meta| attribute(*meta, "name") == Some("ModifiedDate"));
        Ok(saved.and_then(|meta| meta.text()).unwrap_or_default().to_owned())
    })?;
    outline.file_date(&saved);
    for part in (0..).map(|section| format!("Contents/section{section}.xml")) {
        if !archive.holds(&part) {
            break;
        }
        let content = archive.xml(&part, |archive, root| {
            Reader { archive, items: &items, marks: &marks }.blocks(root)
        })?;
        blocks::write(content, &mut outline, &mut pictures);
    }
    pictures.finish(outline)
}

fn mark(format: Node<'_, '_>) -> Option<(usize, Mark)> {
    // Hancom writes the shape "3D" on text that is not struck out at all.
    let strike = find(format, &["strikeout"]).and_then(|strike| attribute(strike, "shape"));
    let mark = match strike {
        Some(shape) if !["NONE", "3D"].contains(&shape) => Mark::StruckOut,
        _ => find(format, &["supscript"]).map(|_| Mark::Raised)?,
    };
    Some((number(format, "id")?, mark))
}

impl Reader<'_> {
    fn blocks(&mut self, list: Node<'_, '_>) -> Result<Vec<Block>, Unreadable> {
        let mut blocks = Vec::new();
        for source in children(list, "p") {
            let mut paragraph = Paragraph::default();
            self.inline(source, &mut paragraph)?;
            blocks.extend(paragraph.finish(None));
        }
        Ok(blocks)
    }

    fn inline(
        &mut self,
        parent: Node<'_, '_>,
        paragraph: &mut Paragraph,
    ) -> Result<(), Unreadable> {
        for node in parent.children() {
            match name(node) {
                "t" if let Some(mark) =
                    number(parent, "charPrIDRef").and_then(|id| self.marks.get(&id)) =>
                {
                    if *mark == Mark::Raised {
                        mark_superscript(&mut paragraph.text);
                        self.inline(node, paragraph)?;
                    }
                }
                "" if name(parent) == "t" => {
                    paragraph.text.push_str(node.text().unwrap_or_default())
                }
                "tab" | "fwSpace" | "nbSpace" => paragraph.text.push(' '),
                "lineBreak" => paragraph.text.push('\n'),
                "equation" => {
                    let script = find(node, &["script"]).and_then(|script| script.text());
                    paragraph.push_formula(equation::latex(script.unwrap_or_default()));
                    self.inline(node, paragraph)?;
                }
                "pic" => {
                    let mut content = Paragraph::default();
                    self.inline(node, &mut content)?;
                    paragraph.anchored.extend(blocks::drawing(content.anchored));
                }
                "tbl" => paragraph.anchored.extend(self.table(node)?),
                // Notes, captions and text boxes.
                "subList" => paragraph.anchored.extend(self.blocks(node)?),
                "img"
                    if let Some(path) =
                        attribute(node, "binaryItemIDRef").and_then(|id| self.items.get(id)) =>
                {
                    paragraph.anchored.push(Block::picture(self.archive.bytes(path)?));
                }
                "header" | "footer" | "hiddenComment" | "secPr" => {}
                _ => self.inline(node, paragraph)?,
            }
        }
        Ok(())
    }

    fn table(&mut self, table: Node<'_, '_>) -> Result<Vec<Block>, Unreadable> {
        let mut blocks = find(table, &["caption", "subList"])
            .map(|caption| self.blocks(caption))
            .transpose()?
            .unwrap_or_default();
        let mut cells = Vec::new();
        for source in children(table, "tr").flat_map(|row| children(row, "tc")) {
            let value =
                |holder, wanted| find(source, &[holder]).and_then(|holder| number(holder, wanted));
            cells.push(Cell {
                row: value("cellAddr", "rowAddr").unwrap_or(0),
                column: value("cellAddr", "colAddr").unwrap_or(0),
                rows: value("cellSpan", "rowSpan").unwrap_or(1),
                columns: value("cellSpan", "colSpan").unwrap_or(1),
                content: find(source, &["subList"])
                    .map(|list| self.blocks(list))
                    .transpose()?
                    .unwrap_or_default(),
            });
        }
        blocks.push(Block::Table(cells));
        Ok(blocks)
    }
}

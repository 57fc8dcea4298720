//! Each visible worksheet under its name, with the values that its formulas last had.

use std::collections::BTreeMap;

use super::values::Digits;
use super::workbook::Workbook;
use super::{outline_of, picture};
use crate::document::{Document, Unreadable};
use crate::readers::archive::{Archive, attribute, descendants};
use crate::readers::blocks::{self, Block};
use crate::readers::pictures::Pictures;
use crate::readers::sheet;

pub const MAIN_PART: &str = "xl/workbook.xml";

pub fn read(mut archive: Archive) -> Result<Document, Unreadable> {
    let sheets = Workbook::open(&mut archive)?.sheets(Digits::Shown)?;
    let parts = parts_of_sheets(&mut archive)?;
    let (mut outline, mut pictures) = (outline_of(&mut archive), Pictures::default());
    for (name, rows) in sheets {
        let drawn = parts.get(&name).map_or(Ok(vec![]), |part| pictures_on(&mut archive, part))?;
        if !rows.is_empty() || !drawn.is_empty() {
            outline.heading(0, &name);
            sheet::write(rows, &mut outline);
            blocks::write(drawn, &mut outline, &mut pictures);
        }
    }
    pictures.finish(outline)
}

fn parts_of_sheets(archive: &mut Archive) -> Result<BTreeMap<String, String>, Unreadable> {
    let links = archive.links(MAIN_PART)?;
    archive.xml(MAIN_PART, |_, root| {
        let parts = descendants(root, "sheet").filter_map(|sheet| {
            Some((
                attribute(sheet, "name")?.to_owned(),
                links.get(attribute(sheet, "id")?)?.clone(),
            ))
        });
        Ok(parts.collect())
    })
}

/// calamine gives a picture without its alternative text, which is often its only caption.
fn pictures_on(archive: &mut Archive, sheet: &str) -> Result<Vec<Block>, Unreadable> {
    let is_drawing = |part: &String| part.contains("drawings/") && part.ends_with(".xml");
    let Some(drawing) = archive.links(sheet)?.into_values().find(is_drawing) else {
        return Ok(vec![]);
    };
    let links = archive.links(&drawing)?;
    archive.xml(&drawing, |archive, root| {
        let parts = descendants(root, "blip")
            .filter_map(|blip| Some((blip, links.get(attribute(blip, "embed")?)?)));
        parts.map(|(blip, part)| Ok(picture(blip, archive.bytes(part)?))).collect()
    })
}

//! Word, PowerPoint and Excel.

pub mod docx;
mod lists;
mod math;
pub mod older;
pub mod pptx;
mod shapes;
pub mod values;
pub mod workbook;
pub mod xlsx;

use roxmltree::Node;

use super::archive::{Archive, attribute, descendants, find, name};
use super::blocks::Block;
use crate::outline::Outline;

/// An outline that knows when the file was last saved.
fn outline_of(archive: &mut Archive) -> Outline {
    let saved = archive.optional_xml("docProps/core.xml", |_, root| {
        Ok(find(root, &["modified"]).and_then(|time| time.text()).map(str::to_owned))
    });
    let mut outline = Outline::default();
    outline.file_date(&saved.ok().flatten().unwrap_or_default());
    outline
}

/// A picture with the alternative text that its author gave it.
fn picture(blip: Node<'_, '_>, file: Vec<u8>) -> Block {
    let drawing =
        blip.ancestors().filter(|outer| ["pic", "inline", "anchor"].contains(&name(*outer)));
    let mut labels =
        drawing.flat_map(|holder| descendants(holder, "cNvPr").chain(descendants(holder, "docPr")));
    // Programs put the file's name there, or a guess of their own.
    let is_authors = |text: &&str| {
        text.trim().contains(' ')
            && !text.contains(['/', '\\', '\n'])
            && ![".png", ".jpg", ".jpeg"].iter().any(|end| text.to_lowercase().ends_with(end))
    };
    let caption = labels.find_map(|label| attribute(label, "descr").filter(is_authors));
    Block::Picture { file, caption: caption.unwrap_or_default().to_owned() }
}

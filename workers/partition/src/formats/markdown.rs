use std::mem::take;

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use super::{html, plain};
use crate::document::{Document, Outline, Unreadable};

pub fn has_headings(text: &str) -> bool {
    text.trim_start().starts_with("# ") || text.contains("\n## ")
}

pub fn read(text: &str) -> Result<Document, Unreadable> {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS
        | Options::ENABLE_WIKILINKS
        | Options::ENABLE_TASKLISTS;
    let mut outline = Outline::default();
    let (mut pending, mut row, mut rows) = (String::new(), Vec::new(), Vec::new());
    for event in Parser::new_ext(text.trim_start_matches('\n'), options) {
        match event {
            Event::Text(text) | Event::Code(text) | Event::Html(text) => pending.push_str(&text),
            Event::SoftBreak | Event::HardBreak => pending.push('\n'),
            Event::InlineHtml(tag) if tag.starts_with("<br") => pending.push('\n'),
            Event::End(TagEnd::Heading(level)) => {
                if level == HeadingLevel::H1 && outline.is_empty() {
                    outline.title(&pending);
                }
                outline.heading(level as u32, &take(&mut pending));
            }
            Event::End(TagEnd::MetadataBlock(_)) => {
                let title = pending.lines().find_map(|line| line.strip_prefix("title:"));
                outline.title(title.unwrap_or_default().trim().trim_matches(['"', '\'']));
                pending.clear();
            }
            Event::End(TagEnd::TableCell) => row.push(take(&mut pending)),
            Event::End(TagEnd::TableHead | TagEnd::TableRow) => rows.push(take(&mut row)),
            Event::End(TagEnd::Table) => outline.table(&take(&mut rows)),
            Event::End(TagEnd::CodeBlock) => outline.text(&take(&mut pending)),
            Event::End(TagEnd::HtmlBlock) => html::read_fragment(&take(&mut pending), &mut outline),
            // A tight list item has no paragraph of its own, so any block inside it ends its text.
            Event::End(TagEnd::Paragraph | TagEnd::Item)
            | Event::Start(
                Tag::List(_)
                | Tag::CodeBlock(_)
                | Tag::HtmlBlock
                | Tag::Table(_)
                | Tag::Heading { .. }
                | Tag::BlockQuote(_),
            ) => {
                outline.text(&plain::unwrap_lines(&take(&mut pending)));
            }
            _ => {}
        }
    }
    outline.finish()
}

use std::mem::take;

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use super::{html, mark_superscript, plain};
use crate::document::{Document, Outline, Unreadable};

pub fn has_headings(text: &str) -> bool {
    text.trim_start().starts_with("# ") || text.contains("\n## ")
}

pub fn read(text: &str) -> Result<Document, Unreadable> {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS
        | Options::ENABLE_WIKILINKS
        | Options::ENABLE_STRIKETHROUGH;
    let mut outline = Outline::default();
    let (mut pending, mut row, mut rows) = (String::new(), Vec::new(), Vec::new());
    let source = text.trim_start_matches('\n');
    let (mut is_struck_out, mut next_numbers) = (false, Vec::<Option<u64>>::new());
    for (event, span) in Parser::new_ext(source, options).into_offset_iter() {
        match &event {
            Event::Start(Tag::List(first)) => next_numbers.push(*first),
            Event::End(TagEnd::List(_)) => drop(next_numbers.pop()),
            _ => {}
        }
        match event {
            Event::Start(Tag::Strikethrough) | Event::End(TagEnd::Strikethrough)
                if source[span.clone()].starts_with("~~") =>
            {
                is_struck_out = !is_struck_out
            }
            // In "20~25, 30~35" and "3*4*5" these are a range and a product, and no marks.
            Event::Start(Tag::Strikethrough) | Event::End(TagEnd::Strikethrough) => {
                pending.push('~')
            }
            Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis)
                if source[..span.start].ends_with(|c: char| c.is_ascii_alphanumeric()) =>
            {
                pending.push('*')
            }
            Event::Text(_) | Event::Code(_) if is_struck_out => {}
            Event::Start(Tag::Item) if let Some(Some(number)) = next_numbers.last_mut() => {
                pending.push_str(&format!("{number}. "));
                *number += 1;
            }
            Event::InlineHtml(tag) if tag.starts_with("<sup") => mark_superscript(&mut pending),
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

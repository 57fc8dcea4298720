use std::mem::take;
use std::ops::Range;

use pulldown_cmark::{
    CowStr, Event, HeadingLevel, LinkType, Options, Parser, Tag, TagEnd, TextMergeWithOffset,
};

use smartfarm_language::clean;

use super::pictures::Pictures;
use super::spacing::Spacing;
use super::vault::{self, Comments};
use super::{html, mark_superscript, plain};
use crate::document::{Document, Unreadable};
use crate::numbering;
use crate::outline::Outline;

// Ranks below those of the six levels.
const OF_BOLD: u32 = 10;
const OF_FENCED: u32 = 30;

pub fn has_headings(text: &str) -> bool {
    text.trim_start().starts_with("# ") || text.contains("\n## ")
}

#[derive(Default)]
struct Reader<'a> {
    source: &'a str,
    outline: Outline,
    pictures: Pictures,
    comments: Comments,
    spacing: Spacing,
    text: String,
    row: Vec<String>,
    rows: Vec<Vec<String>>,
    is_struck_out: bool,
    /// In code or front matter, where no mark means anything.
    is_verbatim: bool,
    has_body: bool,
    /// For each open list, the number of its next item if it has numbers.
    next_numbers: Vec<Option<u64>>,
    /// Each open link or picture, with where in the text its label starts.
    links: Vec<(LinkType, CowStr<'a>, usize)>,
}

pub fn read(text: &str) -> Result<Document, Unreadable> {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS
        | Options::ENABLE_WIKILINKS
        | Options::ENABLE_STRIKETHROUGH;
    let mut reader = Reader { source: text.trim_start_matches('\n'), ..Default::default() };
    reader.spacing = Spacing::of(&Vec::from_iter(text.lines().map(str::trim)));
    let events =
        || TextMergeWithOffset::new(Parser::new_ext(reader.source, options).into_offset_iter());
    if text.contains(Comments::MARK) {
        reader.comments.marks_left = count_comment_marks(events().map(|(event, _)| event));
    }
    for (event, span) in events() {
        reader.block(&event, &span)?;
        reader.inline(event, span);
    }
    reader.pictures.finish(reader.outline)
}

/// Converters put a PDF's paragraphs between fences that name no language.
fn is_fenced_prose(block: &str) -> bool {
    let is_code = block.contains(['{', '=', '$', '#', '|']) || block.contains("  ");
    block.lines().next() == Some("```") && !is_code && block.contains(['.', '·', '•'])
}

fn count_comment_marks<'a>(events: impl Iterator<Item = Event<'a>>) -> usize {
    let (mut count, mut is_verbatim) = (0, false);
    for event in events {
        match event {
            Event::Start(Tag::CodeBlock(_) | Tag::MetadataBlock(_)) => is_verbatim = true,
            Event::End(TagEnd::CodeBlock | TagEnd::MetadataBlock(_)) => is_verbatim = false,
            Event::Text(text) if !is_verbatim => count += text.matches(Comments::MARK).count(),
            _ => {}
        }
    }
    count
}

impl<'a> Reader<'a> {
    fn end_paragraph(&mut self) {
        self.has_body |= !self.text.is_empty();
        let text = vault::without_marks(&take(&mut self.text));
        self.outline.text(&plain::unwrap_lines(&text, &self.spacing));
    }

    /// Many writers make a heading by setting a line in bold.
    fn end_bold(&mut self, span: &Range<usize>) {
        let (before, after) = (&self.source[..span.start], &self.source[span.end..]);
        let is_whole_line = (before.is_empty() || before.ends_with('\n'))
            && after.trim_start_matches([' ', '\r']).starts_with('\n');
        let start = self.text.rfind('\n').map_or(0, |end| end + 1);
        if is_whole_line
            && self.next_numbers.is_empty()
            && plain::is_phrase(&clean(&self.text[start..]))
        {
            let heading = self.text.split_off(start);
            self.end_paragraph();
            self.has_body = true;
            self.outline.heading(OF_BOLD + numbering::depth(&clean(&heading)), &heading);
        }
    }

    fn block(&mut self, event: &Event<'a>, span: &Range<usize>) -> Result<(), Unreadable> {
        // A tight list item has no paragraph of its own, so any block inside it ends its text.
        if let Event::End(TagEnd::Paragraph | TagEnd::Item)
        | Event::Start(
            Tag::List(_)
            | Tag::CodeBlock(_)
            | Tag::HtmlBlock
            | Tag::Table(_)
            | Tag::Heading { .. }
            | Tag::BlockQuote(_),
        ) = event
        {
            self.end_paragraph();
        }
        match event {
            Event::Start(Tag::List(first)) => self.next_numbers.push(*first),
            Event::End(TagEnd::List(_)) => drop(self.next_numbers.pop()),
            Event::Start(Tag::Item) if let Some(Some(number)) = self.next_numbers.last_mut() => {
                self.text.push_str(&format!("{number}. "));
                *number += 1;
            }
            Event::End(TagEnd::Heading(level)) => {
                if *level == HeadingLevel::H1 && !self.has_body {
                    self.outline.title(&self.text);
                }
                self.has_body = true;
                self.outline.heading(*level as u32, &take(&mut self.text));
            }
            Event::End(TagEnd::Strong) => self.end_bold(span),
            Event::Start(Tag::CodeBlock(_) | Tag::MetadataBlock(_)) => self.is_verbatim = true,
            Event::End(TagEnd::CodeBlock) if is_fenced_prose(&self.source[span.clone()]) => {
                self.is_verbatim = false;
                plain::write(
                    &take(&mut self.text).replace('\t', " "),
                    OF_FENCED,
                    &mut self.outline,
                );
            }
            Event::End(TagEnd::MetadataBlock(_)) if span.start == 0 => {
                self.is_verbatim = false;
                vault::read_front_matter(&take(&mut self.text), &mut self.outline);
            }
            // Further down, the same marks are two rules with text between them.
            Event::End(TagEnd::CodeBlock | TagEnd::MetadataBlock(_)) => {
                self.is_verbatim = false;
                self.outline.text(&take(&mut self.text));
            }
            Event::End(TagEnd::TableCell) => self.row.push(take(&mut self.text)),
            Event::End(TagEnd::TableHead | TagEnd::TableRow) => self.rows.push(take(&mut self.row)),
            Event::End(TagEnd::Table) => self.outline.table(&take(&mut self.rows)),
            Event::End(TagEnd::HtmlBlock) => {
                html::read_fragment(&take(&mut self.text), &mut self.outline, &mut self.pictures)?
            }
            _ => {}
        }
        Ok(())
    }

    fn inline(&mut self, event: Event<'a>, span: Range<usize>) {
        match event {
            Event::Start(Tag::Strikethrough) | Event::End(TagEnd::Strikethrough)
                if self.source[span.clone()].starts_with("~~") =>
            {
                self.is_struck_out = !self.is_struck_out
            }
            Event::Text(text) if !self.is_verbatim => {
                let shown = self.comments.strip(&text);
                if self.is_struck_out {
                    return;
                }
                if self.links.is_empty() {
                    vault::read_tags(&shown, &mut self.outline);
                }
                self.text.push_str(&shown);
            }
            _ if self.is_struck_out || self.comments.is_open => {}
            // In "20~25, 30~35" and "3*4*5" these are a range and a product, and no marks.
            Event::Start(Tag::Strikethrough) | Event::End(TagEnd::Strikethrough) => {
                self.text.push('~')
            }
            Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis)
                if self.source[..span.start].ends_with(|c: char| c.is_ascii_alphanumeric()) =>
            {
                self.text.push('*')
            }
            Event::InlineHtml(tag) if tag.starts_with("<sup") => mark_superscript(&mut self.text),
            Event::InlineHtml(tag) if tag.starts_with("<br") => self.text.push('\n'),
            Event::Text(text) | Event::Code(text) | Event::Html(text) => self.text.push_str(&text),
            Event::SoftBreak | Event::HardBreak => self.text.push('\n'),
            Event::Start(
                Tag::Link { link_type, dest_url, .. } | Tag::Image { link_type, dest_url, .. },
            ) => self.links.push((link_type, dest_url, self.text.len())),
            Event::End(end @ (TagEnd::Link | TagEnd::Image)) => self.end_link(end == TagEnd::Image),
            _ => {}
        }
    }

    fn end_link(&mut self, is_embed: bool) {
        let Some((kind, address, start)) = self.links.pop() else { return };
        let label = self.text.get(start..).unwrap_or_default().to_owned();
        if matches!(kind, LinkType::WikiLink { .. }) {
            vault::link(&address, &label, &mut self.outline);
            // What is shown in an embed's place is the other note, and not its address.
            if is_embed {
                self.text.truncate(self.text.len() - label.len());
            }
        } else if let Some(file) = html::embedded_file(&address) {
            self.text.truncate(self.text.len() - label.len());
            self.pictures.write(&file, &label, &mut self.outline);
        } else {
            vault::markdown_link(&address, &label, &mut self.outline);
        }
    }
}

use std::mem::take;

use html5ever::tendril::TendrilSink;
use scraper::{ElementRef, Html, HtmlTreeSink, Node};
use smartfarm_language::{clean, ends_sentence};
use smartfarm_schemas::binary::Binary;

use super::blocks::{Block, Cell, rows};
use super::pictures::Pictures;
use super::symbols::Font;
use super::{mark_superscript, plain};
use crate::document::{Document, Unreadable};
use crate::outline::Outline;

const NOT_CONTENT: [&str; 14] = [
    "del", "s", "strike", "head", "script", "style", "noscript", "template", "nav", "svg",
    "button", "select", "iframe", "dialog",
];
const NOT_CONTENT_ROLES: [&str; 4] = ["navigation", "banner", "contentinfo", "search"];
const DATE_LABELS: [&str; 5] =
    ["article:modified_time", "article:published_time", "dcterms.date", "dc.date", "date"];
const INLINE: [&str; 24] = [
    "a", "abbr", "b", "bdi", "big", "cite", "code", "em", "font", "i", "img", "ins", "kbd",
    "label", "mark", "q", "small", "span", "strong", "sub", "sup", "time", "u", "wbr",
];
/// Below `h6`.
const OF_BOLD: u32 = b'7' as u32;
const WIDEST_SPAN: usize = 200;
/// Browsers flatten a page at 512, but old ones that never close a tag go deeper.
const DEEPEST_NESTING: usize = 2000;
const FED_BYTES: usize = 1024;

pub fn is_page(text: &str) -> bool {
    let start = text.trim_start().chars().take(1024).collect::<String>().to_ascii_lowercase();
    start.starts_with('<')
        && ["<!doctype html", "<html", "<head", "<body"].iter().any(|tag| start.contains(tag))
}

/// Each tag costs the parser as much as the page is deep, so the depth is looked at as it goes.
fn parse(mut text: &str) -> Result<Html, Unreadable> {
    let sink = HtmlTreeSink::new(Html::new_document());
    let mut parser = html5ever::parse_document(sink, Default::default());
    while !text.is_empty() {
        let (piece, rest) = text.split_at(text.floor_char_boundary(FED_BYTES));
        parser.process(piece.into());
        text = rest;
        let page = parser.tokenizer.sink.sink.0.borrow();
        let newest = page.tree.nodes().next_back();
        if newest.is_some_and(|node| node.ancestors().nth(DEEPEST_NESTING).is_some()) {
            return Err(Unreadable::Oversized(format!(
                "its HTML tags are nested more than {DEEPEST_NESTING} deep; save it as a PDF or as text"
            )));
        }
    }
    Ok(parser.finish())
}

pub fn read(text: &str) -> Result<Document, Unreadable> {
    let page = parse(text)?;
    let first = |name: &str| {
        page.root_element().descendent_elements().find(|element| element.value().name() == name)
    };
    let mut outline = Outline::default();
    for title in [first("title"), first("h1")].into_iter().flatten() {
        outline.title(&title.text().collect::<String>());
    }
    for label in DATE_LABELS {
        let has_label = |meta: &ElementRef<'_>| {
            meta.attr("name")
                .or(meta.attr("property"))
                .is_some_and(|name| name.eq_ignore_ascii_case(label))
        };
        let stated = page.root_element().descendent_elements().find(has_label);
        outline.date(stated.and_then(|meta| meta.attr("content")).unwrap_or_default());
    }
    let mut pictures = Pictures::default();
    Reader::read(page.root_element(), &mut outline, &mut pictures);
    pictures.finish(outline)
}

pub fn read_fragment(
    text: &str,
    outline: &mut Outline,
    pictures: &mut Pictures,
) -> Result<(), Unreadable> {
    Reader::read(parse(text)?.root_element(), outline, pictures);
    Ok(())
}

/// A picture that the page holds itself. One that it only points to is never fetched.
pub fn embedded_file(address: &str) -> Option<Vec<u8>> {
    let address = Some(address).filter(|address| address.starts_with("data:image/"))?;
    Binary::try_from(address.to_owned()).ok().map(|file| file.0)
}

struct Reader<'a> {
    outline: &'a mut Outline,
    pictures: &'a mut Pictures,
    text: String,
    /// The number of the list item whose text comes next.
    label: String,
}

impl<'a> Reader<'a> {
    fn read(root: ElementRef<'_>, outline: &'a mut Outline, pictures: &'a mut Pictures) {
        let mut reader = Self { outline, pictures, text: String::new(), label: String::new() };
        reader.walk(root);
        reader.end_paragraph();
    }

    fn end_paragraph(&mut self) {
        let text = take(&mut self.text);
        if !text.trim().is_empty() {
            self.outline.text(&(take(&mut self.label) + text.trim_start()));
        }
    }

    fn walk(&mut self, parent: ElementRef<'_>) {
        let stated = |element: ElementRef<'_>, name| element.attr(name)?.trim().parse::<i64>().ok();
        let mut next_number =
            (parent.value().name() == "ol").then(|| stated(parent, "start").unwrap_or(1));
        for child in parent.children() {
            if let Node::Text(text) = child.value() {
                self.text.push_str(&font_of(parent).read(&text.replace('\n', " ")));
            }
            let Some(element) = ElementRef::wrap(child).filter(|element| is_content(*element))
            else {
                continue;
            };
            let name = element.value().name();
            if self.is_bold_heading(element) {
                self.end_paragraph();
                self.outline.heading(OF_BOLD, &flat_text(element));
                continue;
            }
            match name {
                "br" => self.text.push('\n'),
                "sup" => mark_superscript(&mut self.text),
                "img" => self.picture(element, ""),
                _ => {}
            }
            if name == "br" || INLINE.contains(&name) {
                self.walk(element);
                continue;
            }
            self.end_paragraph();
            if let (Some(next), "li") = (&mut next_number, name) {
                let number = stated(element, "value").unwrap_or(*next);
                (self.label, *next) = (format!("{number}. "), number.saturating_add(1));
            }
            self.block(element);
            self.end_paragraph();
            if name == "li" {
                self.label.clear();
            }
        }
    }

    /// A few bold words between sentences, which the next sentence does not go on from.
    fn is_bold_heading(&self, element: ElementRef<'_>) -> bool {
        let is_in_text = element.parent().and_then(ElementRef::wrap);
        let is_in_text = is_in_text.is_some_and(|own| ["p", "div"].contains(&own.value().name()));
        if !["b", "strong"].contains(&element.value().name()) || !is_in_text {
            return false;
        }
        let opens_sentence = element.next_siblings().find_map(|next| match next.value() {
            Node::Text(text) => text.trim_start().chars().next().map(char::is_uppercase),
            Node::Element(tag) => Some(tag.name() == "br"),
            _ => None,
        });
        (self.text.trim().is_empty() || ends_sentence(&self.text))
            && self.label.is_empty()
            && opens_sentence != Some(false)
            && plain::is_phrase(&clean(&flat_text(element)))
    }

    fn block(&mut self, element: ElementRef<'_>) {
        let within =
            |name| element.descendent_elements().filter(move |inner| inner.value().name() == name);
        let is_embedded = |image: &ElementRef<'_>| {
            image.attr("src").is_some_and(|source| source.starts_with("data:"))
        };
        match element.value().name() {
            name @ ("h1" | "h2" | "h3" | "h4" | "h5" | "h6") => {
                self.outline.heading(u32::from(name.as_bytes()[1]), &flat_text(element))
            }
            "pre" => self.outline.text(&element.text().collect::<String>()),
            "table" if holds_data(element) => read_table(element, self.outline),
            "figure" if let [image] = within("img").filter(is_embedded).collect::<Vec<_>>()[..] => {
                self.picture(image, &flat_text(element))
            }
            _ => self.walk(element),
        }
    }

    fn picture(&mut self, image: ElementRef<'_>, caption: &str) {
        let caption = Some(caption.trim()).filter(|text| !text.is_empty());
        match image.attr("src").and_then(embedded_file) {
            Some(file) => self.pictures.write(
                &file,
                caption.or(image.attr("alt")).unwrap_or_default(),
                self.outline,
            ),
            None => self.outline.text(caption.unwrap_or_default()),
        }
    }
}

/// As Word writes it into a page: on the text's own tag, or on one just around that.
fn font_of(element: ElementRef<'_>) -> Font {
    let stated = |own: ElementRef<'_>| {
        let mut rules = own.attr("style").unwrap_or_default().split(';');
        let family = rules.find_map(|rule| rule.trim().strip_prefix("font-family:"));
        family.or(own.attr("face"))?.split(',').next().map(Font::named)
    };
    let around = element.ancestors().filter_map(ElementRef::wrap).take(2);
    [element].into_iter().chain(around).find_map(stated).unwrap_or_default()
}

fn is_content(element: ElementRef<'_>) -> bool {
    let tag = element.value();
    let within = |names: &[&str]| {
        element
            .ancestors()
            .filter_map(ElementRef::wrap)
            .any(|outer| names.contains(&outer.value().name()))
    };
    let is_site_footer =
        tag.name() == "footer" && !within(&["article", "main", "section", "blockquote"]);
    let is_hidden = tag.attr("hidden").is_some()
        || tag.attr("style").is_some_and(|style| style.replace(' ', "").contains("display:none"));
    !(NOT_CONTENT.contains(&tag.name())
        || tag.attr("role").is_some_and(|role| NOT_CONTENT_ROLES.contains(&role))
        || is_site_footer
        || is_hidden)
}

/// Older pages use tables for their layout; those hold headings or other tables.
fn holds_data(table: ElementRef<'_>) -> bool {
    let inner = || table.descendent_elements().skip(1).map(|element| element.value().name());
    !inner().any(|name| ["table", "h1", "h2", "h3"].contains(&name))
        && inner().filter(|name| ["td", "th"].contains(name)).count() > 1
}

fn flat_text(element: ElementRef<'_>) -> String {
    let mut text = String::new();
    for child in element.children() {
        match (child.value(), ElementRef::wrap(child).filter(|inner| is_content(*inner))) {
            (Node::Text(piece), _) => text.push_str(&font_of(element).read(piece)),
            (_, Some(inner)) if INLINE.contains(&inner.value().name()) => {
                if inner.value().name() == "sup" {
                    mark_superscript(&mut text);
                }
                text.push_str(&flat_text(inner));
            }
            (_, Some(inner)) => text.push_str(&format!(" {} ", flat_text(inner))),
            _ => {}
        }
    }
    text
}

fn read_table(table: ElementRef<'_>, outline: &mut Outline) {
    let named = |name: &'static str| {
        table.descendent_elements().filter(move |element| element.value().name() == name)
    };
    named("caption").for_each(|caption| outline.text(&flat_text(caption)));
    // For each column, the first row that no earlier cell reaches into.
    let (mut cells, mut free_from) = (Vec::new(), Vec::<usize>::new());
    for (row, source_row) in named("tr").enumerate() {
        for source in source_row.child_elements().filter(|cell| is_content(*cell)) {
            let span = |name| {
                source
                    .attr(name)
                    .and_then(|count| count.trim().parse().ok())
                    .unwrap_or(1usize)
                    .clamp(1, WIDEST_SPAN)
            };
            let column = free_from.iter().position(|free| *free <= row).unwrap_or(free_from.len());
            free_from.resize(free_from.len().max(column + span("colspan")), 0);
            free_from[column..column + span("colspan")].fill(row + span("rowspan"));
            cells.push(Cell {
                row,
                column,
                rows: span("rowspan"),
                columns: span("colspan"),
                content: vec![Block::Text(flat_text(source))],
            });
        }
    }
    outline.table(&rows(&cells));
}

use std::mem::take;

use scraper::{ElementRef, Html, Node};

use super::blocks::{Block, Cell, rows};
use super::mark_superscript;
use crate::document::{Document, Outline, Unreadable};

const NOT_CONTENT: [&str; 14] = [
    "del", "s", "strike", "head", "script", "style", "noscript", "template", "nav", "svg",
    "button", "select", "iframe", "dialog",
];
const NOT_CONTENT_ROLES: [&str; 4] = ["navigation", "banner", "contentinfo", "search"];
const INLINE: [&str; 24] = [
    "a", "abbr", "b", "bdi", "big", "cite", "code", "em", "font", "i", "img", "ins", "kbd",
    "label", "mark", "q", "small", "span", "strong", "sub", "sup", "time", "u", "wbr",
];
const WIDEST_SPAN: usize = 200;

pub fn is_page(text: &str) -> bool {
    let start = text.trim_start().chars().take(1024).collect::<String>().to_ascii_lowercase();
    start.starts_with('<')
        && ["<!doctype html", "<html", "<head", "<body"].iter().any(|tag| start.contains(tag))
}

pub fn read(text: &str) -> Result<Document, Unreadable> {
    let page = Html::parse_document(text);
    let first = |name: &str| {
        page.root_element().descendent_elements().find(|element| element.value().name() == name)
    };
    let mut outline = Outline::default();
    for title in [first("title"), first("h1")].into_iter().flatten() {
        outline.title(&title.text().collect::<String>());
    }
    read_element(page.root_element(), &mut outline);
    outline.finish()
}

pub fn read_fragment(text: &str, outline: &mut Outline) {
    read_element(Html::parse_fragment(text).root_element(), outline);
}

fn read_element(root: ElementRef<'_>, outline: &mut Outline) {
    let mut pending = String::new();
    walk(root, outline, &mut pending);
    outline.text(&pending);
}

fn walk(parent: ElementRef<'_>, outline: &mut Outline, pending: &mut String) {
    for child in parent.children() {
        if let Node::Text(text) = child.value() {
            pending.push_str(&text.replace('\n', " "));
        }
        let Some(element) = ElementRef::wrap(child).filter(|element| is_content(*element)) else {
            continue;
        };
        let name = element.value().name();
        if name == "br" {
            pending.push('\n');
            continue;
        }
        if name == "sup" {
            mark_superscript(pending);
        }
        if INLINE.contains(&name) {
            walk(element, outline, pending);
            continue;
        }
        outline.text(&take(pending));
        match name {
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => {
                outline.heading(u32::from(name.as_bytes()[1]), &flat_text(element))
            }
            "pre" => outline.text(&element.text().collect::<String>()),
            "table" if holds_data(element) => read_table(element, outline),
            _ => read_element(element, outline),
        }
    }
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
            (Node::Text(piece), _) => text.push_str(piece),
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
                content: vec![Block::Text(flat_text(source))],
            });
        }
    }
    outline.table(&rows(&cells));
}

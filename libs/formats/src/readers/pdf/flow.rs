//! Turns the sheets into one run of headings, paragraphs and tables, mending the sentences that a
//! column or page cut in two.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;
use smartfarm_language::{ends_sentence, is_caption, is_hangul, sentences, starts_list_item};
use smartfarm_schemas::log::Picture;

use super::blocks::{self, Block, Body};
use super::figures::{self, Figure};
use super::grid::Table;
use super::lines::Line;
use super::{Sheet, headings, order};
use crate::outline::Outline;
use crate::readers::blocks::is_picture_caption;
use crate::readers::pictures;

const LONGEST_LABEL: usize = 40;

enum Region {
    Text(Block),
    Table(Table),
    Figure(Option<Picture>, String),
}

enum Part {
    Heading {
        rank: u32,
        size: f64,
        text: String,
    },
    Paragraph {
        text: String,
        last: Line,
        is_open: bool,
    },
    /// A caption, which may stand in the middle of a paragraph.
    Aside(String),
    Table(Vec<Vec<String>>),
    Scanned(String),
    /// With its caption.
    Figure(Option<Picture>, String),
}

/// `scanned` is the text that OCR found, by page.
pub fn write(
    sheets: Vec<Sheet>,
    mut figures: Vec<Figure>,
    scanned: BTreeMap<u32, String>,
    outline: &mut Outline,
) {
    let body = Body::of(&sheets);
    let mut parts: Vec<(u32, Part)> = Vec::new();
    for sheet in sheets {
        let (captions, blocks): (Vec<_>, Vec<_>) = blocks::group(sheet.lines, &body)
            .into_iter()
            .partition(|block| is_picture_caption(&block.lines[0].text()));
        let own = figures.extract_if(.., |figure| figure.page == sheet.page).collect();
        let (drawn, captions) = with_captions(own, captions, &body);
        let blocks = blocks.into_iter().map(|block| (block.bounds, Region::Text(block)));
        let tables = sheet.tables.into_iter().map(|table| (table.bounds, Region::Table(table)));
        let in_order = order::reading_order(blocks.chain(tables).collect(), sheet.bounds.width());
        // A picture may lie across the columns, so it and its caption are read after them.
        for region in
            in_order.into_iter().chain(drawn).chain(captions.into_iter().map(Region::Text))
        {
            match region {
                Region::Table(table) => {
                    let rows = table
                        .rows
                        .iter()
                        .map(|row| row.iter().map(|cell| cell_text(cell, &body)).collect());
                    parts.push((sheet.page, Part::Table(rows.collect())));
                }
                Region::Figure(picture, caption) => {
                    parts.push((sheet.page, Part::Figure(picture, caption)))
                }
                Region::Text(block) => {
                    for (at, lines) in block.paragraphs(&body).enumerate() {
                        add(&mut parts, sheet.page, classify(&block, lines, &body), at == 0, &body);
                    }
                }
            }
        }
    }

    repeat_headers(&mut parts);
    parts.extend(scanned.into_iter().map(|(page, text)| (page, Part::Scanned(text))));
    parts.extend(
        figures
            .into_iter()
            .map(|figure| (figure.page, Part::Figure(figure.picture, String::new()))),
    );
    parts.sort_by_key(|(page, _)| *page);
    outline.title(title(&parts, &body).unwrap_or_default());
    let has_cover = has_cover(&parts);
    for (page, part) in parts {
        outline.page = Some(page);
        match part {
            Part::Heading { text, .. } if has_cover && page == 1 => outline.text(&text),
            Part::Heading { rank, text, .. } => outline.heading(rank, &text),
            Part::Paragraph { text, .. } | Part::Aside(text) => outline.text(&text),
            Part::Table(rows) => outline.table(&rows),
            Part::Scanned(text) => pictures::write_page(&text, outline),
            Part::Figure(picture, caption) => outline.picture(picture, &caption),
        }
    }
}

/// Its authors and its publisher are in large type, and head no chapter.
fn has_cover(parts: &[(u32, Part)]) -> bool {
    let is_body = |part: &Part| match part {
        Part::Paragraph { text, .. } => ends_sentence(text) || starts_list_item(text),
        Part::Table(_) | Part::Scanned(_) => true,
        _ => false,
    };
    parts.last().is_some_and(|(page, _)| *page > 2)
        && !parts.iter().any(|(page, part)| *page == 1 && is_body(part))
}

/// A page's figures, and the captions that are left over because theirs is a drawing.
fn with_captions(
    figures: Vec<Figure>,
    captions: Vec<Block>,
    body: &Body,
) -> (Vec<Region>, Vec<Block>) {
    let chosen = figures::pair(
        &figures.iter().map(|figure| figure.bounds).collect::<Vec<_>>(),
        &captions.iter().map(|caption| caption.bounds).collect::<Vec<_>>(),
    );
    let mut captions: Vec<Option<Block>> = captions.into_iter().map(Some).collect();
    let region = |(figure, caption): (Figure, Option<usize>)| {
        let caption = caption.and_then(|at| captions[at].take());
        Region::Figure(
            figure.picture,
            caption.map(|block| mend(body.join(&block.lines))).unwrap_or_default(),
        )
    };
    let drawn = figures.into_iter().zip(chosen).map(region).collect();
    (drawn, captions.into_iter().flatten().collect())
}

/// A table that ends one page, and one of the same width that opens the next, are one table.
fn repeat_headers(parts: &mut [(u32, Part)]) {
    let mut open: Option<(u32, Vec<String>)> = None;
    for (page, part) in parts {
        match part {
            Part::Figure(..) => {}
            Part::Table(rows) => {
                if let (Some((earlier_page, header)), Some(first)) = (open.take(), rows.first())
                    && earlier_page + 1 == *page
                    && header.len() == first.len()
                    && header != *first
                {
                    rows.insert(0, header);
                }
                open = rows.first().map(|header| (*page, header.clone()));
            }
            _ => open = None,
        }
    }
}

fn classify(block: &Block, lines: &[Line], body: &Body) -> Part {
    let text = mend(body.join(lines));
    let is_table = lines[0].is_row() && (lines.len() > 1 || lines[0].cells.len() > 2);
    if is_table {
        Part::Table(lines.iter().map(|line| line.cells.clone()).collect())
    } else if let Some(rank) = headings::rank(lines, &text, body) {
        Part::Heading { rank, size: lines[0].size, text }
    } else if is_caption(&text) {
        Part::Aside(text)
    } else {
        let last = lines[lines.len() - 1].clone();
        let is_open = !ends_sentence(&text)
            && block.is_full(&last, "unknown")
            && last.right - last.left > 10.0 * last.size;
        Part::Paragraph { text, last, is_open }
    }
}

fn add(parts: &mut Vec<(u32, Part)>, page: u32, mut part: Part, opens_block: bool, body: &Body) {
    // Where rows are far apart, each is a block of its own.
    if let (Some((earlier_page, Part::Table(rows))), Part::Table(more)) =
        (parts.last_mut(), &mut part)
        && *earlier_page == page
        && more.len() == 1
        && rows.last().is_some_and(|row| row.len() == more[0].len())
    {
        return rows.append(more);
    }
    // The labels of a drawing may stand between the two halves, which only a small letter gives away.
    let is_second_half = matches!(&part, Part::Paragraph { text, .. } if text.starts_with(char::is_lowercase) && text.len() > LONGEST_LABEL);
    let stands_between = |part: &Part| match part {
        Part::Aside(_) => true,
        Part::Heading { text, .. } | Part::Paragraph { text, is_open: false, .. } => {
            is_second_half && text.len() <= LONGEST_LABEL
        }
        _ => false,
    };
    let earlier = parts.iter_mut().rev().filter(|(_, part)| !matches!(part, Part::Figure(..)));
    let previous = earlier.take(8).find(|(_, part)| !stands_between(part));
    if let Some((
        earlier_page,
        Part::Paragraph { text: start, last: start_line, is_open: was_open @ true },
    )) = previous
        && let Part::Paragraph { text, last, is_open } = &mut part
        && opens_block
        && (last.size / start_line.size - 1.0).abs() < 0.08
        && continues(start, text, *earlier_page != page)
    {
        // Text is cited by the page on which its sentence starts, so only that sentence moves back.
        let moved = if *earlier_page == page {
            text.len()
        } else {
            sentences(text).first().map_or(0, |first| first.end)
        };
        body.append(start, start_line, text.drain(..moved).as_str());
        (*start_line, *was_open) = (last.clone(), *is_open && text.is_empty());
        if text.is_empty() {
            return;
        }
    }
    parts.push((page, part));
}

fn continues(start: &str, text: &str, is_on_next_page: bool) -> bool {
    if text.starts_with("다.") && start.ends_with(is_hangul) {
        return true;
    }
    // Korean has no capitals to go by, and its list items seldom end in a full stop.
    let korean_runs_on =
        text.starts_with(is_hangul) && (is_on_next_page || !starts_list_item(start));
    !starts_list_item(text) && (text.starts_with(char::is_lowercase) || korean_runs_on)
}

fn cell_text(lines: &[Line], body: &Body) -> String {
    // In a narrow cell a Korean line more often ends a word than breaks one.
    let text = if lines.iter().all(|line| line.right - line.left < 10.0 * line.size) {
        lines.iter().map(|line| close_letter_spacing(line.text())).collect::<Vec<_>>().join(" ")
    } else {
        body.join(lines)
    };
    mend(text)
}

fn mend(text: String) -> String {
    // A raised letter o often stands in for the degree sign.
    static DEGREES: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"([0-9] ?)[oº] ?([CF])\b").expect("the pattern is valid"));
    close_letter_spacing(DEGREES.replace_all(&text, "$1°$2").into_owned())
}

/// Korean typists stretch a short word over its space: "작 형" is 작형.
fn close_letter_spacing(text: String) -> String {
    let is_spaced =
        text.split(' ').all(|word| word.chars().count() == 1 && word.starts_with(is_hangul));
    if is_spaced { text.replace(' ', "") } else { text }
}

/// The largest heading on the first page, if it is clearly larger than the text.
/// A PDF's own title field too often names the program or a template.
fn title<'a>(parts: &'a [(u32, Part)], body: &Body) -> Option<&'a str> {
    let headings =
        parts.iter().take_while(|(page, _)| *page == 1).filter_map(|(_, part)| match part {
            Part::Heading { size, text, .. } if *size >= body.size * 1.25 => {
                Some((*size, text.as_str()))
            }
            _ => None,
        });
    headings
        .reduce(|largest, heading| if heading.0 > largest.0 { heading } else { largest })
        .map(|(_, text)| text)
}

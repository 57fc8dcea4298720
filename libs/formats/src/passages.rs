//! Groups a document's elements into sections, and cuts those into passages that the embedder reads whole.

use std::ops::Range;
use std::sync::Arc;

use smartfarm_language::{line_spans, sentences, table_header, units};
use smartfarm_schemas::api::Kind;
use smartfarm_schemas::log::{Passage, Picture, Reference, Section};
use text_splitter::{ChunkConfig, ChunkSizer, TextSplitter};

use crate::document::{Document, Element};

/// A longer stretch under one heading goes on in a new section, so that a batch fits in a message.
const LONGEST_SECTION_BYTES: usize = 6000;
const BATCH_PASSAGES: usize = 24;

/// What the embedder reads of one passage.
#[derive(Clone)]
pub struct Window {
    pub tokens: usize,
    pub count_tokens: Arc<dyn Fn(&str) -> usize + Send + Sync>,
}

impl ChunkSizer for &Window {
    fn size(&self, text: &str) -> usize {
        (self.count_tokens)(text)
    }
}

/// A section before it is cut. No passage crosses from one stretch into the next.
struct Draft<'a> {
    headings: &'a [String],
    text: String,
    stretches: Vec<Stretch<'a>>,
    references: Vec<Reference>,
}

/// Text of one kind on one page, or rows of one table.
struct Stretch<'a> {
    span: Range<usize>,
    kind: Kind,
    page: Option<u32>,
    picture: Option<&'a Picture>,
}

#[derive(Default)]
pub struct Batch {
    pub sections: Vec<Section>,
    /// By the ordinals of their passages.
    pub pictures: Vec<(u32, Picture)>,
}

pub fn batches(document: &Document, window: &Window) -> Vec<Batch> {
    let (mut batches, mut passage_count, mut in_batch) = (Vec::<Batch>::new(), 0, BATCH_PASSAGES);
    for (ordinal, draft) in (0..).zip(drafts(&document.elements)) {
        let context = context(document.title.as_deref(), draft.headings, window);
        let room = window.tokens.saturating_sub(window.size(&context));
        let (mut passages, mut pictures) = (Vec::new(), Vec::new());
        for stretch in &draft.stretches {
            // A picture goes with the first of its passages, which holds its caption.
            let mut picture = stretch.picture;
            for (header, span) in cut(&draft.text, stretch, room, window) {
                passages.push(Passage {
                    ordinal: passage_count,
                    span,
                    header,
                    page: stretch.page,
                    kind: stretch.kind,
                    context: context.clone(),
                    has_picture: picture.is_some(),
                });
                pictures.extend(picture.take().map(|picture| (passage_count, picture.clone())));
                passage_count += 1;
            }
        }
        if in_batch + passages.len() > BATCH_PASSAGES {
            batches.push(Batch::default());
            in_batch = 0;
        }
        in_batch += passages.len();
        let Draft { headings, text, references, .. } = draft;
        let batch = batches.last_mut().expect("the first section opens a batch");
        batch.sections.push(Section {
            ordinal,
            headings: headings.to_vec(),
            text,
            passages,
            references,
        });
        batch.pictures.extend(pictures);
    }
    batches
}

fn drafts(elements: &[Element]) -> Vec<Draft<'_>> {
    let (mut drafts, mut is_new_section) = (Vec::<Draft<'_>>::new(), true);
    for (at, element) in elements.iter().enumerate() {
        // A heading travels with the text below it. One with none is text itself, or it would be lost.
        if element.is_heading
            && elements.get(at + 1).is_some_and(|next| next.headings.len() > element.headings.len())
        {
            is_new_section = true;
            continue;
        }
        for (number, piece) in pieces(element).into_iter().enumerate() {
            let fits = |draft: &Draft<'_>| {
                draft.headings == element.headings
                    && draft.text.len() + piece.len() <= LONGEST_SECTION_BYTES
            };
            if std::mem::take(&mut is_new_section) || !drafts.last().is_some_and(fits) {
                drafts.push(Draft {
                    headings: &element.headings,
                    text: String::new(),
                    stretches: Vec::new(),
                    references: Vec::new(),
                });
            }
            drafts.last_mut().expect("one was just opened").push(&piece, element, number == 0);
        }
    }
    drafts
}

/// An element in pieces that each fit a section. Every piece of a table starts with its header.
fn pieces(element: &Element) -> Vec<String> {
    const LONGEST_HEADER_BYTES: usize = 1000;
    if element.text.len() <= LONGEST_SECTION_BYTES {
        return vec![element.text.clone()];
    }
    let end = table_header(&element.text).end + 1;
    let has_header = element.kind == Kind::Table && end < LONGEST_HEADER_BYTES;
    let (header, mut rest) = element.text.split_at(if has_header { end } else { 0 });
    // The splitter counts characters, and Hangul has three bytes to each.
    let (splitter, mut pieces) = (TextSplitter::new(LONGEST_SECTION_BYTES / 3), Vec::new());
    while !rest.is_empty() {
        // For each piece it would look as far as the next line's end, however far that is.
        let near = &rest[..rest.floor_char_boundary(2 * LONGEST_SECTION_BYTES)];
        let first = splitter.chunk_indices(near).next();
        pieces.extend(first.map(|(_, piece)| format!("{header}{piece}")));
        rest = &rest[first.map_or(near.len(), |(at, piece)| at + piece.len())..];
    }
    pieces
}

impl<'a> Draft<'a> {
    fn push(&mut self, piece: &str, element: &'a Element, is_first: bool) {
        if !self.text.is_empty() {
            self.text.push('\n');
        }
        let start = self.text.len();
        self.text.push_str(piece);
        let placed = |reference: &Reference| {
            let at = if reference.at < piece.len() { reference.at } else { 0 };
            Reference { at: start + at, ..reference.clone() }
        };
        self.references.extend(element.references.iter().filter(|_| is_first).map(placed));
        let (kind, page, picture) =
            (element.kind, element.page, element.picture.as_ref().filter(|_| is_first));
        match self
            .stretches
            .last_mut()
            .filter(|last| kind == Kind::Text && (last.kind, last.page) == (kind, page))
        {
            Some(last) => last.span.end = self.text.len(),
            None => {
                self.stretches.push(Stretch { span: start..self.text.len(), kind, page, picture })
            }
        }
    }
}

/// The title and headings, within a quarter of the window. The nearest heading matters most, then the title.
fn context(title: Option<&str>, headings: &[String], window: &Window) -> String {
    let mut trail: Vec<&str> = title
        .into_iter()
        .chain(headings.iter().map(String::as_str).filter(|heading| Some(*heading) != title))
        .collect();
    let budget = window.tokens / 4;
    while trail.len() > 1 && window.size(&trail.join(" > ")) > budget {
        trail.remove(usize::from(trail.len() > 2));
    }
    let trail = trail.join(" > ");
    TextSplitter::new(ChunkConfig::new(budget.max(1)).with_sizer(window))
        .chunks(&trail)
        .next()
        .unwrap_or_default()
        .to_owned()
}

/// A passage's table header, if it needs one, and its own text.
type Cut = (Option<Range<usize>>, Range<usize>);

/// Sentences, of which those that make a unit or a list are one, as far as they fit.
fn kept_together(text: &str, fits: impl Fn(Range<usize>) -> bool) -> Vec<Range<usize>> {
    let mut parts = sentences(text);
    let mut wholes = Vec::from_iter(
        units(text, Kind::Text)
            .into_iter()
            .map(|unit| unit.lead.map_or(unit.body.start, |lead| lead.start)..unit.body.end),
    );
    wholes.sort_by_key(Range::len);
    for whole in wholes {
        let first = parts.partition_point(|part| part.end <= whole.start);
        let end = parts.partition_point(|part| part.start < whole.end);
        if end > first + 1 && fits(parts[first].start..parts[end - 1].end) {
            parts[first].end = parts[end - 1].end;
            parts.drain(first + 1..end);
        }
    }
    parts
}

/// Packs whole units or rows. Only one that is too long by itself is cut between words.
fn cut(text: &str, stretch: &Stretch<'_>, room: usize, window: &Window) -> Vec<Cut> {
    if stretch.span.is_empty() {
        return vec![(None, stretch.span.clone())];
    }
    let (start, whole) = (stretch.span.start, &text[stretch.span.clone()]);
    let (parts, header) = if stretch.kind == Kind::Table {
        let header = Some(table_header(whole))
            .filter(|header| window.size(&whole[header.clone()]) <= room / 2);
        (line_spans(whole), header)
    } else {
        (kept_together(whole, |span| window.size(&whole[span]) <= room), None)
    };
    let room = room
        .saturating_sub(header.as_ref().map_or(0, |header| window.size(&whole[header.clone()])))
        .max(1);
    let splitter = TextSplitter::new(ChunkConfig::new(room).with_sizer(window));

    let mut sized: Vec<(Range<usize>, usize)> = Vec::new();
    for unit in parts {
        match window.size(&whole[unit.clone()]) {
            size if size <= room => sized.push((unit, size)),
            _ => sized.extend(splitter.chunk_indices(&whole[unit.clone()]).map(|(at, part)| {
                (unit.start + at..unit.start + at + part.len(), window.size(part))
            })),
        }
    }
    // Even passages, so that the last one is not a scrap with nothing to be found by.
    let total: usize = sized.iter().map(|(_, size)| size).sum();
    let enough = total.div_ceil(total.div_ceil(room).max(1));
    let (mut spans, mut used) = (Vec::<Range<usize>>::new(), 0);
    for (unit, size) in sized {
        match spans.last_mut().filter(|_| used < enough && used + size <= room) {
            Some(span) => (span.end, used) = (unit.end, used + size),
            None => {
                spans.push(unit);
                used = size;
            }
        }
    }
    let absolute = |span: Range<usize>| start + span.start..start + span.end;
    spans
        .into_iter()
        .map(|span| {
            (header.clone().filter(|header| header.end <= span.start).map(absolute), absolute(span))
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::outline::Outline;

    fn cut_by_words(document: &Document, tokens: usize) -> Vec<Section> {
        batches(
            document,
            &Window { tokens, count_tokens: Arc::new(|text| text.split_whitespace().count()) },
        )
        .into_iter()
        .flat_map(|batch| batch.sections)
        .collect()
    }

    fn texts(sections: &[Section]) -> Vec<String> {
        sections
            .iter()
            .flat_map(|section| section.passages.iter().map(|passage| section.in_context(passage)))
            .collect()
    }

    #[test]
    fn a_passage_keeps_its_page_and_carries_its_title_and_heading() {
        let mut outline = Outline::default();
        outline.title("Tomato");
        outline.page = Some(1);
        outline.heading(1, "Blight");
        outline.text("Spots appear.");
        outline.page = Some(2);
        outline.text("Spray early.");
        let sections = cut_by_words(&outline.finish().unwrap(), 40);
        assert_eq!(
            texts(&sections),
            ["Tomato > Blight\nSpots appear.", "Tomato > Blight\nSpray early."]
        );
        assert_eq!(
            sections[0].passages.iter().map(|passage| passage.page).collect::<Vec<_>>(),
            [Some(1), Some(2)]
        );
    }

    #[test]
    fn a_list_stays_with_its_lead_in() {
        let mut outline = Outline::default();
        outline.text("Sow in trays. Keep them warm.\nTo graft:\n1. Cut the stem.\n2. Clip it.");
        assert_eq!(
            texts(&cut_by_words(&outline.finish().unwrap(), 12)),
            ["Sow in trays. Keep them warm.", "To graft:\n1. Cut the stem.\n2. Clip it."]
        );
    }

    #[test]
    fn every_part_of_a_long_table_has_the_header() {
        let mut outline = Outline::default();
        let rows: Vec<_> =
            (0..2000).map(|row| vec![format!("crop{row}"), format!("{row}")]).collect();
        outline.table(&[vec![vec!["Crop".into(), "pH".into()]], rows].concat());
        let texts = texts(&cut_by_words(&outline.finish().unwrap(), 30));
        assert!(texts.iter().all(|text| text.starts_with("Crop | pH\ncrop")));
        assert_eq!(texts.iter().map(|text| text.lines().count() - 1).sum::<usize>(), 2000);
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn passages_fit_the_window_and_lose_no_text(
            blocks in prop::collection::vec((0..4u32, "([A-Za-z가-힣]{1,9}[.]?[ \n]){1,120}"), 1..12),
            tokens in 12..80usize,
        ) {
            let mut outline = Outline::default();
            for (rank, text) in &blocks {
                if *rank < 2 { outline.heading(*rank, text.split(' ').next().unwrap()) } else { outline.text(text) }
            }
            let document = outline.finish().unwrap();
            let sections = cut_by_words(&document, tokens);
            prop_assert!(texts(&sections).iter().all(|text| text.split_whitespace().count() <= tokens));
            let squeeze = |text: String| text.split_whitespace().collect::<String>();
            for section in &sections {
                prop_assert_eq!(squeeze(section.passages.iter().map(|passage| section.text_of(passage)).collect()), squeeze(section.text.clone()));
            }
            let kept = squeeze(sections.iter().map(|section| section.text.as_str()).collect());
            for element in document.elements {
                let is_a_heading = sections.iter().any(|section| section.headings.contains(&element.text));
                prop_assert!(is_a_heading || kept.contains(&squeeze(element.text)));
            }
        }
    }
}

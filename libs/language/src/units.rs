//! The parts of a passage that can be quoted alone: a sentence with what it leans on, an item or a whole
//! list under its lead-in, or a row under its header. A caption, a label or a bare cell is none.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use smartfarm_schemas::api::Kind;

use crate::lists::Marker;
use crate::{ends_sentence, is_caption, pattern, sentences};

const LONGEST_LABEL_CHARS: usize = 40;
const LONGEST_LEAD_CHARS: usize = 200;
const LONGEST_UNMARKED_ITEM_CHARS: usize = 200;
const MOST_HEADER_ROWS: usize = 3;

static ANNOUNCEMENT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\bfollow(s|ing)\b|\bthese\b|다음과|아래와"));
/// As in "Table 2 shows" and "표 1과 같이", which open a sentence and no caption.
static REFERENCE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^\D+[\d.-]*\d(?-i:>?[가-힣]| [a-z])"));

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Sentence,
    List,
    Row,
    Table,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Unit {
    pub shape: Shape,
    /// A lead-in, a label or a table's header.
    pub lead: Option<Range<usize>>,
    pub body: Range<usize>,
    /// The list that it is, or is a part of.
    pub list: Option<List>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct List {
    pub lead: Option<Range<usize>>,
    pub items: Range<usize>,
    pub marker: Marker,
}

pub fn units(text: &str, kind: Kind) -> Vec<Unit> {
    if kind == Kind::Table && text.contains('\n') {
        return rows(text);
    }
    let lines = Line::all(text);
    let mut units = Vec::new();
    for at in 0..lines.len() {
        let list = list_around(text, &lines, at);
        units.extend(sentences_of(text, &lines, at, list.as_ref()));
        if let Some(list) = list.filter(|list| list.items.start == lines[at].span.start)
            && list.items.end > lines[at].span.end
        {
            let (lead, body) = (list.lead.clone(), list.items.clone());
            units.push(Unit { shape: Shape::List, lead, body, list: Some(list) });
        }
    }
    units
}

pub fn line_spans(text: &str) -> Vec<Range<usize>> {
    let ends = text.match_indices('\n').map(|(at, _)| at).chain([text.len()]);
    ends.scan(0, |start, end| Some(std::mem::replace(start, end + 1)..end)).collect()
}

/// The first row, and those after it that only divide its merged cells.
pub fn table_header(table: &str) -> Range<usize> {
    let rows = line_spans(table);
    let cells = |at: usize| Vec::from_iter(table[rows[at].clone()].split('|').map(str::trim));
    let is_data = |cell: &&str| {
        let has_figure = cell.split(' ').any(|word| word.starts_with(|c: char| c.is_ascii_digit()));
        has_figure || ends_sentence(cell) || cell.chars().count() > LONGEST_LABEL_CHARS
    };
    let divides = |at: &usize| {
        let (above, own) = (cells(at - 1), cells(*at));
        let is_merged = own[0] == above[0] || own[0].is_empty();
        at + 1 < rows.len() && is_merged && !own.iter().any(is_data)
    };
    0..rows[(1..MOST_HEADER_ROWS.min(rows.len())).take_while(divides).last().unwrap_or(0)].end
}

fn rows(table: &str) -> Vec<Unit> {
    let header = table_header(table);
    let unit = |shape, body| Unit { shape, lead: Some(header.clone()), body, list: None };
    let below = line_spans(table).into_iter().filter(|row| row.start > header.end);
    let mut units = Vec::from_iter(below.map(|row| unit(Shape::Row, row)));
    if units.len() > 1 {
        units.push(unit(Shape::Table, header.end + 1..table.len()));
    }
    units
}

struct Line {
    span: Range<usize>,
    marker: Option<Marker>,
    /// The line that an item stands under.
    parent: Option<usize>,
}

impl Line {
    fn all(text: &str) -> Vec<Self> {
        let mut lines: Vec<Self> = Vec::new();
        for span in
            line_spans(text).into_iter().filter(|span| !text[span.clone()].trim().is_empty())
        {
            let own = &text[span.clone()];
            let is_announced = lines.last().is_some_and(|last| {
                text[last.span.clone()].ends_with(':') || last.marker == Some(Marker::Unmarked)
            });
            let heads_next =
                is_label(own) && text[span.end..].lines().nth(1).is_some_and(ends_sentence);
            let is_unmarked_item = is_announced
                && !heads_next
                && !own.ends_with(':')
                && own.chars().count() <= LONGEST_UNMARKED_ITEM_CHARS;
            let marker = Marker::of(own).or(is_unmarked_item.then_some(Marker::Unmarked));
            let last = lines.len().checked_sub(1);
            let mut open = std::iter::successors(last, |at| lines[*at].parent);
            let sibling = open.find(|at| lines[*at].marker == marker);
            let parent = sibling.map_or(last, |at| lines[at].parent).filter(|_| marker.is_some());
            lines.push(Self { span, marker, parent });
        }
        lines
    }
}

fn sentences_in(text: &str, line: &Line) -> Vec<Range<usize>> {
    let start = line.span.start;
    let each = sentences(&text[line.span.clone()]).into_iter();
    each.map(|own| start + own.start..start + own.end).collect()
}

fn list_around(text: &str, lines: &[Line], at: usize) -> Option<List> {
    let (marker, parent) = (lines[at].marker.clone()?, lines[at].parent);
    let is_sibling =
        |at: usize| lines[at].parent == parent && lines[at].marker.as_ref() == Some(&marker);
    let is_within =
        |at: &usize| std::iter::successors(Some(*at), |at| lines[*at].parent).any(is_sibling);
    let first = (0..=at).rev().take_while(is_within).last()?;
    let last = (at..lines.len()).take_while(is_within).last()?;
    let lead = parent.and_then(|parent| {
        let (line, own) = (&lines[parent], sentences_in(text, &lines[parent]));
        let announces = line.marker.is_none() || text[line.span.clone()].ends_with(':');
        if announces { own.last().cloned() } else { own.first().cloned() }
    });
    let lead = lead.filter(|lead| text[lead.clone()].chars().count() <= LONGEST_LEAD_CHARS);
    Some(List { lead, items: lines[first].span.start..lines[last].span.end, marker })
}

fn sentences_of(text: &str, lines: &[Line], at: usize, list: Option<&List>) -> Vec<Unit> {
    let (line, before) = (&lines[at], at.checked_sub(1).map(|before| &lines[before]));
    let own = &text[line.span.clone()];
    let has_items = lines.get(at + 1).is_some_and(|next| next.parent == Some(at));
    let stands_under_heading =
        lines.len() == 1 && own.contains(|c: char| c.is_alphabetic() || "°℃%".contains(c));
    let is_cell = line.marker == Some(Marker::Unmarked) && !own.contains(char::is_alphabetic);
    let is_item = line.marker.is_some() && !has_items && !is_cell;
    if own.contains("....") || (is_label(own) && !is_item && !stands_under_heading) {
        return vec![];
    }
    let above =
        before.map(|before| before.span.clone()).filter(|before| is_label(&text[before.clone()]));
    let above = list.map_or(above, |list| list.lead.clone());
    let mut run_in = None;
    let earlier = before.filter(|_| line.marker.is_none() && above.is_none());
    let mut previous = earlier.and_then(|before| sentences_in(text, before).pop());
    let mut units = Vec::new();
    for sentence in sentences_in(text, line) {
        let said = &text[sentence.clone()];
        let leant_on = previous.replace(sentence.clone()).filter(|previous| {
            let previous = &text[previous.clone()];
            ends_sentence(previous) && (leans(said) || previous.ends_with('?'))
        });
        // As in "Soil: It should drain well. Add compost."
        let own_run_in = said.find(": ").filter(|end| is_label(&said[..*end]));
        run_in = own_run_in.map(|end| sentence.start..sentence.start + end + 1).or(run_in);
        let announces = said.ends_with([':', '?']) || (has_items && ANNOUNCEMENT.is_match(said));
        let is_only_caption = is_caption(said) && !REFERENCE.is_match(said);
        if announces || is_only_caption || !said.contains(char::is_alphanumeric) {
            continue;
        }
        let body = leant_on.map_or(sentence.start, |previous| previous.start)..sentence.end;
        let lead = run_in.iter().chain(&above).find(|lead| lead.end <= body.start).cloned();
        units.push(Unit { shape: Shape::Sentence, lead, body, list: list.cloned() });
    }
    units
}

/// A few words that only name something.
fn is_label(text: &str) -> bool {
    let words = text.split(' ').filter(|word| word.contains(char::is_alphabetic)).count();
    let has_figure =
        text.split(' ').skip(1).any(|word| word.contains(|c: char| c.is_ascii_digit()));
    let states = text.contains(": ") || (has_figure && words > 0) || words > 4;
    !ends_sentence(text) && !states && text.chars().count() <= LONGEST_LABEL_CHARS
}

/// Whether it opens by pointing at the sentence before it.
fn leans(sentence: &str) -> bool {
    static OPENING: LazyLock<Regex> = LazyLock::new(|| {
        let english =
            r"(Its?|They|Their|This|These|That|Such|However|Therefore|Thus|Then|Otherwise)\b";
        let korean = "이[는것때를런러와후 ]|그[러런리래 ]|따라서|또한? |즉[ ,]";
        Regex::new(&format!("^({english}|{korean})")).expect("the pattern is valid")
    });
    OPENING.is_match(sentence)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn quoted(text: &str, kind: Kind) -> Vec<String> {
        let written = |unit: Unit| {
            Vec::from_iter(unit.lead.into_iter().chain([unit.body]).map(|span| &text[span]))
                .join(" / ")
        };
        units(text, kind).into_iter().map(written).collect()
    }

    #[test]
    fn a_sentence_comes_with_what_it_leans_on() {
        assert_eq!(
            quoted(
                "Mould likes damp. It spreads at night.\nWhy vent? Air dries leaves.",
                Kind::Text
            ),
            [
                "Mould likes damp.",
                "Mould likes damp. It spreads at night.",
                "Why vent? Air dries leaves."
            ]
        );
        assert_eq!(
            quoted("Soil: Loam is best. Add compost.\n끈유인\n주지에 착과시킨다.", Kind::Text),
            ["Soil: Loam is best.", "Soil: / Add compost.", "끈유인 / 주지에 착과시킨다."]
        );
    }

    #[test]
    fn a_lead_in_is_never_without_its_list_nor_an_item_without_its_lead_in() {
        assert_eq!(
            quoted("To graft:\n1. Cut.\n2. Clip.\nShade them.", Kind::Text),
            [
                "To graft: / 1. Cut.",
                "To graft: / 1. Cut.\n2. Clip.",
                "To graft: / 2. Clip.",
                "Shade them."
            ]
        );
        let nested = quoted("❍ 예비저장\n- 온도 12~18℃\n❍ 본저장\n- 온도 4℃", Kind::Text);
        assert_eq!(nested[1..], ["❍ 예비저장 / - 온도 12~18℃", "❍ 본저장 / - 온도 4℃"]);
        assert!(
            quoted("You need:\nA knife\nClips", Kind::Text)
                .contains(&"You need: / A knife\nClips".into())
        );
    }

    #[test]
    fn cells_captions_and_contents_are_no_units() {
        for text in [
            "3,000\n100",
            "3,000",
            "Figure 2. Leaf mould.",
            "Watering ........ 3",
            "Do this:",
            "표 1 시비량",
            "호밀\n29.7b",
        ] {
            assert_eq!(quoted(text, Kind::Text), [""; 0], "{text}");
        }
    }

    #[test]
    fn a_label_never_reaches_past_the_next_and_a_reference_is_no_caption() {
        let last = |text| quoted(text, Kind::Text).pop().unwrap();
        assert_eq!(
            last("Tomato: Keep it warm. Melon: Keep it hot. Vent at noon."),
            "Melon: / Vent at noon."
        );
        assert_eq!(last("Tomato:\nKeep it warm.\nMelon\nKeep it hot."), "Melon / Keep it hot.");
        assert_eq!(last("표 1과 같이 17℃로 한다."), "표 1과 같이 17℃로 한다.");
        assert_eq!(
            quoted("Do the following.\n1. Cut.", Kind::Text),
            ["Do the following. / 1. Cut."]
        );
    }

    #[test]
    fn a_row_has_every_row_of_the_header() {
        assert_eq!(
            quoted("작형 | 시비량 | 시비량\n작형 | N | P\n봄 | 10 | 8.8", Kind::Table),
            ["작형 | 시비량 | 시비량\n작형 | N | P / 봄 | 10 | 8.8"]
        );
        assert_eq!(quoted("Pest | Enemy\nAphid | Wasp\nMite | Midge", Kind::Table).len(), 3);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_unit_lies_in_its_text_after_its_lead(text in r"(\n|\n- |\n1\. |\n○|: |:|\. |It | \| |물|a|\PC){0,40}", is_table: bool) {
            for unit in units(&text, if is_table { Kind::Table } else { Kind::Text }) {
                prop_assert!(text.get(unit.body.clone()).is_some());
                prop_assert!(unit.lead.is_none_or(|lead| lead.end <= unit.body.start && text.get(lead).is_some()));
            }
        }
    }
}

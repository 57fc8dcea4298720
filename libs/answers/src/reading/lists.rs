//! One step of a procedure is no answer, so a list is given whole, even where it runs over a passage's end.

use std::ops::Range;

use smartfarm_language::{List, Marker, Shape, Unit, units};
use smartfarm_schemas::api::{Kind, Source};

/// Past these lengths a list is a chapter's paragraphs, and an item stands by itself under the lead-in.
const LONGEST_STEPS_CHARS: usize = 700;
const LONGEST_BULLETS_CHARS: usize = 250;

fn spans_of(list: &List) -> Vec<Range<usize>> {
    list.lead.iter().chain([&list.items]).cloned().collect()
}

pub fn shown_whole(unit: &Unit, text: &str) -> Option<Vec<Range<usize>>> {
    let list = unit.list.as_ref()?;
    let is_steps = matches!(list.marker, Marker::Counter(_));
    let longest = if is_steps { LONGEST_STEPS_CHARS } else { LONGEST_BULLETS_CHARS };
    (text[list.items.clone()].chars().count() <= longest).then(|| spans_of(list))
}

pub fn may_go_on(unit: &Unit, shown: &[Range<usize>], text: &str) -> bool {
    unit.list.as_ref().is_some_and(|list| {
        let is_wanted_whole =
            unit.shape == Shape::List || matches!(list.marker, Marker::Counter(_));
        is_wanted_whole
            && shown.contains(&list.items)
            && (list.items.start == 0 || list.items.end == text.len())
    })
}

/// The parts of a unit's list that lie in the passages `around` its own.
pub fn rest(unit: &Unit, source: &Source, around: &[Source]) -> Vec<(Source, Vec<Range<usize>>)> {
    let Some(own) = &unit.list else { return vec![] };
    let mut rest = Vec::new();
    for is_forward in [false, true] {
        let is_open = |list: &List, source: &Source, is_forward| {
            if is_forward { list.items.end == source.text.len() } else { list.items.start == 0 }
        };
        let (mut list, mut at) = (own.clone(), source);
        while is_open(&list, at, is_forward) {
            let ordinal = at.passage.checked_add_signed(if is_forward { 1 } else { -1 });
            let is_next = |next: &&Source| {
                Some(next.passage) == ordinal
                    && next.kind == Kind::Text
                    && next.headings == source.headings
            };
            let Some(next) = around.iter().find(is_next) else { break };
            let mut lists = units(&next.text, next.kind).into_iter().filter_map(|unit| unit.list);
            let goes_on =
                |other: &List| other.marker == own.marker && is_open(other, next, !is_forward);
            let Some(other) = lists.find(goes_on) else { break };
            rest.push((next.clone(), spans_of(&other)));
            (list, at) = (other, next);
        }
    }
    rest
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::source;

    #[test]
    fn steps_are_followed_into_the_passages_on_both_sides_and_no_further() {
        let texts = [
            "1. Sow.",
            "Sow early.\nTo graft:\n1. Cut.",
            "2. Join.\n3. Clip.",
            "4. Shade.\nWait a week.",
            "1. Pick.",
        ];
        let all = Vec::from_iter(
            (0..).zip(texts).map(|(passage, text)| Source { passage, ..source(text) }),
        );
        let unit = &units(&all[2].text, Kind::Text)[0];
        assert!(may_go_on(unit, &shown_whole(unit, &all[2].text).unwrap(), &all[2].text));
        let found = rest(unit, &all[2], &all);
        let quoted = found
            .iter()
            .flat_map(|(source, spans)| spans.iter().map(|span| &source.text[span.clone()]));
        assert_eq!(Vec::from_iter(quoted), ["To graft:", "1. Cut.", "4. Shade."]);
    }
}

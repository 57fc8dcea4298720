//! Plain text, as it was typed or copied from a printed page.

mod headings;
mod lines;

pub use headings::is_phrase;
pub use lines::unwrap_lines;
use smartfarm_language::starts_list_item;

use super::spacing::Spacing;
use crate::document::{Document, Unreadable};
use crate::outline::Outline;

pub fn read(text: &str) -> Result<Document, Unreadable> {
    let mut outline = Outline::default();
    write(text, 0, &mut outline);
    outline.finish()
}

/// Its headings get ranks from `outermost` on.
pub fn write(text: &str, outermost: u32, outline: &mut Outline) {
    let lines = lines::without_running_heads(text.lines().map(str::trim).collect());
    let (ranks, spacing, mut at) = (headings::ranks(&lines), Spacing::of(&lines), 0);
    while at < lines.len() {
        let rows = lines[at..].iter().take_while(|line| is_row(line)).count();
        let is_text = |at: &usize| ranks[*at].is_none() && is_filled(lines[*at]);
        let length = match ranks[at].map(|rank| outermost + rank) {
            Some(rank) => {
                if outline.is_empty() && rank < headings::FIRST_UNMARKED {
                    outline.title(lines[at]);
                }
                outline.heading(rank, lines[at]);
                1
            }
            None if rows > 1 => {
                let cells = |row: &&str| row.split('\t').map(str::to_owned).collect();
                outline.table(&Vec::from_iter(lines[at..at + rows].iter().map(cells)));
                rows
            }
            None => {
                let is_prose =
                    |next: &usize| is_text(next) && (*next == at || !is_row(lines[*next]));
                let length = (at..lines.len()).take_while(is_prose).count();
                outline.text(&unwrap_lines(&lines[at..at + length].join("\n"), &spacing));
                length.max(1)
            }
        };
        at += length;
    }
}

fn underline(line: &str) -> Option<u32> {
    let is_of = |mark| line.len() >= 3 && line.chars().all(|c| c == mark);
    ['=', '-'].into_iter().position(is_of).map(|rank| rank as u32)
}

/// A word processor puts a tab after a list's marker too.
fn is_row(line: &str) -> bool {
    line.contains('\t') && !starts_list_item(line)
}

fn is_filled(line: &str) -> bool {
    !line.is_empty() && underline(line).is_none()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn placed(text: &str) -> Vec<String> {
        let elements =
            read(text).unwrap().elements.into_iter().filter(|element| !element.is_heading);
        elements
            .map(|element| format!("{}: {}", element.headings.join("/"), element.text))
            .collect()
    }

    #[test]
    fn short_lines_between_sentences_are_headings_and_a_disease_stays_above_its_parts() {
        assert_eq!(
            placed(
                "노균병\n증상\n잎이 마른다.\n방제\n환기한다.\n흰가루병\n증상\n가루가 생긴다.\n방제\n잎을 딴다."
            ),
            [
                "노균병/증상: 잎이 마른다.",
                "노균병/방제: 환기한다.",
                "흰가루병/증상: 가루가 생긴다.",
                "흰가루병/방제: 잎을 딴다."
            ]
        );
        assert_eq!(
            placed("가. 기상\n(1) 기온\n서늘해야 한다.\n나. 토양\n물이 잘 빠져야 한다."),
            ["가. 기상/(1) 기온: 서늘해야 한다.", "나. 토양: 물이 잘 빠져야 한다."]
        );
    }

    #[test]
    fn a_document_may_nest_its_numbering_the_other_way() {
        assert_eq!(
            placed("(1) 공동과\n가. 증상\n속이 빈다.\n(2) 줄썩음과\n가. 증상\n줄이 생긴다."),
            ["(1) 공동과/가. 증상: 속이 빈다.", "(2) 줄썩음과/가. 증상: 줄이 생긴다."]
        );
    }

    #[test]
    fn a_pest_stays_under_its_crop_and_ends_at_the_next_heading() {
        assert_eq!(
            placed("Tomato\nThrips\nUse traps.\nWoodlice\nUse bait.\nMelon\nThrips\nUse nets."),
            ["Tomato/Thrips: Use traps.", "Tomato/Woodlice: Use bait.", "Melon/Thrips: Use nets."]
        );
    }

    #[test]
    fn a_heading_below_a_caption_ends_the_disorder_before_it_and_its_chapter_stays() {
        assert_eq!(
            placed(
                "01 생리 장해\n일소\n잎이 탄다.\n(그림 1) 탄 잎\n속썩음\n속이 썩는다.\n02 저장\n차게 둔다."
            ),
            [
                "01 생리 장해/일소: 잎이 탄다.\n(그림 1) 탄 잎",
                "01 생리 장해/속썩음: 속이 썩는다.",
                "02 저장: 차게 둔다."
            ]
        );
    }

    #[test]
    fn lists_and_tables_are_no_headings() {
        assert_eq!(
            placed("To graft:\n1. Cut\n2. Clip\nThen wait."),
            [": To graft:\n1. Cut\n2. Clip\nThen wait."]
        );
        assert_eq!(placed("•\tUse traps.\n•\tUse nets."), [": • Use traps.\n• Use nets."]);
        assert_eq!(
            placed("See this.\nCrop\tpH\nKale\t6.5"),
            [": See this.", ": Crop | pH\nKale | 6.5"]
        );
    }
}

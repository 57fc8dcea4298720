use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::words::is_hangul;

const ABBREVIATIONS: [&str; 19] = [
    "approx", "ca", "cf", "cv", "dr", "e.g", "fig", "figs", "i.e", "mr", "mrs", "no", "pp", "pv",
    "sp", "spp", "st", "var", "vs",
];
const CLOSERS: [char; 6] = [')', ']', '"', '\'', '”', '’'];

/// Whether text stops where a sentence could.
pub fn ends_sentence(text: &str) -> bool {
    text.trim_end().trim_end_matches(CLOSERS).ends_with(['.', '!', '?', '。'])
}

/// Whether text opens as "Figure 3" or "<표 1>" does.
pub fn is_caption(text: &str) -> bool {
    static CAPTION: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^[<\[(〈]? ?(?i:fig(ure|\.)?|table|photo|그림|표|사진) ?\d")
            .expect("the pattern is valid")
    });
    CAPTION.is_match(text)
}

/// A heading that every disease or pest has under it.
pub fn is_aspect(heading: &str) -> bool {
    static ASPECT: LazyLock<Regex> = LazyLock::new(|| {
        let words = "signs|symptoms?|damages?|causes?|control|management|treatment|prevention|measures|monitoring|and|증상|병징|피해|발생|원인|생태|방제법?|대책|방법|및";
        crate::pattern(&format!(r"^(\W|\d|[가나다라마]\.)*(({words})[ :]*)+$"))
    });
    ASPECT.is_match(heading)
}

/// The sentences of a text, trimmed. A line's end always ends one.
pub fn sentences(text: &str) -> Vec<Range<usize>> {
    let (mut sentences, mut start) = (Vec::new(), 0);
    let mut close = |start: &mut usize, end: usize| {
        let sentence = &text[*start..end];
        if !sentence.trim().is_empty() {
            sentences.push(end - sentence.trim_start().len()..*start + sentence.trim_end().len());
        }
        *start = end;
    };
    for (at, c) in text.char_indices() {
        if at < start {
            continue;
        }
        if c == '\n' {
            close(&mut start, at);
        } else if matches!(c, '.' | '!' | '?' | '。') {
            let after = text[at + c.len_utf8()..].trim_start_matches(CLOSERS);
            if is_boundary(text[start..at].trim_start(), c, after) {
                close(&mut start, text.len() - after.len());
            }
        }
    }
    close(&mut start, text.len());
    sentences
}

fn is_boundary(before: &str, mark: char, after: &str) -> bool {
    let last_word = before.rsplit([' ', '(']).next().unwrap_or_default();
    let is_list_marker = last_word == before
        && (before.chars().count() == 1 || before.chars().all(|c| c.is_ascii_digit() || c == '.'));
    if mark == '.' && is_list_marker {
        return false;
    }
    if !after.starts_with(char::is_whitespace) {
        // Korean typists often leave out the space after a sentence.
        return mark == '。' || (before.ends_with('다') && after.starts_with(is_hangul));
    }
    if mark != '.' || before.ends_with(is_hangul) {
        return true;
    }
    let earlier = before[..before.len() - last_word.len()].trim_end();
    // "68° F." ends a sentence, but the "J." of a name does not.
    let is_unit = earlier.ends_with(|c: char| c == '°' || c.is_ascii_digit());
    let is_initial = last_word.len() == 1 && last_word.starts_with(char::is_uppercase) && !is_unit;
    let is_label = ["Figure", "Table"].contains(&earlier);
    let is_abbreviation =
        ABBREVIATIONS.iter().any(|abbreviation| abbreviation.eq_ignore_ascii_case(last_word));
    let next_word = after.split_whitespace().next().unwrap_or_default();
    let goes_on = next_word.starts_with(char::is_lowercase) && next_word != "pH";
    !(is_initial || is_label || is_abbreviation || goes_on)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn check(text: &str, expected: &[&str]) {
        assert_eq!(
            sentences(text).into_iter().map(|span| &text[span]).collect::<Vec<_>>(),
            expected
        );
    }

    #[test]
    fn numbers_names_and_list_markers_do_not_end_a_sentence() {
        check(
            "Keep pH 5.5 (see Fig. 2). Set 68° F. J. Kim saw A. solani!",
            &["Keep pH 5.5 (see Fig. 2).", "Set 68° F.", "J. Kim saw A. solani!"],
        );
        check(
            "1. Water early.\n다. 물을 준다.잎을 말린다. 끝",
            &["1. Water early.", "다. 물을 준다.", "잎을 말린다.", "끝"],
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn sentences_hold_all_of_the_text_in_order(text in "([ .!?。)\n다A]|\\PC){0,60}") {
            let joined: String = sentences(&text).into_iter().map(|span| &text[span]).collect();
            prop_assert_eq!(joined.split_whitespace().collect::<String>(), text.split_whitespace().collect::<String>());
        }
    }
}

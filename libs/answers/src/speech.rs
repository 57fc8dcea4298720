//! An answer as it should be spoken: two short sentences, units in words, no markup.

use smartfarm_schemas::api::AskReply;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use smartfarm_language::{Language, pattern, say, sentences, table_header};

use crate::quotes::cells_as_prose;

const SENTENCE_CHARS: usize = 200;

/// Each with its message. A longer spelling stands before any that it starts with.
const UNITS: [(&str, &str); 20] = [
    ("°C·d", "spoken-degree-days"),
    (r"° ?C|℃", "spoken-degrees"),
    (r"° ?F|℉", "spoken-fahrenheit"),
    ("°", "spoken-degrees"),
    ("[%％]", "spoken-percent"),
    ("ppm", "spoken-ppm"),
    ("[dm]S ?/ ?c?m", "spoken-ds-per-m"),
    ("kPa", "spoken-kpa"),
    ("W/m[²2]", "spoken-watts"),
    ("[µμu]mol(?:/m[²2]/s)?", "spoken-micromoles"),
    ("mol/m[²2]/d", "spoken-moles"),
    ("g/m[³3]", "spoken-grams-per-m3"),
    ("lx|lux", "spoken-lux"),
    ("m[²2]|㎡", "spoken-square-metres"),
    ("m[lL]|㎖|cc", "spoken-millilitres"),
    ("mm|㎜", "spoken-millimetres"),
    ("cm|㎝", "spoken-centimetres"),
    ("kg|㎏", "spoken-kilograms"),
    ("g", "spoken-grams"),
    ("L|ℓ", "spoken-litres"),
];

/// Never in a language that the asker did not use: they are told where it stands instead.
pub fn spoken_reply(reply: &AskReply, language: Language) -> String {
    let spoken = speech(&reply.answer);
    match reply.sources.first() {
        _ if reply.error.is_some() => say!(language, "spoken-failed"),
        Some(source) if !reply.emergency && Language::of(&spoken) != language => {
            match source.page {
                Some(page) => say!(language, "spoken-other-language-page", page),
                None => say!(language, "spoken-other-language"),
            }
        }
        _ => spoken,
    }
}

pub fn speech(answer: &str) -> String {
    static PATTERNS: LazyLock<[Regex; 5]> = LazyLock::new(|| {
        let units = UNITS.map(|(signs, ..)| format!("({signs})")).join("|");
        [
            pattern(r" ?\[[0-9, ]+\]| ?\([^()]*\)|[*_#`<>\[\]“”「」]"),
            Regex::new(&format!(r"([0-9]) ?(?:{units})([^A-Za-z]|$)"))
                .expect("the pattern is valid"),
            pattern(r"([0-9가-힣]) ?[~∼～–] ?([0-9])"),
            pattern(r"(^| )[-−]([0-9])"),
            pattern(r"\s+"),
        ]
    });
    let [markup, unit, range, minus, spaces] = &*PATTERNS;
    let language = Language::of(answer);
    // Headings and a lead-in are spoken with what follows them, and do not count as a sentence.
    let prose = rows_as_prose(answer).replace(" › ", ", ").replace(":\n", ": ").replace(" … ", " ");
    let plain = markup.replace_all(&prose, "").into_owned();
    let spoken = unit.replace_all(&plain, |found: &Captures<'_>| {
        let (_, id) =
            UNITS[(0..UNITS.len()).find(|at| found.get(at + 2).is_some()).unwrap_or_default()];
        let said = language.message(id, &[("figure", found[1].to_owned())]);
        said.expect("both files hold every unit") + &found[found.len() - 1]
    });
    let spoken =
        range.replace_all(&spoken, say!(language, "spoken-range", from = "${1}", to = "${2}"));
    let below_zero = say!(language, "spoken-minus", figure = "${2}");
    let spoken = minus.replace_all(&spoken, format!("${{1}}{below_zero}"));
    let each =
        spoken.lines().flat_map(|line| sentences(line).into_iter().map(move |span| &line[span]));
    each.take(2)
        .map(|sentence| shortened(&spaces.replace_all(sentence, " ")))
        .collect::<Vec<_>>()
        .join(" ")
}

/// A table's row is read with its header: "Crop Lettuce, pH 6.0".
fn rows_as_prose(answer: &str) -> String {
    let (all, mut lines) = (Vec::from_iter(answer.lines()), Vec::new());
    for run in all.chunk_by(|a, b| a.contains(" | ") && b.contains(" | ")) {
        let table = run.join("\n");
        let (header, rows) = table.split_at(table_header(&table).end);
        let spoken = |row| cells_as_prose(header, row).replace(": ", " ").replace("; ", ", ");
        lines.extend(rows.lines().skip(1).map(spoken));
        lines.extend(rows.is_empty().then(|| header.replace(" | ", ", ")));
    }
    lines.join("\n")
}

/// Cut at the end of a clause where there is one, since half a figure is worse than none.
fn shortened(sentence: &str) -> String {
    let Some((end, _)) = sentence.char_indices().nth(SENTENCE_CHARS) else {
        return sentence.trim().to_owned();
    };
    let start = &sentence[..end];
    format!(
        "{}.",
        &start[..start.rfind(", ").or(start.rfind("; ")).or(start.rfind(' ')).unwrap_or(end)]
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_sentences_with_units_in_words_and_no_markup() {
        for (answer, spoken) in [
            (
                "It is above 85% (91%, just now).\n“Guide” advises -2 °C to 18 °C. [1][2]\nA third.",
                "It is above 85 percent. Guide advises minus 2 degrees to 18 degrees.",
            ),
            (
                "야간 온도는 5~8℃로, 탄산가스는 800ppm으로 유지한다. [1]",
                "야간 온도는 5에서 8도로, 탄산가스는 800피피엠으로 유지한다.",
            ),
            ("Crop | EC\nLettuce | 1.2 dS/m [1]", "Crop Lettuce, EC 1.2 decisiemens per metre"),
            (
                "Feed › Rates:\nSeason | Rate | Rate\nSeason | N | P\nSpring | 10 | 8 [1]",
                "Feed, Rates: Season Spring, Rate N 10, Rate P 8",
            ),
            ("Give 5 good **waterings** of 2 L.", "Give 5 good waterings of 2 litres."),
        ] {
            assert_eq!(speech(answer), spoken);
        }
        assert!(speech(&"Water well, ".repeat(50)).chars().count() <= SENTENCE_CHARS + 1);
    }
}

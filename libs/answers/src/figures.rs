//! Whether a source gives the figures that a claim takes from it.

use std::sync::LazyLock;

use regex::Regex;
use smartfarm_language::{
    Quantity, Question, Rarity, bm25_weights, pattern, quantities, sentences, table_header,
};

use crate::quotes::cells_as_prose;

/// The rest of a figure's sentence or row says less of it than its own clause or column, and so does the question.
const FAR_WORDS: f32 = 0.5;

/// Each number must be in the source, with the unit that the claim gives it.
pub fn has_its_figures(claim: &str, source: &str) -> bool {
    let known = quantities(source);
    // In a table the unit is in the header, and a bare degree sign is either scale.
    let is_in_header = |unit| {
        source
            .lines()
            .filter(|line| line.contains(" | "))
            .flat_map(|row| row.split(['(', '[']))
            .any(|label| {
                quantities(&format!("1{label}"))
                    .first()
                    .is_some_and(|found| found.unit == Some(unit))
            })
    };
    let fits = |stated: Option<&'static str>, own: Option<&str>| match (stated, own) {
        (None, _) => true,
        (Some(stated), None) => is_in_header(stated),
        (Some(stated), Some(own)) => stated == own || (stated == "°" && own.starts_with('°')),
    };
    quantities(claim).iter().all(|stated| {
        let is_known = |value: &f64| {
            known
                .iter()
                .any(|own| [own.low, own.high].contains(value) && fits(stated.unit, own.unit))
        };
        [stated.low, stated.high].iter().all(is_known) && stands_together(stated, source)
    })
}

/// A range must not be made of the ends of two.
fn stands_together(stated: &Quantity, source: &str) -> bool {
    let holds_both = |sentence: &str| {
        let own = quantities(sentence);
        gives(&own, stated.low) && gives(&own, stated.high)
    };
    sentences(source).into_iter().any(|span| holds_both(&source[span]))
}

/// A clause or a cell with figures in it.
struct Statement {
    figures: Vec<Quantity>,
    /// Its own words, or its column's name.
    near: String,
    /// Its sentence, or its row's label.
    far: String,
    is_cell: bool,
}

fn statements(text: &str) -> Vec<Statement> {
    static JOINT: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"[,;] | (and|but|while) |(이고|이며|하고|하며) "));
    let words = |text: &str| text.replace(|c: char| c.is_ascii_digit(), "");
    let (rows, prose): (Vec<&str>, Vec<&str>) = text.lines().partition(|line| line.contains(" | "));
    let (table, mut statements) = (rows.join("\n"), Vec::new());
    let (header, rows) = table.split_at(table_header(&table).end);
    for row in rows.lines().skip(1) {
        let label =
            Vec::from_iter(row.split(" | ").filter(|cell| quantities(cell).is_empty())).join(" ");
        for cell in cells_as_prose(header, row).split("; ") {
            statements.push(Statement {
                figures: quantities(cell),
                near: words(cell),
                far: label.clone(),
                is_cell: true,
            });
        }
    }
    for sentence in
        prose.iter().flat_map(|line| sentences(line).into_iter().map(|span| &line[span]))
    {
        let figures = quantities(sentence);
        // The "and" of "between 16 and 18" parts nothing.
        let joints = JOINT.find_iter(sentence).map(|joint| joint.end());
        let joints = joints.filter(|at| {
            !figures.iter().any(|figure| figure.span.start < *at && *at < figure.span.end)
        });
        let mut start = 0;
        for end in joints.chain([sentence.len()]) {
            let clause = &sentence[std::mem::replace(&mut start, end)..end];
            statements.push(Statement {
                figures: quantities(clause),
                near: words(clause),
                far: words(sentence),
                is_cell: false,
            });
        }
    }
    statements.retain(|statement| !statement.figures.is_empty());
    statements
}

/// Whether a figure of the claim has the words of another cell, clause or sentence than its own. The
/// glossary's names count in either language, so a translation is held to this too.
pub fn swaps_figures(claim: &str, source: &str, question: &str) -> bool {
    let (known, even) = (statements(source), Rarity::even());
    let likeness = |words: &str, statement: &Statement| {
        let share = |text: &str| Question::new(words).coverage(&bm25_weights(text), &even);
        share(&statement.near) + FAR_WORDS * share(&statement.far)
    };
    // A name such as "night" tells two figures apart, and a word such as "keep" does not.
    let shared_names = |words: &str, statement: &Statement| {
        let names = Question::new(&statement.near).names;
        Question::new(words).names.iter().filter(|name| names.contains(name)).count() as f32
    };
    statements(claim).iter().any(|stated| {
        stated.figures.iter().any(|figure| {
            let is_its_own = |own: &&Statement| {
                gives(&own.figures, figure.low) && gives(&own.figures, figure.high)
            };
            let could_be = |other: &&Statement| {
                other
                    .figures
                    .iter()
                    .any(|own| own.unit.zip(figure.unit).is_none_or(|(own, unit)| own == unit))
            };
            let fit = |own: &Statement| {
                shared_names(&stated.near, own)
                    + likeness(&stated.near, own)
                    + FAR_WORDS * (FAR_WORDS * likeness(&stated.far, own) + likeness(question, own))
            };
            let (own, others): (Vec<_>, Vec<_>) = known.iter().partition(is_its_own);
            // A cell has too few words to be held against a sentence.
            let is_cell = own.iter().any(|own| own.is_cell);
            let others = others.into_iter().filter(|other| other.is_cell || !is_cell);
            let best_own = own.into_iter().map(fit).reduce(f32::max);
            best_own.is_some_and(|best| others.filter(could_be).any(|other| fit(other) > best))
        })
    })
}

fn gives(quantities: &[Quantity], value: f64) -> bool {
    quantities.iter().any(|own| [own.low, own.high].contains(&value))
}

#[cfg(test)]
mod tests {
    use super::*;

    const GUIDE: &str = "Tomatoes grow best at 21 to 27 °C during the day. Keep the night temperature \
        between 16 and 18 °C for good fruit set. Hold the root zone at 19 °C.\n\
        Stage | Day (°C) | Night (°C)\nSeedling | 20 to 23 | 17 to 19\nHarvest | 22 to 25 | 15 to 17";
    const KOREAN: &str =
        "딸기는 낮에 25℃ 안팎에서 잘 자란다. 겨울철 야간 온도는 5℃ 이상으로 유지한다.";

    fn passes(claim: &str, source: &str) -> bool {
        has_its_figures(claim, source) && !swaps_figures(claim, source, "")
    }

    #[test]
    fn a_figure_from_elsewhere_in_the_passage_is_refused() {
        for (claim, source) in [
            ("Keep the night temperature between 21 and 27 °C for good fruit set.", GUIDE),
            ("Tomatoes grow best at 16 to 18 °C during the day.", GUIDE),
            ("It should be 21 to 23 °C.", GUIDE),
            ("Keep seedlings at 20 to 23 °C at night.", GUIDE),
            ("Keep seedlings at 15 to 17 °C at night.", GUIDE),
            ("Keep 25 °C at night.", "Keep 25 °C by day and 17 °C at night."),
            ("Keep the night temperature at 25 °C.", KOREAN),
            ("겨울철 야간 온도는 25℃ 이상으로 유지하세요.", KOREAN),
        ] {
            assert!(!passes(claim, source), "{claim}");
        }
    }

    #[test]
    fn a_claim_too_short_to_tell_is_held_to_the_question() {
        let swaps = |claim| {
            swaps_figures(claim, "Keep 25 °C by day and 17 °C at night.", "How warm at night?")
        };
        assert!(swaps("It is 25 °C.") && !swaps("It is 17 °C."));
    }

    #[test]
    fn figures_that_keep_their_meaning_pass() {
        for (claim, source) in [
            ("For good fruit set the night temperature should be 16–18 °C.", GUIDE),
            (
                "Keep the night temperature at 16 to 18 °C for fruit set, and days at 21 to 27 °C.",
                GUIDE,
            ),
            ("Keep the night temperature of seedlings between 17 and 19 °C.", GUIDE),
            ("Keep the night temperature steady.", GUIDE),
            ("겨울철 야간 온도는 5℃ 이상으로 유지하세요.", KOREAN),
        ] {
            assert!(passes(claim, source), "{claim}");
        }
    }
}

//! Right, wrong and withheld, and how they trade against each other.

use std::time::Duration;

use serde_json::json;

use crate::Table;

const LANGUAGES: [&str; 2] = ["en", "ko"];
const THRESHOLDS: [f32; 8] = [0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9];

#[derive(Clone, Default)]
pub struct Outcome {
    pub language: String,
    pub is_answerable: bool,
    /// A search has its passage among the first five.
    pub is_found: bool,
    /// None if the answer was withheld.
    pub answer_chars: Option<usize>,
    pub is_right: bool,
    /// One of the closest pages holds the answer.
    pub is_close: bool,
    /// For a follow-up: whether it is right when it is asked as a whole question.
    pub is_right_whole: Option<bool>,
    /// The probability of the likeliest unit, and whether that alone would be right.
    pub best_unit: Option<(f32, bool)>,
    pub took: Duration,
}

fn share(part: usize, whole: usize) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

fn median<T: Ord + Copy>(values: impl Iterator<Item = T>) -> Option<T> {
    let mut values = Vec::from_iter(values);
    values.sort();
    values.get(values.len() / 2).copied()
}

fn by_language<'a>(
    runs: &'a [(&'a str, Vec<Outcome>)],
) -> impl Iterator<Item = (&'a str, &'a str, Vec<&'a Outcome>)> {
    LANGUAGES.into_iter().flat_map(move |language| {
        runs.iter().map(move |(variant, all)| {
            (
                language,
                *variant,
                all.iter().filter(|outcome| outcome.language == language).collect(),
            )
        })
    })
}

/// Each run is a variant's name with its outcomes.
pub fn summary(runs: &[(&str, Vec<Outcome>)]) -> Table {
    let mut table = Table::new(&[
        "language",
        "variant",
        "answerable",
        "unanswerable",
        "right",
        "wrong",
        "withheld",
        "precision",
        "right_share",
        "right_or_close",
        "in_top_5",
        "follow_ups",
        "follow_ups_right",
        "right_if_whole",
        "median_chars",
        "p50_ms",
    ]);
    for (language, variant, own) in by_language(runs) {
        let count =
            |is_so: fn(&Outcome) -> bool| own.iter().filter(|outcome| is_so(outcome)).count();
        let (answerable, right) = (count(|own| own.is_answerable), count(|own| own.is_right));
        let given = count(|own| own.answer_chars.is_some());
        table.push(json!([
            language,
            variant,
            answerable,
            own.len() - answerable,
            right,
            given - right,
            own.len() - given,
            share(right, given),
            share(right, answerable),
            share(count(|own| own.is_right || own.is_close), answerable),
            share(count(|own| own.is_found), answerable),
            count(|own| own.is_answerable && own.is_right_whole.is_some()),
            count(|own| own.is_right && own.is_right_whole.is_some()),
            count(|own| own.is_right_whole == Some(true)),
            median(own.iter().filter_map(|own| own.answer_chars)),
            median(own.iter().map(|own| own.took.as_millis() as u64)),
        ]));
    }
    table
}

/// What the likeliest unit alone would give, were it the answer from each probability on.
pub fn by_threshold(runs: &[(&str, Vec<Outcome>)]) -> Table {
    let mut table = Table::new(&[
        "language",
        "variant",
        "threshold",
        "right",
        "wrong",
        "precision",
        "right_share",
    ]);
    for (language, variant, own) in by_language(runs) {
        let answerable = own.iter().filter(|outcome| outcome.is_answerable).count();
        for threshold in THRESHOLDS {
            let given = Vec::from_iter(
                own.iter()
                    .filter_map(|own| own.best_unit)
                    .filter(|(probability, _)| *probability >= threshold),
            );
            let right = given.iter().filter(|(_, is_right)| *is_right).count();
            table.push(json!([
                language,
                variant,
                threshold,
                right,
                given.len() - right,
                share(right, given.len()),
                share(right, answerable)
            ]));
        }
    }
    table
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_to_an_unanswerable_question_is_wrong_and_a_withheld_one_is_not() {
        let answerable =
            Outcome { language: "en".into(), is_answerable: true, ..Default::default() };
        let given = |is_right, probability| Outcome {
            answer_chars: Some(9),
            is_right,
            best_unit: Some((probability, is_right)),
            ..answerable.clone()
        };
        let outcomes = vec![
            given(true, 0.95),
            Outcome { is_answerable: false, ..given(false, 0.85) },
            Outcome { is_close: true, ..answerable.clone() },
            answerable.clone(),
            answerable.clone(),
        ];
        let runs = [("whole", outcomes)];
        let row = &json!(summary(&runs))[0];
        let figures = ["right", "wrong", "withheld", "precision", "right_share", "right_or_close"];
        assert_eq!(json!(figures.map(|name| &row[name])), json!([1, 1, 3, 0.5, 0.25, 0.5]));
        let curve = json!(by_threshold(&runs));
        assert_eq!((&curve[6]["precision"], &curve[7]["precision"]), (&json!(0.5), &json!(1.0)));
    }
}

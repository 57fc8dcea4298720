//! Tells a question about harm to a person from one about a crop, by logistic regression over runs of
//! letters and groups of cue words. It is trained at first use on `harm_wordings.tsv`.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use smartfarm_language::learning::{Features, HASHED, Softmax, letters, runs};
use unicode_normalization::UnicodeNormalization;

const CUE_VALUE: f32 = 0.7;
/// Below a half, since a missed emergency costs more than first aid that nobody needed.
const LEAST_CHANCE: f32 = 0.2;

struct Classifier {
    cues: Vec<Vec<String>>,
    kinds: Vec<&'static str>,
    is_harm: Softmax,
    kind: Softmax,
}

static CLASSIFIER: LazyLock<Classifier> = LazyLock::new(Classifier::train);

/// As `first_aid.toml` names it.
pub fn kind_of_harm(question: &str) -> Option<&'static str> {
    let Classifier { cues, kinds, is_harm, kind } = &*CLASSIFIER;
    let features = features(question, cues);
    let chances = kind.chances(&features).into_iter().zip(kinds);
    let (_, likeliest) = chances.max_by(|a, b| a.0.total_cmp(&b.0))?;
    (is_harm.chances(&features)[1] >= LEAST_CHANCE).then_some(*likeliest)
}

#[cfg(test)]
pub fn kinds() -> &'static [&'static str] {
    &CLASSIFIER.kinds
}

fn rows(table: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    table.lines().filter(|row| !row.starts_with('#')).filter_map(|row| row.split_once('\t'))
}

impl Classifier {
    fn train() -> Self {
        let group = |(_, cues): (_, &str)| {
            cues.split(' ').map(|cue| cue.replace('_', " ").nfd().collect()).collect()
        };
        let cues: Vec<Vec<String>> = rows(include_str!("../harm_cues.tsv")).map(group).collect();
        let labelled = rows(include_str!("../harm_wordings.tsv"));
        let labelled =
            Vec::from_iter(labelled.map(|(kind, wording)| (kind, features(wording, &cues))));
        let kinds = labelled.iter().map(|(kind, _)| *kind).filter(|kind| *kind != "none");
        let kinds = Vec::from_iter(kinds.collect::<BTreeSet<_>>());
        let place = |kind: &str| kinds.iter().position(|own| *own == kind);
        let by_harm = labelled.iter().map(|(kind, own)| (own, place(kind).is_some().into()));
        let by_kind = labelled.iter().filter_map(|(kind, own)| Some((own, place(kind)?)));
        let width = HASHED + cues.len().pow(2) + 1;
        let is_harm = Softmax::fit(&Vec::from_iter(by_harm), width, 2);
        let kind = Softmax::fit(&Vec::from_iter(by_kind), width, kinds.len());
        Self { cues, kinds, is_harm, kind }
    }
}

fn features(text: &str, cues: &[Vec<String>]) -> Features {
    let (mut features, text) = (runs("", text, 1.0), letters(text));
    let groups =
        Vec::from_iter((0..cues.len()).filter(|at| cues[*at].iter().any(|cue| text.contains(cue))));
    for (at, first) in groups.iter().enumerate() {
        let value = |second| if second == first { CUE_VALUE } else { CUE_VALUE / 2.0 };
        features.extend(
            groups[at..].iter().map(|second| (HASHED + first * cues.len() + second, value(second))),
        );
    }
    features.push((HASHED + cues.len().pow(2), 1.0));
    features
}

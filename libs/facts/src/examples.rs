//! Trains a classifier on model-written sentences whose figures or terms are marked, as in `Keep {16 °C|o}`.

use std::ops::Range;

use smartfarm_language::Glossary;
use smartfarm_language::learning::{Features, HASHED, Softmax};
use smartfarm_schemas::api::Kind;
use smartfarm_schemas::log::{Passage, Section};

use crate::setting::Setting;

pub struct Classifier<C: 'static> {
    classes: &'static [(char, C)],
    model: Softmax,
}

impl<C: Copy> Classifier<C> {
    /// Each line of `examples` has headings, a tab and a text. `candidates` finds what is to be
    /// classified, and one with no mark is of no class.
    pub fn train(
        examples: &str,
        classes: &'static [(char, C)],
        candidates: impl Fn(&Setting<'_>) -> Vec<(Range<usize>, Features)>,
    ) -> Self {
        let mut labelled = Vec::new();
        for (headings, marked) in examples.lines().filter_map(|row| row.split_once('\t')) {
            let (mut text, mut marks) = (String::new(), Vec::new());
            for (at, piece) in marked.replace("\\n", "\n").split(['{', '}']).enumerate() {
                let (words, letter) =
                    piece.rsplit_once('|').filter(|_| at % 2 == 1).unwrap_or((piece, ""));
                let class = classes.iter().position(|(own, _)| letter.starts_with(*own));
                marks.extend(class.map(|class| (text.len()..text.len() + words.len(), class)));
                text.push_str(words);
            }
            let section = section(headings, text);
            for (span, features) in candidates(&Setting::of(None, &section, Glossary::built_in())) {
                let mark =
                    marks.iter().find(|(own, _)| own.start < span.end && span.start < own.end);
                labelled.push((features, mark.map_or(classes.len(), |(_, class)| *class)));
            }
        }
        let labelled = Vec::from_iter(labelled.iter().map(|(features, class)| (features, *class)));
        Self { classes, model: Softmax::fit(&labelled, HASHED, classes.len() + 1) }
    }

    /// The likeliest class, with its probability.
    pub fn classify(&self, features: &Features) -> (C, f32) {
        let each = self.classes.iter().map(|(_, class)| *class).zip(self.model.chances(features));
        each.max_by(|a, b| a.1.total_cmp(&b.1)).expect("there are classes")
    }
}

fn section(headings: &str, text: String) -> Section {
    let passage = Passage {
        ordinal: 0,
        span: 0..text.len(),
        header: None,
        page: None,
        kind: if text.contains(" | ") { Kind::Table } else { Kind::Text },
        context: String::new(),
        has_picture: false,
    };
    let headings = headings.split(" > ").map(str::to_owned).collect();
    Section { ordinal: 0, headings, text, passages: vec![passage], references: vec![] }
}

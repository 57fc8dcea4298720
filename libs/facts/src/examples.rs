//! Trains the classifiers on model-written sentences whose figures or terms are marked, as in
//! `Keep {16 °C|o}`. That takes seconds, so the weights are written out and built in.

use std::ops::Range;

use smartfarm_language::Glossary;
use smartfarm_language::learning::{Features, HASHED, Softmax};
use smartfarm_schemas::api::Kind;
use smartfarm_schemas::log::{Passage, Section};

use crate::setting::Setting;
use crate::{causes, conditions};

type Candidates = fn(&Setting<'_>) -> Vec<(Range<usize>, Features)>;

#[test]
fn generated_files_are_current() {
    let conditions = conditions::CLASSES.map(|(letter, _)| letter);
    let causes = causes::CLASSES.map(|(letter, _)| letter);
    for (name, letters, candidates) in [
        ("conditions", conditions, conditions::candidates as Candidates),
        ("causes", causes, causes::candidates),
    ] {
        let examples = std::fs::read_to_string(format!("{name}.tsv")).unwrap();
        let (trained, file) = (train(&examples, &letters, candidates), format!("{name}.weights"));
        if std::env::var_os("UPDATE_SCHEMAS").is_some() {
            std::fs::write(&file, &trained).unwrap();
        }
        // Processors round the last digit differently.
        let is_near = |(a, b): (&u8, &u8)| a.cast_signed().abs_diff(b.cast_signed()) <= 1;
        let written = std::fs::read(&file).unwrap();
        let is_current =
            written.len() == trained.len() && written.iter().zip(&trained).all(is_near);
        assert!(is_current, "{file} is stale: run `make schemas`");
    }
}

/// Each line of `examples` has headings, a tab and a text. A candidate with no mark is of no class.
fn train(examples: &str, letters: &[char], candidates: Candidates) -> Vec<u8> {
    let mut labelled = Vec::new();
    for (headings, marked) in examples.lines().filter_map(|row| row.split_once('\t')) {
        let (mut text, mut marks) = (String::new(), Vec::new());
        for (at, piece) in marked.replace("\\n", "\n").split(['{', '}']).enumerate() {
            let (words, letter) =
                piece.rsplit_once('|').filter(|_| at % 2 == 1).unwrap_or((piece, ""));
            let class = letters.iter().position(|own| letter.starts_with(*own));
            marks.extend(class.map(|class| (text.len()..text.len() + words.len(), class)));
            text.push_str(words);
        }
        let section = section(headings, text);
        for (span, features) in candidates(&Setting::of(None, &section, Glossary::built_in())) {
            let mark = marks.iter().find(|(own, _)| own.start < span.end && span.start < own.end);
            labelled.push((features, mark.map_or(letters.len(), |(_, class)| *class)));
        }
    }
    let labelled = Vec::from_iter(labelled.iter().map(|(features, class)| (features, *class)));
    Softmax::fit(&labelled, HASHED, letters.len() + 1).to_bytes()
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

//! Questions with the places that answer them, one in each line of JSON.

use anyhow::Context;
use serde::Deserialize;
use smartfarm_schemas::api::Source;
use smartfarm_schemas::feedback::{CitedPlace, Feedback};
use smartfarm_schemas::ids::DocumentName;
use unicode_normalization::UnicodeNormalization;

#[derive(Default, Deserialize)]
pub struct Labelled {
    pub question: String,
    /// None, if the documents do not answer it.
    pub answers: Vec<Place>,
    #[serde(default)]
    pub language: String,
    #[serde(default)]
    pub farm: String,
    /// The crop that it is about and does not name.
    pub crop: Option<String>,
    /// For a follow-up: the question before it.
    pub after: Option<String>,
    /// For a follow-up: the same, put so that it stands alone.
    pub whole: Option<String>,
}

#[derive(Deserialize)]
pub struct Place {
    pub document: DocumentName,
    /// Any page, if it is null.
    page: Option<u32>,
    #[serde(default)]
    words: Vec<String>,
    /// Its place in the document, where no words are given.
    #[serde(skip)]
    passage: Option<u32>,
}

pub fn parse_labelled(lines: &str) -> anyhow::Result<Vec<Labelled>> {
    let filled = (1..).zip(lines.lines()).filter(|(_, line)| !line.trim().is_empty());
    filled
        .map(|(number, line)| {
            serde_json::from_str(line)
                .with_context(|| format!("line {number} is not a labelled question"))
        })
        .collect()
}

impl Labelled {
    /// A thumbs down does not say where the answer is, and so teaches nothing.
    pub fn of_feedback(feedback: Feedback) -> Option<Self> {
        let place = |CitedPlace { document, page, passage }| Place {
            document,
            page,
            words: vec![],
            passage: Some(passage),
        };
        let answers: Vec<Place> = feedback.sources.into_iter().map(place).collect();
        (feedback.helpful && !answers.is_empty()).then_some(Self {
            question: feedback.question,
            answers,
            ..Default::default()
        })
    }

    pub fn is_answered_in(&self, source: &Source) -> bool {
        let is_cited = |place: &Place| {
            place.passage.is_none_or(|passage| {
                (&place.document, passage) == (&source.document, source.passage)
            })
        };
        self.answers.iter().any(is_cited)
            && self.is_answered_by(&source.document, source.page, &source.text)
    }

    /// Whether this text, from this page, holds all the words of one of the answers.
    pub fn is_answered_by(&self, document: &DocumentName, page: Option<u32>, text: &str) -> bool {
        let text = squeezed(text);
        self.places_on(document, page)
            .any(|place| place.words.iter().all(|words| text.contains(&squeezed(words))))
    }

    /// Whether one of the answers begins in this passage. A long list may end in the next.
    pub fn is_found_in(&self, source: &Source) -> bool {
        let text = squeezed(&(source.trail().concat() + &source.text));
        let mut places = self.places_on(&source.document, source.page);
        places.any(|place| place.words.first().is_none_or(|words| text.contains(&squeezed(words))))
    }

    fn places_on(
        &self,
        document: &DocumentName,
        page: Option<u32>,
    ) -> impl Iterator<Item = &Place> {
        self.answers.iter().filter(move |place| {
            place.document == *document && place.page.is_none_or(|wanted| Some(wanted) == page)
        })
    }
}

/// A label may run across lines, and across a table's cells.
fn squeezed(text: &str) -> String {
    text.nfkc().filter(|c| !c.is_whitespace() && *c != '|').flat_map(char::to_lowercase).collect()
}

//! Model-labelled questions, worded as growers speak, over public guides.

mod guides;
mod scores;

use std::io::Write;
use std::time::Instant;

use futures::{StreamExt, stream};
pub use guides::{Guide, Split};
use scores::Outcome;
pub use scores::{by_threshold, summary};
use serde_json::json;
use smartfarm_ranking::Labelled;
use smartfarm_schemas::api::{AskReply, AskRequest, Filters, Hit, SearchRequest, Source};

use crate::{Farm, Variant};

const TOP: usize = 5;

pub struct Exam<'a> {
    pub farm: &'a Farm,
    pub guides: &'a [Guide],
    pub variant: &'a Variant,
    pub at_once: usize,
}

impl Exam<'_> {
    /// `record` gets a line for each question, with its reply and every unit that was weighed.
    pub async fn sit(
        &self,
        questions: &[&Labelled],
        record: &mut dyn Write,
    ) -> anyhow::Result<Vec<Outcome>> {
        let mut replies =
            stream::iter(questions).map(|labelled| self.ask(labelled)).buffered(self.at_once);
        let mut outcomes = Vec::new();
        while let Some(asked) = replies.next().await {
            let (outcome, line) = asked?;
            writeln!(record, "{line}")?;
            outcomes.push(outcome);
        }
        Ok(outcomes)
    }

    async fn ask(&self, labelled: &Labelled) -> anyhow::Result<(Outcome, serde_json::Value)> {
        // A question that names no crop is asked as on a farm that grows only that one.
        let of_crop = |crop: &String| {
            let own = self.guides.iter().filter(|guide| guide.crop.as_ref() == Some(crop));
            own.map(|guide| guide.document.clone()).collect()
        };
        let filters =
            Filters { documents: labelled.crop.as_ref().map(of_crop), ..self.variant.filters() };
        let request = |question: &str, history: Option<&String>| AskRequest {
            question: question.to_owned(),
            history: history.into_iter().cloned().collect(),
            explain: Some(true),
            filters: filters.clone(),
            ..Default::default()
        };
        let started = Instant::now();
        let reply = self.farm.ask(request(&labelled.question, labelled.after.as_ref())).await?;
        let took = started.elapsed();
        let mut asked_whole = None;
        if let Some(whole) = &labelled.whole {
            asked_whole = Some(self.farm.ask(request(whole, None)).await?);
        }
        let mut hits: Vec<Hit> = vec![];
        if !labelled.answers.is_empty() {
            let query = labelled.whole.clone().unwrap_or_else(|| labelled.question.clone());
            (hits, _) = self
                .farm
                .search(SearchRequest { query, k: Some(TOP), explain: None, filters })
                .await?;
        }
        let holds_it = |source: &Source| labelled.is_found_in(source);
        let best = reply.explanation.as_ref().and_then(|own| own.units.first());
        let outcome = Outcome {
            language: labelled.language.clone(),
            is_answerable: !labelled.answers.is_empty(),
            is_found: hits.iter().any(|hit| holds_it(&hit.source)),
            answer_chars: reply.answered.then(|| reply.answer.chars().count()),
            is_right: is_right(labelled, &reply),
            is_close: reply.closest.iter().any(holds_it),
            is_right_whole: asked_whole.as_ref().map(|reply| is_right(labelled, reply)),
            best_unit: best.map(|best| {
                (best.probability, labelled.is_answered_by(&best.document, best.page, &best.quote))
            }),
            took,
        };
        let line = json!({
            "question": labelled.question, "after": labelled.after, "variant": self.variant,
            "right": outcome.is_right, "found": outcome.is_found, "reply": reply, "asked_whole": asked_whole,
        });
        Ok((outcome, line))
    }
}

/// An LLM's words are judged by the quote that they were made from.
fn is_right(labelled: &Labelled, reply: &AskReply) -> bool {
    let excerpts = reply.explanation.iter().flat_map(|own| &own.excerpts).map(String::as_str);
    let said = Vec::from_iter([reply.answer.as_str()].into_iter().chain(excerpts)).join("\n");
    reply.answered
        && reply
            .sources
            .iter()
            .any(|source| labelled.is_answered_by(&source.document, source.page, &said))
}

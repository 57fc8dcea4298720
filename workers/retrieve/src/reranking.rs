//! Has a model read the best hits of a search, and orders them anew.

use std::time::Duration;

use smartfarm_language::Language;
use smartfarm_ranking::{Candidate, has_clear_lead, rerank};
use smartfarm_schemas::steps::Step;

use crate::Retrieve;
use crate::channels::{Found, Search, count_time, timed, within};

pub const RERANK_TIMEOUT: Duration = Duration::from_secs(20);

impl Retrieve {
    pub(crate) async fn rerank(&self, search: Search<'_>, found: &mut Found) {
        let asked_for = search.filters.says_of(Step::Rerank);
        let is_wanted = asked_for.unwrap_or_else(|| !has_clear_lead(&found.ranked))
            && search.filters.rrf.is_none();
        let Some(reranker) = self.models.reranker.as_ref().filter(|_| is_wanted) else { return };
        let in_context = |candidate: &Candidate| {
            let source = &candidate.passage.source;
            format!(
                "{}\n{}",
                source.trail().join(" / "),
                source.description.as_ref().unwrap_or(&source.text)
            )
        };
        let passages: Vec<String> =
            found.ranked.iter().take(reranker.depth()).map(in_context).collect();
        let mut texts = passages.iter().map(String::as_str).chain([search.text]);
        if passages.is_empty()
            || (!reranker.reads_korean()
                && texts.any(|text| Language::of(text) == Language::Korean))
        {
            return;
        }
        let scores = self.turns.at_model(search.farm, reranker.score(search.text, &passages));
        let (verdicts, took) = timed(within(RERANK_TIMEOUT, scores)).await;
        count_time("rerank", took);
        found.timings.insert("rerank".into(), took);
        match verdicts {
            Ok(verdicts) => rerank(&mut found.ranked, &verdicts, &found.weights),
            Err(cause) => {
                tracing::warn!(cause, "answering without the reranker");
                found.degraded.push("rerank".into());
            }
        }
    }
}

//! What is done with the best candidates once the channels have spoken: reranking, and reading around them.

use std::time::Duration;

use smartfarm_language::Language;
use smartfarm_ranking::{Candidate, has_clear_lead, rerank};
use smartfarm_schemas::ids::Revision;
use smartfarm_schemas::steps::Step;

use crate::Retrieve;
use crate::channels::{Found, STORE_TIMEOUT, Search, timed, within};

const RERANK_TIMEOUT: Duration = Duration::from_secs(20);
/// So many of the best passages are read with their neighbours.
const EXPANDED: usize = 2;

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
        let (verdicts, took) =
            timed(within(RERANK_TIMEOUT, reranker.score(search.text, &passages))).await;
        found.timings.insert("rerank".into(), took);
        match verdicts {
            Ok(verdicts) => rerank(&mut found.ranked, &verdicts, &found.weights),
            Err(cause) => {
                tracing::warn!(cause, "answering without the reranker");
                found.degraded.push("rerank".into());
            }
        }
    }

    /// The passages that stand next to the best ones.
    pub(crate) async fn neighbours(&self, search: Search<'_>, found: &Found) -> Vec<Candidate> {
        let beside = |best: &Candidate| {
            let source = &best.passage.source;
            let revision = Revision {
                farm: search.farm.clone(),
                document: source.document.id(),
                version: source.version,
            };
            [source.passage.saturating_sub(1), source.passage + 1]
                .map(|ordinal| revision.passage_id(ordinal))
        };
        let best = &found.ranked[..found.ranked.len().min(EXPANDED)];
        let vectors = self.vectors();
        let fetch = vectors.fetch(search.farm, best.iter().flat_map(beside).collect());
        let passages = within(STORE_TIMEOUT, fetch).await.unwrap_or_default();
        let is_allowed =
            |near: &Candidate| {
                search.filters.kinds.as_ref().is_none_or(|kinds| {
                    kinds.is_empty() || kinds.contains(&near.passage.source.kind)
                })
            };
        passages
            .into_iter()
            .map(|passage| Candidate::new(passage, vec![], &found.asked))
            .filter(is_allowed)
            .collect()
    }
}

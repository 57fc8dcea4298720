//! The evidence for a question: understands it, searches for each of its parts, and tries again where that found little.

use std::collections::BTreeSet;
use std::time::Duration;

use futures::future::try_join_all;
use smartfarm_answers::sensors::named_zone;
use smartfarm_jetstream::Failure;
use smartfarm_language::Treatment;
use smartfarm_schemas::api::{AskRequest, Channel, DocumentState, Timings};
use smartfarm_schemas::ids::ZoneId;
use smartfarm_schemas::question::{Asker, Evidence, EvidencePassage};
use smartfarm_schemas::steps::Step;
use smartfarm_state::FarmRecords;

use crate::channels::{STORE_TIMEOUT, Search, scope, within};
use crate::reading::Attempt;
use crate::{Retrieve, remedy, rewrite};

const MOST_RETRIES: usize = 2;
const REWRITE_TIMEOUT: Duration = Duration::from_secs(20);

impl Retrieve {
    pub(crate) async fn gather(
        &self,
        asker: &Asker,
        request: &AskRequest,
        deadline_ms: u64,
    ) -> Result<Evidence, Failure> {
        let (farm, filters) = (&asker.farm, &request.filters);
        let mut evidence = Evidence {
            request: AskRequest { photo: None, ..request.clone() },
            deadline_ms,
            passages: vec![],
            degraded: vec![],
            look_alikes: None,
            parts: vec![],
            treatments: vec![],
            overview: vec![],
            remedy: None,
            report: None,
            scale: Default::default(),
            still_reading: 0,
            timings_ms: Timings::new(),
        };
        let (_, glossary) = self.state.edits.glossary(farm).await?;
        if request.photo.is_none() {
            self.report(asker, &glossary, &mut evidence).await?;
        }
        let goes_on_to = evidence.report.as_ref().map(|own| own.goes_on_to.clone());
        if goes_on_to == Some(None) {
            return Ok(evidence);
        }
        // Beside a photo, a text answer to "what is this?" would read as a diagnosis.
        if request.photo.is_none() || glossary.trouble_in(&request.question).is_some() {
            evidence.still_reading = self.state.catalog.view(farm, still_reading).await?;
            let all = self.state.zones.list(Some(farm)).await?;
            let zones: Vec<_> =
                all.iter().map(|zone| (&zone.place.zone, &zone.record.zone)).collect();
            let mut question = self.in_conversation(asker, request, &glossary, &zones).await?;
            let crop_of = |id: &ZoneId| {
                glossary.crop_id(zones.iter().find(|(own, _)| *own == id)?.1.crop.as_deref()?)
            };
            let grown = match named_zone(&question, &zones) {
                // No manual holds the zone's name, so it would only make the question seem strange.
                Some((zone, rest)) => crop_of(&zone).inspect(|_| question = rest),
                None => request.zone.as_ref().and_then(crop_of),
            };
            if let Some(other) = goes_on_to.flatten().filter(|own| *own != request.question) {
                question = other;
            }
            let surveys = filters.takes(Step::Overview) && filters.allows(Channel::Graph);
            if let Some(survey) = glossary.survey(&question).filter(|_| surveys) {
                let scope =
                    self.state.catalog.view(farm, |records| scope(farm, records, filters)).await?;
                // If the graph is away, the search below says so.
                evidence.overview =
                    within(STORE_TIMEOUT, self.overview(farm, &survey, &glossary, &scope))
                        .await
                        .unwrap_or_default();
            }
            let parts = if filters.takes(Step::Split) {
                glossary.split_question(&question)
            } else {
                vec![question]
            };
            let searches = parts.iter().map(|text| {
                self.persist(
                    Search {
                        farm,
                        glossary: &glossary,
                        text,
                        grown: grown.as_deref(),
                        filters,
                        wanted: 0,
                    },
                    request.explain == Some(true),
                )
            });
            let mut degraded = BTreeSet::new();
            for (part, attempt) in try_join_all(searches).await?.into_iter().enumerate() {
                evidence.passages.extend(
                    attempt.passages.into_iter().map(|passage| EvidencePassage { part, ..passage }),
                );
                evidence.parts.push(attempt.text);
                evidence.treatments.extend(attempt.is_treatment.then_some(part));
                evidence.timings_ms.extend(attempt.timings);
                degraded.extend(attempt.degraded);
            }
            degraded.extend(evidence.degraded.drain(..));
            evidence.degraded.extend(degraded);
            let follows_graph = filters.takes(Step::Paths) && filters.allows(Channel::Graph);
            if let Some(diagnosis) =
                remedy::diagnosis(&evidence, &glossary).filter(|_| follows_graph)
            {
                let scope =
                    self.state.catalog.view(farm, |records| scope(farm, records, filters)).await?;
                let remedy = self.remedy(farm, diagnosis, &glossary, scope);
                evidence.remedy = within(STORE_TIMEOUT, remedy).await.unwrap_or_default();
            }
        }
        if let Some(photo) = &request.photo {
            let look_alikes = self.look_alikes(farm, photo, filters).await?;
            evidence.degraded.extend(look_alikes.is_none().then(|| "image".to_owned()));
            evidence.look_alikes = Some(look_alikes.unwrap_or_default());
        }
        self.remember_trouble(asker, request, &glossary, &evidence).await?;
        Ok(evidence)
    }

    /// If it is not sure, it searches again with misspelt names mended, and then in an LLM's words.
    async fn persist(&self, search: Search<'_>, explains: bool) -> Result<Attempt, Failure> {
        // As it was asked: a name that is mended may be another product's.
        let treatment = Treatment::of(search.text, search.grown, search.glossary);
        let (mut first, found) = self.read(search, &treatment, explains).await?;
        if first.is_sure() || !search.filters.takes(Step::Retries) {
            return Ok(first);
        }
        let respelled = search.glossary.respelled(search.text, &found.asked.rarity);
        let mut wordings = Vec::from_iter(Some(respelled).filter(|text| text != search.text));
        if let Some(llm) = self.models.llm.as_ref().filter(|_| search.filters.takes(Step::Rewrite))
        {
            match within(REWRITE_TIMEOUT, rewrite::wordings(llm, search.text)).await {
                Ok(reworded) => wordings.extend(reworded),
                Err(_) => first.degraded.push("llm".into()),
            }
        }
        for text in wordings.iter().take(MOST_RETRIES) {
            let (again, _) = self.read(Search { text, ..search }, &treatment, explains).await?;
            if again.is_sure() {
                return Ok(again);
            }
        }
        Ok(first)
    }
}

fn still_reading(records: &FarmRecords) -> usize {
    let latest = records.documents.values().filter_map(|record| record.latest.as_ref());
    latest
        .filter(|own| matches!(own.state(), DocumentState::Queued | DocumentState::Processing))
        .count()
}

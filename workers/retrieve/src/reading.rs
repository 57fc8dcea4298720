//! One search for an answer: finds passages, and has the reader weigh their units.

use smartfarm_answers::reading::{Asked, Odds, Reading};
use smartfarm_jetstream::Failure;
use smartfarm_language::Treatment;
use smartfarm_schemas::api::{Source, Timings};
use smartfarm_schemas::ids::{FarmId, Revision};
use smartfarm_schemas::question::EvidencePassage;
use smartfarm_schemas::steps::Step;

use crate::Retrieve;
use crate::channels::{Found, STORE_TIMEOUT, Search, count_time, timed, within};
use crate::reranking::RERANK_TIMEOUT;

/// How many passages a list is followed into, on each side of its own.
const LIST_REACH: u32 = 3;

pub struct Attempt {
    pub text: String,
    pub is_treatment: bool,
    pub passages: Vec<EvidencePassage>,
    pub degraded: Vec<String>,
    pub timings: Timings,
}

impl Attempt {
    pub fn is_sure(&self) -> bool {
        self.passages.first().is_some_and(|best| Odds::is_sure(best.support()))
    }
}

impl Retrieve {
    pub(crate) async fn read(
        &self,
        search: Search<'_>,
        treatment: &Treatment<'_>,
        explains: bool,
    ) -> Result<(Attempt, Found), Failure> {
        let (Search { text, glossary, filters, farm, .. }, found) =
            (search, self.find(search).await?);
        let (mut degraded, mut timings) = (found.degraded.clone(), found.timings.clone());
        let asked = Asked { text, sought: &found.asked, treatment, glossary, filters };
        let mut reading = Reading::skim(asked, &found.ranked);
        if let Some(reader) = self.models.reader.as_ref().filter(|_| filters.takes(Step::Rerank)) {
            let texts = reading.narrow();
            let scores = self.turns.at_model(farm, reader.score(text, &texts));
            let (verdicts, took) = timed(within(RERANK_TIMEOUT, scores)).await;
            count_time("rerank", took);
            timings.insert("rerank".into(), took);
            match verdicts {
                Ok(verdicts) => reading.judge(&verdicts),
                Err(cause) => {
                    tracing::warn!(cause, "answering without the reader");
                    degraded.push("rerank".into());
                }
            }
        }
        let around = match reading.open_ended().filter(|_| filters.takes(Step::Parents)) {
            Some(source) => self.neighbours(farm, source).await?,
            None => vec![],
        };
        let (passages, is_treatment) =
            (reading.into_evidence(&around, explains), treatment.is_asked);
        Ok((Attempt { text: text.to_owned(), is_treatment, passages, degraded, timings }, found))
    }

    async fn neighbours(&self, farm: &FarmId, source: &Source) -> Result<Vec<Source>, Failure> {
        let revision = Revision {
            farm: farm.clone(),
            document: source.document.id(),
            version: source.version,
        };
        let ordinals = source.passage.saturating_sub(LIST_REACH)..=source.passage + LIST_REACH;
        let (vectors, ids) =
            (self.vectors(), ordinals.map(|own| revision.passage_id(own)).collect());
        let passages =
            within(STORE_TIMEOUT, vectors.fetch(farm, ids)).await.map_err(Failure::Rejected)?;
        Ok(passages.into_iter().map(|passage| passage.source).collect())
    }
}

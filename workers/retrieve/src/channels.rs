//! Runs the dense, sparse and graph channels over the versions that are current, and ranks what they offer.

use std::collections::{BTreeMap, HashSet};
use std::fmt::Display;
use std::time::{Duration, Instant};

use smartfarm_jetstream::Failure;
use smartfarm_language::{Glossary, Question, Rarity};
use smartfarm_ranking::{Candidate, Signals, Sought, rank, rank_by_rrf};
use smartfarm_schemas::api::{Channel, Filters, Kind, Source, Timings};
use smartfarm_schemas::ids::{DocumentName, FarmId, PassageId, Revision};
use smartfarm_schemas::steps::Step;
use smartfarm_state::FarmRecords;
use smartfarm_stores::{Query, Scope, StoreError};

use crate::Retrieve;

/// How many passages each channel offers, at the least.
const DEPTH: usize = 40;
/// The graph offers these from the question's entities, before the best hits are known.
const FIRST_GRAPH_OFFERS: usize = 15;
pub const STORE_TIMEOUT: Duration = Duration::from_secs(5);
const MOST_SEARCHES: usize = 3;

#[derive(Clone, Copy)]
pub struct Search<'a> {
    pub farm: &'a FarmId,
    pub glossary: &'a Glossary,
    pub text: &'a str,
    /// The crop of the asker's zone.
    pub grown: Option<&'a str>,
    pub filters: &'a Filters,
    pub wanted: usize,
}

smartfarm_jetstream::metrics! {
    SEARCH_SECONDS: HistogramVec = histogram("search_seconds", ["step"], "Time in one step of a search.");
}

pub fn count_time(step: &str, milliseconds: f64) {
    SEARCH_SECONDS.with_label_values(&[step]).observe(milliseconds / 1000.0);
}

pub struct Found {
    pub asked: Sought,
    pub ranked: Vec<Candidate>,
    pub weights: Signals,
    pub degraded: Vec<String>,
    pub timings: Timings,
}

impl Retrieve {
    pub(crate) async fn find(&self, search: Search<'_>) -> Result<Found, Failure> {
        let (catalog, Search { farm, filters, .. }, mut searches) =
            (&self.state.catalog, search, 0);
        loop {
            let (scope, heads_replaced) = catalog
                .view(farm, |records| (scope(farm, records, filters), records.heads_replaced))
                .await?;
            let mut found = self.run_channels(search, &scope).await?;
            let keep_current = |records: &FarmRecords| {
                found.ranked.retain(|candidate| is_current(&candidate.passage.source, records));
                records.heads_replaced
            };
            searches += 1;
            // If a head moved meanwhile, the search saw the old version, which is now dropped, and not the new one.
            if catalog.view(farm, keep_current).await? == heads_replaced
                || searches == MOST_SEARCHES
            {
                if let Some(shares) = &filters.rrf {
                    rank_by_rrf(&mut found.ranked, &found.weights, |channel| {
                        shares.get(&channel).copied().unwrap_or(1.0)
                    });
                }
                drop_empty_and_repeated(&mut found.ranked, filters);
                found.timings.iter().for_each(|(step, took)| count_time(step, *took));
                return Ok(found);
            }
        }
    }

    async fn run_channels(&self, search: Search<'_>, scope: &Scope) -> Result<Found, Failure> {
        let (Search { farm, filters, .. }, depth) = (search, search.wanted.max(DEPTH));
        let mut question = Question::with_glossary(search.text, search.glossary);
        question.grown = search.grown.map(str::to_owned);
        let space = self.spaces.current();
        let nearest = async |query| {
            let hits = within(STORE_TIMEOUT, space.vectors.search(farm, vec![query], scope, depth))
                .await?;
            Ok::<Vec<PassageId>, String>(hits.concat().iter().map(|hit| hit.id).collect())
        };
        let dense = when(filters.allows(Channel::Dense), async {
            let meaning = space.meaning_of(search.text).await?;
            Ok((nearest(Query::Dense(meaning.0.clone())).await?, meaning))
        });
        let sparse = when(
            filters.allows(Channel::Sparse) && !question.terms.is_empty(),
            nearest(Query::Sparse(question.terms.clone())),
        );
        let graph = when(
            filters.allows(Channel::Graph),
            within(STORE_TIMEOUT, self.around_question(search, &question, scope)),
        );
        let ((dense, dense_ms), (sparse, sparse_ms), (graph, graph_ms), rarity, tuned) = tokio::join!(
            timed(dense),
            timed(sparse),
            timed(graph),
            within(STORE_TIMEOUT, self.rarity(farm, &question)),
            self.state.settings.weights(farm)
        );

        let mut degraded = Vec::new();
        let (by_meaning, meaning) = or_degraded(dense, Channel::Dense, &mut degraded).unzip();
        let by_keywords = or_degraded(sparse, Channel::Sparse, &mut degraded);
        let asked = Sought { question, meaning, rarity: rarity.unwrap_or_else(|_| Rarity::even()) };
        let walk = or_degraded(graph, Channel::Graph, &mut degraded)
            .map(|around| around.into_walk(&asked));
        let mut found = Found {
            asked,
            ranked: vec![],
            weights: Signals::default_weights().with(&tuned?),
            degraded,
            timings: [("dense", dense_ms), ("sparse", sparse_ms), ("graph", graph_ms)]
                .map(|(step, took)| (step.to_owned(), took))
                .into(),
        };

        let by_graph = walk.as_ref().map(|walk| walk.offers(FIRST_GRAPH_OFFERS));
        self.admit(
            farm,
            [
                (Channel::Dense, by_meaning),
                (Channel::Sparse, by_keywords),
                (Channel::Graph, by_graph),
            ],
            &mut found,
        )
        .await?;
        if let Some(mut walk) = walk {
            walk.mark(&mut found.ranked);
            rank(&mut found.ranked, &found.asked, filters, &found.weights);
            let onward = within(STORE_TIMEOUT, self.walk_on(farm, scope, &found, &mut walk));
            let (onward, took) = timed(when(filters.takes(Step::Walk), onward)).await;
            found.timings.insert("walk".into(), took);
            or_degraded(onward, Channel::Graph, &mut found.degraded);
            self.admit(farm, [(Channel::Graph, Some(walk.offers(depth)))], &mut found).await?;
            walk.mark(&mut found.ranked);
        }
        rank(&mut found.ranked, &found.asked, filters, &found.weights);
        Ok(found)
    }

    async fn admit<const N: usize>(
        &self,
        farm: &FarmId,
        offers: [(Channel, Option<Vec<PassageId>>); N],
        found: &mut Found,
    ) -> Result<(), Failure> {
        let mut new: BTreeMap<PassageId, Vec<Channel>> = BTreeMap::new();
        for (channel, ids) in offers {
            for id in ids.into_iter().flatten() {
                match found.ranked.iter_mut().find(|candidate| candidate.passage.id == id) {
                    Some(known) if known.channels.contains(&channel) => {}
                    Some(known) => known.channels.push(channel),
                    None => new.entry(id).or_default().push(channel),
                }
            }
        }
        // The passages' text is in Qdrant alone. An asker cannot wait out its outage, so they are told now.
        let fetched =
            within(STORE_TIMEOUT, self.vectors().fetch(farm, new.keys().copied().collect())).await;
        for passage in fetched.map_err(Failure::Rejected)? {
            let channels = new.remove(&passage.id).unwrap_or_default();
            found.ranked.push(Candidate::new(passage, channels, &found.asked));
        }
        Ok(())
    }

    async fn rarity(&self, farm: &FarmId, question: &Question) -> Result<Rarity, StoreError> {
        let terms = question.terms.keys().copied().collect();
        let vectors = self.vectors();
        let (known, passages) = tokio::try_join!(vectors.idf(farm, terms), vectors.count(farm))?;
        // BM25's IDF of a term that is in no passage.
        Ok(Rarity { known, unknown: (2.0 * passages as f32 + 2.0).ln() })
    }
}

/// With the milliseconds that it took.
pub async fn timed<T>(work: impl Future<Output = T>) -> (T, f64) {
    let started = Instant::now();
    (work.await, started.elapsed().as_micros() as f64 / 1000.0)
}

async fn when<T>(
    is_on: bool,
    work: impl Future<Output = Result<T, String>>,
) -> Option<Result<T, String>> {
    if is_on { Some(work.await) } else { None }
}

fn or_degraded<T>(
    result: Option<Result<T, String>>,
    channel: Channel,
    degraded: &mut Vec<String>,
) -> Option<T> {
    let note = |cause: &String| {
        tracing::warn!(channel = channel.as_str(), cause, "answering without a channel");
        degraded.push(channel.as_str().to_owned());
    };
    result?.inspect_err(note).ok()
}

pub fn is_current(source: &Source, records: &FarmRecords) -> bool {
    records
        .documents
        .get(&source.document.id())
        .is_some_and(|record| record.head == Some(source.version))
}

/// A passage and its note are one hit. A picture with no words is one only for who asks for pictures.
fn drop_empty_and_repeated(ranked: &mut Vec<Candidate>, filters: &Filters) {
    let wants_pictures = filters.kinds.iter().flatten().any(|kind| *kind == Kind::Image);
    let mut seen = HashSet::new();
    ranked.retain(|candidate| {
        let source = &candidate.passage.source;
        (wants_pictures || !source.text.is_empty() || source.description.is_some())
            && seen.insert((source.document.clone(), source.passage))
    });
}

pub fn scope(farm: &FarmId, records: &FarmRecords, filters: &Filters) -> Scope {
    let hidden = records.documents.iter().flat_map(|(document, record)| {
        record.hidden().map(|version| {
            Revision { farm: farm.clone(), document: document.clone(), version }.key()
        })
    });
    Scope {
        documents: filters.documents.iter().flatten().map(DocumentName::id).collect(),
        kinds: filters.kinds.clone().unwrap_or_default(),
        hidden_revisions: hidden.collect(),
    }
}

pub async fn within<T, E: Display>(
    limit: Duration,
    work: impl Future<Output = Result<T, E>>,
) -> Result<T, String> {
    match tokio::time::timeout(limit, work).await {
        Ok(result) => result.map_err(|error| error.to_string()),
        Err(_) => Err(format!("a store or model did not answer within {limit:?}")),
    }
}

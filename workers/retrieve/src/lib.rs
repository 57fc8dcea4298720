//! The `retrieve` stage: a search in and its hits out, or a question in and its evidence out.

mod alarms;
mod browse;
mod calibration;
mod channels;
mod checkup;
mod conversation;
mod edges;
mod emergency;
mod gather;
mod graph;
mod guidance;
mod overview;
mod photo;
mod reading;
mod readings;
mod remedy;
mod reranking;
mod rewrite;
mod space;
mod turns;
mod work;

use std::sync::Arc;
use std::time::{Duration, UNIX_EPOCH};

use channels::{Search, timed};
use serde_json::{Value, json};
use smartfarm_answers::FirstAid;
use smartfarm_jetstream::{Failure, Job, OneByOne, Outcome, async_trait};
use smartfarm_models::{Embedder, Generator, PictureEmbedder, Reranker};
use smartfarm_schemas::StageName;
use smartfarm_schemas::api::{AskReply, Hit, SearchReply, SearchRequest};
use smartfarm_schemas::ids::{FarmId, Place, ZoneId};
use smartfarm_schemas::limits::DEFAULT_TIMEOUT_MS;
use smartfarm_schemas::lookup::Lookup;
use smartfarm_schemas::question::{Addressed, Reply, Request};
use smartfarm_state::FarmState;
use smartfarm_stores::{Graph, VectorStore};
use space::Spaces;
use turns::Turns;

const GUARD_ROUND: Duration = Duration::from_secs(15);

pub struct Models {
    /// The one that answers, and then any that is to take its place.
    pub embedders: Vec<Embedder>,
    pub picture_embedder: Option<PictureEmbedder>,
    pub reranker: Option<Arc<Reranker>>,
    pub reader: Option<Arc<Reranker>>,
    pub llm: Option<Arc<Generator>>,
}

#[derive(Clone)]
pub struct Retrieve {
    state: FarmState,
    models: Arc<Models>,
    spaces: Arc<Spaces>,
    graph: Arc<Graph>,
    turns: Arc<Turns>,
}

#[async_trait]
impl OneByOne for Retrieve {
    const NAME: StageName = StageName::Retrieve;
    type Input = Addressed<Request>;

    fn at_once(&self) -> usize {
        turns::MOST_HELD
    }

    async fn handle(&self, job: &Job<Addressed<Request>>) -> Outcome {
        let Addressed { asker, body } = &job.input;
        let timeout_ms = match body {
            Request::Ask(request) => request.timeout_ms(),
            Request::Search(_) | Request::Lookup(_) => DEFAULT_TIMEOUT_MS,
        };
        // However short the deadline, the quoted answer is still due. Only an asker who is surely gone gets nothing.
        let is_awaited = || {
            let patience = Duration::from_millis(timeout_ms.max(DEFAULT_TIMEOUT_MS));
            match job.stored_at.elapsed().unwrap_or_default() > patience {
                true => {
                    Err(Failure::Rejected("the deadline passed before a worker was free".into()))
                }
                false => Ok(()),
            }
        };
        is_awaited()?;
        if let Request::Ask(request) = body
            && let Some(reply) = self.first_aid(&asker.farm, &request.question).await
        {
            if request.streams() {
                job.sink.reply(asker.sending(Reply::Quoted(reply.clone()))).await?;
            }
            return job.sink.reply(asker.sending(Reply::Answer(reply))).await;
        }
        let _turn = match self.turns.to_work(&asker.farm).await {
            Ok(turn) => turn,
            // No dead letter, or a flood would fill the disk.
            Err(cause) => return job.sink.reply(asker.sending(refusal(body, cause))).await,
        };
        is_awaited()?;
        if let Some(answering) = self.state.embedders.answering().await? {
            self.spaces.switch_to(answering);
        }
        match body {
            Request::Lookup(lookup) => {
                let found = self.look_up(&asker.farm, lookup).await;
                job.sink.reply(asker.sending(Reply::Lookup(found))).await
            }
            Request::Search(request) => {
                job.sink
                    .reply(asker.sending(Reply::Hits(self.search(&asker.farm, request).await?)))
                    .await
            }
            Request::Ask(request) => {
                let asked_at = job.stored_at.duration_since(UNIX_EPOCH).unwrap_or_default();
                let deadline_ms = asked_at.as_millis() as u64 + timeout_ms;
                let (evidence, took) = timed(self.gather(asker, request, deadline_ms)).await;
                let mut evidence = evidence?;
                evidence.timings_ms.insert("retrieve".into(), took);
                job.sink.store(asker.sending(evidence)).await
            }
        }
    }
}

fn refusal(request: &Request, cause: String) -> Reply {
    match request {
        Request::Ask(_) => Reply::Answer(AskReply::refused(cause)),
        Request::Search(_) => Reply::Hits(SearchReply::refused(cause)),
        Request::Lookup(_) => Reply::Lookup(Err(cause)),
    }
}

impl Retrieve {
    /// Trains the classifier for first aid in the background, so that no emergency waits for that.
    pub fn prepare() {
        tokio::task::spawn_blocking(|| {
            FirstAid::called_for("so that no emergency waits for training")
        });
    }

    pub async fn new(
        state: FarmState,
        mut models: Models,
        vectors: Arc<dyn VectorStore>,
        graph: Arc<Graph>,
    ) -> Self {
        Self::prepare();
        let spaces = Spaces::new(std::mem::take(&mut models.embedders), &*vectors).await;
        Self {
            state,
            models: Arc::new(models),
            spaces: Arc::new(spaces),
            graph,
            turns: Arc::new(Turns::new()),
        }
    }

    /// Keeps each zone's guards in step with what the manuals say of its crop.
    pub async fn follow_manuals(self) {
        loop {
            let zones = self.state.zones.list(None).await.unwrap_or_default();
            for zone in zones.iter().filter(|zone| zone.record.zone.crop.is_some()) {
                if let Err(cause) = self.refresh_guards(zone).await {
                    tracing::debug!(cause, "a zone's guards stay as they are");
                }
            }
            tokio::time::sleep(GUARD_ROUND).await;
        }
    }

    fn vectors(&self) -> Arc<dyn VectorStore> {
        self.spaces.current().vectors.clone()
    }

    async fn look_up(&self, farm: &FarmId, lookup: &Lookup) -> Result<Value, String> {
        let place = |zone: &ZoneId| Place { farm: farm.clone(), zone: zone.clone() };
        Ok(match lookup {
            Lookup::Proposals(zone) => json!(self.proposals(&place(zone)).await?),
            Lookup::Bands(zone) => json!(self.bands(&place(zone)).await?),
            Lookup::Entities { query, kind, limit } => {
                json!(self.entities(farm, query, *kind, *limit).await?)
            }
            Lookup::Brief(scope) | Lookup::WeeklyReport(scope) => {
                let is_weekly = matches!(lookup, Lookup::WeeklyReport(_));
                self.digest(farm, scope, is_weekly).await.map_err(|error| error.to_string())?
            }
            Lookup::Checkup => json!(self.checkup(farm).await),
            Lookup::Neighbourhood(id) => json!(self.neighbourhood(farm, id).await?),
        })
    }

    async fn search(&self, farm: &FarmId, request: &SearchRequest) -> Result<SearchReply, Failure> {
        let (text, wanted, explains) =
            (&request.query, request.limit(), request.explain == Some(true));
        let (_, glossary) = self.state.edits.glossary(farm).await?;
        let search = Search {
            farm,
            glossary: &glossary,
            text,
            grown: None,
            filters: &request.filters,
            wanted,
        };
        let mut found = self.find(search).await?;
        self.rerank(search, &mut found).await;
        let hits = found.ranked.into_iter().take(wanted).map(|candidate| Hit {
            source: candidate.passage.source,
            score: candidate.score,
            channels: candidate.channels,
            path: candidate.reach.path,
            signals: explains.then(|| candidate.signals.named()),
        });
        let weights = explains.then(|| found.weights.named());
        Ok(SearchReply { hits: hits.collect(), weights, degraded: found.degraded, error: None })
    }
}

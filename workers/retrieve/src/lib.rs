//! The `retrieve` stage: a search in and its hits out, or a question in and its evidence out.

mod calibration;
mod channels;
mod evidence;
mod fusion;

use std::sync::Arc;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use calibration::Calibration;

use futures::future::join_all;
use smartfarm_jetstream::{Bus, Capacity, Failure, Job, Outcome, Stage};
use smartfarm_models::Embedder;
use smartfarm_schemas::StageName;
use smartfarm_schemas::api::{AskRequest, Hit, SearchReply, SearchRequest};
use smartfarm_schemas::ids::FarmId;
use smartfarm_schemas::limits::DEFAULT_TIMEOUT_MS;
use smartfarm_schemas::question::{Addressed, Evidence, Reply, Request};
use smartfarm_stores::{Graph, VectorStore};
use tokio::sync::OnceCell;

pub struct Retrieve {
    bus: Bus,
    embedder: Embedder,
    vectors: Arc<dyn VectorStore>,
    graph: Arc<Graph>,
    calibration: OnceCell<Calibration>,
}

impl Stage for Retrieve {
    const NAME: StageName = StageName::Retrieve;
    type Input = Addressed<Request>;

    fn capacity(&self) -> Capacity {
        Capacity::one_by_one(8)
    }

    async fn handle(&self, jobs: &[Job<Self::Input>]) -> Vec<Outcome> {
        join_all(jobs.iter().map(|job| self.retrieve(job))).await
    }
}

impl Retrieve {
    /// Calibrates the embedder now, since on a slow box that can take longer than a question may.
    pub async fn new(
        bus: Bus,
        embedder: Embedder,
        vectors: Arc<dyn VectorStore>,
        graph: Arc<Graph>,
    ) -> Self {
        let calibration = OnceCell::new_with(Calibration::measure(&embedder).await.ok());
        Self { bus, embedder, vectors, graph, calibration }
    }

    async fn retrieve(&self, job: &Job<Addressed<Request>>) -> Outcome {
        let Addressed { asker, body } = &job.input;
        let timeout_ms = match body {
            Request::Ask(request) => request.timeout_ms(),
            Request::Search(_) => DEFAULT_TIMEOUT_MS,
        };
        // However short the deadline, the quoted answer is still due. Only an asker who is surely gone gets nothing.
        if job.stored_at.elapsed().unwrap_or_default()
            > Duration::from_millis(timeout_ms.max(DEFAULT_TIMEOUT_MS))
        {
            return Err(Failure::Rejected("the deadline passed before a worker was free".into()));
        }
        match body {
            Request::Search(request) => {
                job.sink
                    .reply(asker.sending(Reply::Hits(self.search(&asker.farm, request).await?)))
                    .await
            }
            Request::Ask(request) => {
                let deadline = job.stored_at + Duration::from_millis(timeout_ms);
                job.sink
                    .evidence(asker.sending(self.gather(&asker.farm, request, deadline).await?))
                    .await
            }
        }
    }

    async fn search(&self, farm: &FarmId, request: &SearchRequest) -> Result<SearchReply, Failure> {
        let found = self.find(farm, &request.query, &request.filters, request.limit()).await?;
        let hits = found.ranked.into_iter().take(request.limit());
        let hits = hits.map(|candidate| Hit {
            source: candidate.passage.source,
            score: candidate.score,
            channels: candidate.channels,
        });
        Ok(SearchReply { hits: hits.collect(), degraded: found.degraded, error: None })
    }

    async fn gather(
        &self,
        farm: &FarmId,
        request: &AskRequest,
        deadline: SystemTime,
    ) -> Result<Evidence, Failure> {
        let found =
            self.find(farm, &request.question, &request.filters, evidence::PASSAGES).await?;
        let best = found.ranked.iter().take(evidence::PASSAGES);
        Ok(Evidence {
            request: request.clone(),
            deadline_ms: deadline.duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64,
            passages: best.map(|candidate| evidence::weigh(candidate, &found.signals)).collect(),
            degraded: found.degraded,
        })
    }
}

//! The `index` stage: keeps Qdrant and FalkorDB in step with the log, and moves a document's head
//! once a version is whole in both.

mod erase;
mod points;

use std::collections::BTreeMap;
use std::sync::Arc;

use smartfarm_jetstream::{Bus, Capacity, Failure, Job, Outcome, Stage};
use smartfarm_schemas::StageName;
use smartfarm_schemas::catalog::{DocumentRecord, Standing, Step};
use smartfarm_schemas::ids::{FarmId, Revision};
use smartfarm_schemas::log::{AnyEvent, EmbedderId, Logged, Passages, Position};
use smartfarm_stores::{Graph, Point, StoreError, VectorStore};

#[derive(Clone)]
pub struct Index {
    pub bus: Bus,
    pub vectors: Arc<dyn VectorStore>,
    pub graph: Arc<Graph>,
    pub embedder: EmbedderId,
}

type IndexJob = Job<Logged<AnyEvent>>;

/// What is left to do for a job once its part of the graph is written.
#[derive(Default)]
struct Plan {
    points: Vec<Point>,
    step: Option<Step>,
}

impl Stage for Index {
    const NAME: StageName = StageName::Index;
    type Input = Logged<AnyEvent>;

    // Each store has one writer a farm, so the gain is in large batches: one flush for many messages.
    fn capacity(&self) -> Capacity {
        Capacity { batches: 1, batch_size: 64 }
    }

    async fn handle(&self, jobs: &[IndexJob]) -> Vec<Outcome> {
        let (mut outcomes, mut steps) =
            (Vec::new(), BTreeMap::<&Revision, Vec<(usize, Step)>>::new());
        let mut writes = BTreeMap::<&FarmId, (Vec<usize>, Vec<Point>)>::new();
        for (at, job) in jobs.iter().enumerate() {
            let revision = &job.input.position.revision;
            outcomes.push(self.plan(&job.input).await.map(|plan| {
                steps.entry(revision).or_default().extend(plan.step.map(|step| (at, step)));
                if !plan.points.is_empty() {
                    let (writers, points) = writes.entry(&revision.farm).or_default();
                    writers.push(at);
                    points.extend(plan.points);
                }
            }));
        }
        for (farm, (writers, points)) in writes {
            let written = self.vectors.write(farm, points).await.map_err(failure);
            writers.into_iter().for_each(|at| outcomes[at] = written.clone());
        }
        for (revision, mut steps) in steps {
            steps.retain(|(at, _)| outcomes[*at].is_ok());
            if let Some((first, _)) = steps.first() {
                let recorded = self.record(&jobs[*first], revision, &steps).await;
                steps.iter().for_each(|(at, _)| outcomes[*at] = recorded.clone());
            }
        }
        outcomes
    }
}

impl Index {
    async fn plan(&self, Logged { position, event }: &Logged<AnyEvent>) -> Result<Plan, Failure> {
        let Position { revision, batch, .. } = position;
        match (self.bus.catalog().standing(revision).await?, event) {
            (_, AnyEvent::Deleted(_)) | (Standing::Failed, _) => Ok(Plan::default()),
            (Standing::Unknown, _) => {
                Err(Failure::Rejected("the catalog has no record of this version".into()))
            }
            (Standing::Gone, _) => self.erase(revision).await.map(|()| Plan::default()),
            (Standing::Live, AnyEvent::Submitted(_) | AnyEvent::Retired(_)) => Ok(Plan::default()),
            (Standing::Live, AnyEvent::Manifest(manifest)) => {
                Ok(Plan { points: vec![], step: Some(Step::Manifest(manifest.clone())) })
            }
            (Standing::Live, AnyEvent::Passages(passages)) => Ok(Plan {
                points: points::by_keywords(revision, passages),
                step: Some(Step::Keywords(*batch)),
            }),
            (Standing::Live, AnyEvent::Vectors(vectors)) => {
                let mut points = points::by_keywords(revision, &self.passages_at(position).await?);
                if vectors.embedder != self.embedder || vectors.vectors.len() != points.len() {
                    return Err(Failure::Rejected(format!(
                        "the vectors of {} do not fit these passages",
                        vectors.embedder.model
                    )));
                }
                points
                    .iter_mut()
                    .zip(&vectors.vectors)
                    .for_each(|(point, vector)| point.dense = Some(vector.0.clone()));
                Ok(Plan { points, step: Some(Step::Vectors(*batch)) })
            }
            (Standing::Live, AnyEvent::Facts(facts)) => {
                self.graph
                    .write(revision, &self.passages_at(position).await?, facts)
                    .await
                    .map_err(failure)?;
                Ok(Plan { points: vec![], step: Some(Step::Facts(*batch)) })
            }
        }
    }

    /// Vectors and facts meet their passages on the log, so any process can take any message.
    async fn passages_at(&self, position: &Position) -> Result<Passages, Failure> {
        self.bus
            .logged(position)
            .await?
            .ok_or_else(|| Failure::Retry("the batch's passages are not on the log".into()))
    }

    async fn record(
        &self,
        job: &IndexJob,
        revision: &Revision,
        steps: &[(usize, Step)],
    ) -> Outcome {
        let advance = |record: &mut DocumentRecord| {
            steps.iter().for_each(|(_, step)| record.advance(revision.version, step))
        };
        let record = self.bus.catalog().update(&revision.farm, &revision.document, advance).await?;
        match record.standing(revision.version) {
            // A deletion marks and then erases; we write and then look. One of the two sees the other.
            Standing::Gone => self.erase(revision).await,
            _ if record.head == Some(revision.version) => job.sink.retire(revision, &record).await,
            _ => Ok(()),
        }
    }
}

fn failure(error: StoreError) -> Failure {
    match error {
        StoreError::Unavailable(..) => Failure::Outage(error.to_string()),
        StoreError::Refused(..) => Failure::Retry(error.to_string()),
    }
}

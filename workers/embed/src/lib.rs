//! The `embed` stage: a batch of passages in, their dense vectors out.

use futures::future::join_all;
use smartfarm_jetstream::{Bus, Capacity, Failure, Job, Outcome, Stage};
use smartfarm_models::{Embedder, ModelError};
use smartfarm_schemas::StageName;
use smartfarm_schemas::catalog::Standing;
use smartfarm_schemas::log::{DenseVector, Logged, Passages, Vectors};

pub struct Embed {
    pub bus: Bus,
    pub embedder: Embedder,
}

impl Stage for Embed {
    const NAME: StageName = StageName::Embed;
    type Input = Logged<Passages>;

    // Enough in hand that the model's threads have work while a batch is fetched or stored.
    fn capacity(&self) -> Capacity {
        Capacity::one_by_one(std::thread::available_parallelism().map_or(1, usize::from).min(8) + 1)
    }

    async fn handle(&self, jobs: &[Job<Self::Input>]) -> Vec<Outcome> {
        join_all(jobs.iter().map(|job| self.embed(job))).await
    }
}

impl Embed {
    async fn embed(&self, job: &Job<Logged<Passages>>) -> Outcome {
        let Logged { position, event: passages } = &job.input;
        // The vectors may be on the log already, if only the acknowledgement was lost.
        if self.bus.catalog().standing(&position.revision).await? != Standing::Live
            || self.bus.logged::<Vectors>(position).await?.is_some()
        {
            return Ok(());
        }
        let texts: Vec<String> =
            passages.iter().map(|(section, passage)| section.in_context(passage)).collect();
        let vectors = self.embedder.embed_passages(&texts).await.map_err(|error| match error {
            ModelError::Unavailable(_) => Failure::Outage(error.to_string()),
            ModelError::Failed(_) => Failure::Retry(error.to_string()),
        })?;
        let vectors = Vectors {
            embedder: self.embedder.id().clone(),
            vectors: vectors.into_iter().map(DenseVector).collect(),
        };
        job.sink.log(position.holding(vectors)).await
    }
}

//! The `embed` stage: a batch of passages in, the vectors of their text and pictures out.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use smartfarm_jetstream::{Failure, Job, OneByOne, Outcome, async_trait};
use smartfarm_models::{Embedder, ModelError, PictureEmbedder, Priority, cores};
use smartfarm_schemas::StageName;
use smartfarm_schemas::catalog::Standing;
use smartfarm_schemas::ids::Revision;
use smartfarm_schemas::log::{DenseVector, Lane, Logged, Passages, Picture, Vectors};
use smartfarm_state::FarmState;

const WAIT_FOR_COPY: Duration = Duration::from_secs(60);

pub struct Embed {
    pub state: FarmState,
    pub embedder: Embedder,
    pub picture_embedder: Option<PictureEmbedder>,
}

#[async_trait]
impl OneByOne for Embed {
    const NAME: StageName = StageName::Embed;
    type Input = Logged<Passages>;

    // Enough in hand that the model's threads have work while a batch is fetched or stored,
    // and that the four batches which a long manual has in the interactive lane leave room for another.
    fn at_once(&self) -> usize {
        (cores().min(8) + 1).max(5)
    }

    async fn handle(&self, job: &Job<Logged<Passages>>) -> Outcome {
        let Logged { position, event: passages } = &job.input;
        let Revision { farm, document, version } = &position.revision;
        let record = self.state.catalog.get(farm, document).await?;
        if record.standing(*version) != Standing::Live {
            return Ok(());
        }
        self.require_wanted().await?;
        // They are on the log already if they were imported, or if only the acknowledgement was lost.
        let (look, started) =
            (|| self.state.log.get::<Vectors>(&position.revision, position.batch), Instant::now());
        let mut logged = look().await?;
        // A copy's vectors follow its passages, and only they tell whether they are this embedder's.
        while logged.is_none()
            && record.is_being_copied(*version)
            && started.elapsed() < WAIT_FOR_COPY
        {
            tokio::time::sleep(Duration::from_millis(100)).await;
            if self.state.catalog.get(farm, document).await?.standing(*version) != Standing::Live {
                return Ok(());
            }
            logged = look().await?;
        }
        let embedder = self.embedder.id().clone();
        let mut pictures = logged.as_ref().map(|own| own.pictures.clone()).unwrap_or_default();
        self.add_pictures(&position.revision, passages, &mut pictures).await?;
        let vectors = match logged.filter(|logged| logged.embedder == embedder) {
            Some(logged) if logged.pictures.len() == pictures.len() => return Ok(()),
            Some(logged) => logged.vectors,
            None => {
                let texts: Vec<String> =
                    passages.iter().map(|(section, passage)| section.in_context(passage)).collect();
                // One passage costs no more than a question does, and somebody waits for it.
                let vectors = match (position.lane, texts.len()) {
                    (Lane::Interactive, 1) => self.embedder.embed_sentences(&texts).await,
                    _ => self.embedder.embed_passages(&texts).await,
                };
                vectors.map_err(failure)?.into_iter().map(DenseVector).collect()
            }
        };
        let vectors = Vectors { embedder, vectors, pictures };
        self.require_wanted().await?;
        job.sink.store(position.holding(vectors)).await
    }
}

impl Embed {
    async fn require_wanted(&self) -> Outcome {
        let embedders = self.state.embedders.get().await?;
        let (wanted, own) = (embedders.wanted(), self.embedder.id());
        let why = || format!("the embedder is now {}: restart this worker with it", wanted.model);
        if wanted == own { Ok(()) } else { Err(Failure::Outage(why())) }
    }

    /// The log is read again when this changes, so pictures that came while their model was away catch up.
    pub fn recipe(&self) -> String {
        let pictures = if self.picture_embedder.is_some() { " pictures" } else { "" };
        format!("{}{pictures}", self.embedder.id().fingerprint)
    }

    async fn add_pictures(
        &self,
        revision: &Revision,
        passages: &Passages,
        vectors: &mut BTreeMap<u32, DenseVector>,
    ) -> Outcome {
        for (_, passage) in passages.iter().filter(|(_, passage)| passage.has_picture) {
            if let Some(model) = &self.picture_embedder
                && !vectors.contains_key(&passage.ordinal)
                && let Some(picture) =
                    self.state.log.get::<Picture>(revision, passage.ordinal).await?
            {
                let vector = model.embed(picture.jpeg, Priority::Ingest).await.map_err(failure)?;
                vectors.insert(passage.ordinal, DenseVector(vector));
            }
        }
        Ok(())
    }
}

fn failure(error: ModelError) -> Failure {
    match error {
        ModelError::Unavailable(_) => Failure::Outage(error.to_string()),
        ModelError::Failed(_) => Failure::Retry(error.to_string()),
    }
}

//! The embedder that answers, with its collections. It changes under a running worker.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use smartfarm_models::Embedder;
use smartfarm_ranking::Calibration;
use smartfarm_schemas::log::EmbedderId;
use smartfarm_stores::VectorStore;
use tokio::sync::OnceCell;

use crate::calibration;
use crate::channels::within;

const MODEL_TIMEOUT: Duration = Duration::from_secs(10);

pub struct Space {
    pub id: EmbedderId,
    pub vectors: Arc<dyn VectorStore>,
    /// None if this process has another one.
    embedder: Option<Embedder>,
    calibration: OnceCell<Calibration>,
}

impl Space {
    pub async fn meaning_of(&self, text: &str) -> Result<(Vec<f32>, Calibration), String> {
        let missing = || format!("the embedder is {}: restart this worker with it", self.id.model);
        let embedder = self.embedder.as_ref().ok_or_else(missing)?;
        // Still to be measured if the embedder was away at the start.
        let calibration = self.calibration.get_or_try_init(|| calibration::measure(embedder));
        let calibration = *within(MODEL_TIMEOUT, calibration).await?;
        Ok((within(MODEL_TIMEOUT, embedder.embed_query(text)).await?, calibration))
    }
}

/// The one that answers comes first.
pub struct Spaces(Mutex<Vec<Arc<Space>>>);

impl Spaces {
    /// Calibrates now, since on a slow box that can take longer than a question may.
    pub async fn new(embedders: Vec<Embedder>, store: &dyn VectorStore) -> Self {
        let mut spaces = Vec::new();
        for embedder in embedders {
            spaces.push(Arc::new(Space {
                id: embedder.id().clone(),
                vectors: store.of(embedder.id()),
                calibration: OnceCell::new_with(calibration::measure(&embedder).await.ok()),
                embedder: Some(embedder),
            }));
        }
        Self(Mutex::new(spaces))
    }

    pub fn current(&self) -> Arc<Space> {
        self.all()[0].clone()
    }

    /// Lets go of the model that answered before.
    pub fn switch_to(&self, id: EmbedderId) {
        let mut all = self.all();
        match all.iter().position(|space| space.id == id) {
            Some(at) => drop(all.drain(..at)),
            None => {
                let (vectors, calibration) = (all[0].vectors.of(&id), OnceCell::new());
                all.insert(0, Arc::new(Space { id, vectors, embedder: None, calibration }));
            }
        }
    }

    fn all(&self) -> MutexGuard<'_, Vec<Arc<Space>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

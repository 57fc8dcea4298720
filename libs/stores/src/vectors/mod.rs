//! One collection for each farm and embedder, with the vectors `dense_text`, `dense_image` and `sparse`.

mod server;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use serde_json::{Value, json};
pub use server::QdrantServer;
use smartfarm_ranking::StoredPassage;
use smartfarm_schemas::api::Source;
use smartfarm_schemas::ids::{FarmId, PassageId, Revision};
use smartfarm_schemas::log::EmbedderId;

use crate::{Census, Held, Scope, Scored, StoreError, VIEW_FORMAT};

pub const QDRANT: &str = "Qdrant";
pub const DENSE: &str = "dense_text";
pub const PICTURE: &str = "dense_image";
pub const SPARSE: &str = "sparse";
// The payload fields that filters use.
pub const REVISION: &str = "revision";
pub const DOCUMENT: &str = "document_id";
pub const KIND: &str = "kind";
pub const CENSUS_PAGE: u32 = 5000;

pub type SparseVector = BTreeMap<u32, f32>;

#[derive(Clone, Debug)]
pub struct Point {
    pub id: PassageId,
    pub revision: Revision,
    pub source: Source,
    pub sparse: SparseVector,
    /// A point without one never replaces a point that exists, so the two may come in any order.
    pub dense: Option<Vec<f32>>,
    /// How its picture looks. It comes with `dense`.
    pub picture: Option<Vec<f32>>,
}

#[derive(Clone, Debug)]
pub enum Query {
    /// Scored by cosine, as a picture is.
    Dense(Vec<f32>),
    Picture(Vec<f32>),
    /// Scored by BM25.
    Sparse(SparseVector),
}

/// A write is on the disk when it returns. A farm that was never written to reads as empty.
#[async_trait]
pub trait VectorStore: Send + Sync {
    async fn write(&self, farm: &FarmId, points: Vec<Point>) -> Result<(), StoreError>;

    async fn erase(&self, revision: &Revision) -> Result<(), StoreError>;

    /// Has what was erased from a farm leave the disk, where that is in our hands.
    async fn scrub(&self, _farm: &FarmId) -> Result<(), StoreError> {
        Ok(())
    }

    /// Frees the memory of farms that have not been used for so long, where that is in our hands.
    async fn close_idle(&self, _idle: Duration) {}

    /// One ranking, best first, for each query.
    async fn search(
        &self,
        farm: &FarmId,
        queries: Vec<Query>,
        scope: &Scope,
        limit: usize,
    ) -> Result<Vec<Vec<Scored>>, StoreError>;

    /// Those of the passages that exist, in any order.
    async fn fetch(
        &self,
        farm: &FarmId,
        ids: Vec<PassageId>,
    ) -> Result<Vec<StoredPassage>, StoreError>;

    async fn count(&self, farm: &FarmId) -> Result<u64, StoreError>;

    /// Every point of a farm.
    async fn census(&self, farm: &FarmId) -> Result<Census, StoreError>;

    /// The same store, with another embedder's collections.
    fn of(&self, embedder: &EmbedderId) -> Arc<dyn VectorStore>;

    /// Deletes every farm's collection for the embedder with this fingerprint.
    async fn discard(&self, fingerprint: &str) -> Result<(), StoreError>;

    /// The IDF that the store gives each term, leaving out those that no passage holds.
    async fn idf(&self, farm: &FarmId, terms: Vec<u32>) -> Result<HashMap<u32, f32>, StoreError> {
        // Qdrant does not tell an IDF, but a one-term search scores a passage as its weight times that.
        let queries = terms.iter().map(|term| Query::Sparse([(*term, 1.0)].into())).collect();
        let rankings = self.search(farm, queries, &Scope::default(), 1).await?;
        let best: Vec<_> = terms
            .into_iter()
            .zip(rankings)
            .filter_map(|(term, hits)| Some((term, *hits.first()?)))
            .collect();
        let passages = self.fetch(farm, best.iter().map(|(_, hit)| hit.id).collect()).await?;
        let weight =
            |term, id| passages.iter().find(|passage| passage.id == id)?.sparse.get(&term).copied();
        Ok(best
            .into_iter()
            .filter_map(|(term, hit)| Some((term, hit.score / weight(term, hit.id)?)))
            .collect())
    }
}

/// The fingerprint in the name keeps the vectors of two embedders from ever sharing a collection.
pub fn collection_name(farm: &FarmId, embedder: &EmbedderId) -> String {
    format!("smartfarm-{farm}-v{VIEW_FORMAT}-{}", embedder.fingerprint)
}

pub fn is_collection_of(name: &str, fingerprint: &str) -> bool {
    name.starts_with("smartfarm-") && name.ends_with(&format!("-v{VIEW_FORMAT}-{fingerprint}"))
}

/// `is_whole` if the point has its dense vector.
pub fn held(id: PassageId, payload: &Value, is_whole: bool) -> (PassageId, Held) {
    (id, Held { revision: payload[REVISION].as_str().unwrap_or_default().to_owned(), is_whole })
}

impl Point {
    pub fn payload(&self) -> Value {
        let mut payload = json!(self.source);
        payload[REVISION] = self.revision.key().into();
        payload[DOCUMENT] = self.revision.document.as_str().into();
        payload
    }
}

pub fn with_payload(
    id: PassageId,
    payload: Value,
    sparse: SparseVector,
    dense: Option<Vec<f32>>,
) -> Result<StoredPassage, StoreError> {
    let source = serde_json::from_value(payload)
        .map_err(|error| StoreError::Refused(QDRANT, format!("point {id} is damaged: {error}")))?;
    Ok(StoredPassage { id, source, sparse, dense })
}

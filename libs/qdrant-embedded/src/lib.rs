//! Qdrant in this process: a folder with one shard for each farm.

mod packing;
mod reserve;
mod shard;
mod shards;

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use shard::Shard;
use shards::{Access, Shards};
use smartfarm_ranking::StoredPassage;
use smartfarm_schemas::ids::{FarmId, PassageId, Revision};
use smartfarm_schemas::log::EmbedderId;
use smartfarm_stores::vectors::{
    Point, QDRANT, Query, VectorStore, collection_name, is_collection_of,
};
use smartfarm_stores::{Census, Scope, Scored, StoreError};

#[derive(Clone)]
pub struct EmbeddedQdrant {
    shards: Arc<Shards>,
    embedder: EmbedderId,
}

impl EmbeddedQdrant {
    /// This blocks, and fails if any shard is damaged.
    pub fn open(folder: &Path, embedder: EmbedderId) -> anyhow::Result<Self> {
        fs::create_dir_all(folder)?;
        if let Err(error) = reserve::keep_in(folder) {
            tracing::warn!(%error, "no room is held back for a full disk");
        }
        Ok(Self { shards: Arc::new(Shards::open(folder)?), embedder })
    }

    async fn with_shard<T: Default + Send + 'static>(
        &self,
        farm: &FarmId,
        access: Access,
        work: impl FnOnce(&Shard) -> anyhow::Result<T> + Send + 'static,
    ) -> Result<T, StoreError> {
        let (shards, name) = (self.shards.clone(), collection_name(farm, &self.embedder));
        blocking(move || shards.with(&name, access, work)).await
    }
}

async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> anyhow::Result<T> + Send + 'static,
) -> Result<T, StoreError> {
    // The library panics where it cannot flush, as on a full disk.
    let result = tokio::task::spawn_blocking(work).await.unwrap_or_else(|panic| Err(panic.into()));
    result.map_err(|error| match error.downcast::<StoreError>() {
        Ok(refusal) => refusal,
        Err(error) => StoreError::Unavailable(QDRANT, format!("{error:#}")),
    })
}

#[async_trait]
impl VectorStore for EmbeddedQdrant {
    async fn write(&self, farm: &FarmId, points: Vec<Point>) -> Result<(), StoreError> {
        let _writing = self.shards.writing.read().await;
        self.with_shard(farm, Access::Create(self.embedder.dimensions), move |shard| {
            shard.write(points)
        })
        .await
    }

    async fn erase(&self, revision: &Revision) -> Result<(), StoreError> {
        let (key, _writing) = (revision.key(), self.shards.writing.read().await);
        self.with_shard(&revision.farm, Access::Use, move |shard| shard.erase(key)).await
    }

    async fn scrub(&self, farm: &FarmId) -> Result<(), StoreError> {
        let (Self { shards, embedder }, name) =
            (self.clone(), collection_name(farm, &self.embedder));
        blocking(move || shards.rewrite(&name, embedder.dimensions)).await
    }

    async fn close_idle(&self, idle: Duration) {
        let shards = self.shards.clone();
        tokio::task::spawn_blocking(move || shards.close_idle(idle)).await.ok();
    }

    async fn search(
        &self,
        farm: &FarmId,
        queries: Vec<Query>,
        scope: &Scope,
        limit: usize,
    ) -> Result<Vec<Vec<Scored>>, StoreError> {
        let (count, scope) = (queries.len(), scope.clone());
        let search = move |shard: &Shard| {
            queries.into_iter().map(|query| shard.search(query, &scope, limit)).collect()
        };
        let mut rankings: Vec<Vec<Scored>> = self.with_shard(farm, Access::Use, search).await?;
        rankings.resize(count, Vec::new());
        Ok(rankings)
    }

    async fn fetch(
        &self,
        farm: &FarmId,
        ids: Vec<PassageId>,
    ) -> Result<Vec<StoredPassage>, StoreError> {
        self.with_shard(farm, Access::Use, move |shard| shard.fetch(ids)).await
    }

    async fn count(&self, farm: &FarmId) -> Result<u64, StoreError> {
        self.with_shard(farm, Access::Use, Shard::count).await
    }

    async fn census(&self, farm: &FarmId) -> Result<Census, StoreError> {
        self.with_shard(farm, Access::Check, Shard::census).await
    }

    fn of(&self, embedder: &EmbedderId) -> Arc<dyn VectorStore> {
        Arc::new(Self { shards: self.shards.clone(), embedder: embedder.clone() })
    }

    async fn discard(&self, fingerprint: &str) -> Result<(), StoreError> {
        let (shards, fingerprint) = (self.shards.clone(), fingerprint.to_owned());
        blocking(move || shards.discard(|name| is_collection_of(name, &fingerprint))).await
    }
}

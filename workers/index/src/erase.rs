//! Removing what was replaced or deleted: at once when the log says so, and again in a sweep.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use smartfarm_jetstream::{Failure, Outcome};
use smartfarm_schemas::ids::Revision;
use smartfarm_state::Deleted;
use tokio_util::sync::CancellationToken;

use crate::{Index, failure};

const SWEEP_INTERVAL: Duration = Duration::from_secs(60);
const SWEEPS_BETWEEN_CHUNK_CHECKS: u32 = 30;
/// No write of an object stands still for this long and then goes on.
const ABANDONED_AFTER: Duration = Duration::from_secs(600);

impl Index {
    pub(crate) async fn erase(&self, revision: &Revision) -> Outcome {
        self.erase_from_stores(revision).await?;
        Ok(self.state.log.erase(revision).await?)
    }

    pub(crate) async fn erase_from_stores(&self, revision: &Revision) -> Outcome {
        for embedder in self.state.embedders.get().await?.in_use() {
            self.vectors.of(embedder).erase(revision).await.map_err(failure)?;
        }
        self.graph.erase(&revision.farm, &[revision]).await.map_err(failure)
    }

    /// A worker that crashes between a late write and its check leaves content that no message
    /// points to. So a retired version stays in its record until it has been erased once more, a
    /// full interval later.
    pub async fn sweep_until(self, stop: CancellationToken) {
        let sweeping = async {
            let mut retired_before = BTreeSet::new();
            for round in 0.. {
                let started = Instant::now();
                match self.sweep(&retired_before, round % SWEEPS_BETWEEN_CHUNK_CHECKS == 0).await {
                    Ok(retired) => retired_before = retired,
                    Err(error) => tracing::warn!(%error, "the sweep will be tried again"),
                }
                // Opening one again writes to the disk.
                if self.state.bus.require_room(0).is_ok() {
                    self.vectors.close_idle(SWEEP_INTERVAL).await;
                }
                // Scrubbing a large farm holds up its writes, and so takes a tenth of the time at most.
                tokio::time::sleep(SWEEP_INTERVAL.max(9 * started.elapsed())).await;
            }
        };
        stop.run_until_cancelled(sweeping).await;
    }

    /// Erases every retired revision, also from the disk, forgets those in `retired_before`, and returns the others.
    async fn sweep(
        &self,
        retired_before: &BTreeSet<Revision>,
        with_chunks: bool,
    ) -> Result<BTreeSet<Revision>, Failure> {
        let retired = self.state.catalog.retired().await?;
        for revision in &retired {
            self.erase(revision).await?;
            if retired_before.contains(revision) {
                self.state
                    .catalog
                    .update(&revision.farm, &revision.document, |record| {
                        record.forget(revision.version)
                    })
                    .await?;
            }
        }
        let newly_retired = &retired - retired_before;
        for farm in BTreeSet::from_iter(newly_retired.iter().map(|revision| &revision.farm)) {
            for embedder in self.state.embedders.get().await?.in_use() {
                if let Err(error) = self.vectors.of(embedder).scrub(farm).await {
                    tracing::warn!(%farm, %error, "Qdrant's files may still hold what was erased");
                }
            }
        }
        if !newly_retired.is_empty() {
            self.graph.scrub().await;
            self.state.scrubs.note_deleted(Deleted::Document).await?;
        }
        if with_chunks {
            self.state.trash.discard_expired().await?;
            self.state.bus.purge_orphaned_chunks(ABANDONED_AFTER).await?;
        }
        Ok(newly_retired)
    }
}

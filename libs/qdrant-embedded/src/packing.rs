//! A large farm's vectors are packed: a byte for each number stays in memory and is scanned, and the
//! best are scored again from the floats on disk. No graph is built, so no passage can be out of reach.

use std::fs;
use std::path::Path;

use qdrant_edge::{
    EdgeConfig, EdgeShard, QuantizationSearchParams, ScalarQuantizationConfig, ScalarType,
    SearchParams,
};
use smartfarm_stores::vectors::DENSE;

/// A smaller farm is quick enough as it is.
const LARGE_FARM: usize = 20_000;
/// A larger one is packed again after so many new vectors.
const BETWEEN_PACKINGS: usize = 10_000;
/// Packs are merged only up to this size, since a merge holds all of them in memory twice.
const LARGEST_PACK_KILOBYTES: usize = 32 << 10;
const OVERSAMPLING: f64 = 2.0;

pub struct Packer {
    pub unpacked: usize,
}

impl Packer {
    /// The shard's settings, with those that packing needs. Nothing changes until it is packed.
    pub fn settings(folder: &Path) -> anyhow::Result<Option<EdgeConfig>> {
        // What a crash left of the last packing.
        fs::remove_dir_all(folder.join("temp_segments")).ok();
        let Some(mut config) = EdgeConfig::load(folder).transpose()? else { return Ok(None) };
        if let Some(dense) = config.vectors.get_mut(DENSE) {
            let (r#type, always_ram) = (ScalarType::Int8, Some(true));
            let bytes = ScalarQuantizationConfig { r#type, quantile: None, always_ram };
            (dense.on_disk, dense.quantization_config) = (Some(true), Some(bytes.into()));
        }
        config.sparse_vectors.values_mut().for_each(|keywords| keywords.on_disk = Some(true));
        config.hnsw_config.m = 0;
        config.optimizers.max_segment_size = Some(LARGEST_PACK_KILOBYTES);
        // In kilobytes. When to pack is decided here, by the count.
        config.optimizers.indexing_threshold = Some(1);
        Ok(Some(config))
    }

    pub fn search_params() -> SearchParams {
        let (rescore, oversampling) = (Some(true), Some(OVERSAMPLING));
        let quantization = QuantizationSearchParams { ignore: false, rescore, oversampling };
        SearchParams { quantization: Some(quantization), ..Default::default() }
    }

    pub fn of(shard: &EdgeShard) -> Self {
        let info = shard.info();
        Self { unpacked: if info.segments_count > 1 { 0 } else { info.points_count } }
    }

    /// Nothing else may write meanwhile. Searches go on.
    pub fn count_in(&mut self, shard: &EdgeShard, vectors: usize) {
        self.unpacked += vectors;
        if vectors == 0 || self.unpacked < BETWEEN_PACKINGS {
            return;
        }
        self.unpacked = 0;
        if shard.info().points_count >= LARGE_FARM {
            // It needs room for a copy, and the write has succeeded without it.
            if let Err(error) = shard.optimize() {
                tracing::warn!("cannot pack {}: {error}", shard.path().display());
            }
            shard.flush();
            give_memory_back();
        }
    }
}

/// glibc would keep all that the unpacked index took.
fn give_memory_back() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[expect(unsafe_code)]
    // SAFETY: it takes a plain number, and frees only pages that hold nothing.
    unsafe {
        libc::malloc_trim(0);
    }
}

//! Which reranker the settings and the free memory come to.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Context;
use sha2::{Digest, Sha256};
use smartfarm_client::args::given;
use smartfarm_llama::load_reranker;
use smartfarm_models::{Generator, Reranker, adapt};

use super::Cache;
use super::hub::{GGUF, gguf_file};
use crate::args::{ModelArgs, Rerank};

pub const CROSS_ENCODER: &str = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1";
const READER_ADAPTER: &[u8] = include_bytes!("../../../answers/reader/adapter.safetensors");
/// It takes up to half of this.
const SPARE_BYTES: u64 = 800 << 20;

/// None if no cross-encoder is to be used.
pub async fn file(args: &ModelArgs, cache: &Cache) -> anyhow::Result<Option<PathBuf>> {
    let named = given(&args.rerank_model);
    let fetch = gguf_file(cache, named.unwrap_or(CROSS_ENCODER));
    match args.rerank {
        Rerank::CrossEncoder => fetch.await.map(Some),
        Rerank::Auto if named.is_some() => fetch.await.map(Some),
        Rerank::Auto => Ok(fetch
            .await
            .inspect_err(|error| eprintln!("note: passages will not be reranked ({error:#})"))
            .ok()),
        Rerank::Llm | Rerank::None => Ok(None),
    }
}

/// The default cross-encoder, adapted to tell an answer from what is only on its topic.
pub async fn reader_file(args: &ModelArgs, cache: &Cache) -> anyhow::Result<Option<PathBuf>> {
    let usual = ModelArgs {
        rerank_model: None,
        rerank: if args.rerank == Rerank::None { Rerank::None } else { Rerank::Auto },
        ..args.clone()
    };
    let Some(base) = file(&usual, cache).await? else { return Ok(None) };
    let entry = format!("models/reader-{}", hex::encode(&Sha256::digest(READER_ADAPTER)[..6]));
    let fill = async |folder: &Path| adapt(&base, READER_ADAPTER, &folder.join(GGUF));
    let note = |error: &anyhow::Error| {
        eprintln!("note: few questions will be answered without the reader ({error:#})")
    };
    Ok(cache.entry(&entry, fill).await.inspect_err(note).ok().map(|folder| folder.join(GGUF)))
}

pub async fn reader(args: &ModelArgs, cache: &Cache) -> anyhow::Result<Option<Arc<Reranker>>> {
    load(reader_file(args, cache).await?, args).await
}

/// Call it last, once the other models have taken their memory.
pub async fn reranker(
    args: &ModelArgs,
    llm: Option<Arc<Generator>>,
    cache: &Cache,
) -> anyhow::Result<Option<Arc<Reranker>>> {
    if args.rerank == Rerank::Llm {
        let llm = llm.context("--rerank llm needs an LLM: name one with --llm-model")?;
        return Ok(Some(Arc::new(Reranker::by_llm(llm))));
    }
    load(file(args, cache).await?, args).await
}

async fn load(file: Option<PathBuf>, args: &ModelArgs) -> anyhow::Result<Option<Arc<Reranker>>> {
    let Some(file) = file else { return Ok(None) };
    let spare_bytes = if args.rerank == Rerank::Auto { SPARE_BYTES } else { 0 };
    Ok(Some(Arc::new(load_reranker(&file, spare_bytes).await?)))
}

//! A system of its own, on free ports, for `bench` and `eval` to measure.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use smartfarm_client::terminal::stop_signal;
use smartfarm_client::{Content, Item, collect_items};
use smartfarm_host::args::{CacheArgs, LlmBackend, ModelArgs, UpArgs};
use smartfarm_host::setup::Cache;
use smartfarm_host::up::System;

use crate::Documents;

pub fn read_documents(paths: &[PathBuf]) -> anyhow::Result<Documents> {
    let (items, refused) = collect_items(paths);
    if let Some(first) = refused.first() {
        bail!("{}: {}", first.name, first.error);
    }
    with_bytes(items)
}

pub fn with_bytes(items: Vec<Item>) -> anyhow::Result<Documents> {
    let read = |item: Item| match item.content {
        Content::File(path) => Ok((item.name, std::fs::read(path)?)),
        Content::Bytes(bytes) => Ok((item.name, bytes)),
    };
    items.into_iter().map(read).collect()
}

/// For what asks no LLM, and so need not load one.
pub fn without_llm(models: ModelArgs) -> ModelArgs {
    ModelArgs { llm_backend: Some(LlmBackend::None), ..models }
}

pub async fn with_system<T>(
    data_dir: Option<&Path>,
    models: ModelArgs,
    cache: CacheArgs,
    measure: impl AsyncFnOnce(&System) -> anyhow::Result<T>,
) -> anyhow::Result<T> {
    // Not the system's temporary folder, which may be in memory, where fsync costs nothing.
    let scratch = Cache::new(&cache)?.scratch()?;
    let any_port = SocketAddr::from(([127, 0, 0, 1], 0));
    let up = UpArgs {
        data_dir: Some(data_dir.unwrap_or(scratch.path()).to_owned()),
        listen: any_port,
        nats_listen: Some(any_port),
        mqtt_listen: None,
        mqtt_rate_limit: None,
        // A benchmark times what the system can take.
        nats_rate_limit: Some(u32::MAX),
        sample: false,
        door: Default::default(),
        models,
        services: Default::default(),
        buckets: Default::default(),
        mqtt: Default::default(),
        link: Default::default(),
        cache,
    };
    let run = async {
        let system = System::start(&up, Default::default()).await?;
        let result = measure(&system).await;
        system.stop().await;
        result
    };
    stop_signal()?.run_until_cancelled(run).await.context("interrupted")?
}

//! `smartfarm bench`.

use anyhow::Context;
use smartfarm_client::terminal::{print, print_json};
use smartfarm_formats::CorpusRow;
use smartfarm_host::setup::{Cache, Models};
use smartfarm_host::up::System;
use smartfarm_language::decode_text;

use super::args::BenchArgs;
use super::trial::{read_documents, with_bytes, with_system, without_llm};
use crate::{Benchmark, Documents, Farm, ReadingsBenchmark, Table, benchmark_llm, benchmark_sizes};

pub async fn run(args: BenchArgs) -> anyhow::Result<()> {
    let documents = if args.paths.is_empty() {
        with_bytes(smartfarm_host::sample::items())
    } else {
        read_documents(&args.paths)
    }?;
    let table = if args.readings {
        readings(documents, &args).await?
    } else if args.workers {
        super::scaling::measure(&documents, &args).await?
    } else if args.llm {
        llm(documents, &args).await?
    } else if !args.passages.is_empty() {
        sizes(documents, &args).await?
    } else {
        return pipeline(documents, args).await;
    };
    if args.json { print_json(&table) } else { print(table) }
}

async fn pipeline(documents: Documents, args: BenchArgs) -> anyhow::Result<()> {
    let report = with_system(None, args.models, args.cache, async |system| {
        let (embedder, searches) = (system.embedder.clone(), args.searches as usize);
        Benchmark { embedder, farm: farm(system)?, searches }.run(documents, announce).await
    })
    .await?;
    if args.json { print_json(&report) } else { print(report) }
}

async fn readings(documents: Documents, args: &BenchArgs) -> anyhow::Result<Table> {
    with_system(None, without_llm(args.models.clone()), args.cache.clone(), async |system| {
        let (endpoints, farm) = (&system.endpoints, farm(system)?);
        farm.load(documents).await?;
        let mqtt = endpoints.mqtt.as_deref().context("there is no MQTT broker")?;
        ReadingsBenchmark::connect(farm, &endpoints.nats, mqtt).await?.run(announce).await
    })
    .await
}

async fn llm(documents: Documents, args: &BenchArgs) -> anyhow::Result<Table> {
    let file = Models::new(&args.models, None, None).llm_file(&Cache::new(&args.cache)?).await?;
    let file = file.context("there is no LLM in this process: name one with --llm-model")?;
    benchmark_llm(&file, args.models.llama_ctx_size, &texts(documents)?.join("\n")).await
}

async fn sizes(documents: Documents, args: &BenchArgs) -> anyhow::Result<Table> {
    let texts = texts(documents)?;
    with_system(None, args.models.clone(), args.cache.clone(), async |system| {
        system.embedder.make_up_passages();
        let searches = args.searches as usize;
        benchmark_sizes(&farm(system)?, &texts, &args.passages, searches, announce).await
    })
    .await
}

fn texts(documents: Documents) -> anyhow::Result<Vec<String>> {
    let text = |(name, bytes): (_, Vec<u8>)| {
        let text = decode_text(&bytes).with_context(|| {
            format!("{name} is not text or a row of a corpus, as this benchmark needs")
        })?;
        Ok(CorpusRow::parse(&text).map_or(text, |row| row.text))
    };
    documents.into_iter().map(text).collect()
}

fn farm(system: &System) -> anyhow::Result<Farm> {
    Ok(Farm { state: system.state.clone(), id: "bench".parse()? })
}

fn announce(step: &str) {
    eprintln!("{step}");
}

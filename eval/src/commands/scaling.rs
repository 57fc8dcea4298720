//! `smartfarm bench --workers`: the same queue of passages, worked off by more and more `embed` processes.

use std::io::Cursor;
use std::process::Stdio;
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use axum::{Json, Router, routing};
use clap::ValueEnum;
use serde_json::{Value, json};
use smartfarm_host::args::Profile;
use smartfarm_host::setup::Cache;
use smartfarm_host::up::{BareBus, DataFolder};
use smartfarm_schemas::StageName;
use smartfarm_schemas::log::Lane;
use smartfarm_state::{FarmState, Upload};
use tokio::process::{Child, Command};

use super::args::BenchArgs;
use crate::{Documents, Table};

const SERVER_DELAY: Duration = Duration::from_millis(250);
const BATCHES_A_WORKER: u64 = 150;
const POLL: Duration = Duration::from_millis(50);

pub async fn measure(documents: &Documents, args: &BenchArgs) -> anyhow::Result<Table> {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await?;
    let server = format!("http://{}", listener.local_addr()?);
    let routes = Router::new().route("/embeddings", routing::post(answer_after_a_delay));
    tokio::spawn(axum::serve(listener, routes).into_future());

    let profile = args.models.profile.unwrap_or(Profile::Small).to_possible_value();
    let local = vec!["--models", profile.as_ref().map_or("", |value| value.get_name())];
    let remote = vec!["--embed-base-url", &server, "--embed-model", "fixed-delay"];
    let mut table = Table::new(&["embedder", "workers", "batches a second", "times one"]);
    for (name, flags, many) in
        [("one thread each", local, 2), ("a server with a fixed delay", remote, 8)]
    {
        let mut alone = None;
        for workers in [1, many] {
            eprintln!("{name}: {workers}");
            let rate = rate(documents, &Cache::new(&args.cache)?, &flags, workers).await?;
            table.push(json!([name, workers, rate, rate / *alone.get_or_insert(rate)]));
        }
    }
    Ok(table)
}

async fn answer_after_a_delay(Json(request): Json<Value>) -> Json<Value> {
    tokio::time::sleep(SERVER_DELAY).await;
    let inputs = 0..request["input"].as_array().map_or(1, Vec::len);
    let data = inputs.map(|index| json!({"index": index, "embedding": vec![0.05; 384]}));
    Json(json!({"data": Vec::from_iter(data)}))
}

async fn rate(
    documents: &Documents,
    cache: &Cache,
    flags: &[&str],
    workers: usize,
) -> anyhow::Result<f64> {
    let scratch = cache.scratch()?;
    let nats = BareBus::start(cache, DataFolder::lock(Some(scratch.path())).await?).await?;
    let state = nats.state();
    // A process that may use one core starts one thread for its model.
    let spawn = |stage: &str, at: usize| {
        Command::new("taskset")
            .args(["--cpu-list", &(at % smartfarm_models::cores()).to_string()])
            .arg(std::env::current_exe()?)
            .args(["worker", stage, "--image-model", "none"])
            .args(flags)
            .env("NATS_URL", &nats.url)
            .env("SMARTFARM_CACHE_DIR", cache.path(""))
            .env("RUST_LOG", "error")
            .stdin(Stdio::null())
            .kill_on_drop(true)
            .spawn()
            .context("cannot start a worker with taskset")
    };

    let mut cutter = [spawn("partition", 0)?];
    for round in 0.. {
        if state.bus.backlog(StageName::Embed).await? >= BATCHES_A_WORKER * workers as u64 {
            break;
        }
        ensure!(
            round == 0 || state.bus.backlog(StageName::Embed).await? > 0,
            "there is nothing to measure"
        );
        for (name, bytes) in documents {
            let (farm, name) = (Default::default(), format!("{round}/{name}").parse()?);
            let upload = Upload { farm, name, lane: Lane::Bulk, bytes: Cursor::new(bytes) };
            state.inbox.submit(upload, &Default::default()).await?;
        }
        for stage in [StageName::Intake, StageName::Partition] {
            fall_to(&state, stage, 0, &mut cutter).await?;
        }
    }
    drop(cutter);

    // The start and the end, when some workers load their model or have nothing left, are not timed.
    let queued = state.bus.backlog(StageName::Embed).await?;
    let mut running = (0..workers).map(|at| spawn("embed", at)).collect::<Result<Vec<_>, _>>()?;
    let (first, started) = fall_to(&state, StageName::Embed, queued * 4 / 5, &mut running).await?;
    let (last, ended) = fall_to(&state, StageName::Embed, queued / 10, &mut running).await?;
    Ok((first - last) as f64 / (ended - started).as_secs_f64())
}

async fn fall_to(
    state: &FarmState,
    stage: StageName,
    most: u64,
    workers: &mut [Child],
) -> anyhow::Result<(u64, Instant)> {
    loop {
        // A worker that starts makes its consumer anew, which hides it for a moment.
        if let Some(backlog) =
            state.bus.backlog(stage).await.ok().filter(|backlog| *backlog <= most)
        {
            return Ok((backlog, Instant::now()));
        }
        for worker in workers.iter_mut() {
            ensure!(worker.try_wait()?.is_none(), "a worker has stopped");
        }
        tokio::time::sleep(POLL).await;
    }
}

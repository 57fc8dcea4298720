//! `smartfarm worker`: some of the stages, against servers that something else runs.

use crate::setup::transcriber;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, ensure};
use backon::{ConstantBuilder, Retryable};
use smartfarm_client::args::given;
use smartfarm_client::terminal::stop_signal;
use smartfarm_door_http::{Settings, WebApp};
use smartfarm_jetstream::BusError;
use smartfarm_schemas::StageName;
use smartfarm_schemas::log::EmbedderId;
use smartfarm_state::FarmState;
use smartfarm_stores::{Graph, QdrantServer};

use crate::args::{Rerank, Role, Service, WorkerArgs};
use crate::door::Door;
use crate::model_names::model_names;
use crate::pipeline::{Buckets, Parts, Pipeline, mqtt_settings};
use crate::setup::{
    Cache, Models, embedders, extractors, picture_embedder, reader, reranker, vision,
};
use crate::tls::Encryption;

pub async fn run(args: WorkerArgs, web_app: WebApp) -> anyhow::Result<()> {
    let stop = stop_signal()?;
    let Some(pipeline) = stop
        .run_until_cancelled(patiently(async || start(&args, web_app.clone()).await))
        .await
        .transpose()?
    else {
        return Ok(());
    };
    stop.cancelled().await;
    pipeline.drain().await;
    Ok(())
}

/// A cluster may be choosing a leader just now, or have a node whose disk is full.
pub async fn patiently<T>(start: impl AsyncFn() -> anyhow::Result<T>) -> anyhow::Result<T> {
    let say = |error: &anyhow::Error, _| tracing::warn!(%error, "starting again");
    (|| start()).retry(for_ever()).when(is_passing).notify(say).await
}

fn for_ever() -> ConstantBuilder {
    ConstantBuilder::new().with_delay(Duration::from_secs(2)).without_max_times()
}

fn is_passing(error: &anyhow::Error) -> bool {
    matches!(error.downcast_ref(), Some(BusError::Unavailable(_) | BusError::Full(_)))
}

async fn start(args: &WorkerArgs, web_app: WebApp) -> anyhow::Result<Pipeline> {
    let runs = |stage| args.roles.contains(&Role::Stage(stage));
    let stages: Vec<_> = StageName::ALL
        .into_iter()
        .filter(|stage| runs(*stage) || (*stage == StageName::Intake && runs(StageName::Partition)))
        .collect();
    let services = &args.services;
    let nats_url = given(&services.nats_url).context("a worker needs NATS_URL")?;
    let mut parts = Parts {
        buckets: Buckets::new(&args.buckets)?,
        feeds: args.feeds.clone(),
        ..Default::default()
    };
    ensure!(
        !runs(StageName::Bucket) || !parts.buckets.is_empty(),
        "the bucket door needs --bucket"
    );
    parts.mqtt = mqtt_settings(&args.mqtt, None)?;
    ensure!(!runs(StageName::Mqtt) || parts.mqtt.is_some(), "the mqtt door needs --mqtt-url");
    let mut qdrant_url = None;
    if runs(StageName::Index) || runs(StageName::Retrieve) {
        let missing = |name| {
            format!(
                "index and retrieve need {name} here: the embedded stores belong to `smartfarm up`"
            )
        };
        qdrant_url = Some(given(&services.qdrant_url).with_context(|| missing("QDRANT_URL"))?);
        parts.graph = Some(Arc::new(Graph::new(
            given(&services.falkordb_url).with_context(|| missing("FALKORDB_URL"))?,
        )?));
    }
    let is_door = args.roles.contains(&Role::Http);
    let door = match args.listen.or(is_door.then(|| ([127, 0, 0, 1], 8420).into())) {
        Some(address) => {
            let folder = Cache::new(&args.cache)?.path("tls");
            let encryption =
                Encryption::of(&args.door, &[(Service::Http, Some(address))], &folder)?;
            Some(Door::bind(address, &args.door, &encryption).await?)
        }
        None => None,
    };

    if is_door || runs(StageName::Mqtt) {
        parts.transcriber =
            transcriber(&args.models, &args.mqtt, &Cache::new(&args.cache)?).await?;
    }

    let state = connect(nats_url).await?;
    let needs_embedder =
        [StageName::Partition, StageName::Embed, StageName::Enrich, StageName::Retrieve]
            .into_iter()
            .any(runs);
    if needs_embedder || runs(StageName::Generate) {
        let cache = Cache::new(&args.cache)?;
        let (stored, profile) = embedders::stored(&state).await?;
        let mut models = Models::new(&args.models, profile, stored.as_ref());
        if needs_embedder {
            let embedder = models.embedder(&cache).await?;
            embedders::claim(&state, &embedder, &args.models, models.settled_profile()).await?;
            if runs(StageName::Retrieve) {
                parts.earlier_embedder =
                    embedders::answering(&state, &embedder, &args.models, &cache).await?;
            }
            parts.embedder = Some(embedder);
        }
        if runs(StageName::Embed) || runs(StageName::Retrieve) {
            parts.picture_embedder = picture_embedder(&args.models, &cache).await?;
        }
        if runs(StageName::Enrich) {
            parts.vision = vision(&args.models, &cache).await?;
            parts.extractors = extractors(&args.models, &cache).await?;
        }
        if runs(StageName::Generate)
            || (runs(StageName::Retrieve) && args.models.rerank == Rerank::Llm)
        {
            parts.llm = models.llm(&cache).await?.map(Arc::new);
            parts.llm_name = models.llm_name().map(str::to_owned);
        }
        if runs(StageName::Retrieve) {
            parts.reader = reader(&args.models, &cache).await?;
            parts.reranker = reranker(&args.models, parts.llm.clone(), &cache).await?;
        }
    }
    if let Some(url) = qdrant_url {
        parts.vectors = Some(Arc::new(QdrantServer::new(
            url,
            services.qdrant_api_key.clone(),
            claimed_embedder(&state).await?,
        )?));
    }

    state.settings.set_models(&model_names(&args.models, &parts, &stages)).await?;
    let (readiness, transcriber) = (parts.readiness(), parts.transcriber.clone());
    let pipeline = Pipeline::start(state.clone(), &stages, parts).await?;
    if let Some(door) = door {
        tracing::info!(address = door.url(), "listening");
        let routes =
            if is_door { smartfarm_door_http::api } else { smartfarm_door_http::monitoring };
        let routes = routes(state, Settings { web_app, transcriber, ..door.settings(readiness) });
        pipeline.serve(door, routes);
    }
    tracing::info!(
        stages = stages.iter().map(|stage| stage.as_str()).collect::<Vec<_>>().join(" "),
        "running"
    );
    Ok(pipeline)
}

/// Workers and servers start in any order.
pub async fn connect(url: &str) -> Result<FarmState, BusError> {
    (|| FarmState::connect(url))
        .retry(for_ever())
        .when(|error| matches!(error, BusError::Unavailable(_)))
        .notify(|error, _| tracing::warn!(%error, "waiting for NATS"))
        .await
}

/// `index` loads no model, so it learns the vectors' shape from a worker that does.
async fn claimed_embedder(state: &FarmState) -> Result<EmbedderId, BusError> {
    loop {
        if let Some(embedder) = state.embedders.answering().await? {
            return Ok(embedder);
        }
        tracing::info!("waiting for the first embed worker");
        tokio::time::sleep(Duration::from_secs(2)).await;
    }
}

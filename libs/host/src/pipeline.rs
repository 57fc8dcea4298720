//! Wires stages to the bus, the stores and the models. This is the only place that knows them all.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use axum::Router;
use futures::FutureExt;
use smartfarm_client::args::given;
use smartfarm_door_bucket::{Access, Bucket, Source};
use smartfarm_door_http::Check;
use smartfarm_door_mqtt::{Broker, Mqtt};
use smartfarm_formats::Window;
use smartfarm_jetstream::{Policy, Stage, Worker};
use smartfarm_language::analyser_fingerprint;
use smartfarm_models::{Embedder, Generator, PictureEmbedder, Reranker, Transcriber};
use smartfarm_schemas::StageName;
use smartfarm_schemas::ids::FarmId;
use smartfarm_state::FarmState;
use smartfarm_stores::{Graph, VIEW_FORMAT, VectorStore};
use smartfarm_worker_enrich::{Enrich, NamedModel};
use smartfarm_worker_extract::Extract;
use smartfarm_worker_partition::Parser;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::args::{BucketArgs, MqttArgs};
use crate::door::Door;
use crate::setup::EDGE_LLM;

const BROKER_PATIENCE: Duration = Duration::from_secs(20);

/// What a process has at hand. Each stage takes what it needs.
#[derive(Default)]
pub struct Parts {
    pub embedder: Option<Embedder>,
    /// It answers until `embedder` has been through the documents.
    pub earlier_embedder: Option<Embedder>,
    pub picture_embedder: Option<PictureEmbedder>,
    pub llm: Option<Arc<Generator>>,
    pub llm_name: Option<String>,
    pub reranker: Option<Arc<Reranker>>,
    pub reader: Option<Arc<Reranker>>,
    pub vision: Option<NamedModel>,
    pub extractors: Vec<NamedModel>,
    pub buckets: Buckets,
    pub feeds: Vec<FarmId>,
    pub followed: Option<FarmId>,
    pub mqtt: Option<smartfarm_door_mqtt::Settings>,
    pub transcriber: Option<Transcriber>,
    pub vectors: Option<Arc<dyn VectorStore>>,
    pub graph: Option<Arc<Graph>>,
}

/// What the `bucket` door follows.
#[derive(Default)]
pub struct Buckets {
    sources: Arc<[Source]>,
    interval: Duration,
}

impl Buckets {
    pub fn new(args: &BucketArgs) -> anyhow::Result<Self> {
        let access = Access {
            endpoint: given(&args.s3_endpoint),
            region: given(&args.s3_region),
            key_id: given(&args.s3_access_key_id),
            secret: given(&args.s3_secret_access_key),
            session_token: given(&args.s3_session_token),
        };
        let open = |text: &String| {
            text.parse()
                .and_then(|location| Source::new(location, &access))
                .with_context(|| format!("cannot follow {text}"))
        };
        let sources = args
            .buckets
            .iter()
            .filter(|text| !text.is_empty())
            .map(open)
            .collect::<Result<_, _>>()?;
        Ok(Self { sources, interval: Duration::from_secs(args.bucket_interval) })
    }

    pub fn is_empty(&self) -> bool {
        self.sources.is_empty()
    }
}

/// None if there is no broker, neither the farm's own nor an `embedded` one.
pub fn mqtt_settings(
    args: &MqttArgs,
    embedded: Option<Broker>,
) -> anyhow::Result<Option<smartfarm_door_mqtt::Settings>> {
    let credentials = given(&args.mqtt_username)
        .map(|name| (name.to_owned(), args.mqtt_password.clone().unwrap_or_default()));
    let id = given(&args.mqtt_client_id).unwrap_or("smartfarm");
    let own = |url| Broker::new(url, id, credentials, args.mqtt_ca_file.as_deref());
    let Some(broker) = given(&args.mqtt_url).map(own).transpose()?.or(embedded) else {
        return Ok(None);
    };
    Ok(Some(smartfarm_door_mqtt::Settings {
        broker,
        followed: args.mqtt_follow.clone(),
        hermes_farm: args.hermes_farm.clone().unwrap_or_default(),
    }))
}

/// The stages and the door of this process.
pub struct Pipeline {
    state: FarmState,
    stages: Tasks,
    door: Tasks,
}

#[derive(Default)]
struct Tasks {
    tracker: TaskTracker,
    stop: CancellationToken,
}

/// A start that fails halfway leaves no stage running.
impl Drop for Tasks {
    fn drop(&mut self) {
        self.stop.cancel();
    }
}

impl Tasks {
    async fn finish(&self) {
        self.stop.cancel();
        self.tracker.close();
        self.tracker.wait().await;
    }
}

impl Pipeline {
    pub async fn start(
        state: FarmState,
        stages: &[StageName],
        mut parts: Parts,
    ) -> anyhow::Result<Self> {
        let pipeline =
            Self { state: state.clone(), stages: Tasks::default(), door: Tasks::default() };
        let embedder = || parts.embedder.clone().context("this stage needs an embedder");
        let vectors = || parts.vectors.clone().context("this stage needs Qdrant");
        let graph = || parts.graph.clone().context("this stage needs FalkorDB");
        for stage in stages {
            let state = state.clone();
            match stage {
                StageName::Bucket => {
                    let door = Bucket { state, sources: parts.buckets.sources.clone() };
                    let Tasks { tracker, stop } = &pipeline.stages;
                    tracker.spawn(door.clone().list_until(parts.buckets.interval, stop.clone()));
                    pipeline.spawn(door);
                }
                StageName::Enrich => {
                    let enrich = Enrich {
                        state: state.clone(),
                        embedder: embedder()?,
                        vision: parts.vision.take(),
                        extractors: std::mem::take(&mut parts.extractors),
                    };
                    state.settings.rewind_if_changed(*stage, &enrich.recipe()).await?;
                    pipeline.spawn(enrich);
                }
                StageName::Intake => {
                    state.inbox.resume_versions().await?;
                    state.uploads.create_bucket(&FarmId::default()).await?;
                    pipeline.spawn(smartfarm_worker_intake::Intake::new(state));
                }
                StageName::Partition => pipeline.spawn(smartfarm_worker_partition::Partition {
                    state,
                    parser: parser()?,
                    window: window(embedder()?),
                }),
                StageName::Embed => {
                    let (embedder, picture_embedder) =
                        (embedder()?, parts.picture_embedder.clone());
                    let embed = smartfarm_worker_embed::Embed { state, embedder, picture_embedder };
                    embed.state.settings.rewind_if_changed(*stage, &embed.recipe()).await?;
                    pipeline.spawn(embed);
                }
                StageName::Extract => {
                    state.settings.rewind_if_changed(*stage, &Extract::recipe()).await?;
                    pipeline.spawn(Extract { state });
                }
                StageName::Index => {
                    state.settings.rewind_if_changed(*stage, &view_recipe()).await?;
                    let index = smartfarm_worker_index::Index::new(state, vectors()?, graph()?);
                    let Tasks { tracker, stop } = &pipeline.stages;
                    tracker.spawn(index.clone().sweep_until(stop.clone()));
                    tracker.spawn(index.clone().patrol_until(stop.clone()));
                    pipeline.spawn(index);
                }
                StageName::Retrieve => {
                    let models = smartfarm_worker_retrieve::Models {
                        embedders: parts
                            .earlier_embedder
                            .take()
                            .into_iter()
                            .chain([embedder()?])
                            .collect(),
                        picture_embedder: parts.picture_embedder.clone(),
                        reranker: parts.reranker.take(),
                        reader: parts.reader.take(),
                        llm: parts.llm.clone(),
                    };
                    let retrieve = smartfarm_worker_retrieve::Retrieve::new(
                        state,
                        models,
                        vectors()?,
                        graph()?,
                    )
                    .await;
                    let Tasks { tracker, stop } = &pipeline.stages;
                    tracker.spawn(
                        stop.clone().run_until_cancelled_owned(retrieve.clone().follow_manuals()),
                    );
                    pipeline.spawn(retrieve);
                }
                StageName::Measure => {
                    let measure = smartfarm_worker_measure::Measure::new(state);
                    let Tasks { tracker, stop } = &pipeline.stages;
                    tracker
                        .spawn(stop.clone().run_until_cancelled_owned(measure.clone().keep_tidy()));
                    pipeline.spawn(measure);
                }
                StageName::Advise => {
                    let advise = smartfarm_worker_advise::Advise::new(state);
                    pipeline
                        .stages
                        .tracker
                        .spawn(advise.clone().patrol_until(pipeline.stages.stop.clone()));
                    pipeline.spawn(advise);
                }
                StageName::Notify => {
                    let notify = smartfarm_worker_notify::Notify { state };
                    let Tasks { tracker, stop } = &pipeline.stages;
                    tracker.spawn(notify.clone().dispatch_until(stop.clone()));
                    pipeline.spawn(notify);
                }
                StageName::Mqtt => {
                    let Some(settings) = parts.mqtt.take() else { continue };
                    let door = Mqtt::start(
                        state,
                        settings,
                        parts.transcriber.clone(),
                        &pipeline.stages.tracker,
                        &pipeline.stages.stop,
                    );
                    if tokio::time::timeout(BROKER_PATIENCE, door.subscribed()).await.is_err() {
                        eprintln!(
                            "note: going on without the MQTT broker, which will be used once it answers"
                        );
                    }
                    pipeline.spawn(door);
                }
                StageName::Generate => pipeline.spawn(smartfarm_worker_generate::Generate::new(
                    parts.llm.clone(),
                    parts.llm_name.as_deref() == Some(EDGE_LLM),
                )),
            }
        }
        let Tasks { tracker, stop } = &pipeline.stages;
        for farm in parts.feeds {
            let publishing = smartfarm_state::transfer::publish(state.clone(), farm);
            tracker.spawn(stop.clone().run_until_cancelled_owned(publishing));
        }
        if let Some(farm) = parts.followed {
            let following = smartfarm_state::transfer::follow(state, farm);
            tracker.spawn(stop.clone().run_until_cancelled_owned(following));
        }
        Ok(pipeline)
    }

    fn spawn(&self, stage: impl Stage) {
        let (state, stop) = (self.state.clone(), self.stages.stop.clone());
        let worker = Worker::new(stage, state.bus.clone(), state, Policy::default(), stop);
        self.stages.tracker.spawn(worker.run());
    }

    pub fn serve(&self, door: Door, routes: Router) {
        self.door.tracker.spawn(door.serve(routes, self.door.stop.clone()));
    }

    /// The door closes first, so that the questions which it has taken are still answered.
    pub async fn drain(&self) {
        tokio::time::timeout(Duration::from_secs(5), self.door.finish()).await.ok();
        self.stages.finish().await;
    }
}

impl Parts {
    pub fn readiness(&self) -> Check {
        let (vectors, graph) = (self.vectors.clone(), self.graph.clone());
        Arc::new(move || {
            let (vectors, graph) = (vectors.clone(), graph.clone());
            let check = async move {
                if let Some(graph) = graph {
                    graph.ping().await.map_err(|error| error.to_string())?;
                }
                if let Some(vectors) = vectors {
                    vectors.count(&FarmId::default()).await.map_err(|error| error.to_string())?;
                }
                Ok(())
            };
            tokio::time::timeout(Duration::from_secs(3), check)
                .map(|result| result.unwrap_or_else(|_| Err("a store does not answer".into())))
                .boxed()
        })
    }
}

/// Differs between releases whose views cannot be mixed.
pub fn view_recipe() -> String {
    format!("{VIEW_FORMAT} {}", analyser_fingerprint())
}

pub fn parser() -> anyhow::Result<Parser> {
    // This name stays valid when an upgrade replaces the binary under a running system.
    let running = PathBuf::from(format!("/proc/{}/exe", std::process::id()));
    let program = if running.exists() { running } else { std::env::current_exe()? };
    Ok(Parser { program, arguments: vec!["parse-child".into()] })
}

fn window(embedder: Embedder) -> Window {
    Window {
        tokens: embedder.passage_tokens(),
        count_tokens: Arc::new(move |text| embedder.count_tokens(text)),
    }
}

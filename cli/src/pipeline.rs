//! Wires stages to the bus, the stores and the models. This is the only place that knows them all.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use axum::Router;
use futures::FutureExt;
use smartfarm_http::Readiness;
use smartfarm_jetstream::{Bus, Policy, Stage, Worker};
use smartfarm_models::{Embedder, Generator};
use smartfarm_partition::{Parser, Window};
use smartfarm_schemas::StageName;
use smartfarm_stores::{Graph, VectorStore};
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

/// What a process has at hand. Each stage takes what it needs.
#[derive(Default)]
pub struct Parts {
    pub embedder: Option<Embedder>,
    pub llm: Option<Generator>,
    pub vectors: Option<Arc<dyn VectorStore>>,
    pub graph: Option<Arc<Graph>>,
}

/// The stages and the door of this process.
pub struct Pipeline {
    bus: Bus,
    stages: Tasks,
    door: Tasks,
}

#[derive(Default)]
struct Tasks {
    tracker: TaskTracker,
    stop: CancellationToken,
}

impl Tasks {
    async fn finish(&self) {
        self.stop.cancel();
        self.tracker.close();
        self.tracker.wait().await;
    }
}

impl Pipeline {
    pub async fn start(bus: Bus, stages: &[StageName], mut parts: Parts) -> anyhow::Result<Self> {
        let pipeline = Self { bus: bus.clone(), stages: Tasks::default(), door: Tasks::default() };
        let embedder = || parts.embedder.clone().context("this stage needs an embedder");
        let vectors = || parts.vectors.clone().context("this stage needs Qdrant");
        let graph = || parts.graph.clone().context("this stage needs FalkorDB");
        for stage in stages {
            let bus = bus.clone();
            match stage {
                StageName::Intake => {
                    bus.resume_versions().await?;
                    bus.create_upload_bucket(&"default".parse()?).await?;
                    pipeline.spawn(smartfarm_intake::Intake::new(bus));
                }
                StageName::Partition => pipeline.spawn(smartfarm_partition::Partition {
                    bus,
                    parser: parser()?,
                    window: window(embedder()?),
                }),
                StageName::Embed => {
                    pipeline.spawn(smartfarm_embed::Embed { bus, embedder: embedder()? })
                }
                StageName::Extract => pipeline.spawn(smartfarm_extract::Extract { bus }),
                StageName::Index => {
                    let embedder = bus.embedder().await?.context("no embedder is known")?;
                    let index = smartfarm_index::Index {
                        bus,
                        vectors: vectors()?,
                        graph: graph()?,
                        embedder,
                    };
                    pipeline
                        .stages
                        .tracker
                        .spawn(index.clone().sweep_until(pipeline.stages.stop.clone()));
                    pipeline.spawn(index);
                }
                StageName::Retrieve => pipeline.spawn(
                    smartfarm_retrieve::Retrieve::new(bus, embedder()?, vectors()?, graph()?).await,
                ),
                StageName::Generate => {
                    pipeline.spawn(smartfarm_generate::Generate { llm: parts.llm.take() })
                }
            }
        }
        Ok(pipeline)
    }

    fn spawn(&self, stage: impl Stage) {
        self.stages.tracker.spawn(Worker::run(
            stage,
            self.bus.clone(),
            Policy::default(),
            self.stages.stop.clone(),
        ));
    }

    pub fn serve(&self, listener: TcpListener, routes: Router) {
        use axum::serve::ListenerExt;
        // Otherwise each small event of a stream would wait for the last one's acknowledgement.
        let listener = listener.tap_io(|connection| drop(connection.set_nodelay(true)));
        let server = axum::serve(listener, routes)
            .with_graceful_shutdown(self.door.stop.clone().cancelled_owned());
        self.door.tracker.spawn(server.into_future());
    }

    /// The door closes first, so that the questions which it has taken are still answered.
    pub async fn drain(&self) {
        tokio::time::timeout(Duration::from_secs(5), self.door.finish()).await.ok();
        self.stages.finish().await;
    }
}

impl Parts {
    pub fn readiness(&self) -> Readiness {
        let (vectors, graph) = (self.vectors.clone(), self.graph.clone());
        Arc::new(move || {
            let (vectors, graph) = (vectors.clone(), graph.clone());
            let check = async move {
                if let Some(graph) = graph {
                    graph.ping().await.map_err(|error| error.to_string())?;
                }
                if let (Some(vectors), Ok(farm)) = (vectors, "default".parse()) {
                    vectors.count(&farm).await.map_err(|error| error.to_string())?;
                }
                Ok(())
            };
            tokio::time::timeout(Duration::from_secs(3), check)
                .map(|result| result.unwrap_or_else(|_| Err("a store does not answer".into())))
                .boxed()
        })
    }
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

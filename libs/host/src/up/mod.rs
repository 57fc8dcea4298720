//! `smartfarm up`: every stage and the door in this process, with NATS and FalkorDB as its children.

mod accepting;
mod accounts;
mod bare;
mod falkordb;
mod folder;
mod link;
mod listeners;
mod mqtt_relay;
mod nats;
mod nats_relay;
mod pace;
mod scrub;
mod supervisor;
mod views;

use crate::setup::transcriber;
use std::sync::Arc;
use std::time::Duration;

pub use bare::{BareBus, running_state};
pub use folder::DataFolder;
use folder::Endpoints;
use link::Link;
use listeners::Listeners;
use nats::Nats;
use smartfarm_client::args::given;
use smartfarm_client::terminal::{print, spinner, stop_signal};
use smartfarm_door_http::WebApp;
use smartfarm_models::Embedder;
use smartfarm_schemas::StageName;
use smartfarm_state::{Deleted, FarmState};
use smartfarm_worker_index::Index;
use views::Views;

use crate::args::{Service, UpArgs};
use crate::door::Door;
use crate::model_names::model_names;
use crate::pipeline::{Buckets, Parts, Pipeline, mqtt_settings};
use crate::setup::{
    Cache, Models, embedders, extractors, picture_embedder, reader, reranker, vision,
};
use crate::tls::Encryption;

pub async fn run(args: UpArgs, web_app: WebApp) -> anyhow::Result<()> {
    let stop = stop_signal()?;
    // Only a cluster of the user's own is waited for: trouble with the embedded server will not pass.
    let start = async {
        match given(&args.services.nats_url) {
            Some(_) => {
                crate::worker::patiently(async || System::start(&args, web_app.clone()).await).await
            }
            None => System::start(&args, web_app.clone()).await,
        }
    };
    let Some(system) = stop.run_until_cancelled(start).await.transpose()? else {
        return Ok(());
    };
    let serve = async {
        if args.sample {
            tokio::spawn(
                crate::sample::demonstrate(&system.endpoints.http, &system.owner_key).await?,
            );
        }
        // Nobody reading our output is no reason to stop serving.
        print(format_args!(
            "smartfarm is ready at {} (NATS: {}). Ctrl-C stops it.",
            system.endpoints.http, system.endpoints.nats
        ))
        .ok();
        std::future::pending::<anyhow::Result<()>>().await
    };
    let result = stop.run_until_cancelled(serve).await;
    system.stop().await;
    result.unwrap_or(Ok(()))
}

/// Its parts are dropped in this order: the folder's lock goes last.
pub struct System {
    pub state: FarmState,
    pub embedder: Embedder,
    pub endpoints: Endpoints,
    owner_key: String,
    pipeline: Pipeline,
    _views: Views,
    _nats: Option<Nats>,
    folder: DataFolder,
}

impl System {
    pub async fn start(args: &UpArgs, web_app: WebApp) -> anyhow::Result<Self> {
        let buckets = Buckets::new(&args.buckets)?;
        // A wrong setting is told before anything is started.
        mqtt_settings(&args.mqtt, None)?;
        let listeners = [
            (Service::Http, Some(args.listen)),
            (Service::Nats, args.nats_listen),
            (Service::Mqtt, args.mqtt_listen),
            (Service::Leaf, args.link.leaf_listen),
        ];
        let root = DataFolder::root(args.data_dir.as_deref())?;
        let (tls, link) =
            (Encryption::of(&args.door, &listeners, &root.join("tls"))?, Link::new(&args.link)?);
        let followed = link.upstream.as_ref().map(|(farm, _)| farm.clone());
        anyhow::ensure!(
            given(&args.services.nats_url).is_none()
                || (link.listen.is_none() && followed.is_none()),
            "--leaf-listen and --follow set up the embedded NATS server, and so do not go with --nats-url"
        );
        let folder = DataFolder::lock(args.data_dir.as_deref()).await?;
        let door = Door::bind(args.listen, &args.door, &tls).await?;
        let mut endpoints = Endpoints { http: door.url(), nats: String::new(), mqtt: None };

        // The models load on one core, which leaves another for this.
        smartfarm_worker_retrieve::Retrieve::prepare();
        let cache = Cache::new(&args.cache)?;
        let (mut nats, state) = match given(&args.services.nats_url) {
            Some(url) => {
                endpoints.nats = without_credentials(url);
                (None, crate::worker::connect(url).await?)
            }
            None => {
                let listeners = Listeners::of(args, link)?;
                let nats = Nats::start(&cache, &folder, listeners, &tls, &mut endpoints).await?;
                for what in [Deleted::Zone, Deleted::Document] {
                    if let Err(cause) = nats.scrubbing(what, !folder.was_abandoned)().await {
                        tracing::warn!(cause, "bytes of what was deleted stay on the disk for now");
                    }
                }
                let state = nats.state.clone();
                (Some(nats), state)
            }
        };
        endpoints.mqtt = given(&args.mqtt.mqtt_url).map(without_credentials).or(endpoints.mqtt);

        let (stored, _) = embedders::stored(&state).await?;
        let mut models = Models::new(&args.models, folder.profile()?, stored.as_ref());
        let (profile, embedder) = (models.profile(&cache).await, models.embedder(&cache).await?);
        let (llm, vision) =
            (models.llm(&cache).await?.map(Arc::new), vision(&args.models, &cache).await?);
        let extractors = extractors(&args.models, &cache).await?;
        let picture_embedder = picture_embedder(&args.models, &cache).await?;
        let reader = reader(&args.models, &cache).await?;
        let reranker = reranker(&args.models, llm.clone(), &cache).await?;
        embedders::claim(&state, &embedder, &args.models, Some(profile)).await?;
        folder.remember_profile(profile)?;

        let views = Views::open(&cache, &folder, &args.services, &state, embedder.id()).await?;
        let parts = Parts {
            embedder: Some(embedder.clone()),
            earlier_embedder: embedders::answering(&state, &embedder, &args.models, &cache).await?,
            feeds: args.link.feeds.clone(),
            followed,
            picture_embedder,
            transcriber: transcriber(&args.models, &args.mqtt, &cache).await?,
            llm,
            llm_name: models.llm_name().map(str::to_owned),
            reranker,
            reader,
            vision,
            extractors,
            buckets,
            mqtt: mqtt_settings(&args.mqtt, nats.as_mut().and_then(|nats| nats.broker.take()))?,
            vectors: Some(views.vectors.clone()),
            graph: Some(views.graph.clone()),
        };
        let settings = smartfarm_door_http::Settings {
            apply_tokens: nats.as_ref().map(|nats| nats.apply_tokens.clone()),
            scrub_zones: nats.as_ref().map(|nats| nats.scrubbing(Deleted::Zone, false)),
            web_app,
            transcriber: parts.transcriber.clone(),
            ..door.settings(parts.readiness())
        };
        let routes = smartfarm_door_http::api(state.clone(), settings);
        state.settings.set_models(&model_names(&args.models, &parts, &StageName::ALL)).await?;
        state.bus.watch_disk(folder.path(""));
        let pipeline = Pipeline::start(state.clone(), &StageName::ALL, parts).await?;
        // Half an index would answer as if the other half did not exist.
        if views.are_rebuilding && state.bus.backlog(StageName::Index).await? > 0 {
            let _spinner = spinner("rebuilding the indexes from the log");
            while state.bus.backlog(StageName::Index).await? > 0 {
                state.bus.require_room(0)?;
                tokio::time::sleep(Duration::from_millis(200)).await;
            }
        }
        // While the embedder is being changed, the new collections are rightly incomplete.
        if state.embedders.get().await?.next.is_none() {
            let index = Index::new(state.clone(), views.vectors.clone(), views.graph.clone());
            if let Err(error) = index.audit_all().await {
                tracing::warn!(%error, "the stores are not yet compared with the log");
            }
        }
        views.mark_whole()?;
        let owner_key = door.owner.key.clone();
        pipeline.serve(door, routes);
        folder.announce(&endpoints)?;
        Ok(Self {
            state,
            embedder,
            endpoints,
            owner_key,
            pipeline,
            _views: views,
            _nats: nats,
            folder,
        })
    }

    pub async fn stop(self) {
        self.folder.withdraw_endpoints();
        self.pipeline.drain().await;
    }
}

fn without_credentials(url: &str) -> String {
    match (url.split_once("://"), url.rsplit_once('@')) {
        (Some((scheme, _)), Some((_, address))) => format!("{scheme}://{address}"),
        (None, Some((_, address))) => address.to_owned(),
        _ => url.to_owned(),
    }
}

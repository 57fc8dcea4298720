//! Fetches servers and models into the cache folder. Once they are there, nothing here uses the network.

mod cache;
mod download;
pub mod embedders;
mod extra_models;
mod hub;
mod models;
mod packages;
mod reranker;
mod servers;
mod speech;

pub use cache::Cache;
pub use extra_models::{IMAGE_MODEL, extractors, picture_embedder, vision};
pub use models::{EDGE_LLM, Models};
pub use reranker::{CROSS_ENCODER, reader, reranker};
use serde_json::json;
pub use servers::{Redis, falkordb_module, nats_server, redis_server};
use smartfarm_client::terminal::{print, print_json};
pub use speech::transcriber;

use crate::args::SetupArgs;

pub async fn run(args: SetupArgs) -> anyhow::Result<()> {
    let cache = Cache::new(&args.cache)?;
    let mut models = Models::new(&args.models, None, None);
    let (vision, projector) = extra_models::vision_files(&args.models, &cache).await?.unzip();
    let paths = json!({
        "nats_server": nats_server(&cache).await?,
        "redis_server": redis_server(&cache).await?.program,
        "falkordb_module": falkordb_module(&cache).await?,
        "embedder": models.embedder_file(&cache).await?,
        "llm": models.llm_file(&cache).await?,
        "reranker": reranker::file(&args.models, &cache).await?,
        "reader": reranker::reader_file(&args.models, &cache).await?,
        "image_model": extra_models::image_model_folder(&args.models, &cache).await,
        "speech_model": speech::speech_model_folder(&args.models, &cache).await?,
        "vision": vision,
        "vision_projector": projector,
    });
    if args.json {
        return print_json(&paths);
    }
    let mut found = paths
        .as_object()
        .into_iter()
        .flatten()
        .filter_map(|(name, path)| Some((name, path.as_str()?)));
    found.try_for_each(|(name, path)| print(format_args!("{name:16} {path}")))
}

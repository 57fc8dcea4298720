//! The model that writes down spoken questions.

use std::path::{Path, PathBuf};

use anyhow::Context;
use smartfarm_client::args::given;
use smartfarm_models::{Endpoint, Transcriber};

use super::Cache;
use super::hub::safetensors_folder;
use crate::args::{ModelArgs, MqttArgs};

const SPEECH_MODEL: &str = "openai/whisper-small";

/// A box that is offline and never fetched the usual one goes on without.
pub async fn speech_model_folder(
    args: &ModelArgs,
    cache: &Cache,
) -> anyhow::Result<Option<PathBuf>> {
    let note = |error: &anyhow::Error| {
        eprintln!(
            "note: spoken questions will not be understood until a start that finds their model ({error:#})"
        )
    };
    Ok(match given(&args.speech_model) {
        Some("none") => None,
        Some(folder) if Path::new(folder).is_dir() => Some(folder.into()),
        Some(name) => Some(safetensors_folder(cache, name).await?),
        None => safetensors_folder(cache, SPEECH_MODEL).await.inspect_err(note).ok(),
    })
}

pub async fn transcriber(
    args: &ModelArgs,
    server: &MqttArgs,
    cache: &Cache,
) -> anyhow::Result<Option<Transcriber>> {
    if let Some(base_url) = given(&server.transcribe_base_url) {
        let key = given(&server.transcribe_api_key).map(str::to_owned);
        let model = given(&server.transcribe_model).unwrap_or("whisper-1").to_owned();
        return Ok(Some(Transcriber::remote(Endpoint::new(base_url, key, model)?)));
    }
    let open = |folder: PathBuf| Transcriber::open(&folder).context("cannot use the speech model");
    speech_model_folder(args, cache).await?.map(open).transpose()
}

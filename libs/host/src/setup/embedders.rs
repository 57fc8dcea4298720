//! Claims this process's embedder, and loads the one that answers while it is being replaced.

use serde::{Deserialize, Serialize};
use smartfarm_models::{Embedder, Pooling};
use smartfarm_schemas::log::{EmbedderId, SIMILARITY_EMBEDDER};
use smartfarm_state::FarmState;

use super::{Cache, Models};
use crate::args::{ModelArgs, Profile};

/// How an embedder is loaded, but for its key.
#[derive(Serialize, Deserialize)]
struct Settings {
    profile: Option<Profile>,
    model: Option<String>,
    base_url: Option<String>,
    query_prefix: Option<String>,
    passage_prefix: Option<String>,
    window: Option<u32>,
    pooling: Option<Pooling>,
}

/// The embedder that the stored data is made with, and the profile that it came with. None in a new system.
pub async fn stored(state: &FarmState) -> anyhow::Result<(Option<EmbedderId>, Option<Profile>)> {
    if state.embedders.answering().await?.is_none() {
        return Ok((None, None));
    }
    let id = state.embedders.get().await?.wanted().clone();
    let settings = serde_json::from_value::<Settings>(state.embedders.settings_of(&id).await?);
    let usual = (id.model == SIMILARITY_EMBEDDER).then_some(Profile::Small);
    Ok((Some(id), settings.ok().and_then(|settings| settings.profile).or(usual)))
}

pub async fn claim(
    state: &FarmState,
    own: &Embedder,
    args: &ModelArgs,
    profile: Option<Profile>,
) -> anyhow::Result<()> {
    let settings = Settings {
        profile,
        model: args.embed_model.clone(),
        // An address with a password in it is not stored.
        base_url: args.embed_base_url.clone().filter(|url| !url.contains('@')),
        query_prefix: args.embed_query_prefix.clone(),
        passage_prefix: args.embed_passage_prefix.clone(),
        window: args.embed_window,
        pooling: args.embed_pooling,
    };
    Ok(state
        .embedders
        .claim(own.id(), &serde_json::to_value(settings)?, args.change_embedder)
        .await?)
}

/// None if that is `own`, or if it cannot be had.
pub async fn answering(
    state: &FarmState,
    own: &Embedder,
    args: &ModelArgs,
    cache: &Cache,
) -> anyhow::Result<Option<Embedder>> {
    let id = state.embedders.get().await?.answering;
    if id == *own.id() {
        return Ok(None);
    }
    let stored = state.embedders.settings_of(&id).await?;
    let load = async {
        let Settings { profile, model, base_url, query_prefix, passage_prefix, window, pooling } =
            serde_json::from_value(stored)?;
        let earlier = ModelArgs {
            profile,
            embed_api_key: args.embed_api_key.clone().filter(|_| base_url == args.embed_base_url),
            embed_model: model,
            embed_base_url: base_url,
            embed_query_prefix: query_prefix,
            embed_passage_prefix: passage_prefix,
            embed_window: window,
            embed_pooling: pooling,
            change_embedder: false,
            ..args.clone()
        };
        let embedder = Models::new(&earlier, None, Some(&id)).embedder(cache).await?;
        anyhow::ensure!(*embedder.id() == id, "its file has changed");
        Ok(embedder)
    };
    let note = |error: &anyhow::Error| {
        eprintln!(
            "note: {} cannot be loaded ({error:#}), so questions go without the dense channel until the new vectors are done",
            id.model
        )
    };
    Ok(load.await.inspect_err(note).ok())
}

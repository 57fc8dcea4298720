//! What the models of this process are called, for the farm's status.

use smartfarm_client::args::given;
use smartfarm_schemas::StageName;

use crate::args::{ModelArgs, Rerank};
use crate::pipeline::Parts;
use crate::setup::{CROSS_ENCODER, IMAGE_MODEL};

/// For each role of these stages: its model, if it has one.
pub fn model_names(
    args: &ModelArgs,
    parts: &Parts,
    stages: &[StageName],
) -> Vec<(&'static str, Option<String>)> {
    let llm = parts.llm_name.as_deref().unwrap_or_default();
    let reranker = if args.rerank == Rerank::Llm {
        llm
    } else {
        given(&args.rerank_model).unwrap_or(CROSS_ENCODER)
    };
    let roles = [
        (StageName::Embed, "embed", parts.embedder.as_ref().map(|own| own.id().model.as_str())),
        (StageName::Embed, "image", parts.picture_embedder.as_ref().map(|_| IMAGE_MODEL)),
        (StageName::Retrieve, "rerank", parts.reranker.as_ref().map(|_| reranker)),
        (StageName::Generate, "generate", parts.llm.as_ref().map(|_| llm)),
        (StageName::Enrich, "extract", parts.extractors.first().map(|own| own.name.as_str())),
        (StageName::Enrich, "vision", parts.vision.as_ref().map(|own| own.name.as_str())),
    ];
    // The folders of this machine are no reader's business.
    let short =
        |name: &str| name.rsplit('/').find(|part| !part.is_empty()).unwrap_or(name).to_owned();
    let own = roles.into_iter().filter(|(stage, ..)| stages.contains(stage));
    own.map(|(_, role, name)| (role, name.map(short))).collect()
}

//! Which embedder and LLM the settings and the profile come to.

use std::path::PathBuf;

use anyhow::Context;
use smartfarm_client::args::given;
use smartfarm_llama::{load_embedder, load_generator};
use smartfarm_models::{Embedder, EmbedderSpec, Endpoint, Generator, Pooling, Priority};
use smartfarm_schemas::log::{EmbedderId, SIMILARITY_EMBEDDER};

use super::Cache;
use super::hub::gguf_file;
use crate::args::{LlmBackend, ModelArgs, Profile};

const EMBEDDER: &str = "ibm-granite/granite-embedding-107m-multilingual";
pub const EDGE_LLM: &str = "ibm-granite/granite-3.3-2b-instruct";
const QWEN_EMBEDDER: &str = "Qwen/Qwen3-Embedding-0.6B-GGUF/Qwen3-Embedding-0.6B-Q8_0.gguf";
const QWEN_QUERY_PREFIX: &str =
    "Instruct: Given a grower's question, retrieve the manual passages that answer it\nQuery:";

/// Ollama writes it `qwen3-embedding:0.6b`.
fn is_qwen_embedder(name: &str) -> bool {
    name.to_lowercase().replace(['-', '_'], "").contains("qwen3embed")
}
const QWEN_LLM: &str = "Qwen/Qwen3-4B-GGUF/Qwen3-4B-Q4_K_M.gguf";

impl Profile {
    fn llm(self) -> Option<&'static str> {
        match self {
            Self::Edge => Some(EDGE_LLM),
            Self::Qwen3 => Some(QWEN_LLM),
            Self::Small => None,
        }
    }
}

pub struct Models<'a> {
    args: &'a ModelArgs,
    profile: Option<Profile>,
    /// The embedder that the stored vectors were made with, unless it is to be changed.
    kept: Option<&'static str>,
}

impl<'a> Models<'a> {
    /// `earlier` and `stored` are what the stored data was made with. They hold unless others are asked for.
    pub fn new(args: &'a ModelArgs, earlier: Option<Profile>, stored: Option<&EmbedderId>) -> Self {
        let is_qwen = |id: &EmbedderId| id.model.to_lowercase().starts_with("qwen3");
        let kept = stored.filter(|_| !args.change_embedder).and_then(|id| {
            let usual = [EMBEDDER, SIMILARITY_EMBEDDER].into_iter().find(|name| *name == id.model);
            usual.or(is_qwen(id).then_some(QWEN_EMBEDDER))
        });
        // A box that has the Qwen models may be offline, and have no others.
        let keeps_qwen = (args.profile, earlier) == (Some(Profile::Edge), Some(Profile::Qwen3))
            && !args.change_embedder;
        Self { args, profile: if keeps_qwen { earlier } else { args.profile.or(earlier) }, kept }
    }

    /// None if nothing has needed one so far.
    pub fn settled_profile(&self) -> Option<Profile> {
        self.profile
    }

    /// With no profile asked for or stored, this is `edge` if its models can be had.
    pub async fn profile(&mut self, cache: &Cache) -> Profile {
        if let Some(profile) = self.profile {
            return profile;
        }
        let fetch_edge = async {
            if self.backend() == LlmBackend::LlamaCpp && given(&self.args.llm_model).is_none() {
                gguf_file(cache, EDGE_LLM).await?;
            }
            anyhow::Ok(Profile::Edge)
        };
        let profile = fetch_edge.await.unwrap_or_else(|error| {
            eprintln!(
                "note: using the small profile, because the edge models cannot be had ({error:#})"
            );
            Profile::Small
        });
        *self.profile.insert(profile)
    }

    /// None if the embedder is an endpoint.
    pub async fn embedder_file(&mut self, cache: &Cache) -> anyhow::Result<Option<PathBuf>> {
        if given(&self.args.embed_base_url).is_some() {
            return Ok(None);
        }
        gguf_file(cache, self.embedder_name(cache).await).await.map(Some)
    }

    pub async fn embedder(&mut self, cache: &Cache) -> anyhow::Result<Embedder> {
        let args = self.args;
        let mut spec = EmbedderSpec {
            query_prefix: args.embed_query_prefix.clone(),
            passage_prefix: args.embed_passage_prefix.clone(),
            window: args.embed_window.map(|tokens| tokens as usize),
            pooling: args.embed_pooling,
        };
        if let Some(base_url) = given(&args.embed_base_url) {
            let model = given(&args.embed_model)
                .context("--embed-base-url needs --embed-model, the model's name on that server")?;
            if is_qwen_embedder(model) {
                spec.query_prefix.get_or_insert_with(|| QWEN_QUERY_PREFIX.into());
            }
            let endpoint = Endpoint::new(
                base_url,
                given(&args.embed_api_key).map(str::to_owned),
                model.to_owned(),
            )?;
            return Embedder::connect(endpoint, spec)
                .await
                .context("cannot use the embedding server");
        }
        let name = self.embedder_name(cache).await;
        if is_qwen_embedder(name) {
            spec.query_prefix.get_or_insert_with(|| QWEN_QUERY_PREFIX.into());
            spec.pooling.get_or_insert(Pooling::Last);
        }
        let file = gguf_file(cache, name).await?;
        tokio::task::spawn_blocking(move || load_embedder(&file, spec)).await?
    }

    /// None if there is no LLM, or it is an endpoint.
    pub async fn llm_file(&mut self, cache: &Cache) -> anyhow::Result<Option<PathBuf>> {
        if self.backend() != LlmBackend::LlamaCpp {
            return Ok(None);
        }
        self.profile(cache).await;
        let Some(name) = self.llm_name() else {
            if self.args.llm_backend.is_some() {
                eprintln!(
                    "note: answers are quoted, because the small profile has no LLM: name one with --llm-model"
                );
            }
            return Ok(None);
        };
        gguf_file(cache, name).await.map(Some)
    }

    pub fn llm_name(&self) -> Option<&'a str> {
        match self.backend() {
            LlmBackend::OpenaiCompatible => {
                given(&self.args.openai_compat_model).or(Some("default"))
            }
            LlmBackend::LlamaCpp => given(&self.args.llm_model).or(self.profile?.llm()),
            LlmBackend::None => None,
        }
    }

    pub async fn llm(&mut self, cache: &Cache) -> anyhow::Result<Option<Generator>> {
        let args = self.args;
        if self.backend() == LlmBackend::OpenaiCompatible {
            let base_url = given(&args.openai_compat_base_url)
                .context("LLM_BACKEND=openai_compatible needs OPENAI_COMPAT_BASE_URL")?;
            // A server with one model, as llama-server is, takes any name.
            let model = given(&args.openai_compat_model).unwrap_or("default").to_owned();
            return Ok(Some(Generator::remote(Endpoint::new(
                base_url,
                given(&args.openai_compat_api_key).map(str::to_owned),
                model,
            )?)));
        }
        let Some(file) = self.llm_file(cache).await? else { return Ok(None) };
        let context_tokens = args.llama_ctx_size as usize;
        tokio::task::spawn_blocking(move || {
            load_generator(&file, None, context_tokens, Priority::Question).map(Some)
        })
        .await?
    }

    async fn embedder_name(&mut self, cache: &Cache) -> &'a str {
        match given(&self.args.embed_model).or(self.kept) {
            Some(model) => model,
            None if self.profile(cache).await == Profile::Qwen3 => QWEN_EMBEDDER,
            None => EMBEDDER,
        }
    }

    fn backend(&self) -> LlmBackend {
        let has_endpoint = given(&self.args.openai_compat_base_url).is_some();
        self.args.llm_backend.unwrap_or(if has_endpoint {
            LlmBackend::OpenaiCompatible
        } else {
            LlmBackend::LlamaCpp
        })
    }
}

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, ensure};
use async_trait::async_trait;
use llama_cpp_2::context::params::LlamaPoolingType;
use llama_cpp_2::model::LlamaModel;
use llama_cpp_2::token::LlamaToken;
use smartfarm_models::{LocalEmbedder, ModelError, Pooling, Priority, cores};

use super::describe_model;
use super::pool::{self, Pools, Queue};

const MOST_CONTEXTS: usize = 4;
/// Below this many parameters a context is cheap, and several beat one that all cores share.
const SMALL_MODEL: u64 = 200_000_000;

pub struct LlamaEmbedder {
    model: Arc<LlamaModel>,
    window: usize,
    pooling: Pooling,
    questions: Queue,
    ingest: Queue,
}

impl LlamaEmbedder {
    /// `choose_window` is given the number of tokens that the model was trained on.
    pub fn load(
        gguf: &Path,
        pooling: Option<Pooling>,
        choose_window: impl FnOnce(usize) -> usize,
    ) -> anyhow::Result<Self> {
        let model = describe_model(gguf)?;
        let pooling = pooling.or_else(|| stated_pooling(&model));
        let pooling = pooling.with_context(|| {
            format!(
                "{} names no pooling: if it is an embedding model, give --embed-pooling",
                gguf.display()
            )
        })?;
        let trained =
            model.meta_val_str("smartfarm.window").ok().and_then(|window| window.parse().ok());
        let window = choose_window(trained.unwrap_or(model.n_ctx_train() as usize));
        ensure!(window >= 32, "a window of {window} tokens is too small: use 32 or more");
        let for_ingest =
            if model.n_params() < SMALL_MODEL { cores().min(MOST_CONTEXTS) } else { 1 };
        let kind = match pooling {
            Pooling::Mean => LlamaPoolingType::Mean,
            Pooling::First => LlamaPoolingType::Cls,
            Pooling::Last => LlamaPoolingType::Last,
        };
        let pools = Pools::new(gguf, model, window, kind)?;
        let questions = pools.start(1, Priority::Question)?;
        let ingest = pools.start(for_ingest, Priority::Ingest)?;
        Ok(Self { model: pools.model, window, pooling, questions, ingest })
    }

    /// llama.cpp aborts the process on a batch that is too long, so the cut is made here.
    fn tokenize(&self, text: &str) -> Vec<LlamaToken> {
        let mut tokens = self.model.vocab().tokenize(text.as_bytes(), true, false);
        let end = self.model.vocab().eos();
        if tokens.is_empty() || (self.pooling == Pooling::Last && tokens.last() != Some(&end)) {
            tokens.push(end);
        }
        if tokens.len() > self.window {
            // The last token closes the sequence, and some models pool on it.
            tokens.drain(self.window - 1..tokens.len() - 1);
        }
        tokens
    }
}

#[async_trait]
impl LocalEmbedder for LlamaEmbedder {
    fn metadata(&self, key: &str) -> Option<String> {
        self.model.meta_val_str(key).ok()
    }

    fn window(&self) -> usize {
        self.window
    }

    fn dimensions(&self) -> usize {
        self.model.n_embd_out() as usize
    }

    fn shape(&self) -> String {
        let pooling = match self.pooling {
            Pooling::Mean => "mean",
            Pooling::First => "first",
            Pooling::Last => "last",
        };
        format!(
            "{} layers, {} tokens, pooling {pooling}",
            self.model.n_layer(),
            self.model.n_vocab()
        )
    }

    fn count_tokens(&self, text: &str) -> usize {
        self.model.vocab().tokenize(text.as_bytes(), false, false).len()
    }

    async fn embed(
        &self,
        texts: &[String],
        priority: Priority,
    ) -> Result<Vec<Vec<f32>>, ModelError> {
        let queue = if priority == Priority::Question { &self.questions } else { &self.ingest };
        pool::run(queue, priority, texts.iter().map(|text| self.tokenize(text))).await
    }
}

fn stated_pooling(model: &LlamaModel) -> Option<Pooling> {
    let architecture = model.meta_val_str("general.architecture").ok()?;
    match model.meta_val_str(&format!("{architecture}.pooling_type")).ok()?.as_str() {
        "1" => Some(Pooling::Mean),
        "2" => Some(Pooling::First),
        "3" => Some(Pooling::Last),
        _ => None,
    }
}

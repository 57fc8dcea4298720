use std::path::Path;

use anyhow::{Context, ensure};
use async_trait::async_trait;
use llama_cpp_2::context::params::LlamaPoolingType;
use llama_cpp_2::token::LlamaToken;
use smartfarm_models::{LocalEmbedder, ModelError, Pooling, Priority, Settings, cores};

use super::open_encoder;
use super::pool::{self, Pools, Queue};
use super::words::Words;

const MOST_CONTEXTS: usize = 4;
/// Below this many parameters a context is cheap, and several beat one that all cores share.
const SMALL_MODEL: usize = 200_000_000;

pub struct LlamaEmbedder {
    settings: Settings,
    words: Words,
    word_count: usize,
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
        let file = open_encoder(gguf)?;
        let (settings, word_count) = (file.settings.clone(), file.tokens().count());
        let pooling = pooling.or_else(|| stated_pooling(&settings));
        let pooling = pooling.with_context(|| {
            format!(
                "{} names no pooling: if it is an embedding model, give --embed-pooling",
                gguf.display()
            )
        })?;
        let trained = settings.get("smartfarm.window").or(settings.of_model("context_length"));
        let window = choose_window(trained.unwrap_or(0));
        ensure!(window >= 32, "a window of {window} tokens is too small: use 32 or more");
        let for_ingest =
            if file.parameters() < SMALL_MODEL { cores().min(MOST_CONTEXTS) } else { 1 };
        let kind = match pooling {
            Pooling::Mean => LlamaPoolingType::Mean,
            Pooling::First => LlamaPoolingType::Cls,
            Pooling::Last => LlamaPoolingType::Last,
        };
        let (pools, words) = Pools::new(gguf, &file, window, kind)?;
        let questions = pools.start(1, Priority::Question)?;
        let ingest = pools.start(for_ingest, Priority::Ingest)?;
        Ok(Self { settings, words, word_count, window, pooling, questions, ingest })
    }

    /// llama.cpp aborts the process on a batch that is too long, so the cut is made here.
    fn tokenize(&self, text: &str) -> Vec<LlamaToken> {
        let (mut tokens, end) = (self.words.marked(text), self.words.end());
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
        self.settings.get(key)
    }

    fn window(&self) -> usize {
        self.window
    }

    fn dimensions(&self) -> usize {
        match &self.words {
            Words::Own(_) => self.settings.of_model("embedding_length").unwrap_or(0),
            Words::Llama(model) => model.n_embd_out() as usize,
        }
    }

    fn shape(&self) -> String {
        let pooling = match self.pooling {
            Pooling::Mean => "mean",
            Pooling::First => "first",
            Pooling::Last => "last",
        };
        let layers = match &self.words {
            Words::Own(_) => self.settings.of_model("block_count").unwrap_or(0),
            Words::Llama(model) => model.n_layer(),
        };
        format!("{layers} layers, {} tokens, pooling {pooling}", self.word_count)
    }

    fn count_tokens(&self, text: &str) -> usize {
        self.words.of(text).len()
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

fn stated_pooling(settings: &Settings) -> Option<Pooling> {
    match settings.of_model("pooling_type")? {
        1 => Some(Pooling::Mean),
        2 => Some(Pooling::First),
        3 => Some(Pooling::Last),
        _ => None,
    }
}

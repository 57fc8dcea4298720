use std::path::Path;

use anyhow::ensure;
use async_trait::async_trait;
use llama_cpp_2::context::params::LlamaPoolingType;
use smartfarm_models::{CrossEncoder, ModelError, Priority};

use super::open_encoder;
use super::pool::{self, Pools, Queue};
use super::words::Words;

/// Of a question and a passage together.
const WINDOW: usize = 192;
const QUESTION_TOKENS: usize = 64;

pub struct LlamaCrossEncoder {
    words: Words,
    queue: Queue,
}

impl LlamaCrossEncoder {
    pub fn load(gguf: &Path) -> anyhow::Result<Self> {
        let file = open_encoder(gguf)?;
        // llama.cpp would pool any encoder, and give a number that means nothing.
        ensure!(
            file.settings.get("general.architecture") == Some("bert".to_owned())
                && file.settings.of_model("pooling_type").is_none_or(|pooling: u32| pooling == 4),
            "{} is not a BERT or XLM-RoBERTa cross-encoder",
            gguf.display()
        );
        let (pools, words) = Pools::new(gguf, &file, WINDOW, LlamaPoolingType::Rank)?;
        let queue = pools.start(1, Priority::Question)?;
        Ok(Self { words, queue })
    }
}

#[async_trait]
impl CrossEncoder for LlamaCrossEncoder {
    fn reads_korean(&self) -> bool {
        self.words.has_korean()
    }

    async fn score(&self, question: &str, passages: &[String]) -> Result<Vec<f32>, ModelError> {
        let (words, between) = (&self.words, self.words.between());
        let mut opening = vec![words.start()];
        opening.extend(words.of(question).into_iter().take(QUESTION_TOKENS));
        opening.extend(&between);
        let pair = |passage: &String| {
            let tokens = opening.iter().copied().chain(words.of(passage));
            tokens.take(WINDOW - 1).chain([between[0]]).collect()
        };
        Ok(pool::run(&self.queue, Priority::Question, passages.iter().map(pair))
            .await?
            .iter()
            .map(|outputs| outputs[0])
            .collect())
    }
}

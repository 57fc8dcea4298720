use std::path::Path;
use std::sync::Arc;

use anyhow::ensure;
use async_trait::async_trait;
use llama_cpp_2::context::params::LlamaPoolingType;
use llama_cpp_2::model::LlamaModel;
use smartfarm_models::{CrossEncoder, ModelError, Priority};

use super::describe_model;
use super::pool::{self, Pools, Queue};

/// Of a question and a passage together.
const WINDOW: usize = 192;
const QUESTION_TOKENS: usize = 64;

pub struct LlamaCrossEncoder {
    model: Arc<LlamaModel>,
    queue: Queue,
}

impl LlamaCrossEncoder {
    pub fn load(gguf: &Path) -> anyhow::Result<Self> {
        let model = describe_model(gguf)?;
        // llama.cpp would pool any encoder, and give a number that means nothing.
        let is_classifier = |name: String| {
            name == "bert"
                && model.meta_val_str("bert.pooling_type").ok().is_none_or(|pooling| pooling == "4")
        };
        ensure!(
            model.meta_val_str("general.architecture").is_ok_and(is_classifier),
            "{} is not a BERT or XLM-RoBERTa cross-encoder",
            gguf.display()
        );
        let pools = Pools::new(gguf, model, WINDOW, LlamaPoolingType::Rank)?;
        let queue = pools.start(1, Priority::Question)?;
        Ok(Self { model: pools.model, queue })
    }
}

#[async_trait]
impl CrossEncoder for LlamaCrossEncoder {
    /// An English vocabulary has no whole Hangul syllables.
    fn reads_korean(&self) -> bool {
        let vocabulary = self.model.vocab();
        let tokens = vocabulary.tokenize("토마토".as_bytes(), false, false);
        tokens.into_iter().any(|token| {
            vocabulary.text(token).is_some_and(|text| text.to_string_lossy().contains('토'))
        })
    }

    async fn score(&self, question: &str, passages: &[String]) -> Result<Vec<f32>, ModelError> {
        let vocabulary = self.model.vocab();
        let tokens = |text: &str| vocabulary.tokenize(text.as_bytes(), false, false);
        // A vocabulary with no separator gives -1 for it.
        let (start, end) = (
            vocabulary.bos(),
            Some(vocabulary.sep()).filter(|token| token.0 >= 0).unwrap_or(vocabulary.eos()),
        );
        let mut opening = vec![start];
        opening.extend(tokens(question).into_iter().take(QUESTION_TOKENS));
        // RoBERTa was trained with two marks between the texts, and BERT with one.
        let is_roberta = vocabulary.text(end).is_some_and(|text| text == c"</s>");
        opening.extend(std::iter::repeat_n(end, 1 + usize::from(is_roberta)));
        let pair = |passage: &String| {
            opening.iter().copied().chain(tokens(passage)).take(WINDOW - 1).chain([end]).collect()
        };
        Ok(pool::run(&self.queue, Priority::Question, passages.iter().map(pair))
            .await?
            .iter()
            .map(|outputs| outputs[0])
            .collect())
    }
}

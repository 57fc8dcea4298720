use std::path::Path;

use futures::StreamExt;
use futures::stream::BoxStream;

use crate::ModelError;
use crate::llama::LocalGenerator;
use crate::openai::Endpoint;

#[derive(Clone, Debug, PartialEq)]
pub struct Prompt {
    pub system: String,
    pub user: String,
    pub max_tokens: usize,
}

pub struct Generator(Backend);

enum Backend {
    Local(LocalGenerator),
    Remote(Endpoint),
}

/// A piece of an answer, or its end.
#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
    Text(String),
    /// The model stopped because it ran out of tokens, so its last sentence is not whole.
    Truncated,
}

impl Generator {
    /// Loads a GGUF file. This blocks for as long as that takes.
    pub fn load(gguf: &Path, context_tokens: usize) -> anyhow::Result<Self> {
        Ok(Self(Backend::Local(LocalGenerator::load(gguf, context_tokens)?)))
    }

    pub fn remote(endpoint: Endpoint) -> Self {
        Self(Backend::Remote(endpoint))
    }

    /// Dropping the stream stops the model.
    pub fn stream(&self, prompt: Prompt) -> BoxStream<'static, Result<Piece, ModelError>> {
        match &self.0 {
            Backend::Local(local) => local.stream(prompt).boxed(),
            Backend::Remote(endpoint) => endpoint.clone().chat(prompt).boxed(),
        }
    }
}

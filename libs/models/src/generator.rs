use std::time::Duration;

use async_trait::async_trait;
use futures::StreamExt;
use futures::stream::BoxStream;

use crate::ModelError;
use crate::openai::Endpoint;
use crate::prompt::{Piece, Prompt};

pub type Pieces = BoxStream<'static, Result<Piece, ModelError>>;

/// A model in this process.
#[async_trait]
pub trait LocalLlm: Send + Sync {
    fn stream(&self, prompt: Prompt) -> Pieces;

    /// How long this machine takes to read the prompt and write its reply.
    fn time_for(&self, prompt: &Prompt) -> Duration;

    /// The log of the odds that its reply would start with "Yes" and not with "No".
    async fn leaning(&self, prompt: Prompt) -> Result<f32, ModelError>;
}

pub struct Generator(Backend);

enum Backend {
    Local(Box<dyn LocalLlm>),
    Remote(Endpoint),
}

impl Generator {
    pub fn local(llm: Box<dyn LocalLlm>) -> Self {
        Self(Backend::Local(llm))
    }

    pub fn remote(endpoint: Endpoint) -> Self {
        Self(Backend::Remote(endpoint))
    }

    pub fn as_local(&self) -> Option<&dyn LocalLlm> {
        match &self.0 {
            Backend::Local(llm) => Some(llm.as_ref()),
            Backend::Remote(_) => None,
        }
    }

    /// A server's speed is not known, so it is always tried.
    pub fn can_answer_within(&self, limit: Duration, prompt: &Prompt) -> bool {
        self.as_local().is_none_or(|llm| llm.time_for(prompt) <= limit)
    }

    /// The whole reply with no thinking in it, and whether the model finished it.
    pub async fn complete(&self, prompt: Prompt) -> Result<(String, bool), ModelError> {
        let (mut pieces, mut reply, mut is_whole) = (self.stream(prompt), String::new(), true);
        while let Some(piece) = pieces.next().await {
            match piece? {
                Piece::Text(text) => reply.push_str(&text),
                Piece::Truncated => is_whole = false,
            }
        }
        let after_thinking = reply.rsplit("</think>").next().unwrap_or_default();
        Ok((after_thinking.split("<think>").next().unwrap_or_default().trim().to_owned(), is_whole))
    }

    /// Dropping the stream stops the model.
    pub fn stream(&self, prompt: Prompt) -> Pieces {
        match &self.0 {
            Backend::Local(llm) => llm.stream(prompt),
            Backend::Remote(endpoint) => endpoint.clone().chat(prompt).boxed(),
        }
    }
}

//! Embedders and language models. Each runs in this process on llama.cpp, or behind an
//! OpenAI-compatible endpoint.

mod embedder;
mod generator;
mod import;
mod llama;
mod openai;

pub use embedder::{Embedder, EmbedderSpec, Pooling};
pub use generator::{Generator, Piece, Prompt};
pub use import::import_safetensors;
pub use openai::Endpoint;

#[derive(Clone, Debug, thiserror::Error)]
pub enum ModelError {
    /// The model's server is away, busy or wrongly set up. No input is to blame.
    #[error("the model is unavailable: {0}")]
    Unavailable(String),
    #[error("the model failed: {0}")]
    Failed(String),
}

fn failed(error: impl std::fmt::Display) -> ModelError {
    ModelError::Failed(error.to_string())
}

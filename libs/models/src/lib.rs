//! Embedders, language and speech models. Each runs in this process, loaded by `libs/llama`, or behind an
//! OpenAI-compatible endpoint. The picture embedder always runs in this process.

mod adapter;
mod embedder;
pub mod encoder;
mod generator;
mod gguf_file;
mod import;
mod layers;
mod memo;
mod memory;
mod openai;
mod picture_embedder;
mod prompt;
mod reranker;
mod speech;
mod unigram;
mod weights;

pub use adapter::adapt;
pub use embedder::{Embedder, EmbedderSpec, LONGEST_WINDOW, LocalEmbedder, Pooling};
pub use generator::{Generator, LocalLlm, Pieces};
pub use gguf_file::{GgufFile, Settings};
pub use import::{PROJECTOR_FILE, import_safetensors};
pub use memory::free_memory;
pub use openai::Endpoint;
pub use picture_embedder::PictureEmbedder;
pub use prompt::{Piece, Prompt};
pub use reranker::{CrossEncoder, LoadCrossEncoder, Reranker};
pub use speech::{Hints, MOST_CLIP_BYTES, SpeechError, Transcriber, audio_format};
pub use unigram::Unigram;

#[derive(Clone, Debug, thiserror::Error)]
pub enum ModelError {
    /// The model's server is away, busy or wrongly set up. No input is to blame.
    #[error("the model is unavailable: {0}")]
    Unavailable(String),
    #[error("the model failed: {0}")]
    Failed(String),
}

pub fn failed(error: impl std::fmt::Display) -> ModelError {
    ModelError::Failed(error.to_string())
}

/// Whose work a model is doing, which settles who waits for the CPU.
#[derive(Clone, Copy, PartialEq)]
pub enum Priority {
    Question,
    Ingest,
    Enrichment,
}

impl Priority {
    /// On Linux a priority belongs to a thread, and passes to the threads and processes that it starts.
    pub fn apply_to_thread(self) {
        #[cfg(target_os = "linux")]
        {
            // All are below the rest of the system, so that no model holds up an alarm.
            let niceness = match self {
                Self::Question => 5,
                Self::Ingest => 13,
                Self::Enrichment => 19,
            };
            let thread = Some(rustix::thread::gettid());
            let now = rustix::process::getpriority_process(thread).unwrap_or(0);
            rustix::process::setpriority_process(thread, now.max(niceness)).ok();
        }
    }

    /// Runs blocking work on a thread of its own, since a thread's priority cannot be raised again.
    pub async fn run<T: Send + 'static>(
        self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, ModelError> {
        let (reply, result) = tokio::sync::oneshot::channel();
        let thread = std::thread::Builder::new().spawn(move || {
            self.apply_to_thread();
            reply.send(work()).ok();
        });
        thread.map_err(failed)?;
        result.await.map_err(|_| failed("it crashed"))
    }
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    fn niceness() -> i32 {
        rustix::process::getpriority_process(Some(rustix::thread::gettid())).unwrap()
    }

    #[tokio::test]
    async fn a_model_runs_below_its_caller_and_leaves_the_caller_as_it_was() {
        let caller = niceness();
        for (priority, wanted) in
            [(Priority::Question, 5), (Priority::Ingest, 13), (Priority::Enrichment, 19)]
        {
            assert_eq!(priority.run(niceness).await.unwrap(), caller.max(wanted));
        }
        assert_eq!(niceness(), caller);
    }
}

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::time::Duration;

use anyhow::Context;
use async_trait::async_trait;
use futures::StreamExt;
use futures::channel::mpsc::unbounded;
use llama_cpp_2::context::params::{KvCacheType, LlamaContextParams};
use llama_cpp_2::model::LlamaModel;
use llama_cpp_2::model::params::LlamaModelParams;
use llama_cpp_2::mtmd::{MtmdContext, MtmdContextParams};
use smartfarm_models::{LocalLlm, ModelError, Priority, Prompt, cores, failed};
use tokio::sync::oneshot;

use super::speed::{Speed, TIMED_TOKENS};
use super::template::Template;
use super::writer::{Pieces, READ_TOKENS, Writer};
use super::{HAS_GPU, load_model, spawn_context};

const PICTURE_TOKENS: usize = 512;
/// As llama.cpp numbers its policies.
const NO_FLASH_ATTENTION: i32 = 0;

/// Writes one answer at a time, in the order asked.
pub struct LocalGenerator {
    model: Arc<LlamaModel>,
    speed: Arc<Mutex<Speed>>,
    queue: mpsc::Sender<Task>,
}

struct Task {
    prompt: Prompt,
    /// Closing it stops the work.
    pieces: Pieces,
    /// Where only its leaning is wanted.
    leaning: Option<oneshot::Sender<Result<f32, ModelError>>>,
}

impl LocalGenerator {
    pub fn load(
        gguf: &Path,
        projector: Option<&Path>,
        context_tokens: usize,
        priority: Priority,
    ) -> anyhow::Result<Self> {
        // llama.cpp copies most weights into its own layout, and a mapped file would stay beside them.
        let model = load_model(gguf, LlamaModelParams::default().with_use_mmap(false))?;
        let template = Template::of(&model)
            .with_context(|| format!("{} has no usable chat template", gguf.display()))?;
        let eyes = projector.map(|projector| load_projector(projector, &model)).transpose()?;
        // Some models must read a picture in one step.
        let step = if eyes.is_some() { PICTURE_TOKENS } else { READ_TOKENS } as u32;
        let tokens = (context_tokens as u32).min(model.n_ctx_train());
        let cache = if has_whole_blocks(&model) { KvCacheType::Q8_0 } else { KvCacheType::F16 };
        let params = move || {
            // On a CPU, flash attention reads a cache in bytes a token at a time, and plain attention
            // takes only the keys in bytes.
            let params = match HAS_GPU {
                true => LlamaContextParams::default().with_type_v(cache),
                false => {
                    LlamaContextParams::default().with_flash_attention_policy(NO_FLASH_ATTENTION)
                }
            };
            params
                .with_n_ctx(tokens.try_into().ok())
                .with_n_batch(step)
                .with_n_ubatch(step)
                .with_type_k(cache)
                .with_n_threads(cores() as i32)
                .with_n_threads_batch(cores() as i32)
        };
        let ((queue, tasks), speed) = (mpsc::channel::<Task>(), Arc::<Mutex<Speed>>::default());
        let timed = speed.clone();
        spawn_context("generate", &model, params, move |model, context| {
            priority.apply_to_thread();
            let mut writer = Writer::new(model, context, template, eyes, timed);
            for Task { prompt, pieces, leaning } in tasks {
                if let Some(reply) = leaning {
                    reply.send(writer.leaning(&prompt, &pieces)).ok();
                } else if let Err(error) = writer.answer(&prompt, &pieces) {
                    pieces.unbounded_send(Err(error)).ok();
                }
            }
        })?;
        let generator = Self { model, speed, queue };
        if priority == Priority::Question {
            futures::executor::block_on(generator.stream(trial()).count());
        }
        Ok(generator)
    }
}

/// Just enough work to time the machine by.
fn trial() -> Prompt {
    Prompt { user: "count ".repeat(TIMED_TOKENS), max_tokens: 4, ..Default::default() }
}

#[async_trait]
impl LocalLlm for LocalGenerator {
    fn stream(&self, prompt: Prompt) -> smartfarm_models::Pieces {
        let (pieces, stream) = unbounded();
        if let Err(mpsc::SendError(task)) = self.queue.send(Task { prompt, pieces, leaning: None })
        {
            task.pieces.unbounded_send(Err(failed("its thread has stopped"))).ok();
        }
        stream.boxed()
    }

    fn time_for(&self, prompt: &Prompt) -> Duration {
        let tokens = |text: &str| self.model.vocab().tokenize(text.as_bytes(), false, false).len();
        let mut speed = self.speed.lock().unwrap_or_else(PoisonError::into_inner);
        if speed.is_due() {
            tokio::spawn(self.stream(trial()).count());
        }
        // A reply retells about half of what it was given.
        let given = tokens(&prompt.user);
        speed.time_for(tokens(&prompt.system) + given, prompt.max_tokens.min(given / 2))
    }

    async fn leaning(&self, prompt: Prompt) -> Result<f32, ModelError> {
        let ((pieces, _listening), (reply, leaning)) = (unbounded(), oneshot::channel());
        self.queue.send(Task { prompt, pieces, leaning: Some(reply) }).map_err(failed)?;
        leaning.await.map_err(failed)?
    }
}

/// A cache in bytes takes half the memory, but keeps a head's numbers in blocks of 32.
fn has_whole_blocks(model: &LlamaModel) -> bool {
    let architecture = model.meta_val_str("general.architecture").unwrap_or_default();
    ["key", "value"].into_iter().all(|part| {
        let stated = model.meta_val_str(&format!("{architecture}.attention.{part}_length")).ok();
        let usual = || (model.n_embd() as u32).checked_div(model.n_head());
        let width = stated.map_or_else(usual, |width| width.parse().ok());
        width.is_some_and(|width| width.is_multiple_of(32))
    })
}

fn load_projector(gguf: &Path, model: &LlamaModel) -> anyhow::Result<MtmdContext> {
    let params =
        MtmdContextParams { print_timings: false, n_threads: cores() as i32, ..Default::default() };
    let eyes = MtmdContext::init_from_file(&gguf.to_string_lossy(), model, &params).ok();
    eyes.filter(MtmdContext::support_vision)
        .with_context(|| format!("{} is not a vision projector for this model", gguf.display()))
}

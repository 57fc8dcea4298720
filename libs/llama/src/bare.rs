//! The least that `llama-cpp-2` needs to read a prompt and write on, for benchmarks to compare with.

use std::path::Path;
use std::time::{Duration, Instant};

use llama_cpp_2::context::params::LlamaContextParams;
use llama_cpp_2::llama_batch::LlamaBatch;
use llama_cpp_2::model::params::LlamaModelParams;
use llama_cpp_2::sampling::LlamaSampler;
use smartfarm_models::{Prompt, cores};

use super::template::Template;
use super::{BACKEND, load_model};

/// How long one answer took.
#[derive(Clone, Copy, Debug)]
pub struct Pace {
    pub prompt_tokens: usize,
    pub until_first_token: Duration,
    /// After the first.
    pub further_tokens: usize,
    pub until_end: Duration,
}

/// Answers each prompt with the library's defaults, a thread a core and no end of text. This blocks.
pub fn time_bare_loop(
    gguf: &Path,
    context_tokens: u32,
    prompts: &[Prompt],
) -> anyhow::Result<Vec<Pace>> {
    let model = load_model(gguf, LlamaModelParams::default())?;
    let params = LlamaContextParams::default()
        .with_n_ctx(context_tokens.try_into().ok())
        .with_n_threads(cores() as i32)
        .with_n_threads_batch(cores() as i32);
    let (mut context, template) = (model.new_context(&BACKEND, params)?, Template::of(&model)?);
    let mut paces = Vec::new();
    for prompt in prompts {
        let mut unread = template.tokenize(&model, prompt).concat();
        let (prompt_tokens, mut position, mut first) = (unread.len(), 0, None);
        let (mut sampler, started) = (LlamaSampler::greedy(), Instant::now());
        context.clear_kv_cache();
        for _ in 0..prompt.max_tokens {
            let mut batch = LlamaBatch::new(unread.len(), 1);
            for (at, token) in unread.iter().enumerate() {
                batch.add(*token, position, &[0], at + 1 == unread.len())?;
                position += 1;
            }
            context.decode(&mut batch)?;
            unread = vec![sampler.sample(&context, -1)];
            first.get_or_insert(started.elapsed());
        }
        paces.push(Pace {
            prompt_tokens,
            until_first_token: first.unwrap_or_default(),
            further_tokens: prompt.max_tokens.saturating_sub(1),
            until_end: started.elapsed(),
        });
    }
    Ok(paces)
}

use std::path::Path;
use std::sync::mpsc;

use anyhow::Context;
use futures::Stream;
use futures::channel::mpsc::{UnboundedSender, unbounded};
use llama_cpp_2::context::LlamaContext;
use llama_cpp_2::context::params::LlamaContextParams;
use llama_cpp_2::llama_batch::LlamaBatch;
use llama_cpp_2::model::{LlamaChatMessage, LlamaModel};
use llama_cpp_2::sampling::LlamaSampler;
use llama_cpp_2::token::LlamaToken;

use super::{cores, load_model, spawn_context};
use crate::generator::{Piece, Prompt};
use crate::{ModelError, failed};

/// The prompt is read in steps of this size, and a cancelled answer stops between two of them.
const READ_TOKENS: usize = 64;

type Pieces = UnboundedSender<Result<Piece, ModelError>>;

/// Writes one answer at a time, in the order asked.
pub struct LocalGenerator {
    queue: mpsc::Sender<(Prompt, Pieces)>,
}

/// The model's chat template around a system and a user message. Only this text is searched for
/// special tokens, so no document or question can pose as another turn.
struct Template {
    before_system: String,
    before_user: String,
    before_answer: String,
}

impl LocalGenerator {
    pub fn load(gguf: &Path, context_tokens: usize) -> anyhow::Result<Self> {
        let model = load_model(gguf)?;
        let template = Template::of(&model)
            .with_context(|| format!("{} has no usable chat template", gguf.display()))?;
        let tokens = (context_tokens as u32).min(model.n_ctx_train());
        let params = move || {
            LlamaContextParams::default()
                .with_n_ctx(tokens.try_into().ok())
                .with_n_batch(READ_TOKENS as u32)
                .with_n_ubatch(READ_TOKENS as u32)
                .with_n_threads(cores() as i32)
                .with_n_threads_batch(cores() as i32)
        };
        let (queue, prompts) = mpsc::channel::<(Prompt, Pieces)>();
        spawn_context("generate", &model, params, move |model, context| {
            for (prompt, pieces) in prompts {
                if let Err(error) = write_answer(
                    model,
                    context,
                    template.tokenize(model, &prompt),
                    prompt.max_tokens,
                    &pieces,
                ) {
                    pieces.unbounded_send(Err(error)).ok();
                }
            }
        })?;
        Ok(Self { queue })
    }

    pub fn stream(&self, prompt: Prompt) -> impl Stream<Item = Result<Piece, ModelError>> + use<> {
        let (pieces, stream) = unbounded();
        if let Err(mpsc::SendError((_, pieces))) = self.queue.send((prompt, pieces)) {
            pieces.unbounded_send(Err(failed("its thread has stopped"))).ok();
        }
        stream
    }
}

impl Template {
    fn of(model: &LlamaModel) -> anyhow::Result<Self> {
        const MARK: &str = "\u{e000}";
        let source = model.chat_template(None)?;
        let message = |role: &str| LlamaChatMessage::new(role.into(), MARK.into());
        let text =
            model.apply_chat_template(&source, &[message("system")?, message("user")?], true)?;
        let [before_system, before_user, before_answer] = text.split(MARK).collect::<Vec<_>>()[..]
        else {
            anyhow::bail!("it drops a message");
        };
        // llama.cpp's templates have no switch for thinking; an empty thought has the same effect.
        let no_thinking =
            if source.to_str()?.contains("<think>") { "<think>\n\n</think>\n\n" } else { "" };
        Ok(Self {
            before_system: before_system.into(),
            before_user: before_user.into(),
            before_answer: format!("{before_answer}{no_thinking}"),
        })
    }

    fn tokenize(&self, model: &LlamaModel, prompt: &Prompt) -> Vec<LlamaToken> {
        let vocab = model.vocab();
        let parts = [
            (&self.before_system, true),
            (&prompt.system, false),
            (&self.before_user, true),
            (&prompt.user, false),
            (&self.before_answer, true),
        ];
        let mut tokens: Vec<_> = parts
            .iter()
            .flat_map(|(text, ours)| vocab.tokenize(text.as_bytes(), false, *ours))
            .collect();
        if vocab.should_add_bos() && tokens.first() != Some(&vocab.bos()) {
            tokens.insert(0, vocab.bos());
        }
        tokens
    }
}

fn write_answer(
    model: &LlamaModel,
    context: &mut LlamaContext<'_>,
    prompt: Vec<LlamaToken>,
    max_tokens: usize,
    pieces: &Pieces,
) -> Result<(), ModelError> {
    let room = context.n_ctx() as usize;
    if prompt.len() >= room {
        return Err(failed(format!(
            "the prompt has {} tokens, but LLAMA_CTX_SIZE is {room}",
            prompt.len()
        )));
    }
    context.clear_kv_cache();
    let mut position = 0;
    for tokens in prompt.chunks(READ_TOKENS) {
        if pieces.is_closed() {
            return Ok(());
        }
        read(context, tokens, &mut position)?;
    }
    let (vocab, mut sampler, mut bytes) = (model.vocab(), LlamaSampler::greedy(), Vec::new());
    for _ in 0..max_tokens.min(room - prompt.len()) {
        let token = sampler.sample(context, -1);
        if vocab.is_eog(token) || pieces.is_closed() {
            return Ok(());
        }
        bytes.extend(vocab.token_to_piece(token, false, None));
        pieces.unbounded_send(Ok(Piece::Text(take_whole_characters(&mut bytes)))).ok();
        read(context, &[token], &mut position)?;
    }
    pieces.unbounded_send(Ok(Piece::Truncated)).ok();
    Ok(())
}

fn read(
    context: &mut LlamaContext<'_>,
    tokens: &[LlamaToken],
    position: &mut i32,
) -> Result<(), ModelError> {
    let mut batch = LlamaBatch::new(tokens.len(), 1);
    for (at, token) in tokens.iter().enumerate() {
        batch.add(*token, *position, &[0], at + 1 == tokens.len()).map_err(failed)?;
        *position += 1;
    }
    context.decode(&mut batch).map_err(failed)
}

/// A token may end in the middle of a Hangul syllable; those bytes wait for the next one.
fn take_whole_characters(bytes: &mut Vec<u8>) -> String {
    let whole = match std::str::from_utf8(bytes) {
        Err(error) if error.error_len().is_none() => error.valid_up_to(),
        _ => bytes.len(),
    };
    String::from_utf8_lossy(bytes.drain(..whole).as_slice()).into_owned()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_syllable_split_between_tokens_arrives_whole() {
        let (first, second) = "a딸".as_bytes().split_at(3);
        let mut bytes = first.to_vec();
        assert_eq!(super::take_whole_characters(&mut bytes), "a");
        bytes.extend(second);
        assert_eq!(super::take_whole_characters(&mut bytes), "딸");
    }
}

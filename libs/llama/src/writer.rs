//! The LLM's thread: reads a prompt and writes on.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use futures::channel::mpsc::UnboundedSender;
use llama_cpp_2::context::LlamaContext;
use llama_cpp_2::llama_batch::LlamaBatch;
use llama_cpp_2::model::LlamaModel;
use llama_cpp_2::mtmd::{
    MtmdBitmap, MtmdContext, MtmdInputChunks, MtmdInputText, mtmd_default_marker,
};
use llama_cpp_2::sampling::LlamaSampler;
use llama_cpp_2::token::LlamaToken;
use smartfarm_models::{ModelError, Piece, Prompt, failed};
use smartfarm_pictures::Raster;

use super::speed::Speed;
use super::template::Template;

/// The prompt is read in steps of this size, and a cancelled answer stops between two of them.
pub const READ_TOKENS: usize = 128;

pub type Pieces = UnboundedSender<Result<Piece, ModelError>>;

/// All that the model's thread holds.
pub struct Writer<'a, 'm> {
    model: &'a LlamaModel,
    context: &'a mut LlamaContext<'m>,
    template: Template,
    eyes: Option<MtmdContext>,
    speed: Arc<Mutex<Speed>>,
    position: i32,
    /// The tokens that the context starts with, up to the place of a picture.
    opening: Vec<LlamaToken>,
}

impl<'a, 'm> Writer<'a, 'm> {
    pub fn new(
        model: &'a LlamaModel,
        context: &'a mut LlamaContext<'m>,
        template: Template,
        eyes: Option<MtmdContext>,
        speed: Arc<Mutex<Speed>>,
    ) -> Self {
        Self { model, context, template, eyes, speed, position: 0, opening: vec![] }
    }

    /// The log of the odds of "Yes" against "No" as the first word of the reply.
    pub fn leaning(&mut self, prompt: &Prompt, pieces: &Pieces) -> Result<f32, ModelError> {
        self.read_prompt(prompt, pieces)?;
        if pieces.is_closed() {
            return Err(failed("nobody waits for it"));
        }
        let logit = |word: &str| {
            let token = *self.model.vocab().tokenize(word.as_bytes(), false, false).first()?;
            self.context
                .candidates()
                .find(|candidate| candidate.id() == token)
                .map(|own| own.logit())
        };
        logit("Yes")
            .zip(logit("No"))
            .map(|(yes, no)| yes - no)
            .ok_or_else(|| failed("it has no yes or no"))
    }

    /// Returns how many tokens there is still room for.
    fn read_prompt(&mut self, prompt: &Prompt, pieces: &Pieces) -> Result<usize, ModelError> {
        let [start, rest] = self.template.tokenize(self.model, prompt);
        let picture =
            prompt.picture.as_ref().map(|jpeg| self.tokenize_picture(&jpeg.0)).transpose()?;
        let length =
            start.len() + picture.as_ref().map_or(0, MtmdInputChunks::total_tokens) + rest.len();
        let room = self.context.n_ctx() as usize;
        if length >= room {
            return Err(failed(format!(
                "the prompt has {length} tokens, but LLAMA_CTX_SIZE is {room}"
            )));
        }
        self.open_with(start, pieces)?;
        if let (Some(picture), Some(eyes)) = (picture, &mut self.eyes) {
            let step = self.context.n_batch() as i32;
            self.position = picture
                .eval_chunks(eyes, self.context, self.position, 0, step, false)
                .map_err(failed)?;
        }
        self.read(&rest, pieces)?;
        Ok(room - length)
    }

    pub fn answer(&mut self, prompt: &Prompt, pieces: &Pieces) -> Result<(), ModelError> {
        let room = self.read_prompt(prompt, pieces)?;
        let (vocab, mut sampler, mut bytes) =
            (self.model.vocab(), self.sampler(prompt)?, Vec::new());
        for _ in 0..prompt.max_tokens.min(room) {
            if pieces.is_closed() {
                return Ok(());
            }
            let token = sampler.sample(self.context, -1);
            if vocab.is_eog(token) {
                return Ok(());
            }
            bytes.extend(vocab.token_to_piece(token, false, None));
            pieces.unbounded_send(Ok(Piece::Text(take_whole_characters(&mut bytes)))).ok();
            self.read(&[token], pieces)?;
        }
        pieces.unbounded_send(Ok(Piece::Truncated)).ok();
        Ok(())
    }

    /// Reads only what differs from the last prompt's opening, which is mostly the system prompt.
    fn open_with(&mut self, tokens: Vec<LlamaToken>, pieces: &Pieces) -> Result<(), ModelError> {
        let last = std::mem::take(&mut self.opening);
        let mut shared = last.iter().zip(&tokens).take_while(|(old, new)| old == new).count();
        // A recurrent model cannot forget a part, and a sliding window may have dropped the start.
        let is_kept = self.context.kv_cache_seq_pos_min(0) == 0
            && self
                .context
                .clear_kv_cache_seq(Some(0), Some(shared as u32), None)
                .map_err(failed)?;
        if !is_kept {
            self.context.clear_kv_cache();
            shared = 0;
        }
        self.position = shared as i32;
        self.read(&tokens[shared..], pieces)?;
        self.opening = tokens[..self.position as usize].to_vec();
        Ok(())
    }

    fn sampler(&self, prompt: &Prompt) -> Result<LlamaSampler, ModelError> {
        let Some(schema) = &prompt.schema else { return Ok(LlamaSampler::greedy()) };
        let grammar = llama_cpp_2::json_schema_to_grammar(&schema.to_string()).map_err(failed)?;
        let keeping_to_it = LlamaSampler::grammar(self.model, &grammar, "root").map_err(failed)?;
        Ok(LlamaSampler::chain_simple([keeping_to_it, LlamaSampler::greedy()]))
    }

    fn tokenize_picture(&self, file: &[u8]) -> Result<MtmdInputChunks, ModelError> {
        let eyes = self.eyes.as_ref().ok_or_else(|| failed("it cannot see pictures"))?;
        let raster = Raster::decode(file).map_err(failed)?;
        let bitmap = MtmdBitmap::from_image_data(raster.width(), raster.height(), raster.rgb())
            .map_err(failed)?;
        let marker = MtmdInputText {
            text: mtmd_default_marker().into(),
            add_special: false,
            parse_special: true,
        };
        eyes.tokenize(marker, &[&bitmap]).map_err(failed)
    }

    /// Stops early if nobody listens any more.
    fn read(&mut self, tokens: &[LlamaToken], pieces: &Pieces) -> Result<(), ModelError> {
        for step in tokens.chunks(READ_TOKENS).take_while(|_| !pieces.is_closed()) {
            let mut batch = LlamaBatch::new(step.len(), 1);
            for (at, token) in step.iter().enumerate() {
                batch.add(*token, self.position, &[0], at + 1 == step.len()).map_err(failed)?;
                self.position += 1;
            }
            let started = Instant::now();
            self.context.decode(&mut batch).map_err(failed)?;
            // A GPU works on after `decode` has returned, until its result is asked for.
            let _ = self.context.get_logits_ith(step.len() as i32 - 1);
            self.speed
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .note(step.len(), started.elapsed());
        }
        Ok(())
    }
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

//! Threads that take batches of token sequences from one queue, and pool each sequence's outputs.

use std::path::Path;
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};

use futures::future::try_join_all;
use llama_cpp_2::context::LlamaContext;
use llama_cpp_2::context::params::{LlamaContextParams, LlamaPoolingType};
use llama_cpp_2::llama_batch::LlamaBatch;
use llama_cpp_2::model::LlamaModel;
use llama_cpp_2::model::params::LlamaModelParams;
use llama_cpp_2::token::LlamaToken;
use rayon::ThreadPoolBuilder;
use smartfarm_models::encoder::{Encoder, Output};
use smartfarm_models::{GgufFile, ModelError, Priority, Unigram, cores, failed};
use tokio::sync::oneshot;

use super::words::Words;
use super::{HAS_GPU, load_model, spawn_context};

/// llama.cpp keeps four bytes for every word of the vocabulary for every token of a batch, though an
/// embedder has no use for them: a megabyte a token with a multilingual vocabulary. That bounds both
/// the size of a batch and the number of contexts.
const BATCH_TOKENS: usize = 128;
/// A short text has too little work to share among more.
const MOST_THREADS: usize = 8;
const BATCH_SEQUENCES: usize = 16;
/// A lone text up to this long is a query, for which the other cores are idle and someone waits.
const QUERY_TOKENS: usize = 64;

/// For each of its tokens, a call to ingest lets shorter ones pass for this long. One line then does
/// not wait for a manual, and no run of lines holds the manual up for ever.
const YIELD_A_TOKEN: Duration = Duration::from_millis(10);

pub struct Batch {
    /// The earliest goes first.
    due: Instant,
    sequences: Vec<Vec<LlamaToken>>,
    reply: oneshot::Sender<Result<Vec<Vec<f32>>, ModelError>>,
}

pub type Queue = mpsc::Sender<Batch>;
type Batches = Arc<Mutex<Waiting>>;

struct Waiting {
    coming: mpsc::Receiver<Batch>,
    here: Vec<Batch>,
}

impl Waiting {
    /// None once the queue is gone.
    fn next(&mut self) -> Option<Batch> {
        self.here.extend(self.coming.try_iter());
        match (0..self.here.len()).min_by_key(|at| self.here[*at].due) {
            Some(at) => Some(self.here.remove(at)),
            None => self.coming.recv().ok(),
        }
    }
}

pub struct Pools {
    runner: Runner,
    window: usize,
    pooling: LlamaPoolingType,
}

enum Runner {
    Own(Arc<Encoder>),
    Llama(Arc<LlamaModel>),
}

pub async fn run(
    queue: &Queue,
    priority: Priority,
    sequences: impl Iterator<Item = Vec<LlamaToken>>,
) -> Result<Vec<Vec<f32>>, ModelError> {
    let mut batches: Vec<Vec<Vec<LlamaToken>>> = Vec::new();
    for tokens in sequences {
        let fits = |batch: &Vec<Vec<LlamaToken>>| {
            batch.len() < BATCH_SEQUENCES
                && batch.iter().map(Vec::len).sum::<usize>() + tokens.len() <= BATCH_TOKENS
        };
        match batches.last_mut().filter(|batch| fits(batch)) {
            Some(batch) => batch.push(tokens),
            None => batches.push(vec![tokens]),
        }
    }
    let tokens: usize = batches.iter().flatten().map(Vec::len).sum();
    let yielded = if priority == Priority::Question { 0 } else { tokens as u32 };
    let due = Instant::now() + YIELD_A_TOKEN * yielded;
    let replies = batches.into_iter().map(|sequences| async move {
        let (reply, vectors) = oneshot::channel();
        queue.send(Batch { due, sequences, reply }).map_err(failed)?;
        vectors.await.map_err(failed)?
    });
    Ok(try_join_all(replies).await?.concat())
}

impl Pools {
    /// llama.cpp holds all of a model in memory, most being rare words, so it gets only what it has to.
    pub fn new(
        gguf: &Path,
        file: &GgufFile,
        window: usize,
        pooling: LlamaPoolingType,
    ) -> anyhow::Result<(Self, Words)> {
        let Some(encoder) = own_encoder(file, pooling) else {
            let model = load_model(gguf, Default::default())?;
            let runner = Runner::Llama(model.clone());
            return Ok((Self { runner, window, pooling }, Words::Llama(model)));
        };
        let without_weights = || load_model(gguf, LlamaModelParams::default().with_no_alloc(true));
        let words = match Unigram::of(file) {
            Some(own) => Words::Own(own),
            None => Words::Llama(without_weights()?),
        };
        Ok((Self { runner: Runner::Own(Arc::new(encoder)), window, pooling }, words))
    }

    /// `contexts` counts only where llama.cpp runs the model. Our encoder takes a thread a core.
    pub fn start(&self, contexts: usize, priority: Priority) -> anyhow::Result<Queue> {
        let (queue, coming) = mpsc::channel();
        let batches: Batches = Arc::new(Mutex::new(Waiting { coming, here: Vec::new() }));
        let encoder = match &self.runner {
            Runner::Own(encoder) => encoder,
            Runner::Llama(model) => {
                for _ in 0..contexts {
                    self.start_context(model, contexts, &batches, priority)?;
                }
                return Ok(queue);
            }
        };
        let sharers = || {
            let named = ThreadPoolBuilder::new().thread_name(|_| "embed".into());
            let named = named.start_handler(move |_| priority.apply_to_thread());
            named.num_threads(cores().min(MOST_THREADS)).build().map(Arc::new)
        };
        let sharers = (priority == Priority::Question && cores() > 1).then(sharers).transpose()?;
        for _ in 0..cores() {
            let (batches, encoder, sharers) = (batches.clone(), encoder.clone(), sharers.clone());
            let encode = move |tokens: &[LlamaToken]| {
                let numbers = Vec::from_iter(tokens.iter().map(|token| token.0 as usize));
                encoder.encode(&numbers).map_err(failed)
            };
            std::thread::Builder::new().name("embed".into()).spawn(move || {
                serve(&batches, priority, |sequences| match (sequences, &sharers) {
                    ([query], Some(sharers)) if query.len() <= QUERY_TOKENS => {
                        Ok(vec![sharers.install(|| encode(query))?])
                    }
                    _ => sequences.iter().map(|tokens| encode(tokens)).collect(),
                });
            })?;
        }
        Ok(queue)
    }

    fn start_context(
        &self,
        model: &Arc<LlamaModel>,
        contexts: usize,
        batches: &Batches,
        priority: Priority,
    ) -> anyhow::Result<()> {
        let (tokens, pooling) = (self.window.max(BATCH_TOKENS) as u32, self.pooling);
        let threads = cores().div_ceil(contexts).min(MOST_THREADS) as i32;
        let params = move || {
            LlamaContextParams::default()
                .with_embeddings(true)
                .with_pooling_type(pooling)
                .with_n_ctx(tokens.try_into().ok())
                .with_n_batch(tokens)
                .with_n_ubatch(tokens)
                .with_n_seq_max(BATCH_SEQUENCES as u32)
                .with_kv_unified(true)
                .with_n_threads(threads)
                .with_n_threads_batch(threads)
        };
        let batches = batches.clone();
        spawn_context("embed", model, params, move |_, context| {
            serve(&batches, priority, |sequences| embed_batch(context, sequences));
        })
    }
}

fn serve(
    batches: &Batches,
    priority: Priority,
    mut work: impl FnMut(&[Vec<LlamaToken>]) -> Result<Vec<Vec<f32>>, ModelError>,
) {
    priority.apply_to_thread();
    while let Some(batch) = batches.lock().ok().and_then(|mut batches| batches.next()) {
        if !batch.reply.is_closed() {
            batch.reply.send(work(&batch.sequences)).ok();
        }
    }
}

fn own_encoder(file: &GgufFile, pooling: LlamaPoolingType) -> Option<Encoder> {
    if HAS_GPU {
        return None;
    }
    let output = match pooling {
        LlamaPoolingType::Mean => Output::Mean,
        LlamaPoolingType::Cls => Output::First,
        LlamaPoolingType::Rank => Output::Score,
        _ => return None,
    };
    Encoder::open(file, output)
}

fn embed_batch(
    context: &mut LlamaContext<'_>,
    sequences: &[Vec<LlamaToken>],
) -> Result<Vec<Vec<f32>>, ModelError> {
    let mut batch = LlamaBatch::new(sequences.iter().map(Vec::len).sum(), 1);
    for (id, tokens) in (0..).zip(sequences) {
        batch.add_sequence(tokens, id, true).map_err(failed)?;
    }
    context.clear_kv_cache();
    context.decode(&mut batch).map_err(failed)?;
    (0..sequences.len() as i32)
        .map(|id| context.embeddings_seq_ith(id).map(<[f32]>::to_vec).map_err(failed))
        .collect()
}

#[cfg(test)]
mod tests {
    use futures::FutureExt;

    use super::*;

    #[test]
    fn a_line_to_ingest_passes_a_manual_and_questions_keep_their_order() {
        for (priority, first) in [(Priority::Ingest, 5), (Priority::Question, 100)] {
            let (queue, coming) = mpsc::channel();
            for (count, tokens) in [(100, 100), (1, 5)] {
                let sequences = std::iter::repeat_n(vec![LlamaToken(0); tokens], count);
                let mut call = run(&queue, priority, sequences).boxed();
                assert!((&mut call).now_or_never().is_none());
            }
            assert_eq!(Waiting { coming, here: vec![] }.next().unwrap().sequences[0].len(), first);
        }
    }
}

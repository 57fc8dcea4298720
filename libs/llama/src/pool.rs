//! Threads that take batches of token sequences from one queue, and pool each sequence's outputs.

use std::path::Path;
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};

use futures::future::try_join_all;
use llama_cpp_2::context::LlamaContext;
use llama_cpp_2::context::params::{LlamaContextParams, LlamaPoolingType};
use llama_cpp_2::llama_batch::LlamaBatch;
use llama_cpp_2::model::LlamaModel;
use llama_cpp_2::token::LlamaToken;
use rayon::ThreadPoolBuilder;
use smartfarm_models::encoder::{Encoder, Output, Shape};
use smartfarm_models::{ModelError, Priority, cores, failed};
use tokio::sync::oneshot;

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
/// One sequence's pooled output.
type Encode = Arc<dyn Fn(&[LlamaToken]) -> Vec<f32> + Send + Sync>;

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
    pub model: Arc<LlamaModel>,
    window: usize,
    pooling: LlamaPoolingType,
    own_encoder: Option<Encode>,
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
    /// The model comes without its weights. llama.cpp holds all of them in memory, most being rare
    /// words, so it is given them only if it has to run them.
    pub fn new(
        gguf: &Path,
        mut model: Arc<LlamaModel>,
        window: usize,
        pooling: LlamaPoolingType,
    ) -> anyhow::Result<Self> {
        let own_encoder = own_encoder(gguf, &model, pooling);
        if own_encoder.is_none() {
            drop(model);
            model = load_model(gguf, Default::default())?;
        }
        Ok(Self { model, window, pooling, own_encoder })
    }

    /// `contexts` counts only where llama.cpp runs the model. Our encoder takes a thread a core.
    pub fn start(&self, contexts: usize, priority: Priority) -> anyhow::Result<Queue> {
        let (queue, coming) = mpsc::channel();
        let batches: Batches = Arc::new(Mutex::new(Waiting { coming, here: Vec::new() }));
        let Some(encode) = &self.own_encoder else {
            (0..contexts).try_for_each(|_| self.start_context(contexts, &batches, priority))?;
            return Ok(queue);
        };
        let sharers = || {
            let named = ThreadPoolBuilder::new().thread_name(|_| "embed".into());
            named.num_threads(cores().min(MOST_THREADS)).build().map(Arc::new)
        };
        let sharers = (priority == Priority::Question && cores() > 1).then(sharers).transpose()?;
        for _ in 0..cores() {
            let (batches, encode, sharers) = (batches.clone(), encode.clone(), sharers.clone());
            std::thread::Builder::new().name("embed".into()).spawn(move || {
                serve(&batches, priority, |sequences| match (sequences, &sharers) {
                    ([query], Some(sharers)) if query.len() <= QUERY_TOKENS => {
                        Ok(vec![sharers.install(|| encode(query))])
                    }
                    _ => Ok(sequences.iter().map(|tokens| encode(tokens)).collect()),
                });
            })?;
        }
        Ok(queue)
    }

    fn start_context(
        &self,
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
        spawn_context("embed", &self.model, params, move |_, context| {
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

fn own_encoder(gguf: &Path, model: &LlamaModel, pooling: LlamaPoolingType) -> Option<Encode> {
    if HAS_GPU {
        return None;
    }
    let output = match pooling {
        LlamaPoolingType::Mean => Output::Mean,
        LlamaPoolingType::Cls => Output::First,
        LlamaPoolingType::Rank => Output::Score,
        _ => return None,
    };
    let stated = |key: &str| model.meta_val_str(&format!("bert.{key}")).ok();
    let shape = Shape {
        layers: stated("block_count")?.parse().ok()?,
        heads: stated("attention.head_count")?.parse().ok()?,
        // llama.cpp prints six decimals, and so BERT's 1e-12 as 0.
        epsilon: stated("attention.layer_norm_epsilon")?.parse::<f32>().ok()?.max(1e-12),
    };
    let encoder = Encoder::open(gguf, shape, output)?;
    Some(Arc::new(move |tokens| {
        encoder.encode(&tokens.iter().map(|token| token.0 as usize).collect::<Vec<_>>())
    }))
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

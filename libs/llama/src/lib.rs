//! llama.cpp in this process. Each context lives on a thread of its own, away from the async runtime.

mod bare;
mod embed;
mod generate;
mod pool;
mod rerank;
mod speed;
mod template;
mod words;
mod writer;

use std::path::Path;
use std::sync::{Arc, LazyLock, mpsc};

use anyhow::{Context, ensure};
pub use bare::{Pace, time_bare_loop};
use embed::LlamaEmbedder;
use generate::LocalGenerator;
use llama_cpp_2::LogOptions;
use llama_cpp_2::context::LlamaContext;
use llama_cpp_2::context::params::LlamaContextParams;
use llama_cpp_2::llama_backend::LlamaBackend;
use llama_cpp_2::model::LlamaModel;
use llama_cpp_2::model::params::LlamaModelParams;
use rerank::LlamaCrossEncoder;
use smartfarm_models::{
    Embedder, EmbedderSpec, Generator, GgufFile, LONGEST_WINDOW, LoadCrossEncoder, Priority,
    Reranker,
};

const HAS_GPU: bool = cfg!(any(feature = "cuda", feature = "metal", feature = "vulkan"));

static BACKEND: LazyLock<LlamaBackend> = LazyLock::new(|| {
    llama_cpp_2::send_logs_to_tracing(LogOptions::default());
    LlamaBackend::init().expect("nothing else starts llama.cpp")
});

/// Loads a GGUF file. This blocks for as long as that takes.
pub fn load_embedder(gguf: &Path, spec: EmbedderSpec) -> anyhow::Result<Embedder> {
    let window = |trained| spec.window.unwrap_or(LONGEST_WINDOW).min(trained);
    Ok(Embedder::local(Box::new(LlamaEmbedder::load(gguf, spec.pooling, window)?), spec))
}

/// Loads a GGUF file, and the projector with which it sees. This blocks for as long as that takes.
pub fn load_generator(
    gguf: &Path,
    projector: Option<&Path>,
    context_tokens: usize,
    priority: Priority,
) -> anyhow::Result<Generator> {
    let local = LocalGenerator::load(gguf, projector, context_tokens, priority)?;
    Ok(Generator::local(Box::new(local)))
}

/// Loads a cross-encoder now, or else at the first question that finds `spare_bytes` of memory free.
pub async fn load_reranker(gguf: &Path, spare_bytes: u64) -> anyhow::Result<Reranker> {
    let gguf = gguf.to_owned();
    let load: LoadCrossEncoder = Arc::new(move || Ok(Box::new(LlamaCrossEncoder::load(&gguf)?)));
    Reranker::by_cross_encoder(load, spare_bytes).await
}

/// llama.cpp is built for these instructions, and without them its first call ends the process.
pub fn check_processor() -> anyhow::Result<()> {
    #[cfg(target_arch = "x86_64")]
    ensure!(
        is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("fma")
            && is_x86_feature_detected!("f16c")
            && is_x86_feature_detected!("bmi2"),
        "this processor lacks AVX2, FMA, F16C or BMI2, which models in this process need. In a virtual \
         machine, set the processor's type to `host`. Otherwise use another box, or model servers (docs/models.md)"
    );
    Ok(())
}

fn check_file(gguf: &Path) -> anyhow::Result<()> {
    check_processor()?;
    ensure!(gguf.is_file(), "there is no model file at {}", gguf.display());
    Ok(())
}

fn load_model(gguf: &Path, params: LlamaModelParams) -> anyhow::Result<Arc<LlamaModel>> {
    check_file(gguf)?;
    let model = LlamaModel::load_from_file(&BACKEND, gguf, &params);
    Ok(Arc::new(
        model
            .with_context(|| format!("llama.cpp cannot read {} as a GGUF model", gguf.display()))?,
    ))
}

/// An encoder's file, of which nothing is loaded yet.
fn open_encoder(gguf: &Path) -> anyhow::Result<GgufFile> {
    check_file(gguf)?;
    GgufFile::open(gguf).with_context(|| format!("cannot read {} as a GGUF model", gguf.display()))
}

/// Returns once the context exists, or could not be made.
fn spawn_context(
    name: &str,
    model: &Arc<LlamaModel>,
    params: impl FnOnce() -> LlamaContextParams + Send + 'static,
    serve: impl FnOnce(&LlamaModel, &mut LlamaContext<'_>) + Send + 'static,
) -> anyhow::Result<()> {
    let (model, (report, started)) = (model.clone(), mpsc::channel());
    std::thread::Builder::new().name(name.into()).spawn(move || {
        match model.new_context(&BACKEND, params()) {
            Ok(mut context) => {
                report.send(Ok(())).ok();
                serve(&model, &mut context);
            }
            Err(error) => drop(report.send(Err(error))),
        }
    })?;
    started.recv()?.context("llama.cpp cannot make a context: there may be too little memory")
}

//! The flags of `eval` and `bench`.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use smartfarm_client::args::wire_name;
use smartfarm_host::args::{CacheArgs, ModelArgs};

use crate::{Split, Variant};

#[derive(Args)]
pub struct BenchArgs {
    /// Files and folders, as for `ingest` [default: the sample guides]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Measure readings, advisories and spoken answers instead
    #[arg(long, conflicts_with = "paths")]
    pub readings: bool,
    /// Measure how `embed` gains from more workers instead
    #[arg(long, conflicts_with = "readings")]
    pub workers: bool,
    /// Measure searches and memory at these sizes instead, with passages dealt from the sentences of PATH and made-up vectors
    #[arg(long, value_name = "COUNT", value_delimiter = ',', conflicts_with_all = ["readings", "workers"], value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    pub passages: Vec<u32>,
    /// Measure the LLM beside a bare decode loop instead
    #[arg(long, conflicts_with_all = ["readings", "workers", "passages"])]
    pub llm: bool,
    /// How many searches to time
    #[arg(long, default_value_t = 200, value_parser = clap::value_parser!(u32).range(1..))]
    pub searches: u32,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub models: ModelArgs,
    #[command(flatten)]
    pub cache: CacheArgs,
}

#[derive(Subcommand)]
pub enum EvalCommand {
    /// nDCG@10, recall, MRR and latency on sets in BEIR's layout
    Retrieval(RetrievalArgs),
    /// Exact match, F1, citations, declines and a judge's scores on such sets
    Answers(AnswersArgs),
    /// Right, wrong and withheld answers to growers' questions over public guides
    Greenhouse(GreenhouseArgs),
    /// The conditions that are extracted from those manuals, against model-labelled ones
    Conditions(FactsArgs),
    /// The causes and treatments that are extracted from them, against a model's verdicts
    Relations(FactsArgs),
}

#[derive(Args)]
pub struct FactsArgs {
    /// The folder that holds the manuals
    #[arg(value_name = "DIR")]
    pub manuals: PathBuf,
    #[arg(long, default_value = "test", value_parser = wire_name::<Split>(&["tune", "dev", "test"]))]
    pub split: Split,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct RetrievalArgs {
    /// Each holds corpus.jsonl, queries.jsonl and qrels/
    #[arg(required = true, value_name = "DIR")]
    pub sets: Vec<PathBuf>,
    /// At most so many questions of each set, at even steps
    #[arg(long, default_value_t = 600, value_parser = clap::value_parser!(u32).range(1..))]
    pub limit: u32,
    #[command(flatten)]
    pub run: EvalArgs,
}

#[derive(Args)]
#[command(mut_arg("variants", |variants| variants.default_value("whole")))]
pub struct AnswersArgs {
    /// Keep the answers and verdicts here, and go on from those that are there [default: a temporary folder]
    #[arg(long, value_name = "DIR")]
    pub record_in: Option<PathBuf>,
    /// The judge's OpenAI-compatible server [default: nothing is judged]
    #[arg(long, env = "RAGAS_BASE_URL", value_name = "URL")]
    pub ragas_base_url: Option<String>,
    /// The key for --ragas-base-url
    #[arg(long, env = "RAGAS_API_KEY", hide_env_values = true, value_name = "KEY")]
    pub ragas_api_key: Option<String>,
    /// The judge's name there
    #[arg(long, env = "RAGAS_MODEL", value_name = "NAME")]
    pub ragas_model: Option<String>,
    /// An embedder's name there, which answer relevancy needs
    #[arg(long, env = "RAGAS_EMBED_MODEL", value_name = "NAME")]
    pub ragas_embed_model: Option<String>,
    /// The Python that has the ragas package
    #[arg(long, env = "JUDGE_RUNTIME", default_value = "python3", value_name = "PROGRAM")]
    pub judge_runtime: String,
    #[command(flatten)]
    pub asked: RetrievalArgs,
}

#[derive(Args)]
#[command(mut_arg("variants", |variants| variants.default_value("whole")))]
pub struct GreenhouseArgs {
    /// The folder that holds the guides
    #[arg(value_name = "DIR")]
    pub manuals: PathBuf,
    /// Models are trained on `tune`, and thresholds fitted on `dev`
    #[arg(long, default_value = "test", value_parser = wire_name::<Split>(&["tune", "dev", "test"]))]
    pub split: Split,
    /// Other questions about the split's guides
    #[arg(long, value_name = "FILE")]
    pub questions: Option<PathBuf>,
    /// At most so many questions, at even steps
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    pub limit: Option<u32>,
    /// Show precision against coverage instead
    #[arg(long)]
    pub curve: bool,
    /// Write each reply here, with every unit that was weighed
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Ask so many at a time. Only 1 gives true times
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=64))]
    pub at_once: u32,
    #[command(flatten)]
    pub run: EvalArgs,
}

#[derive(Args)]
pub struct EvalArgs {
    /// What to run: a channel alone, whole, rrf, without-graph, with-STEP or without-STEP
    #[arg(long, default_value = "dense,sparse,graph,whole", value_delimiter = ',')]
    pub variants: Vec<Variant>,
    /// Keep the loaded sets here, so that the next run loads nothing [default: a temporary folder]
    #[arg(long, value_name = "DIR")]
    pub keep_in: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub models: ModelArgs,
    #[command(flatten)]
    pub cache: CacheArgs,
}

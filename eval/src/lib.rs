//! Measures a running pipeline through its bus: its speed, and how well it finds and answers.

mod answers;
mod baseline;
mod beir;
mod bench;
mod conditions;
mod farm;
mod greenhouse;
mod labels;
mod latency;
mod llm_bench;
mod memory;
mod metrics;
mod queries;
mod readings_bench;
mod report;
mod size_bench;
mod table;
mod tune;
mod variant;

pub use answers::{Judge, score_answers};
pub use baseline::{Page, PlainSearch};
pub use beir::RetrievalSet;
pub use bench::Benchmark;
pub use conditions::{FoundCondition, score_conditions};
pub use farm::{Documents, Farm};
pub use greenhouse::{MANUALS, Split, score_greenhouse};
pub use labels::{Labelled, parse_labelled};
pub use llm_bench::benchmark_llm;
pub use readings_bench::ReadingsBenchmark;
pub use report::Report;
pub use size_bench::benchmark_sizes;
pub use table::Table;
pub use tune::{Tuning, tune};
pub use variant::Variant;

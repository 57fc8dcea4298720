//! Measures a running pipeline through its bus: its speed, and how well it finds and answers.

mod answers;
mod beir;
mod bench;
pub mod commands;
mod conditions;
mod farm;
mod greenhouse;
mod latency;
mod llm_bench;
mod memory;
mod metrics;
mod queries;
mod readings_bench;
mod relations;
mod report;
mod size_bench;
mod table;
mod variant;

use answers::{Judge, score_answers};
use beir::RetrievalSet;
use bench::Benchmark;
use conditions::{labelled_guides, score_conditions};
use farm::{Documents, Farm};
use greenhouse::Split;
use llm_bench::benchmark_llm;
use readings_bench::ReadingsBenchmark;
use relations::score_relations;
use report::Report;
use size_bench::benchmark_sizes;
use table::Table;
use variant::Variant;

use std::fmt;

use serde::Serialize;

use crate::Table;

#[derive(Serialize)]
pub struct Report {
    pub embedder: String,
    pub cores: usize,
    pub documents: usize,
    pub passages: usize,
    pub ingest_passages_per_second: f64,
    pub embedder_passages_per_second: f64,
    pub rebuild_passages_per_second: f64,
    pub ingest_seconds: f64,
    pub first_keyword_hit_seconds: f64,
    pub searches: usize,
    pub search_p50_ms: f64,
    pub search_p95_ms: f64,
    pub latencies: Table,
    pub questions_per_second: f64,
    /// Of all processes together. None where the system does not say.
    pub peak_memory_mb: Option<u64>,
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { passages, documents, cores, embedder, .. } = self;
        let (ingest, alone) = (self.ingest_passages_per_second, self.embedder_passages_per_second);
        let (rebuild, first_hit) =
            (self.rebuild_passages_per_second, self.first_keyword_hit_seconds);
        writeln!(f, "{passages} passages in {documents} documents, {cores} cores, {embedder}")?;
        let share = ingest / alone;
        writeln!(
            f,
            "upload to searchable  {ingest:7.1} passages/s  ({share:.2} of the embedder alone)"
        )?;
        writeln!(f, "embedder alone        {alone:7.1} passages/s")?;
        let times = rebuild / ingest;
        writeln!(
            f,
            "rebuild from the log  {rebuild:7.1} passages/s  ({times:.1} times the ingest)"
        )?;
        let share = first_hit / self.ingest_seconds;
        writeln!(f, "first keyword hit     {first_hit:7.1} s  ({share:.2} of the ingest)")?;
        writeln!(f, "quoted answers        {:7.1} a second", self.questions_per_second)?;
        if let Some(megabytes) = self.peak_memory_mb {
            writeln!(f, "peak memory           {megabytes:7} MB")?;
        }
        write!(f, "\n{}", self.latencies)
    }
}

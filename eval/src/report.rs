use std::fmt;
use std::time::Duration;

use serde::Serialize;

#[derive(Debug, Serialize)]
pub struct Report {
    pub embedder: String,
    pub cores: usize,
    pub documents: usize,
    pub passages: usize,
    pub ingest_passages_per_second: f64,
    pub embedder_passages_per_second: f64,
    pub searches: usize,
    pub search_p50_ms: f64,
    pub search_p95_ms: f64,
}

impl Report {
    pub(crate) fn new(
        embedder: String,
        documents: usize,
        passages: usize,
        ingest: Duration,
        embedder_alone: Duration,
        mut searches: Vec<Duration>,
    ) -> Self {
        searches.sort();
        Self {
            embedder,
            cores: std::thread::available_parallelism().map_or(1, usize::from),
            documents,
            passages,
            ingest_passages_per_second: passages as f64 / ingest.as_secs_f64(),
            embedder_passages_per_second: passages as f64 / embedder_alone.as_secs_f64(),
            searches: searches.len(),
            search_p50_ms: percentile(&searches, 50).as_secs_f64() * 1000.0,
            search_p95_ms: percentile(&searches, 95).as_secs_f64() * 1000.0,
        }
    }
}

/// By nearest rank, so it is always a time that was measured.
fn percentile(sorted: &[Duration], percent: usize) -> Duration {
    sorted
        .get((sorted.len() * percent).div_ceil(100).saturating_sub(1))
        .copied()
        .unwrap_or_default()
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (ingest, alone) = (self.ingest_passages_per_second, self.embedder_passages_per_second);
        writeln!(
            f,
            "{} passages in {} documents, {} cores, {}",
            self.passages, self.documents, self.cores, self.embedder
        )?;
        writeln!(
            f,
            "upload to searchable  {ingest:7.1} passages/s  ({:.2} of the embedder alone)",
            ingest / alone
        )?;
        writeln!(f, "embedder alone        {alone:7.1} passages/s")?;
        writeln!(
            f,
            "search p50            {:7.1} ms  ({} searches, one at a time)",
            self.search_p50_ms, self.searches
        )?;
        write!(f, "search p95            {:7.1} ms", self.search_p95_ms)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rates_and_percentiles_follow_from_the_timings() {
        let searches = (1..=20).rev().map(Duration::from_secs).collect();
        let report = Report::new(
            "model".into(),
            1,
            100,
            Duration::from_secs(5),
            Duration::from_secs(4),
            searches,
        );
        assert_eq!(
            (report.ingest_passages_per_second, report.embedder_passages_per_second),
            (20.0, 25.0)
        );
        assert_eq!((report.search_p50_ms, report.search_p95_ms), (10_000.0, 19_000.0));
    }
}

//! Times, by what was timed.

use std::time::Duration;

use serde_json::json;

use crate::Table;

#[derive(Default)]
pub(crate) struct Latencies(Vec<(String, Vec<f64>)>);

impl Latencies {
    pub fn add(&mut self, what: &str, took: Duration) {
        let milliseconds = took.as_secs_f64() * 1000.0;
        match self.0.iter_mut().find(|(name, _)| name == what) {
            Some((_, times)) => {
                times.insert(times.partition_point(|time| *time < milliseconds), milliseconds);
            }
            None => self.0.push((what.to_owned(), vec![milliseconds])),
        }
    }

    /// In milliseconds, and by nearest rank, so it is always a time that was measured.
    pub fn percentile(&self, what: &str, percent: usize) -> Option<f64> {
        let (_, sorted) = self.0.iter().find(|(name, _)| name == what)?;
        Some(sorted[(sorted.len() * percent).div_ceil(100).saturating_sub(1)])
    }

    pub fn table(&self) -> Table {
        let mut table = Table::new(&["what", "count", "p50_ms", "p95_ms", "p99_ms"]);
        for (what, times) in &self.0 {
            let [p50, p95, p99] = [50, 95, 99].map(|percent| self.percentile(what, percent));
            table.push(json!([what, times.len(), p50, p95, p99]));
        }
        table
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_are_by_nearest_rank_and_apart_for_each_kind() {
        let mut latencies = Latencies::default();
        (1..=20).rev().for_each(|seconds| latencies.add("search", Duration::from_secs(seconds)));
        latencies.add("answer", Duration::from_secs(7));
        assert_eq!(
            json!(latencies.table()),
            json!([
                {"what": "search", "count": 20, "p50_ms": 10e3, "p95_ms": 19e3, "p99_ms": 20e3},
                {"what": "answer", "count": 1, "p50_ms": 7e3, "p95_ms": 7e3, "p99_ms": 7e3},
            ])
        );
    }
}

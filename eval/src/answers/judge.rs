//! Hands answers to the `ragas` package, which is Python.

use std::path::Path;
use std::process::Stdio;

use anyhow::{Context, ensure};
use serde_json::Value;
use tokio::process::Command;

use super::record::Answered;

const PROGRAM: &str = include_str!("../../peers/judge.py");
const METRICS: [&str; 4] =
    ["faithfulness", "context_precision", "context_recall", "answer_relevancy"];

pub struct Judge {
    /// A Python that has `ragas`.
    pub python: String,
    /// The `RAGAS_` variables.
    pub settings: Vec<(&'static str, String)>,
}

impl Judge {
    /// The mean of each of `METRICS`, or null. It goes on from the verdicts in `judged`.
    pub(super) async fn score(
        &self,
        answers: &[Answered],
        judged: &Path,
    ) -> anyhow::Result<[Value; 4]> {
        let handed = tempfile::NamedTempFile::new()?;
        let lines = answers.iter().map(serde_json::to_string).collect::<Result<Vec<_>, _>>()?;
        std::fs::write(&handed, lines.join("\n") + "\n")?;
        let judging = Command::new(&self.python)
            .args(["-c", PROGRAM])
            .args([handed.path(), judged])
            .envs(self.settings.iter().cloned())
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .kill_on_drop(true)
            .spawn()
            .with_context(|| format!("cannot run {}: JUDGE_RUNTIME names a Python", self.python))?;
        let output = judging.wait_with_output().await?;
        ensure!(
            output.status.success(),
            "the judge failed, and the answers are kept for next time"
        );
        let mut means: Value = serde_json::from_slice(&output.stdout)?;
        Ok(METRICS.map(|metric| means[metric]["mean"].take()))
    }
}

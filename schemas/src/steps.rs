//! The steps of a search or an answer that a request can turn on or off.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    /// Follows entities from the best hits to other passages.
    Walk,
    /// Follows typed relations from the question's entities.
    Paths,
    /// Lists the graph's communities for a broad question.
    Overview,
    /// Keeps other crops' passages out of an answer.
    Crops,
    /// Leaves out a passage that says what a better one says.
    Distinct,
    /// Completes a list from the passages before and after its own.
    Parents,
    /// Has a model read the best hits. A search goes without where one passage has a clear lead.
    Rerank,
    /// Searches for each part of a compound question.
    Split,
    /// Searches again with misspelt names mended, if it is not sure.
    Retries,
    /// Has the LLM word the last of those searches, in both languages.
    Rewrite,
}

impl Step {
    pub const NAMES: [&str; 10] = [
        "walk", "paths", "overview", "crops", "distinct", "parents", "rerank", "split", "retries",
        "rewrite",
    ];

    /// `docs/figures.md` has what each one adds or costs.
    pub(crate) fn is_usual(self) -> bool {
        self != Self::Rewrite
    }
}

//! Queries for benchmarks.

use std::collections::BTreeSet;

use anyhow::ensure;
use sha2::{Digest, Sha256};
use smartfarm_language::sentences;
use smartfarm_ranking::parse_labelled;

use crate::greenhouse::Split;

const QUERY_WORDS: usize = 10;
const LONGEST_WORD: usize = 60;

/// None comes twice before all have come, since the reranker remembers what it has read.
pub(crate) struct Queries(std::iter::Cycle<std::vec::IntoIter<String>>);

impl Queries {
    /// The model-labelled questions that no model was trained on, in both languages, without the follow-ups.
    pub fn of_growers() -> anyhow::Result<Self> {
        let all = parse_labelled(&[Split::Dev, Split::Test].map(Split::questions).concat())?;
        Self::shuffled(all.into_iter().filter(|own| own.after.is_none()).map(|own| own.question))
    }

    /// The first words of the texts' sentences, which are sure to be found.
    pub fn of<'a>(texts: impl Iterator<Item = &'a str>) -> anyhow::Result<Self> {
        let opening = |sentence: &str| {
            let words = sentence.split_whitespace().filter(|word| word.len() <= LONGEST_WORD);
            Vec::from_iter(words.take(QUERY_WORDS)).join(" ")
        };
        let all =
            texts.flat_map(|text| sentences(text).into_iter().map(|span| opening(&text[span])));
        Self::shuffled(all)
    }

    fn shuffled(all: impl Iterator<Item = String>) -> anyhow::Result<Self> {
        let mut queries = Vec::from_iter(BTreeSet::from_iter(all));
        queries.retain(|query| query.contains(char::is_alphabetic));
        ensure!(!queries.is_empty(), "there is nothing to measure");
        queries.sort_by_cached_key(|query| <[u8; 32]>::from(Sha256::digest(query)));
        Ok(Self(queries.into_iter().cycle()))
    }

    pub fn take(&mut self, count: usize) -> Vec<String> {
        self.0.by_ref().take(count).collect()
    }
}

//! What is measured of a candidate. Its score is the sum of these, each times its weight.

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};

use smartfarm_schemas::api::Channel::{self, *};

macro_rules! signals {
    ($($(#[$doc:meta])* $signal:ident, $name:literal, $channel:expr, $weight:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum Signal { $($(#[$doc])* $signal,)* }

        const TABLE: &[(Signal, &str, Option<Channel>, f32)] = &[$((Signal::$signal, $name, $channel, $weight),)*];
    };
}

// `docs/retrieval.md` says how the weights were chosen.
signals! {
    /// BM25, relative to the best candidate's.
    Keywords, "keywords", Some(Sparse), 1.4;
    /// The same, times the share of the question that the best keyword hit covers.
    TrustedKeywords, "trusted_keywords", Some(Sparse), 1.2;
    /// The share of the question, by rarity, that the passage holds.
    Coverage, "coverage", Some(Sparse), 2.6;
    /// BM25 of the passage together with the candidates around it in its section.
    SectionKeywords, "section_keywords", Some(Sparse), 1.2;
    /// The share of the question that they hold together.
    SectionCoverage, "section_coverage", Some(Sparse), 5.4;
    /// The share of the question's crops, diseases and pests that it does not name.
    SubjectsMissed, "subjects_missed", Some(Sparse), -2.9;
    /// The question names a crop, and the passage only others.
    OtherCrop, "other_crop", Some(Sparse), -1.2;
    /// It holds the sort of answer that is asked for.
    Wanted, "wanted", Some(Sparse), 2.4;
    /// It has the question's words in the question's order.
    Phrases, "phrases", Some(Sparse), 5.5;
    /// The share of the question that its own heading holds.
    Heading, "heading", Some(Sparse), 4.2;
    /// It has a figure in the unit of one in the question.
    SameUnit, "same_unit", Some(Sparse), 2.5;
    /// In the other language: how much it holds of what the glossary can translate.
    ForeignCoverage, "foreign_coverage", Some(Sparse), 1.1;
    /// How much less close in meaning it is than the closest candidate.
    Meaning, "meaning", Some(Dense), 5.1;
    /// The same, times the best keyword hit's coverage: meaning counts less where keywords do well.
    MeaningBesideKeywords, "meaning_beside_keywords", Some(Dense), -3.2;
    /// The same for the closest of the candidates around it.
    SectionMeaning, "section_meaning", Some(Dense), 1.9;
    /// It is in the other language, where keywords cannot speak for it.
    Foreign, "foreign", Some(Dense), 1.7;
    /// Its `Meaning` again, if it is in the other language.
    ForeignMeaning, "foreign_meaning", Some(Dense), 7.0;
    /// It is about something that the question names.
    Named, "named", Some(Graph), 1.7;
    /// It mentions the question's entities, rare ones above all.
    Mentions, "mentions", Some(Graph), 1.7;
    /// It is about something that a good hit mentions.
    Linked, "linked", Some(Graph), 2.8;
    /// It mentions what a good hit is about.
    LinkedBack, "linked_back", Some(Graph), 2.0;
    /// It and a good hit mention the same rare thing.
    Shared, "shared", Some(Graph), 2.0;
    /// It holds a part of the question that the hit which leads to it lacks.
    Completes, "completes", Some(Graph), 5.0;
    /// It opens a document that is named or linked.
    Opening, "opening", Some(Graph), 6.4;
    /// It states the last step of a typed path from the question's entities.
    OnPath, "on_path", Some(Graph), 1.9;
    /// How much better the reranker finds it than the worst of those that it read. It counts less where keywords do well.
    Reranked, "reranked", None, 1.2;
    /// The reranker read it, and it is in the question's language: the asker can read its quote.
    RerankedOwnLanguage, "reranked_own_language", None, 3.0;
}

/// One number for each signal: a candidate's values, or their weights.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Signals(pub(crate) [f32; TABLE.len()]);

impl Signals {
    pub const ZERO: Self = Self([0.0; TABLE.len()]);

    pub fn default_weights() -> Self {
        Self(std::array::from_fn(|at| TABLE[at].3))
    }

    /// With those that are named replaced. A name from another release is ignored.
    pub fn with(mut self, named: &BTreeMap<String, f32>) -> Self {
        for (signal, name, ..) in TABLE {
            self[*signal] = named.get(*name).copied().unwrap_or(self[*signal]);
        }
        self
    }

    pub fn named(&self) -> BTreeMap<String, f32> {
        TABLE.iter().map(|(signal, name, ..)| (name.to_string(), self[*signal])).collect()
    }

    pub fn score(&self, weights: &Self) -> f32 {
        self.0.iter().zip(weights.0).map(|(value, weight)| value * weight).sum()
    }

    pub(crate) fn only(mut self, is_on: impl Fn(Channel) -> bool) -> Self {
        TABLE
            .iter()
            .filter(|(_, _, channel, _)| !channel.is_some_and(&is_on))
            .for_each(|(signal, ..)| self[*signal] = 0.0);
        self
    }
}

impl Index<Signal> for Signals {
    type Output = f32;

    fn index(&self, signal: Signal) -> &f32 {
        &self.0[signal as usize]
    }
}

impl IndexMut<Signal> for Signals {
    fn index_mut(&mut self, signal: Signal) -> &mut f32 {
        &mut self.0[signal as usize]
    }
}

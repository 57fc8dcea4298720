//! One ranking from three channels.
//!
//! Fusing by rank lets a channel with nothing to say vote as loudly as the others. So every
//! candidate is scored by each channel, whichever found it, and keywords count as far as the best
//! keyword hit covers the question.

use smartfarm_language::{Question, Rarity};
use smartfarm_schemas::api::{Channel, Filters};
use smartfarm_stores::StoredPassage;

const LEAST_SPARSE_SHARE: f32 = 0.15;
const MOST_SPARSE_SHARE: f32 = 0.75;
const GRAPH_WEIGHT: f32 = 0.1;

/// What is known about the question.
pub struct Signals {
    pub question: Question,
    pub rarity: Rarity,
    /// None if the dense channel is off or away.
    pub vector: Option<Vec<f32>>,
}

pub struct Candidate {
    pub passage: StoredPassage,
    pub channels: Vec<Channel>,
    /// None if the question or the passage has no vector.
    pub cosine: Option<f32>,
    pub coverage: f32,
    bm25: f32,
    graph: f32,
    pub score: f32,
}

/// Both are unit vectors.
pub fn cosine(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

impl Candidate {
    /// `offers` are the channels that found the passage, each with its own score.
    pub fn new(offers: &[(Channel, f32)], passage: StoredPassage, signals: &Signals) -> Self {
        let Signals { question, rarity, vector } = signals;
        let terms = question.terms();
        Self {
            channels: offers.iter().map(|(channel, _)| *channel).collect(),
            cosine: vector
                .as_ref()
                .zip(passage.dense.as_ref())
                .map(|(question, passage)| cosine(question, passage)),
            coverage: question.coverage(&passage.sparse, rarity),
            bm25: terms
                .iter()
                .filter_map(|(term, weight)| {
                    Some(weight * rarity.of(*term) * passage.sparse.get(term)?)
                })
                .sum(),
            graph: offers
                .iter()
                .find(|(channel, _)| *channel == Channel::Graph)
                .map_or(0.0, |(_, score)| *score),
            score: 0.0,
            passage,
        }
    }
}

/// Scores the candidates and sorts them, best first.
pub fn rank(candidates: &mut [Candidate], _signals: &Signals, filters: &Filters) {
    let highest = |value: fn(&Candidate) -> f32| {
        candidates.iter().map(value).fold(f32::MIN_POSITIVE, f32::max)
    };
    let (best_bm25, best_graph) =
        (highest(|candidate| candidate.bm25), highest(|candidate| candidate.graph));
    let cosines = || candidates.iter().filter_map(|candidate| candidate.cosine);
    let (best_cosine, worst_cosine) =
        (cosines().fold(f32::MIN, f32::max), cosines().fold(f32::MAX, f32::min));
    let trust = candidates
        .iter()
        .filter(|candidate| candidate.bm25 == best_bm25)
        .map(|candidate| candidate.coverage)
        .fold(0.0, f32::max);
    let sparse_share = if filters.allows(Channel::Sparse) {
        trust.clamp(LEAST_SPARSE_SHARE, MOST_SPARSE_SHARE)
    } else {
        0.0
    };

    for candidate in candidates.iter_mut() {
        let sparse = candidate.bm25 / best_bm25;
        let dense = match candidate.cosine {
            Some(_) if best_cosine == worst_cosine => 1.0,
            Some(cosine) => (cosine - worst_cosine) / (best_cosine - worst_cosine),
            // A passage that still waits for its vector is not held back for that.
            None if filters.allows(Channel::Sparse) => sparse * trust,
            None => 0.0,
        };
        candidate.score = sparse_share * sparse
            + (1.0 - sparse_share) * dense
            + GRAPH_WEIGHT * candidate.graph / best_graph;
        tracing::debug!(target: "tune", "{:?}", (candidate.passage.source.document.as_str(), candidate.passage.source.passage, candidate.bm25, candidate.cosine, candidate.graph, candidate.coverage, _signals.question.translatable(&_signals.rarity)));
    }
    // Ties go by what the passage is, not by when it was stored.
    candidates.sort_by(|a, b| {
        let (first, second) = (&a.passage.source, &b.passage.source);
        b.score
            .total_cmp(&a.score)
            .then_with(|| (&first.document, first.passage).cmp(&(&second.document, second.passage)))
    });
}

//! Weighs the best passages, and each of their sentences, as an answer to the question.

use std::ops::Range;

use smartfarm_language::{Language, bm25_weights, is_caption, sentences};
use smartfarm_schemas::api::{Kind, Source};
use smartfarm_schemas::question::{EvidencePassage, ScoredSentence};

use crate::fusion::{Candidate, Signals};

pub const PASSAGES: usize = 5;

// What a sentence adds to its passage's score. Embedding each sentence as well chose no better.
const COVERAGE_WEIGHT: f32 = 0.75;
const WANTED_BONUS: f32 = 0.5;
const CAPTION_PENALTY: f32 = 0.5;

/// What a passage's support gains for a rare name from the question, and loses for lacking its subject.
const NAME_WEIGHT: f32 = 0.3;
/// A passage in the question's own language that covers less than this shares only chance words.
const LEAST_COVERAGE: f32 = 0.15;

pub fn weigh(candidate: &Candidate, signals: &Signals) -> EvidencePassage {
    let source = &candidate.passage.source;
    let score = |span: Range<usize>| ScoredSentence {
        score: candidate.score + fitness(&source.text[span.clone()], source, signals),
        span,
    };
    EvidencePassage {
        source: source.clone(),
        support: support(candidate, signals),
        sentences: quotable(source).into_iter().map(score).collect(),
    }
}

/// Sentences, or a table's rows below its header.
fn quotable(source: &Source) -> Vec<Range<usize>> {
    if source.kind != Kind::Table || !source.text.contains('\n') {
        return sentences(&source.text);
    }
    let starts = source.text.match_indices('\n').map(|(at, _)| at + 1);
    starts
        .map(|start| {
            start
                ..source.text[start..].find('\n').map_or(source.text.len(), |length| start + length)
        })
        .collect()
}

fn fitness(sentence: &str, source: &Source, Signals { question, rarity, .. }: &Signals) -> f32 {
    // A sentence need not repeat what its headings or its table's header say.
    let header =
        source.text.lines().next().filter(|_| source.kind == Kind::Table).unwrap_or_default();
    let in_context = format!("{}\n{header}\n{sentence}", source.trail().join("\n"));
    let under_heading =
        format!("{}\n{sentence}", source.headings.last().map_or("", String::as_str));
    let mut fitness = COVERAGE_WEIGHT * question.coverage(&bm25_weights(&in_context), rarity);
    if question.wanted.is_some_and(|wanted| wanted.is_in(&under_heading)) {
        fitness += WANTED_BONUS;
    }
    if is_caption(sentence) {
        fitness -= CAPTION_PENALTY;
    }
    fitness
}

/// Words and meaning must agree: each alone is fooled by some question that is off the subject.
fn support(candidate: &Candidate, Signals { question, rarity, .. }: &Signals) -> f32 {
    let Candidate { passage, coverage, closeness, subjects_missed, .. } = candidate;
    let by_names = NAME_WEIGHT * (question.names_held(&passage.sparse, rarity) - subjects_missed);
    let Some(closeness) = closeness else {
        return (coverage + by_names).clamp(0.0, 1.0);
    };
    let support = if Language::of(&passage.source.text) == question.language {
        (coverage + closeness) / 2.0 * (coverage / LEAST_COVERAGE).min(1.0)
    } else {
        // The words that no glossary translates are judged by meaning alone, and with less trust.
        (coverage + closeness + (1.0 - question.translatable(rarity)) * closeness / 4.0) / 2.0
    };
    (support + by_names).clamp(0.0, 1.0)
}

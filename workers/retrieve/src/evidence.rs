//! Weighs the best passages, and each of their sentences, as an answer to the question.

use std::ops::Range;
use std::time::Duration;

use smartfarm_language::{Language, bm25_weights, sentences};
use smartfarm_schemas::api::{Kind, Source};
use smartfarm_schemas::question::{EvidencePassage, ScoredSentence};

use crate::Retrieve;
use crate::calibration::Calibration;
use crate::channels::{Found, within};
use crate::fusion::{Candidate, Signals, cosine};

pub const PASSAGES: usize = 5;
/// Each costs a pass through the embedder while the asker waits.
const EMBEDDED_SENTENCES: usize = 100;
const EMBEDDING_TIMEOUT: Duration = Duration::from_secs(4);

struct Sentence {
    passage: usize,
    span: Range<usize>,
    score: f32,
}

impl Retrieve {
    pub(crate) async fn weigh(&self, found: &Found) -> Vec<EvidencePassage> {
        let (signals, best) = (&found.signals, &found.ranked[..found.ranked.len().min(PASSAGES)]);
        let calibration = match signals.vector {
            Some(_) => within(
                EMBEDDING_TIMEOUT * 3,
                self.calibration.get_or_try_init(|| Calibration::measure(&self.embedder)),
            )
            .await
            .ok(),
            None => None,
        };
        let mut scored: Vec<Sentence> = Vec::new();
        for (passage, candidate) in best.iter().enumerate() {
            let source = &candidate.passage.source;
            scored.extend(quotable(source).into_iter().map(|span| Sentence {
                passage,
                score: by_words(&source.text[span.clone()], source, signals) + candidate.score,
                span,
            }));
        }
        scored.sort_by(|a, b| b.score.total_cmp(&a.score));
        scored.truncate(EMBEDDED_SENTENCES);
        if let (Some(question), Some(calibration)) = (&signals.vector, calibration) {
            let texts: Vec<String> = scored
                .iter()
                .map(|sentence| {
                    best[sentence.passage].passage.source.text[sentence.span.clone()].to_owned()
                })
                .collect();
            // Without these vectors the words alone choose the sentence.
            let vectors = within(EMBEDDING_TIMEOUT, self.embedder.embed_sentences(&texts))
                .await
                .unwrap_or_default();
            for (sentence, vector) in scored.iter_mut().zip(vectors) {
                let source = &best[sentence.passage].passage.source;
                let text = &source.text[sentence.span.clone()];
                tracing::debug!(target: "tune2", "{:?}", (sentence.passage, source.document.as_str(), source.page, text, best[sentence.passage].score, signals.question.coverage(&bm25_weights(text), &signals.rarity), signals.question.coverage(&bm25_weights(&format!("{}\n{text}", source.trail().join("\n"))), &signals.rarity), calibration.closeness(cosine(question, &vector)), best[sentence.passage].coverage, best[sentence.passage].cosine.map(|c| calibration.closeness(c)), signals.question.translatable(&signals.rarity)));
                sentence.score += calibration.closeness(cosine(question, &vector));
            }
        }
        let evidence = |(at, candidate): (usize, &Candidate)| EvidencePassage {
            source: candidate.passage.source.clone(),
            support: support(candidate, signals, calibration),
            sentences: scored
                .iter()
                .filter(|sentence| sentence.passage == at)
                .map(|sentence| ScoredSentence {
                    span: sentence.span.clone(),
                    score: sentence.score,
                })
                .collect(),
        };
        best.iter().enumerate().map(evidence).collect()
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

fn by_words(sentence: &str, source: &Source, signals: &Signals) -> f32 {
    let coverage = |text: &str| signals.question.coverage(&bm25_weights(text), &signals.rarity);
    let header =
        source.text.lines().next().filter(|_| source.kind == Kind::Table).unwrap_or_default();
    // A sentence need not repeat what its headings say.
    coverage(&format!("{}\n{header}\n{sentence}", source.trail().join("\n")))
}

fn support(candidate: &Candidate, signals: &Signals, calibration: Option<&Calibration>) -> f32 {
    let _ = Language::of(&candidate.passage.source.text) == signals.question.language;
    match candidate.cosine.zip(calibration) {
        Some((cosine, calibration)) => (candidate.coverage + calibration.closeness(cosine)) / 2.0,
        None => candidate.coverage,
    }
    .clamp(0.0, 1.0)
}

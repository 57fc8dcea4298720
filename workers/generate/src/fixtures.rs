use smartfarm_language::sentences;
use smartfarm_schemas::api::{AskRequest, Kind, Source};
use smartfarm_schemas::question::{Evidence, EvidencePassage, ScoredSentence};

pub fn source(text: &str) -> Source {
    let document = "guide.md".parse().unwrap();
    Source {
        document,
        version: 1,
        page: None,
        title: None,
        headings: vec![],
        kind: Kind::Text,
        passage: 0,
        text: text.into(),
    }
}

pub fn passage(text: &str, support: f32, scores: &[f32]) -> EvidencePassage {
    let sentences = sentences(text)
        .into_iter()
        .zip(scores)
        .map(|(span, score)| ScoredSentence { span, score: *score });
    EvidencePassage { source: source(text), support, sentences: sentences.collect() }
}

pub fn evidence(question: &str, passages: Vec<EvidencePassage>) -> Evidence {
    Evidence {
        request: AskRequest { question: question.into(), ..Default::default() },
        deadline_ms: 0,
        passages,
        degraded: vec![],
    }
}

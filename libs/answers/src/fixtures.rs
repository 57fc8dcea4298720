use smartfarm_language::sentences;
use smartfarm_schemas::api::{AskRequest, Source};
use smartfarm_schemas::question::{Evidence, EvidencePassage, EvidenceUnit};

pub fn source(text: &str) -> Source {
    Source::new("guide.md".parse().unwrap(), 1, text.into())
}

/// With a probability for each of its sentences.
pub fn passage(text: &str, probabilities: &[f32]) -> EvidencePassage {
    let unit = |(span, probability): (_, &f32)| EvidenceUnit {
        spans: vec![span],
        probability: *probability,
        ..Default::default()
    };
    let mut units = Vec::from_iter(sentences(text).into_iter().zip(probabilities).map(unit));
    units.sort_by(|a, b| b.probability.total_cmp(&a.probability));
    EvidencePassage {
        source: source(text),
        units,
        may_mislead: false,
        part: 0,
        path: None,
        channels: vec![],
    }
}

pub fn evidence(question: &str, passages: Vec<EvidencePassage>) -> Evidence {
    Evidence {
        request: AskRequest { question: question.into(), ..Default::default() },
        deadline_ms: 0,
        passages,
        degraded: vec![],
        look_alikes: None,
        treatments: vec![],
        overview: vec![],
        remedy: None,
        report: None,
        scale: Default::default(),
        still_reading: 0,
        timings_ms: Default::default(),
        parts: vec![question.into()],
    }
}

//! Why this answer: what found each source, and where the time went.

use smartfarm_schemas::api::{AskReply, Explanation, Provenance, Source, WeighedUnit};
use smartfarm_schemas::question::{Evidence, EvidencePassage};
use smartfarm_schemas::time::Time;

use crate::quoted::Excerpt;
use crate::quotes::headed;

/// Unchanged, unless the asker wants to know.
pub fn explained(reply: AskReply, evidence: &Evidence, excerpts: &[Excerpt]) -> AskReply {
    if evidence.request.explain != Some(true) {
        return reply;
    }
    let provenance = |source: &Source| {
        let found = evidence.passages.iter().find(|passage| passage.source == *source);
        found.map_or_else(Provenance::default, |passage| Provenance {
            channels: passage.channels.clone(),
            path: passage.path.clone(),
            support: Some(passage.support()),
        })
    };
    let asked_at = evidence.deadline_ms.saturating_sub(evidence.request.timeout_ms());
    let mut timings_ms = evidence.timings_ms.clone();
    timings_ms.insert("total".into(), (Time::now().0 as u64).saturating_sub(asked_at) as f64);
    let sources = reply.sources.iter().map(provenance).collect();
    let excerpts = excerpts.iter().map(|excerpt| excerpt.text.clone()).collect();
    let units = weighed(evidence);
    AskReply { explanation: Some(Explanation { timings_ms, sources, excerpts, units }), ..reply }
}

fn weighed(evidence: &Evidence) -> Vec<WeighedUnit> {
    let mut units = Vec::new();
    for EvidencePassage { source, units: own, .. } in &evidence.passages {
        units.extend(own.iter().filter_map(|unit| {
            Some(WeighedUnit {
                document: source.document.clone(),
                page: source.page,
                passage: source.passage,
                quote: headed(source, unit.spans.clone()),
                probability: unit.probability,
                weighing: unit.weighing.clone()?,
            })
        }));
    }
    units.sort_by(|a, b| b.probability.total_cmp(&a.probability));
    units
}

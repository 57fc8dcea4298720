//! Where the reader is nearly sure of a unit, an LLM's second opinion can settle it.

use smartfarm_language::Language;
use smartfarm_schemas::question::Evidence;

use crate::prompt::{Instructions, second_opinion};
use crate::quotes::{headed, terms_of_use};
use crate::reading::Odds;

/// What to ask the LLM about the best unit. None unless its word could make that the answer.
pub fn to_settle(evidence: &Evidence) -> Option<Instructions> {
    // A chemical or a dose does not rest on an LLM's word.
    let ([question], []) = (&evidence.parts[..], &evidence.treatments[..]) else { return None };
    let passage = evidence.passages.first().filter(|best| Odds::is_in_doubt(best.support()))?;
    let (source, spans) = (&passage.source, &passage.units.first()?.spans);
    let has_dose = terms_of_use(source, spans, Language::English).is_some();
    (!has_dose)
        .then(|| second_opinion(question, source.title.as_deref(), &headed(source, spans.clone())))
}

/// `leaning` is the log of the LLM's odds of "Yes".
pub fn settle(evidence: &mut Evidence, leaning: f32) {
    let Some(passage) = evidence.passages.first_mut() else { return };
    let Some(best) = passage.units.first_mut() else { return };
    let before = (best.probability / (1.0 - best.probability)).ln();
    let features = vec![("before_leaning", before), ("leaning", leaning)];
    if let Some(weighing) = &mut best.weighing {
        weighing.features.extend(features.iter().map(|(name, value)| (name.to_string(), *value)));
    }
    // Others that were less likely were not asked about, and must not overtake it.
    best.probability = best.probability.max(Odds::judged(&features));
}

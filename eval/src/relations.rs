//! Holds the causes and treatments that were extracted from the guides against a model's verdicts on them.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::json;
use smartfarm_schemas::log::Predicate;

use crate::{Split, Table};

#[derive(Deserialize, PartialEq, Eq, PartialOrd, Ord)]
struct Claim {
    document: String,
    subject: String,
    predicate: String,
    object: String,
    level: Option<String>,
}

#[derive(Deserialize)]
pub struct FoundRelation {
    #[serde(flatten)]
    claim: Claim,
    confidence: f64,
}

#[derive(Deserialize)]
struct Verdict {
    #[serde(flatten)]
    claim: Claim,
    right: bool,
}

/// A claim that a guide makes several times counts once, with its highest confidence.
pub fn score_relations(split: Split, found: &[FoundRelation]) -> anyhow::Result<Table> {
    let verdicts = split.relations().lines().map(serde_json::from_str::<Verdict>);
    let verdicts = verdicts.map(|own| own.map(|own| (own.claim, own.right)));
    let verdicts: BTreeMap<Claim, bool> = verdicts.collect::<Result<_, _>>()?;
    let is_scored = |own: &&FoundRelation| {
        [Predicate::Causes, Predicate::TreatedBy]
            .iter()
            .any(|sort| json!(sort) == own.claim.predicate)
    };
    let mut claims: BTreeMap<&Claim, f64> = BTreeMap::new();
    for FoundRelation { claim, confidence } in found.iter().filter(is_scored) {
        let highest = claims.entry(claim).or_default();
        *highest = highest.max(*confidence);
    }
    let judged =
        Vec::from_iter(claims.iter().filter_map(|(claim, own)| Some((verdicts.get(claim)?, own))));
    let right = judged.iter().filter(|(is_right, _)| **is_right).count();
    let expected: f64 = judged.iter().map(|(_, confidence)| **confidence).sum();
    let mut table = Table::new(&["extracted", "judged", "right", "expected"]);
    table.push(json!([claims.len(), judged.len(), right, expected.round() as usize]));
    Ok(table)
}

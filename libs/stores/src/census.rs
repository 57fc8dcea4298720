//! What a store holds, against what the log says that it should.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use smartfarm_schemas::catalog::{DocumentRecord, Standing};
use smartfarm_schemas::ids::{DocumentId, FarmId, PassageId, Revision};

pub type Census = HashMap<PassageId, Held>;

#[derive(Clone, Debug, PartialEq)]
pub struct Held {
    /// By `Revision::key`.
    pub revision: String,
    /// In Qdrant: whether it has its dense vector.
    pub is_whole: bool,
}

#[derive(Debug, Default, PartialEq)]
pub struct Differences {
    /// Searchable revisions of which the store lacks a passage.
    pub incomplete: BTreeSet<Revision>,
    /// Revisions that it holds, though nothing is going to erase them.
    pub stray: BTreeSet<Revision>,
}

impl Differences {
    /// `expected` has the number of passages of each revision that was whole before the census was
    /// taken, and `records` are from after it, so that what changed meanwhile is no difference.
    pub fn between(
        farm: &FarmId,
        census: &Census,
        expected: &BTreeMap<Revision, u32>,
        records: &HashMap<DocumentId, DocumentRecord>,
    ) -> Self {
        let is_head = |revision: &Revision| {
            records.get(&revision.document).is_some_and(|own| own.head == Some(revision.version))
        };
        let holds = |id| census.get(&id).is_some_and(|held| held.is_whole);
        let incomplete = expected
            .iter()
            .filter(|(revision, _)| is_head(revision))
            .filter(|(revision, count)| !(0..**count).all(|at| holds(revision.passage_id(at))))
            .map(|(revision, _)| revision.clone());

        let is_accounted_for = |Revision { document, version, .. }: &Revision| {
            records.get(document).is_some_and(|record| {
                matches!(record.standing(*version), Standing::Live | Standing::Failed)
                    || record.retired.contains(version)
            })
        };
        let keys: BTreeSet<&str> = census.values().map(|held| held.revision.as_str()).collect();
        let revisions = keys.into_iter().filter_map(|key| {
            let (document, version) = key.split_once('.')?;
            let (document, version) = (document.parse().ok()?, version.parse().ok()?);
            Some(Revision { farm: farm.clone(), document, version })
        });
        Self {
            incomplete: incomplete.collect(),
            stray: revisions.filter(|revision| !is_accounted_for(revision)).collect(),
        }
    }
}

//! Writes the rules' facts into the graph, those of several short documents in one query.

use std::borrow::Cow;
use std::collections::BTreeMap;

use smartfarm_jetstream::Outcome;
use smartfarm_schemas::ids::{FarmId, PassageId, Revision};
use smartfarm_schemas::log::{Facts, Passages, Position};
use smartfarm_stores::{Author, Extracted, StoreError};

use crate::{Index, failure};

/// A farm's questions wait while its graph is written to.
const PASSAGES_A_QUERY: usize = 32;

pub struct Unwritten<'a> {
    pub position: &'a Position,
    pub passages: Cow<'a, Passages>,
    pub facts: &'a Facts,
    /// They come again when the rules or the farm's glossary have changed.
    pub replace_others: bool,
}

impl Index {
    /// Returns the outcomes under the same keys.
    pub(crate) async fn write_facts(
        &self,
        unwritten: Vec<(usize, &Unwritten<'_>)>,
    ) -> Vec<(usize, Outcome)> {
        let mut outcomes = Vec::new();
        for group in groups(unwritten) {
            match self.write_group(&group).await {
                // One batch is to blame, and must not take the others with it.
                Err(StoreError::Refused(..)) if group.len() > 1 => {
                    for one in group {
                        outcomes.push((one.0, self.write_group(&[one]).await.map_err(failure)));
                    }
                }
                result => {
                    let outcome = result.map_err(failure);
                    outcomes.extend(group.iter().map(|(key, _)| (*key, outcome.clone())));
                }
            }
        }
        outcomes
    }

    async fn write_group(&self, group: &[(usize, &Unwritten<'_>)]) -> Result<(), StoreError> {
        let farm = group[0].1.farm();
        let (mut replaced, mut batches) = (Vec::<PassageId>::new(), Vec::new());
        for (_, Unwritten { position, passages, facts, replace_others }) in group {
            let revision = &position.revision;
            if *replace_others {
                replaced.extend(passages.iter().map(|(_, own)| revision.passage_id(own.ordinal)));
            }
            batches.push(Extracted { revision, passages, facts });
        }
        self.graph.forget(farm, &replaced, Author::Rules).await?;
        self.graph.write(farm, &batches).await
    }
}

impl Unwritten<'_> {
    fn farm(&self) -> &FarmId {
        &self.position.revision.farm
    }
}

/// Each is of one farm. Of two sets of facts for one batch, the later is in a later group.
fn groups<'a>(unwritten: Vec<(usize, &'a Unwritten<'a>)>) -> Vec<Vec<(usize, &'a Unwritten<'a>)>> {
    let mut by_farm = BTreeMap::<&FarmId, Vec<Vec<(usize, &Unwritten<'_>)>>>::new();
    let place = |own: &'a Unwritten<'a>| -> (&'a Revision, u32) {
        (&own.position.revision, own.position.batch)
    };
    for (key, own) in unwritten {
        let groups = by_farm.entry(own.farm()).or_default();
        let has_room = |group: &&mut Vec<(usize, &'a Unwritten<'a>)>| {
            let held = group.iter().map(|(_, other)| other.passages.iter().count()).sum::<usize>();
            held < PASSAGES_A_QUERY && group.iter().all(|(_, other)| place(other) != place(own))
        };
        match groups.last_mut().filter(has_room) {
            Some(group) => group.push((key, own)),
            None => groups.push(vec![(key, own)]),
        }
    }
    by_farm.into_values().flatten().collect()
}

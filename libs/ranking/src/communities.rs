//! Groups entities by what they have in common: the diseases that damp air brings, the pests that one spray controls.

use std::collections::{BTreeMap, BTreeSet};

use crate::Edge;

const MOST_ROUNDS: usize = 10;

/// Label propagation among `members`, which are joined by their shared neighbours. The largest community comes first.
pub fn communities<'a>(members: &[&'a str], edges: &[Edge]) -> Vec<Vec<&'a str>> {
    let mut around: BTreeMap<&str, BTreeSet<usize>> = BTreeMap::new();
    for edge in edges {
        for (near, far) in [(&edge.subject, &edge.object), (&edge.object, &edge.subject)] {
            if let Some(at) = members.iter().position(|member| member == near) {
                around.entry(far).or_default().insert(at);
            }
        }
    }
    // What most members share, such as the crop itself, tells none of them apart.
    around.retain(|_, sharing| sharing.len() <= (members.len() / 2).max(2));
    let mut labels: Vec<usize> = (0..members.len()).collect();
    for _ in 0..MOST_ROUNDS {
        let before = labels.clone();
        for at in 0..members.len() {
            let mut votes: BTreeMap<usize, f32> = BTreeMap::new();
            for sharing in around.values().filter(|sharing| sharing.contains(&at)) {
                for other in sharing.iter().filter(|other| **other != at) {
                    *votes.entry(labels[*other]).or_default() += 1.0 / sharing.len() as f32;
                }
            }
            labels[at] = votes
                .into_iter()
                .max_by(|a, b| a.1.total_cmp(&b.1))
                .map_or(labels[at], |(label, _)| label);
        }
        if labels == before {
            break;
        }
    }
    let mut groups: BTreeMap<usize, Vec<&str>> = BTreeMap::new();
    labels
        .into_iter()
        .zip(members)
        .for_each(|(label, member)| groups.entry(label).or_default().push(member));
    let mut groups: Vec<_> = groups.into_values().collect();
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    groups
}

#[cfg(test)]
mod tests {
    use smartfarm_schemas::log::Predicate;

    use super::*;

    #[test]
    fn things_with_a_shared_cause_are_together_and_the_crop_that_all_share_joins_none() {
        let members = ["blight", "mosaic", "mould", "curl", "wilt"];
        let causes =
            [("damp", "blight"), ("damp", "mould"), ("aphid", "mosaic"), ("aphid", "curl")];
        let edge = |(subject, object): (&str, &str)| Edge {
            subject: subject.into(),
            predicate: Predicate::Causes,
            object: object.into(),
            level: None,
            confidence: 0.8,
            evidence: 1,
        };
        let edges: Vec<Edge> =
            members.map(|member| ("tomato", member)).into_iter().chain(causes).map(edge).collect();
        assert_eq!(
            communities(&members, &edges),
            [vec!["blight", "mould"], vec!["mosaic", "curl"], vec!["wilt"]]
        );
    }
}

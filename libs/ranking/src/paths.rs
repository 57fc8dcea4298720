//! Chains of typed relations from the question's entities, such as humidity CAUSES leaf mould TREATED_BY ventilation.

use std::collections::{BTreeMap, BTreeSet};

use smartfarm_schemas::ids::PassageId;
use smartfarm_schemas::log::{Level, Predicate};

const MOST_HOPS: usize = 3;
/// How many ends are followed further after each hop.
const WIDTH: usize = 12;
/// What each further hop keeps of a path's confidence, beside that of its own relation.
const DECAY: f32 = 0.8;

/// One relation, as one passage states it.
#[derive(Clone, Debug, PartialEq)]
pub struct Edge {
    pub subject: String,
    pub predicate: Predicate,
    pub object: String,
    pub level: Option<Level>,
    pub confidence: f32,
    pub evidence: PassageId,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Path {
    pub words: String,
    pub confidence: f32,
    /// The passage that states its last step.
    pub evidence: PassageId,
    visited: Vec<String>,
    last: Option<(Predicate, bool)>,
}

/// Goes one hop at a time, so that the caller can fetch just the edges that the next hop needs.
pub struct PathSearch {
    starts: BTreeSet<String>,
    ends: Vec<Path>,
    pub paths: Vec<Path>,
}

impl PathSearch {
    pub fn new(starts: BTreeSet<String>) -> Self {
        let start = |id: &String| Path {
            words: id.clone(),
            confidence: 1.0,
            evidence: 0,
            visited: vec![id.clone()],
            last: None,
        };
        Self { ends: starts.iter().map(start).collect(), starts, paths: vec![] }
    }

    /// The entities whose edges the next hop needs. None are left when the search is over.
    pub fn frontier(&self) -> Vec<&str> {
        self.ends.iter().map(Path::end).collect()
    }

    pub fn hop(&mut self, edges: &[Edge]) {
        let longer: Vec<Path> = self
            .ends
            .iter()
            .flat_map(|path| edges.iter().filter_map(|edge| path.extended(edge)))
            .collect();
        // An end that several of the question's entities lead to, as a disease with both symptoms, is the likelier.
        let mut origins: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
        for path in &longer {
            origins.entry(path.end()).or_default().insert(&path.visited[0]);
        }
        let support = |path: &Path| {
            (origins[path.end()].len() + usize::from(self.starts.contains(path.end()))) as f32
        };
        let crowd = (origins.len() as f32 / 4.0).max(1.0).sqrt();
        let mut longer: Vec<Path> = longer
            .iter()
            .map(|path| Path {
                confidence: path.confidence * (support(path) / crowd).min(1.0),
                ..path.clone()
            })
            .collect();
        longer.sort_by(|a, b| {
            b.confidence.total_cmp(&a.confidence).then_with(|| a.words.cmp(&b.words))
        });

        let mut seen = BTreeSet::new();
        let goes_on = |path: &&Path| {
            path.visited.len() <= MOST_HOPS
                && path.may_go_on()
                && seen.insert(path.end().to_owned())
        };
        self.ends = longer.iter().filter(goes_on).take(WIDTH).cloned().collect();
        self.paths.extend(longer);
    }
}

impl Path {
    pub fn end(&self) -> &str {
        self.visited.last().map_or("", String::as_str)
    }

    /// A chain means something only through a trouble: what brings it, and then what follows or helps.
    fn may_go_on(&self) -> bool {
        matches!(
            self.last,
            Some((Predicate::Causes | Predicate::PartOf, _) | (Predicate::SusceptibleTo, true))
        )
    }

    fn extended(&self, edge: &Edge) -> Option<Self> {
        let is_forward = edge.subject == self.end();
        let next = if is_forward {
            &edge.object
        } else {
            Some(&edge.subject).filter(|_| edge.object == self.end())?
        };
        let follows = self.last.is_none_or(|(_, was_forward)| match edge.predicate {
            Predicate::Causes => is_forward == was_forward,
            other => other == Predicate::TreatedBy && is_forward,
        });
        if !follows || self.visited.contains(next) {
            return None;
        }
        let (left, right) = if is_forward { ("", "→") } else { ("←", "") };
        let level = edge.level.map(|level| format!(" ({})", level.in_words())).unwrap_or_default();
        Some(Self {
            words: format!("{} {left}{}{level}{right} {next}", self.words, edge.predicate.as_str()),
            confidence: self.confidence
                * edge.confidence
                * if self.last.is_some() { DECAY } else { 1.0 },
            evidence: edge.evidence,
            visited: [&self.visited[..], std::slice::from_ref(next)].concat(),
            last: Some((edge.predicate, is_forward)),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn follows_a_cause_to_its_remedy_and_no_chain_that_means_nothing() {
        let edge = |(subject, predicate, object): (&str, _, &str)| Edge {
            subject: subject.into(),
            predicate,
            object: object.into(),
            level: None,
            confidence: 0.8,
            evidence: 1,
        };
        let edges = [
            ("humidity", Predicate::Causes, "leaf mould"),
            ("leaf mould", Predicate::TreatedBy, "ventilation"),
            ("shade", Predicate::Causes, "leaf mould"),
            ("heat stress", Predicate::TreatedBy, "ventilation"),
            ("leaf mould", Predicate::Causes, "humidity"),
        ]
        .map(edge);
        let mut search = PathSearch::new(["humidity".into()].into());
        while !search.frontier().is_empty() {
            search.hop(&edges[..4]);
        }
        let found: Vec<_> = search.paths.iter().map(|path| path.words.as_str()).collect();
        assert_eq!(
            found,
            ["humidity CAUSES→ leaf mould", "humidity CAUSES→ leaf mould TREATED_BY→ ventilation"]
        );
        assert!(search.paths[1].confidence < search.paths[0].confidence);

        let mut in_a_circle = PathSearch::new(["humidity".into()].into());
        (0..MOST_HOPS).for_each(|_| in_a_circle.hop(&edges));
        assert!(in_a_circle.frontier().is_empty());
    }
}

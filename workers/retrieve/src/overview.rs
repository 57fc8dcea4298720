//! For a broad question: the diseases or pests that the graph ties to a crop, each with the section that is about it.

use std::collections::BTreeMap;

use smartfarm_language::{Glossary, Survey, is_trouble};
use smartfarm_ranking::{Edge, communities};
use smartfarm_schemas::api::Source;
use smartfarm_schemas::ids::{FarmId, PassageId};
use smartfarm_schemas::log::Predicate;
use smartfarm_schemas::question::Topic;
use smartfarm_stores::{Scope, StoreError};

use crate::Retrieve;

const MOST_TOPICS: usize = 12;
/// Of the passages that tie one thing to the crop, so many are looked at for its own section.
const PASSAGES_EACH: usize = 8;

impl Retrieve {
    pub(crate) async fn overview(
        &self,
        farm: &FarmId,
        survey: &Survey,
        glossary: &Glossary,
        scope: &Scope,
    ) -> Result<Vec<Vec<Topic>>, StoreError> {
        let root = survey.around.id.as_str();
        let is_listed = |edge: &&Edge| {
            edge.subject == root
                && matches!(edge.predicate, Predicate::SusceptibleTo | Predicate::Causes)
                && glossary.entity_named(&edge.object).is_some_and(|entity| {
                    is_trouble(&entity) && survey.kinds.contains(&entity.kind)
                })
        };
        let edges = self.edges(farm, &[root], scope).await?;
        let mut stated: BTreeMap<&str, Vec<PassageId>> = BTreeMap::new();
        edges
            .iter()
            .filter(is_listed)
            .for_each(|edge| stated.entry(&edge.object).or_default().push(edge.evidence));
        let mut members: Vec<&str> = stated.keys().copied().collect();
        members.sort_by_key(|member| std::cmp::Reverse(stated[member].len()));
        members.truncate(MOST_TOPICS);

        let ids = members
            .iter()
            .flat_map(|member| stated[member].iter().take(PASSAGES_EACH))
            .copied()
            .collect();
        let (passages, around) = tokio::try_join!(
            async { self.vectors().fetch(farm, ids).await },
            self.edges(farm, &members, scope)
        )?;
        let topic = |member: &str| {
            let spelled = |text: &str| {
                let found = glossary
                    .find_entities(text)
                    .into_iter()
                    .find(|found| found.entity.id == member)?;
                Some(text[found.span].to_owned())
            };
            // The section that has it as its own heading comes before one under that, and both before a mention.
            let place = |source: &Source| {
                let trail = source.trail();
                let texts = trail.iter().rev().copied().chain([source.text.as_str()]);
                texts.enumerate().find_map(|(depth, text)| {
                    Some((if depth == trail.len() { usize::MAX } else { depth }, spelled(text)?))
                })
            };
            let own = passages.iter().filter(|passage| stated[member].contains(&passage.id));
            let places = own.filter_map(|passage| Some((place(&passage.source)?, &passage.source)));
            let ((_, name), source) = places
                .min_by_key(|((depth, _), source)| (*depth, &source.document, source.passage))?;
            Some(Topic { name, source: source.clone() })
        };
        let groups = communities(&members, &around)
            .into_iter()
            .map(|group| group.into_iter().filter_map(topic).collect::<Vec<_>>());
        Ok(groups.filter(|group| !group.is_empty()).collect())
    }
}

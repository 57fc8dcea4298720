//! From a diagnosis to its remedy, along the graph.

use smartfarm_answers::reading::Odds;
use smartfarm_language::Glossary;
use smartfarm_schemas::api::Source;
use smartfarm_schemas::ids::FarmId;
use smartfarm_schemas::log::Predicate;
use smartfarm_schemas::question::{Evidence, Topic};
use smartfarm_stores::{Scope, StoreError};

use crate::Retrieve;

/// The disease or pest that the answer stands under, with its id, if the question did not name one.
pub fn diagnosis(evidence: &Evidence, glossary: &Glossary) -> Option<(String, Topic)> {
    let [question] = &evidence.parts[..] else { return None };
    let source = &evidence.passages.first().filter(|best| Odds::is_sure(best.support()))?.source;
    let (id, name) =
        headed_by(source, glossary).filter(|_| trouble_in(question, glossary).is_none())?;
    Some((id, Topic { name, source: source.clone() }))
}

/// Its id, and its name as it is written.
pub fn trouble_in(text: &str, glossary: &Glossary) -> Option<(String, String)> {
    let found = glossary.trouble_in(text)?;
    Some((found.entity.id, text[found.span].to_owned()))
}

pub fn headed_by(source: &Source, glossary: &Glossary) -> Option<(String, String)> {
    source.trail().into_iter().rev().find_map(|heading| trouble_in(heading, glossary))
}

impl Retrieve {
    /// Only from the diagnosis's own chapter, since another may treat another crop.
    pub(crate) async fn remedy(
        &self,
        farm: &FarmId,
        (id, Topic { name, source }): (String, Topic),
        glossary: &Glossary,
        scope: Scope,
    ) -> Result<Option<Topic>, StoreError> {
        let scope = Scope { documents: vec![source.document.id()], ..scope };
        let edges = self.edges(farm, &[&id], &scope).await?;
        let treating = edges.iter().filter(|edge| edge.predicate == Predicate::TreatedBy);
        let passages =
            self.vectors().fetch(farm, treating.map(|edge| edge.evidence).collect()).await?;
        let trail = source.trail();
        let depth =
            trail.iter().rposition(|heading| trouble_in(heading, glossary).is_some()).unwrap_or(0);
        let is_its_own = |own: &Source| own.trail().starts_with(&trail[..=depth]);
        let own = passages.into_iter().map(|passage| passage.source).filter(is_its_own);
        let nearest = own.min_by_key(|own| own.passage.abs_diff(source.passage));
        Ok(nearest.filter(|own| *own != source).map(|source| Topic { name, source }))
    }
}

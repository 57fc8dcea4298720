//! The graph for someone who looks through it: entities by name, and one entity's neighbours.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use smartfarm_language::{Glossary, clean};
use smartfarm_ranking::Edge;
use smartfarm_schemas::api::Filters;
use smartfarm_schemas::ids::{FarmId, PassageId};
use smartfarm_schemas::log::{Entity, EntityKind, Level};
use smartfarm_schemas::lookup::{EntityList, GraphEdge, GraphEntity, Neighbourhood};
use smartfarm_stores::Scope;

use crate::Retrieve;
use crate::channels::{STORE_TIMEOUT, is_current, scope, within};

/// Up to so many neighbours, things that only share passages with it fill the picture.
const FEWEST_NEIGHBOURS: usize = 12;
const MOST_EVIDENCE: usize = 3;
const PASSAGES_LOOKED_AT: usize = 40;

/// By subject, predicate, object and level: the highest confidence, and the passages.
type Ties = BTreeMap<(String, &'static str, String, Option<Level>), (f32, Vec<PassageId>)>;

impl Retrieve {
    pub(crate) async fn entities(
        &self,
        farm: &FarmId,
        query: &str,
        kind: Option<EntityKind>,
        limit: usize,
    ) -> Result<EntityList, String> {
        let ((_, glossary), part) = (
            within(STORE_TIMEOUT, self.state.edits.glossary(farm)).await?,
            clean(query).to_lowercase(),
        );
        let named = glossary.find_entities(&part).into_iter().map(|found| found.entity);
        let named: Vec<Entity> = named.chain(glossary.entity_named(&part)).collect();
        let mut ids: Vec<&str> = named.iter().map(|entity| entity.id.as_str()).collect();
        ids.extend_from_slice(&Glossary::with_korean_name_holding(part.trim()));
        let search = self.graph.search_entities(farm, &ids, part.trim(), kind, limit);
        Ok(EntityList {
            entities: within(STORE_TIMEOUT, search).await?.into_iter().map(shown).collect(),
        })
    }

    pub(crate) async fn neighbourhood(
        &self,
        farm: &FarmId,
        id: &str,
    ) -> Result<Neighbourhood, String> {
        let (catalog, all, id) = (&self.state.catalog, Filters::default(), &clean(id));
        let scope =
            within(STORE_TIMEOUT, catalog.view(farm, |records| scope(farm, records, &all))).await?;
        let (found, truncated) =
            within(STORE_TIMEOUT, self.surest_edges(farm, &[id], &scope)).await?;
        let ties = self.ties(farm, id, found, &scope).await?;

        let evidence = ties.values().flat_map(|(_, passages)| passages.iter().take(MOST_EVIDENCE));
        let evidence = Vec::from_iter(evidence.copied().collect::<BTreeSet<_>>());
        let mut passages = within(STORE_TIMEOUT, self.vectors().fetch(farm, evidence)).await?;
        let keep_current = catalog
            .view(farm, |records| passages.retain(|passage| is_current(&passage.source, records)));
        within(STORE_TIMEOUT, keep_current).await?;
        let mut edges = Vec::new();
        for ((subject, predicate, object, level), (confidence, ids)) in ties {
            let own = passages.iter().filter(|passage| ids.contains(&passage.id));
            let evidence: Vec<_> = own.take(MOST_EVIDENCE).map(|own| own.source.clone()).collect();
            if !evidence.is_empty() {
                edges.push(GraphEdge {
                    subject,
                    predicate: predicate.into(),
                    object,
                    level,
                    confidence,
                    evidence,
                });
            }
        }

        let ends = edges.iter().flat_map(|edge| [edge.subject.as_str(), &edge.object]);
        let ids = Vec::from_iter(ends.chain([id.as_str()]).collect::<BTreeSet<_>>());
        let mut entities = within(STORE_TIMEOUT, self.graph.entities(farm, &ids)).await?;
        entities.sort_by_key(|(entity, mentions)| (entity.id != *id, Reverse(*mentions)));
        Ok(Neighbourhood { entities: entities.into_iter().map(shown).collect(), edges, truncated })
    }

    async fn ties(
        &self,
        farm: &FarmId,
        id: &str,
        edges: Vec<Edge>,
        scope: &Scope,
    ) -> Result<Ties, String> {
        let (mut ties, mut neighbours) = (Ties::new(), BTreeSet::new());
        for edge in edges {
            let other = if edge.subject == id { &edge.object } else { &edge.subject };
            neighbours.insert(other.clone());
            // The surest come first.
            let key = (edge.subject, edge.predicate.as_str(), edge.object, edge.level);
            ties.entry(key).or_insert((edge.confidence, vec![])).1.push(edge.evidence);
        }
        let own = within(STORE_TIMEOUT, self.graph.links_of_entities(farm, &[id], scope)).await?;
        let passages: Vec<_> =
            own.iter().take(PASSAGES_LOOKED_AT).map(|link| link.passage).collect();
        let mut shared: BTreeMap<String, BTreeSet<PassageId>> = BTreeMap::new();
        for link in within(STORE_TIMEOUT, self.graph.links_of_passages(farm, &passages)).await? {
            if link.entity != id && !neighbours.contains(&link.entity) {
                shared.entry(link.entity).or_default().insert(link.passage);
            }
        }
        let mut shared = Vec::from_iter(shared);
        shared.sort_by_key(|(_, together)| Reverse(together.len()));
        shared.truncate(FEWEST_NEIGHBOURS.saturating_sub(neighbours.len()));
        for (other, together) in shared {
            let share = together.len() as f32 / passages.len() as f32;
            ties.insert(
                (id.to_owned(), "MENTIONED_WITH", other, None),
                (share, Vec::from_iter(together)),
            );
        }
        Ok(ties)
    }
}

fn shown((entity, mentions): (Entity, u64)) -> GraphEntity {
    GraphEntity { korean: Glossary::korean_name(&entity.id).map(Into::into), entity, mentions }
}

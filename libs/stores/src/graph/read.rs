//! Bounded neighbourhoods. FalkorDB's own PageRank takes no seeds, so the walking is done by the caller.

use falkordb::FalkorValue;
use serde_json::{Value, json};
use smartfarm_ranking::{Edge, HUB_DEGREE, Link};
use smartfarm_schemas::ids::{FarmId, PassageId};
use smartfarm_schemas::log::{Level, Predicate};

use super::{Access, Graph};
use crate::{Census, Held, Scope, StoreError};

/// An entity in more passages than this costs too much even to look through.
const LARGEST_DEGREE: usize = 1000;
const MOST_LINKS: usize = 3000;

const LINK: &str = "link:MENTIONS|LINKS_TO|TAGGED_WITH|KNOWN_AS";
/// A row for each link would take longer to send and to parse than to find.
const LINKS_BY_ENTITY: &str =
    "name, degree, string.join(collect(CASE WHEN about THEN id + '!' ELSE id END), ' ')";
pub(super) const DEGREE: &str =
    "indegree(entity, 'MENTIONS', 'LINKS_TO', 'TAGGED_WITH', 'KNOWN_AS')";

impl Graph {
    /// Of [`Self::edges`], each passage's counting as one.
    pub const MOST_EDGES: usize = 400;

    /// The passages of these entities, those of rare entities first. Of a hub, only the passages that are about it.
    pub async fn links_of_entities(
        &self,
        farm: &FarmId,
        entities: &[&str],
        scope: &Scope,
    ) -> Result<Vec<Link>, StoreError> {
        let cypher = format!(
            "UNWIND $entities AS entity_id MATCH (entity:Entity {{id: entity_id}})
             WITH entity, {DEGREE} AS degree WHERE degree <= {LARGEST_DEGREE}
             MATCH (entity)<-[{LINK}]-(chunk) WHERE (degree <= {HUB_DEGREE} OR link.about) AND {}
             WITH chunk.id AS id, entity.id AS name, link.about AS about, degree
             ORDER BY degree, id LIMIT {MOST_LINKS} RETURN {LINKS_BY_ENTITY}",
            in_scope("chunk")
        );
        let mut links =
            self.read(farm, &cypher, with_scope(entities, scope), links).await?.concat();
        links.sort_by_cached_key(|link| (link.degree, link.passage.to_string()));
        Ok(links)
    }

    pub async fn links_of_passages(
        &self,
        farm: &FarmId,
        passages: &[PassageId],
    ) -> Result<Vec<Link>, StoreError> {
        let cypher = format!(
            "UNWIND $chunks AS chunk_id MATCH (chunk:Chunk {{id: chunk_id}})
             WITH chunk MATCH (chunk)-[{LINK}]->(entity)
             WITH chunk.id AS id, entity.id AS name, link.about AS about, {DEGREE} AS degree
             RETURN {LINKS_BY_ENTITY} ORDER BY name"
        );
        let chunks: Vec<String> = passages.iter().map(PassageId::to_string).collect();
        Ok(self.read(farm, &cypher, json!({"chunks": chunks}), links).await?.concat())
    }

    /// Every chunk of a farm. It comes as one row, since a server may cut a long result short.
    pub async fn census(&self, farm: &FarmId) -> Result<Census, StoreError> {
        let cypher = "MATCH (chunk:Chunk) WITH chunk.revision AS revision, collect(chunk.id) AS ids
             RETURN collect([revision, ids])";
        let rows = self.run(farm, Access::Read, cypher, json!({})).await?;
        let mut census = Census::new();
        for pair in rows.iter().flatten().filter_map(FalkorValue::as_vec).flatten() {
            if let Some([FalkorValue::String(revision), FalkorValue::Array(ids)]) =
                pair.as_vec().map(Vec::as_slice)
            {
                let ids = ids.iter().filter_map(|id| id.as_string()?.parse::<PassageId>().ok());
                census.extend(
                    ids.map(|id| (id, Held { revision: revision.clone(), is_whole: true })),
                );
            }
        }
        Ok(census)
    }

    /// The surest relations that these entities have, either way.
    pub async fn edges(
        &self,
        farm: &FarmId,
        entities: &[&str],
        scope: &Scope,
    ) -> Result<Vec<Edge>, StoreError> {
        let cypher = format!(
            "UNWIND $entities AS entity_id MATCH (entity:Entity {{id: entity_id}})
             WITH entity MATCH (entity)-[edge:{}]-() WHERE edge.evidence IS NOT NULL AND {}
             WITH DISTINCT edge
             RETURN edge.evidence, startNode(edge).id, type(edge), endNode(edge).id, edge.confidence, edge.level
             ORDER BY edge.confidence DESC, edge.evidence LIMIT {}",
            Predicate::ALL.map(Predicate::as_str).join("|"),
            in_scope("edge"),
            Self::MOST_EDGES
        );
        self.read(farm, &cypher, with_scope(entities, scope), edge).await
    }

    pub(super) async fn read<T>(
        &self,
        farm: &FarmId,
        cypher: &str,
        parameters: Value,
        parse: fn(&[FalkorValue]) -> Option<T>,
    ) -> Result<Vec<T>, StoreError> {
        Ok(self
            .run(farm, Access::Read, cypher, parameters)
            .await?
            .iter()
            .filter_map(|row| parse(row))
            .collect())
    }
}

pub(super) fn in_scope(name: &str) -> String {
    format!(
        "(size($documents) = 0 OR {name}.document IN $documents) AND (size($kinds) = 0 OR {name}.kind IN $kinds) AND NOT {name}.revision IN $hidden"
    )
}

pub(super) fn with_scope(entities: &[&str], scope: &Scope) -> Value {
    json!({"entities": entities, "documents": scope.documents, "kinds": scope.kinds, "hidden": scope.hidden_revisions})
}

fn links(row: &[FalkorValue]) -> Option<Vec<Link>> {
    let [entity, degree, passages] = row else { return None };
    let link = |passage: &str| {
        Some(Link {
            passage: passage.trim_end_matches('!').parse().ok()?,
            entity: entity.as_string()?.clone(),
            is_about: passage.ends_with('!'),
            degree: degree.to_i64()? as usize,
        })
    };
    Some(passages.as_string()?.split(' ').filter_map(link).collect())
}

fn edge(row: &[FalkorValue]) -> Option<Edge> {
    let [evidence, subject, predicate, object, confidence, level] = row else { return None };
    let predicate = predicate.as_string()?;
    Some(Edge {
        evidence: evidence.as_string()?.parse().ok()?,
        subject: subject.as_string()?.clone(),
        predicate: Predicate::ALL.into_iter().find(|known| known.as_str() == predicate)?,
        object: object.as_string()?.clone(),
        level: [Level::TooLittle, Level::TooMuch]
            .into_iter()
            .find(|own| level.as_string().is_some_and(|words| words == own.in_words())),
        // A confidence of 1 comes back as a whole number.
        confidence: confidence.to_f64().or(confidence.to_i64().map(|whole| whole as f64))? as f32,
    })
}

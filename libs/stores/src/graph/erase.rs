//! A fact goes when its passage goes, and an entity when nothing speaks of it any more.

use serde_json::{Value, json};
use smartfarm_schemas::ids::{FarmId, PassageId, Revision};

use super::relations::Author;
use super::{Access, Graph};
use crate::StoreError;

const OF_REVISIONS: &str = "UNWIND $revisions AS key MATCH (chunk:Chunk {revision: key})";
const OF_IDS: &str = "UNWIND $chunks AS id MATCH (chunk:Chunk {id: id})";

const RELATIONS: &str = "
    MATCH (chunk)-[stated:STATES]->(:Entity)-[relation]->(:Entity)
    WHERE stated.by IN $by AND relation.evidence = chunk.id AND relation.by = stated.by
    DELETE relation";
const CONDITIONS: &str =
    "MATCH (chunk)-[stated:STATES]->(condition:Condition) WHERE stated.by IN $by DELETE condition";

// One query, so that no crash can leave an entity whose last mention is gone.
const EDGES: &str = "
    MATCH (chunk)-[edge]->(entity:Entity) WHERE coalesce(edge.by, 'rules') IN $by
    WITH collect(edge) AS edges, collect(DISTINCT entity) AS entities
    FOREACH (edge IN edges | DELETE edge)
    WITH entities UNWIND entities AS entity
    WITH entity WHERE indegree(entity) = 0
    DELETE entity";

impl Graph {
    pub async fn erase(&self, farm: &FarmId, revisions: &[&Revision]) -> Result<(), StoreError> {
        if revisions.is_empty() {
            return Ok(());
        }
        let keys = Vec::from_iter(revisions.iter().map(|revision| revision.key()));
        let authors = [Author::Rules, Author::Model].map(Author::as_str);
        let parameters = json!({"revisions": keys, "by": authors});
        self.erase_facts(farm, OF_REVISIONS, &parameters).await?;
        for label in ["Chunk", "Section", "Document"] {
            let cypher = format!(
                "UNWIND $revisions AS key MATCH (node:{label} {{revision: key}}) DELETE node"
            );
            self.run(farm, Access::Write, &cypher, parameters.clone()).await?;
        }
        Ok(())
    }

    /// Removes what one author found in these passages, before it is written anew.
    pub async fn forget(
        &self,
        farm: &FarmId,
        passages: &[PassageId],
        author: Author,
    ) -> Result<(), StoreError> {
        if passages.is_empty() {
            return Ok(());
        }
        let chunks = Vec::from_iter(passages.iter().map(PassageId::to_string));
        self.erase_facts(farm, OF_IDS, &json!({"chunks": chunks, "by": [author.as_str()]})).await
    }

    async fn erase_facts(
        &self,
        farm: &FarmId,
        chunks: &str,
        parameters: &Value,
    ) -> Result<(), StoreError> {
        for step in [RELATIONS, CONDITIONS, EDGES] {
            self.run(
                farm,
                Access::Write,
                &format!("{chunks} WITH chunk {step}"),
                parameters.clone(),
            )
            .await?;
        }
        Ok(())
    }
}

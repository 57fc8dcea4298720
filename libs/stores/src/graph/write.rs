use std::collections::BTreeMap;

use falkordb::{AsyncGraph, FalkorDBError};
use serde_json::{Value, json};
use smartfarm_schemas::ids::{FarmId, Revision};
use smartfarm_schemas::log::{Facts, Mention, Passage, Passages, Role, Section};

use super::relations::{Author, condition_rows, relation_rows};
use super::{Access, Graph};
use crate::StoreError;

/// A heading that names a thing less surely than this only mentions it.
const SURELY: f32 = 0.9;

const WRITE_BATCHES: &str = "
    UNWIND $batches AS b
    MERGE (document:Document {revision: b.revision})
    SET document.id = b.document, document.name = b.name, document.title = b.title, document.version = b.version,
        document.date = b.date
    WITH document, b.revision AS revision, b.document AS document_id, b.sections AS sections
    UNWIND sections AS s
    WITH document, revision, document_id, s.id AS id, s.headings AS headings, s.chunks AS chunks
    MERGE (section:Section {id: id})
    SET section.revision = revision, section.headings = headings
    MERGE (section)-[:BELONGS_TO]->(document)
    WITH section, revision, document_id, chunks UNWIND chunks AS c
    WITH section, revision, document_id, c
    MERGE (chunk:Chunk {id: c.id})
    SET chunk.revision = revision, chunk.document = document_id, chunk.kind = c.kind, chunk.page = c.page,
        chunk.ordinal = c.ordinal
    MERGE (chunk)-[:BELONGS_TO]->(section)
    WITH chunk, c UNWIND c.mentions AS m
    WITH chunk, m
    MERGE (entity:Entity {id: m.id}) ON CREATE SET entity.name = m.name, entity.type = m.type
    FOREACH (_ IN CASE m.role WHEN 'MENTIONS' THEN [1] ELSE [] END |
        MERGE (chunk)-[edge:MENTIONS]->(entity) SET edge.confidence = m.confidence, edge.about = m.about)
    FOREACH (_ IN CASE m.role WHEN 'LINKS_TO' THEN [1] ELSE [] END |
        MERGE (chunk)-[edge:LINKS_TO]->(entity) SET edge.confidence = m.confidence, edge.about = m.about)
    FOREACH (_ IN CASE m.role WHEN 'TAGGED_WITH' THEN [1] ELSE [] END |
        MERGE (chunk)-[edge:TAGGED_WITH]->(entity) SET edge.confidence = m.confidence, edge.about = m.about)
    FOREACH (_ IN CASE m.role WHEN 'KNOWN_AS' THEN [1] ELSE [] END |
        MERGE (chunk)-[edge:KNOWN_AS]->(entity) SET edge.confidence = m.confidence, edge.about = m.about)";

/// One batch of passages, and what the rules found in it.
#[derive(Clone, Copy)]
pub struct Extracted<'a> {
    pub revision: &'a Revision,
    pub passages: &'a Passages,
    pub facts: &'a Facts,
}

impl Graph {
    /// Writing a batch again changes nothing. A query costs more than a short document does, so give several.
    pub async fn write(&self, farm: &FarmId, batches: &[Extracted<'_>]) -> Result<(), StoreError> {
        let rows = Vec::from_iter(batches.iter().map(batch_row));
        self.run(farm, Access::Write, WRITE_BATCHES, json!({"batches": rows})).await?;
        let conditions = batches
            .iter()
            .flat_map(|own| condition_rows(own.revision, own.passages, &own.facts.conditions));
        self.write_condition_rows(farm, conditions.collect()).await?;
        let relations = batches
            .iter()
            .flat_map(|own| relation_rows(own.revision, own.passages, &own.facts.relations));
        self.write_relation_rows(farm, relations.collect(), Author::Rules).await
    }
}

/// Says whether any was new.
pub(super) async fn create_indexes(graph: &mut AsyncGraph) -> Result<bool, FalkorDBError> {
    let keys = [
        ("Document", "revision"),
        ("Section", "id"),
        ("Section", "revision"),
        ("Chunk", "id"),
        ("Chunk", "revision"),
        ("Entity", "id"),
        ("Condition", "id"),
    ];
    let mut is_new = false;
    for (label, key) in keys {
        match graph.query(format!("CREATE INDEX FOR (n:{label}) ON (n.{key})")).execute().await {
            Err(FalkorDBError::RedisError(message)) if message.contains("already indexed") => {}
            result => is_new = result.map(|_| true)?,
        }
    }
    Ok(is_new)
}

fn batch_row(Extracted { revision, passages, facts }: &Extracted<'_>) -> Value {
    let sections = passages.sections.iter().map(|section| section_row(revision, section, facts));
    json!({
        "revision": revision.key(),
        "document": revision.document,
        "version": revision.version,
        "name": passages.name,
        "title": passages.title,
        "date": passages.date,
        "sections": sections.collect::<Vec<_>>(),
    })
}

fn section_row(revision: &Revision, section: &Section, facts: &Facts) -> Value {
    let mentions: Vec<&Mention> =
        facts.mentions.iter().filter(|mention| mention.section == section.ordinal).collect();
    let chunks = section.passages.iter().map(|passage| {
        json!({
            // The index keeps numbers as 64-bit floats, which cannot tell such large ids apart.
            "id": revision.passage_id(passage.ordinal).to_string(),
            "ordinal": passage.ordinal,
            "kind": passage.kind,
            "page": passage.page,
            "mentions": mention_rows(passage, &mentions),
        })
    });
    json!({"id": format!("{}.{}", revision.key(), section.ordinal), "headings": section.headings, "chunks": chunks.collect::<Vec<_>>()})
}

/// One row for each entity that the passage mentions or lies under.
fn mention_rows(passage: &Passage, mentions: &[&Mention]) -> Vec<Value> {
    let mut strongest: BTreeMap<(&str, Role), (bool, &Mention)> = BTreeMap::new();
    for mention in mentions {
        if mention.span.as_ref().is_none_or(|span| passage.span.contains(&span.start)) {
            let found = (mention.span.is_none() && mention.confidence >= SURELY, *mention);
            let kept = strongest.entry((&mention.entity.id, mention.role)).or_insert(found);
            if (found.0, found.1.confidence) > (kept.0, kept.1.confidence) {
                *kept = found;
            }
        }
    }
    let row = |(about, Mention { entity, confidence, role, .. }): (bool, &Mention)| json!({"id": entity.id, "name": entity.name, "type": entity.kind, "role": role, "confidence": confidence, "about": about});
    strongest.into_values().map(row).collect()
}

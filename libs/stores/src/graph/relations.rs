//! Writes what passages state: relations between entities, and conditions.

use std::ops::Range;

use serde_json::{Value, json};
use smartfarm_schemas::ids::{FarmId, Revision};
use smartfarm_schemas::log::{Condition, Level, Passage, Passages, Predicate, Relation, Section};

use super::{Access, Graph};
use crate::StoreError;

/// An edge's type cannot be a parameter, so one of `Predicate`'s own names stands for PREDICATE.
const WRITE_RELATIONS: &str = "
    UNWIND $relations AS r
    MERGE (chunk:Chunk {id: r.evidence})
    ON CREATE SET chunk.revision = r.revision, chunk.document = r.document, chunk.kind = r.kind
    MERGE (subject:Entity {id: r.subject.id}) ON CREATE SET subject.name = r.subject.name, subject.type = r.subject.type
    MERGE (object:Entity {id: r.object.id}) ON CREATE SET object.name = r.object.name, object.type = r.object.type
    MERGE (chunk)-[:STATES {by: $by}]->(subject)
    MERGE (chunk)-[:STATES {by: $by}]->(object)
    MERGE (subject)-[edge:PREDICATE {evidence: r.evidence, by: $by, level: r.level}]->(object)
    SET edge.confidence = r.confidence, edge.revision = r.revision, edge.document = r.document, edge.kind = r.kind";

const WRITE_CONDITIONS: &str = "
    UNWIND $conditions AS c
    MATCH (chunk:Chunk {id: c.evidence})
    MERGE (condition:Condition {id: c.id})
    SET condition.metric = c.metric, condition.min = c.min, condition.max = c.max, condition.unit = c.unit,
        condition.crop = c.crop, condition.stage = c.stage, condition.trouble = c.trouble, condition.period = c.period,
        condition.meaning = c.meaning, condition.quote = c.quote
    MERGE (chunk)-[:STATES {by: 'rules'}]->(condition)
    WITH condition, chunk, c MATCH (chunk)-[:MENTIONS]->(entity:Entity) WHERE entity.id IN [c.crop, c.stage, c.trouble]
    MERGE (condition)-[:APPLIED_TO]->(entity)";

/// Each one's facts are replaced without touching the other's.
#[derive(Clone, Copy)]
pub enum Author {
    Rules,
    Model,
}

impl Author {
    pub(super) fn as_str(self) -> &'static str {
        match self {
            Self::Rules => "rules",
            Self::Model => "model",
        }
    }
}

impl Graph {
    pub async fn write_relations(
        &self,
        revision: &Revision,
        passages: &Passages,
        relations: &[Relation],
        author: Author,
    ) -> Result<(), StoreError> {
        let rows = relation_rows(revision, passages, relations).collect();
        self.write_relation_rows(&revision.farm, rows, author).await
    }

    pub(super) async fn write_relation_rows(
        &self,
        farm: &FarmId,
        rows: Vec<(Predicate, Value)>,
        author: Author,
    ) -> Result<(), StoreError> {
        for predicate in Predicate::ALL {
            let own = rows.iter().filter(|(own, _)| *own == predicate).map(|(_, row)| row);
            let own = Vec::from_iter(own);
            if !own.is_empty() {
                let parameters = json!({"relations": own, "by": author.as_str()});
                let cypher = WRITE_RELATIONS.replace("PREDICATE", predicate.as_str());
                self.run(farm, Access::Write, &cypher, parameters).await?;
            }
        }
        Ok(())
    }

    pub(super) async fn write_condition_rows(
        &self,
        farm: &FarmId,
        rows: Vec<Value>,
    ) -> Result<(), StoreError> {
        if !rows.is_empty() {
            self.run(farm, Access::Write, WRITE_CONDITIONS, json!({"conditions": rows})).await?;
        }
        Ok(())
    }
}

pub(super) fn relation_rows(
    revision: &Revision,
    passages: &Passages,
    relations: &[Relation],
) -> impl Iterator<Item = (Predicate, Value)> {
    relations.iter().filter_map(|relation| {
        let (_, passage) = evidence(passages, relation.section, &relation.span)?;
        let row = json!({
            "subject": relation.subject,
            "object": relation.object,
            "level": relation.level.map_or("", Level::in_words),
            "confidence": relation.confidence,
            "evidence": revision.passage_id(passage.ordinal).to_string(),
            "kind": passage.kind,
            "revision": revision.key(),
            "document": revision.document,
        });
        Some((relation.predicate, row))
    })
}

pub(super) fn condition_rows(
    revision: &Revision,
    passages: &Passages,
    conditions: &[Condition],
) -> impl Iterator<Item = Value> {
    conditions.iter().enumerate().filter_map(|(number, condition)| {
        let (section, passage) = evidence(passages, condition.section, &condition.span)?;
        let (mut row, chunk) = (json!(condition), revision.passage_id(passage.ordinal));
        row["id"] = format!("{chunk}.{number}").into();
        row["evidence"] = chunk.to_string().into();
        row["unit"] = condition.metric.unit().into();
        row["quote"] = section.text.get(condition.span.clone())?.into();
        Some(row)
    })
}

/// The passage in which these words start.
fn evidence<'a>(
    passages: &'a Passages,
    section: u32,
    span: &Range<usize>,
) -> Option<(&'a Section, &'a Passage)> {
    let section = passages.sections.iter().find(|own| own.ordinal == section)?;
    Some((section, section.passages.iter().rfind(|passage| passage.span.start <= span.start)?))
}

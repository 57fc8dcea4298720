//! What a section's title and headings say about each of its sentences.

use smartfarm_language::table_header;
use std::collections::BTreeMap;
use std::ops::Range;

use smartfarm_language::{Found, Glossary, is_trouble, sentences};
use smartfarm_schemas::api::Kind;
use smartfarm_schemas::log::{Entity, EntityKind, Section};

/// A word of a heading says less about the text than the heading as a whole.
const PART_OF_HEADING: f32 = 0.5;

pub struct Setting<'a> {
    pub section: &'a Section,
    /// What the whole section is about, each with how surely.
    pub subjects: Vec<(Entity, f32)>,
    /// The glossary's things in the title and in each heading, nearest first.
    pub above: Vec<Vec<Entity>>,
    /// The entities in its text.
    pub found: Vec<Found>,
}

/// A sentence, or a row of a table.
pub struct Statement<'a> {
    pub span: Range<usize>,
    pub text: &'a str,
    /// The table's first row, if this is a later one.
    pub header: Option<&'a str>,
    pub found: &'a [Found],
}

/// A group such as "fruit vegetables" is no crop that a figure could be for.
pub fn is_crop(entity: &Entity) -> bool {
    entity.kind == EntityKind::Crop && !entity.id.ends_with(" vegetable")
}

/// Something that a grower does or applies. The act of treating is no treatment.
pub fn is_input(entity: &Entity) -> bool {
    const ACTS: &str =
        "prevention,control,spraying,cultivation,farming,measurement,diagnosis,deficiency,nutrient";
    matches!(entity.kind, EntityKind::Practice | EntityKind::Nutrient) && !is_listed(entity, ACTS)
}

pub fn is_listed(entity: &Entity, ids: &str) -> bool {
    ids.split(',').any(|id| id == entity.id)
}

impl<'a> Setting<'a> {
    pub fn of(title: Option<&str>, section: &'a Section, glossary: &Glossary) -> Self {
        let trail: Vec<&str> =
            section.headings.iter().rev().map(String::as_str).chain(title).collect();
        let named = |heading: &&str| {
            glossary
                .find_entities(heading)
                .into_iter()
                .filter(|found| found.confidence > 0.7)
                .map(|found| found.entity)
                .collect()
        };
        let above: Vec<Vec<Entity>> = trail.iter().map(named).collect();
        let mut subjects = BTreeMap::new();
        for (distance, entities) in above.iter().enumerate() {
            // A far heading's loose words say little about this text, but its crop or disease still holds.
            let holding = entities.iter().filter(|entity| {
                distance == 0 || entity.kind == EntityKind::Crop || is_trouble(entity)
            });
            let confidence =
                |entity: &Entity| if is_trouble(entity) { 1.0 } else { PART_OF_HEADING };
            subjects.extend(
                holding.map(|entity| (entity.id.clone(), (entity.clone(), confidence(entity)))),
            );
        }
        let own = trail.first().and_then(|heading| glossary.entity_of_heading(heading));
        subjects.extend(own.map(|entity| (entity.id.clone(), (entity, 1.0))));
        Self {
            section,
            subjects: subjects.into_values().collect(),
            above,
            found: glossary.find_entities(&section.text),
        }
    }

    /// From the nearest heading that names one. One that names two leaves it open.
    pub fn nearest(&self, is_wanted: impl Fn(&Entity) -> bool) -> Option<&Entity> {
        let mut named = self
            .above
            .iter()
            .find(|entities| entities.iter().any(&is_wanted))?
            .iter()
            .filter(|entity| is_wanted(entity));
        let first = named.next()?;
        named.all(|other| other == first).then_some(first)
    }

    pub fn statements(&self) -> Vec<Statement<'_>> {
        let text = self.section.text.as_str();
        let (mut statements, mut previous_table_end, mut header) = (Vec::new(), None, 0..0);
        let mut start = 0;
        for line in text.split('\n') {
            let span = start..start + line.len();
            start = span.end + 1;
            let passage =
                self.section.passages.iter().find(|passage| passage.span.contains(&span.start));
            if let Some(table) = passage.filter(|passage| passage.kind == Kind::Table) {
                let opens_table = table.header.is_none() && table.span.start == span.start;
                if opens_table || previous_table_end != span.start.checked_sub(1) {
                    header = span.start..span.start + table_header(&text[span.start..]).end;
                }
                previous_table_end = Some(span.end);
                let above = (header.end < span.start).then(|| &text[header.clone()]);
                statements.push(self.statement(span, above));
            } else {
                let within = |part: Range<usize>| {
                    self.statement(span.start + part.start..span.start + part.end, None)
                };
                statements.extend(sentences(line).into_iter().map(within));
            }
        }
        statements
    }

    fn statement<'s>(&'s self, span: Range<usize>, header: Option<&'s str>) -> Statement<'s> {
        let [first, end] = [span.start, span.end]
            .map(|at| self.found.partition_point(|found| found.span.start < at));
        Statement {
            text: &self.section.text[span.clone()],
            header,
            found: &self.found[first..end],
            span,
        }
    }
}

//! How crops are tied to other things, from sentence patterns: a cue word, and entities of the types that the relation joins.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;
use smartfarm_language::{is_trouble, pattern};
use smartfarm_schemas::log::{Entity, EntityKind, Predicate, Relation};

use super::setting::{Setting, Statement, is_crop, is_input};

/// A sentence that joins more pairs than this is a list, and says nothing about any one pair.
const MOST_PAIRS: usize = 8;
const STATED: f32 = 0.8;
/// Where one side is only in a heading.
const IMPLIED: f32 = 0.6;

#[derive(Clone, Copy)]
enum Side {
    Crop,
    CropOrStage,
    Trouble,
    Factor,
    Input,
}

struct Rule {
    subject: Side,
    predicate: Predicate,
    object: Side,
    cue: Regex,
}

static RULES: LazyLock<[Rule; 4]> = LazyLock::new(|| {
    use Predicate::*;
    use Side::*;
    let rule = |subject, predicate, object, cue: &str| Rule {
        subject,
        predicate,
        object,
        cue: pattern(cue),
    };
    [
        rule(
            Crop,
            SusceptibleTo,
            Trouble,
            r"susceptib|prone|attack|infect|infest|affect|suffer|damage|disease of|pest of|발생|발병|피해|걸[리린]|약하",
        ),
        rule(
            CropOrStage,
            Requires,
            Factor,
            r"\brequire|\bneeds?\b|prefer|necessary|essential|필요|요구|좋아",
        ),
        rule(
            Factor,
            Affects,
            CropOrStage,
            r"affect|influenc|inhibit|delay|reduces|improv|영향|좌우|억제|촉진|지연|불량",
        ),
        rule(
            Input,
            AppliedTo,
            CropOrStage,
            r"\bappl(y|ied|ication)|\bspray|\badd(ed)?\b|\bgive|준다|주어|시용|시비|살포|공급|실시",
        ),
    ]
});

impl Side {
    fn takes(self, entity: &Entity) -> bool {
        match self {
            Self::Crop => is_crop(entity),
            Self::CropOrStage => matches!(entity.kind, EntityKind::Crop | EntityKind::Stage),
            Self::Trouble => is_trouble(entity),
            Self::Factor => matches!(entity.kind, EntityKind::Environment | EntityKind::Nutrient),
            Self::Input => is_input(entity),
        }
    }
}

pub fn find(setting: &Setting<'_>) -> Vec<Relation> {
    static DENIAL: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"\b(not|no|without|never|cannot|rarely|ineffective|resistant)\b|n['’]t|않|없[다으는]|못[하한]|저항성",
        )
    });
    let (section, statements) = (setting.section, setting.statements());
    let mut relations = Vec::new();
    let mut add =
        |subject: &Entity, predicate, object: &Entity, statement: &Statement<'_>, confidence| {
            relations.push(Relation {
                subject: subject.clone(),
                predicate,
                object: object.clone(),
                section: section.ordinal,
                span: statement.span.clone(),
                level: None,
                confidence,
            });
        };
    if let Some(opening) = statements.first() {
        let trouble = setting.nearest(is_trouble);
        if let Some((crop, trouble)) = setting.nearest(is_crop).zip(trouble) {
            add(crop, Predicate::SusceptibleTo, trouble, opening, IMPLIED);
        }
        if let [own, outer, ..] = &setting.above[..]
            && let ([part], [whole]) = (&own[..], &outer[..])
            && part != whole
            && part.kind == whole.kind
        {
            add(part, Predicate::PartOf, whole, opening, IMPLIED);
        }
    }
    for statement in statements
        .iter()
        .filter(|statement| !statement.found.is_empty() && !DENIAL.is_match(statement.text))
    {
        for rule in RULES.iter() {
            if rule.cue.is_match(statement.text) {
                rule.pairs(statement, setting).into_iter().for_each(
                    |(subject, object, confidence)| {
                        add(subject, rule.predicate, object, statement, confidence)
                    },
                );
            }
        }
    }
    relations
}

impl Rule {
    fn pairs<'a>(
        &self,
        statement: &Statement<'a>,
        setting: &'a Setting<'_>,
    ) -> Vec<(&'a Entity, &'a Entity, f32)> {
        let named = |side: Side| -> (BTreeSet<&Entity>, bool) {
            let stated: BTreeSet<_> = statement
                .found
                .iter()
                .map(|found| &found.entity)
                .filter(|entity| side.takes(entity))
                .collect();
            let may_be_implied =
                stated.is_empty() && matches!(side, Side::Crop | Side::CropOrStage | Side::Trouble);
            if may_be_implied {
                (setting.nearest(|entity| side.takes(entity)).into_iter().collect(), false)
            } else {
                (stated, true)
            }
        };
        let ((subjects, has_subject), (objects, has_object)) =
            (named(self.subject), named(self.object));
        if subjects.len() * objects.len() > MOST_PAIRS || !(has_subject || has_object) {
            return vec![];
        }
        let confidence = if has_subject && has_object { STATED } else { IMPLIED };
        let pairs = subjects
            .iter()
            .flat_map(|subject| objects.iter().map(move |object| (*subject, *object, confidence)));
        pairs.collect()
    }
}

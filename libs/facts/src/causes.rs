//! What brings a disease or pest, and what treats it. A classifier that is trained on
//! `causes.tsv` reads how a sentence ties each of the glossary's things to the trouble that it is about.

use std::sync::LazyLock;

use smartfarm_language::learning::{Features, named, runs, surroundings};
use smartfarm_language::{Found, ends_sentence, is_aspect, is_caption, is_trouble};
use smartfarm_schemas::log::{Entity, EntityKind, Level, Predicate, Relation};

use super::classifier::Classifier;
use super::setting::{Setting, Statement, is_input, is_listed};

/// Chosen on the development guides.
const LEAST_PROBABILITY: f32 = 0.9;
/// The classifier cannot see that a heading or a word was misread. Scaled by this, its
/// probabilities come close to the share that was right on the development guides.
const SHARE_RIGHT: f32 = 0.85;

/// As a cause or a remedy, these say nothing that a grower could act on.
const VAGUE: &str = "weather,climate,excess,removal,transplanting,propagation,inoculation,cultural control,storage,digging,\
    scouting,cooling,stem cutting,fertiliser,insect,pests and diseases";
/// Under such a heading stand many troubles, each with its own causes and remedies.
const FAMILIES: &str = "virus,곰팡이병,세균병,바이러스병,waterlogging";
const LONGEST_LABEL_CHARS: usize = 50;
/// These are always there, so they cause something only by being high or low.
const LEVELLED: &str = "temperature,air temperature,night temperature,day temperature,soil temperature,humidity,\
    moisture,soil moisture,light,ph,electrical conductivity";
const REMEDIES: &str = "fungicide,insecticide,miticide,nematicide,bactericide,biopesticide,bacillus thuringiensis,bacillus subtilis,trichoderma,beauveria,\
    sticky trap,light trap,trap crop,pheromone,insect screen,reflective mulch,bordeaux mixture,copper fungicide,lime sulphur,horticultural oil,neem,\
    insecticidal soap,pyrethrin,pyrethroid,imidacloprid,abamectin,spinosad,mancozeb,chlorothalonil,metalaxyl,azoxystrobin,benomyl,thiophanate-methyl";

#[derive(Clone, Copy)]
pub enum Tie {
    Causes(Option<Level>),
    Treats,
}

pub const CLASSES: [(char, Tie); 4] = [
    ('c', Tie::Causes(None)),
    ('m', Tie::Causes(Some(Level::TooMuch))),
    ('l', Tie::Causes(Some(Level::TooLittle))),
    ('t', Tie::Treats),
];

static CLASSIFIER: LazyLock<Classifier<Tie>> =
    LazyLock::new(|| Classifier::new(include_bytes!("../causes.weights"), &CLASSES));

#[cfg(test)]
pub fn candidates(setting: &Setting<'_>) -> Vec<(std::ops::Range<usize>, Features)> {
    let mut candidates = Vec::new();
    for statement in &setting.statements() {
        let each = things(statement);
        candidates.extend(each.map(|own| (own.span.clone(), features(own, statement, setting))));
    }
    candidates
}

fn is_remedy(entity: &Entity) -> bool {
    is_input(entity) || is_listed(entity, REMEDIES)
}

fn may_cause(entity: &Entity) -> bool {
    is_input(entity) || matches!(entity.kind, EntityKind::Environment | EntityKind::Pest)
}

fn things<'a>(statement: &Statement<'a>) -> impl Iterator<Item = &'a Found> {
    let is_of_use = |entity| (is_remedy(entity) || may_cause(entity)) && !is_listed(entity, VAGUE);
    statement.found.iter().filter(move |found| found.confidence == 1.0 && is_of_use(&found.entity))
}

pub fn find(setting: &Setting<'_>) -> Vec<Relation> {
    let mut relations = Vec::new();
    for statement in &setting.statements() {
        for found in things(statement) {
            let thing = &found.entity;
            let Some(trouble) = trouble_of(thing, statement, setting) else { continue };
            let (tie, probability) = CLASSIFIER.classify(&features(found, statement, setting));
            let (subject, predicate, object, level) = match tie {
                _ if probability < LEAST_PROBABILITY => continue,
                Tie::Causes(None)
                    if thing.kind == EntityKind::Nutrient || is_listed(thing, LEVELLED) =>
                {
                    continue;
                }
                Tie::Causes(level) if may_cause(thing) => {
                    // "Too little low temperature" could be read either way.
                    let has_level = ["low ", "high "].iter().any(|own| thing.id.starts_with(own));
                    (thing, Predicate::Causes, trouble, level.filter(|_| !has_level))
                }
                Tie::Treats if is_remedy(thing) => (trouble, Predicate::TreatedBy, thing, None),
                _ => continue,
            };
            let (section, span) = (setting.section.ordinal, statement.span.clone());
            let (subject, object) = (subject.clone(), object.clone());
            relations.push(Relation {
                subject,
                predicate,
                object,
                level,
                section,
                span,
                confidence: SHARE_RIGHT * probability,
            });
        }
    }
    relations
}

/// None if the sentence and its headings name several, which leaves open what belongs to which.
fn trouble_of<'a>(
    thing: &Entity,
    statement: &Statement<'a>,
    setting: &'a Setting<'_>,
) -> Option<&'a Entity> {
    let stated = statement.found.iter().map(|found| &found.entity);
    let headed = setting.above.iter().find(|entities| entities.iter().any(is_trouble));
    let headed = headed.filter(|_| !has_moved_on(statement, setting)).into_iter().flatten();
    let mut named = stated.chain(headed).filter(|entity| is_trouble(entity) && *entity != thing);
    let first = named.next()?;
    // Between two troubles, only a pest carries a disease.
    let is_sound = thing.kind != EntityKind::Pest || first.kind == EntityKind::Disease;
    (is_sound && !is_listed(first, FAMILIES) && named.all(|other| other == first)).then_some(first)
}

/// Whether a label since the heading, which may be a heading that was missed, has begun something else.
fn has_moved_on(statement: &Statement<'_>, setting: &Setting<'_>) -> bool {
    let before = &setting.section.text[..statement.span.start];
    let earlier = &before[..before.rfind('\n').unwrap_or(0)];
    let label = earlier.lines().rfind(|line| {
        let is_name = line.starts_with(|c: char| c.is_alphanumeric() && !c.is_lowercase());
        is_name
            && line.chars().count() <= LONGEST_LABEL_CHARS
            && !ends_sentence(line)
            && !is_caption(line)
    });
    statement.header.is_none() && label.is_some_and(|label| !is_aspect(label))
}

fn features(thing: &Found, statement: &Statement<'_>, setting: &Setting<'_>) -> Features {
    let text = &setting.section.text;
    // Which trouble it is says nothing of the tie.
    let words = |from: usize, to: usize| {
        let (mut words, mut done) = (String::new(), from);
        for found in statement.found.iter().filter(|found| is_trouble(&found.entity)) {
            if found.span.start >= done && found.span.end <= to {
                words.extend([&text[done..found.span.start], "trouble"]);
                done = found.span.end;
            }
        }
        words + &text[done..to]
    };
    let end = thing.span.end.min(statement.span.end);
    let (before, after) =
        (words(statement.span.start, thing.span.start), words(end, statement.span.end));
    let sort = match thing.entity.kind {
        EntityKind::Concept if is_remedy(&thing.entity) => "Remedy".to_owned(),
        kind => format!("{kind:?}"),
    };
    let (heading, whole) =
        (setting.section.headings.last().map_or("", String::as_str), format!("{before} {after}"));
    let mut features = surroundings(&before, &after);
    for (place, text) in [("start", &before), ("rest", &after), (&sort, &whole)] {
        features.extend(runs(place, text, 1.0));
    }
    features.extend(runs("own", &text[thing.span.clone()], 1.0));
    features.extend(runs(&format!("{sort} heading"), heading, 1.0));
    features.extend(["", &sort, &thing.entity.id].map(|name| named(name, 0.5)));
    features
}

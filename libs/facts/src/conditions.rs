//! Conditions: a range of a metric, and what follows from it. Rules read the figure, and a classifier
//! that is trained on `conditions.tsv` reads what the words around it make of it.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use smartfarm_language::learning::{Features, named, runs, surroundings};
use smartfarm_language::{Quantity, is_trouble, pattern, quantities};
use smartfarm_schemas::log::{Condition, Entity, EntityKind, Meaning, Metric};

use super::classifier::Classifier;
use super::measures::{Around, Measure, measure, period};
use super::setting::{Setting, Statement, is_crop, is_listed};

const CELL_BORDER: &str = " | ";
/// Cells further to the left say nothing of a figure, and in a wide row they would be most of the work.
const MOST_ROW_LABELS: usize = 12;
/// Chosen on the development guides.
const LEAST_PROBABILITY: f32 = 0.6;

#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    Means(Meaning),
    /// As in "never below 10", which is "from 10 up".
    Forbidden,
}

pub const CLASSES: [(char, Class); 4] = [
    ('o', Class::Means(Meaning::Optimal)),
    ('h', Class::Means(Meaning::Harmful)),
    ('d', Class::Means(Meaning::FavoursDisease)),
    ('n', Class::Forbidden),
];

static CLASSIFIER: LazyLock<Classifier<Class>> =
    LazyLock::new(|| Classifier::new(include_bytes!("../conditions.weights"), &CLASSES));

#[cfg(test)]
pub fn candidates(setting: &Setting<'_>) -> Vec<(Range<usize>, Features)> {
    let statements = setting.statements();
    let sites = statements.iter().flat_map(|statement| sites(statement, setting));
    sites
        .filter(|site| !site.is_vetoed(setting))
        .filter_map(|site| Some((site.place(), site.features(site.measure()?, setting))))
        .collect()
}

/// One number with all the words that bear on it.
struct Site<'a> {
    statement: &'a Statement<'a>,
    quantity: Quantity,
    /// The sentence or the table's cell.
    text: &'a str,
    /// From the number before it to the number after it.
    reach: Range<usize>,
    /// Its text up to it, then its column, its row and its nearest headings.
    before: Vec<&'a str>,
}

pub fn find(setting: &Setting<'_>) -> Vec<Condition> {
    let mut conditions: Vec<Condition> = Vec::new();
    for statement in &setting.statements() {
        let first = conditions.len();
        for site in sites(statement, setting) {
            let Some(mut condition) = site.condition(setting) else { continue };
            if GOES_ON.is_match(statement.text) && condition.period.is_none() {
                condition.period = conditions[..first].last().and_then(|earlier| earlier.period);
            }
            match conditions[first..].last_mut() {
                Some(earlier) if is_restated(earlier, &condition) => {}
                _ => conditions.push(condition),
            }
        }
    }
    conditions
}

static DENIED_BOUND: LazyLock<Regex> = LazyLock::new(|| pattern(r"\bno \w+ than $"));

static NOT_PAST: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\b(not|never) (exceed|\w+ (above|below|over|under)) $"));

/// A sentence that opens so is about the same time of day as the one before it.
static GOES_ON: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(그 ?(이후|뒤|후)|after that|thereafter)"));

/// "68 °F (20 °C)" is one condition.
fn is_restated(first: &Condition, second: &Condition) -> bool {
    let is_near = |a: Option<f64>, b: Option<f64>| a.zip(b).map(|(a, b)| (a - b).abs() < 0.6);
    let near = [is_near(first.min, second.min), is_near(first.max, second.max)];
    first.metric == second.metric
        && near.contains(&Some(true))
        && !near.contains(&Some(false))
        && second.period.is_none_or(|_| first.period == second.period)
}

fn sites<'a>(statement: &'a Statement<'a>, setting: &'a Setting<'_>) -> Vec<Site<'a>> {
    let cells: Vec<&str> = statement.text.split(CELL_BORDER).collect();
    let header = statement.header.into_iter().flat_map(|header| header.lines().rev());
    let header = Vec::from_iter(header.map(|row| Vec::from_iter(row.split(CELL_BORDER))));
    // A heading that is a whole sentence does not label the figures below it.
    let headings = setting.section.headings.iter().rev().take(2).map(String::as_str);
    let headings = headings.filter(|heading| !heading.ends_with(['!', '?']));
    let (mut sites, mut row_labels) = (Vec::new(), Vec::new());
    for (column, text) in cells.iter().enumerate() {
        let mut found = quantities(text);
        let is_label = found.is_empty();
        // A bare number that opens a row is what the row is for, and no advice.
        found.retain(|quantity| {
            column > 0 || cells.len() == 1 || quantity.span.len() < text.trim().len()
        });
        for (at, quantity) in found.iter().enumerate() {
            let above = header.iter().filter_map(|row| row.get(column));
            let labels =
                Vec::from_iter(above.chain(row_labels.iter().rev().take(MOST_ROW_LABELS)).copied());
            let unit =
                quantity.unit.or_else(|| labels.iter().find_map(|label| unit_in_label(label)));
            let from = at.checked_sub(1).map_or(0, |before| found[before].span.end);
            sites.push(Site {
                statement,
                quantity: Quantity { unit, ..quantity.clone() },
                text,
                reach: from..found.get(at + 1).map_or(text.len(), |next| next.span.start),
                before: [&text[..quantity.span.start]]
                    .into_iter()
                    .chain(labels)
                    .chain(headings.clone())
                    .collect(),
            });
        }
        row_labels.extend(is_label.then_some(*text));
    }
    sites
}

/// As in "Night (°C)".
fn unit_in_label(label: &str) -> Option<&'static str> {
    quantities(&format!("1{}", label.rsplit_once(['(', '['])?.1)).first()?.unit
}

impl Site<'_> {
    #[cfg(test)]
    fn place(&self) -> Range<usize> {
        let cell = self.text.as_ptr().addr() - self.statement.text.as_ptr().addr();
        let start = self.statement.span.start + cell;
        start + self.quantity.span.start..start + self.quantity.span.end
    }

    fn around(&self) -> Around<'_> {
        let Range { start, end } = self.quantity.span;
        Around {
            before: &self.before,
            just_before: &self.text[self.reach.start..start],
            after: &self.text[end..],
            is_spelled_out: self.text[..end].ends_with('도'),
        }
    }

    fn measure(&self) -> Option<Measure> {
        measure(&self.quantity, &self.around())
    }

    /// Whether its words prove that it is no value for a growing crop.
    fn is_vetoed(&self, setting: &Setting<'_>) -> bool {
        static WORDS: LazyLock<[Regex; 4]> = LazyLock::new(|| {
            [
                r"disinfect|sterili[sz]|solari[sz]|hot water|\bsoak|\bstor(e|ed|age|ing)\b|predator|natural enem|\b(bumble ?)?bees?\b|소독|침지|온탕|저장|예냉|수송|적산|천적|보상점|\b벌[은이의]|[정꿀]벌",
                r"^\S{0,3} ?(정도 )?(더 )?(높[게여이]|낮[게춰추]|올[려리린]|내[려리린]|상승|차이?[가를 ])|^ ?(higher|lower|warmer|cooler|(an|per|each|/) ?(h|hour|minute))\b",
                r"( by( (no|not|more|less|than|at|most|least|up|to|about|only))*|보다|(차이|편차|교차|온도차)[가는]?) $|\b(open|close|start|switch|turn)\b.*\b(if|when|once)\b",
                r"했을|하였을|하였다|였고|되었다|\b(was|were)\b",
            ]
            .map(pattern)
        });
        let [elsewhere, difference_after, difference_or_switch, trial] = &*WORDS;
        let Around { just_before, after, .. } = self.around();
        let mut above = setting.section.headings.iter().rev().take(2).map(String::as_str);
        // A line's end has cut the figure in two, as "1 0", or it has a decimal comma.
        (self.reach.start > 0 && [" ", ","].contains(&just_before))
            || after.strip_prefix(',').is_some_and(|rest| {
                rest.starts_with(|c: char| c.is_ascii_digit()) && self.quantity.unit.is_none()
            })
            || elsewhere.is_match(self.statement.text)
            || above.any(|heading| elsewhere.is_match(heading))
            || difference_after.is_match(after)
            || difference_or_switch.is_match(just_before)
            || trial.is_match(self.text)
    }

    /// In its own sentence or row, or else above it.
    fn named<'s>(
        &'s self,
        setting: &'s Setting<'_>,
        is_wanted: impl Fn(&Entity) -> bool,
    ) -> Option<&'s Entity> {
        let mut stated = self.statement.found.iter().map(|found| &found.entity);
        stated.find(|entity| is_wanted(entity)).or_else(|| setting.nearest(is_wanted))
    }

    fn features(&self, Measure { metric, min, max }: Measure, setting: &Setting<'_>) -> Features {
        let words = |text: &str| text.replace(|c: char| c.is_ascii_digit(), "");
        let Around { just_before, after, .. } = self.around();
        let mut features = surroundings(&words(self.before[0]), &words(after));
        for (place, text) in [
            ("lead", just_before),
            ("tail", &self.text[self.quantity.span.end..self.reach.end]),
            ("start", self.before[0]),
            ("rest", after),
            ("whole", self.statement.text),
            ("labels", &self.before[1..].join(" ")),
        ] {
            features.extend(runs(place, &words(text), 1.0));
        }
        let bounds = format!("{} {} {}", min.is_some(), max.is_some(), min == max);
        let has_pathogen = self.named(setting, is_pathogen).is_some();
        let traits = [
            String::new(),
            format!("{metric:?}"),
            format!("table {}", self.statement.header.is_some()),
            format!("pathogen {has_pathogen}"),
        ];
        // Above 30 °C is harm to most crops, and above 10 °C what they need.
        let step = if matches!(metric, Metric::Ph | Metric::Ec | Metric::Vpd) { 1.0 } else { 5.0 };
        let level =
            min.zip(max).map(|(min, max)| min.midpoint(max)).or(min).or(max).unwrap_or_default();
        for shift in [0.0, 0.5] {
            let band = (level / step + shift).floor();
            features.push(named(&format!("{metric:?} {bounds} {shift} {band}"), 0.4));
        }
        features.extend(
            traits.iter().flat_map(|own| [named(own, 0.5), named(&format!("{own} {bounds}"), 0.5)]),
        );
        features
    }

    fn condition(&self, setting: &Setting<'_>) -> Option<Condition> {
        let measure @ Measure { metric, min, max } =
            self.measure().filter(|_| !self.is_vetoed(setting))?;
        let (class, probability) = CLASSIFIER.classify(&self.features(measure, setting));
        let (meaning, min, max) = match class {
            _ if probability < LEAST_PROBABILITY => return None,
            // Harm begins at a limit, and one value does not say on which side.
            Class::Forbidden | Class::Means(Meaning::Harmful) if min == max => return None,
            // The bounds of "no more than" are the right way round already.
            Class::Forbidden if DENIED_BOUND.is_match(self.around().just_before) => {
                (Meaning::Optimal, min, max)
            }
            // "Should not exceed 21" is never "from 21 up".
            Class::Means(Meaning::Optimal) if NOT_PAST.is_match(self.around().just_before) => {
                (Meaning::Optimal, max, min)
            }
            Class::Forbidden if min.is_some() && max.is_some() => return None,
            Class::Forbidden => (Meaning::Optimal, max, min),
            Class::Means(meaning) => (meaning, min, max),
        };
        let id = |is_wanted: fn(&Entity) -> bool| {
            self.named(setting, is_wanted).map(|entity| entity.id.clone())
        };
        let favours_disease = meaning == Meaning::FavoursDisease;
        Some(Condition {
            metric,
            min,
            max,
            period: period(&self.around()),
            meaning,
            crop: id(is_crop),
            stage: id(is_stage).filter(|_| !favours_disease),
            trouble: id(is_pathogen).filter(|_| favours_disease),
            section: setting.section.ordinal,
            span: self.statement.span.clone(),
        })
    }
}

/// Blossom-end rot and its like are harm to the crop, with no pathogen to favour.
fn is_pathogen(entity: &Entity) -> bool {
    is_trouble(entity) && !is_disorder(entity)
}

fn is_disorder(entity: &Entity) -> bool {
    const DISORDERS: &str = "physiological disorder,blossom-end rot,fruit cracking,catface,misshapen fruit,puffiness,blotchy ripening,sunscald,tipburn,\
        chilling injury,frost damage,heat stress,waterlogging,salt injury,phytotoxicity,flower drop,fruit drop,legginess,green shoulder,zippering,\
        russeting,crooked fruit,oedema,blind plant,fermented fruit,fertiliser burn,gas injury,transplant shock,water stress";
    is_listed(entity, DISORDERS)
}

/// Healing grafts and cuttings want a climate that would harm a grown plant.
fn is_stage(entity: &Entity) -> bool {
    let is_nursing = ["grafting", "stem cutting"].contains(&entity.id.as_str());
    is_nursing
        || (entity.kind == EntityKind::Stage
            && !["growth", "growth stage", "growing season"].contains(&entity.id.as_str()))
}

//! The rules that every zone has from its first reading.

use std::collections::BTreeMap;

use smartfarm_language::{Glossary, is_same_crop};
use smartfarm_schemas::advice::Severity;
use smartfarm_schemas::api::Source;
use smartfarm_schemas::ids::RuleId;
use smartfarm_schemas::log::{Meaning, Metric};
use smartfarm_schemas::rules::{Guard, NamedRule, Rule};
use smartfarm_schemas::tongue::Tongue;
use smartfarm_schemas::zones::{Zone, ZoneRecord};
use smartfarm_sensors::Words;

use crate::proposals::{QUOTED_CHARS, rule_of};
use crate::{Advice, Disease, as_credited};

pub(crate) const FROST: &str = "guard-frost";
pub(crate) const HEAT: &str = "guard-heat";
// These have no metric, and are only on or off.
pub(crate) const PROBES: &str = "guard-probes";
pub(crate) const TREND: &str = "guard-trend";
pub(crate) const HEATING: &str = "guard-heating";
pub(crate) const CONDENSATION: &str = "guard-condensation";
/// Its `below` is the outside temperature that counts as frost.
pub const FORECAST: &str = "guard-forecast";

/// In °C, for any crop. Leaves freeze while the air is still a little above zero.
const USUAL_LIMITS: (f64, f64) = (2.0, 40.0);
/// A manual's limit between these is about yield, and would wake a grower on most days.
const TIGHTEST_LIMITS: (f64, f64) = (10.0, 35.0);

pub(crate) fn id(name: &str) -> RuleId {
    name.parse().expect("a guard's name is an id")
}

fn grown(zone: &Zone) -> Option<&'static str> {
    Glossary::built_in().known_crop(zone.crop.as_deref()?)
}

fn crop_limits(zone: &Zone) -> (f64, f64) {
    let grown = grown(zone);
    let limits = |row: &str| {
        let [crop, below, above] = row.split('\t').collect::<Vec<_>>()[..] else { return None };
        below
            .parse()
            .ok()
            .zip(above.parse().ok())
            .filter(|_| grown.is_some_and(|grown| is_same_crop(grown, crop)))
    };
    include_str!("../crop_limits.tsv").lines().find_map(limits).unwrap_or(USUAL_LIMITS)
}

/// One reading raises it, and nothing delays the next alarm.
fn as_guard(rule: Rule) -> Rule {
    let metric = Metric::AirTemperature.as_str().into();
    let severity = Severity::Emergency;
    Rule { metric, severity, duration_minutes: 0, cool_down_minutes: 0, hysteresis: 2.0, ..rule }
}

/// As they are until a grower edits them.
pub fn unedited_guards(record: &ZoneRecord) -> BTreeMap<RuleId, Rule> {
    let (below, above) = crop_limits(&record.zone);
    let mut all = BTreeMap::from([
        (id(FROST), as_guard(Rule { below: Some(below), ..Default::default() })),
        (id(HEAT), as_guard(Rule { above: Some(above), ..Default::default() })),
        (id(FORECAST), Rule { enabled: false, below: Some(USUAL_LIMITS.0), ..Default::default() }),
    ]);
    all.extend([PROBES, TREND, HEATING, CONDENSATION].map(|name| (id(name), Rule::default())));
    all.extend(Disease::ALL.map(|own| (id(own.guard()), disease_guard(own, &record.zone))));
    all.extend(record.guards_of_manuals.clone());
    all
}

fn disease_guard(disease: Disease, zone: &Zone) -> Rule {
    let is_host = |grown| disease.hosts().iter().any(|host| is_same_crop(grown, host));
    Rule { enabled: grown(zone).is_some_and(is_host), ..Default::default() }
}

/// The manuals' remedy for each disease, and their gravest limits for the crop. Those never loosen
/// a guard, since a sentence may be misread.
pub fn guards_of_manuals(advice: &Advice, zone: &Zone) -> BTreeMap<RuleId, Rule> {
    let with_remedy = advice.remedies.iter().map(|(disease, remedy)| {
        let note = |words: Words| remedy.against(words, disease.id());
        let text = remedy.source.text.chars().take(QUOTED_CHARS).collect();
        let rule = Rule {
            note: Some(note(Words::of_zone(zone))),
            notes: Tongue::ALL.map(|own| (own, note(own.into()))).into(),
            sources: vec![Source { text, ..remedy.source.clone() }],
            ..disease_guard(*disease, zone)
        };
        (id(disease.guard()), rule)
    });
    let harms = advice.guidance.iter().filter(|one| {
        (one.metric, one.meaning, one.period) == (Metric::AirTemperature, Meaning::Harmful, None)
            && one.crop.is_some()
    });
    let rules: Vec<Rule> = harms.map(|one| as_guard(rule_of(one, Words::of_zone(zone)))).collect();
    let gravest = |limit: fn(&Rule) -> Option<f64>, least: f64, most: f64| {
        let within = |rule: &&Rule| limit(rule).is_some_and(|own| (least..=most).contains(&own));
        let limit = |rule: &Rule| limit(rule).unwrap_or_default();
        rules.iter().filter(within).min_by(|a, b| limit(a).total_cmp(&limit(b))).cloned()
    };
    let ((below, above), (most_below, least_above)) = (crop_limits(zone), TIGHTEST_LIMITS);
    let frost = gravest(|rule| rule.below, below, most_below);
    let heat = gravest(|rule| Some(-rule.above?), -above, -least_above);
    [(FROST, frost), (HEAT, heat)]
        .into_iter()
        .filter_map(|(name, rule)| Some((id(name), rule?)))
        .chain(with_remedy)
        .collect()
}

/// A zone's own rules, and its guards.
pub fn rules_and_guards(record: &ZoneRecord) -> (Vec<NamedRule>, Vec<Guard>) {
    let mut own: BTreeMap<&RuleId, Rule> =
        record.rules.iter().map(|(id, rule)| (id, as_credited(id, rule, None))).collect();
    let guard = |(id, unedited): (RuleId, Rule)| {
        let edit = own.remove(&id).map(|edit| match edit.metric.is_empty() {
            true => Rule {
                enabled: edit.enabled,
                below: edit.below.or(unedited.below),
                ..unedited.clone()
            },
            false => Rule { severity: unedited.severity, ..edit },
        });
        Guard { edited: edit.is_some(), named: NamedRule { id, rule: edit.unwrap_or(unedited) } }
    };
    let guards = unedited_guards(record).into_iter().map(guard).collect();
    (own.into_iter().map(|(id, rule)| NamedRule { id: id.clone(), rule }).collect(), guards)
}

/// All that are on and have limits.
pub fn rules_in_force(record: &ZoneRecord) -> Vec<NamedRule> {
    let (rules, guards) = rules_and_guards(record);
    let all = rules.into_iter().chain(guards.into_iter().map(|guard| guard.named));
    all.filter(|named| named.rule.enabled && named.rule.check().is_ok()).collect()
}

/// The guards that are on, by name.
pub fn guards_in_force(record: &ZoneRecord) -> BTreeMap<String, Rule> {
    let all = rules_and_guards(record).1.into_iter().map(|guard| guard.named);
    all.filter(|own| own.rule.enabled).map(|own| (own.id.to_string(), own.rule)).collect()
}

/// One figure for several probes: that furthest beyond a rule's limit, or else their mean.
pub fn worst_value(record: &ZoneRecord, metric: &str, values: &[f64]) -> Option<f64> {
    let rules = rules_in_force(record);
    let excess = |value: f64| {
        let own = rules
            .iter()
            .map(|named| &named.rule)
            .filter(|rule| rule.metric == metric && !rule.is_compound());
        own.flat_map(|rule| {
            [rule.above.map(|limit| value - limit), rule.below.map(|limit| limit - value)]
        })
        .flatten()
        .fold(0.0, f64::max)
    };
    let worst = values.iter().copied().max_by(|a, b| excess(*a).total_cmp(&excess(*b)))?;
    Some(if excess(worst) > 0.0 { worst } else { values.iter().sum::<f64>() / values.len() as f64 })
}

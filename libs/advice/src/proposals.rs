//! The rules that the manuals suggest, and when a rule may still credit a manual.

use std::cmp::Reverse;
use std::sync::LazyLock;

use regex::Regex;
use smartfarm_language::{pattern, quantities};
use smartfarm_schemas::advice::Line;
use smartfarm_schemas::advice::Severity;
use smartfarm_schemas::api::Source;
use smartfarm_schemas::ids::RuleId;
use smartfarm_schemas::log::{Meaning, Metric, Period};
use smartfarm_schemas::rules::Clause;
use smartfarm_schemas::rules::{NamedRule, Rule};
use smartfarm_schemas::tongue::Tongue;
use smartfarm_sensors::Words;

use crate::Guidance;
use crate::guidance::leeway;

/// Leaves are taken to be wet above this, where a manual speaks of damp air and gives no figure.
const DAMP: f64 = 90.0;
/// How far from "about 20 °C" a disease is still at home.
const ABOUT: f64 = 3.0;

pub(crate) const QUOTED_CHARS: usize = 500;

/// Warnings first.
pub fn proposals(all: &[Guidance], words: Words) -> Vec<NamedRule> {
    let mut useful: Vec<&Guidance> = all
        .iter()
        .filter(|one| {
            one.meaning != Meaning::FavoursDisease || one.metric == Metric::RelativeHumidity
        })
        .collect();
    useful.sort_by_key(|one| (one.meaning == Meaning::Optimal, one.remedy.is_none()));
    let plain = useful.into_iter().map(|one| (String::new(), rule_of(one, words)));
    let joined = all.iter().filter_map(|one| {
        let name = one.trouble.as_ref()?.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        Some((format!("{name:.24}-"), disease_rule(one, all, words)?))
    });
    let mut rules: Vec<NamedRule> = Vec::new();
    for (name, rule) in plain.chain(joined) {
        if let (Ok(id), Ok(())) = ((name + &proposed_id(&rule)).parse(), rule.check())
            && rules.iter().all(|other| other.id != id)
        {
            rules.push(NamedRule { id, rule });
        }
    }
    rules.sort_by_key(|named| Reverse(named.rule.severity));
    rules
}

/// From a disease's temperatures: six hours of the last 24 at those, in damp air. None if the
/// manuals do not say that it likes damp air.
pub fn disease_rule(warmth: &Guidance, all: &[Guidance], words: Words) -> Option<Rule> {
    static DAMP_WORDS: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"humid|\bwet|moist|damp\b|\bdew|습|젖|결로|이슬"));
    static DRY_WORDS: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"\bdry|low (relative )?humid|건조|습도가 낮"));
    let favours = |one: &Guidance, metric| {
        (one.meaning, one.metric, &one.trouble)
            == (Meaning::FavoursDisease, metric, &warmth.trouble)
    };
    let damp = all.iter().filter(|one| favours(one, Metric::RelativeHumidity));
    let damp = damp.filter_map(|one| Some((one, one.limits().1?))).next();
    let likes_damp = damp.is_some() || DAMP_WORDS.is_match(&warmth.quote);
    if !favours(warmth, Metric::AirTemperature) || !likes_damp || DRY_WORDS.is_match(&warmth.quote)
    {
        return None;
    }
    let slack = if warmth.min == warmth.max { ABOUT } else { 0.0 };
    let (min, max) = (warmth.min.map(|own| own - slack), warmth.max.map(|own| own + slack));
    let mut rule = rule_of(warmth, words);
    let other = damp.filter(|(one, _)| one.quote != warmth.quote);
    rule.sources
        .extend(other.map(|(one, _)| Source { text: one.quote.clone(), ..one.source.clone() }));
    Some(Rule {
        metric: Metric::RelativeHumidity.as_str().into(),
        // A probe seldom reads the "near 100%" of a manual.
        above: Some(damp.map_or(DAMP, |(_, limit)| limit.min(DAMP))),
        below: None,
        also: vec![Clause { metric: warmth.metric.as_str().into(), min, max }],
        duration_minutes: 6 * 60,
        within_hours: Some(24),
        hysteresis: 0.0,
        cool_down_minutes: 24 * 60,
        ..rule
    })
}

pub(crate) fn rule_of(one: &Guidance, words: Words) -> Rule {
    let ((below, above), Line { text, mut sources }) = (one.limits(), one.consequence(words));
    sources[0].text.clone_from(&one.quote);
    // A rule has a size limit, and a remedy's passage may be long.
    sources[1..]
        .iter_mut()
        .for_each(|own| own.text = own.text.chars().take(QUOTED_CHARS).collect());
    let room = above.zip(below).map_or(f64::INFINITY, |(above, below)| (above - below) / 4.0);
    Rule {
        metric: one.metric.as_str().into(),
        above,
        below,
        period: one.period,
        hysteresis: leeway(one.metric).min(room),
        // A range that is only advised is left on most days.
        severity: if one.meaning == Meaning::Optimal {
            Severity::Notice
        } else {
            Severity::Warning
        },
        note: Some(text),
        notes: Tongue::ALL.map(|own| (own, one.consequence(own.into()).text)).into(),
        sources,
        ..Default::default()
    }
}

/// It says what its rule watches, so the same condition is always proposed under the same one.
fn proposed_id(rule: &Rule) -> String {
    let limits = [("below", rule.below), ("above", rule.above)]
        .into_iter()
        .filter_map(|(side, limit)| Some(format!("-{side}-{}", (limit? * 100.0).round() / 100.0)));
    let period =
        rule.period.map_or("", |period| if period == Period::Day { "-day" } else { "-night" });
    let bound = |own: Option<f64>| own.map_or("any".into(), |own| own.round().to_string());
    let also = rule.also.iter().map(|own| format!("-at-{}-{}", bound(own.min), bound(own.max)));
    format!("{}{}{period}", rule.metric, limits.chain(also).collect::<String>().replace('.', "_"))
}

/// Without its manual's words and sources, unless its limits are still those that the manual gave.
/// `earlier` is the rule that it replaces.
pub fn as_credited(id: &RuleId, rule: &Rule, earlier: Option<&Rule>) -> Rule {
    let Some(source) = rule.sources.first() else { return rule.clone() };
    let is_quoted = |limit: f64| {
        let is_it = |stated: f64| {
            [stated, (stated - 32.0) / 1.8].iter().any(|stated| (stated - limit).abs() < 0.051)
        };
        quantities(&source.text).iter().any(|own| is_it(own.low) || is_it(own.high))
    };
    let is_stated = match ["-below-", "-above-"].iter().any(|side| id.as_str().contains(side)) {
        true => id.as_str().ends_with(&proposed_id(rule)),
        false => rule.above.into_iter().chain(rule.below).all(is_quoted),
    };
    let is_edited = earlier
        .is_some_and(|own| own.sources == rule.sources && proposed_id(own) != proposed_id(rule));
    if is_stated && !is_edited {
        return rule.clone();
    }
    let own_note = rule.note.clone().filter(|note| !note.starts_with(['“', '「']));
    Rule { note: own_note, notes: Default::default(), sources: vec![], ..rule.clone() }
}

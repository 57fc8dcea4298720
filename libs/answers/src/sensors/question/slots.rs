//! Takes the zone and the figures out of a question.

use std::sync::LazyLock;

use regex::Regex;
use smartfarm_language::{Glossary, pattern, quantities};
use smartfarm_schemas::ids::ZoneId;
use smartfarm_schemas::zones::Zone;

use super::cues::{CUES, METRICS};
use super::spoken::as_typed;
use crate::sensors::{blank, take};

pub fn take_zone(
    rest: &mut String,
    zones: &[(&ZoneId, &Zone)],
) -> (Option<ZoneId>, Option<String>) {
    let is_word_part = |c: char| c.is_ascii_alphanumeric();
    let names = zones.iter().flat_map(|(id, zone)| {
        zone.names
            .iter()
            .cloned()
            .chain([id.to_string(), id.as_str().replace(['-', '_'], " ")])
            .map(move |name| (*id, as_typed(&name)))
    });
    // "2동" is not in "12동", and a zone called "1" or "a" is not every such word.
    let spoken = names
        .filter(|(_, name)| name.chars().count() > 1 && name.contains(char::is_alphabetic))
        .filter_map(|(id, name)| {
            let stands_alone = |at: &usize| {
                !rest[..*at].ends_with(is_word_part)
                    && !rest[at + name.len()..].starts_with(is_word_part)
            };
            let at = rest.match_indices(&name).map(|(at, _)| at).find(stands_alone)?;
            Some((id, at..at + name.len()))
        });
    if let Some((id, span)) = spoken.max_by_key(|(_, span)| span.len()) {
        blank(rest, span);
        return (Some(id.clone()), None);
    }
    let Some(found) = CUES.house.captures(rest) else { return (None, None) };
    let (words, number, span) =
        (found[0].to_owned(), house_number(&found), found.get_match().range());
    blank(rest, span);
    let has_number = |(id, zone): &&(&ZoneId, &Zone)| {
        number.is_some_and(|own| numbers_of(id, zone).contains(&own))
    };
    match zones.iter().filter(has_number).collect::<Vec<_>>()[..] {
        [(id, _)] => (Some((*id).clone()), None),
        _ => (None, Some(words)),
    }
}

/// All that are named, in the farm's order, and a house that the farm lacks.
pub fn take_zones(rest: &mut String, zones: &[(&ZoneId, &Zone)]) -> (Vec<ZoneId>, Option<String>) {
    static HOUSE: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^s? ?((green)?houses?\b|하우스|온실|동\b)"));
    let (mut named, mut strange, glossary) = (Vec::new(), None, Glossary::built_in());
    // "The cucumber house".
    for found in glossary.find_entities(rest) {
        let Some(house) = HOUSE.find(&rest[found.span.end..]).map(|own| own.end()) else {
            continue;
        };
        let grows_it = |(_, zone): &&(&ZoneId, &Zone)| {
            zone.crop.as_deref().and_then(|own| glossary.known_crop(own)) == Some(&found.entity.id)
        };
        let own = Vec::from_iter(zones.iter().filter(grows_it).map(|(id, _)| (*id).clone()));
        if !own.is_empty() && !CUES.house.is_match(rest) {
            blank(rest, found.span.start..found.span.end + house);
            named.extend(own);
        }
    }
    named.extend(take_range(rest, zones).unwrap_or_default());
    loop {
        match take_zone(rest, zones) {
            (None, None) => break,
            (Some(zone), _) => named.push(zone),
            (None, unknown) => strange = unknown,
        }
    }
    (zones.iter().map(|(id, _)| (*id).clone()).filter(|id| named.contains(id)).collect(), strange)
}

pub fn looks_beyond_here(text: &str) -> bool {
    static WHICH: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"\b(which|what|any) (of (the|my|our) )?((green)?house|zone)|\b((whole|entire|on the|across the) farm|anywhere|(in|over) there)\b|(어느|어떤) ?(동|하우스)|농장 ?전체|전체 ?농장|어디|[거저]기[ 서에]",
        )
    });
    CUES.every_zone.is_match(text) || WHICH.is_match(text)
}

fn numbers_of(id: &ZoneId, zone: &Zone) -> Vec<usize> {
    let named =
        zone.names.iter().filter_map(|name| house_number(&CUES.house.captures(&as_typed(name))?));
    named.chain(id.as_str().trim_matches(|c: char| !c.is_ascii_digit()).parse().ok()).collect()
}

/// "Houses 1 to 3" and "1~3동" name house 2 as well, unless that is one zone's name.
fn take_range(rest: &mut String, zones: &[(&ZoneId, &Zone)]) -> Option<Vec<ZoneId>> {
    static WORDS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        [
            r"\b(?:green)?houses? ([0-9]+)(?: to house | (?:through|thru) (?:house )?|[~–-])([0-9]+)\b|\b([0-9]+) ?(?:동 ?)?(?:[~∼–-]|부터) ?([0-9]+) ?동(?:까지)?",
            r"compar|differ|relative|next to|\b(vs|than)\b",
        ]
        .map(pattern)
    });
    let found = WORDS[0]
        .captures(rest)
        .filter(|own| !own[0].contains(" to ") || !WORDS[1].is_match(rest))?;
    let ends =
        Vec::from_iter(found.iter().skip(1).filter_map(|own| own?.as_str().parse::<usize>().ok()));
    let ([first, last], span) = (<[usize; 2]>::try_from(ends).ok()?, found.get_match().range());
    let is_a_name = zones.iter().any(|(id, zone)| {
        let mut names = zone.names.iter().map(String::as_str).chain([id.as_str()]);
        names.any(|name| name.contains(&format!("{first}-{last}")))
    });
    let within = |first, last| {
        let has = |id, zone| numbers_of(id, zone).iter().any(|own| (first..=last).contains(own));
        Vec::from_iter(zones.iter().filter(|(id, zone)| has(id, zone)).map(|(id, _)| (*id).clone()))
    };
    if is_a_name
        || first >= last
        || within(first, first).is_empty()
        || within(last, last).is_empty()
    {
        return None;
    }
    blank(rest, span);
    Some(within(first, last))
}

fn house_number(found: &regex::Captures<'_>) -> Option<usize> {
    found.name("first").or(found.name("second"))?.as_str().parse().ok()
}

/// In the order in which they are named, each with its place.
pub fn take_metrics(rest: &mut String) -> Vec<(usize, &'static str)> {
    let named = CUES.metrics.iter().zip(METRICS);
    let mut metrics: Vec<_> =
        named.filter_map(|(words, (metric, _))| Some((take(rest, words)?, metric))).collect();
    metrics.sort();
    metrics.dedup_by_key(|(_, metric)| *metric);
    // In "지온 몇 도야" these words ask for the metric that is named.
    let is_in_degrees = |metric: &str| {
        metric.ends_with("temperature")
            || metric.ends_with("setpoint")
            || metric == "dew_point"
            || metric == "growing_degree_days"
    };
    if let Some(at) = take(rest, &CUES.degrees)
        && !metrics.iter().any(|(_, metric)| is_in_degrees(metric))
    {
        metrics.push((at, "air_temperature"));
    }
    metrics
}

/// Each figure with its metric: the nearest name that fits its unit, or else the usual one. None if one has none.
pub fn take_values(
    rest: &mut String,
    metrics: &[(usize, &'static str)],
) -> Option<Vec<(&'static str, f64)>> {
    static SCALE: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"[0-9°] ?[cf](?-u:\b)|degrees? [cf]\b"));
    let (with_capitals, mut values) = (
        SCALE
            .replace_all(rest, |found: &regex::Captures<'_>| found[0].to_ascii_uppercase())
            .into_owned(),
        Vec::new(),
    );
    for quantity in quantities(&with_capitals) {
        let (unit, usual) = match quantity.unit {
            Some("°C" | "°F" | "°") => (Some("°C"), Some("air_temperature")),
            Some("%") => (quantity.unit, Some("relative_humidity")),
            Some("ppm") => (quantity.unit, Some("co2")),
            other => (other, None),
        };
        let fits = |(_, metric): &&(usize, &str)| {
            // A dew point is asked for, and not given.
            *metric != "dew_point"
                && unit.is_none_or(|unit| {
                    smartfarm_sensors::series::standard(metric)
                        .is_some_and(|standard| standard.unit == unit)
                })
        };
        let distance = |(at, _): &&(usize, &str)| {
            (*at > quantity.span.start, at.abs_diff(quantity.span.start))
        };
        let metric = metrics
            .iter()
            .filter(fits)
            .min_by_key(distance)
            .map(|(_, metric)| *metric)
            .or(usual)?;
        let is_fahrenheit = quantity.unit == Some("°F")
            || (metric.ends_with("temperature")
                && quantity.unit != Some("°C")
                && quantity.high > 55.0);
        let ends = [quantity.low, quantity.high]
            .map(|own| if is_fahrenheit { (own - 32.0) / 1.8 } else { own });
        values.extend(ends[usize::from(ends[0] == ends[1])..].iter().map(|value| (metric, *value)));
        blank(rest, quantity.span);
    }
    Some(values)
}

//! What an advisory and its all-clear say. `subject` is from `Words::subject`.

use smartfarm_language::say;
use smartfarm_schemas::advice::{Advisory, Cause};
use smartfarm_schemas::rules::{Episode, Rule};
use smartfarm_schemas::time::{MINUTE, Time};
use smartfarm_schemas::zones::{Doubt, Probe, Zone};
use smartfarm_sensors::Words;

pub fn raised(words: Words, subject: &str, rule: &Rule, episode: &Episode) -> String {
    let limit = if episode.is_above { rule.above } else { rule.below }.unwrap_or_default();
    let beyond = words.beyond(
        subject,
        &rule.metric,
        (limit, episode.is_above),
        episode.raised.0 - episode.start.0,
    );
    format!(
        "{beyond} ({}). {}",
        words.value(&rule.metric, episode.value),
        rule.note_in(words.tongue()).unwrap_or_default()
    )
    .trim_end()
    .to_owned()
}

/// For a rule that joins conditions or adds up hours.
pub fn tallied(words: Words, subject: &str, rule: &Rule, minutes: f64) -> String {
    let limits =
        [(rule.above, true), (rule.below, false)].into_iter().filter_map(|(limit, is_above)| {
            let (limit, side) = (words.value(&rule.metric, limit?), Words::side(is_above));
            Some(say!(words, "side-of", side, limit))
        });
    let limits =
        limits.reduce(|first, second| say!(words, "either", first, second)).unwrap_or_default();
    let also = String::from_iter(rule.also.iter().map(|own| {
        let (metric, range) =
            (words.metric(&own.metric), words.range(&own.metric, own.min, own.max));
        say!(words, "with-also", metric, range)
    }));
    let length = words.length((minutes * MINUTE as f64) as i64);
    let said = match rule.within_hours {
        Some(hours) => say!(words, "tally-within", subject, limits, also, length, hours),
        None => say!(words, "tally-unbroken", subject, limits, also, length),
    };
    format!("{said} {}", rule.note_in(words.tongue()).unwrap_or_default()).trim_end().to_owned()
}

pub fn cause_of(metric: &str, is_above: bool) -> Cause {
    match (metric, is_above) {
        ("air_temperature" | "leaf_temperature", false) => Cause::Cold,
        ("air_temperature" | "leaf_temperature", true) => Cause::Heat,
        ("relative_humidity", true) | ("vpd" | "humidity_deficit", false) => Cause::Damp,
        _ => Cause::Other,
    }
}

/// What holds for any house. A manual's own remedy is in the advisory's message.
pub fn action_for(words: Words, cause: Cause) -> String {
    match cause {
        Cause::Cold => say!(words, "act-cold"),
        Cause::Heat => say!(words, "act-heat"),
        Cause::Damp => say!(words, "act-damp"),
        Cause::Disease => say!(words, "act-disease"),
        Cause::Sensors => say!(words, "act-sensors"),
        Cause::Delivery | Cause::Other => say!(words, "act-other"),
    }
}

/// `reached` is the limit that was broken and the worst value, where they are known.
pub fn all_clear(
    words: Words,
    subject: &str,
    metric: &str,
    length: i64,
    reached: Option<(f64, f64)>,
) -> String {
    let length = words.length(length);
    let past =
        match reached.map(|(limit, worst)| [limit, worst].map(|own| words.value(metric, own))) {
            Some([limit, worst]) => say!(words, "passed-and-recovered", limit, worst, length),
            None => say!(words, "recovered", length),
        };
    say!(words, "all-clear", subject, past)
}

/// What is wrong with one probe of a device that still speaks.
#[derive(Clone, Copy)]
pub enum Fault {
    Implausible(f64),
    Stuck(f64),
    Missing,
}

fn probe_name(words: Words, place: &str, probe: &Probe) -> String {
    let (metric, Probe { device, column, .. }) = (words.metric(&probe.metric), probe);
    say!(words, "probe", metric, device, place, column)
}

pub fn faulty(words: Words, place: &str, probe: &Probe, fault: Fault, length: i64) -> String {
    let (name, length) = (probe_name(words, place, probe), words.length(length));
    let value = |value| words.value(&probe.metric, value);
    match fault {
        Fault::Implausible(own) => {
            say!(words, "probe-implausible", name, length, value = value(own))
        }
        Fault::Stuck(own) => say!(words, "probe-stuck", name, value = value(own), length),
        Fault::Missing => say!(words, "probe-missing", name, length),
    }
}

pub fn sound_again(words: Words, place: &str, probe: &Probe) -> String {
    let name = probe_name(words, place, probe);
    say!(words, "probe-sound", name)
}

pub fn held_back(words: Words, place: &str, probe: &Probe, doubt: Doubt) -> String {
    let (column, device) = (&probe.column, &probe.device);
    let guess = match doubt {
        Doubt::Outside => say!(words, "doubt-outside"),
        Doubt::Fraction => say!(words, "doubt-fraction"),
        unit => unit.as_str().to_owned(),
    };
    say!(words, "held-back", column, device, place, guess)
}

pub fn silent(words: Words, place: &str, device: &str, length: i64) -> String {
    let length = words.length(length);
    say!(words, "silent", device, place, length)
}

pub fn heard_again(words: Words, place: &str, device: &str) -> String {
    say!(words, "heard-again", device, place)
}

/// Ends an advisory because nothing watches it any more. The values may be no better.
pub fn withdrawn(open: &Advisory, zone: &Zone, now: Time) -> Advisory {
    open.cleared(now, Words::of_zone(zone).tongue(), |tongue| {
        say!(Words::from(tongue), "withdrawn", message = open.in_tongue(tongue).message)
    })
}

//! Tells a question about readings from one for the manuals, and what it asks.

mod alarms;
mod cues;
mod slots;
mod spoken;
#[cfg(test)]
mod tests;

use cues::CUES;
use slots::{blank, take, take_metrics, take_values, take_zone};
use smartfarm_language::{Found, Glossary, Question};
use smartfarm_schemas::alerts::Reaction;
use smartfarm_schemas::ids::ZoneId;
use smartfarm_schemas::log::{EntityKind, Period};
use smartfarm_schemas::zones::Zone;
use spoken::as_typed;

use crate::sensors::window::Window;

/// How many words that mean nothing to us a question may have, if all else in it points to readings.
const MOST_STRAY_WORDS: usize = 3;

#[derive(Clone, Debug, PartialEq)]
pub enum Aim {
    /// Is anything wrong, by the zone's own readings?
    Check,
    /// Are these values all right?
    CheckValues(Vec<(&'static str, f64)>),
    /// What VPD or dew point do this temperature and humidity make?
    Derived {
        celsius: f64,
        humidity: f64,
    },
    /// Why did the alarm go off?
    Alarms,
    /// Turn the alarm off.
    React(Reaction),
    /// Of the disease with this id.
    Risk(String),
    /// The weekly report.
    Week,
    Figures,
    Highest,
    Lowest,
    Mean,
    TimeBeyond {
        limit: f64,
        is_above: bool,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct SensorQuestion {
    pub aim: Aim,
    pub metrics: Vec<&'static str>,
    pub window: Option<Window>,
    pub zone: Option<ZoneId>,
    /// It names a house by its number, and the farm has none such.
    pub strange_zone: Option<String>,
    pub crop: Option<String>,
    pub stage: Option<String>,
    pub period: Option<Period>,
}

impl SensorQuestion {
    pub fn aiming(aim: Aim) -> Self {
        Self {
            aim,
            metrics: vec![],
            window: None,
            zone: None,
            strange_zone: None,
            crop: None,
            stage: None,
            period: None,
        }
    }

    /// None for a question that the manuals answer.
    pub fn parse(question: &str, zones: &[(&ZoneId, &Zone)], glossary: &Glossary) -> Option<Self> {
        if let Some(asked) = Self::of_alarms(question, zones, glossary) {
            return Some(asked);
        }
        let asked = Self::of_words(question, zones, glossary)?;
        let is_placed =
            asked.window.is_some() || asked.zone.is_some() || asked.strange_zone.is_some();
        let is_meant = match asked.aim {
            Aim::Check => is_placed || asked.crop.is_none() || asked.metrics.is_empty(),
            Aim::CheckValues(_) | Aim::Derived { .. } => true,
            // "Maximum temperature for tomatoes?" is for the manuals.
            _ => {
                !asked.metrics.is_empty()
                    && (is_placed
                        || (asked.crop.is_none()
                            && asked.stage.is_none()
                            && asked.period.is_none()
                            && !zones.is_empty()))
            }
        };
        is_meant.then_some(asked)
    }

    /// Whether it says no more than a time, a place, a metric or a figure, as "And yesterday?" does.
    pub fn may_follow(question: &str, zones: &[(&ZoneId, &Zone)], glossary: &Glossary) -> bool {
        let is_whole = Self::of_alarms(question, zones, glossary).is_some();
        Self::of_words(question, zones, glossary).filter(|_| !is_whole).is_some_and(|asked| {
            let slots = [
                asked.window.is_some(),
                asked.zone.is_some(),
                !asked.metrics.is_empty(),
                asked.aim != Aim::Figures,
            ];
            slots.into_iter().filter(|is_filled| *is_filled).count() == 1
                && !matches!(asked.aim, Aim::Check | Aim::CheckValues(_))
        })
    }

    /// This question, with what it leaves unsaid taken from the one before.
    pub fn after(
        question: &str,
        previous: Self,
        zones: &[(&ZoneId, &Zone)],
        glossary: &Glossary,
    ) -> Option<Self> {
        let own = Self::of_words(question, zones, glossary)?;
        // No alarm is silenced by a follow-up.
        if matches!(previous.aim, Aim::React(_)) {
            return Self::parse(question, zones, glossary);
        }
        // A limit belongs to its metric.
        let is_kept = own.aim == Aim::Figures
            && (own.metrics.is_empty()
                || matches!(
                    previous.aim,
                    Aim::Check | Aim::Derived { .. } | Aim::Highest | Aim::Lowest | Aim::Mean
                ));
        Some(Self {
            aim: if is_kept { previous.aim } else { own.aim },
            metrics: if own.metrics.is_empty() { previous.metrics } else { own.metrics },
            window: own.window.or(previous.window),
            zone: own.zone.or(previous.zone),
            ..previous
        })
    }

    fn of_words(question: &str, zones: &[(&ZoneId, &Zone)], glossary: &Glossary) -> Option<Self> {
        let typed = as_typed(question);
        if CUES.for_manuals.is_match(&typed) {
            return None;
        }
        let mut rest = typed.clone();
        let (zone, strange_zone) = take_zone(&mut rest, zones);
        let window = Window::find(&rest).map(|(window, span)| {
            blank(&mut rest, span);
            window
        });
        let is_placed = window.is_some() || zone.is_some() || strange_zone.is_some();
        // With no time or place, these ask what a thing is.
        if !is_placed && CUES.definition.is_match(question) {
            return None;
        }
        let cued = rest.clone();
        let named = take_metrics(&mut rest);
        let values = take_values(&mut rest, &named)?;
        let mut metrics: Vec<&str> = named.into_iter().map(|(_, metric)| metric).collect();
        if metrics.is_empty() {
            let by_warmth = CUES.warmth.is_match(&typed).then_some("air_temperature");
            metrics.extend(values.first().map(|(metric, _)| *metric).or(by_warmth));
        }
        let aim = aim(&cued, values, &mut metrics, window, zone.is_some())?;
        for cue in [&CUES.check, &CUES.how_long, &CUES.highest, &CUES.lowest, &CUES.mean] {
            take(&mut rest, cue);
        }
        if take(&mut rest, &CUES.outside).is_some() {
            metrics.iter_mut().for_each(|metric| *metric = outside(metric));
        }
        let period = CUES
            .period
            .captures(&rest)
            .map(|found| if found.name("night").is_some() { Period::Night } else { Period::Day });
        take(&mut rest, &CUES.period);
        let [crop, stage] = [EntityKind::Crop, EntityKind::Stage].map(|kind| {
            let found = glossary
                .find_entities(&rest)
                .into_iter()
                .find(|found| found.entity.kind == kind)?;
            blank(&mut rest, found.span);
            Some(found.entity.id)
        });
        let has_values = matches!(aim, Aim::CheckValues(_) | Aim::Derived { .. });
        let asks_of_zone = zone.is_some() && aim == Aim::Check;
        let is_pointed = asks_of_zone || (!metrics.is_empty() && (is_placed || has_values));
        is_about_nothing_else(&rest, is_pointed, glossary).then_some(Self {
            aim,
            metrics,
            window,
            zone,
            strange_zone,
            crop,
            stage,
            period,
        })
    }
}

fn aim(
    text: &str,
    values: Vec<(&'static str, f64)>,
    metrics: &mut Vec<&'static str>,
    window: Option<Window>,
    names_zone: bool,
) -> Option<Aim> {
    let [check, how_long, highest, lowest, mean, is_above, is_below] = [
        &CUES.check,
        &CUES.how_long,
        &CUES.highest,
        &CUES.lowest,
        &CUES.mean,
        &CUES.above,
        &CUES.below,
    ]
    .map(|cue| cue.is_match(text.trim_end()));
    let is_past = window
        .is_some_and(|own| !matches!(own, Window::Now | Window::Hour { .. } | Window::Ago(_)));
    let says = |all: &[&str]| all.iter().any(|words| text.contains(words));
    let value = |of| values.iter().find(|(metric, _)| *metric == of).map(|(_, value)| *value);
    let is_derived = |metric: &&str| ["vpd", "dew_point"].contains(metric);
    if let (Some(celsius), Some(humidity)) = (value("air_temperature"), value("relative_humidity"))
        && metrics.iter().any(is_derived)
    {
        metrics.retain(is_derived);
        return Some(Aim::Derived { celsius, humidity });
    }
    let asks_how = names_zone && says(&["how is", "how's", "hows", "어때", "어떤가", "어떻"]);
    Some(match values[..] {
        [(_, limit)] if (is_above || is_below) && (how_long || (is_past && !check)) => {
            Aim::TimeBeyond { limit, is_above: !is_below }
        }
        [] if check || (metrics.is_empty() && asks_how) => Aim::Check,
        _ if check => Aim::CheckValues(values),
        [] if highest && lowest => Aim::Figures,
        [] if mean => Aim::Mean,
        [] if lowest => Aim::Lowest,
        [] if highest => Aim::Highest,
        [] if is_past && says(&["how hot", "how warm"]) => Aim::Highest,
        [] if is_past && says(&["how cold", "how cool"]) => Aim::Lowest,
        [] => Aim::Figures,
        _ => return None,
    })
}

fn outside(metric: &'static str) -> &'static str {
    match metric {
        "air_temperature" => "outside_air_temperature",
        "relative_humidity" => "outside_relative_humidity",
        other => other,
    }
}

/// A pest, a spray or a job that is left over makes it a question for the manuals.
fn is_about_nothing_else(rest: &str, is_pointed: bool, glossary: &Glossary) -> bool {
    let rest = CUES.filler.replace_all(rest, " ");
    let stray = rest.split_whitespace().filter(|word| !Question::says_nothing(word)).count();
    let is_of_climate = |found: &Found| found.entity.kind == EntityKind::Environment;
    stray == 0
        || (is_pointed
            && stray <= MOST_STRAY_WORDS
            && glossary.find_entities(&rest).iter().all(is_of_climate))
}

/// The zone that a question for the manuals names, and the question without that name.
pub fn named_zone(question: &str, zones: &[(&ZoneId, &Zone)]) -> Option<(ZoneId, String)> {
    let mut rest = as_typed(question);
    let zone = take_zone(&mut rest, zones).0?;
    let is_left_of_name =
        |word: &&str| ["에", "에서", "에는", "에도", "의", "은", "는"].contains(word);
    let words = rest.split_whitespace().filter(|word| !is_left_of_name(word));
    Some((zone, Vec::from_iter(words).join(" ")))
}

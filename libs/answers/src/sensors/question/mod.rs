//! Tells a question about readings from one for the manuals, and what it asks.

mod aim;
mod alarms;
mod cues;
mod slots;
mod spoken;
#[cfg(test)]
mod tests;

use cues::CUES;
pub(crate) use slots::{looks_beyond_here, take_zones};
use slots::{take_metrics, take_values, take_zone};
use smartfarm_language::{Found, Glossary, Question};
use smartfarm_schemas::alerts::Reaction;
use smartfarm_schemas::ids::ZoneId;
use smartfarm_schemas::log::{EntityKind, Period};
use smartfarm_schemas::query::Grouping;
use smartfarm_schemas::zones::Zone;
pub(crate) use spoken::as_typed;

use crate::sensors::{Window, blank, take};

/// With more words that mean nothing to us, a question is for the manuals, though all else in it points to readings.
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
    TimeInRange {
        min: f64,
        max: f64,
        is_within: bool,
    },
    Sum,
    DayNightDifference,
    DailyRange,
}

impl Aim {
    /// It is answered by a query over the series.
    pub fn wants_figures(&self) -> bool {
        !matches!(
            self,
            Self::Check
                | Self::CheckValues(_)
                | Self::Derived { .. }
                | Self::Alarms
                | Self::React(_)
                | Self::Risk(_)
                | Self::Week
        )
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct SensorQuestion {
    pub aim: Aim,
    pub metrics: Vec<&'static str>,
    pub windows: Vec<Window>,
    pub zones: Vec<ZoneId>,
    /// It asks of every zone, wherever the asker is.
    pub is_of_all: bool,
    /// It names a house by its number, and the farm has none such.
    pub strange_zone: Option<String>,
    pub crop: Option<String>,
    pub stage: Option<String>,
    pub period: Option<Period>,
    pub group_by: Option<Grouping>,
    pub compares: bool,
    /// A value at the limit counts, as in "90% or more".
    pub is_inclusive: bool,
    /// It asks what to do about the readings.
    pub seeks_advice: bool,
    /// Its words that were not understood. They may change what it asks, so no figure is given.
    pub unread: Vec<String>,
}

impl SensorQuestion {
    pub fn aiming(aim: Aim) -> Self {
        Self {
            aim,
            metrics: vec![],
            windows: vec![],
            zones: vec![],
            is_of_all: false,
            group_by: None,
            compares: false,
            is_inclusive: false,
            seeks_advice: false,
            unread: vec![],
            strange_zone: None,
            crop: None,
            stage: None,
            period: None,
        }
    }

    pub fn window(&self) -> Option<Window> {
        self.windows.first().cloned()
    }

    pub fn is_placed(&self) -> bool {
        !self.windows.is_empty()
            || !self.zones.is_empty()
            || self.strange_zone.is_some()
            || self.is_of_all
    }

    /// The zones that it names, or else the asker's. With none, it is of every zone.
    pub fn zones_for(&self, askers: Option<&ZoneId>) -> Vec<ZoneId> {
        match self.zones.is_empty() && !self.is_of_all {
            true => Vec::from_iter(askers.cloned()),
            false => self.zones.clone(),
        }
    }

    /// None for a question that the manuals answer.
    pub fn parse(question: &str, zones: &[(&ZoneId, &Zone)], glossary: &Glossary) -> Option<Self> {
        if let Some(asked) = Self::of_alarms(question, zones, glossary) {
            return Some(asked);
        }
        let asked = Self::of_words(question, zones, glossary)?;
        let is_placed = asked.is_placed();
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
                !asked.windows.is_empty(),
                !asked.zones.is_empty(),
                asked.period.is_some(),
                !asked.metrics.is_empty(),
                asked.aim != Aim::Figures,
            ];
            slots.into_iter().filter(|is_filled| *is_filled).count() == 1
                && asked.unread.is_empty()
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
        let names_place = !own.zones.is_empty() || own.strange_zone.is_some() || own.is_of_all;
        let (zones, strange_zone, is_of_all) = match names_place {
            true => (own.zones, own.strange_zone, own.is_of_all),
            false => (previous.zones, previous.strange_zone, previous.is_of_all),
        };
        Some(Self {
            aim: if is_kept { previous.aim } else { own.aim },
            metrics: if own.metrics.is_empty() { previous.metrics } else { own.metrics },
            windows: if own.windows.is_empty() { previous.windows } else { own.windows },
            zones,
            strange_zone,
            is_of_all,
            group_by: own.group_by.or(previous.group_by),
            period: own.period.or(previous.period),
            ..previous
        })
    }

    fn of_words(question: &str, zones: &[(&ZoneId, &Zone)], glossary: &Glossary) -> Option<Self> {
        let plain = question.to_lowercase();
        let seeks_advice = CUES.what_to_do.is_match(&plain);
        let advised = as_typed(&CUES.what_to_do.replace_all(&plain, " ok "));
        let advised =
            seeks_advice.then(|| Self::of_typed(&advised, question, zones, glossary)).flatten();
        // Without a place and a metric, "what should I do" is for the manuals alone.
        match advised
            .filter(|own| own.aim == Aim::Check && own.is_placed() && !own.metrics.is_empty())
        {
            Some(own) => Some(Self { seeks_advice, ..own }),
            None => {
                let whole = Self::of_typed(&as_typed(question), question, zones, glossary);
                if whole.as_ref().is_some_and(|own| own.unread.is_empty() && own.aim != Aim::Check)
                {
                    return whole;
                }
                let bare = Self::of_typed(
                    &without_asides(&as_typed(question), zones),
                    question,
                    zones,
                    glossary,
                );
                bare.filter(|own| {
                    own.aim.wants_figures() && own.is_placed() && own.unread.is_empty()
                })
                .or(whole)
            }
        }
    }

    fn of_typed(
        typed: &str,
        question: &str,
        zones: &[(&ZoneId, &Zone)],
        glossary: &Glossary,
    ) -> Option<Self> {
        if CUES.for_manuals.is_match(typed) {
            return None;
        }
        let (mut rest, mut asked) = (typed.to_owned(), Self::aiming(Aim::Figures));
        (asked.zones, asked.strange_zone) = take_zones(&mut rest, zones);
        let by_warmth = CUES.warmth.is_match(&rest).then_some("air_temperature");
        asked.windows = Window::take_all(&mut rest);
        let names_houses =
            ["house", "zone", "동", "하우스", "온실"].iter().any(|word| rest.contains(word));
        let asks_which = CUES.which_zone.is_match(&rest)
            && zones.len() > 1
            && (asked.is_placed() || names_houses);
        asked.is_of_all = take(&mut rest, &CUES.every_zone).is_some() || asks_which;
        // With no time or place, these ask what a thing is.
        if !asked.is_placed() && CUES.definition.is_match(question) {
            return None;
        }
        let cued = rest.clone();
        let named = take_metrics(&mut rest);
        let values = take_values(&mut rest, &named)?;
        let has_values = !values.is_empty();
        asked.metrics = named.into_iter().map(|(_, metric)| metric).collect();
        if asked.metrics.is_empty() {
            asked.metrics.extend(values.first().map(|(metric, _)| *metric).or(by_warmth));
        }
        asked.take_aim(&cued, &mut rest, values, asks_which)?;
        if take(&mut rest, &CUES.outside).is_some() {
            asked.look_outside(&cued);
        }
        if let Some(found) = CUES.period.captures(&rest) {
            asked.period =
                Some(if found.name("night").is_some() { Period::Night } else { Period::Day });
            rest = CUES.period.replace(&rest, " ").into_owned();
        }
        [asked.crop, asked.stage] = [EntityKind::Crop, EntityKind::Stage].map(|kind| {
            let found = glossary
                .find_entities(&rest)
                .into_iter()
                .find(|found| found.entity.kind == kind)?;
            blank(&mut rest, found.span);
            Some(found.entity.id)
        });
        let asks_of_zone = !asked.zones.is_empty() && asked.aim == Aim::Check;
        let is_pointed = asks_of_zone
            || (!asked.metrics.is_empty()
                && (asked.is_placed() || (has_values && !asked.aim.wants_figures())));
        if asked.aim.wants_figures() {
            // The other of day and night, which would be a comparison.
            let other = CUES
                .period
                .captures_iter(&rest)
                .find(|own| own.name("night").is_some() != (asked.period == Some(Period::Night)));
            asked.unread.extend(other.map(|own| own[0].trim().to_owned()));
            take(&mut rest, &CUES.period);
            asked.unread.extend(stray_words(&rest));
        }
        is_about_nothing_else(&rest, is_pointed, glossary).then_some(asked)
    }

    /// A check is of the house, whatever is said of the weather. "Inside and outside" is both.
    fn look_outside(&mut self, text: &str) {
        let is_both = ["inside", "indoor", "내부", "실내", "안팎", "안이", "안과"]
            .iter()
            .any(|word| text.contains(word));
        let outer = Vec::from_iter(
            self.metrics
                .iter()
                .map(|metric| outside(metric))
                .filter(|own| own.starts_with("outside")),
        );
        match self.aim {
            Aim::Check | Aim::CheckValues(_) => self.metrics.push("outside_air_temperature"),
            _ if is_both => self.metrics.extend(outer),
            _ => self.metrics.iter_mut().for_each(|metric| *metric = outside(metric)),
        }
    }
}

/// Without the clauses that only say why it is asked. Their zones and times stay.
fn without_asides(typed: &str, zones: &[(&ZoneId, &Zone)]) -> String {
    let ends = Vec::from_iter(CUES.clause_end.find_iter(typed).map(|own| own.end()));
    // The last clause is the question.
    let (mut kept, mut start) = (String::new(), 0);
    for end in ends.into_iter().filter(|end| !typed[*end..].trim().is_empty()) {
        let (clause, mut rest) = (&typed[start..end], typed[start..end].to_owned());
        take_zones(&mut rest, zones);
        Window::take_all(&mut rest);
        let cues = [
            &CUES.exception,
            &CUES.highest,
            &CUES.lowest,
            &CUES.mean,
            &CUES.period,
            &CUES.compare,
            &CUES.sum,
            &CUES.which_zone,
        ];
        let matters = cues
            .into_iter()
            .chain(&CUES.metrics)
            .chain(&CUES.groupings)
            .any(|cue| cue.is_match(&rest));
        let slots = clause
            .char_indices()
            .map(|(at, sign)| if rest.as_bytes()[at] == b' ' { sign } else { ' ' });
        kept += &if matters || clause.trim_end().ends_with('?') {
            clause.to_owned()
        } else {
            slots.collect()
        };
        start = end;
    }
    kept + &typed[start..]
}

fn outside(metric: &'static str) -> &'static str {
    match metric {
        "air_temperature" => "outside_air_temperature",
        "relative_humidity" => "outside_relative_humidity",
        other => other,
    }
}

fn stray_words(rest: &str) -> Vec<String> {
    let rest = CUES.filler.replace_all(rest, " ");
    let words =
        rest.split_whitespace().map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()));
    words.filter(|word| says_something(word)).map(str::to_owned).collect()
}

pub(crate) fn says_something(word: &str) -> bool {
    // These are function words, and still turn a question round.
    let turns = [
        "not", "except", "without", "before", "after", "only", "morning", "evening", "빼고", "말고",
    ];
    turns.contains(&word) || !Question::says_nothing(word)
}

/// A pest, a spray or a job that is left over makes it a question for the manuals.
fn is_about_nothing_else(rest: &str, is_pointed: bool, glossary: &Glossary) -> bool {
    let (stray, rest) = (stray_words(rest).len(), CUES.filler.replace_all(rest, " "));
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

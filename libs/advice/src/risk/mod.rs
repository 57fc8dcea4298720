//! Published models of infection, fed with a house's own temperature and humidity.

mod grey_mould;
mod late_blight;
mod powdery_mildew;
mod spells;

use smartfarm_language::say;
use smartfarm_schemas::time::{DAY, HOUR};
use smartfarm_schemas::zones::Zone;
use smartfarm_sensors::Words;
use smartfarm_sensors::series::{ProbeSamples, Sample, beside, of_metric, time_where};

pub const RISK_METRICS: [&str; 2] = [AIR, HUMIDITY];
/// How far back the models look.
pub const RISK_MEMORY: i64 = 14 * DAY;
const WEEK: i64 = 7 * DAY;
/// Fewer hours of readings may have missed the night.
const LEAST_FOR_LOW: i64 = 20 * HOUR;
const AIR: &str = "air_temperature";
const HUMIDITY: &str = "relative_humidity";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Disease {
    GreyMould,
    LateBlight,
    PowderyMildew,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Low,
    Moderate,
    High,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Risk {
    pub level: Level,
    pub basis: Basis,
    /// When the hours behind it began.
    pub since: i64,
    /// The last reading.
    pub until: i64,
    /// How much of the last week has readings.
    pub covered: i64,
}

/// Each `wet` and `mild` is a time within the last week.
#[derive(Clone, Debug, PartialEq)]
pub enum Basis {
    GreyMould { wet: i64, worst: Option<(spells::Spell, f64)> },
    LateBlight { wet: i64, severity: u32 },
    PowderyMildew { mild: i64, index: i32 },
}

impl Disease {
    pub const ALL: [Self; 3] = [Self::GreyMould, Self::LateBlight, Self::PowderyMildew];

    /// In the glossary.
    pub fn id(self) -> &'static str {
        ["grey mould", "late blight", "powdery mildew"][self as usize]
    }

    pub fn guard(self) -> &'static str {
        ["guard-grey-mould", "guard-late-blight", "guard-powdery-mildew"][self as usize]
    }

    pub(crate) fn metric(self) -> &'static str {
        if self == Self::PowderyMildew { AIR } else { HUMIDITY }
    }

    /// The crops whose zones have its guard on by default.
    pub(crate) fn hosts(self) -> &'static [&'static str] {
        match self {
            Self::GreyMould => &[
                "strawberry",
                "tomato",
                "cucumber",
                "sweet pepper",
                "pepper",
                "eggplant",
                "lettuce",
                "grape",
            ],
            Self::LateBlight => &["tomato", "potato"],
            // Its index goes by mild days alone, which a heated house always has.
            Self::PowderyMildew => &["grape"],
        }
    }

    /// That of the worst probe. None if the last week lacks the readings that it needs.
    pub fn risk(self, all: &[ProbeSamples], zone: &Zone, now: i64) -> Option<Risk> {
        let of_probe = |(probe, samples): &ProbeSamples| {
            let air = beside(all, probe, AIR);
            let has_air =
                |(time, _): &&Sample| *time > now - RISK_MEMORY && air.at(*time).is_some();
            let samples = Vec::from_iter(samples.iter().filter(has_air).copied());
            let week = &samples[samples.partition_point(|(time, _)| *time < now - WEEK)..];
            let covered = time_where(week, |_| true);
            let until = week.last().filter(|_| covered > 0)?.0;
            let (level, basis, since) = match self {
                Self::GreyMould => grey_mould::assess(week, &air),
                Self::LateBlight => late_blight::assess(week, &air),
                Self::PowderyMildew => powdery_mildew::assess(&samples, week, &zone.time_zone()),
            };
            let risk = Risk { level, basis, since: since.unwrap_or(until), until, covered };
            (level > Level::Low || covered >= LEAST_FOR_LOW).then_some(risk)
        };
        let all = of_metric(all, self.metric()).filter_map(of_probe);
        all.max_by_key(|risk| (risk.level, risk.until / DAY, risk.basis.hours()))
    }
}

impl Basis {
    fn hours(&self) -> i64 {
        match *self {
            Self::GreyMould { wet, .. } | Self::LateBlight { wet, .. } => wet,
            Self::PowderyMildew { mild, .. } => mild,
        }
    }
}

impl Risk {
    /// The verdict, the hours behind it, and the model's figure with its paper.
    pub fn sentences(&self, words: Words, place: &str) -> Vec<String> {
        let (length, covered) =
            (words.length_in_hours(self.basis.hours()), words.length(self.covered));
        let wet = || say!(words, "risk-wet-hours", length, covered);
        let (disease, hours, model) = match &self.basis {
            Basis::GreyMould { worst, .. } => {
                let told = worst.as_ref().map(|(spell, chance)| {
                    let (length, value) =
                        (words.length_in_hours(spell.wet), words.value(AIR, spell.celsius));
                    say!(words, "risk-bulger", length, value, index = format!("{chance:.2}"))
                });
                (Disease::GreyMould, wet(), told)
            }
            Basis::LateBlight { severity, .. } => {
                (Disease::LateBlight, wet(), Some(say!(words, "risk-wallin", severity)))
            }
            Basis::PowderyMildew { index, .. } => {
                let hours = say!(words, "risk-mild-hours", length, covered);
                (Disease::PowderyMildew, hours, Some(say!(words, "risk-gubler", index)))
            }
        };
        let (disease, level) =
            (words.thing(disease.id()), ["low", "moderate", "high"][self.level as usize]);
        [say!(words, "risk", disease, place, level), hours].into_iter().chain(model).collect()
    }
}

//! What the manuals' conditions say of a value.

use smartfarm_language::{is_same_crop, say};
use smartfarm_schemas::advice::Line;
use smartfarm_schemas::api::Source;
use smartfarm_schemas::log::{Meaning, Metric, Period};
use smartfarm_sensors::Words;

/// Warmth alone brings no disease: a pathogen's temperature counts only in air as damp as this.
const DAMP: f64 = 85.0;

/// A condition, with the passage that states it and what the graph adds.
#[derive(Clone, Debug, PartialEq)]
pub struct Guidance {
    pub metric: Metric,
    pub min: Option<f64>,
    pub max: Option<f64>,
    pub crop: Option<String>,
    pub stage: Option<String>,
    pub period: Option<Period>,
    pub meaning: Meaning,
    pub quote: String,
    pub source: Source,
    pub trouble: Option<String>,
    pub remedy: Option<Remedy>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Remedy {
    pub name: String,
    pub source: Source,
}

/// What is grown. Both are ids of the glossary.
#[derive(Clone, Default)]
pub struct Setting {
    pub crop: Option<String>,
    pub stage: Option<String>,
}

#[derive(Debug, PartialEq)]
pub enum Verdict<'a> {
    Beyond {
        by: &'a Guidance,
        limit: f64,
        is_above: bool,
    },
    Within(&'a Guidance),
    /// The manuals give no range that it is in or out of.
    Unknown,
}

impl Setting {
    /// One crop's figures are never another's. A cherry tomato is a tomato.
    pub fn is_for(&self, crop: Option<&str>, stage: Option<&str>) -> bool {
        crop.is_none_or(|crop| self.crop.as_ref().is_some_and(|own| is_same_crop(own, crop)))
            && stage.is_none_or(|stage| self.stage.as_deref() == Some(stage))
    }
}

impl Guidance {
    /// Beyond these there is something to say: (below, above).
    pub(crate) fn limits(&self) -> (Option<f64>, Option<f64>) {
        match (self.meaning, self.min, self.max) {
            // "About 20 °C" is no limit at 20.1.
            (Meaning::Optimal, Some(min), Some(max)) if min == max => {
                (Some(min - 2.0 * leeway(self.metric)), Some(max + 2.0 * leeway(self.metric)))
            }
            (Meaning::Optimal, min, max) => (min, max),
            (_, Some(min), Some(_)) if self.metric == Metric::RelativeHumidity && min >= 75.0 => {
                (None, Some(min))
            }
            (_, Some(_), Some(_)) => (None, None),
            (_, min, max) => (max, min),
        }
    }

    fn broken_by(&self, value: f64) -> Option<(f64, bool)> {
        let (below, above) = self.limits();
        above
            .filter(|limit| value > *limit)
            .map(|limit| (limit, true))
            .or(below.filter(|limit| value < *limit).map(|limit| (limit, false)))
    }

    /// One sentence on what follows, and what to do if the graph knows.
    pub fn consequence(&self, words: Words) -> Line {
        let title = title_of(&self.source);
        let (trouble, metric) =
            (self.trouble.as_deref().map(|id| words.thing(id)), self.metric.as_str());
        let range = words.range(metric, self.min, self.max);
        let says = match (self.meaning, trouble) {
            (Meaning::Optimal, _) => {
                say!(words, "manual-advises", range)
            }
            (Meaning::FavoursDisease, Some(trouble)) => say!(words, "manual-favours", trouble),
            (Meaning::FavoursDisease, None) => {
                say!(words, "manual-favours-disease")
            }
            (Meaning::Harmful, _) => {
                say!(words, "manual-harms")
            }
        };
        let remedy = self.remedy.as_ref().map(|remedy| {
            let name = words.thing(&remedy.name);
            match trouble.filter(|_| self.meaning != Meaning::FavoursDisease) {
                Some(trouble) => say!(words, "trouble-and-remedy", trouble, name),
                None => say!(words, "remedy", name),
            }
        });
        let opening = say!(words, "manual", title);
        let mut sources = vec![self.source.clone()];
        sources.extend(
            self.remedy
                .iter()
                .map(|remedy| remedy.source.clone())
                .filter(|source| *source != self.source),
        );
        Line { text: format!("{opening} {says}{}.", remedy.unwrap_or_default()), sources }
    }
}

pub(crate) fn title_of(source: &Source) -> String {
    source.title.clone().unwrap_or_else(|| source.document.to_string())
}

impl Remedy {
    pub fn against(&self, words: Words, trouble: &str) -> String {
        let (title, trouble, name) =
            (title_of(&self.source), words.thing(trouble), words.thing(&self.name));
        say!(words, "manual-remedy", title, trouble, name)
    }
}

/// A warning for any hour does not hold at the time of day for which a range beyond its limit is advised.
pub fn reconcile(all: &mut [Guidance]) {
    let advised: Vec<_> = all
        .iter()
        .filter(|one| one.meaning == Meaning::Optimal)
        .filter_map(|one| Some((one.metric, one.period?, one.min?, one.max?)))
        .collect();
    for one in all.iter_mut().filter(|one| one.meaning == Meaning::Harmful && one.period.is_none())
    {
        let is_overruled = |period| {
            advised.iter().any(|(metric, own, min, max)| {
                (*metric, *own) == (one.metric, period)
                    && one.broken_by((min + max) / 2.0).is_some()
            })
        };
        one.period = match (is_overruled(Period::Day), is_overruled(Period::Night)) {
            (true, false) => Some(Period::Night),
            (false, true) => Some(Period::Day),
            _ => None,
        };
    }
}

/// How much of a metric is too little to act on.
pub fn leeway(metric: Metric) -> f64 {
    match metric {
        Metric::AirTemperature | Metric::SoilTemperature => 1.0,
        Metric::RelativeHumidity => 3.0,
        Metric::Co2 => 50.0,
        Metric::Ec | Metric::Ph | Metric::Vpd => 0.1,
        Metric::Illuminance => 2000.0,
    }
}

/// `all` are for the crop already. Harm comes before disease, and that before a range that is only advised.
pub fn judge<'a>(
    all: &'a [Guidance],
    metric: &str,
    value: f64,
    period: Period,
    humidity: Option<f64>,
) -> Verdict<'a> {
    let own = || {
        all.iter().filter(|one| {
            one.metric.as_str() == metric && one.period.is_none_or(|own| own == period)
        })
    };
    let beyond =
        |by: &'a Guidance| by.broken_by(value).map(|(limit, is_above)| (by, limit, is_above));
    let counts = |one: &&Guidance| match one.meaning {
        Meaning::Harmful => true,
        Meaning::FavoursDisease => {
            one.metric == Metric::RelativeHumidity
                || humidity.is_some_and(|humidity| humidity >= DAMP)
        }
        Meaning::Optimal => false,
    };
    let nearest = |a: &(&Guidance, f64, bool), b: &(&Guidance, f64, bool)| {
        let rank = |(by, ..): &(&Guidance, f64, bool)| {
            (by.meaning != Meaning::Harmful, by.remedy.is_none())
        };
        rank(a).cmp(&rank(b)).then((a.1 - value).abs().total_cmp(&(b.1 - value).abs()))
    };
    // What is said of this stage and time of day outranks what is said of any.
    let exactness = |one: &Guidance| (one.period.is_some(), one.stage.is_some());
    let advised = || own().filter(|one| one.meaning == Meaning::Optimal);
    let most_exact = advised().map(exactness).max();
    let advised = || advised().filter(|one| Some(exactness(one)) == most_exact);
    let within = advised().find(|one| one.broken_by(value).is_none());
    let worst = own().filter(counts).filter_map(beyond).min_by(nearest);
    match worst
        .or_else(|| advised().filter(|_| within.is_none()).filter_map(beyond).min_by(nearest))
    {
        Some((by, limit, is_above)) => Verdict::Beyond { by, limit, is_above },
        None => within.map_or(Verdict::Unknown, Verdict::Within),
    }
}

#[cfg(test)]
mod tests {
    use smartfarm_language::Language;

    use super::*;
    use crate::proposals;

    fn guide() -> Vec<Guidance> {
        use Meaning::*;
        use Metric::*;
        let one = |(metric, min, max, period, meaning)| {
            let source = Source::new("guide.md".parse().unwrap(), 1, "A passage.".into());
            Guidance {
                metric,
                min,
                max,
                period,
                meaning,
                source,
                quote: "Its sentence.".into(),
                crop: None,
                stage: None,
                trouble: Some("leaf mould".into()),
                remedy: None,
            }
        };
        [
            (AirTemperature, Some(15.0), Some(30.0), None, Optimal),
            (AirTemperature, Some(16.0), Some(18.0), Some(Period::Night), Optimal),
            (AirTemperature, Some(32.0), None, None, Harmful),
            (AirTemperature, Some(22.0), None, None, FavoursDisease),
            (RelativeHumidity, Some(85.0), Some(100.0), None, FavoursDisease),
        ]
        .map(one)
        .into()
    }

    #[test]
    fn a_value_is_held_against_the_most_exact_range_and_warmth_alone_brings_no_disease() {
        let all = guide();
        let beyond = |at: usize, limit| Verdict::Beyond { by: &all[at], limit, is_above: true };
        assert_eq!(
            judge(&all, "air_temperature", 25.0, Period::Day, Some(60.0)),
            Verdict::Within(&all[0])
        );
        assert_eq!(judge(&all, "air_temperature", 25.0, Period::Night, None), beyond(1, 18.0));
        assert_eq!(judge(&all, "air_temperature", 25.0, Period::Day, Some(95.0)), beyond(3, 22.0));
        assert_eq!(judge(&all, "air_temperature", 35.0, Period::Day, Some(95.0)), beyond(2, 32.0));
        assert_eq!(judge(&all, "relative_humidity", 60.0, Period::Day, None), Verdict::Unknown);
    }

    #[test]
    fn warnings_are_proposed_first_with_their_quote() {
        let rules = proposals(&guide(), Words(Language::Korean));
        let ids: Vec<&str> = rules.iter().map(|rule| rule.id.as_str()).collect();
        assert_eq!(
            ids,
            [
                "air_temperature-above-32",
                "relative_humidity-above-85",
                "leaf_mould-relative_humidity-above-85-at-22-any",
                "air_temperature-below-15-above-30",
                "air_temperature-below-16-above-18-night"
            ]
        );
        assert_eq!(
            (rules[1].rule.note.as_deref(), rules[1].rule.sources[0].text.as_str()),
            (Some("「guide.md」에 따르면 잎곰팡이병이 생기기 쉽습니다."), "Its sentence.")
        );
    }

    #[test]
    fn a_disease_of_damp_air_is_proposed_as_hours_at_its_temperatures() {
        let proposed = |quote: &str| {
            let warmth = Guidance {
                min: Some(17.0),
                max: Some(24.0),
                trouble: Some("grey mould".into()),
                quote: quote.into(),
                ..guide().remove(3)
            };
            proposals(&[warmth], Words(Language::English))
        };
        let [named] = &proposed("17∼24℃이고 습도가 높을 때 발생이 많다.")[..]
        else {
            panic!()
        };
        assert_eq!(named.id.as_str(), "grey_mould-relative_humidity-above-90-at-17-24");
        assert_eq!((named.rule.duration_minutes, named.rule.within_hours), (360, Some(24)));
        assert_eq!(crate::as_credited(&named.id, &named.rule, None), named.rule);
        assert_eq!(proposed("It thrives at 17 to 24 °C in low humidity."), []);
    }

    #[test]
    fn the_range_for_a_time_of_day_overrules_a_warning_for_any() {
        let one = |min, max, period, meaning| Guidance {
            metric: Metric::AirTemperature,
            min: Some(min),
            max,
            period,
            meaning,
            ..guide().remove(0)
        };
        let mut all = [
            one(25.0, Some(27.0), Some(Period::Day), Meaning::Optimal),
            one(25.0, None, None, Meaning::Harmful),
            one(30.0, None, None, Meaning::Harmful),
        ];
        reconcile(&mut all);
        assert_eq!(all.map(|one| one.period), [Some(Period::Day), Some(Period::Night), None]);
    }
}

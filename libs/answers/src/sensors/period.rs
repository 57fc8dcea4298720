//! One metric over a stretch of time, held against the zone's rules and the manuals' ranges.

use std::ops::Range;

use smartfarm_advice::{Guidance, Verdict, action_for, cause_of, judge, rules_in_force};
use smartfarm_language::say;
use smartfarm_schemas::advice::{Line, Report};
use smartfarm_schemas::log::Period;
use smartfarm_schemas::rules::Rule;
use smartfarm_schemas::time::{HOUR, MINUTE};
use smartfarm_sensors::series::{Daylight, Sample, episodes, time_where};
use smartfarm_sensors::{SeriesSource, Words};

use super::Aim;
use super::figures::{Inquiry, is_beyond};
use super::findings::{Finding, Urgency, gravity, plain, sort};

/// A limit that was broken, with whose it is.
struct Breach {
    limit: f64,
    is_above: bool,
    period: Option<Period>,
    urgency: Urgency,
    then: Vec<Line>,
}

struct Stretch<'a> {
    metric: &'a str,
    tracks: Vec<Vec<Sample>>,
    daylight: Daylight,
}

impl<S: SeriesSource> Inquiry<'_, S> {
    /// The worst breach on each side, or else whether it was fine. A gap in the readings is a finding of its own.
    pub async fn check_period(
        &self,
        metric: &str,
        range: Range<i64>,
        all: &[Guidance],
        report: &mut Report,
    ) -> Result<Vec<Finding>, S::Error> {
        let [expired, range] = self.zone.split_at_horizon(range);
        let mut findings = Vec::new();
        if !range.is_empty() || expired.is_empty() {
            findings = self.check_readings(metric, range, all, report).await?;
        }
        if !expired.is_empty() {
            findings.push(self.finding(Urgency::Doubt, Some(metric), vec![plain(self.expired())]));
        }
        Ok(findings)
    }

    async fn check_readings(
        &self,
        metric: &str,
        range: Range<i64>,
        all: &[Guidance],
        report: &mut Report,
    ) -> Result<Vec<Finding>, S::Error> {
        let tracks = self.zone.trusted_tracks(metric, range.clone()).await?;
        let stretch =
            Stretch { metric, tracks, daylight: self.zone.daylight(range.clone()).await? };
        let figures = plain(self.over(metric, &Aim::Figures, range.clone(), report).await?);
        if stretch.tracks.iter().all(Vec::is_empty) {
            return Ok(vec![self.finding(Urgency::Doubt, Some(metric), vec![figures])]);
        }
        let rules = rules_in_force(&self.zone.record).into_iter().map(|named| named.rule);
        let rules =
            Vec::from_iter(rules.filter(|rule| rule.metric == metric && !rule.is_compound()));
        let (mut breaches, within) = self.by_manuals(&stretch, all);
        breaches.extend(rules.iter().flat_map(|rule| self.by_rule(&stretch, rule)));

        let mut findings = Vec::new();
        for is_above in [false, true] {
            let own = breaches.iter().filter(|breach| breach.is_above == is_above);
            let mut own = Vec::from_iter(own.filter_map(|breach| self.extreme(&stretch, breach)));
            sort(&mut own);
            findings.extend(own.into_iter().next());
        }
        if findings.is_empty() {
            let urgency = if within.is_some() || !rules.is_empty() {
                Urgency::Fine
            } else {
                Urgency::Unknown
            };
            let lines = [figures].into_iter().chain(within.map(|by| by.consequence(self.words)));
            findings.push(self.finding(urgency, Some(metric), lines.collect()));
        }
        let covered = stretch.tracks.iter().map(|own| time_where(own, |_| true)).max().unwrap_or(0);
        if range.end - range.start - covered > (3 * HOUR).max((range.end - range.start) / 5) {
            let (subject, length) = (self.subject(metric), self.words.length(covered));
            let said = match covered {
                0 => say!(self.words, "one-reading", subject),
                _ => say!(self.words, "few-readings", subject, length),
            };
            findings.push(self.finding(Urgency::Doubt, Some(metric), vec![plain(said)]));
        }
        Ok(findings)
    }

    /// Also a range that some value was within.
    fn by_manuals<'a>(
        &self,
        stretch: &Stretch<'_>,
        all: &'a [Guidance],
    ) -> (Vec<Breach>, Option<&'a Guidance>) {
        let (mut broken, mut within) = (Vec::new(), None);
        for (time, value) in stretch.tracks.iter().flatten().filter(|_| !all.is_empty()) {
            let period = stretch.daylight.period(*time);
            match judge(all, stretch.metric, *value, period, None) {
                Verdict::Beyond { by, limit, is_above }
                    if !broken.contains(&(by, limit, is_above, period)) =>
                {
                    broken.push((by, limit, is_above, period))
                }
                Verdict::Within(by) => within = within.or(Some(by)),
                _ => {}
            }
        }
        let breach = |&(by, limit, is_above, period): &(&Guidance, f64, bool, Period)| {
            // A range for any hour does not count at the time of day that has one of its own.
            let is_always =
                broken.iter().any(|own| (own.0, own.2) == (by, is_above) && own.3 != period);
            let (period, then) = ((!is_always).then_some(period), vec![by.consequence(self.words)]);
            Breach { limit, is_above, period, urgency: Urgency::by_manual(by), then }
        };
        (broken.iter().map(breach).collect(), within)
    }

    fn by_rule(&self, stretch: &Stretch<'_>, rule: &Rule) -> Vec<Breach> {
        let found = episodes(rule, &stretch.tracks, None, &stretch.daylight);
        let breach = |(limit, is_above): (Option<f64>, bool)| {
            found.iter().find(|own| own.is_above == is_above)?;
            let note = rule.note_in(self.words.tongue());
            let note =
                note.map(|text| Line { text: text.to_owned(), sources: rule.sources.clone() });
            let action = plain(action_for(self.words, cause_of(stretch.metric, is_above)));
            let (urgency, then) = (
                Urgency::of(rule.severity, Urgency::Warning),
                note.into_iter().chain([action]).collect(),
            );
            Some(Breach { limit: limit?, is_above, period: rule.period, urgency, then })
        };
        [(rule.below, false), (rule.above, true)].into_iter().filter_map(breach).collect()
    }

    fn extreme(
        &self,
        Stretch { metric, tracks, daylight }: &Stretch<'_>,
        breach: &Breach,
    ) -> Option<Finding> {
        let counts = |(time, value): &Sample| {
            is_beyond(*value, breach.limit, breach.is_above)
                && breach.period.is_none_or(|own| own == daylight.period(*time))
        };
        let excess = |(_, value): &Sample| (value - breach.limit).abs();
        let beyond = || tracks.iter().flatten().filter(|own| counts(own));
        let &(time, worst) = beyond().max_by(|a, b| excess(a).total_cmp(&excess(b)))?;
        let last = beyond().map(|(time, _)| *time).max()?;
        let time_beyond = |samples: &Vec<Sample>| {
            time_where(
                &Vec::from_iter(samples.iter().map(|own| (own.0, f64::from(counts(own))))),
                |own| own > 0.0,
            )
        };
        let (words, settings) = (self.words, &self.zone.record.zone);
        let spell = match tracks.iter().map(time_beyond).max()? {
            ..MINUTE => say!(words, "extreme-once"),
            length => say!(words, "extreme-spell", length = words.length(length)),
        };
        let [value, limit] = [worst, breach.limit].map(|own| words.value(metric, own));
        let (subject, side) = (self.subject(metric), Words::side(breach.is_above));
        let time = words.time(time, &settings.time_zone());
        let said = plain(say!(words, "extreme", subject, side, value, time, limit, spell));
        let lines = [said].into_iter().chain(breach.then.clone()).collect();
        Some(Finding {
            gravity: gravity(metric, breach.limit, worst),
            beyond: Some((cause_of(metric, breach.is_above), last)),
            ..self.finding(breach.urgency, Some(metric), lines)
        })
    }
}

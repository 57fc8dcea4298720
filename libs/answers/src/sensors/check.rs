//! "Is anything wrong?": values held against the manuals' conditions for the crop, stage and time of day.

use async_trait::async_trait;
use smartfarm_advice::{Advice, Guidance, Setting, Verdict, cause_of, judge, setting_of};
use smartfarm_language::{Glossary, say};
use smartfarm_schemas::advice::{Advisory, AdvisoryState, Line, Report, Severity};
use smartfarm_schemas::log::{Metric, Period};
use smartfarm_schemas::time::{DAY, Time};
use smartfarm_schemas::zones::LatestReading;
use smartfarm_sensors::{SeriesSource, Words, ZoneView};

use super::figures::Inquiry;
use super::findings::{Finding, Urgency, advisory_lines, gravity, plain, sort, told};
use super::{SensorQuestion, Window};

/// What a farm's manuals state.
#[async_trait]
pub trait Manuals: Send {
    async fn advice(&mut self, setting: &Setting) -> Advice;
}

pub struct Check<'a> {
    pub manuals: &'a mut dyn Manuals,
    pub asked: &'a SensorQuestion,
    pub glossary: &'a Glossary,
    pub words: Words,
    /// The farm's own of the last weeks, each in its latest state.
    pub advisories: &'a [Advisory],
}

impl Check<'_> {
    pub async fn advice<S: SeriesSource>(&mut self, zone: Option<&ZoneView<S>>) -> Advice {
        let own = zone.map(|zone| setting_of(&zone.record.zone, self.glossary)).unwrap_or_default();
        let setting = Setting {
            crop: self.asked.crop.clone().or(own.crop),
            stage: self.asked.stage.clone().or(own.stage),
        };
        self.manuals.advice(&setting).await
    }

    /// Values that the asker gave.
    pub async fn values<S: SeriesSource>(
        &mut self,
        values: &[(&str, f64)],
        zone: Option<&ZoneView<S>>,
        report: &mut Report,
    ) {
        let (all, words) = (self.advice(zone).await.guidance, self.words);
        let mut period = self.asked.period;
        if let Some(zone) = zone.filter(|zone| zone.record.zone.timezone.is_some()) {
            period = period.or(zone.period_at(Time::now()).await.ok());
        }
        let humidity = values
            .iter()
            .find(|(metric, _)| *metric == "relative_humidity")
            .map(|(_, value)| *value);
        let mut findings = Vec::<(Urgency, Vec<Line>)>::new();
        for (metric, value) in values {
            let name = say!(
                words,
                "given-value",
                metric = words.metric(metric),
                value = words.value(metric, *value)
            );
            // Where nothing tells the time of day, a value that is fine at only one of them is told for both.
            let [by_day, by_night] = [Period::Day, Period::Night]
                .map(|own| judge(&all, metric, *value, period.unwrap_or(own), humidity));
            let verdicts = if by_day == by_night {
                vec![(String::new(), by_day)]
            } else {
                vec![(say!(words, "by-day"), by_day), (say!(words, "at-night"), by_night)]
            };
            for (when, verdict) in verdicts {
                findings.push(match verdict {
                    Verdict::Beyond { by, limit, is_above } => {
                        let (limit, side) = (words.value(metric, limit), Words::side(is_above));
                        let said = say!(words, "given-is-beyond", name, side, limit, when);
                        (Urgency::by_manual(by), vec![plain(said), by.consequence(words)])
                    }
                    Verdict::Within(by) => (
                        Urgency::Fine,
                        vec![
                            plain(say!(words, "given-is-fine", name, when)),
                            by.consequence(words),
                        ],
                    ),
                    Verdict::Unknown => {
                        (Urgency::Unknown, vec![plain(say!(words, "given-is-unknown", name, when))])
                    }
                });
            }
        }
        findings.sort_by_key(|(urgency, _)| *urgency);
        report.lines.extend(findings.into_iter().flat_map(|(_, lines)| lines));
    }

    pub async fn zones<S: SeriesSource>(
        &mut self,
        inquiries: &[Inquiry<'_, S>],
        report: &mut Report,
    ) -> Result<(), S::Error> {
        let (findings, words) = (self.findings(inquiries, report).await?, self.words);
        let worst = findings.first().map(|own| own.urgency);
        match worst {
            Some(Urgency::Fine) if self.past().is_some() => report.say(say!(words, "none-beyond")),
            Some(Urgency::Fine) => report.say(say!(words, "all-within")),
            Some(Urgency::Unknown) => report.say(say!(words, "no-ranges")),
            _ => {}
        }
        let all_figures = !self.asked.metrics.is_empty() || worst >= Some(Urgency::Doubt);
        report.lines.extend(told(&findings, words, all_figures, |own| name_of(own, inquiries)));
        if let Some((past, own)) = self.past().zip(inquiries.first()).filter(|_| !all_figures) {
            let settings = &own.zone.record.zone;
            report.say(say!(
                words,
                "covers",
                window = words.window(&past.range(own.now, settings), settings)
            ));
        }
        report.is_answer = worst.is_some_and(|own| own.severity().is_some());
        Ok(())
    }

    fn past(&self) -> Option<Window> {
        self.asked.window().filter(|window| *window != Window::Now)
    }

    /// The worst first.
    pub async fn findings<S: SeriesSource>(
        &mut self,
        inquiries: &[Inquiry<'_, S>],
        report: &mut Report,
    ) -> Result<Vec<Finding>, S::Error> {
        let mut findings = Vec::new();
        for inquiry in inquiries {
            let mut own = self.of_readings(inquiry, report).await?;
            own.extend(self.of_advisories(inquiry, &own));
            findings.extend(own);
        }
        sort(&mut findings);
        Ok(findings)
    }

    async fn of_readings<S: SeriesSource>(
        &mut self,
        inquiry: &Inquiry<'_, S>,
        report: &mut Report,
    ) -> Result<Vec<Finding>, S::Error> {
        let (all, zone) = (self.advice(Some(inquiry.zone)).await.guidance, inquiry.zone);
        let is_asked =
            |metric: &&str| self.asked.metrics.is_empty() || self.asked.metrics.contains(metric);
        let is_told = |metric: &&str| {
            zone.sources(metric).iter().any(|series| {
                series.probe.metric == *metric
                    || all.iter().any(|one| one.metric.as_str() == *metric)
            })
        };
        let mut findings = Vec::new();
        for metric in Metric::ALL.map(Metric::as_str).into_iter().filter(is_asked).filter(is_told) {
            let Some(window) = self.past() else {
                findings.push(inquiry.check_now(metric, &all, report).await?);
                // A frost at dawn is still news at breakfast.
                let day = inquiry.now.0 - DAY..inquiry.now.0 + 1;
                let earlier =
                    inquiry.check_period(metric, day, &[], &mut Report::default()).await?;
                let is_open = |open: &Advisory| {
                    open.metric == metric && open.severity() == Severity::Emergency
                };
                if !zone.record.open_advisories().any(is_open) {
                    findings.extend(
                        earlier.into_iter().filter(|own| own.urgency == Urgency::Emergency),
                    );
                }
                continue;
            };
            let range = window.range(inquiry.now, &zone.record.zone);
            findings.extend(inquiry.check_period(metric, range, &all, report).await?);
        }
        if findings.is_empty() {
            let said = say!(self.words, "no-readings", place = inquiry.place());
            findings.push(inquiry.finding(Urgency::Doubt, None, vec![plain(said)]));
        }
        Ok(findings)
    }

    /// Those that the readings have not told already.
    fn of_advisories<S: SeriesSource>(
        &self,
        inquiry: &Inquiry<'_, S>,
        found: &[Finding],
    ) -> Vec<Finding> {
        let (words, record) = (self.words, &inquiry.zone.record);
        let range = self.past().map(|past| past.range(inquiry.now, &record.zone));
        let is_within = |one: &&Advisory| {
            (one.state, &one.zone) == (AdvisoryState::Cleared, &inquiry.zone.place.zone)
                && range
                    .as_ref()
                    .is_some_and(|range| one.time.0 >= range.start && one.since.0 < range.end)
        };
        let all = record.open_advisories().chain(self.advisories.iter().filter(is_within));
        let finding = |one: &Advisory| {
            let is_open = one.state == AdvisoryState::Open;
            let urgency = match Urgency::of(one.severity(), Urgency::Advisory) {
                _ if range.as_ref().is_some_and(|range| one.since.0 >= range.end) => Urgency::Later,
                urgency if is_open => urgency,
                urgency => urgency.max(Urgency::Passed),
            };
            let is_the_same = |own: &Finding| own.tells_of(one) && own.urgency <= urgency;
            let is_of_a_limit = one.limit.is_some() || one.severity.is_none() && one.rule.is_some();
            if urgency != Urgency::Later && is_of_a_limit && found.iter().any(is_the_same) {
                return None;
            }
            let lines = advisory_lines(&one.in_tongue(words.tongue()), inquiry.told_advisory(one));
            let gravity = if range.is_none() { f64::MAX } else { 0.0 };
            Some(Finding { gravity, ..inquiry.finding(urgency, Some(&one.metric), lines) })
        };
        all.filter_map(finding).collect()
    }
}

/// "CO2 (house 2)".
pub fn name_of<S: SeriesSource>(finding: &Finding, inquiries: &[Inquiry<'_, S>]) -> String {
    let own = inquiries.iter().find(|own| own.zone.place.zone == finding.zone);
    let named = |own: &Inquiry<'_, S>| {
        format!(
            "{} ({})",
            own.words.metric(finding.metric.as_deref().unwrap_or_default()),
            own.place()
        )
    };
    own.map(named).unwrap_or_default()
}

impl<S: SeriesSource> Inquiry<'_, S> {
    async fn check_now(
        &self,
        metric: &str,
        all: &[Guidance],
        report: &mut Report,
    ) -> Result<Finding, S::Error> {
        let (current, humid) =
            (self.current(metric).await?, self.current("relative_humidity").await?);
        let is_sound =
            |latest: &&LatestReading| latest.point.flag.is_none() && !self.is_stale(latest);
        let humidity =
            humid.iter().filter(is_sound).map(|latest| latest.point.value).reduce(f64::max);
        let period = self.zone.period_at(self.now).await?;
        let verdicts = current.iter().filter(is_sound).map(|latest| {
            (judge(all, metric, latest.point.value, period, humidity), &latest.point)
        });
        let worst = verdicts.min_by_key(|(verdict, _)| match verdict {
            Verdict::Beyond { by, .. } => Urgency::by_manual(by),
            Verdict::Within(_) => Urgency::Fine,
            Verdict::Unknown => Urgency::Unknown,
        });
        let (urgency, by) = match worst {
            Some((Verdict::Beyond { by, limit, is_above }, point)) => {
                let run = self.run(metric, limit, is_above).await?;
                let (start, last) = run.unwrap_or((point.time.0, (point.time.0, point.value)));
                let said = self.told_run(metric, (limit, is_above), start, last, report).await?;
                let lines = vec![plain(said), by.consequence(self.words)];
                let gravity = gravity(metric, limit, point.value);
                return Ok(Finding {
                    gravity,
                    beyond: Some((cause_of(metric, is_above), point.time.0)),
                    ..self.finding(Urgency::by_manual(by), Some(metric), lines)
                });
            }
            Some((Verdict::Within(by), _)) => (Urgency::Fine, Some(by)),
            Some((Verdict::Unknown, _)) => (Urgency::Unknown, None),
            None => (Urgency::Doubt, None),
        };
        let said = plain(self.latest(metric, report).await?);
        let lines = [said].into_iter().chain(by.map(|by| by.consequence(self.words)));
        Ok(self.finding(urgency, Some(metric), lines.collect()))
    }
}

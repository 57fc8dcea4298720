//! The brief: the findings of "Was anything wrong?", for the last day or week.

use smartfarm_journal::{Book, told_hold};
use smartfarm_language::{Glossary, say};
use smartfarm_schemas::advice::{Advisory, AdvisoryState, Report, WHOLE_FARM};
use smartfarm_schemas::brief::{Brief, BriefFinding, Scope};
use smartfarm_schemas::journal::Hold;
use smartfarm_schemas::time::{DAY, Time};
use smartfarm_sensors::{SeriesSource, Words, ZoneView};

use super::check::{Check, Manuals, name_of};
use super::figures::Inquiry;
use super::findings::{Finding, Urgency, advisory_lines, plain, sort, told};
use super::{Aim, SensorQuestion, Window};
use crate::{report, speech};

/// What a question about the farm is answered from.
pub struct Survey<'a, S> {
    pub zones: &'a [ZoneView<S>],
    /// Those of the last two weeks, each in its latest state.
    pub advisories: &'a [Advisory],
    pub book: &'a Book,
    pub glossary: &'a Glossary,
    pub manuals: &'a mut dyn Manuals,
    pub now: Time,
}

impl<'a, S: SeriesSource> Survey<'a, S> {
    pub(super) fn check<'b>(&'b mut self, asked: &'b SensorQuestion, words: Words) -> Check<'b> {
        Check {
            manuals: self.manuals,
            asked,
            glossary: self.glossary,
            words,
            advisories: self.advisories,
        }
    }

    pub(super) fn inquiries(&self, scope: &Scope) -> (Words, Vec<Inquiry<'a, S>>) {
        let own = || {
            self.zones
                .iter()
                .filter(|zone| scope.zones.is_empty() || scope.zones.contains(&zone.place.zone))
        };
        let usual = || {
            Words::of_zone(&own().next().map(|zone| zone.record.zone.clone()).unwrap_or_default())
        };
        let words = scope.language.map_or_else(usual, Words::from);
        (words, own().map(|zone| Inquiry { zone, words, now: self.now }).collect())
    }

    /// The findings of the time up to now, and how they are told.
    pub(super) async fn digest(
        &mut self,
        scope: &Scope,
        length: i64,
    ) -> Result<(Vec<Finding>, Report), S::Error> {
        let ((words, inquiries), mut report) = (self.inquiries(scope), Report::default());
        let asked = SensorQuestion {
            windows: vec![Window::Past(length)],
            ..SensorQuestion::aiming(Aim::Check)
        };
        let mut findings = self.check(&asked, words).findings(&inquiries, &mut report).await?;
        let is_of_farm =
            |one: &&Advisory| one.zone.as_str() == WHOLE_FARM && one.state == AdvisoryState::Open;
        findings.extend(self.advisories.iter().filter(is_of_farm).map(|one| {
            let one = one.in_tongue(words.tongue());
            let lines = advisory_lines(&one, one.message.clone());
            Finding {
                urgency: Urgency::Warning,
                // An alarm that reaches nobody is worse than any other warning.
                gravity: f64::MAX,
                zone: one.zone,
                metric: None,
                beyond: None,
                lines,
            }
        }));
        sort(&mut findings);
        let has = |wanted| findings.iter().any(|own| own.urgency == wanted);
        if findings.iter().all(|own| own.urgency.severity().is_none()) && has(Urgency::Fine) {
            report.say(say!(words, "none-beyond"));
        }
        report.lines.extend(inquiries.is_empty().then(|| plain(say!(words, "no-readings-yet"))));
        report.lines.extend(told(&findings, words, false, |own| name_of(own, &inquiries)));
        // However much else is wrong, nobody may miss a hold.
        for inquiry in &inquiries {
            let (id, zone) = (&inquiry.zone.place.zone, &inquiry.zone.record.zone);
            let is_news =
                |hold: &Hold| hold.until.is_some() || self.now.0 - hold.sprayed.0 < 14 * DAY;
            for hold in self.book.holds(id, zone, self.now).into_iter().filter(is_news) {
                let line = plain(told_hold(words, &inquiry.place(), &hold, &zone.time_zone()));
                report.lines.push(line.clone());
                findings.push(inquiry.finding(
                    if hold.until.is_some() { Urgency::Unadvised } else { Urgency::Doubt },
                    None,
                    vec![line],
                ));
            }
        }
        sort(&mut findings);
        Ok((findings, report))
    }

    pub(super) fn summed_up(
        &self,
        scope: &Scope,
        length: i64,
        findings: Vec<Finding>,
        told: &Report,
    ) -> Brief {
        let shown = findings.into_iter().filter(|own| own.urgency != Urgency::Fine).map(|own| {
            BriefFinding {
                severity: own.urgency.severity(),
                zone: own.zone,
                metric: own.metric,
                text: Vec::from_iter(own.lines.iter().map(|line| line.text.as_str())).join(" "),
                sources: own.lines.into_iter().flat_map(|line| line.sources).collect(),
            }
        });
        let reply = report::answer(told);
        Brief {
            language: self.inquiries(scope).0.tongue(),
            from: Time(self.now.0 - length),
            to: self.now,
            speech: speech(&reply.answer),
            text: reply.answer,
            findings: shown.collect(),
            sources: reply.sources,
            degraded: vec![],
        }
    }
}

pub async fn brief<S: SeriesSource>(
    mut survey: Survey<'_, S>,
    scope: &Scope,
) -> Result<Brief, S::Error> {
    let (findings, told) = survey.digest(scope, DAY).await?;
    Ok(survey.summed_up(scope, DAY, findings, &told))
}

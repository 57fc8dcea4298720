//! The weekly report: its findings, and each zone's figures beside those of the week before.

use std::ops::Range;

use jiff::ToSpan;
use smartfarm_language::say;
use smartfarm_schemas::advice::{Advisory, Report};
use smartfarm_schemas::brief::{DaySpread, MetricWeek, Scope, Spread, WeeklyReport, ZoneWeek};
use smartfarm_schemas::log::Metric;
use smartfarm_schemas::time::{DAY, Time};
use smartfarm_sensors::SeriesSource;

use super::brief::Survey;
use super::figures::Inquiry;
use super::findings::Finding;

const WEEK: i64 = 7 * DAY;

pub async fn weekly_report<S: SeriesSource>(
    mut survey: Survey<'_, S>,
    scope: &Scope,
) -> Result<WeeklyReport, S::Error> {
    let (findings, told, zones) = survey.week(scope).await?;
    let (words, inquiries) = survey.inquiries(scope);
    let settings = inquiries.first().map(|own| own.zone.record.zone.clone()).unwrap_or_default();
    let period = words.window(&(survey.now.0 - WEEK..survey.now.0), &settings);
    Ok(WeeklyReport { brief: survey.summed_up(scope, WEEK, findings, &told), period, zones })
}

impl<S: SeriesSource> Survey<'_, S> {
    pub(super) async fn week(
        &mut self,
        scope: &Scope,
    ) -> Result<(Vec<Finding>, Report, Vec<ZoneWeek>), S::Error> {
        let ((findings, mut report), mut zones) = (self.digest(scope, WEEK).await?, Vec::new());
        for inquiry in self.inquiries(scope).1 {
            let (week, words) = (inquiry.week(self.advisories).await?, inquiry.words);
            let value = |value| words.value(Metric::AirTemperature.as_str(), value);
            let air = week.of(Metric::AirTemperature.as_str());
            if let Some(MetricWeek { this_week: Some(now), week_before, .. }) = air {
                let before = week_before
                    .map(|own| say!(words, "week-before", mean = value(own.mean)))
                    .unwrap_or_default();
                let [low, high, mean] = [now.min, now.max, now.mean].map(value);
                report.say(say!(words, "week-of-zone", place = week.name, low, high, mean, before));
            }
            zones.push(week);
        }
        Ok((findings, report, zones))
    }
}

impl<S: SeriesSource> Inquiry<'_, S> {
    async fn spread(&self, metric: &str, range: Range<i64>) -> Result<Option<Spread>, S::Error> {
        let figures = self.zone.figures(metric, range).await?.0;
        Ok(figures.min.zip(figures.mean).zip(figures.max).map(|((min, mean), max)| Spread {
            min,
            mean,
            max,
        }))
    }

    async fn week(&self, advisories: &[Advisory]) -> Result<ZoneWeek, S::Error> {
        let (end, clock) = (self.now.0 + 1, self.zone.record.zone.time_zone());
        let weeks = [end - WEEK..end, end - 2 * WEEK..end - WEEK];
        let today = self.now.local(&clock).date();
        let date = |back: i64| today.saturating_sub(back.days());
        let start =
            |back| clock.to_timestamp(date(back).into()).map_or(end, |time| time.as_millisecond());
        let mut metrics = Vec::new();
        for metric in Metric::ALL.map(Metric::as_str) {
            let (this_week, week_before) = (
                self.spread(metric, weeks[0].clone()).await?,
                self.spread(metric, weeks[1].clone()).await?,
            );
            if this_week.or(week_before).is_none() {
                continue;
            }
            let mut days = Vec::new();
            for back in (0..14).rev() {
                let spread = self.spread(metric, start(back)..end.min(start(back - 1))).await?;
                days.extend(spread.map(|spread| DaySpread {
                    date: date(back).to_string(),
                    start: Time(start(back)),
                    spread,
                }));
            }
            metrics.push(MetricWeek { metric: metric.into(), this_week, week_before, days });
        }
        let zone = self.zone.place.zone.clone();
        let count = |week: Range<i64>| {
            advisories.iter().filter(|one| one.zone == zone && week.contains(&one.since.0)).count()
        };
        Ok(ZoneWeek { advisories: weeks.map(count), name: self.place(), metrics, zone })
    }
}

//! The latest value of a metric, and how long it has been beyond a limit.

use std::ops::Range;

use smartfarm_advice::held_back;
use smartfarm_language::say;
use smartfarm_schemas::advice::{Advisory, Line, Report};
use smartfarm_schemas::readings::Flag;
use smartfarm_schemas::time::{DAY, Time};
use smartfarm_schemas::zones::LatestReading;
use smartfarm_sensors::series::{CLOCK_SLACK, FRESH_FOR, Sample, run_start};
use smartfarm_sensors::{SeriesSource, Words, ZoneView};

use super::Aim;
use super::findings::{Finding, Urgency, told_advisory};

/// How far back an unbroken run is followed.
const LONGEST_RUN: i64 = 7 * DAY;

/// One question, as it is put to one zone.
pub struct Inquiry<'a, S> {
    pub zone: &'a ZoneView<S>,
    pub words: Words,
    pub now: Time,
}

impl<S: SeriesSource> Inquiry<'_, S> {
    pub fn place(&self) -> String {
        self.words.zone(&self.zone.place.zone, &self.zone.record.zone)
    }

    pub fn finding(&self, urgency: Urgency, metric: Option<&str>, lines: Vec<Line>) -> Finding {
        let (zone, metric) = (self.zone.place.zone.clone(), metric.map(str::to_owned));
        Finding { urgency, gravity: 0.0, zone, metric, beyond: None, lines }
    }

    pub fn told_advisory(&self, advisory: &Advisory) -> String {
        told_advisory(self.words, advisory, &self.zone.record.zone.time_zone())
    }

    pub fn subject(&self, metric: &str) -> String {
        let sources = self.zone.sources(metric);
        self.words.subject(
            &self.place(),
            sources.iter().map(|series| series.probe.device.as_str()),
            metric,
        )
    }

    /// The probes that have spoken lately, or else the last that did. Those that are flagged only if all are.
    pub async fn current(&self, metric: &str) -> Result<Vec<LatestReading>, S::Error> {
        let mut all = self.zone.latest(metric).await?;
        let newest = all.iter().map(|latest| latest.point.time).max().unwrap_or_default();
        all.retain(|latest| latest.point.time == newest || !self.is_stale(latest));
        if all.iter().any(|latest| latest.point.flag.is_none()) {
            all.retain(|latest| latest.point.flag.is_none());
        }
        Ok(all)
    }

    pub fn is_stale(&self, latest: &LatestReading) -> bool {
        self.now.0 - latest.point.time.0 > FRESH_FOR
    }

    pub async fn cite(
        &self,
        metric: &str,
        range: Range<i64>,
        report: &mut Report,
    ) -> Result<(), S::Error> {
        report.readings.push(self.zone.figures(metric, range).await?.0);
        Ok(())
    }

    pub async fn latest(&self, metric: &str, report: &mut Report) -> Result<String, S::Error> {
        let (words, subject, all) = (self.words, self.subject(metric), self.current(metric).await?);
        let times = || all.iter().map(|latest| latest.point.time.0);
        let (Some(first), Some(oldest), Some(newest)) = (all.first(), times().min(), times().max())
        else {
            let (place, name) = (self.place(), words.metric(metric));
            let mut held = self.zone.record.held_series();
            if let Some((series, doubt)) = held.find(|(series, _)| series.probe.metric == metric) {
                return Ok(held_back(words, &place, &series.probe, doubt));
            }
            return Ok(say!(words, "no-such-readings", name, place));
        };
        self.cite(metric, oldest..newest + 1, report).await?;
        let [low, high] = [f64::min, f64::max].map(|pick| {
            words.value(
                metric,
                all.iter().map(|latest| latest.point.value).fold(first.point.value, pick),
            )
        });
        let value = if low == high { low } else { say!(words, "range", from = low, to = high) };
        let (age, time) =
            (words.age(newest, self.now), words.time(newest, &self.zone.record.zone.time_zone()));
        Ok(match first.point.flag {
            _ if self.is_stale(first) => say!(words, "stale", subject, value, age, time),
            Some(Flag::Implausible) => say!(words, "implausible", subject, value, age),
            Some(Flag::Stuck) => say!(words, "stuck", subject, value, age),
            None => say!(words, "latest", subject, value, age, time),
        })
    }

    /// Since when the probe that has been there longest has been beyond a limit, and its last sample.
    pub async fn run(
        &self,
        metric: &str,
        limit: f64,
        is_above: bool,
    ) -> Result<Option<(i64, Sample)>, S::Error> {
        let tracks = self
            .zone
            .trusted_tracks(metric, self.now.0 - LONGEST_RUN..self.now.0 + CLOCK_SLACK)
            .await?;
        let run = |samples: &Vec<Sample>| {
            Some((run_start(samples, |value| is_beyond(value, limit, is_above))?, *samples.last()?))
        };
        Ok(tracks
            .iter()
            .filter_map(run)
            .filter(|(_, (last, _))| self.now.0 - last <= FRESH_FOR)
            .min_by_key(|(start, _)| *start))
    }

    pub async fn run_beyond(
        &self,
        metric: &str,
        limit: f64,
        is_above: bool,
        report: &mut Report,
    ) -> Result<String, S::Error> {
        let Some((start, last)) = self.run(metric, limit, is_above).await? else {
            let aim = Aim::TimeBeyond { limit, is_above };
            return self.over(metric, &aim, self.now.0 - DAY..self.now.0 + 1, report).await;
        };
        self.told_run(metric, (limit, is_above), start, last, report).await
    }

    pub async fn told_run(
        &self,
        metric: &str,
        limit: (f64, bool),
        start: i64,
        (time, value): Sample,
        report: &mut Report,
    ) -> Result<String, S::Error> {
        self.cite(metric, start..time + 1, report).await?;
        let beyond = self.words.beyond(&self.subject(metric), metric, limit, time - start);
        Ok(format!(
            "{beyond} ({}, {}).",
            self.words.value(metric, value),
            self.words.age(time, self.now)
        ))
    }
}

pub fn is_beyond(value: f64, limit: f64, is_above: bool) -> bool {
    if is_above { value > limit } else { value < limit }
}

//! Reads one zone's series by metric, those that are derived from others too.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use async_trait::async_trait;
use futures::future::try_join_all;
use smartfarm_schemas::ids::Place;
use smartfarm_schemas::log::Period;
use smartfarm_schemas::readings::{Figures, ShownPoint};
use smartfarm_schemas::time::{DAY, HOUR, Time};
use smartfarm_schemas::zones::{Doubt, LatestReading, Probe, Series, ZoneRecord};

use crate::series::{
    AIR_SETPOINT, CLOCK_SLACK, Daylight, Heard, Hours, LIGHT_METRICS, Point, ProbeSamples,
    SETPOINTS, STUCK_AFTER, Sample, Summary, daily_light_integrals, dew_point, flags,
    growing_degree_days, is_daily, paired, setpoints_of, standard, trusted, vpd,
};

pub const READS_AT_ONCE: usize = 16;

/// Where the points of a zone's series are kept. Each comes in order of time, flagged ones too.
#[async_trait]
pub trait SeriesSource: Send + Sync {
    type Error: Send;

    async fn samples(
        &self,
        place: &Place,
        series: &Series,
        range: Range<i64>,
    ) -> Result<Vec<Sample>, Self::Error>;

    /// Each with its day.
    async fn points(
        &self,
        place: &Place,
        series: &Series,
        range: Range<i64>,
    ) -> Result<Vec<(i64, Point)>, Self::Error>;

    async fn summary(
        &self,
        place: &Place,
        series: &Series,
        range: Range<i64>,
    ) -> Result<Summary, Self::Error>;

    /// The roll-ups of expired readings, with the range's ends taken back to the full hour.
    async fn hours(
        &self,
        place: &Place,
        series: &Series,
        range: Range<i64>,
    ) -> Result<Hours, Self::Error>;
}

/// As it is, and not as something to derive it from.
fn holds(series: &Series, metric: &str) -> bool {
    series.probe.metric == metric || SETPOINTS.contains(&metric)
}

pub struct ZoneView<S> {
    pub series: Arc<S>,
    pub place: Place,
    pub record: Arc<ZoneRecord>,
}

impl<S: SeriesSource> ZoneView<S> {
    fn measuring(&self, metric: &str) -> Vec<&Series> {
        self.record.shown_series().filter(|series| series.probe.metric == metric).collect()
    }

    /// The series that hold a metric, or else those that it is derived from.
    pub fn sources(&self, metric: &str) -> Vec<&Series> {
        let from: &[&str] = match metric {
            "vpd" | "dew_point" => &["relative_humidity"],
            "growing_degree_days" => &["air_temperature"],
            "daily_light_integral" => &["ppfd", "solar_radiation", "illuminance"],
            _ => &[],
        };
        let mut sources = self.measuring(metric);
        if SETPOINTS.contains(&metric) {
            sources.extend(setpoints_of(metric, self.measuring(AIR_SETPOINT), |own| &own.probe));
        }
        let others = from.iter().map(|metric| self.measuring(metric)).find(|own| !own.is_empty());
        // Last year's log with a column of VPD must not hide the one that today's readings give.
        if !sources.iter().any(|series| series.is_live) {
            let is_needed = |series: &&Series| sources.is_empty() || series.is_live;
            let derived: Vec<_> = others.into_iter().flatten().filter(is_needed).collect();
            sources.extend(derived);
        }
        sources
    }

    /// One track for each probe, flagged values too.
    pub async fn tracks(
        &self,
        metric: &str,
        range: Range<i64>,
    ) -> Result<Vec<(Probe, Vec<Sample>)>, S::Error> {
        try_join_all(
            self.sources(metric)
                .into_iter()
                .map(|series| self.track(metric, series, range.clone()))
                .collect::<Vec<_>>(),
        )
        .await
    }

    /// As `tracks`, with no value that is flagged.
    pub async fn trusted_tracks(
        &self,
        metric: &str,
        range: Range<i64>,
    ) -> Result<Vec<Vec<Sample>>, S::Error> {
        Ok(self.trusted_probes(&[metric], range).await?.into_iter().map(|(_, own)| own).collect())
    }

    /// As `trusted_tracks`, for several metrics and with the probes.
    pub async fn trusted_probes(
        &self,
        metrics: &[&str],
        range: Range<i64>,
    ) -> Result<Vec<ProbeSamples>, S::Error> {
        let mut all = Vec::new();
        for metric in BTreeSet::from_iter(metrics) {
            for (probe, samples) in
                self.tracks(metric, range.start - 2 * STUCK_AFTER..range.end).await?
            {
                let mut samples = trusted(metric, &samples);
                samples.retain(|(time, _)| range.contains(time));
                all.push((probe, samples));
            }
        }
        Ok(all)
    }

    /// Day and night over a range, by the zone's best light probe where it has one.
    pub async fn daylight(&self, range: Range<i64>) -> Result<Daylight, S::Error> {
        let by_sun = Daylight::of(&self.record.zone);
        let probes = LIGHT_METRICS.iter().flat_map(|(metric, dawn)| {
            self.measuring(metric).into_iter().map(move |series| (series, *dawn))
        });
        let recent = probes.filter(|(series, _)| series.last_day >= range.start / DAY - 1);
        let Some((series, dawn)) = recent.min_by_key(|(series, _)| !series.is_live) else {
            return Ok(by_sun);
        };
        let samples =
            self.series.samples(&self.place, series, range.start - DAY..range.end).await?;
        Ok(by_sun.with_light(&trusted(&series.probe.metric, &samples), dawn))
    }

    pub async fn period_at(&self, Time(time): Time) -> Result<Period, S::Error> {
        Ok(self.daylight(time..time + 1).await?.period(time))
    }

    /// What each of a metric's probes said live in its own last days, and for `longer` before them.
    pub async fn heard(
        &self,
        metric: &str,
        longer: i64,
        now: Time,
    ) -> Result<Vec<(Probe, Heard)>, S::Error> {
        let mut live = self.sources(metric);
        let is_gone = |series: &Series| {
            series.last_day < now.0 / DAY - 1 && self.record.zone.has_retired(&series.probe.device)
        };
        live.retain(|series| series.is_live && !is_gone(series));
        let mut all = Vec::new();
        for some in live.chunks(READS_AT_ONCE) {
            let reads = some.iter().map(|series| self.heard_from(metric, series, longer, now));
            all.extend(try_join_all(reads.collect::<Vec<_>>()).await?);
        }
        Ok(all)
    }

    /// As `heard`, for those that are held back because they may count in °F.
    pub async fn thermometers_in_doubt(&self, now: Time) -> Result<Vec<(Probe, Heard)>, S::Error> {
        let held = self.record.held_series().filter(|(series, doubt)| {
            series.is_live
                && *doubt == Doubt::Fahrenheit
                && series.probe.metric == "air_temperature"
        });
        let reads = held.map(|(series, _)| self.heard_from(&series.probe.metric, series, 0, now));
        try_join_all(Vec::from_iter(reads)).await
    }

    async fn heard_from(
        &self,
        metric: &str,
        series: &Series,
        longer: i64,
        now: Time,
    ) -> Result<(Probe, Heard), S::Error> {
        let end = (now.0 + CLOCK_SLACK).min((series.last_day + 1) * DAY);
        let range = end - 2 * DAY - longer..end;
        let own = Heard::of(&self.series.points(&self.place, series, range.clone()).await?, now.0);
        if holds(series, metric) {
            return Ok((series.probe.clone(), own));
        }
        let air = match self.thermometer_beside(&series.probe) {
            Some(air) => {
                Heard::of(&self.series.points(&self.place, air, range).await?, now.0).samples
            }
            None => vec![],
        };
        let samples = paired(
            &trusted("air_temperature", &air),
            &trusted(&series.probe.metric, &own.samples),
            if metric == "vpd" { vpd } else { dew_point },
        );
        Ok((Probe { metric: metric.to_owned(), ..series.probe.clone() }, Heard { samples, ..own }))
    }

    async fn track(
        &self,
        metric: &str,
        series: &Series,
        range: Range<i64>,
    ) -> Result<(Probe, Vec<Sample>), S::Error> {
        if holds(series, metric) {
            return Ok((
                series.probe.clone(),
                self.series.samples(&self.place, series, range).await?,
            ));
        }
        let (from, clock) = (series.probe.metric.as_str(), self.record.zone.time_zone());
        let read = async |series: &Series| {
            let samples = self
                .series
                .samples(&self.place, series, range.start - DAY - HOUR..range.end)
                .await?;
            Ok::<_, S::Error>(trusted(&series.probe.metric, &samples))
        };
        let mut samples = read(series).await?;
        if let Some(horizon) =
            Some(self.record.expiry.horizon()).filter(|own| *own > 0 && is_daily(metric))
        {
            // What is left of the day on which they expired would pass for a whole one.
            let cut_day = Time(horizon - 1).local(&clock).date();
            samples.drain(
                ..samples.partition_point(|(time, _)| Time(*time).local(&clock).date() <= cut_day),
            );
        }
        let mut derived = match metric {
            "growing_degree_days" => growing_degree_days(&samples, &clock),
            "daily_light_integral" => daily_light_integrals(from, &samples, &clock),
            _ => match self.thermometer_beside(&series.probe) {
                Some(thermometer) => paired(
                    &read(thermometer).await?,
                    &samples,
                    if metric == "vpd" { vpd } else { dew_point },
                ),
                None => vec![],
            },
        };
        derived.retain(|(time, _)| range.contains(time));
        let unit = standard(metric).map(|standard| standard.unit.to_owned());
        Ok((Probe { metric: metric.to_owned(), unit, ..series.probe.clone() }, derived))
    }

    /// Best on the same device and with the same number, as "Temp 2" is beside "RH 2".
    fn thermometer_beside(&self, hygrometer: &Probe) -> Option<&Series> {
        let digits = |probe: &Probe| probe.column.replace(|c: char| !c.is_ascii_digit(), "");
        self.measuring("air_temperature").into_iter().min_by_key(|series| {
            (
                series.probe.device != hygrometer.device,
                !series.is_live,
                digits(&series.probe) != digits(hygrometer),
                &series.probe,
            )
        })
    }

    pub fn unit_of(&self, metric: &str) -> Option<String> {
        let of_column = || self.sources(metric).first()?.probe.unit.clone();
        standard(metric).map(|own| own.unit.to_owned()).or_else(of_column)
    }

    /// Whether it has roll-ups, as a metric that is derived from others has not.
    pub(crate) fn is_stored(&self, metric: &str) -> bool {
        self.sources(metric).iter().all(|series| holds(series, metric))
    }

    /// The part of a range whose readings have expired, and the rest.
    pub fn split_at_horizon(&self, range: Range<i64>) -> [Range<i64>; 2] {
        let horizon = Some(self.record.expiry.horizon()).filter(|own| *own > 0);
        let at = horizon.map_or(range.start, |own| own.min(range.end).max(range.start));
        [range.start..at, at..range.end]
    }

    /// For each of `tracks`' probes, each hour's mean where the readings have expired.
    pub async fn expired_means(
        &self,
        metric: &str,
        range: Range<i64>,
    ) -> Result<Vec<Vec<Sample>>, S::Error> {
        let ([expired, _], mut all) = (self.split_at_horizon(range), Vec::new());
        for series in self.sources(metric) {
            let range = if holds(series, metric) { expired.clone() } else { 0..0 };
            let hours = self.series.hours(&self.place, series, range).await?.0.into_iter();
            all.push(hours.filter_map(|(start, own)| Some((start, own.mean()?))).collect());
        }
        Ok(all)
    }

    /// Over all of a metric's probes.
    pub async fn figures(
        &self,
        metric: &str,
        range: Range<i64>,
    ) -> Result<(Figures, Summary), S::Error> {
        let ([_, kept], sources) = (self.split_at_horizon(range.clone()), self.sources(metric));
        let range = if self.is_stored(metric) { range } else { kept };
        let summaries = try_join_all(
            sources
                .iter()
                .map(|series| self.summary(metric, series, range.clone()))
                .collect::<Vec<_>>(),
        )
        .await?;
        let heard = sources
            .iter()
            .zip(&summaries)
            .filter(|(_, summary)| summary.count + summary.flagged > 0);
        let devices: BTreeSet<String> =
            heard.map(|(series, _)| series.probe.device.clone()).collect();
        let summary = summaries.into_iter().fold(Summary::default(), Summary::and);
        let figures = Figures {
            zone: self.place.zone.clone(),
            metric: metric.to_owned(),
            unit: self.unit_of(metric),
            from: Time(range.start),
            to: Time(range.end - 1),
            count: summary.count,
            flagged: summary.flagged,
            min: summary.min.map(|(_, value)| value),
            max: summary.max.map(|(_, value)| value),
            mean: summary.mean(),
            last: summary.last.map(Time),
            devices: devices.into_iter().collect(),
        };
        Ok((figures, summary))
    }

    async fn summary(
        &self,
        metric: &str,
        series: &Series,
        range: Range<i64>,
    ) -> Result<Summary, S::Error> {
        if holds(series, metric) {
            let [expired, kept] = self.split_at_horizon(range);
            let hours = self.series.hours(&self.place, series, expired).await?.0.into_values();
            return Ok(
                hours.fold(self.series.summary(&self.place, series, kept).await?, Summary::and)
            );
        }
        Ok(Summary::of(metric, self.track(metric, series, range).await?.1))
    }

    /// Each probe's last value, however old.
    pub async fn latest(&self, metric: &str) -> Result<Vec<LatestReading>, S::Error> {
        let of = |series| self.latest_of(metric, series);
        Ok(try_join_all(self.sources(metric).into_iter().map(of).collect::<Vec<_>>())
            .await?
            .into_iter()
            .flatten()
            .collect())
    }

    pub async fn latest_of(
        &self,
        metric: &str,
        series: &Series,
    ) -> Result<Option<LatestReading>, S::Error> {
        let (due, end) = (Time::now().0 + CLOCK_SLACK, (series.last_day + 1) * DAY);
        // Far enough back to tell a stuck probe.
        let first_day = series.last_day.min(due / DAY) - 1;
        let (probe, mut samples) = self.track(metric, series, first_day * DAY..end).await?;
        // Its last days may hold only echoes of readings that are dated long ago.
        if samples.is_empty()
            && let Some(last) =
                self.series.summary(&self.place, series, series.first_day * DAY..end).await?.last
        {
            samples = self.track(metric, series, last - DAY..last + 1).await?.1;
        }
        // What is dated ahead is the latest only where there is nothing else.
        samples.truncate(samples.partition_point(|(time, _)| *time <= due).max(1));
        let flag = flags(metric, &samples).pop().flatten();
        Ok(samples.last().map(|(time, value)| LatestReading {
            probe,
            point: ShownPoint { time: Time(*time), value: *value, flag },
        }))
    }
}

//! Works out a typed query for one zone, metric and window.

use std::ops::Range;

use futures::future::try_join_all;
use jiff::ToSpan;
use jiff::tz::TimeZone;
use smartfarm_schemas::log::Period;
use smartfarm_schemas::query::{Grouping, SUMS, SeriesQuery};
use smartfarm_schemas::results::{Aggregate, Cell, QueryResult, Window};
use smartfarm_schemas::time::{HOUR, Time};

use crate::series::{Daylight, Sample, Summary, is_daily, lifetime};
use crate::{SeriesSource, ZoneView};

/// The window, cut where the zone's days, weeks or months begin.
fn groups(window: Window, by: Grouping, clock: &TimeZone) -> Vec<Range<i64>> {
    let (mut all, mut start) = (Vec::new(), window.from.0);
    while start < window.to.0 {
        let date = Time(start).local(clock).date();
        let next = match by {
            Grouping::Day => date.saturating_add(1.day()),
            Grouping::Week => {
                date.saturating_add((7 - date.weekday().to_monday_zero_offset()).days())
            }
            Grouping::Month => date.last_of_month().saturating_add(1.day()),
        };
        let end = Time::at(next.into(), clock).map(|own| own.0).filter(|end| *end > start);
        let end = end.map_or(window.to.0, |end| end.min(window.to.0));
        all.push(std::mem::replace(&mut start, end)..end);
    }
    all
}

fn cell(range: &Range<i64>, summary: &Summary, aggregate: Aggregate) -> Cell {
    let extreme = match aggregate {
        Aggregate::Min => summary.min,
        Aggregate::Max => summary.max,
        _ => None,
    };
    Cell {
        window: Window { from: Time(range.start), to: Time(range.end) },
        value: extreme.map(|(_, value)| value).or(summary.mean()),
        time: extreme.map(|(time, _)| Time(time)),
        count: summary.count,
        flagged: summary.flagged,
        min: summary.min.map(|(_, value)| value),
        mean: summary.mean(),
        max: summary.max.map(|(_, value)| value),
        last: summary.last.map(Time),
        covered_hours: None,
    }
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (count, sum) = values.fold((0.0, 0.0), |(count, sum), value| (count + 1.0, sum + value));
    (count > 0.0).then(|| sum / count)
}

/// A metric's readings, for what the daily summaries cannot tell.
struct Loaded<'a> {
    query: &'a SeriesQuery,
    metric: &'a str,
    /// Each with the longest gap that is no outage.
    tracks: Vec<(Vec<Sample>, i64)>,
    daylight: Daylight,
}

impl Loaded<'_> {
    fn is_in(&self, period: Option<Period>, time: i64) -> bool {
        period.is_none_or(|own| own == self.daylight.period(time))
    }

    fn summary(&self, range: &Range<i64>, period: Option<Period>) -> Summary {
        let own = self.tracks.iter().flat_map(|(samples, _)| within(samples, range, 0));
        Summary::of(self.metric, own.copied().filter(|(time, _)| self.is_in(period, *time)))
    }

    /// For each probe that has readings: the sum of `term` over its steps, and the hours that those cover.
    fn integrals(&self, range: &Range<i64>, term: impl Fn(f64, f64) -> f64) -> Vec<(f64, f64)> {
        let integral = |(samples, longest_gap): &(Vec<Sample>, i64)| {
            let steps = within(samples, range, 1)
                .windows(2)
                .filter(|pair| pair[1].0 - pair[0].0 <= *longest_gap);
            steps.fold((0.0, 0.0), |(sum, covered), pair| {
                let hours = (pair[1].0.min(range.end) - pair[0].0) as f64 / HOUR as f64;
                let counts = self.is_in(self.query.period, pair[0].0);
                (
                    sum + if counts { hours * term(pair[0].1, pair[1].1) } else { 0.0 },
                    covered + hours,
                )
            })
        };
        self.tracks.iter().map(integral).filter(|(_, covered)| *covered > 0.0).collect()
    }

    fn cell(&self, range: &Range<i64>) -> Cell {
        let SeriesQuery { aggregate, period, min, max, .. } = *self.query;
        let own = cell(range, &self.summary(range, period), aggregate);
        let best = |all: Vec<(f64, f64)>, by: fn(&(f64, f64)) -> f64| {
            let found = all.into_iter().max_by(|a, b| by(a).total_cmp(&by(b)));
            (found.map(|own| own.0), found.map(|own| own.1))
        };
        let (value, covered_hours) = match aggregate {
            Aggregate::Mean | Aggregate::Min | Aggregate::Max => return own,
            // The probe that was there longest counts, as it does for a rule.
            Aggregate::HoursWithin | Aggregate::HoursOutside => {
                let is_within = |value| {
                    min.is_none_or(|min| value >= min) && max.is_none_or(|max| value <= max)
                };
                let counts =
                    |value, _| f64::from(is_within(value) == (aggregate == Aggregate::HoursWithin));
                best(self.integrals(range, counts), |own| own.0)
            }
            Aggregate::Sum if is_daily(self.metric) => {
                let days = |(samples, _): &(Vec<Sample>, i64)| {
                    let own = within(samples, range, 0);
                    (own.iter().map(|(_, value)| value).sum(), 24.0 * own.len() as f64)
                };
                best(self.tracks.iter().map(days).filter(|own| own.1 > 0.0).collect(), |own| own.1)
            }
            // Watts or micromoles for an hour, as megajoules or moles. The probe with the fewest gaps counts.
            Aggregate::Sum => best(
                self.integrals(range, |a, b| (a.max(0.0) + b.max(0.0)) / 2.0 * 0.0036),
                |own| own.1,
            ),
            Aggregate::DayNightDifference => {
                let [day, night] =
                    [Period::Day, Period::Night].map(|own| self.summary(range, Some(own)).mean());
                (day.zip(night).map(|(day, night)| day - night), None)
            }
            Aggregate::DailyRange => {
                let days = groups(own.window, Grouping::Day, &self.daylight.clock).into_iter();
                let ranges = days
                    .map(|day| self.summary(&day, period))
                    .filter_map(|own| Some(own.max?.1 - own.min?.1));
                (mean(ranges), None)
            }
        };
        Cell { value, covered_hours, ..own }
    }
}

/// With so many `more` samples after the range.
fn within<'a>(samples: &'a [Sample], range: &Range<i64>, more: usize) -> &'a [Sample] {
    let at = |limit| samples.partition_point(|(time, _)| *time < limit);
    &samples[at(range.start)..samples.len().min(at(range.end) + more).max(at(range.start))]
}

impl<S: SeriesSource> ZoneView<S> {
    /// The query's own zones, metrics and windows are not looked at.
    pub async fn evaluate(
        &self,
        query: &SeriesQuery,
        metric: &str,
        window: Window,
    ) -> Result<QueryResult, S::Error> {
        let (aggregate, asked) = (query.aggregate, window.from.0..window.to.0);
        let is_rolled_up = query.period.is_none()
            && matches!(aggregate, Aggregate::Mean | Aggregate::Min | Aggregate::Max);
        let ([expired, kept], is_stored) =
            (self.split_at_horizon(asked.clone()), self.is_stored(metric));
        let is_cut = !(expired.is_empty() || (is_rolled_up && is_stored));
        let whole = if is_cut { kept } else { asked };
        let window = Window { from: Time(whole.start), ..window };
        let mut ranges = query
            .group_by
            .map(|by| groups(window, by, &self.record.zone.time_zone()))
            .unwrap_or_default();
        ranges.push(whole.clone());
        let mut groups = Vec::new();
        if is_rolled_up && (is_stored || ranges.len() == 1) {
            for some in ranges.chunks(crate::READS_AT_ONCE) {
                let summaries = try_join_all(Vec::from_iter(
                    some.iter().map(|range| self.figures(metric, range.clone())),
                ))
                .await?;
                groups.extend(
                    some.iter()
                        .zip(summaries)
                        .map(|(range, (_, summary))| cell(range, &summary, aggregate)),
                );
            }
        } else {
            // A reading holds until the next, which may come after the window.
            let tracks = self
                .trusted_tracks(
                    metric,
                    whole.start..whole.end + if is_daily(metric) { 0 } else { 3 * HOUR },
                )
                .await?;
            let daylight =
                match query.period.is_some() || aggregate == Aggregate::DayNightDifference {
                    true => self.daylight(whole).await?,
                    false => Daylight::of(&self.record.zone),
                };
            let tracks = tracks
                .into_iter()
                .map(|own| (lifetime(&own), own))
                .map(|(gap, own)| (own, gap))
                .collect();
            let loaded = Loaded { query, metric, tracks, daylight };
            groups.extend(ranges.iter().map(|range| loaded.cell(range)));
        }
        let unit = match aggregate {
            Aggregate::HoursWithin | Aggregate::HoursOutside => Some("h".to_owned()),
            Aggregate::Sum => {
                SUMS.iter().find(|(own, _)| *own == metric).map(|(_, unit)| unit.to_string())
            }
            _ => self.unit_of(metric),
        };
        let (zone, whole) =
            (self.place.zone.clone(), groups.pop().expect("the whole window is the last range"));
        let (metric, expired_before) =
            (metric.to_owned(), is_cut.then(|| Time(self.record.expiry.horizon())));
        Ok(QueryResult { zone, metric, aggregate, unit, whole, groups, expired_before })
    }
}

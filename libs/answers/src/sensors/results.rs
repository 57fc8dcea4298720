//! A question about figures as a typed query, and that query's results in words.

use std::collections::BTreeSet;
use std::ops::Range;

use futures::future::try_join_all;
use smartfarm_journal::amount;
use smartfarm_language::say;
use smartfarm_schemas::advice::Report;
use smartfarm_schemas::log::Period;
use smartfarm_schemas::query::{Grouping, SeriesQuery};
use smartfarm_schemas::readings::Figures;
use smartfarm_schemas::results::{self, Aggregate, Cell, QueryResult};
use smartfarm_schemas::time::{DAY, HOUR, Time};
use smartfarm_sensors::series::{FRESH_FOR, is_daily};
use smartfarm_sensors::{SeriesSource, Words};

use super::figures::Inquiry;
use super::findings::plain;
use super::{Aim, SensorQuestion, Window};

/// A longer table is no answer.
const MOST_ROWS: i64 = 62;

/// Without its zones and windows, which differ from zone to zone.
fn query_of(asked: &SensorQuestion) -> SeriesQuery {
    let (aggregate, min, max) = match asked.aim {
        Aim::Highest => (Aggregate::Max, None, None),
        Aim::Lowest => (Aggregate::Min, None, None),
        Aim::Sum => (Aggregate::Sum, None, None),
        Aim::DayNightDifference => (Aggregate::DayNightDifference, None, None),
        Aim::DailyRange => (Aggregate::DailyRange, None, None),
        Aim::TimeInRange { min, max, is_within: true } => {
            (Aggregate::HoursWithin, Some(min), Some(max))
        }
        Aim::TimeInRange { min, max, .. } => (Aggregate::HoursOutside, Some(min), Some(max)),
        Aim::TimeBeyond { limit, is_above } => {
            let aggregate =
                if asked.is_inclusive { Aggregate::HoursWithin } else { Aggregate::HoursOutside };
            let is_min = is_above == asked.is_inclusive;
            (aggregate, is_min.then_some(limit), (!is_min).then_some(limit))
        }
        _ => (Aggregate::Mean, None, None),
    };
    let period = asked.period.filter(|_| {
        aggregate != Aggregate::DayNightDifference
            && !matches!(&asked.windows[..], [only] if only.is_one_night())
    });
    let metrics = asked.metrics.iter().map(|own| own.to_string()).collect();
    SeriesQuery {
        metrics,
        aggregate,
        min,
        max,
        period,
        group_by: asked.group_by,
        ..Default::default()
    }
}

/// Those that it names, or else the one that it must mean. None for how things are now.
fn windows_of(asked: &SensorQuestion) -> Vec<Window> {
    let is_plain = matches!(asked.aim, Aim::Figures | Aim::TimeBeyond { .. })
        && asked.period.is_none()
        && asked.group_by.is_none();
    match asked.windows[..] {
        [] | [Window::Now] if asked.metrics == ["growing_degree_days"] => {
            vec![Window::SincePlanting]
        }
        [] | [Window::Now]
            if is_plain
                || asked.metrics.iter().all(|own| own.ends_with("setpoint"))
                    && asked.group_by.is_none()
                    && asked.aim == Aim::Figures =>
        {
            vec![]
        }
        [] | [Window::Now] if asked.aim == Aim::Sum => vec![Window::Today],
        [] | [Window::Now] => {
            vec![Window::Past(asked.group_by.map_or(DAY, |by| [7, 28, 365][by as usize] * DAY))]
        }
        _ if asked.metrics.iter().all(|own| is_daily(own)) => {
            let whole = |own: &Window| {
                if *own == Window::Now { Window::Today } else { own.in_whole_days() }
            };
            asked.windows.iter().map(whole).collect()
        }
        _ => asked
            .windows
            .iter()
            .map(|own| if *own == Window::Now { Window::Past(HOUR) } else { own.clone() })
            .collect(),
    }
}

fn value_of(words: Words, result: &QueryResult, value: f64) -> String {
    match result.aggregate {
        Aggregate::HoursWithin | Aggregate::HoursOutside => {
            words.exact_hours((value * HOUR as f64) as i64)
        }
        Aggregate::Sum => {
            amount((value * 10.0).round() / 10.0, result.unit.as_deref().unwrap_or_default())
        }
        _ => words.value(&result.metric, value),
    }
}

/// Answers a question that `wants_figures`, whole or not at all.
pub async fn figures<S: SeriesSource>(
    asked: &SensorQuestion,
    inquiries: &[Inquiry<'_, S>],
    report: &mut Report,
) -> Result<(), S::Error> {
    let (mut query, windows, words) = (query_of(asked), windows_of(asked), inquiries[0].words);
    if asked.aim == Aim::Figures && asked.metrics == ["growing_degree_days"] {
        query.aggregate = Aggregate::Sum;
    }
    let understood = understood(asked, &query, &windows, inquiries);
    report.understood_as = vec![understood.clone()];
    let cases = Vec::from_iter(
        inquiries.iter().flat_map(|own| asked.metrics.iter().map(move |metric| (own, *metric))),
    );
    let ranges = |own: &Inquiry<'_, S>| {
        Vec::from_iter(windows.iter().map(|window| window.range(own.now, &own.zone.record.zone)))
    };
    let most_days = query.group_by.map_or(i64::MAX / DAY, |by| MOST_ROWS * [1, 7, 30][by as usize]);
    let has_no_start = windows.iter().any(|own| matches!(own, Window::Until(_)));
    let unplanted = inquiries.iter().find(|own| {
        (has_no_start || windows.contains(&Window::SincePlanting))
            && own.zone.record.zone.planted_on().is_none()
    });
    report.question_back = match unplanted {
        _ if !asked.unread.is_empty() => {
            Some(say!(words, "not-understood", unread = asked.unread.join(", "), understood))
        }
        _ if has_no_start && asked.metrics != ["growing_degree_days"] => {
            Some(say!(words, "from-when"))
        }
        Some(own) => Some(say!(words, "no-planting-date", place = own.place())),
        _ if inquiries.iter().flat_map(ranges).any(|own| own.is_empty()) => {
            Some(say!(words, "no-such-day"))
        }
        _ if inquiries
            .iter()
            .flat_map(ranges)
            .any(|own| (own.end - own.start) / DAY > most_days) =>
        {
            Some(say!(words, "too-many-rows"))
        }
        _ if asked.compares && cases.len() * windows.len().max(1) < 2 => {
            Some(say!(words, "compare-with-what"))
        }
        _ => None,
    };
    if report.question_back.is_some() {
        return Ok(());
    }
    if windows.is_empty() {
        for (own, metric) in cases {
            let line = match asked.aim {
                Aim::TimeBeyond { limit, is_above } => {
                    own.run_beyond(metric, limit, is_above, report).await?
                }
                _ => own.latest(metric, report).await?,
            };
            report.say(line);
        }
        return Ok(());
    }
    let cases =
        Vec::from_iter(cases.into_iter().flat_map(|(own, metric)| {
            ranges(own).into_iter().map(move |range| (own, metric, range))
        }));
    let results = cases
        .iter()
        .map(|(own, metric, range)| own.zone.evaluate(&query, metric, window_of(range)));
    let (results, mut labelled) = (try_join_all(results).await?, Vec::new());
    for ((own, metric, range), result) in cases.iter().zip(&results) {
        let line = own.told(&asked.aim, &query, result, report).await?;
        report.say(line);
        own.table(&asked.aim, &query, result).into_iter().for_each(|row| report.say(row));
        let parts = [
            (inquiries.len() > 1).then(|| own.place()),
            (asked.metrics.len() > 1).then(|| words.metric(metric)),
            (windows.len() > 1).then(|| words.days(range, &own.zone.record.zone)),
        ];
        labelled.push((Vec::from_iter(parts.into_iter().flatten()).join(" "), result));
    }
    // A house is held against itself at other times, or else against the others in the same metric.
    let is_rival = |a: &(String, &QueryResult), b: &(String, &QueryResult)| match (
        windows.len(),
        inquiries.len(),
    ) {
        (1, 1) => a.1.unit == b.1.unit,
        (1, _) => a.1.metric == b.1.metric,
        _ => (&a.1.metric, &a.1.zone) == (&b.1.metric, &b.1.zone),
    };
    labelled.sort_by(|a, b| a.1.metric.cmp(&b.1.metric));
    let compared = labelled.chunk_by(is_rival).filter(|_| asked.compares);
    report.lines.splice(..0, compared.filter_map(|rivals| comparison(words, rivals)).map(plain));
    report.results = results;
    Ok(())
}

fn window_of(range: &Range<i64>) -> results::Window {
    results::Window { from: Time(range.start), to: Time(range.end) }
}

fn name_of(words: Words, aggregate: Aggregate) -> String {
    say!(words, "aggregate", kind = format!("{aggregate:?}"))
}

fn understood<S: SeriesSource>(
    asked: &SensorQuestion,
    query: &SeriesQuery,
    windows: &[Window],
    inquiries: &[Inquiry<'_, S>],
) -> String {
    let (first, words) = (&inquiries[0], inquiries[0].words);
    let settings = &first.zone.record.zone;
    let list = |all: &mut dyn Iterator<Item = String>| {
        Some(Vec::from_iter(all).join(", ")).filter(|own| !own.is_empty())
    };
    let parts = [
        list(&mut inquiries.iter().map(Inquiry::place)),
        list(&mut asked.metrics.iter().map(|own| words.metric(own))),
        query.period.map(|own| say!(words, "period", is_night = own == Period::Night)),
        (asked.aim != Aim::Figures && !windows.is_empty()).then(|| name_of(words, query.aggregate)),
        query
            .aggregate
            .counts_hours()
            .then(|| words.range(&query.metrics[0], query.min, query.max)),
        list(
            &mut windows.iter().map(|own| words.window(&own.range(first.now, settings), settings)),
        )
        .or(Some(say!(words, "now"))),
    ];
    Vec::from_iter(parts.into_iter().flatten()).join(" · ")
}

/// The highest and the lowest, if every one has a figure for its whole window.
fn comparison(words: Words, labelled: &[(String, &QueryResult)]) -> Option<String> {
    let figure =
        |result: &QueryResult| result.whole.value.filter(|_| result.expired_before.is_none());
    let all = labelled.iter().map(|(label, result)| Some((label, *result, figure(result)?)));
    let mut all = all.collect::<Option<Vec<_>>>()?;
    all.sort_by(|a, b| b.2.total_cmp(&a.2));
    let [(higher, result, high), .., (lower, _, low)] = all[..] else { return None };
    let (what, [difference, high, low]) = (
        name_of(words, result.aggregate),
        [high - low, high, low].map(|own| value_of(words, result, own)),
    );
    Some(say!(words, "comparison", what, higher, high, lower, low, difference))
}

impl<S: SeriesSource> Inquiry<'_, S> {
    /// One metric over one range, for a check.
    pub async fn over(
        &self,
        metric: &str,
        aim: &Aim,
        range: Range<i64>,
        report: &mut Report,
    ) -> Result<String, S::Error> {
        let query = query_of(&SensorQuestion::aiming(aim.clone()));
        let result = self.zone.evaluate(&query, metric, window_of(&range)).await?;
        self.told(aim, &query, &result, report).await
    }

    /// Says from when on the zone has its readings.
    pub fn expired(&self) -> String {
        let (horizon, settings) = (self.zone.record.expiry.horizon(), &self.zone.record.zone);
        let day = self.words.days(&(horizon..horizon + 1), settings);
        say!(self.words, "readings-expired", place = self.place(), day)
    }

    /// If the window was cut, it says that first.
    async fn told(
        &self,
        aim: &Aim,
        query: &SeriesQuery,
        result: &QueryResult,
        report: &mut Report,
    ) -> Result<String, S::Error> {
        if result.expired_before.is_none() {
            return self.told_of_window(aim, query, result, report).await;
        }
        let expired = self.expired();
        if result.whole.value.is_none() {
            return Ok(expired);
        }
        Ok(format!("{expired} {}", self.told_of_window(aim, query, result, report).await?))
    }

    async fn told_of_window(
        &self,
        aim: &Aim,
        query: &SeriesQuery,
        result: &QueryResult,
        report: &mut Report,
    ) -> Result<String, S::Error> {
        let (words, settings, metric, cell) =
            (self.words, &self.zone.record.zone, result.metric.as_str(), &result.whole);
        let range = cell.window.from.0..cell.window.to.0;
        let window = words.window(&range, settings);
        let (Some(figure), Some(Time(last))) = (cell.value, cell.last) else {
            let latest = self.latest(metric, &mut Report::default()).await?;
            return Ok(say!(words, "no-readings-then", window, latest));
        };
        report.readings.push(self.figures_of(metric, cell));
        let subject = self.subject(metric);
        let subject = query.period.map_or(subject.clone(), |own| {
            say!(words, "subject-in-period", subject, is_night = own == Period::Night)
        });
        let (value, time) = (
            value_of(words, result, figure),
            cell.time.map(|own| words.time(own.0, &settings.time_zone())).unwrap_or_default(),
        );
        let said = match (query.aggregate, aim) {
            (Aggregate::Max, _) => say!(words, "highest", subject, value, time),
            (Aggregate::Min, _) => say!(words, "lowest", subject, value, time),
            (Aggregate::Mean, Aim::Mean) => say!(words, "mean", subject, value),
            (Aggregate::Mean, _) => {
                let [low, high] =
                    [cell.min, cell.max].map(|own| words.value(metric, own.unwrap_or(figure)));
                say!(words, "spread", subject, low, high, mean = value)
            }
            (Aggregate::Sum, _) if metric == "growing_degree_days" => {
                say!(words, "degree-days", subject, value)
            }
            (Aggregate::Sum, _) => say!(words, "sum", subject, sum = value),
            (Aggregate::DayNightDifference, _) => say!(words, "day-night", subject, value),
            (Aggregate::DailyRange, _) => say!(words, "daily-range", subject, value),
            (Aggregate::HoursOutside, Aim::TimeBeyond { limit, is_above }) => {
                say!(
                    words,
                    "was-beyond",
                    subject,
                    side = Words::side(*is_above),
                    limit = words.value(metric, *limit),
                    length = value
                )
            }
            (Aggregate::HoursOutside, _) => say!(
                words,
                "was-outside",
                subject,
                range = words.range(metric, query.min, query.max),
                length = value
            ),
            (Aggregate::HoursWithin, _) => say!(
                words,
                "was-within",
                subject,
                range = words.range(metric, query.min, query.max),
                length = value
            ),
        };
        let age = words.age(last, self.now);
        let told = say!(words, "with-basis", said, window, count = cell.count, age);
        let covered = cell.covered_hours.map(|hours| (hours * HOUR as f64) as i64);
        let slack = (3 * HOUR).max((range.end - range.start) / 20);
        Ok(match covered.filter(|own| range.end - range.start - own > slack) {
            Some(covered) => format!(
                "{told} {}",
                say!(
                    words,
                    "few-readings",
                    subject = self.subject(metric),
                    length = words.length(covered)
                )
            ),
            None if range.end - last > FRESH_FOR && query.period.is_none() && !is_daily(metric) => {
                say!(words, "ends-early", told, age)
            }
            None => told,
        })
    }

    fn figures_of(&self, metric: &str, cell: &Cell) -> Figures {
        let Cell { window, count, flagged, min, max, mean, last, .. } = *cell;
        let sources = self.zone.sources(metric).into_iter();
        let heard = sources.filter(|own| {
            own.last_day >= window.from.0 / DAY && own.first_day <= window.to.0 / DAY
        });
        let devices =
            Vec::from_iter(BTreeSet::from_iter(heard.map(|own| own.probe.device.clone())));
        let (zone, unit) = (self.zone.place.zone.clone(), self.zone.unit_of(metric));
        Figures {
            zone,
            metric: metric.to_owned(),
            unit,
            from: window.from,
            to: Time(window.to.0 - 1),
            count,
            flagged,
            min,
            max,
            mean,
            last,
            devices,
        }
    }

    fn table(&self, aim: &Aim, query: &SeriesQuery, result: &QueryResult) -> Vec<String> {
        let (words, settings) = (self.words, &self.zone.record.zone);
        let row = |cell: &Cell| {
            let value =
                |own: Option<f64>| own.map_or("–".into(), |own| value_of(words, result, own));
            let figures = match (query.aggregate, aim) {
                (Aggregate::Mean, Aim::Figures) => say!(
                    words,
                    "row-of-spread",
                    low = value(cell.min),
                    high = value(cell.max),
                    mean = value(cell.mean)
                ),
                _ => value(cell.value),
            };
            format!("{}: {figures}", words.days(&(cell.window.from.0..cell.window.to.0), settings))
        };
        let is_table =
            query.group_by.is_some_and(|by| by != Grouping::Day || result.groups.len() > 1);
        result.groups.iter().filter(|_| is_table && result.whole.value.is_some()).map(row).collect()
    }
}

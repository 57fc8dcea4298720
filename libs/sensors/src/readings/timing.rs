//! Which columns make a row's time, and how they are put together.

use std::sync::LazyLock;

use regex::Regex;
use smartfarm_language::pattern;

use crate::readings::cells::number;
use crate::readings::times::{self, Written};

const DATE_PARTS: [&str; 3] = ["year yyyy 년 연도 년도", "month 월", "day 일"];
/// An hour's, a minute's and a second's names, and those that count only right after the part
/// before. Elsewhere "HR" is humidity, and "Min" a lowest value.
const CLOCK_PARTS: [(&str, &str); 3] =
    [("hour hh stunde 시", "h hr uhr"), ("minute 분", "min mn"), ("second sec 초", "")];

pub struct Words {
    pub time: Regex,
    /// It may be a time, if its cells are.
    pub timely: Regex,
    /// It is the time of day, however that is written.
    clock: Regex,
    /// "22.30", "3 PM" and "22~23", of which the first hour counts.
    loose_clock: Regex,
    half_of_day: Regex,
}

pub static WORDS: LazyLock<Words> = LazyLock::new(|| Words {
    time: pattern(
        r"^(date|time|date ?time|time ?stamp|created at|last (changed|updated)|(측정|수집|저장|관측)? ?(일시|시간|시각|날짜|일자))( |$)",
    ),
    timely: pattern(
        r"time|date|yyyymmdd|epoch|unix|\bts\b|\bat\b|zeit|datum|tijd|일시|시간|시각|날짜|일자|^$",
    ),
    clock: pattern(r"^(time|hhmm|(uhr)?zeit|tijd|(측정|관측)? ?(시간|시각)|hour( \w{2,5})?)$"),
    loose_clock: pattern(
        r"^([0-9]{1,2})(?:\.(?<minute>[0-5][0-9])| ?(?<half>[ap]\.?m\.?)| ?[~–-] ?[0-9]{1,2}시?)$",
    ),
    half_of_day: pattern(r"^([ap]\.?m\.?|오전|오후)$"),
});

/// How the time of day is written, where it has columns of its own.
#[derive(Clone, Copy, Default, PartialEq)]
enum Form {
    #[default]
    Plain,
    /// As 2330.
    Packed,
    /// As a part of a day.
    Fraction,
    Loose,
}

#[derive(Default)]
pub struct Timing {
    /// In reading order.
    pub columns: Vec<usize>,
    /// Where a logger writes its probes side by side, the columns of the later ones' times.
    pub repeats: Vec<usize>,
    form: Form,
}

/// A table's first rows, and its headers as `spaced` gives them.
struct Sample<'a> {
    headers: &'a [String],
    rows: &'a [Vec<String>],
}

impl Sample<'_> {
    fn cells(&self, column: usize) -> impl Iterator<Item = &str> {
        self.rows.iter().filter_map(move |row| Some(row.get(column)?.as_str()))
    }

    fn mostly(&self, column: usize, is_so: impl Fn(&str) -> bool) -> bool {
        2 * self.cells(column).filter(|cell| is_so(cell)).count() > self.rows.len()
    }

    fn find(&self, is_it: impl Fn(usize) -> bool) -> Option<usize> {
        (0..self.headers.len()).find(|column| is_it(*column))
    }

    fn is_called(&self, column: usize, names: &str) -> bool {
        names.split_whitespace().any(|name| name == self.headers[column])
    }

    fn is_named(&self, column: usize) -> bool {
        WORDS.time.is_match(&self.headers[column])
    }

    fn is_written(&self, column: usize) -> bool {
        self.mostly(column, |cell| times::parse_words(cell).is_some())
    }

    fn has_clocks(&self, column: usize) -> bool {
        self.mostly(column, |cell| times::clock_of(cell).is_some())
    }

    fn has_only(&self, column: usize, clock: Option<i64>) -> bool {
        self.mostly(column, |cell| times::parse(cell).is_some_and(|time| time.clock == clock))
    }

    fn has_counts(&self, column: usize, most: u8) -> bool {
        self.mostly(column, |cell| cell.parse::<u8>().is_ok_and(|own| own <= most))
    }

    fn dated(&self) -> Option<usize> {
        let is_dated = |own: usize| {
            WORDS.timely.is_match(&self.headers[own])
                && self.mostly(own, |cell| times::parse(cell).is_some())
        };
        let first = self.find(is_dated).or_else(|| self.find(|own| self.is_written(own)))?;
        // A day of planting or of installing may stand before the row's own time.
        let is_other_day = !self.is_named(first) && self.has_only(first, None);
        let own = self.find(|own| is_other_day && self.is_named(own) && self.is_written(own));
        own.or(Some(first))
    }

    /// The columns from one of `CLOCK_PARTS` on, as far as there are any.
    fn clock_parts(&self, from: usize, mut before: usize) -> Vec<usize> {
        let has_highest = self.find(|own| self.is_called(own, "max mx")).is_some();
        let part = |(at, (names, short)): (usize, (&str, &str))| {
            let is_next = |own| own == before + 1 && (at == 0 || !has_highest);
            before = self.find(|own| {
                (self.is_called(own, names) || is_next(own) && self.is_called(own, short))
                    && self.has_counts(own, if at == 0 { 24 } else { 60 })
            })?;
            Some(before)
        };
        CLOCK_PARTS.into_iter().enumerate().skip(from).map_while(part).collect()
    }

    /// Of a table whose `date` columns have none.
    fn time_of_day(&self, date: &[usize]) -> (Vec<usize>, Form) {
        let find =
            |is_it: &dyn Fn(usize) -> bool| self.find(|own| !date.contains(&own) && is_it(own));
        let is_clock = |own: usize| WORDS.clock.is_match(&self.headers[own]);
        let is_fraction =
            |cell: &str| number(cell, b';').is_some_and(|own| (0.0..1.0).contains(&own));
        let is_packed = |own| {
            let fits =
                |cell: &str| cell.parse::<u16>().is_ok_and(|own| own <= 2400 && own % 100 < 60);
            is_clock(own) && self.cells(own).all(fits) && self.cells(own).any(|cell| cell.len() > 2)
        };
        let is_loose =
            |own| is_clock(own) && self.cells(own).all(|cell| WORDS.loose_clock.is_match(cell));
        let is_part_of_day =
            |own| self.is_named(own) && self.mostly(own, is_fraction) && !self.has_counts(own, 24);
        let found = [
            (find(&|own| self.has_clocks(own)), Form::Plain),
            (find(&is_packed), Form::Packed),
            (find(&is_part_of_day), Form::Fraction),
            (find(&is_loose), Form::Loose),
        ];
        if let Some(found) = found.into_iter().find_map(|(own, form)| Some((vec![own?], form))) {
            return found;
        }
        let parts = Some(self.clock_parts(0, date[date.len() - 1])).filter(|own| !own.is_empty());
        let named = || {
            let hour =
                find(&|own| (self.is_named(own) || is_clock(own)) && self.has_counts(own, 24))?;
            Some([vec![hour], self.clock_parts(1, hour)].concat())
        };
        (parts.or_else(named).unwrap_or_default(), Form::Loose)
    }
}

impl Timing {
    pub fn of(headers: &[String], rows: &[Vec<String>]) -> Self {
        let sample = Sample { headers, rows };
        // A column of shifts has these words too, and its noon may still be "AM".
        let half_of_day = sample.find(|own| {
            ["", "am pm", "ampm", "오전 오후", "오전오후"].contains(&headers[own].as_str())
                && sample.mostly(own, |cell| WORDS.half_of_day.is_match(cell))
        });
        let apart = DATE_PARTS.map(|names| sample.find(|own| sample.is_called(own, names)));
        let date = match (sample.dated(), apart) {
            (Some(date), _) if !sample.has_only(date, None) => {
                let is_midnight = sample.has_only(date, Some(0));
                let clock = sample.find(|own| {
                    is_midnight && own != date && sample.is_named(own) && sample.has_clocks(own)
                });
                let is_repeat = |own: &usize| {
                    clock.is_none()
                        && headers[*own] == headers[date]
                        && sample.is_written(*own)
                        && !sample.has_only(*own, None)
                };
                let columns = [date].into_iter().chain(clock).chain(half_of_day).collect();
                // Right beside it stands the same time by another clock.
                let repeats = (date + 2..headers.len()).filter(is_repeat).collect();
                return Self { columns, repeats, form: Form::Plain };
            }
            (Some(date), _) => vec![date],
            (None, [Some(year), Some(month), Some(day)]) => vec![year, month, day],
            // Its rows are then rejected for their times, and not given the time of arrival.
            (None, _) => {
                let is_time = |own: &usize| {
                    sample.is_named(*own)
                        || (WORDS.timely.is_match(&headers[*own])
                            && sample.mostly(*own, times::lacks_year))
                };
                return Self {
                    columns: (0..headers.len()).filter(is_time).collect(),
                    ..Self::default()
                };
            }
        };
        let (clock, form) = sample.time_of_day(&date);
        Self { columns: [date, clock, Vec::from_iter(half_of_day)].concat(), repeats: vec![], form }
    }

    /// None if the table has no times.
    pub fn time_of(&self, cells: &[String]) -> Result<Option<Written>, String> {
        let cell = |column: &usize| cells.get(*column).map_or("", String::as_str);
        let parts = Vec::from_iter(self.columns.iter().map(cell));
        let parsed = match parts[..] {
            [] => return Ok(None),
            [only] => times::parse(only),
            [date, next, ..] if times::lacks_year(date) && !times::has_year(next) => None,
            _ => self.joined(&parts),
        };
        parsed.map(Some).ok_or_else(|| times::fault_of(&parts.join(" ")))
    }

    fn joined(&self, parts: &[&str]) -> Option<Written> {
        let is_apart = parts.len() > 2 && parts[0].len() <= 4 && parts[1].len() <= 9;
        let (date, clock) = parts.split_at(if is_apart { 3 } else { 1 });
        let (date, clock) = (date.join(" "), self.plain(clock));
        match times::parse(&date) {
            // A database writes a date as its midnight.
            Some(own) if own.clock == Some(0) => own.with_clock(&clock).or(Some(own)),
            Some(own) if self.form == Form::Fraction => own.with_clock(&clock),
            _ => times::parse(format!("{date} {clock}").trim()),
        }
    }

    /// The cells of a time of day, as a clock would show them.
    fn plain(&self, cells: &[&str]) -> String {
        let text = cells.join(" ");
        let counts = cells.iter().take_while(|cell| cell.parse::<u16>().is_ok()).count();
        let (counts, half) = (&cells[..counts], cells[counts..].concat());
        match (self.form, counts) {
            (Form::Packed, [packed]) => {
                let digits = format!("{packed:0>4}");
                let (hour, minute) = digits.split_at(digits.len() - 2);
                format!("{hour}:{minute} {half}")
            }
            (Form::Loose, [hour]) => format!("{hour}:00 {half}"),
            (Form::Loose, [hour, rest @ ..]) => {
                format!(
                    "{hour}{} {half}",
                    String::from_iter(rest.iter().map(|own| format!(":{own:0>2}")))
                )
            }
            (Form::Loose, []) if let Some(found) = WORDS.loose_clock.captures(&text) => {
                let [minute, half] =
                    ["minute", "half"].map(|own| found.name(own).map(|own| own.as_str()));
                format!("{}:{} {}", &found[1], minute.unwrap_or("00"), half.unwrap_or_default())
            }
            _ => text,
        }
    }
}

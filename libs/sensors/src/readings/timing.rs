//! Which columns make a row's time, and how they are put together.

use std::sync::LazyLock;

use regex::Regex;
use smartfarm_language::pattern;

use crate::readings::cells::number;
use crate::readings::times::{self, Written};

const PARTS: [&str; 6] = [
    "year yyyy 년 연도 년도",
    "month 월",
    "day 일",
    "hour hr hh h stunde uhr 시",
    "minute min mn 분",
    "second sec 초",
];

pub struct Words {
    pub time: Regex,
    /// It may be a time, if its cells are.
    pub timely: Regex,
    hour: Regex,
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
    hour: pattern(r"^(hh|hr|h|hhmm|stunde|uhr(zeit)?|zeit|tijd|시|hour( \w{2,5})?)$"),
    loose_clock: pattern(
        r"^([0-9]{1,2})(?:\.(?<minute>[0-5][0-9])| ?(?<half>[ap]\.?m\.?)| ?[~–-] ?[0-9]{1,2}시?)$",
    ),
    half_of_day: pattern(r"^([ap]\.?m\.?|오전|오후)$"),
});

#[derive(Default)]
pub struct Timing {
    /// In reading order.
    pub columns: Vec<usize>,
    /// Where a logger writes its probes side by side, the columns of the later ones' times.
    pub repeats: Vec<usize>,
    /// Its clock is a number such as 2330.
    is_packed: bool,
    /// Its clock is a `loose_clock`, and no part of a day.
    is_loose: bool,
}

impl Timing {
    /// `headers` are as `spaced` gives them, and `rows` are the first few.
    pub fn of(headers: &[String], rows: &[Vec<String>]) -> Self {
        let cells = |column: usize| rows.iter().filter_map(move |row| row.get(column));
        let mostly = |column: usize, is_so: &dyn Fn(&str) -> bool| {
            2 * cells(column).filter(|cell| is_so(cell)).count() > rows.len()
        };
        let find = |is_it: &dyn Fn(usize) -> bool| (0..headers.len()).find(|column| is_it(*column));
        let part =
            |names: &str| find(&|column| names.split(' ').any(|name| name == headers[column]));
        let apart = Vec::from_iter(PARTS.into_iter().map_while(part));
        let is_timely = |column: usize| WORDS.timely.is_match(&headers[column]);
        let is_written = |column| mostly(column, &|cell| times::parse_words(cell).is_some());
        let varies = |column| cells(column).any(|cell| Some(cell) != cells(column).next());
        let is_named = |column: usize| WORDS.time.is_match(&headers[column]);
        // A day of planting or of installing stands in every row, and is the time of none.
        let moving = || find(&|column| is_timely(column) && is_written(column) && varies(column));
        let dated = find(&|column| {
            is_timely(column) && mostly(column, &|cell| times::parse(cell).is_some())
        })
        .or_else(|| find(&is_written))
        .map(|first| if varies(first) { first } else { moving().unwrap_or(first) });
        let has_clocks = |column| mostly(column, &|cell| times::clock_of(cell).is_some());
        let has_only = |column, clock| {
            mostly(column, &|cell| times::parse(cell).is_some_and(|time| time.clock == clock))
        };
        let half_of_day = find(&|column| mostly(column, &|cell| WORDS.half_of_day.is_match(cell)));
        let mut columns = match dated {
            Some(date) if !has_only(date, None) => {
                let clock = find(&|own| {
                    has_only(date, Some(0)) && own != date && is_named(own) && has_clocks(own)
                });
                let again = (date + 1..headers.len())
                    .filter(|own| headers[*own] == headers[date] && is_written(*own));
                let columns = [date].into_iter().chain(clock).chain(half_of_day).collect();
                return Self { columns, repeats: again.collect(), ..Self::default() };
            }
            Some(date) => vec![date],
            None if apart.len() > 3 => return Self { columns: apart, ..Self::default() },
            None if apart.len() == 3 => apart,
            // Its rows are then rejected for their times, and not given the time of arrival.
            None => {
                let has_no_year = |column| mostly(column, &times::lacks_year);
                let named = (0..headers.len())
                    .filter(|own| is_named(*own) || (is_timely(*own) && has_no_year(*own)));
                return Self { columns: named.collect(), ..Self::default() };
            }
        };
        let may_be_clock = |column: usize| {
            !columns.contains(&column)
                && (is_named(column) || WORDS.hour.is_match(&headers[column]))
        };
        let is_fraction =
            |cell: &str| number(cell, b';').is_some_and(|part| (0.0..1.0).contains(&part));
        let is_hour = |cell: &str| cell.parse::<u8>().is_ok_and(|hour| hour <= 24);
        let is_packed = |column| {
            let fits =
                |cell: &String| cell.parse::<u16>().is_ok_and(|own| own <= 2400 && own % 100 < 60);
            may_be_clock(column)
                && cells(column).all(fits)
                && cells(column).any(|own| own.len() > 2)
        };
        let is_loose = |column| cells(column).all(|cell| WORDS.loose_clock.is_match(cell));
        let clock = find(&has_clocks)
            .or(find(&is_packed))
            .or(find(&|own| is_named(own) && mostly(own, &is_fraction) && !mostly(own, &is_hour)))
            .or(find(&|own| may_be_clock(own) && is_loose(own)));
        let hour = find(&|own| clock.is_none() && may_be_clock(own) && mostly(own, &is_hour));
        let (is_packed, minute) = (clock.is_some_and(is_packed), hour.and(part(PARTS[4])));
        let minute = minute.filter(|own| {
            hour == own.checked_sub(1) && cells(*own).all(|cell| cell.parse::<u8>().is_ok())
        });
        let is_loose = clock.is_some_and(|own| is_loose(own) && !mostly(own, &is_fraction))
            || hour.and(half_of_day).is_some();
        columns.extend(clock.or(hour).into_iter().chain(minute).chain(half_of_day));
        Self { columns, is_packed, is_loose, repeats: vec![] }
    }

    /// None if the table has no times.
    pub fn time_of(&self, cells: &[String]) -> Result<Option<Written>, String> {
        let cell = |column: &usize| cells.get(*column).map_or("", String::as_str);
        let parts = Vec::from_iter(self.columns.iter().map(cell));
        let whole = || times::parse(parts.join(" ").trim());
        let parsed = match parts[..] {
            [] => return Ok(None),
            [date, ..] if times::lacks_year(date) => None,
            [year, month, day, clock] if self.is_packed || self.is_loose => {
                times::parse(&format!("{year} {month} {day} {}", self.plain(&[clock])))
            }
            [date, ref clock @ ..] if !clock.is_empty() => match times::parse(date) {
                // A database writes a date as its midnight.
                Some(own) if own.clock.unwrap_or(0) == 0 => {
                    let clock = self.plain(clock);
                    let joined =
                        own.clock.is_none().then(|| times::parse(format!("{date} {clock}").trim()));
                    joined.unwrap_or_else(|| own.with_clock(&clock).or(Some(own)))
                }
                _ => whole(),
            },
            _ => whole(),
        };
        parsed.map(Some).ok_or_else(|| times::fault_of(&parts.join(" ")))
    }

    /// The cells of a time of day, as a clock would show them.
    fn plain(&self, cells: &[&str]) -> String {
        let text = cells.join(" ");
        match (cells, WORDS.loose_clock.captures(&text)) {
            ([packed, half @ ..], _) if self.is_packed && packed.is_ascii() => {
                let digits = format!("{packed:0>4}");
                let (hour, minute) = digits.split_at(digits.len() - 2);
                format!("{hour}:{minute} {}", half.concat())
            }
            (_, Some(found)) if self.is_loose => {
                let [minute, half] =
                    ["minute", "half"].map(|own| found.name(own).map(|own| own.as_str()));
                format!("{}:{} {}", &found[1], minute.unwrap_or("00"), half.unwrap_or_default())
            }
            ([hour, minute, half @ ..], _) if minute.parse::<u8>().is_ok() => {
                format!("{hour}:{minute:0>2} {}", half.concat())
            }
            _ => text,
        }
    }
}

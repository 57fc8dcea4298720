//! Finds a table's delimiter, header and special columns from its first lines.

use crate::readings::halves::joined;
use crate::readings::records::{records, split};
use std::sync::LazyLock;

use regex::Regex;
use smartfarm_language::pattern;

use crate::readings::cells::number;
use crate::readings::names::{names_a_metric, spaced};
use crate::readings::times;

const SAMPLE_LINES: usize = 200;

struct Words {
    time: Regex,
    /// It may be a time, if its cells are.
    timely: Regex,
    device: Regex,
    name: Regex,
    value: Regex,
    unit: Regex,
    counter: Regex,
    annotation: Regex,
}

static WORDS: LazyLock<Words> = LazyLock::new(|| Words {
    time: pattern(
        r"^(date|time|date ?time|time ?stamp|created at|last (changed|updated)|(측정|수집|저장|관측)? ?(일시|시간|시각|날짜|일자))( |$)",
    ),
    timely: pattern(
        r"time|date|yyyymmdd|epoch|unix|\bts\b|\bat\b|zeit|datum|tijd|일시|시간|시각|날짜|일자|^$",
    ),
    device: pattern(
        r"^(dev ?eui|(device|node|sensor|entity|logger|station|probe)( (id|name|no))?|(장치|장비|센서|노드) ?(명|id|번호|이름)?)$",
    ),
    name: pattern(
        r"^(metric|variable|parameter|quantity|measurement|field|name|key|(sensor )?type|(측정)? ?항목명?|구분|(센서)? ?종류)$",
    ),
    value: pattern(r"^(state|value|reading|val|(측정|센서)? ?값)$"),
    unit: pattern(r"^(units?|unit of measurement|단위)$"),
    counter: pattern(r"^(|no|id|index|record|entry id|번호|순번|연번)$"),
    annotation: pattern(r"^#(group|datatype|default)$"),
});

pub struct Layout {
    pub delimiter: u8,
    pub headers: Vec<String>,
    /// The rows between the header and the data, such as units.
    pub below: Vec<Vec<String>>,
    /// Where the data begin.
    pub start: usize,
    /// The columns that make the time, in reading order.
    pub time: Vec<usize>,
    pub device: Option<usize>,
    /// In a long table, the columns of each value's name and of the value.
    pub long: Option<(usize, usize)>,
    pub unit: Option<usize>,
    /// Its first rows have times, and something beside them.
    pub is_dated: bool,
}

fn delimiter_of(lines: &[&str]) -> u8 {
    // Commas come last, because they may be decimal.
    let parts_most = |delimiter: &u8| {
        2 * lines.iter().filter(|line| split(line, *delimiter).len() > 1).count() > lines.len()
    };
    [b'\t', b';', b'|'].into_iter().find(parts_most).unwrap_or(b',')
}

impl Layout {
    /// None if there is no header.
    pub fn of(text: &str) -> Option<Self> {
        let mut start = 0;
        let placed = records(text).map(|line| {
            start += line.len();
            (start - line.len(), line.trim_end_matches('\n'))
        });
        let (mut starts, lines): (Vec<usize>, Vec<&str>) =
            placed.filter(|(_, line)| !line.trim().is_empty()).take(SAMPLE_LINES).unzip();
        starts.push(text.len());
        let usual = delimiter_of(&lines);
        let layout = Self::parted_by(usual, &lines, &starts);
        if layout.as_ref().is_some_and(|own| own.is_dated) {
            return layout;
        }
        // A tab may only keep a spreadsheet from changing the date behind it.
        let others =
            b",;\t|".iter().filter(|own| **own != usual && text.as_bytes()[..start].contains(own));
        others
            .filter_map(|own| Self::parted_by(*own, &lines, &starts))
            .find(|own| own.is_dated)
            .or(layout)
    }

    /// `starts` has where each line begins, and then the text's end.
    fn parted_by(delimiter: u8, lines: &[&str], starts: &[usize]) -> Option<Self> {
        let rows: Vec<Vec<String>> = lines.iter().map(|line| split(line, delimiter)).collect();
        let has_data = |row: &Vec<String>| {
            row.iter()
                .any(|cell| number(cell, delimiter).is_some() || times::parse_words(cell).is_some())
        };
        let is_data = Vec::from_iter(rows.iter().map(has_data));
        let mut at = header_row(&rows, &is_data)?;
        let mut headers = rows[at].clone();
        if let Some(both) = at
            .checked_sub(1)
            .filter(|above| !is_data[*above])
            .and_then(|above| joined(&rows[above], &headers))
        {
            headers = both;
        } else if let Some(both) =
            rows.get(at + 1).filter(|_| !is_data[at + 1]).and_then(|below| joined(&headers, below))
        {
            (headers, at) = (both, at + 1);
        }
        let has_clock = |row: &[String]| {
            row.iter().any(|cell| cell.contains(':') && times::clock_of(cell).is_some())
        };
        let first = (at + 1..rows.len())
            .find(|at| is_data[*at] || has_clock(&rows[*at]))
            .unwrap_or(rows.len());
        let words: Vec<String> = headers.iter().map(|header| spaced(header)).collect();
        let column = |words_of: &Regex| words.iter().position(|header| words_of.is_match(header));
        let (device, name) = (column(&WORDS.device), column(&WORDS.name));
        let long = name.or(device).zip(column(&WORDS.value));
        let time = time_columns(&words, &rows[first..]);
        let has_time = |row: &Vec<String>| {
            let written = Vec::from_iter(time.iter().filter_map(|at| row.get(*at)).cloned());
            times::parse(&written.join(" ")).is_some()
        };
        Some(Self {
            delimiter,
            is_dated: headers.len() > time.len() && rows[first..].iter().any(has_time),
            time,
            device: device.filter(|device| long.is_none_or(|(name, _)| name != *device)),
            unit: column(&WORDS.unit),
            long,
            headers,
            below: rows[at + 1..first].to_vec(),
            start: starts[first],
        })
    }

    /// None if the table has no times.
    pub fn time_of(&self, cells: &[String]) -> Result<Option<times::Written>, String> {
        let cell = |column: &usize| cells.get(*column).map_or("", String::as_str);
        let written = Vec::from_iter(self.time.iter().map(cell)).join(" ");
        let parsed = match (times::parse(written.trim()), &self.time[..]) {
            // A database writes a date as its midnight.
            (Some(date), [_, clock]) if date.clock == Some(0) => {
                date.with_clock(cell(clock)).or(Some(date))
            }
            (time, _) => time,
        };
        match parsed {
            None if !self.time.is_empty() => Err(format!("{written:?} is not a date and time")),
            time => Ok(time),
        }
    }

    pub fn holds_values(&self, column: usize) -> bool {
        !self.time.contains(&column)
            && Some(column) != self.device
            && self.long.is_none_or(|(_, value)| column == value)
    }

    /// A weather station says "Inside" of its console, and nothing of its mast.
    pub fn is_outside(&self, column: usize) -> bool {
        let twin = format!("inside {}", self.headers[column]);
        let twin = if self.headers[column] == "Dew Pt." { "In Dew" } else { &twin };
        self.headers.iter().any(|header| header.eq_ignore_ascii_case(twin))
    }

    /// It only numbers the rows.
    pub fn is_counter(&self, column: usize) -> bool {
        WORDS.counter.is_match(&spaced(&self.headers[column]))
    }
}

/// A title may name a metric too, but it is short, and does not name the time above the times.
/// Of two rows as good, the first names and the second qualifies.
fn header_row(rows: &[Vec<String>], is_data: &[bool]) -> Option<usize> {
    let known = |row: &[String]| row.iter().filter(|cell| is_known_header(cell)).count();
    let filled = |row: &[String]| row.iter().filter(|cell| !cell.is_empty()).count();
    let data = Vec::from_iter(rows.iter().zip(is_data).filter(|(_, is)| **is).map(|(row, _)| row));
    let width = data.iter().map(|row| filled(row)).max().unwrap_or(0);
    let names_time = |row: &[String]| {
        let late = data.get(data.len() * 3 / 4).filter(|late| late.len() <= row.len());
        late.into_iter().flat_map(|late| late.iter().zip(row)).any(|(cell, name)| {
            !name.is_empty() && WORDS.timely.is_match(&spaced(name)) && times::parse(cell).is_some()
        })
    };
    let candidates = rows.iter().enumerate().filter(|(at, row)| {
        let heads_data = || filled(row) > 1 && is_data[*at..].contains(&true);
        !is_data[*at]
            && row.first().is_some_and(|first| {
                !WORDS.annotation.is_match(first)
                    && (known(row) > 0 || (row.iter().any(|cell| cell != first) && heads_data()))
            })
    });
    let rank = |(_, row): &(usize, &Vec<String>)| {
        (names_time(row), 2 * filled(row) > width, known(row), filled(row))
    };
    candidates.rev().max_by_key(rank).map(|(at, _)| at)
}

pub fn is_known_header(cell: &str) -> bool {
    let words = spaced(cell);
    [&WORDS.time, &WORDS.value, &WORDS.device].iter().any(|own| own.is_match(&words))
        || names_a_metric(cell)
}

fn time_columns(headers: &[String], rows: &[Vec<String>]) -> Vec<usize> {
    let mostly = |column: usize, is_so: &dyn Fn(&str) -> bool| {
        2 * rows.iter().filter(|row| row.get(column).is_some_and(|cell| is_so(cell))).count()
            > rows.len()
    };
    let find = |is_it: &dyn Fn(usize) -> bool| (0..headers.len()).find(|column| is_it(*column));
    let parts = [
        "year yyyy 년 연도 년도",
        "month 월",
        "day 일",
        "hour 시",
        "minute min 분",
        "second sec 초",
    ];
    let apart: Vec<usize> = parts
        .iter()
        .map_while(|names| find(&|column| names.split(' ').any(|name| name == headers[column])))
        .collect();
    let dated = find(&|column| {
        WORDS.timely.is_match(&headers[column])
            && mostly(column, &|cell| times::parse(cell).is_some())
    })
    .or_else(|| find(&|column| mostly(column, &|cell| times::parse_words(cell).is_some())));
    let is_fraction =
        |cell: &str| number(cell, b';').is_some_and(|part| (0.0..1.0).contains(&part));
    let is_named = |column: usize| WORDS.time.is_match(&headers[column]);
    let has_clocks = |column| mostly(column, &|cell| times::clock_of(cell).is_some());
    let has_only = |column, clock| {
        mostly(column, &|cell| times::parse(cell).is_some_and(|time| time.clock == clock))
    };
    let mut columns = match dated {
        Some(date) if !has_only(date, None) => {
            let clock = find(&|own| {
                has_only(date, Some(0)) && own != date && is_named(own) && has_clocks(own)
            });
            return [date].into_iter().chain(clock).collect();
        }
        Some(date) => vec![date],
        None if apart.len() > 3 => return apart,
        None if apart.len() == 3 => apart,
        // Its rows are then rejected for their times, and not given the time of arrival.
        None => {
            return (0..headers.len())
                .filter(|column| WORDS.time.is_match(&headers[*column]))
                .collect();
        }
    };
    let is_clock =
        |column| has_clocks(column) || (is_named(column) && mostly(column, &is_fraction));
    let is_hour = |column: usize| {
        ["hh", "hour", "시"].contains(&headers[column].as_str())
            || (is_named(column)
                && mostly(column, &|cell| cell.parse::<u8>().is_ok_and(|hour| hour <= 24)))
    };
    columns.extend(find(&is_clock).or(find(&is_hour)));
    columns
}

//! Finds a table's delimiter, header and special columns from its first lines.

use std::sync::LazyLock;

use regex::Regex;
use smartfarm_language::pattern;

use crate::readings::cells::number;
use crate::readings::halves::joined;
use crate::readings::names::{names_a_metric, spaced};
use crate::readings::records::{records, split};
use crate::readings::times;
use crate::readings::timing::{self, Timing};

const SAMPLE_LINES: usize = 200;

struct Words {
    device: Regex,
    /// It tells one house or station from another.
    place: Regex,
    name: Regex,
    value: Regex,
    unit: Regex,
    counter: Regex,
    annotation: Regex,
    /// One that names a place may have summer time, and is left to the zone's own.
    time_zone: Regex,
    offset: Regex,
    temperature_unit: Regex,
}

static WORDS: LazyLock<Words> = LazyLock::new(|| Words {
    device: pattern(
        r"^(dev ?eui|(device|node|sensor|entity|logger|station|probe)( (id|name|no))?|(장치|장비|센서|노드) ?(명|id|번호|이름)?)$",
    ),
    place: pattern(
        r"^(stn( id)?|stations id|((green)?house|zone|site|location|room|bay)( (id|name|no))?|(지점|구역|하우스|온실|위치) ?(명|번호)?|동)$",
    ),
    name: pattern(
        r"^(metric|variable|parameter|quantity|measurement|field|name|key|(sensor )?type|(측정)? ?항목명?|구분|(센서)? ?종류)$",
    ),
    value: pattern(r"^(state|value|reading|val|(측정|센서)? ?값)$"),
    unit: pattern(r"^(units?|unit of measurement|단위)$"),
    counter: pattern(r"^(|no|id|index|record|entry id|번호|순번|연번)$"),
    annotation: pattern(r"^#(group|datatype|default)$"),
    time_zone: pattern(
        r"^\W*(time ?zone|시간대)[ :=]+(?<stated>(utc|gmt|kst)? ?([+−-][0-9:]+)?) *$",
    ),
    offset: pattern(r"\(([+−-][0-9:]+)\)"),
    temperature_unit: pattern(r"^\W*(temp\w*\.? (units?|scale)|온도 ?단위)[ :=]+(?<stated>\S+) *$"),
});

pub struct Layout {
    pub delimiter: u8,
    pub headers: Vec<String>,
    /// The rows between the header and the data, such as units.
    pub below: Vec<Vec<String>>,
    /// Where the data begin.
    pub start: usize,
    /// The lines before the header.
    pub title: Vec<Vec<String>>,
    pub time: Timing,
    pub device: Option<usize>,
    pub place: Option<usize>,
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
        let time = Timing::of(&words, &rows[first..]);
        let has_time = |row: &Vec<String>| time.time_of(row).is_ok_and(|own| own.is_some());
        Some(Self {
            delimiter,
            is_dated: headers.len() > time.columns.len() && rows[first..].iter().any(has_time),
            time,
            device: device.filter(|device| long.is_none_or(|(name, _)| name != *device)),
            place: column(&WORDS.place),
            title: rows[..at].to_vec(),
            unit: column(&WORDS.unit),
            long,
            headers,
            below: rows[at + 1..first].to_vec(),
            start: starts[first],
        })
    }

    /// In seconds east of UTC, if the time's header, the row below it or the title states one.
    pub fn offset(&self) -> Option<i32> {
        let labels = self.time.columns.iter().flat_map(|column| {
            [&self.headers].into_iter().chain(&self.below).filter_map(|row| row.get(*column))
        });
        let in_seconds = || {
            self.title.windows(2).find_map(|pair| {
                let at = pair[0].iter().position(|cell| cell == "utc_offset_seconds")?;
                pair[1].get(at)?.parse().ok()
            })
        };
        let mut texts = labels.cloned().chain(self.stated_in_title(&WORDS.time_zone));
        in_seconds().or_else(|| {
            texts.find_map(|own| {
                let bracketed =
                    WORDS.offset.captures(&own).and_then(|own| times::offset_in(&own[1]));
                bracketed.or(times::offset_in(&own)).or_else(|| times::offset_in(&spaced(&own)))
            })
        })
    }

    /// Of a title such as "Temperature unit: F".
    pub fn temperature_unit(&self) -> Option<String> {
        self.stated_in_title(&WORDS.temperature_unit)
    }

    fn stated_in_title(&self, label: &Regex) -> Option<String> {
        self.title
            .iter()
            .find_map(|row| Some(label.captures(&row.join(" "))?["stated"].trim().into()))
    }

    /// If the cells are the headers again: for each column, where it stands among them.
    pub fn order_of(&self, cells: &[String]) -> Option<Vec<usize>> {
        let places = self.headers.iter().map(|header| cells.iter().position(|cell| cell == header));
        places.collect::<Option<_>>().filter(|_| cells.len() == self.headers.len())
    }

    pub fn holds_values(&self, column: usize) -> bool {
        !self.time.columns.contains(&column)
            && !self.time.repeats.contains(&column)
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
            !name.is_empty()
                && timing::WORDS.timely.is_match(&spaced(name))
                && times::parse(cell).is_some()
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
    [&timing::WORDS.time, &WORDS.value, &WORDS.device].iter().any(|own| own.is_match(&words))
        || names_a_metric(cell)
}

//! A table's rows, in the file's own units.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::LazyLock;

use jiff::civil::DateTime;
use regex::Regex;
use serde_json::{Value, json};
use smartfarm_language::pattern;
use smartfarm_schemas::devices::IGNORE;
use smartfarm_schemas::readings::{DateOrder, Receipt};
use smartfarm_schemas::time::Time;
use smartfarm_schemas::wire::Malformed;
use smartfarm_schemas::zones::{Mapping, Zone};

use crate::readings::cells::{is_gap, number, unit_after};
use crate::readings::doubts::{doubts, question};
use crate::readings::layout::Layout;
use crate::readings::makes::{self, Known};
use crate::readings::marks::{Marks, Open};
use crate::readings::names::{
    Named, is_a_side, mapping_of, name, names_a_metric, open_base, shared_unit,
};
use crate::readings::nothing_measured;
use crate::readings::quality::Quality;
use crate::readings::records::split;
use crate::readings::times::{self, Written};
use crate::readings::tracks::{Label, Tracks};

/// With more values than this, a column called "Room" holds the room's readings.
const MOST_PLACES: usize = 100;

/// A comment, a ruled line, a code fence, or a row that sums up the others.
static NO_ROW: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"^(#|```|[-=_\s,;|\x1a"]*$|["\s,;]*(total|sum|average|mean|min|max|합계|평균|최[소대저고])["\s]*[,;\t|])"#,
    )
});

pub struct Log<'a> {
    layout: &'a Layout,
    pub(crate) rows: Vec<Row<'a>>,
    /// For each column, the unit that its cells carry.
    cell_units: Vec<Option<String>>,
    title_units: Vec<Option<String>>,
    /// For each column, what the row's own unit must measure to be its unit.
    open_bases: Vec<Option<&'static str>>,
    must_be_numbers: Vec<bool>,
    marks: Vec<Marks>,
    /// The values that can be read in two ways: by row, and by their place in it.
    open: Vec<(usize, usize, Open)>,
    qualities: Vec<Quality>,
    /// For the times that have none of their own.
    offset: Option<i32>,
    reads_times: bool,
    /// Since a header came again in another order: for each column, where its cell now stands.
    order: Option<Vec<usize>>,
    pub date_order: DateOrder,
    pub receipt: Receipt,
}

pub(crate) struct Row<'a> {
    line: u64,
    text: &'a str,
    pub time: Option<Written>,
    /// Its device, in a long table its name and unit, and its place.
    labels: [Box<str>; 4],
    values: Vec<(usize, f64)>,
    /// One for each of the log's `qualities`.
    flags: Vec<Box<str>>,
}

impl<'a> Log<'a> {
    pub(crate) fn new(layout: &'a Layout, reads_times: bool) -> Self {
        let (headers, stated) = (&layout.headers, layout.temperature_unit());
        let of_title =
            |header: &String| Some(shared_unit(stated.as_ref()?, open_base(header))?.to_owned());
        Self {
            layout,
            rows: vec![],
            cell_units: vec![None; headers.len()],
            title_units: headers.iter().map(of_title).collect(),
            open_bases: headers
                .iter()
                .map(|header| layout.unit.and_then(|_| open_base(header)))
                .collect(),
            must_be_numbers: headers.iter().map(|header| names_a_metric(header)).collect(),
            marks: vec![Marks::default(); headers.len()],
            open: vec![],
            qualities: Quality::all_of(layout),
            offset: layout.offset().or(makes::is_in_utc(headers).then_some(0)),
            reads_times,
            order: None,
            date_order: DateOrder::Ymd,
            receipt: Receipt::default(),
        }
    }

    pub(crate) fn add(&mut self, line: u64, text: &'a str) {
        let (mut cells, headers) = (split(text, self.layout.delimiter), &self.layout.headers);
        // A logger that restarts writes its header again, and may have found its probes in another order.
        if cells == *headers {
            self.order = None;
            return;
        }
        if let Some(order) = self.layout.order_of(&cells) {
            self.order = Some(order);
            return;
        }
        if let Some(order) = self.order.as_ref().filter(|own| cells.len() <= own.len()) {
            cells = order.iter().map(|at| cells.get(*at).cloned().unwrap_or_default()).collect();
        }
        let is_repeat = self.layout.below.contains(&cells);
        let is_timed = || self.layout.time.time_of(&cells).is_ok_and(|time| time.is_some());
        if is_repeat || text.starts_with('#') || (NO_ROW.is_match(text) && !is_timed()) {
            return;
        }
        self.receipt.rows += 1;
        if let Err(cause) = self.add_cells(line, text, &cells) {
            self.receipt.reject(line, cause, text);
        }
    }

    fn add_cells(&mut self, line: u64, text: &'a str, cells: &[String]) -> Result<(), String> {
        let (timing, width) = (&self.layout.time, self.layout.headers.len());
        if cells.iter().skip(width).any(|cell| !cell.is_empty()) {
            return Err(format!("it has {} cells, and the header has {width}", cells.len()));
        }
        let ends =
            Vec::from_iter([0].into_iter().chain(timing.repeats.iter().copied()).chain([width]));
        let mut outcome = Ok(());
        for columns in ends.windows(2).map(|pair| pair[0]..pair[1]) {
            let own = cells.iter().take(columns.end).skip(columns.start);
            // One probe's log may end before another's.
            if ends.len() > 2 && own.clone().all(String::is_empty) {
                continue;
            }
            let time = match own.map(String::as_str).next() {
                _ if !self.reads_times => Ok(None),
                Some(own) if columns.start > 0 => {
                    times::parse(own).map(Some).ok_or_else(|| times::fault_of(own))
                }
                _ => timing.time_of(cells),
            };
            outcome = outcome
                .and(time.and_then(|time| self.add_values((line, text), time, cells, columns)));
        }
        outcome
    }

    /// A cell that is no number costs only itself; its row is still reported.
    fn add_values(
        &mut self,
        (line, text): (u64, &'a str),
        mut time: Option<Written>,
        cells: &[String],
        columns: Range<usize>,
    ) -> Result<(), String> {
        let (layout, cell) =
            (self.layout, |column: usize| cells.get(column).map_or("", String::as_str));
        time.iter_mut().for_each(|time| time.offset = time.offset.or(self.offset));
        let (mut values, mut fault) = (Vec::new(), None);
        for column in
            columns.filter(|column| layout.holds_values(*column) && !is_gap(cell(*column)))
        {
            match number(cell(column), layout.delimiter) {
                Some(value) => {
                    let open = self.marks[column].note(cell(column));
                    self.open.extend(open.map(|open| (self.rows.len(), values.len(), open)));
                    values.push((column, value));
                    if self.cell_units[column].is_none() && layout.long.is_none() {
                        let shared = || shared_unit(cell(layout.unit?), self.open_bases[column]);
                        self.cell_units[column] =
                            unit_after(cell(column)).or_else(shared).map(str::to_owned);
                    }
                }
                None if self.must_be_numbers[column]
                    || layout.long.is_some_and(|(name, _)| names_a_metric(cell(name))) =>
                {
                    fault = Some(format!(
                        "{:?} in the column {:?} is not a number",
                        cell(column),
                        layout.headers[column]
                    ));
                }
                None => {}
            }
        }
        let labels = [layout.device, layout.long.map(|(name, _)| name), layout.unit, layout.place]
            .map(|column| column.map_or("", cell).into());
        let flags = self.qualities.iter().map(|own| cell(own.column).into()).collect();
        self.rows.push(Row { line, text, time, labels, values, flags });
        fault.map_or(Ok(()), Err)
    }

    pub(crate) fn settle_thousands(&mut self) {
        let mut groups = vec![None; self.marks.len()];
        for (column, marks) in self.marks.iter().enumerate() {
            let Some(open) = marks.open else { continue };
            let named = self.named(column, None);
            groups[column] = marks.groups(&self.marks, named.plausible());
            if groups[column].is_none() && (named.metric.is_some() || self.layout.delimiter != b',')
            {
                let first = self.rows.iter().flat_map(|row| &row.values).find(|(own, value)| {
                    *own == column && [open.value, (open.value * 1000.0).round()].contains(value)
                });
                self.receipt.warnings.extend(first.map(|(_, value)| format!(
                    "nothing tells thousands from decimals in {:?}, so its first such value was read as {value}: save the log without thousands marks",
                    self.layout.headers[column]
                )));
            }
        }
        for (row, at, open) in std::mem::take(&mut self.open) {
            let (column, value) = &mut self.rows[row].values[at];
            match groups[*column] {
                Some(true) => *value = (open.value * 1000.0).round(),
                Some(false) => *value = open.value,
                None => {}
            }
        }
    }

    pub(crate) fn leave_out_flagged(&mut self) {
        for (at, quality) in self.qualities.iter().enumerate() {
            let are_bad =
                quality.judge(&Vec::from_iter(self.rows.iter().map(|row| &*row.flags[at])));
            let mut has_left_out = false;
            for (row, _) in self.rows.iter_mut().zip(are_bad).filter(|(_, is_bad)| *is_bad) {
                let before = row.values.len();
                row.values.retain(|(column, _)| !quality.covers.contains(column));
                has_left_out |= row.values.len() < before;
            }
            let header = &self.layout.headers[quality.column];
            self.receipt.warnings.extend(
                has_left_out.then(|| format!("values that {header:?} marks as bad are left out")),
            );
        }
    }

    fn known(&self, column: usize) -> Option<Known> {
        makes::of_column(&self.layout.headers[column], &self.layout.headers)
    }

    fn named(&self, column: usize, told: Option<&Mapping>) -> Named {
        let (header, below) = (&self.layout.headers[column], self.below(column));
        Label { device: "", header, below: &below, repeat: 0, known: self.known(column) }
            .named(told)
    }

    fn below(&self, column: usize) -> Vec<&str> {
        let rows = self.layout.below.iter().filter_map(|row| row.get(column));
        let side = self.layout.is_outside(column).then_some("outside");
        rows.chain(&self.cell_units[column])
            .chain(&self.title_units[column])
            .map(String::as_str)
            .chain(side)
            .collect()
    }

    /// The column of houses or stations, if rows share their times and it tells them apart.
    pub(crate) fn telling_place(&self) -> Option<usize> {
        let column = self.layout.place.filter(|_| self.layout.device.is_none())?;
        let keys = self.rows.iter().map(|row| (row.time, &row.labels[1], &row.labels[3]));
        let times = HashSet::<_>::from_iter(keys.clone().map(|(time, name, _)| (time, name)));
        let places = HashSet::<_>::from_iter(keys.clone().map(|(.., place)| place));
        let is_named = places.len() <= MOST_PLACES
            && !places.iter().any(|own| own.parse::<f64>().is_ok() && own.contains('.'));
        (is_named && 2 * HashSet::<_>::from_iter(keys).len() >= 3 * times.len().max(1))
            .then_some(column)
    }

    pub(crate) fn add_to(mut self, tracks: &mut Tracks<'_>) {
        tracks.receipt = std::mem::take(&mut self.receipt);
        let headers = &self.layout.headers;
        // A live device keeps its name, by which it is missed when it falls silent.
        let is_free = |column: &usize| {
            !tracks.is_live() && mapping_of(&headers[*column], &tracks.zone.columns).is_none()
        };
        let by_place = self.layout.place.filter(is_free).and_then(|_| self.telling_place());
        // Two probes may have one header, and then their place tells them apart.
        let repeat = |column: usize| {
            headers[..column].iter().filter(|other| **other == headers[column]).count()
        };
        let columns: Vec<_> = (0..headers.len())
            .map(|column| {
                let is_flag =
                    self.qualities.iter().any(|own| own.column == column && own.takes_codes);
                (
                    self.below(column),
                    repeat(column),
                    self.known(column),
                    is_flag || self.layout.is_counter(column) || by_place == Some(column),
                )
            })
            .collect();
        for row in &self.rows {
            let [device, own_name, unit, place] = &row.labels;
            let device = if by_place.is_some() { place } else { device };
            let side = Some(&**device).filter(|own| !tracks.is_live() && is_a_side(own));
            let added = tracks.time(row.time, self.date_order).map(|time| {
                for (column, value) in &row.values {
                    let (below, repeat, known, is_no_reading) = &columns[*column];
                    if self.layout.long.is_some() {
                        tracks.add(
                            Label {
                                device,
                                header: own_name,
                                below: &[unit],
                                repeat: 0,
                                known: None,
                            },
                            time,
                            *value,
                        );
                    } else if !is_no_reading {
                        let shared = shared_unit(unit, self.open_bases[*column]);
                        let all = shared.into_iter().chain(below.iter().copied()).chain(side);
                        let more = shared.or(side).map(|_| Vec::from_iter(all));
                        let below = more.as_ref().unwrap_or(below);
                        tracks.add(
                            Label {
                                device,
                                header: &headers[*column],
                                below,
                                repeat: *repeat,
                                known: *known,
                            },
                            time,
                            *value,
                        );
                    }
                }
            });
            added.unwrap_or_else(|cause| tracks.receipt.reject(row.line, cause, row.text));
        }
    }

    /// What `smartfarm readings inspect` prints.
    pub fn describe(&self, zone: &Zone) -> Result<Value, Malformed> {
        if self.rows.iter().all(|row| row.values.is_empty()) {
            return Err(nothing_measured(&self.receipt));
        }
        let wall_clock =
            |row: &Row<'_>| row.time?.wall_clock(self.date_order).as_ref().map(DateTime::to_string);
        let instant = |row: &Row<'_>| {
            let (time, clock) = (row.time?, zone.time_zone());
            Some(Time(times::instants(time.wall_clock(self.date_order)?, time.offset, &clock)?[0]))
        };
        let mut values = vec![Vec::new(); self.layout.headers.len()];
        self.rows
            .iter()
            .flat_map(|row| &row.values)
            .for_each(|(column, value)| values[*column].push(*value));
        let mut warnings = self.receipt.warnings.clone();
        let named = |index: usize| match (self.layout.long, self.rows.first()) {
            (Some(_), Some(first))
                if self.rows.iter().all(|row| row.labels[1] == first.labels[1]) =>
            {
                name(
                    &first.labels[1],
                    &[&first.labels[2]],
                    mapping_of(&first.labels[1], &zone.columns),
                )
            }
            _ => self.named(index, mapping_of(&self.layout.headers[index], &zone.columns)),
        };
        let indexes = (0..values.len()).filter(|index| self.layout.holds_values(*index));
        let all: Vec<_> = indexes.map(|index| (index, named(index))).collect();
        let doubts =
            doubts(&Vec::from_iter(all.iter().map(|(index, named)| (named, &values[*index][..]))));
        let mut columns = Vec::new();
        for ((index, named), doubt) in all.into_iter().zip(doubts) {
            let (header, values) = (&self.layout.headers[index], &values[index]);
            warnings.extend(doubt.map(|doubt| question(header, doubt)));
            let [min, max] = [f64::min, f64::max].map(|pick| values.iter().copied().reduce(pick));
            let mean = min.map(|_| values.iter().sum::<f64>() / values.len() as f64);
            columns.push(json!({"index": index, "header": header, "metric": if named.is_ignored { Some(IGNORE.into()) } else { named.metric }, "unit": named.unit, "count": values.len(), "min": min, "max": max, "mean": mean}));
        }
        if self.rows.iter().any(|row| row.time.is_some_and(|time| time.offset.is_none())) {
            warnings.push("the times have no offset: the zone's timezone decides it".into());
        }
        Ok(json!({
            "rows": self.receipt.rows,
            "rejected": self.receipt.rejected,
            "rejected_rows": self.receipt.rejected_rows,
            "warnings": warnings,
            "first": self.rows.iter().find_map(wall_clock),
            "last": self.rows.iter().rev().find_map(wall_clock),
            "first_time": self.rows.iter().find_map(instant),
            "last_time": self.rows.iter().rev().find_map(instant),
            "columns": columns,
        }))
    }
}

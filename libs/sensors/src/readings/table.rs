//! CSV logs, wide and long.

use std::collections::HashSet;

use smartfarm_schemas::readings::{DateOrder, Readings};
use smartfarm_schemas::time::{HOUR, Time};
use smartfarm_schemas::wire::Malformed;

use crate::readings::layout::Layout;
use crate::readings::log::Log;
use crate::readings::records::{records, split};
use crate::readings::tracks::Tracks;
use crate::readings::{fixed, times};

const MOST_COLUMNS: usize = 1000;

pub struct Table {
    text: String,
    layout: Box<Layout>,
    /// Lines of `text` that its message did not have.
    borrowed_lines: i64,
}

impl Table {
    /// Gives the text back if it has no header.
    pub(crate) fn new(text: String) -> Result<Self, String> {
        // A device's "Failed to read temperature" is a bad row, and no header of one column.
        let is_remark = |layout: &Layout| {
            layout.start == text.len()
                && matches!(&layout.headers[..], [only] if only.split(' ').count() > 2 && !only.contains(['(', '[']))
        };
        let layout = Layout::of(&text).filter(|layout| !is_remark(layout));
        if !layout.as_ref().is_some_and(|own| own.is_dated)
            && let Some(text) = fixed::with_tabs(&text)
            && let Some(layout) = Layout::of(&text).filter(|own| own.is_dated)
        {
            return Ok(Self { text, layout: layout.into(), borrowed_lines: 0 });
        }
        match layout {
            Some(layout) => Ok(Self { text, layout: layout.into(), borrowed_lines: 0 }),
            None => Err(text),
        }
    }

    pub(crate) fn of_rows(header: &str, rows: &str) -> Option<Self> {
        let header = format!("{}\n", header.trim_end_matches('\n'));
        let mut table = Self::new(format!("{header}{rows}")).ok()?;
        table.layout.below = Layout::of(&header)?.below;
        (table.layout.start, table.borrowed_lines) = (header.len(), header.lines().count() as i64);
        Some(table)
    }

    pub(crate) fn is_dated(&self) -> bool {
        self.layout.is_dated
    }

    /// False if it has other columns, or repeats times, as another house's sheet does.
    pub(crate) fn continue_with(&mut self, next: &Self) -> bool {
        let times = |table: &Self| {
            let rows = table.read(None).map(|log| log.rows).unwrap_or_default();
            HashSet::<_>::from_iter(rows.iter().filter_map(|row| row.time))
        };
        let (own, other) = (times(self), times(next));
        // Two months may share their midnight.
        let goes_on = self.layout.headers == next.layout.headers
            && own.intersection(&other).count() < other.len().min(2);
        if goes_on {
            self.text.push_str(&next.text[next.layout.start..]);
        }
        goes_on
    }

    pub(crate) fn into_text(self) -> String {
        self.text
    }

    /// All that stands before the first row.
    pub fn header(&self) -> &str {
        &self.text[..self.layout.start]
    }

    /// As its dates themselves show it.
    pub fn date_order(&self) -> DateOrder {
        self.read(None).map_or(DateOrder::Ymd, |log| log.date_order)
    }

    /// Tables of about `bytes` each, with how many lines each leaves out before its rows.
    pub fn pieces(&self, bytes: usize) -> Vec<(String, u64)> {
        let cells_of = |record: &str| split(record.trim_end_matches('\n'), self.layout.delimiter);
        let is_header = |record: &str| self.layout.order_of(&cells_of(record)).is_some();
        let by_place = self.layout.place.is_some()
            && self.read(None).is_ok_and(|log| log.telling_place().is_some());
        let line = |record: &str| match by_place && is_header(record) {
            true => self.with_place_as_device(&cells_of(record)),
            false => record.to_owned(),
        };
        // The columns stand in the order of the latest header.
        let header_with = |latest: Option<&str>| {
            let current = |own| latest.filter(|_| is_header(own)).unwrap_or(own);
            String::from_iter(records(self.header()).map(current).map(line))
        };
        let (mut pieces, mut before, mut latest) = (vec![(header_with(None), 0)], 0, None);
        for record in records(&self.text[self.layout.start..]) {
            // The hour that autumn repeats can only be told apart within one piece.
            let is_at_night = || {
                let time = self.layout.time.time_of(&cells_of(record)).ok().flatten();
                time.and_then(|own| own.clock)
                    .is_some_and(|clock| !(5 * HOUR..22 * HOUR).contains(&clock))
            };
            let has_room = |filled| filled < bytes || (filled < bytes * 3 / 2 && is_at_night());
            let is_new_order = is_header(record);
            match pieces.last_mut() {
                // Right below a piece's own header, it would pass for a row of units.
                Some((piece, _))
                    if is_new_order || has_room(piece.len().saturating_sub(self.layout.start)) =>
                {
                    piece.push_str(&line(record))
                }
                _ => pieces.push((header_with(latest) + &line(record), before)),
            }
            before += record.lines().count() as u64;
            latest = is_new_order.then_some(record).or(latest);
        }
        pieces
    }

    /// One piece may hold one station alone, and must still know that the column tells stations apart.
    fn with_place_as_device(&self, header: &[String]) -> String {
        let place = self.layout.place.map(|column| &self.layout.headers[column]);
        let quoted = header.iter().map(|cell| match Some(cell) == place {
            true => "device".into(),
            false => format!("\"{}\"", cell.replace('"', "\"\"")),
        });
        Vec::from_iter(quoted).join(&char::from(self.layout.delimiter).to_string()) + "\n"
    }

    pub fn read(&self, order: Option<DateOrder>) -> Result<Log<'_>, Malformed> {
        self.read_as(Log::new(&self.layout, true), order, 0, Time::now())
    }

    pub(crate) fn add_to(
        &self,
        tracks: &mut Tracks<'_>,
        message: &Readings,
    ) -> Result<(), Malformed> {
        let (log, order) = (
            Log::new(&self.layout, tracks.reads_times()),
            tracks.zone.date_order.or(message.date_order),
        );
        self.read_as(log, order, message.lines_left_out as i64, tracks.received)?.add_to(tracks);
        Ok(())
    }

    fn read_as<'a>(
        &'a self,
        mut log: Log<'a>,
        order: Option<DateOrder>,
        lines_left_out: i64,
        now: Time,
    ) -> Result<Log<'a>, Malformed> {
        let layout = &self.layout;
        if layout.headers.len() > MOST_COLUMNS {
            return Err(Malformed(format!("the table has more than {MOST_COLUMNS} columns")));
        }
        let mut line = (self.header().lines().count() as i64 + 1 + lines_left_out
            - self.borrowed_lines) as u64;
        for record in records(&self.text[layout.start..]) {
            log.add(line, record.trim_end_matches('\n'));
            line += record.lines().count() as u64;
        }
        log.settle_thousands();
        log.leave_out_flagged();
        if layout.time.columns.is_empty()
            && log.rows.len() > 1
            && layout.long.is_none()
            && layout.device.is_none()
        {
            return Err(Malformed(
                "the table has several rows and no column of dates and times".into(),
            ));
        }
        let stated =
            layout.time.columns.iter().find_map(|column| times::order_in(&layout.headers[*column]));
        let order = stated.or(order);
        let doubt;
        (log.date_order, doubt) =
            times::date_order(log.rows.iter().filter_map(|row| row.time.as_ref()), order, now);
        log.receipt.warnings.extend(doubt);
        Ok(log)
    }
}

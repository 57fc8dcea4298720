//! Reads sensor logs and gateways' messages into points of standard metrics. No I/O.

mod autumn;
mod cells;
mod clock;
mod doubts;
mod fixed;
mod gathered;
mod halves;
mod json;
mod layout;
mod log;
mod makes;
mod marks;
mod names;
mod quality;
mod records;
mod senml;
mod sums;
mod table;
#[cfg(test)]
mod tests;
mod times;
mod timing;
mod tracks;
mod units;

use clock::Clock;
pub use doubts::holds_true;
pub use gathered::{Days, Gathered};
pub use log::Log;
pub use names::{mapping_of, names_a_metric};
use smartfarm_language::decode_text;
use smartfarm_schemas::devices::DeviceColumn;
use smartfarm_schemas::readings::{Readings, Receipt};
use smartfarm_schemas::time::Time;
use smartfarm_schemas::wire::Malformed;
use smartfarm_schemas::zones::Zone;
pub use table::Table;
pub use tracks::Track;
use tracks::Tracks;
pub use units::check_mapping;

const NOTHING_KNOWN: &str = "no column is a metric that smartfarm knows, so nothing watches them: say what they are in the zone's columns";

/// A body as text, in one of the three shapes that it can have.
pub enum Body {
    Json(String),
    Table(Table),
    /// Rows whose header is in an earlier message.
    Rows(String),
}

pub struct Parsed {
    pub tracks: Vec<Track>,
    /// How each was read, also those that are ignored.
    pub columns: Vec<DeviceColumn>,
    pub receipt: Receipt,
    /// The times are those of its arrival.
    is_by_arrival: bool,
    /// How far its times lie behind its arrival, if its device's clock may be wrong.
    lag: Option<i64>,
}

impl Body {
    pub fn of(bytes: &[u8]) -> Result<Self, Malformed> {
        let text = decode_text(bytes).ok_or_else(|| {
            Malformed(
                "this is not text: send CSV or JSON, or import an Excel file over HTTP".into(),
            )
        })?;
        let start = text.trim_start();
        if start.is_empty() {
            return Err(Malformed("there are no readings in an empty body".into()));
        }
        // A logger's "[Header]" line is no JSON.
        if start.starts_with('{')
            || start.strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with(['{', ']']))
        {
            return Ok(Self::Json(text));
        }
        Ok(match json::of_form(&text) {
            Some(json) => Self::Json(json),
            None => Table::new(text).map_or_else(Self::Rows, Self::Table),
        })
    }

    /// `received` is the time of what has none.
    pub fn parse(
        &self,
        message: &Readings,
        zone: &Zone,
        received: Time,
    ) -> Result<Parsed, Malformed> {
        let mut tracks = Tracks::new(message, zone, received, Clock::Believed);
        self.read(message, &mut tracks)?;
        let is_piece = message.date_order.is_some();
        let is_live = !message.is_history && !is_piece;
        let clock = if is_live { tracks.stated.clock(received.0) } else { Clock::Believed };
        if let Clock::Wrong(_) = clock {
            tracks = Tracks::new(message, zone, received, clock);
            self.read(message, &mut tracks)?;
        }
        let mut parsed = tracks.finish(clock);
        if is_live
            && parsed.receipt.rows == 1
            && parsed.receipt.rejected == 1
            && parsed.columns.is_empty()
        {
            let mut again = Tracks::new(message, zone, received, Clock::Unreadable);
            self.read(message, &mut again)?;
            let again = again.finish(Clock::Unreadable);
            parsed = if again.tracks.is_empty() { parsed } else { again };
        }
        let is_table = !matches!(self, Self::Json(_));
        let receipt = &mut parsed.receipt;
        if !parsed.tracks.is_empty() || is_piece {
            let is_unknown = parsed.columns.iter().all(|column| column.metric.is_none());
            receipt
                .warnings
                .extend((is_unknown && message.is_history).then(|| NOTHING_KNOWN.into()));
        } else if message.is_history {
            return Err(match parsed.columns.is_empty() {
                true => nothing_measured(receipt),
                false => Malformed(
                    "no measurement was found: every column is a setting, or is ignored".into(),
                ),
            });
        } else if is_table && parsed.columns.is_empty() && receipt.rejected < receipt.rows {
            receipt.reject_many(receipt.rows - receipt.rejected, "it holds no number".into());
        }
        Ok(parsed)
    }

    fn read(&self, message: &Readings, tracks: &mut Tracks<'_>) -> Result<(), Malformed> {
        match self {
            Self::Json(text) => json::read(text, tracks)?,
            Self::Table(table) => table.add_to(tracks, message)?,
            Self::Rows(_) => {
                return Err(Malformed(
                    "these rows have no header, and the device has sent none before".into(),
                ));
            }
        }
        Ok(())
    }

    /// Bare rows, read under the header that their device sent earlier.
    pub fn under(self, header: &str) -> Self {
        match self {
            Self::Rows(rows) => Table::of_rows(header, &rows).map_or(Self::Rows(rows), Self::Table),
            whole => whole,
        }
    }
}

/// Why a log whose rows gave this receipt has no value.
pub fn nothing_measured(receipt: &Receipt) -> Malformed {
    let cause = match receipt.rejected_rows.first() {
        _ if receipt.rows == 0 => "it has no rows below its header".into(),
        Some(row) if row.line > 0 => format!("line {}: {}", row.line, row.cause),
        _ => receipt.warnings.iter().find(|own| own.ends_with("left out")).cloned().unwrap_or(
            "no column beside the time holds numbers; part its cells with commas, semicolons or tabs".into(),
        ),
    };
    Malformed(format!("no measurement was found: {cause}"))
}

/// The log among a workbook's sheets. Sheets with one header are one log, as those of months are.
pub fn log_among(sheets: Vec<(String, String)>) -> Result<String, Malformed> {
    let tables = sheets.into_iter().filter_map(|(name, text)| Some((name, Table::new(text).ok()?)));
    let mut logs = tables.filter(|(_, table)| table.is_dated());
    let (first, mut whole) = logs.next().ok_or_else(|| {
        Malformed(
            "no measurement was found: no sheet has a header, and rows with dates below it".into(),
        )
    })?;
    for (name, table) in logs {
        if !whole.continue_with(&table) {
            return Err(Malformed(format!(
                "the sheets {first:?} and {name:?} hold different logs: save each in a file of its own, and import it into its zone"
            )));
        }
    }
    Ok(whole.into_text())
}

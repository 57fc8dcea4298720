//! What follows from a farm's journal: holds, its sheets, and the intervals that labels state. No I/O.

mod holds;
mod label;
mod sheet;
mod words;

pub use holds::Book;
pub use label::stated_intervals;
pub use sheet::{read_sheet, write_sheet};
pub use words::{amount, figure, told_entry, told_hold};

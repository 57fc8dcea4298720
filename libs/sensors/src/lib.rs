//! Sensors: their logs and messages, the series that those become, and the words for their figures.

mod query;
pub mod readings;
pub mod series;
mod words;
mod zone_view;

pub use words::Words;
pub use zone_view::{READS_AT_ONCE, SeriesSource, ZoneView};

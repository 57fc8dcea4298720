//! Everything that crosses the bus or the HTTP door: types, checked ids and subjects. No I/O.
//!
//! These types are promises. A field may be added with a default; anything else needs a new
//! version in the message's `ce-type` and a reader for the old one.

pub mod access;
pub mod advice;
pub mod alerts;
pub mod api;
pub mod binary;
pub mod brief;
pub mod bucket;
pub mod catalog;
pub mod dead_letters;
pub mod devices;
pub mod edits;
pub mod feedback;
pub mod forecast;
pub mod ids;
pub mod inbox;
pub mod journal;
pub mod labels;
pub mod limits;
pub mod log;
pub mod lookup;
pub mod query;
pub mod question;
pub mod readings;
pub mod recipients;
pub mod replay;
pub mod results;
pub mod retention;
pub mod rules;
pub mod spec;
mod stage;
pub mod steps;
#[cfg(test)]
mod stored_formats;
pub mod time;
pub mod tongue;
pub mod transfer;
pub mod wire;
pub mod zones;

pub use stage::StageName;

//! From a question and what was found for it to a cited answer. No I/O.

mod checker;
mod citations;
mod differences;
pub mod doses;
pub mod doubt;
mod explanation;
mod figures;
mod first_aid;
#[cfg(test)]
mod fixtures;
mod harm;
mod likeness;
mod overview;
pub mod prompt;
pub mod quoted;
mod quotes;
pub mod reading;
mod report;
pub mod sensors;
mod speech;
pub mod work;

pub use checker::Checker;
pub use explanation::explained;
pub use first_aid::FirstAid;
pub use speech::{speech, spoken_reply};

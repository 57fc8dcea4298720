//! Who is told what and when, and in which words. No I/O.

mod due;
mod failures;
mod message;
mod page;
mod schedule;
mod sources;
#[cfg(test)]
mod tests;
mod tickets;

pub use due::{Notice, Occasion, Roll, is_same_trouble};
pub use failures::{may_try, note_failure, note_removal, note_success};
pub use message::{Letterhead, Message};
pub use page::report_page;
pub use schedule::Digest;
pub use tickets::Ticket;

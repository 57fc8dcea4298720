//! Questions about readings. Code works out every figure, and each answer gives its window or its age.

mod alarms;
mod blanks;
mod brief;
mod check;
mod figures;
mod findings;
mod period;
mod question;
mod report;
mod results;
mod risks;
mod turns;
mod week;
mod window;

pub use alarms::reacted;
pub(crate) use blanks::{blank, take};
pub use brief::{Survey, brief};
pub use check::Manuals;
pub use question::{Aim, SensorQuestion, named_zone};
pub(crate) use question::{as_typed, looks_beyond_here, says_something, take_zones};
pub use report::report;
pub use week::weekly_report;
pub(crate) use window::Window;

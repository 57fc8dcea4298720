//! Series of points: how they are stored and summed up, what is derived from them, and when they break a rule. No I/O.

mod block;
mod daylight;
mod derived;
mod episodes;
mod hours;
mod joined;
mod metrics;
mod quality;
mod rhythm;
mod room;
mod setpoints;
mod summary;
mod tally;
mod trend;

pub use block::{Block, Mark, POINT_BYTES, Point};
pub use daylight::{Daylight, LIGHT_METRICS};
pub use derived::{daily_light_integrals, dew_point, growing_degree_days, paired, vpd};
pub use episodes::{episodes, is_back, run_start, time_where};
pub use hours::Hours;
pub use joined::{Held, ProbeSamples, beside, of_metric};
pub use metrics::{Standard, is_daily, standard};
pub use quality::{RESTLESS, STUCK_AFTER, flags, trusted};
pub use rhythm::{Heard, lifetime};
pub use room::{Applicant, admit, share};
pub use setpoints::{AIR_SETPOINT, HEATING_SETPOINT, SETPOINTS, setpoints_of};
use smartfarm_schemas::time::MINUTE;
pub use summary::Summary;
pub use tally::{is_tally_over, tallies, tried};
pub use trend::rate_an_hour;

/// A value speaks for this long, and longer if its probe reports seldom.
pub const FRESH_FOR: i64 = 90 * MINUTE;

/// A clock may be this far off and still be believed.
pub const CLOCK_SLACK: i64 = 5 * MINUTE;

/// Milliseconds since 1970, and a value.
pub type Sample = (i64, f64);

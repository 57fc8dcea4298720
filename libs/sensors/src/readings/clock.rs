//! Whether a live message's times can be believed. A wrong clock must not hide a frost.

use smartfarm_schemas::time::{DAY, HOUR};

use crate::series::{CLOCK_SLACK, FRESH_FOR};

/// The start of 2000. A logger whose clock was never set writes earlier times.
pub const EARLIEST: i64 = 946_684_800_000;
/// No two time zones lie further apart.
pub const WIDEST_OFFSET: i64 = 26 * HOUR;

/// The times that a message states.
#[derive(Clone, Copy, Default)]
pub struct Stated {
    /// The oldest and the newest.
    pub span: Option<(i64, i64)>,
    pub lacks_offset: bool,
    /// Its sender keeps no backlog, as Tasmota does not, so it was measured just now.
    pub is_current: bool,
}

/// A figure is what brings the newest time to the message's arrival.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Clock {
    Believed,
    /// A lone reading has something that is no time, and is stored by its arrival.
    Unreadable,
    /// The readings are stored by their arrival.
    Wrong(i64),
    /// It may be wrong, or the readings late. They keep their times, and are judged by their arrival.
    Behind(i64),
}

impl Stated {
    pub fn note(&mut self, time: i64, lacks_offset: bool) {
        let (oldest, newest) = self.span.unwrap_or((time, time));
        self.span = Some((oldest.min(time), newest.max(time)));
        self.lacks_offset |= lacks_offset;
    }

    pub fn clock(&self, received: i64) -> Clock {
        let Some((oldest, newest)) = self.span else { return Clock::Believed };
        let (lag, length) = (received - newest, newest - oldest);
        let is_impossible = newest < EARLIEST || oldest > received + CLOCK_SLACK;
        // One bad row among good ones is rejected alone, and a long log is no live reading.
        let may_be_offset = lag.abs() <= WIDEST_OFFSET && length <= FRESH_FOR;
        let is_off =
            lag < -CLOCK_SLACK || (lag > CLOCK_SLACK && self.is_current && self.lacks_offset);
        if (is_impossible && length <= DAY) || (is_off && may_be_offset) {
            Clock::Wrong(lag)
        } else if lag > FRESH_FOR && (length == 0 || (length <= FRESH_FOR && self.lacks_offset)) {
            Clock::Behind(lag)
        } else {
            Clock::Believed
        }
    }
}

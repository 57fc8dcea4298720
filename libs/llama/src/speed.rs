//! How fast this machine runs the LLM. It is timed at the start, and every answer corrects that.

use std::time::{Duration, Instant};

/// A timing on a busy machine would otherwise keep the model from ever running, and being timed, again.
const TRUSTED_FOR: Duration = Duration::from_secs(600);
/// Fewer tokens than this are read more slowly each than a prompt's.
pub const TIMED_TOKENS: usize = 32;

#[derive(Default)]
pub struct Speed {
    /// For one token.
    reading: Option<Duration>,
    writing: Option<Duration>,
    timed_at: Option<Instant>,
}

impl Speed {
    pub fn note(&mut self, tokens: usize, took: Duration) {
        let own = match tokens {
            1 => &mut self.writing,
            TIMED_TOKENS.. => &mut self.reading,
            _ => return,
        };
        let each = took / tokens as u32;
        *own = Some(own.map_or(each, |earlier| (earlier + each) / 2));
        self.timed_at = Some(Instant::now());
    }

    pub fn time_for(&self, read: usize, written: usize) -> Duration {
        self.reading.unwrap_or_default() * read as u32
            + self.writing.unwrap_or_default() * written as u32
    }

    /// True once, when the last timing is old.
    pub fn is_due(&mut self) -> bool {
        self.timed_at.take_if(|at| at.elapsed() > TRUSTED_FOR).is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reading_and_writing_are_timed_apart_and_a_new_timing_corrects_the_old() {
        let mut speed = Speed::default();
        speed.note(100, Duration::from_secs(2));
        speed.note(1, Duration::from_millis(100));
        assert_eq!(speed.time_for(200, 30), Duration::from_secs(7));
        speed.note(1, Duration::from_millis(300));
        assert_eq!(speed.time_for(0, 10), Duration::from_secs(2));
    }
}

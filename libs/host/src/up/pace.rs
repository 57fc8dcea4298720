//! Holds back a farm that publishes faster than its share. Its messages then wait at their sender,
//! and not in the server's one queue, where another farm's frost would wait behind them.

use std::collections::HashMap;
use std::fmt::Debug;
use std::hash::Hash;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

pub const USUAL_RATE: u32 = 200;
/// A farm that was quiet may use so much of its share at once.
const BURST: Duration = Duration::from_millis(500);
const BETWEEN_WARNINGS: Duration = Duration::from_secs(60);

smartfarm_jetstream::metrics! {
    HELD_BACK: IntCounterVec = counter("held_back_total", ["protocol"],
        "Messages that had to wait, since their farm was sending faster than its limit.");
}

/// `K` says whose a share is.
pub struct Pace<K> {
    protocol: &'static str,
    each_second: u32,
    shares: Mutex<HashMap<K, Share>>,
}

struct Share {
    spent_until: Instant,
    warned: Option<Instant>,
}

impl<K: Clone + Debug + Eq + Hash> Pace<K> {
    pub fn new(protocol: &'static str, each_second: u32) -> Self {
        HELD_BACK.with_label_values(&[protocol]);
        Self { protocol, each_second, shares: Mutex::default() }
    }

    /// A connection waits with one message at a time, so a farm's connections take turns.
    pub async fn wait(&self, whose: &K, counts_for: u32) {
        let delay = self.delay(whose, counts_for, Instant::now());
        if !delay.is_zero() {
            HELD_BACK.with_label_values(&[self.protocol]).inc();
            tokio::time::sleep(delay).await;
        }
    }

    fn delay(&self, whose: &K, counts_for: u32, now: Instant) -> Duration {
        let mut shares = self.shares.lock().unwrap_or_else(PoisonError::into_inner);
        if shares.len() == shares.capacity() {
            shares.retain(|_, share| share.spent_until + BETWEEN_WARNINGS > now);
        }
        let share = shares.entry(whose.clone()).or_insert(Share { spent_until: now, warned: None });
        let start = share.spent_until.max(now);
        share.spent_until = start + Duration::from_secs(counts_for.into()) / self.each_second;
        let delay = start.saturating_duration_since(now + BURST);
        if !delay.is_zero() && share.warned.is_none_or(|then| now - then > BETWEEN_WARNINGS) {
            share.warned = Some(now);
            let (protocol, limit) = (self.protocol, self.each_second);
            tracing::warn!(
                farm = ?whose,
                limit,
                "messages come faster than --{protocol}-rate-limit, and are held back"
            );
        }
        delay
    }
}

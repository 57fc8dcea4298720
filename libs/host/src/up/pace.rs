//! Holds back a farm that publishes faster than its share. Its messages then wait at their sender,
//! and not in the broker's one queue, where another farm's frost would wait behind them.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use smartfarm_jetstream::metrics::NO_LABELS;
use smartfarm_schemas::ids::FarmId;

pub const USUAL_RATE: u32 = 200;
/// A farm that was quiet may use so much of its share at once.
const BURST: Duration = Duration::from_millis(500);
const BETWEEN_WARNINGS: Duration = Duration::from_secs(60);

smartfarm_jetstream::metrics! {
    HELD_BACK: IntCounterVec = counter("mqtt_held_back_total", [],
        "MQTT messages that had to wait, since their farm was sending faster than its limit.");
}

pub struct Pace {
    each_second: u32,
    /// Callers with no token have one share between them.
    shares: Mutex<HashMap<Option<FarmId>, Share>>,
}

struct Share {
    spent_until: Instant,
    warned: Option<Instant>,
}

impl Pace {
    pub fn new(each_second: u32) -> Self {
        HELD_BACK.with_label_values(NO_LABELS);
        Self { each_second, shares: Mutex::default() }
    }

    /// A connection waits with one message at a time, so a farm's connections take turns.
    pub async fn wait(&self, farm: &Option<FarmId>) {
        let delay = self.delay(farm, Instant::now());
        if !delay.is_zero() {
            HELD_BACK.with_label_values(NO_LABELS).inc();
            tokio::time::sleep(delay).await;
        }
    }

    fn delay(&self, farm: &Option<FarmId>, now: Instant) -> Duration {
        let mut shares = self.shares.lock().unwrap_or_else(PoisonError::into_inner);
        let share = shares.entry(farm.clone()).or_insert(Share { spent_until: now, warned: None });
        let start = share.spent_until.max(now);
        share.spent_until = start + Duration::from_secs(1) / self.each_second;
        let delay = start.saturating_duration_since(now + BURST);
        if !delay.is_zero() && share.warned.is_none_or(|then| now - then > BETWEEN_WARNINGS) {
            share.warned = Some(now);
            let (farm, limit) = (farm.as_ref().map(FarmId::as_str), self.each_second);
            tracing::warn!(
                farm,
                limit,
                "MQTT messages come faster than --mqtt-rate-limit, and are held back"
            );
        }
        delay
    }
}

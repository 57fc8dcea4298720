//! Questions go first. A thread's priority does not reach the work that ingest makes for the bus
//! and the stores, so while this process is being asked, its bulk work is taken in slow steps.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

/// For this long after a question came, another is expected.
const ALERT: Duration = Duration::from_millis(500);
/// Twenty short documents a second is about what a small box embeds.
const STEP: Duration = Duration::from_millis(50);

static LAST_QUESTION: Mutex<Option<Instant>> = Mutex::new(None);

pub fn claim() {
    *LAST_QUESTION.lock().unwrap_or_else(PoisonError::into_inner) = Some(Instant::now());
}

pub async fn give() {
    let last = *LAST_QUESTION.lock().unwrap_or_else(PoisonError::into_inner);
    if last.is_some_and(|last| last.elapsed() < ALERT) {
        tokio::time::sleep(STEP).await;
    }
}

//! Farms take turns, so that many questions in one do not hold up another's.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use smartfarm_jetstream::metrics::NO_LABELS;
use smartfarm_schemas::ids::FarmId;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

/// Only a message that has been pulled can pass those before it, so far more are held than worked on.
pub const MOST_HELD: usize = 1024;
const HELD_FOR_A_FARM: usize = 128;
const AT_WORK_FOR_A_FARM: usize = 8;
const AT_WORK: usize = 16;

smartfarm_jetstream::metrics! {
    REFUSED: IntCounterVec = counter("refused_questions_total", [],
        "Questions and searches that were refused, since their farm had too many waiting.");
}

pub struct Turns {
    held: Places,
    at_work_by_farm: Places,
    at_work: Arc<Semaphore>,
    at_model: Places,
}

/// So many for each farm, given out in the order of asking.
struct Places {
    count: usize,
    by_farm: Mutex<HashMap<FarmId, Weak<Semaphore>>>,
}

impl Places {
    fn new(count: usize) -> Self {
        Self { count, by_farm: Mutex::default() }
    }

    fn of(&self, farm: &FarmId) -> Arc<Semaphore> {
        let mut by_farm = self.by_farm.lock().unwrap_or_else(PoisonError::into_inner);
        by_farm.get(farm).and_then(Weak::upgrade).unwrap_or_else(|| {
            by_farm.retain(|_, places| places.strong_count() > 0);
            let places = Arc::new(Semaphore::new(self.count));
            by_farm.insert(farm.clone(), Arc::downgrade(&places));
            places
        })
    }
}

impl Turns {
    pub fn new() -> Self {
        REFUSED.with_label_values(NO_LABELS);
        Self {
            held: Places::new(HELD_FOR_A_FARM),
            at_work_by_farm: Places::new(AT_WORK_FOR_A_FARM),
            at_work: Arc::new(Semaphore::new(AT_WORK)),
            at_model: Places::new(1),
        }
    }

    /// The turn lasts until it is dropped. The error says why there is none.
    pub async fn to_work(&self, farm: &FarmId) -> Result<[OwnedSemaphorePermit; 3], String> {
        let Ok(held) = self.held.of(farm).try_acquire_owned() else {
            REFUSED.with_label_values(NO_LABELS).inc();
            return Err(format!(
                "this farm has {HELD_FOR_A_FARM} questions waiting: ask again in a moment"
            ));
        };
        Ok([held, take(self.at_work_by_farm.of(farm)).await, take(self.at_work.clone()).await])
    }

    /// One question's passages fill all cores, so a farm loses little by having one read at a time.
    pub async fn at_model<T>(&self, farm: &FarmId, work: impl Future<Output = T>) -> T {
        let _turn = take(self.at_model.of(farm)).await;
        work.await
    }
}

async fn take(places: Arc<Semaphore>) -> OwnedSemaphorePermit {
    places.acquire_owned().await.expect("the semaphore is never closed")
}

#[cfg(test)]
mod tests {
    use futures::FutureExt;

    use super::*;

    #[test]
    fn a_busy_farm_waits_and_is_then_refused_while_another_goes_at_once() {
        let (turns, [busy, quiet]) =
            (Turns::new(), ["busy", "quiet"].map(|id| id.parse().unwrap()));
        let mut working =
            Vec::from_iter((0..AT_WORK_FOR_A_FARM).map(|_| turns.to_work(&busy).now_or_never()));
        assert!(working.iter().all(|turn| matches!(turn, Some(Ok(_)))));
        let mut waiting = Vec::from_iter(
            (AT_WORK_FOR_A_FARM..HELD_FOR_A_FARM).map(|_| turns.to_work(&busy).boxed()),
        );
        assert!(waiting.iter_mut().all(|turn| turn.now_or_never().is_none()));
        assert!(matches!(turns.to_work(&busy).now_or_never(), Some(Err(_))));
        assert!(matches!(turns.to_work(&quiet).now_or_never(), Some(Ok(_))));
        working.pop();
        assert!(matches!((&mut waiting[0]).now_or_never(), Some(Ok(_))));

        let mut reading = turns.at_model(&busy, std::future::pending::<()>()).boxed();
        assert!((&mut reading).now_or_never().is_none());
        assert!(turns.at_model(&busy, async {}).now_or_never().is_none());
        assert!(turns.at_model(&quiet, async {}).now_or_never().is_some());
    }
}

//! Notices a large import whose sender did not say that it is one.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use smartfarm_schemas::ids::FarmId;
use smartfarm_schemas::log::Lane;

const BURST_DOCUMENTS: u32 = 16;
/// A pause this long ends a burst.
const PAUSE: Duration = Duration::from_secs(5);

#[derive(Default)]
pub struct Lanes {
    bursts: Mutex<HashMap<FarmId, (Instant, u32)>>,
}

impl Lanes {
    pub fn choose(&self, farm: &FarmId, asked: Lane) -> Lane {
        if asked == Lane::Bulk {
            return Lane::Bulk;
        }
        let mut bursts = self.bursts.lock().unwrap_or_else(PoisonError::into_inner);
        bursts.retain(|_, (last, _)| last.elapsed() < PAUSE);
        let burst = bursts.entry(farm.clone()).or_insert((Instant::now(), 0));
        *burst = (Instant::now(), burst.1.saturating_add(1));
        if burst.1 > BURST_DOCUMENTS { Lane::Bulk } else { Lane::Interactive }
    }
}

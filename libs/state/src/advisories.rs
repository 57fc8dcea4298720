//! Advisories and all-clears, each stored and announced once.

use std::collections::BTreeMap;
use std::time::SystemTime;

use async_nats::jetstream::message::StreamMessage;
use async_nats::jetstream::stream::Stream;
use opentelemetry::Context;
use smartfarm_jetstream::streams::{last_message, next_message, raw_message};
use smartfarm_jetstream::telemetry::traced;
use smartfarm_jetstream::{Bus, BusError};
use smartfarm_schemas::advice::{Advisory, AdvisoryState, FarmAdvisory};
use smartfarm_schemas::ids::{FarmId, Place};
use smartfarm_schemas::readings::Measured;
use smartfarm_schemas::time::{DAY, Time};
use smartfarm_schemas::wire::{Decode, Encode};
use tokio::sync::Mutex;

pub struct Advisories {
    pub(crate) bus: Bus,
    pub(crate) stream: Stream,
    /// For each farm, a sequence up to which every episode is long over.
    pub(crate) starts: Mutex<BTreeMap<FarmId, u64>>,
}

impl Advisories {
    /// Any number of workers may announce the same one.
    pub async fn announce(&self, advisory: &FarmAdvisory, trace: &Context) -> Result<(), BusError> {
        self.bus.store_once(traced(advisory.encode(), trace)).await
    }

    /// Has `advise` look at a zone now.
    pub async fn nudge(&self, place: Place, trace: &Context) -> Result<(), BusError> {
        self.bus.store(traced(Measured(place).encode(), trace)).await.map(drop)
    }

    /// An episode's message in the state `open` or `cleared`, and when it was stored.
    pub(crate) async fn stored(
        &self,
        farm: &FarmId,
        of: &Advisory,
        state: &str,
    ) -> Result<Option<(Advisory, Time)>, BusError> {
        let subject = format!("smartfarm.{farm}.advisory.{}.{}.{state}", of.zone, of.id);
        Ok(last_message(&self.stream, &subject).await?.as_ref().and_then(read))
    }

    /// Each episode in its latest state, the newest first.
    pub async fn list(&self, farm: &FarmId) -> Result<Vec<Advisory>, BusError> {
        Ok(self.after(farm, 0).await?.into_iter().map(|(advisory, _)| advisory).collect())
    }

    /// As `list`, but only those that are open or ended in the last two weeks.
    pub async fn recent(&self, farm: &FarmId) -> Result<Vec<Advisory>, BusError> {
        let start = self.starts.lock().await.get(farm).copied().unwrap_or(0);
        let mut all = self.after(farm, start).await?;
        let past = all.iter().map(|(_, sequence)| sequence + 1).max();
        all.retain(|(one, _)| {
            one.state == AdvisoryState::Open || Time::now().0 - one.time.0 <= 15 * DAY
        });
        let needed = all.iter().map(|(_, sequence)| *sequence).min().or(past);
        self.starts.lock().await.insert(farm.clone(), needed.map_or(start, |own| own - 1));
        Ok(all.into_iter().map(|(advisory, _)| advisory).collect())
    }

    /// Each with the sequence of its latest message.
    async fn after(&self, farm: &FarmId, mut after: u64) -> Result<Vec<(Advisory, u64)>, BusError> {
        let (filter, mut by_id) = (format!("smartfarm.{farm}.advisory.>"), BTreeMap::new());
        while let Some(message) = next_message(&self.stream, &filter, after + 1).await? {
            after = message.sequence;
            if let Some((mut advisory, _)) = read(&message) {
                let opening =
                    by_id.remove(&advisory.id).map(|(open, _): (Advisory, _)| open.message);
                advisory.opened_as = advisory.opened_as.or(opening);
                by_id.insert(advisory.id.clone(), (advisory, after));
            }
        }
        let mut advisories = Vec::from_iter(by_id.into_values());
        advisories.sort_by_key(|(advisory, _)| std::cmp::Reverse(advisory.time));
        Ok(advisories)
    }
}

fn read(message: &StreamMessage) -> Option<(Advisory, Time)> {
    let decoded =
        FarmAdvisory::decode(&raw_message(&message.subject, None, &message.payload)).ok()?;
    Some((decoded.advisory, SystemTime::from(message.time).into()))
}

//! The `measure` stage: messages of readings in, series out.

mod again;
mod batch;

use std::collections::BTreeMap;
use std::time::Duration;

use batch::{BATCH_BYTES, Batch};
use futures::future::join_all;
use smartfarm_jetstream::{Capacity, Failure, Job, Outcome, Stage, async_trait};
use smartfarm_schemas::StageName;
use smartfarm_schemas::ids::Place;
use smartfarm_schemas::readings::{MeasureInput, Readings};
use smartfarm_schemas::time::Time;
use smartfarm_sensors::readings::Body;
use smartfarm_state::FarmState;

const BETWEEN_ROUNDS: Duration = Duration::from_secs(600);

#[derive(Clone)]
pub struct Measure {
    state: FarmState,
}

type Message<'a> = (usize, &'a Job<MeasureInput>, &'a Readings);

#[async_trait]
impl Stage for Measure {
    const NAME: StageName = StageName::Measure;
    type Input = MeasureInput;

    // A batch costs a few writes whatever its size, so under load it pays to let messages gather.
    fn capacity(&self) -> Capacity {
        Capacity { batches: 1, batch_size: 500 }
    }

    async fn handle(&self, jobs: &[Job<MeasureInput>]) -> Vec<Outcome> {
        let (mut outcomes, mut by_zone) =
            (vec![Ok(()); jobs.len()], BTreeMap::<&Place, Vec<Message<'_>>>::new());
        for (at, job) in jobs.iter().enumerate() {
            match &job.input {
                MeasureInput::Readings(readings) => {
                    by_zone.entry(&readings.place).or_default().push((at, job, readings))
                }
                MeasureInput::Again(place) => outcomes[at] = self.read_again(place).await,
            }
        }
        let zones: Vec<_> =
            by_zone.iter().map(|(place, messages)| self.measure(place, messages)).collect();
        for (messages, result) in by_zone.values().zip(join_all(zones).await) {
            match result {
                Ok(refused) => refused
                    .into_iter()
                    .for_each(|(at, cause)| outcomes[at] = Err(Failure::Rejected(cause))),
                Err(failure) => {
                    messages.iter().for_each(|(at, ..)| outcomes[*at] = Err(failure.clone()))
                }
            }
        }
        outcomes
    }
}

impl Measure {
    pub fn new(state: FarmState) -> Self {
        Self { state }
    }

    /// Packs old readings, and lets those expire that are to. Any number of processes may do so.
    pub async fn keep_tidy(self) {
        self.tidy_every(BETWEEN_ROUNDS, Time::now).await;
    }

    pub async fn tidy_every(self, pause: Duration, now: impl Fn() -> Time) {
        loop {
            tokio::time::sleep(pause).await;
            if let Err(error) = self.state.readings.pack_when_due(now()).await {
                tracing::warn!(%error, "old readings will be packed later");
            }
            for zone in self.state.zones.list(None).await.unwrap_or_default() {
                if let Err(error) = self.state.retention.step(&zone, now()).await {
                    tracing::warn!(%error, "old readings will expire later");
                }
            }
        }
    }

    /// Returns the messages that cannot be read at all, each with why.
    async fn measure(
        &self,
        place: &Place,
        messages: &[Message<'_>],
    ) -> Result<Vec<(usize, String)>, Failure> {
        let record = self.state.zones.get(place).await?.record;
        let (mut batch, mut refused) = (Batch::default(), Vec::new());
        // While the zone is read again, those who ask still see the earlier series.
        let epochs = [record.shown, record.epoch].into();
        let (mut bytes, mut is_live) = (0, false);
        for (at, job, readings) in messages {
            if bytes > BATCH_BYTES {
                is_live |= batch.has_live_points();
                std::mem::take(&mut batch).store(&self.state, place, &epochs).await?;
                bytes = 0;
            }
            bytes += readings.body.len();
            let body = match Body::of(&readings.body) {
                Ok(body) => Ok(self.state.csv_headers.apply(body, readings, job.sequence).await?),
                unreadable => unreadable,
            };
            if let Err(cause) = body.and_then(|body| {
                batch.add(&body, readings, job.sequence, job.stored_at.into(), &record)
            }) {
                refused.push((*at, cause.0));
            }
        }
        batch.store(&self.state, place, &epochs).await?;
        if let Some((_, job, _)) = messages.last().filter(|_| is_live || batch.has_live_points()) {
            self.state.advisories.nudge(place.clone(), job.sink.trace()).await?;
        }
        Ok(refused)
    }
}

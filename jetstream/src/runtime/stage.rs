//! What a stage is, as far as the runtime knows.

use std::time::SystemTime;

use futures::future::join_all;
use opentelemetry::Context;
use smartfarm_schemas::StageName;
use smartfarm_schemas::catalog::DocumentRecord;
use smartfarm_schemas::ids::{DocumentName, FarmId, Place, Revision, Version};
use smartfarm_schemas::inbox::{Action, InboxMessage};
use smartfarm_schemas::log::{Event, Lane, Logged, Position, Retired};
use smartfarm_schemas::question::{Addressed, Evidence, Reply};
use smartfarm_schemas::wire::{Decode, Encode, RawMessage};

use crate::bus::Bus;
use crate::error::BusError;
use crate::telemetry::traced;

/// A stage must give the same result when it sees a message twice, or messages in another order.
pub trait Stage: Send + Sync + 'static {
    const NAME: StageName;
    type Input: Decode + Send + Sync + 'static;

    fn capacity(&self) -> Capacity;

    /// Returns one outcome for each job, in the jobs' order.
    fn handle(&self, jobs: &[Job<Self::Input>]) -> impl Future<Output = Vec<Outcome>> + Send;
}

/// A stage that gains nothing from batches.
pub trait OneByOne: Send + Sync + 'static {
    const NAME: StageName;
    type Input: Decode + Send + Sync + 'static;

    /// How many jobs one process takes on in each lane.
    fn at_once(&self) -> usize;

    fn handle(&self, job: &Job<Self::Input>) -> impl Future<Output = Outcome> + Send;
}

impl<S: OneByOne> Stage for S {
    const NAME: StageName = S::NAME;
    type Input = S::Input;

    fn capacity(&self) -> Capacity {
        Capacity::one_by_one(self.at_once())
    }

    async fn handle(&self, jobs: &[Job<S::Input>]) -> Vec<Outcome> {
        join_all(jobs.iter().map(|job| OneByOne::handle(self, job))).await
    }
}

/// What one process takes on at once, in each lane.
#[derive(Clone, Copy, Debug)]
pub struct Capacity {
    pub batches: usize,
    /// A batch holds what is waiting, up to this. No message that was pulled waits for others.
    pub batch_size: usize,
}

impl Capacity {
    pub fn one_by_one(at_once: usize) -> Self {
        Self { batches: at_once, batch_size: 1 }
    }
}

pub struct Job<T> {
    pub input: T,
    /// The message's place in its stream.
    pub sequence: u64,
    pub stored_at: SystemTime,
    pub sink: Sink,
}

pub type Outcome = Result<(), Failure>;

/// Why a message was not done, shaped by what should happen to it next.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Failure {
    /// It may work next time. This uses up an attempt.
    #[error("{0}")]
    Retry(String),
    /// A store or server is away. The runtime waits, stops pulling, and counts no attempt.
    #[error("{0}")]
    Outage(String),
    /// It can never succeed: it becomes a dead letter, and its document fails or its asker is told.
    #[error("{0}")]
    Rejected(String),
}

impl From<BusError> for Failure {
    fn from(error: BusError) -> Self {
        match error {
            BusError::Unavailable(_) | BusError::Full(_) => Self::Outage(error.to_string()),
            BusError::Invalid(cause) => Self::Retry(cause),
        }
    }
}

/// Takes a job's outputs and carries its trace on to them. Each call returns once its message is
/// stored, so the job is never acknowledged before them.
pub struct Sink {
    pub(super) bus: Bus,
    pub(super) trace: Context,
}

impl Sink {
    /// For a door, which hands its outputs in as any other caller does.
    pub fn trace(&self) -> &Context {
        &self.trace
    }

    pub async fn log<E: Event>(&self, event: Logged<E>) -> Outcome {
        self.log_raw(event.encode()).await
    }

    /// For an event that was read from a log.
    pub async fn log_raw(&self, event: RawMessage) -> Outcome {
        self.bus.store(traced(event, &self.trace)).await?;
        Ok(())
    }

    /// Asks for a version's original to be run through every stage again.
    pub async fn submit_again(&self, farm: &FarmId, name: DocumentName, of: Version) -> Outcome {
        let again =
            InboxMessage { farm: farm.clone(), name, lane: Lane::Bulk, action: Action::Again(of) };
        self.log_raw(again.encode()).await
    }

    /// Asks for every version that the record has retired to be erased. `sibling` is any revision of the document.
    pub async fn retire(&self, sibling: &Revision, record: &DocumentRecord) -> Outcome {
        for version in &record.retired {
            let revision = Revision { version: *version, ..sibling.clone() };
            self.log(Position::whole(revision, Lane::Interactive).holding(Retired {})).await?;
        }
        Ok(())
    }

    pub async fn evidence(&self, evidence: Addressed<Evidence>) -> Outcome {
        self.bus.store(traced(evidence.encode(), &self.trace)).await?;
        Ok(())
    }

    pub async fn measured(&self, place: Place) -> Outcome {
        Ok(self.bus.nudge(place, &self.trace).await?)
    }

    /// Replies are not stored: they go to whoever listens now.
    pub async fn reply(&self, reply: Addressed<Reply>) -> Outcome {
        Ok(self.bus.send(traced(reply.encode(), &self.trace)).await?)
    }
}

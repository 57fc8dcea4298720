//! The one place where messages are pulled, retried, acknowledged, buried, counted and traced.

mod delivery;
mod erased;
mod pull;
mod quarantine;
mod right_of_way;
mod settle;
mod stage;

use std::sync::Arc;
use std::time::Duration;

pub use stage::{Capacity, Failure, Job, OneByOne, Outcome, Sink, Stage};
use tokio::sync::Mutex;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::bus::Bus;
use crate::topology;

#[derive(Clone, Debug)]
pub struct Policy {
    pub max_attempts: u32,
    /// The wait before the second attempt. Each later one waits twice as long.
    pub first_retry: Duration,
    /// How long work in hand may take after a stop is asked for.
    pub drain: Duration,
}

impl Default for Policy {
    fn default() -> Self {
        Self {
            max_attempts: 5,
            first_retry: Duration::from_secs(1),
            drain: Duration::from_secs(10),
        }
    }
}

pub struct Worker<S> {
    stage: S,
    bus: Bus,
    policy: Policy,
    stop: CancellationToken,
    /// Cancelled when the time to drain is over: work that is still in hand goes back.
    abandon: CancellationToken,
    /// Held by the one message that is being tried again, so that a crash has one suspect in this stage.
    suspect: Mutex<()>,
}

impl<S: Stage> Worker<S> {
    /// Runs a stage until `stop`, then finishes or hands back what it holds.
    pub async fn run(stage: S, bus: Bus, policy: Policy, stop: CancellationToken) {
        let worker = Arc::new(Self {
            stage,
            bus,
            policy,
            stop,
            abandon: CancellationToken::new(),
            suspect: Mutex::new(()),
        });
        crate::metrics::start_counting(S::NAME);
        let tasks = TaskTracker::new();
        for durable in topology::durables(S::NAME) {
            tasks.spawn(worker.clone().pull_until_stopped(durable, tasks.clone()));
        }
        worker.stop.cancelled().await;
        tasks.close();
        if tokio::time::timeout(worker.policy.drain, tasks.wait()).await.is_err() {
            worker.abandon.cancel();
            tasks.wait().await;
        }
        // Acknowledgements are buffered, and the process may end next.
        tokio::time::timeout(Duration::from_secs(1), worker.bus.client.flush()).await.ok();
    }
}

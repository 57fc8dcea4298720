//! The `notify` stage: tells people of advisories, and sends the brief, the report and the heartbeat.
//!
//! An advisory only becomes an alert here. What each recipient is due follows from the alerts and
//! from what they have been told, so an outage, a restart or a replay changes nothing but the time.

mod digests;
mod presses;
mod pulse;
mod sending;

use std::collections::HashMap;
use std::time::Duration;

use futures::FutureExt;
use futures::future::BoxFuture;
use sending::{Addressee, Desk};
use smartfarm_jetstream::{BusError, Job, OneByOne, Outcome, async_trait};
use smartfarm_schemas::StageName;
use smartfarm_schemas::advice::FarmAdvisory;
use smartfarm_state::FarmState;
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;

const ROUND: Duration = Duration::from_millis(500);
/// After an errand that failed for a reason of our own, such as NATS being away.
const PAUSE: Duration = Duration::from_secs(5);

#[derive(Clone)]
pub struct Notify {
    pub state: FarmState,
}

#[async_trait]
impl OneByOne for Notify {
    const NAME: StageName = StageName::Notify;
    type Input = FarmAdvisory;

    fn at_once(&self) -> usize {
        8
    }

    async fn handle(&self, job: &Job<FarmAdvisory>) -> Outcome {
        Ok(self.state.alerts.admit(&job.input.farm, &job.input.advisory).await?)
    }
}

/// Each runs by itself, so that a server which hangs holds up nobody else.
#[derive(Default)]
struct Errands(HashMap<String, AbortOnDropHandle<()>>);

impl Errands {
    /// Unless one of that name is running.
    fn start(&mut self, name: String, errand: BoxFuture<'static, Result<(), BusError>>) {
        self.0.retain(|_, running| !running.is_finished());
        self.0.entry(name.clone()).or_insert_with(|| {
            AbortOnDropHandle::new(tokio::spawn(async move {
                if let Err(error) = errand.await {
                    tracing::warn!(errand = name, %error, "it will be tried again");
                    tokio::time::sleep(PAUSE).await;
                }
            }))
        });
    }
}

impl Notify {
    pub async fn dispatch_until(self, stop: CancellationToken) {
        sending::start_counting();
        let mut errands = Errands::default();
        let dispatch = async {
            loop {
                if let Err(error) = self.dispatch(&mut errands).await {
                    tracing::debug!(%error, "nothing is sent for now");
                }
                tokio::time::sleep(ROUND).await;
            }
        };
        stop.run_until_cancelled(dispatch).await;
        // A message that is cut off would be sent again after the restart.
        let sending = errands.0.into_iter().filter(|(name, _)| name.starts_with("alarms"));
        let sent = futures::future::join_all(sending.map(|(_, running)| running));
        tokio::time::timeout(Duration::from_secs(2), sent).await.ok();
    }

    async fn dispatch(&self, errands: &mut Errands) -> Result<(), BusError> {
        errands.start("upkeep".into(), pulse::keep_up(self.state.clone()).boxed());
        for farm in self.state.recipients.farms().await? {
            let desk = Desk::read(&self.state, &farm).await?;
            for id in desk.recipients.keys() {
                let to =
                    || Addressee { state: self.state.clone(), farm: farm.clone(), id: id.clone() };
                if desk.has_post_for(id) {
                    errands.start(format!("alarms {farm} {id}"), to().send_what_is_due().boxed());
                }
                if let Some(digest) = desk.digest_for(id) {
                    errands.start(format!("digest {farm} {id}"), to().send_digest(digest).boxed());
                }
                if let Some(since) = desk.awaits_press_of(id) {
                    errands.start(format!("presses {farm} {id}"), to().hear_presses(since).boxed());
                }
            }
        }
        Ok(())
    }
}

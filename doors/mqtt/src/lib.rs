//! The `mqtt` door: readings and spoken questions in, answers and advisories out.
//!
//! It keeps two connections. Readings and advisories use a persistent session, so the broker holds
//! them while the door is away. Questions use a clean one, so that none from that time is answered.

mod broker;
mod discovery;
mod newcomers;
mod readings;
mod voice;

use smartfarm_mqtt::dialects::{self, Described};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

pub use broker::Broker;
use broker::Link;
pub use readings::Followed;
use serde_json::json;
use smartfarm_answers::speech;
use smartfarm_jetstream::{Failure, Job, OneByOne, Outcome, async_trait};
use smartfarm_models::Transcriber;
use smartfarm_schemas::StageName;
use smartfarm_schemas::advice::FarmAdvisory;
use smartfarm_schemas::ids::FarmId;
use smartfarm_state::FarmState;
use tokio::sync::{Notify, watch};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

/// An advisory that could not be passed on for this long is no news any more.
const OLD_NEWS: Duration = Duration::from_secs(24 * 60 * 60);

pub struct Settings {
    pub broker: Broker,
    pub followed: Vec<Followed>,
    /// The farm that Hermes' topics speak for, and that is shown the devices that no zone takes.
    pub hermes_farm: FarmId,
}

#[derive(Clone)]
pub struct Mqtt(Arc<Door>);

struct Door {
    state: FarmState,
    settings: Settings,
    transcriber: Option<Transcriber>,
    kept: Link,
    passing: Link,
    /// Home Assistant should be told now.
    changed: Notify,
    described: Mutex<Described>,
    /// The topics of confirmed devices. None until they have been read.
    adopted: watch::Sender<Option<Vec<Followed>>>,
}

impl Door {
    fn described(&self) -> MutexGuard<'_, Described> {
        self.described.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Mqtt {
    /// Connects, and goes on trying whenever the broker is away.
    pub fn start(
        state: FarmState,
        settings: Settings,
        transcriber: Option<Transcriber>,
        tasks: &TaskTracker,
        stop: &CancellationToken,
    ) -> Self {
        let followed = settings.followed.iter().map(|followed| followed.filter.clone());
        let (kept, kept_events) =
            settings.broker.link(true, followed.chain(readings::TOPICS.map(Into::into)).collect());
        let heard = [
            &voice::TOPICS[..],
            &discovery::STATUS_TOPICS,
            &dialects::DESCRIPTIONS,
            &dialects::USUAL_TOPICS,
        ];
        let (passing, passing_events) =
            settings.broker.link(false, heard.concat().into_iter().map(Into::into).collect());
        let (changed, described, adopted) = Default::default();
        let door = Arc::new(Door {
            state,
            settings,
            transcriber,
            kept,
            passing,
            changed,
            described,
            adopted,
        });
        let (own, stop) = (door.clone(), stop.clone());
        tasks.spawn(async move {
            let work = async {
                tokio::join!(
                    own.store_readings(kept_events),
                    own.listen(passing_events),
                    own.follow_adopted(),
                    own.announce_zones()
                )
            };
            stop.run_until_cancelled(work).await;
        });
        Self(door)
    }

    /// Returns once the broker has both subscriptions. What is published before that is not kept for us.
    pub async fn subscribed(&self) {
        tokio::join!(self.0.kept.subscribed(), self.0.passing.subscribed());
    }
}

#[async_trait]
impl OneByOne for Mqtt {
    const NAME: StageName = StageName::Mqtt;
    type Input = FarmAdvisory;

    fn at_once(&self) -> usize {
        1
    }

    async fn handle(&self, job: &Job<FarmAdvisory>) -> Outcome {
        let (door, FarmAdvisory { farm, advisory }) = (&self.0, &job.input);
        if job.stored_at.elapsed().unwrap_or_default() > OLD_NEWS {
            return Ok(());
        }
        let (mut body, spoken) = (json!(advisory), speech(&advisory.message));
        body["speech"] = json!(spoken);
        door.kept
            .deliver(format!("greenhouse/{farm}/{}/advisory", advisory.zone), &body)
            .await
            .map_err(Failure::Outage)?;
        if *farm == door.settings.hermes_farm {
            door.passing.send(
                voice::SAY_TOPIC.into(),
                json!({"text": spoken, "siteId": advisory.zone, "id": advisory.id}).to_string(),
                false,
            );
        }
        door.changed.notify_one();
        Ok(())
    }
}

//! Fetches the presses of buttons from the servers that hold them.

use std::time::Duration;

use smartfarm_channels::{Press, hear_presses, holds_presses};
use smartfarm_jetstream::BusError;
use smartfarm_schemas::ids::RecipientId;
use smartfarm_schemas::time::{HOUR, Time};

use crate::sending::{Addressee, Desk};

/// ntfy's public server allows one request in five seconds, and the messages need some of those.
const SOON: Duration = Duration::from_secs(10);
const LATER: Duration = Duration::from_secs(60);

impl Desk {
    /// When they were first told of an alert that still waits for an answer.
    pub fn awaits_press_of(&self, id: &RecipientId) -> Option<Time> {
        let record = self.recipients.get(id).filter(|own| holds_presses(&own.recipient.channel))?;
        let waiting = self.alerts.iter().filter(|alert| alert.awaits_answer());
        waiting.filter_map(|alert| Some(record.post.told.get(&alert.opened.id)?.first)).min()
    }
}

impl Addressee {
    pub async fn hear_presses(self, since: Time) -> Result<(), BusError> {
        let Some(record) = self.state.recipients.of(&self.farm).await?.remove(&self.id) else {
            return Ok(());
        };
        if let Err(error) =
            hear_presses(&record.recipient.channel, since, |press| self.take(press)).await
        {
            tracing::debug!(recipient = %self.id, cause = error.cause, "their answers were not fetched");
        }
        let is_fresh = record.post.delivered.is_some_and(|time| Time::now().0 - time.0 < HOUR);
        tokio::time::sleep(if is_fresh { SOON } else { LATER }).await;
        Ok(())
    }

    /// One bot may serve several recipients and farms, and whoever asks it gets the presses of all.
    async fn take(&self, Press { reaction, ticket, time }: Press) -> Option<bool> {
        let mut is_open = false;
        for farm in self.state.recipients.farms().await.ok()? {
            let all = self.state.recipients.of(&farm).await.ok()?;
            let answered = self.state.alerts.react(&farm, (reaction, time), |alert| {
                all.values().any(|own| ticket.covers(own, alert))
            });
            is_open |= !answered.await.ok()?.is_empty();
        }
        Some(is_open)
    }
}

//! The morning brief and the weekly report, at their times.

use std::time::Duration;

use smartfarm_jetstream::BusError;
use smartfarm_notices::{Digest, Letterhead, Message, may_try};
use smartfarm_schemas::brief::Scope;
use smartfarm_schemas::ids::RecipientId;
use smartfarm_schemas::lookup::Lookup;
use smartfarm_schemas::time::Time;

use crate::sending::{Addressee, Desk};

const LOOKUP_PATIENCE: Duration = Duration::from_secs(60);

impl Desk {
    pub fn digest_for(&self, id: &RecipientId) -> Option<(Digest, Time)> {
        let record = self.recipients.get(id)?;
        let clock = self.roll().clock_of(record);
        let due = |digest: Digest| Some((digest, digest.due(record, &clock, self.now)?));
        Digest::ALL
            .into_iter()
            .filter_map(due)
            .find(|(_, due)| may_try(&record.post, *due, self.now))
    }
}

impl Addressee {
    pub async fn send_digest(self, (digest, due): (Digest, Time)) -> Result<(), BusError> {
        let Some(record) = self.state.recipients.of(&self.farm).await?.remove(&self.id) else {
            return Ok(());
        };
        let wishes = &record.recipient.wishes;
        let scope = Scope { language: wishes.language, zones: wishes.zones.clone() };
        // It is worked out before the recipient is claimed, so that no alarm waits for it.
        match digest {
            Digest::Brief => {
                let brief = self.look_up(Lookup::Brief(scope)).await?;
                self.send_if_due((digest, due), |own| own.brief(&brief, due)).await
            }
            Digest::Report => {
                let report = self.look_up(Lookup::WeeklyReport(scope)).await?;
                self.send_if_due((digest, due), |own| own.report(&report, due)).await
            }
        }
    }

    async fn look_up<T: serde::de::DeserializeOwned>(&self, lookup: Lookup) -> Result<T, BusError> {
        let found = tokio::time::timeout(
            LOOKUP_PATIENCE,
            self.state.questions.look_up(self.farm.clone(), lookup),
        );
        found.await.map_err(|_| BusError::Invalid("the stage retrieve did not answer".into()))?
    }

    async fn send_if_due(
        &self,
        due: (Digest, Time),
        write: impl FnOnce(&Letterhead<'_>) -> Message,
    ) -> Result<(), BusError> {
        let desk = Desk::read(&self.state, &self.farm).await?;
        if desk.digest_for(&self.id) != Some(due) {
            return Ok(());
        }
        self.send(&desk, write, |post, result| {
            result.iter().for_each(|()| due.0.note_sent(post, desk.now))
        })
        .await
    }
}

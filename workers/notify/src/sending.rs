//! Sends one recipient's messages, one worker at a time.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use jiff::tz::TimeZone;
use smartfarm_channels::{PATIENCE, Undelivered};
use smartfarm_jetstream::BusError;
use smartfarm_notices::{Letterhead, Message, Notice, Roll, may_try, note_failure, note_success};
use smartfarm_schemas::alerts::Alert;
use smartfarm_schemas::ids::{FarmId, RecipientId, ZoneId};
use smartfarm_schemas::recipients::{ChannelKind, Post, RecipientRecord, TestResult};
use smartfarm_schemas::time::Time;
use smartfarm_schemas::zones::Zone;
use smartfarm_sensors::Words;
use smartfarm_state::FarmState;

/// After so long, the message of a worker that died while sending is sent again.
const CLAIM: i64 = PATIENCE.as_millis() as i64 + 3000;

smartfarm_jetstream::metrics! {
    SENT: IntCounterVec = counter("notifications_total", ["channel", "outcome"], "Tries of messages to people: delivered or failed.");
}

/// So that the first failure shows as an increase.
pub fn start_counting() {
    for channel in ChannelKind::ALL {
        ["delivered", "failed"]
            .iter()
            .for_each(|own| SENT.with_label_values(&[channel.as_str(), own]).inc_by(0));
    }
}

/// How one farm stands at one moment.
pub struct Desk {
    pub recipients: BTreeMap<RecipientId, Arc<RecipientRecord>>,
    pub alerts: Vec<Arc<Alert>>,
    zones: Vec<(ZoneId, Zone)>,
    clock: TimeZone,
    pub now: Time,
}

impl Desk {
    pub async fn read(state: &FarmState, farm: &FarmId) -> Result<Self, BusError> {
        let (recipients, alerts) = (state.recipients.of(farm).await?, state.alerts.of(farm).await?);
        let zones = state.zones.list(Some(farm)).await?.into_iter();
        let zones = Vec::from_iter(zones.map(|own| (own.place.zone, own.record.zone.clone())));
        let placed = zones.iter().find(|(_, zone)| zone.timezone.is_some());
        let clock = placed.map_or(TimeZone::UTC, |(_, zone)| zone.time_zone());
        Ok(Self { recipients, alerts, zones, clock, now: Time::now() })
    }

    pub fn roll(&self) -> Roll<'_> {
        Roll {
            recipients: &self.recipients,
            alerts: &self.alerts,
            clock: &self.clock,
            now: self.now,
        }
    }

    fn notice_for(&self, id: &RecipientId) -> Option<Notice> {
        let post = &self.recipients.get(id)?.post;
        self.roll().due(id).into_iter().find(|notice| may_try(post, notice.due, self.now))
    }

    fn test_for(&self, id: &RecipientId) -> Option<Time> {
        let post = &self.recipients.get(id)?.post;
        post.test_asked.filter(|_| post.claimed_until <= Some(self.now))
    }

    pub fn has_post_for(&self, id: &RecipientId) -> bool {
        !self.recipients[id].post.unsent.is_empty()
            || self.test_for(id).is_some()
            || self.notice_for(id).is_some()
    }
}

#[derive(Clone)]
pub struct Addressee {
    pub state: FarmState,
    pub farm: FarmId,
    pub id: RecipientId,
}

impl Addressee {
    pub async fn send_what_is_due(self) -> Result<(), BusError> {
        loop {
            let desk = Desk::read(&self.state, &self.farm).await?;
            let Some(record) = desk.recipients.get(&self.id) else { return Ok(()) };
            if !record.post.unsent.is_empty() {
                self.state.recipients.announce(&self.farm, &self.id, &record.post.unsent).await?;
            } else if let Some(notice) = desk.notice_for(&self.id) {
                let note = |post: &mut Post, result: &Result<(), Undelivered>| {
                    result.iter().for_each(|()| notice.note_told(post, desk.now));
                };
                self.send(&desk, |own| own.notice(&notice), note).await?;
            } else if let Some(asked) = desk.test_for(&self.id) {
                let note = |post: &mut Post, result: &Result<(), Undelivered>| {
                    let error = result.as_ref().err().map(|own| own.cause.clone());
                    post.tested = Some(TestResult { asked, delivered: result.is_ok(), error });
                    post.test_asked.take_if(|own| *own == asked);
                };
                self.send(&desk, |own| own.test(), note).await?;
            } else {
                return Ok(());
            }
        }
    }

    /// Does nothing if the recipient's record is no longer as on the desk, since the message may not be due.
    pub async fn send(
        &self,
        desk: &Desk,
        write: impl FnOnce(&Letterhead<'_>) -> Message,
        note: impl Fn(&mut Post, &Result<(), Undelivered>),
    ) -> Result<(), BusError> {
        let (Self { state, farm, id }, record) = (self, &desk.recipients[&self.id]);
        let settings = state.recipients.alerting(farm).await?;
        let until = Some(Time(Time::now().0 + CLAIM));
        let claim = |own: &mut Option<RecipientRecord>| {
            own.as_mut()
                .filter(|own| **own == **record)
                .map(|own| own.post.claimed_until = until)
                .is_some()
        };
        if !state.recipients.change(farm, id, claim).await? {
            return Ok(());
        }
        let (public_url, clock) =
            (settings.alerting.public_url.clone(), desk.roll().clock_of(record));
        let message = write(&Letterhead {
            farm,
            zones: &desk.zones,
            public_url,
            record,
            clock,
            now: desk.now,
        });
        let channel = &record.recipient.channel;
        let result =
            smartfarm_channels::send(channel, &message, settings.push_key.as_deref()).await;

        let outcome = if result.is_ok() { "delivered" } else { "failed" };
        SENT.with_label_values(&[channel.kind.as_str(), outcome]).inc();
        if let Err(Undelivered { cause, .. }) = &result {
            tracing::warn!(%farm, recipient = %id, cause, "a message was not delivered");
        }
        let tongue =
            Words::of_zone(&desk.zones.first().map(|(_, zone)| zone.clone()).unwrap_or_default())
                .tongue();
        let known = BTreeSet::from_iter(
            state.alerts.of(farm).await?.iter().map(|own| own.opened.id.clone()),
        );
        let settle = |post: &mut Post| {
            post.claimed_until.take_if(|own| Some(*own) == until);
            post.told.retain(|id, _| known.contains(id));
            match &result {
                Ok(()) => note_success(post, id, tongue, Time::now()),
                Err(own) => {
                    note_failure(post, id, (&own.cause, own.is_lasting), tongue, Time::now())
                }
            }
            note(post, &result);
        };
        state.recipients.change_post(farm, id, settle).await.map(drop)
    }
}

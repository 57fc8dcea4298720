//! The advisories that people are being told of, and how they answered.

use std::sync::Arc;

use smartfarm_jetstream::BusError;
use smartfarm_schemas::advice::Advisory;
use smartfarm_schemas::alerts::{Alert, Reaction};
use smartfarm_schemas::ids::FarmId;
use smartfarm_schemas::time::{DAY, Time};

use crate::advisories::Advisories;
use crate::records::Records;

/// What could not be delivered within this of its all-clear is no news any more.
const KEPT_FOR: i64 = 3 * DAY;

pub struct Alerts {
    pub(crate) records: Records<Alert>,
    pub(crate) advisories: Arc<Advisories>,
}

impl Alerts {
    pub async fn of(&self, farm: &FarmId) -> Result<Vec<Arc<Alert>>, BusError> {
        Ok(self.records.of(farm).await?.into_values().collect())
    }

    /// Brings an episode's alert up to what the stream holds of it, so that neither order nor repeats matter.
    pub async fn admit(&self, farm: &FarmId, advisory: &Advisory) -> Result<(), BusError> {
        let opened = self.advisories.stored(farm, advisory, "open").await?;
        let cleared = self.advisories.stored(farm, advisory, "cleared").await?;
        let is_old = cleared.as_ref().is_some_and(|(_, time)| Time::now().0 - time.0 > KEPT_FOR);
        let admit = |alert: &mut Option<Alert>| {
            if alert.is_none() && !is_old {
                *alert = opened.clone().map(|(opened, received)| Alert::new(opened, received));
            }
            if let Some(alert) = alert.as_mut().filter(|alert| alert.cleared.is_none()) {
                alert.cleared.clone_from(&cleared);
            }
        };
        self.records.change(farm, &advisory.id, admit).await
    }

    /// Answers the open ones that `is_meant`, and returns their advisories.
    pub async fn react(
        &self,
        farm: &FarmId,
        (reaction, time): (Reaction, Time),
        is_meant: impl Fn(&Alert) -> bool,
    ) -> Result<Vec<Advisory>, BusError> {
        let mut answered = Vec::new();
        for alert in
            self.of(farm).await?.iter().filter(|own| own.cleared.is_none() && is_meant(own))
        {
            let react = |own: &mut Option<Alert>| {
                own.iter_mut().for_each(|own| reaction.apply(&mut own.answer, time))
            };
            self.records.change(farm, &alert.opened.id, react).await?;
            answered.push(alert.opened.clone());
        }
        answered.sort_by_key(|one| std::cmp::Reverse((one.severity(), one.time)));
        Ok(answered)
    }

    /// Removes those that have had their all-clear and `is_done`.
    pub async fn forget(&self, is_done: impl Fn(&FarmId, &Alert) -> bool) -> Result<(), BusError> {
        let all = self.records.all().await?;
        for (farm, alerts) in all.iter() {
            for (id, _) in
                alerts.iter().filter(|(_, own)| own.cleared.is_some() && is_done(farm, own))
            {
                self.records.change(farm, id, |alert| *alert = None).await?;
            }
        }
        Ok(())
    }

    pub async fn forget_old(&self) -> Result<(), BusError> {
        let before = Time(Time::now().0 - KEPT_FOR);
        self.forget(|_, alert| alert.cleared.as_ref().is_some_and(|(_, time)| *time < before)).await
    }
}

//! Each farm's recipients, and what it sets for all of them.

use std::collections::BTreeMap;
use std::sync::Arc;

use opentelemetry::Context;
use smartfarm_jetstream::BusError;
use smartfarm_schemas::advice::{Advisory, FarmAdvisory};
use smartfarm_schemas::alerts::{ALERT_FORMAT, AlertingRecord};
use smartfarm_schemas::ids::{FarmId, Place, RecipientId};
use smartfarm_schemas::recipients::{Post, RecipientRecord};
use smartfarm_schemas::time::Time;

use crate::advisories::Advisories;
use crate::records::Records;

/// The name of a farm's one record in the bucket for alerting.
const OF_ALL: &str = "all";

pub struct Recipients {
    pub(crate) records: Records<RecipientRecord>,
    pub(crate) alerting: Records<AlertingRecord>,
    pub(crate) advisories: Arc<Advisories>,
}

impl Recipients {
    pub async fn farms(&self) -> Result<Vec<FarmId>, BusError> {
        let all = self.records.all().await?;
        Ok(all.iter().filter(|(_, own)| !own.is_empty()).map(|(farm, _)| farm.clone()).collect())
    }

    pub async fn of(
        &self,
        farm: &FarmId,
    ) -> Result<BTreeMap<RecipientId, Arc<RecipientRecord>>, BusError> {
        let all = self.records.of(farm).await?.into_iter();
        Ok(all.filter_map(|(id, record)| Some((id.parse().ok()?, record))).collect())
    }

    pub async fn change<R>(
        &self,
        farm: &FarmId,
        id: &RecipientId,
        change: impl Fn(&mut Option<RecipientRecord>) -> R,
    ) -> Result<R, BusError> {
        self.records.change(farm, id.as_str(), change).await
    }

    /// None if the recipient has been removed.
    pub async fn change_post<R>(
        &self,
        farm: &FarmId,
        id: &RecipientId,
        change: impl Fn(&mut Post) -> R,
    ) -> Result<Option<R>, BusError> {
        self.change(farm, id, |record| Some(change(&mut record.as_mut()?.post))).await
    }

    /// Announces what a recipient's `post` has decided about their channel.
    pub async fn announce(
        &self,
        farm: &FarmId,
        id: &RecipientId,
        unsent: &[Advisory],
    ) -> Result<(), BusError> {
        for advisory in unsent {
            let own = FarmAdvisory { farm: farm.clone(), advisory: advisory.clone() };
            self.advisories.announce(&own, &Context::new()).await?;
        }
        self.change_post(farm, id, |post| post.unsent.retain(|own| !unsent.contains(own)))
            .await
            .map(drop)
    }

    /// Whoever had no other zone hears of all from now on, and not of none.
    pub async fn forget_zone(&self, Place { farm, zone }: &Place) -> Result<(), BusError> {
        for id in self.of(farm).await?.keys() {
            let forget = |record: &mut Option<RecipientRecord>| {
                let Some(own) = record else { return };
                let mut wishes = own.recipient.wishes.clone();
                wishes.zones.retain(|own| own != zone);
                own.set_wishes(wishes, Time::now());
            };
            self.change(farm, id, forget).await?;
        }
        Ok(())
    }

    pub async fn all_alerting(&self) -> Result<Vec<(FarmId, Arc<AlertingRecord>)>, BusError> {
        let all = self.alerting.all().await?;
        Ok(all
            .iter()
            .filter_map(|(farm, own)| Some((farm.clone(), own.get(OF_ALL)?.clone())))
            .collect())
    }

    pub async fn alerting(&self, farm: &FarmId) -> Result<Arc<AlertingRecord>, BusError> {
        Ok(self.alerting.of(farm).await?.remove(OF_ALL).unwrap_or_default())
    }

    pub async fn change_alerting<R>(
        &self,
        farm: &FarmId,
        change: impl Fn(&mut AlertingRecord) -> R,
    ) -> Result<R, BusError> {
        let new = || AlertingRecord { format: ALERT_FORMAT, ..Default::default() };
        self.alerting.change(farm, OF_ALL, |record| change(record.get_or_insert_with(new))).await
    }
}

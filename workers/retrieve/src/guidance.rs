//! Fetches the conditions for a crop, with the edges and passages around them.

use smartfarm_advice::{Advice, Setting, Stated, bands, guards_of_manuals, proposals, setting_of};
use smartfarm_language::Glossary;
use smartfarm_schemas::api::Filters;
use smartfarm_schemas::ids::{FarmId, Place};
use smartfarm_schemas::lookup::BandList;
use smartfarm_schemas::rules::RuleList;
use smartfarm_schemas::zones::ZoneRecord;
use smartfarm_sensors::Words;
use smartfarm_state::ZoneView;

use crate::Retrieve;
use crate::channels::{STORE_TIMEOUT, is_current, scope, within};

impl Retrieve {
    pub(crate) async fn proposals(&self, place: &Place) -> Result<RuleList, String> {
        let (advice, words) = self.advice_for(place).await?;
        Ok(RuleList { rules: proposals(&advice.guidance, words), guards: vec![] })
    }

    /// Has a zone's guards follow what the manuals say of its crop now.
    pub(crate) async fn refresh_guards(&self, zone: &ZoneView) -> Result<(), String> {
        let (settings, (advice, _)) = (&zone.record.zone, self.advice_for(&zone.place).await?);
        let guards = guards_of_manuals(&advice, settings);
        if guards == zone.record.guards_of_manuals {
            return Ok(());
        }
        let set = |record: &mut ZoneRecord| {
            if record.zone == *settings {
                record.guards_of_manuals.clone_from(&guards);
            }
        };
        within(STORE_TIMEOUT, self.state.zones.update_existing(&zone.place, set)).await.map(drop)
    }

    pub(crate) async fn bands(&self, place: &Place) -> Result<BandList, String> {
        Ok(bands(self.advice_for(place).await?.0.guidance))
    }

    async fn advice_for(&self, place: &Place) -> Result<(Advice, Words), String> {
        let record = within(STORE_TIMEOUT, self.state.zones.get(place)).await?.record;
        let (_, glossary) = within(STORE_TIMEOUT, self.state.edits.glossary(&place.farm)).await?;
        let (setting, all) = (setting_of(&record.zone, &glossary), Filters::default());
        let advice = self.advice(&place.farm, &setting, &glossary, &all).await?;
        Ok((advice, Words::of_zone(&record.zone)))
    }

    /// With no crop given, only what the manuals say of every crop.
    pub(crate) async fn advice(
        &self,
        farm: &FarmId,
        setting: &Setting,
        glossary: &Glossary,
        filters: &Filters,
    ) -> Result<Advice, String> {
        let catalog = &self.state.catalog;
        let scope =
            within(STORE_TIMEOUT, catalog.view(farm, |records| scope(farm, records, filters)))
                .await?;
        let conditions = within(STORE_TIMEOUT, self.graph.conditions(farm, &scope)).await?;
        let mut stated = Stated::of(setting, conditions);
        stated.edges = within(STORE_TIMEOUT, self.edges(farm, &stated.ends(), &scope)).await?;

        let mut passages =
            within(STORE_TIMEOUT, self.vectors().fetch(farm, stated.evidence())).await?;
        within(
            STORE_TIMEOUT,
            catalog.view(farm, |records| {
                passages.retain(|passage| is_current(&passage.source, records))
            }),
        )
        .await?;
        Ok(stated.advice(&passages, glossary))
    }
}

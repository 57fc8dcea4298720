//! "Turn the alarm off", said in place of a question.

use std::collections::BTreeSet;

use smartfarm_answers::sensors::{SensorQuestion, reacted};
use smartfarm_jetstream::BusError;
use smartfarm_language::Language;
use smartfarm_schemas::advice::Report;
use smartfarm_schemas::alerts::{Alert, Reaction};
use smartfarm_schemas::api::AskRequest;
use smartfarm_schemas::ids::FarmId;
use smartfarm_schemas::time::Time;
use smartfarm_sensors::Words;
use smartfarm_state::ZoneView;

use crate::Retrieve;

impl Retrieve {
    /// In the zone that was named, or else in the asker's, or else in all.
    pub(crate) async fn react(
        &self,
        farm: &FarmId,
        (reaction, said_at): (Reaction, Time),
        asked: &SensorQuestion,
        request: &AskRequest,
        zones: &[ZoneView],
    ) -> Result<Report, BusError> {
        let (words, named) =
            (Words(Language::of_asker(&request.question)), asked.zones_for(request.zone.as_ref()));
        // `notify` may not have come to the advisory that the asker has just heard.
        for open in zones.iter().flat_map(|zone| zone.record.open_advisories()) {
            self.state.alerts.admit(farm, open).await?;
        }
        let is_meant = |alert: &Alert| {
            asked.strange_zone.is_none()
                && (named.is_empty() || named.contains(&alert.opened.zone))
                && alert.received <= said_at
                && alert.answer.acknowledged.is_none_or(|time| time == said_at)
        };
        let answered = self.state.alerts.react(farm, (reaction, said_at), is_meant).await?;
        let waiting =
            self.state.alerts.of(farm).await?.into_iter().filter(|own| own.awaits_answer());
        let name = |id| {
            zones
                .iter()
                .find(|own| own.place.zone == id)
                .map(|own| words.zone(&id, &own.record.zone))
        };
        let elsewhere =
            BTreeSet::from_iter(waiting.filter_map(|own| name(own.opened.zone.clone())));
        Ok(reacted(words, reaction, &answered, &Vec::from_iter(elsewhere)))
    }
}

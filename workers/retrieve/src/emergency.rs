//! A question about harm to a person is answered before any search, and needs no store or model.

use smartfarm_answers::work::confirmation;
use std::time::Duration;

use smartfarm_answers::FirstAid;
use smartfarm_jetstream::BusError;
use smartfarm_language::Language;
use smartfarm_schemas::api::AskReply;
use smartfarm_schemas::ids::FarmId;

use crate::Retrieve;
use crate::channels::within;

const NUMBER_TIMEOUT: Duration = Duration::from_secs(2);

impl Retrieve {
    pub(crate) async fn first_aid(&self, farm: &FarmId, question: &str) -> Option<AskReply> {
        // A bare yes or no is too short for the classifier, and is no emergency.
        let aid = FirstAid::called_for(question).filter(|_| confirmation(question).is_none())?;
        let number = within(NUMBER_TIMEOUT, self.emergency_number(farm)).await.unwrap_or_default();
        Some(aid.reply(Language::of_asker(question), number.as_deref()))
    }

    async fn emergency_number(&self, farm: &FarmId) -> Result<Option<String>, BusError> {
        let zones = self.state.zones.list(Some(farm)).await?;
        let is_in_korea =
            zones.iter().any(|zone| zone.record.zone.timezone.as_deref() == Some("Asia/Seoul"));
        let set = self.state.settings.of_farm(farm).await?.emergency_number;
        Ok(set.or(is_in_korea.then(|| "119".into())))
    }
}

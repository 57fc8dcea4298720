//! Thumbs up and down.

use smartfarm_schemas::feedback::Feedback;
use smartfarm_schemas::ids::FarmId;

use crate::bus::{Bus, next_message, stored_message};
use crate::error::BusError;

impl Bus {
    pub async fn give_feedback(&self, farm: &FarmId, feedback: &Feedback) -> Result<(), BusError> {
        self.store(feedback.message(farm)).await.map(drop)
    }

    /// The oldest first.
    pub async fn feedback(&self, farm: &FarmId) -> Result<Vec<Feedback>, BusError> {
        let (filter, mut all, mut after) = (Feedback::filter(farm), Vec::new(), 0);
        while let Some(message) = next_message(&self.feedback, &filter, after + 1).await? {
            let raw = stored_message(&message);
            all.extend(Feedback::of(&raw).ok());
            after = message.sequence;
        }
        Ok(all)
    }
}

//! A farm's edits, and the glossary that they come to.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use async_nats::jetstream::stream::Stream;
use opentelemetry::Context;
use smartfarm_jetstream::streams::{next_message, stored_message};
use smartfarm_jetstream::telemetry::traced;
use smartfarm_jetstream::{Bus, BusError};
use smartfarm_language::Glossary;
use smartfarm_schemas::edits::{self, Edit, FarmEdit};
use smartfarm_schemas::ids::FarmId;
use smartfarm_schemas::wire::{Decode, Encode};

/// For each farm that has edits: the sequence of the last one that was applied, and the result.
#[derive(Default)]
pub struct Glossaries(Mutex<HashMap<FarmId, (u64, Arc<Glossary>)>>);

pub struct Edits {
    pub(crate) bus: Bus,
    pub(crate) stream: Stream,
    pub(crate) glossaries: Glossaries,
}

impl Edits {
    pub async fn add(&self, edit: &FarmEdit, trace: &Context) -> Result<(), BusError> {
        self.bus.store(traced(edit.encode(), trace)).await.map(drop)
    }

    /// Those after a sequence, and the last sequence that was read. One that is malformed is left out.
    pub async fn after(&self, farm: &FarmId, mut after: u64) -> Result<(Vec<Edit>, u64), BusError> {
        let mut found = Vec::new();
        while let Some(message) =
            next_message(&self.stream, &edits::subject(farm), after + 1).await?
        {
            let raw = stored_message(&message);
            found.extend(FarmEdit::decode(&raw).map(|decoded| decoded.edit));
            after = message.sequence;
        }
        Ok((found, after))
    }

    /// With every edit that was stored before this call, and a number that grows with each.
    pub async fn glossary(&self, farm: &FarmId) -> Result<(u64, Arc<Glossary>), BusError> {
        static UNEDITED: LazyLock<Arc<Glossary>> =
            LazyLock::new(|| Arc::new(Glossary::built_in().clone()));
        let known = || self.glossaries.0.lock().unwrap_or_else(PoisonError::into_inner);
        let (applied, mut glossary) = known().get(farm).cloned().unwrap_or((0, UNEDITED.clone()));
        let (mut edits, mut last) = self.after(farm, applied).await?;
        if edits.iter().any(|edit| matches!(edit, Edit::Undo { .. })) {
            (edits, last) = self.after(farm, 0).await?;
            (edits, glossary) = (Edit::in_force(edits), UNEDITED.clone());
        }
        if last > applied {
            edits.iter().for_each(|edit| Arc::make_mut(&mut glossary).apply(edit));
            known().insert(farm.clone(), (last, glossary.clone()));
        }
        Ok((last, glossary))
    }
}

//! Which deletions have left bytes on the disk that only a new copy of their streams is rid of.

use std::sync::Arc;

use smartfarm_jetstream::BusError;
use smartfarm_jetstream::topology::{
    ADVISORIES, CATALOG, DEAD, LOG, PACKED, READINGS, REJECTED, ROLL_UPS, SERIES, ZONES,
};

use crate::settings::Settings;

#[derive(Clone, Copy)]
pub enum Deleted {
    /// Too many messages to overwrite one by one.
    Zone,
    /// Its name, and events that were replaced before it went.
    Document,
}

impl Deleted {
    pub fn streams(self) -> Vec<String> {
        match self {
            Self::Zone => [READINGS, PACKED, REJECTED, ADVISORIES]
                .map(str::to_owned)
                .into_iter()
                .chain([SERIES, ROLL_UPS, ZONES].map(|bucket| format!("KV_{bucket}")))
                .collect(),
            Self::Document => vec![LOG.into(), DEAD.into(), format!("KV_{CATALOG}")],
        }
    }

    fn key(self) -> &'static str {
        ["scrub.zones", "scrub.documents"][self as usize]
    }
}

/// How many deletions there have been, and how many of them before the last new copy.
type Counts = (u64, u64);

pub struct Scrubs {
    pub(crate) settings: Arc<Settings>,
}

impl Scrubs {
    pub async fn note_deleted(&self, what: Deleted) -> Result<(), BusError> {
        self.settings.change(what.key(), |(deleted, _): &mut Counts| *deleted += 1).await
    }

    /// What to tell `note_scrubbed` afterwards. None if there is nothing to scrub.
    pub async fn unscrubbed(&self, what: Deleted) -> Result<Option<u64>, BusError> {
        let (deleted, scrubbed): Counts = self.settings.get(what.key()).await?;
        Ok((deleted > scrubbed).then_some(deleted))
    }

    pub async fn note_scrubbed(&self, what: Deleted, through: u64) -> Result<(), BusError> {
        self.settings.change(what.key(), |(_, scrubbed): &mut Counts| *scrubbed = through).await
    }
}

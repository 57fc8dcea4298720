//! Revisions whose bytes are not uploaded: those of another system, and those that are replayed.

use smartfarm_jetstream::{Failure, Job};
use smartfarm_schemas::catalog::{DocumentRecord, Standing};
use smartfarm_schemas::ids::{Revision, Version};
use smartfarm_schemas::inbox::{Content, InboxMessage};
use smartfarm_schemas::log::{Lane, Position};
use smartfarm_transfer::Bundle;

use crate::Intake;

impl Intake {
    pub(crate) async fn copy(
        &self,
        job: &Job<InboxMessage>,
        revision: &Revision,
        content: &Content,
        stamp: &str,
    ) -> Result<DocumentRecord, Failure> {
        let Revision { farm, document, version } = revision;
        let bundle = match content {
            Content::Inline(bytes) => Bundle::open(&bytes[..]).await?,
            Content::Uploaded(object) => match self.bus.open_upload(farm, object).await? {
                Some(upload) => Bundle::open(upload).await?,
                None => return self.without_upload(revision, content).await,
            },
        };
        if bundle.submitted.name != job.input.name {
            return Err(Failure::Rejected("the bundle holds another document".into()));
        }
        let copy = |own: &mut DocumentRecord| own.submit_copy(*version, &bundle.submitted, stamp);
        let record = self.bus.catalog().update(farm, document, copy).await?;
        if record.standing(*version) == Standing::Live {
            if !self.bus.has_original(revision).await? {
                self.bus.put_original(revision, bundle.original()?).await?;
            }
            for event in bundle.events(revision) {
                job.sink.log_raw(event?).await?;
            }
        }
        if let Content::Uploaded(object) = content {
            self.bus.delete_upload(farm, object).await?;
        }
        Ok(record)
    }

    pub(crate) async fn again(
        &self,
        job: &Job<InboxMessage>,
        revision: &Revision,
        of: Version,
    ) -> Result<DocumentRecord, Failure> {
        let (catalog, Revision { farm, document, version }) = (self.bus.catalog(), revision);
        // The bytes are copied first: the earlier version may be erased once this one is known.
        if !self.bus.has_original(revision).await? {
            match self.bus.open_original(&Revision { version: of, ..revision.clone() }).await? {
                Some(original) => self.bus.put_original(revision, original).await?,
                None => return Ok(catalog.get(farm, document).await?),
            }
        }
        let record = catalog.update(farm, document, |own| own.submit_again(*version, of)).await?;
        match record.latest.as_ref().filter(|latest| latest.version == *version) {
            Some(latest) => {
                let position = Position::whole(revision.clone(), Lane::Bulk);
                job.sink.log(position.holding(latest.original.clone())).await?;
            }
            None if record.head != Some(*version) => self.bus.erase(revision).await?,
            None => {}
        }
        Ok(record)
    }
}

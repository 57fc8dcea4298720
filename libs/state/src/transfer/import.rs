//! Makes a farm agree with another's inventory. Its own documents are left alone.

use std::collections::{BTreeMap, HashMap};
use std::fs::File;

use opentelemetry::Context;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use smartfarm_schemas::edits::FarmEdit;
use smartfarm_schemas::ids::{DocumentName, FarmId};
use smartfarm_schemas::log::{Lane, SIMILARITY_EMBEDDER};
use smartfarm_schemas::time::Time;
use smartfarm_schemas::transfer::{EXPORT_FORMAT, Imported, Inventory};
use smartfarm_schemas::wire::to_json;

use super::archive::{Archive, spool};
use super::export::{INVENTORY, bundle_name};
use super::{Bundle, Result, TransferError, unreadable};
use crate::{FarmRecords, FarmState, Upload};

/// A file that `export` made, with its checksums checked.
pub struct Export {
    archive: Archive,
    pub inventory: Inventory,
}

impl Export {
    pub fn open(file: File) -> Result<Self> {
        let archive = Archive::open(file)?;
        if !archive.has(INVENTORY) {
            return Err(unreadable("it is no export; a backup is for `smartfarm restore`"));
        }
        Ok(Self { inventory: archive.label(INVENTORY, EXPORT_FORMAT)?, archive })
    }
}

/// Where the bundles of an inventory are.
pub(crate) trait Bundles: Sync {
    fn bundle(&self, name: &str) -> impl Future<Output = Result<Option<File>>> + Send;
}

impl Bundles for Archive {
    async fn bundle(&self, name: &str) -> Result<Option<File>> {
        if !self.has(name) {
            return Ok(None);
        }
        Ok(Some(spool(self.stream(name)?).await?))
    }
}

/// What a farm has taken from one origin so far.
#[derive(Default, Serialize, Deserialize)]
struct Taken {
    until: Option<Time>,
    edits: usize,
    /// Of each of those, by its place.
    #[serde(default)]
    digests: BTreeMap<usize, String>,
    weights: BTreeMap<String, f32>,
}

impl Taken {
    /// How many of the first were taken. A server that was restored has other edits in the same places.
    fn known(&self, digests: &[String]) -> usize {
        let is_known = |(at, digest): &(usize, &String)| {
            *at < self.edits && self.digests.get(at).is_none_or(|own| own == *digest)
        };
        digests.iter().enumerate().take_while(is_known).count()
    }

    fn note(&mut self, at: usize, digest: &str) {
        self.edits = at + 1;
        self.digests.insert(at, digest.to_owned());
    }
}

fn key(farm: &FarmId, inventory: &Inventory) -> Result<String> {
    let origin =
        hex::decode(&inventory.origin).map_err(|_| unreadable("its origin is not valid"))?;
    Ok(format!("imported.{farm}.from{}", hex::encode(origin)))
}

/// Unless it is to `force` it, refuses an export that would undo a later one or leave a gap.
pub async fn import(
    state: &FarmState,
    farm: &FarmId,
    Export { archive, inventory }: &Export,
    force: bool,
    trace: &Context,
) -> Result<Imported> {
    let Taken { until, .. } = state.settings.get(&key(farm, inventory)?).await?;
    let why = if inventory.since > until {
        "this export holds only the changes since one that was not imported here: import that one first, or a whole one"
    } else if Some(inventory.taken) < until {
        "a later export was imported here already: add --force to go back to this one"
    } else {
        ""
    };
    if !why.is_empty() && !force {
        return Err(TransferError::Conflict(why.into()));
    }
    apply(state, farm, inventory, archive, trace).await
}

pub(crate) async fn apply(
    state: &FarmState,
    farm: &FarmId,
    inventory: &Inventory,
    bundles: &impl Bundles,
    trace: &Context,
) -> Result<Imported> {
    let (theirs, embedders) = (&inventory.embedder, state.embedders.get().await?);
    // What was exported with the default embedder of its day must open on any box, so it is embedded again.
    if theirs != embedders.wanted() && theirs.model != SIMILARITY_EMBEDDER {
        let ours = embedders.wanted();
        return Err(TransferError::Conflict(format!(
            "the export's vectors come from {} ({}), but the embedder here is {} ({}): start both systems with the same one",
            theirs.model, theirs.fingerprint, ours.model, ours.fingerprint
        )));
    }
    inventory.edits.iter().try_for_each(|edit| edit.check()).map_err(unreadable)?;
    let key = key(farm, inventory)?;
    let (taken, mut imported): (Taken, _) = (state.settings.get(&key).await?, Imported::default());

    // The glossary goes first, so that the documents are read with it.
    let digests = Vec::from_iter(
        inventory.edits.iter().map(|edit| hex::encode(&Sha256::digest(to_json(edit))[..4])),
    );
    for (at, edit) in inventory.edits.iter().enumerate().skip(taken.known(&digests)) {
        state.edits.add(&FarmEdit { farm: farm.clone(), edit: edit.clone() }, trace).await?;
        state.settings.change(&key, |taken: &mut Taken| taken.note(at, &digests[at])).await?;
        imported.edits += 1;
    }
    if inventory.weights != taken.weights {
        state.settings.set_weights(farm, &inventory.weights).await?;
    }
    let mut copies = state.catalog.view(farm, |records| copies(records, &inventory.origin)).await?;
    for (name, stamp) in &inventory.documents {
        let held = copies.remove(name).flatten();
        if let Some(stamp) = stamp.as_ref().filter(|stamp| held.as_ref() != Some(stamp))
            && let Some(file) = bundles.bundle(&bundle_name(&name.id(), stamp)).await?
        {
            let original = Bundle::in_file(file.try_clone()?)?.submitted;
            let bytes = tokio::fs::File::from_std(file);
            let upload = Upload { farm: farm.clone(), name: name.clone(), lane: Lane::Bulk, bytes };
            state.inbox.submit_copy(upload, &original, stamp, trace).await?;
            imported.documents += 1;
        }
    }
    for name in copies.into_keys() {
        state.inbox.delete(farm.clone(), name, trace).await?;
        imported.deleted += 1;
    }
    state
        .settings
        .change(&key, |taken: &mut Taken| {
            (taken.until, taken.weights) = (Some(inventory.taken), inventory.weights.clone());
        })
        .await?;
    Ok(imported)
}

/// The documents that came from there, each with its stamp unless it failed.
fn copies(records: &FarmRecords, origin: &str) -> HashMap<DocumentName, Option<String>> {
    let latest = records.documents.values().filter_map(|record| record.latest.as_ref());
    latest
        .filter_map(|latest| {
            let stamp =
                latest.copy_of.as_ref().filter(|own| own.split('.').next() == Some(origin))?;
            Some((latest.original.name.clone(), latest.error.is_none().then(|| stamp.clone())))
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edits_are_taken_from_where_they_first_differ() {
        let stored = r#"{"until": null, "edits": 1, "weights": {}}"#;
        let mut taken: Taken = serde_json::from_str(stored).unwrap();
        taken.note(1, "b");
        taken.note(2, "c");
        let known = |all: &str| taken.known(&Vec::from_iter(all.chars().map(String::from)));
        assert_eq!(["abcd", "abxy", "ab"].map(known), [3, 2, 2]);
    }
}

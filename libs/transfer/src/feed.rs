//! An export that is always current, as an object store that an edge box sources over its link.
//!
//! The inventory is written after its bundles, so whoever has the one has the others.

use std::fs::File;
use std::time::Duration;

use opentelemetry::Context;
use smartfarm_jetstream::{Bus, Feed};
use smartfarm_schemas::ids::FarmId;
use smartfarm_schemas::transfer::{EXPORT_FORMAT, Inventory};
use smartfarm_schemas::wire::to_json;

use crate::archive::spool;
use crate::export::{INVENTORY, Survey, bundle_names};
use crate::import::{Bundles, apply};
use crate::{Result, TransferError, unreadable};

const ROUND: Duration = Duration::from_secs(2);
const LEASE: Duration = Duration::from_secs(60);

/// Keeps a farm's feed current, for ever. Of several processes, one does so at a time.
pub async fn publish(bus: Bus, farm: FarmId) {
    let (holder, mut published) = (uuid::Uuid::new_v4().to_string(), None);
    let mut troubles = Troubles::default();
    loop {
        let round = async {
            let now = Some((bus.knowledge_changes(&farm).await?, bus.weights(&farm).await?));
            if now != published && refresh(&bus, &farm, &holder).await? {
                published = now;
            }
            Ok(())
        };
        troubles.pause_after("the feed is not current", round.await).await;
    }
}

/// False if another process is doing it.
async fn refresh(bus: &Bus, farm: &FarmId, holder: &str) -> Result<bool> {
    let job = format!("feed.{farm}");
    if !bus.lease(&job, holder, LEASE).await? {
        return Ok(false);
    }
    let feed = bus.own_feed(farm).await?;
    let held = feed.names().await?;
    let mut survey = Survey::take(bus, farm, |name| held.contains(name)).await?;
    while let Some((name, bundle)) = survey.next_bundle(bus).await? {
        bus.require_room(bundle.metadata()?.len())?;
        feed.put(&name, tokio::fs::File::from_std(bundle)).await?;
        if !bus.lease(&job, holder, LEASE).await? {
            return Ok(false);
        }
    }
    feed.put(INVENTORY, &to_json(&survey.inventory)[..]).await?;
    for name in held.difference(&bundle_names(&survey.inventory)).filter(|name| *name != INVENTORY)
    {
        feed.remove(name).await?;
    }
    Ok(true)
}

/// Imports each inventory that comes over the link into the farm of the same name, for ever.
pub async fn follow(bus: Bus, farm: FarmId) {
    let mut troubles = Troubles::default();
    loop {
        troubles
            .pause_after("the server's feed was not imported", catch_up(&bus, &farm).await)
            .await;
    }
}

async fn catch_up(bus: &Bus, farm: &FarmId) -> Result<()> {
    let (feed, key) = (bus.sourced_feed(farm).await?, format!("followed.{farm}"));
    let (Some(mark), done) = (feed.mark(INVENTORY).await?, bus.setting::<String>(&key).await?)
    else {
        return Ok(());
    };
    if mark.id == done {
        return Ok(());
    }
    let Some(file) = feed.bundle(INVENTORY).await? else { return Ok(()) };
    let inventory: Inventory =
        serde_json::from_reader(std::io::BufReader::new(file)).map_err(unreadable)?;
    if inventory.format > EXPORT_FORMAT {
        return Err(unreadable(format!("format {} needs a later release", inventory.format)));
    }
    let imported = apply(bus, farm, &inventory, &feed, &Context::new()).await?;
    tracing::info!(imported.documents, imported.deleted, imported.edits, "followed the server");
    bus.change_setting(&key, |done: &mut String| done.clone_from(&mark.id)).await?;
    Ok(feed.forget_before(&mark).await?)
}

impl Bundles for Feed {
    async fn bundle(&self, name: &str) -> Result<Option<File>> {
        let Some(content) = self.open(name).await? else { return Ok(None) };
        Ok(Some(spool(content).await?))
    }
}

/// Says a trouble once, however long it lasts.
#[derive(Default)]
struct Troubles(Option<String>);

impl Troubles {
    async fn pause_after(&mut self, what: &str, round: Result<()>) {
        let trouble = round.as_ref().err().map(TransferError::to_string);
        if let Some(cause) = trouble.as_ref().filter(|_| trouble != self.0) {
            tracing::warn!(cause, "{what}");
        }
        self.0 = trouble;
        tokio::time::sleep(ROUND).await;
    }
}

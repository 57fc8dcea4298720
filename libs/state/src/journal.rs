//! The journal, as events of which each entry's last one counts, and the list of products.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use async_nats::jetstream::stream::Stream;
use smartfarm_jetstream::streams::{last_message, next_message, stored_message};
use smartfarm_jetstream::{Bus, BusError};
use smartfarm_journal::Book;
use smartfarm_schemas::ids::{EntryId, FarmId, Place};
use smartfarm_schemas::journal::{
    Entry, JournalEvent, Logged, NamedProduct, PRODUCT_FORMAT, ProductRecord, Work, entry_id,
    product_key,
};
use smartfarm_schemas::time::Time;
use smartfarm_schemas::wire::{Decode, Encode, RawMessage};
use tokio::sync::Mutex;

use crate::records::Records;
use crate::zones::Zones;

/// With how far the stream has been read.
type Mirror = (u64, BTreeMap<EntryId, Logged>);

pub struct Journal {
    pub(crate) bus: Bus,
    pub(crate) stream: Stream,
    pub(crate) products: Records<ProductRecord>,
    pub(crate) zones: Arc<Zones>,
    pub(crate) mirrors: Mutex<HashMap<FarmId, Mirror>>,
}

impl Journal {
    /// With every change that was stored before this call. Entries that were struck out are among them.
    async fn view<T>(
        &self,
        farm: &FarmId,
        look: impl FnOnce(&BTreeMap<EntryId, Logged>) -> T,
    ) -> Result<T, BusError> {
        let (mut mirrors, filter) =
            (self.mirrors.lock().await, format!("smartfarm.{farm}.journal.entry.*"));
        let mut after = mirrors.get(farm).map_or(0, |(sequence, _)| *sequence);
        while let Some(message) = next_message(&self.stream, &filter, after + 1).await? {
            // Passing over one could hide a hold.
            let logged = JournalEvent::decode(&stored_message(&message))?.logged;
            let mirror = mirrors.entry(farm.clone()).or_default();
            (after, mirror.0) = (message.sequence, message.sequence);
            mirror.1.insert(logged.id.clone(), logged);
        }
        Ok(look(mirrors.get(farm).map_or(&BTreeMap::new(), |(_, entries)| entries)))
    }

    pub async fn book(&self, farm: &FarmId) -> Result<Book, BusError> {
        let standing = |all: &BTreeMap<_, Logged>| {
            Vec::from_iter(all.values().filter(|own| !own.is_struck_out).cloned())
        };
        let mut entries = self.view(farm, standing).await?;
        entries.sort_by_key(|own| std::cmp::Reverse((own.entry.time, own.written)));
        let mut products =
            Vec::from_iter(self.products.of(farm).await?.values().map(|own| own.named.clone()));
        products.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(Book { entries, products })
    }

    /// What the farm calls its zones, crops and products, for a speech model to listen for.
    pub async fn spoken_names(&self, farm: &FarmId) -> Result<Vec<String>, BusError> {
        let (zones, products) =
            (self.zones.list(Some(farm)).await?, self.book(farm).await?.products);
        let of_zones = zones
            .iter()
            .map(|own| &own.record.zone)
            .flat_map(|own| own.names.iter().chain(&own.crop));
        let of_products =
            products.iter().flat_map(|own| own.product.aliases.iter().chain([&own.name]));
        let mut seen = std::collections::HashSet::new();
        Ok(of_zones.chain(of_products).filter(|name| seen.insert(*name)).cloned().collect())
    }

    pub async fn get(&self, farm: &FarmId, id: &EntryId) -> Result<Option<Logged>, BusError> {
        self.view(farm, |all| all.get(id).cloned()).await
    }

    /// Every state that it has had, the oldest first.
    pub async fn history(&self, farm: &FarmId, id: &EntryId) -> Result<Vec<Logged>, BusError> {
        let (subject, mut all, mut after) =
            (format!("smartfarm.{farm}.journal.entry.{id}"), Vec::new(), 0);
        while let Some(message) = next_message(&self.stream, &subject, after + 1).await? {
            all.push(JournalEvent::decode(&stored_message(&message))?.logged);
            after = message.sequence;
        }
        Ok(all)
    }

    /// Adds an entry, or corrects the one with that id. A planting is also the zone's day of planting, if it is the latest.
    pub async fn write(
        &self,
        farm: &FarmId,
        id: EntryId,
        entry: Entry,
        jpeg: Option<Vec<u8>>,
    ) -> Result<Logged, BusError> {
        let earlier = self.get(farm, &id).await?;
        if let Some(same) =
            earlier.clone().filter(|own| own.entry == entry && !own.is_struck_out && jpeg.is_none())
        {
            return Ok(same);
        }
        let has_photo = jpeg.is_some() || earlier.as_ref().is_some_and(|own| own.has_photo);
        if let Some(jpeg) = jpeg {
            self.bus
                .store(RawMessage {
                    subject: photo_subject(farm, &id),
                    body: jpeg.into(),
                    ..Default::default()
                })
                .await?;
        }
        if entry.kind == Work::Planting {
            let place = Place { farm: farm.clone(), zone: entry.zone.clone() };
            let replaced = earlier
                .as_ref()
                .filter(|own| own.entry.kind == Work::Planting && own.entry.zone == entry.zone);
            self.zones
                .update_existing(&place, |record| {
                    let date =
                        |entry: &Entry| Some(entry.time.local(&record.zone.time_zone()).date());
                    let planted = record.zone.planted_on();
                    if planted < date(&entry)
                        || replaced.is_some_and(|own| date(&own.entry) == planted)
                    {
                        record.zone.planted = date(&entry).map(|own| own.to_string());
                    }
                })
                .await?;
        }
        self.store(
            farm,
            Logged {
                id,
                entry,
                written: Time::now(),
                has_photo,
                is_corrected: earlier.is_some(),
                is_struck_out: false,
            },
        )
        .await
    }

    /// It no longer counts, but its history stays, as a spray record's must.
    pub async fn strike_out(&self, farm: &FarmId, logged: Logged) -> Result<Logged, BusError> {
        self.store(farm, Logged { written: Time::now(), is_struck_out: true, ..logged }).await
    }

    async fn store(&self, farm: &FarmId, logged: Logged) -> Result<Logged, BusError> {
        let event = JournalEvent { farm: farm.clone(), logged };
        self.bus.store(event.encode()).await?;
        Ok(event.logged)
    }

    pub async fn photo(&self, farm: &FarmId, id: &EntryId) -> Result<Option<Vec<u8>>, BusError> {
        Ok(last_message(&self.stream, &photo_subject(farm, id))
            .await?
            .map(|own| own.payload.into()))
    }

    /// With None it is removed. Returns whether there was one.
    pub async fn set_product(
        &self,
        farm: &FarmId,
        name: &str,
        named: Option<NamedProduct>,
    ) -> Result<bool, BusError> {
        let record = named.map(|named| ProductRecord { format: PRODUCT_FORMAT, named });
        let key = entry_id(product_key(name).as_bytes());
        self.products
            .change(farm, key.as_str(), |own| std::mem::replace(own, record.clone()).is_some())
            .await
    }
}

fn photo_subject(farm: &FarmId, id: &EntryId) -> String {
    format!("smartfarm.{farm}.journal.photo.{id}")
}

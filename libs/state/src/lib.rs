//! What the farms keep on the bus. Each store is a type of its own, and [`FarmState`] holds them all.

mod advisories;
mod alerts;
mod catalog;
mod checkup;
mod conversations;
mod csv_headers;
mod dead_letters;
mod devices;
mod edits;
mod embedders;
mod feed;
mod feedback;
mod followed;
mod inbox;
mod journal;
mod log;
mod mourning;
mod originals;
mod origins;
mod questions;
mod readings;
mod receipts;
mod recipients;
mod records;
mod retention;
mod roll_ups;
mod scrubs;
mod series;
mod settings;
mod tokens;
pub mod transfer;
mod trash;
mod uploads;
mod zones;

use std::collections::BTreeSet;
use std::ops::Deref;
use std::sync::Arc;

pub use advisories::Advisories;
pub use alerts::Alerts;
use async_nats::rustls::ClientConfig;
pub use catalog::{Catalog, FarmRecords};
pub use conversations::Conversations;
pub use csv_headers::{CsvHeaders, Headers};
pub use dead_letters::DeadLetters;
pub use devices::Devices;
pub use edits::Edits;
pub use embedders::{EmbedderChoice, Embedders};
pub use feed::{Feed, FeedSubjects, Feeds, Mark};
pub use feedback::FeedbackLog;
pub use followed::FollowedObjects;
use futures::future::BoxFuture;
pub use inbox::{Inbox, Upload, measure};
pub use journal::Journal;
pub use log::Log;
pub use originals::Originals;
pub use origins::Origins;
pub use questions::Questions;
pub use readings::{Kept, ReadingsLog};
pub use receipts::Receipts;
pub use recipients::Recipients;
use records::Records;
pub use retention::Retention;
pub use scrubs::{Deleted, Scrubs};
pub use series::{SeriesStore, ZoneView};
pub use settings::Settings;
use smartfarm_jetstream::{Bus, BusError, Doing, topology};
use smartfarm_schemas::alerts::ALERT_FORMAT;
use smartfarm_schemas::ids::FarmId;
use smartfarm_schemas::journal::PRODUCT_FORMAT;
use smartfarm_schemas::recipients::RECIPIENT_FORMAT;
pub use tokens::{TokenStore, Tokens, new_secret, server_hash};
pub use trash::Trash;
pub use uploads::Uploads;
pub use zones::Zones;

/// Cheap to clone.
#[derive(Clone)]
pub struct FarmState(Arc<EachStore>);

pub struct EachStore {
    pub bus: Bus,
    pub catalog: Arc<Catalog>,
    pub settings: Arc<Settings>,
    pub scrubs: Arc<Scrubs>,
    pub origins: Arc<Origins>,
    pub embedders: Arc<EmbedderChoice>,
    pub originals: Arc<Originals>,
    pub uploads: Arc<Uploads>,
    pub dead_letters: Arc<DeadLetters>,
    pub log: Arc<Log>,
    pub inbox: Arc<Inbox>,
    pub trash: Arc<Trash>,
    pub edits: Arc<Edits>,
    pub feeds: Arc<Feeds>,
    pub followed: Arc<FollowedObjects>,
    pub questions: Arc<Questions>,
    pub conversations: Arc<Conversations>,
    pub feedback: Arc<FeedbackLog>,
    pub tokens: Arc<TokenStore>,
    pub readings: Arc<ReadingsLog>,
    pub series: Arc<SeriesStore>,
    pub advisories: Arc<Advisories>,
    pub alerts: Arc<Alerts>,
    pub recipients: Arc<Recipients>,
    pub zones: Arc<Zones>,
    pub retention: Arc<Retention>,
    pub journal: Arc<Journal>,
    pub csv_headers: Arc<CsvHeaders>,
    pub receipts: Arc<Receipts>,
    pub devices: Arc<Devices>,
}

impl Deref for FarmState {
    type Target = EachStore;

    fn deref(&self) -> &EachStore {
        &self.0
    }
}

impl FarmState {
    pub async fn connect(url: &str) -> Result<Self, BusError> {
        Self::connect_with(url, None).await
    }

    /// `tls` says whom to trust, in place of the system's authorities.
    pub fn connect_with(
        url: &str,
        tls: Option<ClientConfig>,
    ) -> BoxFuture<'_, Result<Self, BusError>> {
        Box::pin(async move { Self::open(Bus::connect(url, tls).await?).await })
    }

    async fn open(bus: Bus) -> Result<Self, BusError> {
        let catalog = Arc::new(Catalog::new(bus.bucket(topology::CATALOG).await?));
        let settings =
            Arc::new(Settings { bus: bus.clone(), bucket: bus.bucket(topology::SETTINGS).await? });
        let scrubs = Arc::new(Scrubs { settings: settings.clone() });
        let origins = Arc::new(Origins { settings: settings.clone() });
        let embedders = Arc::new(EmbedderChoice { settings: settings.clone() });
        let originals = Arc::new(Originals {
            bus: bus.clone(),
            objects: bus
                .jetstream
                .get_object_store(topology::ORIGINALS)
                .await
                .doing("open the originals")?,
        });
        let uploads = Arc::new(Uploads { bus: bus.clone() });
        let dead_letters = Arc::new(DeadLetters {
            bus: bus.clone(),
            stream: bus.stream(topology::DEAD).await?,
            uploads: uploads.clone(),
        });
        let log = Arc::new(Log {
            bus: bus.clone(),
            stream: bus.stream(topology::LOG).await?,
            catalog: catalog.clone(),
            dead_letters: dead_letters.clone(),
            originals: originals.clone(),
        });
        let inbox = Arc::new(Inbox {
            bus: bus.clone(),
            catalog: catalog.clone(),
            uploads: uploads.clone(),
        });
        let trash = Arc::new(Trash {
            bus: bus.clone(),
            mirror: Default::default(),
            catalog: catalog.clone(),
            originals: originals.clone(),
        });
        let edits = Arc::new(Edits {
            bus: bus.clone(),
            stream: bus.stream(topology::EDITS).await?,
            glossaries: Default::default(),
        });
        let feeds = Arc::new(Feeds { bus: bus.clone(), edits: edits.clone(), log: log.clone() });
        let followed = Arc::new(FollowedObjects { bucket: bus.bucket(topology::FOLLOWED).await? });
        let questions = Arc::new(Questions { bus: bus.clone() });
        let conversations =
            Arc::new(Conversations { bucket: bus.bucket(topology::CONVERSATIONS).await? });
        let feedback = Arc::new(FeedbackLog {
            bus: bus.clone(),
            stream: bus.stream(topology::FEEDBACK).await?,
        });
        let tokens = Arc::new(TokenStore {
            bus: bus.clone(),
            bucket: bus.bucket(topology::TOKENS).await?,
            mirror: Default::default(),
        });
        let readings = Arc::new(ReadingsLog {
            bus: bus.clone(),
            stream: bus.stream(topology::READINGS).await?,
            packed: bus.stream(topology::PACKED).await?,
            rejected: bus.stream(topology::REJECTED).await?,
        });
        let series = Arc::new(SeriesStore {
            bus: bus.clone(),
            bucket: bus.bucket(topology::SERIES).await?,
            roll_ups: bus.bucket(topology::ROLL_UPS).await?,
        });
        let advisories = Arc::new(Advisories {
            bus: bus.clone(),
            stream: bus.stream(topology::ADVISORIES).await?,
            starts: Default::default(),
        });
        let alerts = Arc::new(Alerts {
            records: Records::new(bus.bucket(topology::ALERTS).await?, ALERT_FORMAT),
            advisories: advisories.clone(),
        });
        let recipients = Arc::new(Recipients {
            records: Records::new(bus.bucket(topology::RECIPIENTS).await?, RECIPIENT_FORMAT),
            alerting: Records::new(bus.bucket(topology::ALERTING).await?, ALERT_FORMAT),
            advisories: advisories.clone(),
        });
        let zones = Arc::new(Zones {
            bus: bus.clone(),
            bucket: bus.bucket(topology::ZONES).await?,
            mirror: Default::default(),
            advisories: advisories.clone(),
            readings: readings.clone(),
            scrubs: scrubs.clone(),
            series: series.clone(),
        });
        let retention = Arc::new(Retention {
            bus: bus.clone(),
            readings: readings.clone(),
            zones: zones.clone(),
        });
        let journal = Arc::new(Journal {
            bus: bus.clone(),
            stream: bus.stream(topology::JOURNAL).await?,
            products: Records::new(bus.bucket(topology::PRODUCTS).await?, PRODUCT_FORMAT),
            zones: zones.clone(),
            mirrors: Default::default(),
        });
        let csv_headers = Arc::new(CsvHeaders {
            by_subject: Default::default(),
            readings: readings.clone(),
            series: series.clone(),
        });
        let receipts = Arc::new(Receipts {
            bus: bus.clone(),
            csv_headers: csv_headers.clone(),
            readings: readings.clone(),
            series: series.clone(),
            zones: zones.clone(),
        });
        let devices = Arc::new(Devices {
            heard: bus.bucket(topology::HEARD).await?,
            csv_headers: csv_headers.clone(),
            readings: readings.clone(),
            zones: zones.clone(),
        });
        Ok(Self(Arc::new(EachStore {
            bus,
            catalog,
            settings,
            scrubs,
            origins,
            embedders,
            originals,
            uploads,
            dead_letters,
            log,
            inbox,
            trash,
            edits,
            feeds,
            followed,
            questions,
            conversations,
            feedback,
            tokens,
            readings,
            series,
            advisories,
            alerts,
            recipients,
            zones,
            retention,
            journal,
            csv_headers,
            receipts,
            devices,
        })))
    }

    /// Those that have had a document or have a zone.
    pub async fn farms(&self) -> Result<BTreeSet<FarmId>, BusError> {
        let mut farms: BTreeSet<FarmId> =
            self.catalog.view_all(|farms| farms.keys().cloned().collect()).await?;
        farms.extend(self.zones.list(None).await?.into_iter().map(|zone| zone.place.farm));
        Ok(farms)
    }
}

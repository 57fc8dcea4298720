//! Reads `topology.toml` and makes the server agree with it.

use std::sync::LazyLock;
use std::time::Duration;

use async_nats::jetstream::consumer::{AckPolicy, pull};
use async_nats::jetstream::context::{CreateStreamErrorKind, GetStreamErrorKind};
use async_nats::jetstream::stream::{self, DiscardPolicy, RetentionPolicy, StorageType};
use async_nats::jetstream::{Context, ErrorCode, kv, object_store};
use serde::Deserialize;
use smartfarm_schemas::StageName;
use smartfarm_schemas::log::Lane;

use crate::error::{BusError, Doing};

pub const INBOX: &str = "SMARTFARM_INBOX";
pub const LOG: &str = "SMARTFARM_LOG";
pub const EDITS: &str = "SMARTFARM_EDITS";
pub const DEAD: &str = "SMARTFARM_DEAD";
pub const READINGS: &str = "SMARTFARM_READINGS";
pub const PACKED: &str = "SMARTFARM_PACKED";
pub const REJECTED: &str = "SMARTFARM_REJECTED";
pub const ADVISORIES: &str = "SMARTFARM_ADVISORIES";
pub const JOURNAL: &str = "SMARTFARM_JOURNAL";
pub const ROLL_UPS: &str = "smartfarm-roll-ups";
pub const PRODUCTS: &str = "smartfarm-products";
pub const FEEDBACK: &str = "SMARTFARM_FEEDBACK";
const NOTHING: &str = "SMARTFARM_NOTHING";
const NOTHING_SUBJECT: &str = "smartfarm-nothing";
pub const TOKENS: &str = "smartfarm-tokens";
pub const ZONES: &str = "smartfarm-zones";
pub const RECIPIENTS: &str = "smartfarm-recipients";
pub const ALERTING: &str = "smartfarm-alerting";
pub const ALERTS: &str = "smartfarm-alerts";
pub const SERIES: &str = "smartfarm-series";
pub const CATALOG: &str = "smartfarm-catalog";
pub const SETTINGS: &str = "smartfarm-settings";
pub const FOLLOWED: &str = "smartfarm-followed";
pub const CONVERSATIONS: &str = "smartfarm-conversations";
pub const HEARD: &str = "smartfarm-heard";
pub const ATTEMPTS: &str = "smartfarm-attempts";
pub const ORIGINALS: &str = "smartfarm-originals";
pub const TRASH: &str = "smartfarm-trash";

/// How long the messages of a crashed worker wait before another gets them.
pub const ACK_WAIT: Duration = Duration::from_secs(8);

const CLUSTER_REPLICAS: usize = 3;

static TOPOLOGY: LazyLock<Topology> = LazyLock::new(|| {
    toml::from_str(include_str!("../topology.toml")).expect("topology.toml is checked by a test")
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Topology {
    streams: Vec<StreamSpec>,
    consumers: Vec<ConsumerSpec>,
    buckets: Vec<BucketSpec>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StreamSpec {
    name: String,
    subjects: Vec<String>,
    storage: StorageType,
    retention: RetentionPolicy,
    #[serde(default)]
    one_per_subject: bool,
    #[serde(default)]
    max_age_seconds: u64,
    max_mebibytes: Option<i64>,
    repeat_on: Option<String>,
    /// Callers of several farms publish to it, so that one's `Nats-Msg-Id` must not hide another's message.
    #[serde(default)]
    is_public: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ConsumerSpec {
    stage: StageName,
    stream: String,
    filter: String,
    /// No message is handed out until the one before it is acknowledged.
    #[serde(default)]
    in_order: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct BucketSpec {
    name: String,
    kind: BucketKind,
    #[serde(default)]
    max_age_seconds: u64,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum BucketKind {
    KeyValue,
    KeyValueInMemory,
    Objects,
}

/// One durable consumer, shared by every process that runs its stage.
#[derive(Clone)]
pub struct Durable {
    pub name: String,
    pub stream: &'static str,
    pub filter: String,
    pub is_bulk: bool,
    in_order: bool,
}

impl Durable {
    pub async fn apply(
        &self,
        jetstream: &Context,
    ) -> Result<async_nats::jetstream::consumer::PullConsumer, BusError> {
        let config = pull::Config {
            durable_name: Some(self.name.clone()),
            filter_subject: self.filter.clone(),
            ack_policy: AckPolicy::Explicit,
            ack_wait: ACK_WAIT,
            // The runtime counts attempts, so that an outage uses none up.
            max_deliver: -1,
            max_ack_pending: if self.in_order { 1 } else { 10_000 },
            ..Default::default()
        };
        insisting(|| jetstream.create_consumer_on_stream(config.clone(), self.stream))
            .await
            .doing(&format!("create consumer {}", self.name))
    }
}

pub fn durables(stage: StageName) -> Vec<Durable> {
    let mut durables = Vec::new();
    for spec in TOPOLOGY.consumers.iter().filter(|spec| spec.stage == stage) {
        if !spec.filter.contains("{lane}") {
            durables.push(Durable {
                name: stage.to_string(),
                stream: &spec.stream,
                filter: spec.filter.clone(),
                is_bulk: false,
                in_order: spec.in_order,
            });
            continue;
        }
        for lane in [Lane::Interactive, Lane::Bulk].map(Lane::as_str) {
            let filter = spec.filter.replace("{lane}", lane);
            durables.push(Durable {
                name: format!("{stage}-{lane}"),
                stream: &spec.stream,
                filter,
                is_bulk: lane == Lane::Bulk.as_str(),
                in_order: spec.in_order,
            });
        }
    }
    durables
}

impl StreamSpec {
    fn config(&self, num_replicas: usize) -> stream::Config {
        stream::Config {
            name: self.name.clone(),
            subjects: self.subjects.clone(),
            storage: self.storage,
            retention: self.retention,
            // A full stream refuses the publisher; the default would drop work that was accepted.
            discard: DiscardPolicy::New,
            max_messages_per_subject: if self.one_per_subject { 1 } else { -1 },
            max_age: Duration::from_secs(self.max_age_seconds),
            max_bytes: self.max_mebibytes.map_or(-1, |mebibytes| mebibytes << 20),
            republish: self.repeat_on.clone().map(|destination| stream::Republish {
                source: self.subjects[0].clone(),
                destination,
                headers_only: false,
            }),
            // The server has no other switch for its check of message ids than to give a stream a source.
            sources: self.is_public.then(|| {
                let filter_subject = Some(NOTHING_SUBJECT.into());
                vec![stream::Source { name: NOTHING.into(), filter_subject, ..Default::default() }]
            }),
            num_replicas,
            ..Default::default()
        }
    }
}

/// None if there is no such stream.
pub async fn stream(jetstream: &Context, name: &str) -> Result<Option<stream::Stream>, BusError> {
    match jetstream.get_stream(name).await {
        Err(error) if matches!(error.kind(), GetStreamErrorKind::JetStream(error) if error.code() == 404) => {
            Ok(None)
        }
        result => result.map(Some).doing("open a stream"),
    }
}

/// Everything has as many replicas as the inbox, so that no two processes can disagree.
pub async fn replicas(jetstream: &Context) -> Result<usize, BusError> {
    if let Some(inbox) = stream(jetstream, INBOX).await? {
        return Ok(inbox.cached_info().config.num_replicas);
    }
    match jetstream.create_stream(TOPOLOGY.streams[0].config(CLUSTER_REPLICAS)).await {
        Err(error) if matches!(error.kind(), CreateStreamErrorKind::JetStream(error) if error.error_code() == ErrorCode::STREAM_REPLICAS_NOT_SUPPORTED) => {
            Ok(1)
        }
        result => result.map(|_| CLUSTER_REPLICAS).doing("keep three replicas of the inbox"),
    }
}

/// A cluster drops a request about something that has no leader yet, as when another process is
/// creating it. So the first tries are short.
async fn insisting<F: Future>(request: impl Fn() -> F) -> F::Output {
    for seconds in [1, 1, 2, 4] {
        if let Ok(reply) = tokio::time::timeout(Duration::from_secs(seconds), request()).await {
            return reply;
        }
    }
    request().await
}

pub async fn apply(jetstream: &Context) -> Result<(), BusError> {
    let num_replicas = insisting(|| replicas(jetstream)).await?;
    for spec in &TOPOLOGY.streams {
        insisting(|| jetstream.create_or_update_stream(spec.config(num_replicas)))
            .await
            .doing(&format!("create stream {}", spec.name))?;
    }
    for durable in StageName::ALL.into_iter().flat_map(durables) {
        durable.apply(jetstream).await?;
    }
    for spec in &TOPOLOGY.buckets {
        let (bucket, max_age) = (spec.name.clone(), Duration::from_secs(spec.max_age_seconds));
        let what = format!("create bucket {bucket}");
        match spec.kind {
            BucketKind::KeyValue | BucketKind::KeyValueInMemory => {
                let storage = if matches!(spec.kind, BucketKind::KeyValue) {
                    StorageType::File
                } else {
                    StorageType::Memory
                };
                let config = kv::Config {
                    bucket,
                    history: 1,
                    max_age,
                    storage,
                    num_replicas,
                    ..Default::default()
                };
                insisting(|| jetstream.create_or_update_key_value(config.clone()))
                    .await
                    .doing(&what)?;
            }
            BucketKind::Objects => {
                insisting(|| apply_object_store(jetstream, bucket.clone(), max_age)).await?
            }
        }
    }
    Ok(())
}

pub async fn apply_object_store(
    jetstream: &Context,
    bucket: String,
    max_age: Duration,
) -> Result<(), BusError> {
    let (num_replicas, what) = (replicas(jetstream).await?, format!("create bucket {bucket}"));
    let Some(existing) = stream(jetstream, &format!("OBJ_{bucket}")).await? else {
        let config = object_store::Config { bucket, max_age, num_replicas, ..Default::default() };
        return jetstream.create_object_store(config).await.map(drop).doing(&what);
    };
    let config = &existing.cached_info().config;
    if config.num_replicas != num_replicas {
        let config = stream::Config { num_replicas, ..config.clone() };
        jetstream.update_stream(config).await.doing(&what)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_in_the_code_is_in_the_data() {
        assert_eq!(TOPOLOGY.streams[0].name, INBOX);
        let has_stream = |name: &str| TOPOLOGY.streams.iter().any(|stream| stream.name == name);
        assert!(
            [INBOX, LOG, EDITS, DEAD, READINGS, PACKED, REJECTED, ADVISORIES, FEEDBACK, NOTHING]
                .into_iter()
                .all(has_stream)
        );
        for bucket in [
            CATALOG,
            SETTINGS,
            FOLLOWED,
            CONVERSATIONS,
            HEARD,
            ATTEMPTS,
            ORIGINALS,
            ZONES,
            SERIES,
            TOKENS,
            TRASH,
        ] {
            assert!(TOPOLOGY.buckets.iter().any(|spec| spec.name == bucket), "{bucket}");
        }
        for stage in StageName::ALL {
            let durables = durables(stage);
            assert!(
                !durables.is_empty() && durables.iter().all(|durable| has_stream(durable.stream)),
                "{stage}"
            );
        }
    }
}

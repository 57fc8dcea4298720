//! The connection to NATS, and publishing on it.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use async_nats::jetstream::context::PublishErrorKind;
use async_nats::jetstream::stream::Stream;
use async_nats::jetstream::{Context, kv};
use async_nats::rustls::ClientConfig;
use async_nats::{Client, ConnectOptions, Event, HeaderMap, ServerAddr};
use futures::future::BoxFuture;
use percent_encoding::percent_decode_str;
use smartfarm_schemas::wire::RawMessage;
use tokio::sync::{Notify, RwLock};

use crate::error::{BusError, Doing};
use crate::topology;

#[derive(Clone)]
pub struct Bus {
    pub client: Client,
    pub jetstream: Context,
    pub(crate) attempts: Arc<kv::Store>,
    /// Shared by the repeated attempts of all stages in this process. A last attempt has it alone.
    pub(crate) suspects: Arc<RwLock<()>>,
    pub(crate) reconnected: Arc<Notify>,
    pub(crate) disk: Arc<OnceLock<PathBuf>>,
}

impl Bus {
    /// Connects and applies the topology. A connection that is lost later is retried for ever.
    /// `tls` says whom to trust, in place of the system's authorities.
    pub fn connect(url: &str, tls: Option<ClientConfig>) -> BoxFuture<'_, Result<Self, BusError>> {
        Box::pin(Self::connecting(url, tls))
    }

    async fn connecting(url: &str, tls: Option<ClientConfig>) -> Result<Self, BusError> {
        let reconnected = Arc::new(Notify::new());
        let notifier = reconnected.clone();
        let client = options_for(url, tls)
            .name("smartfarm")
            .reconnect_delay_callback(|attempts| {
                Duration::from_millis(50 * attempts.min(20) as u64)
            })
            .event_callback(move |event| {
                if event == Event::Connected {
                    notifier.notify_waiters();
                }
                std::future::ready(())
            })
            .connect(url.split(',').map(str::trim).collect::<Vec<_>>())
            .await
            .doing("be reached")?;
        if !client.is_server_compatible(2, 10, 0) {
            let version = client.server_info().version;
            return Err(BusError::Invalid(format!(
                "nats-server {version} is too old: 2.10 or later is needed"
            )));
        }
        if client.server_info().cluster.is_some() && !client.is_server_compatible(2, 11, 0) {
            return Err(BusError::Invalid(
                "the replicas of a NATS 2.10 cluster drift apart and lose readings: upgrade it to 2.15".into(),
            ));
        }
        let mut jetstream = async_nats::jetstream::new(client.clone());
        // An fsync on a busy SD card can take longer than the default five seconds.
        jetstream.set_timeout(Duration::from_secs(15));
        topology::apply(&jetstream).await?;

        let attempts = jetstream.get_key_value(topology::ATTEMPTS).await.doing("open a bucket")?;
        let (suspects, disk) = Default::default();
        Ok(Self { client, jetstream, attempts: Arc::new(attempts), suspects, reconnected, disk })
    }

    pub async fn stream(&self, name: &str) -> Result<Stream, BusError> {
        self.jetstream.get_stream(name).await.doing("open a stream")
    }

    pub async fn bucket(&self, name: &str) -> Result<kv::Store, BusError> {
        self.jetstream.get_key_value(name).await.doing("open a bucket")
    }

    pub fn is_connected(&self) -> bool {
        self.client.connection_state() == async_nats::connection::State::Connected
    }

    /// Returns once a restarted server takes questions again. It has forgotten its memory streams.
    pub async fn recovered(&self) {
        while !self.is_connected() || topology::apply(&self.jetstream).await.is_err() {
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
    }

    /// Publishes to a stream, and returns the sequence once the message is stored.
    pub fn store(&self, message: RawMessage) -> BoxFuture<'_, Result<u64, BusError>> {
        Box::pin(self.storing(message))
    }

    async fn storing(&self, message: RawMessage) -> Result<u64, BusError> {
        self.require_connection()?;
        let headers = header_map(&message);
        let stored = async {
            self.jetstream.publish_with_headers(message.subject, headers, message.body).await?.await
        };
        match stored.await {
            Ok(ack) => Ok(ack.sequence),
            Err(error) if error.kind() == PublishErrorKind::MaxPayloadExceeded => {
                Err(BusError::Invalid(error.to_string()))
            }
            Err(error) => Err(error).doing("store a message"),
        }
    }

    /// Does nothing if the stream holds a message with this subject already.
    pub async fn store_once(&self, mut message: RawMessage) -> Result<(), BusError> {
        self.require_connection()?;
        message.headers.insert("Nats-Expected-Last-Subject-Sequence".into(), "0".into());
        let headers = header_map(&message);
        match async {
            self.jetstream.publish_with_headers(message.subject, headers, message.body).await?.await
        }
        .await
        {
            Err(error) if error.kind() == PublishErrorKind::WrongLastSequence => Ok(()),
            result => result.map(drop).doing("store a message"),
        }
    }

    /// Publishes to whoever listens now.
    pub async fn send(&self, message: RawMessage) -> Result<(), BusError> {
        let headers = header_map(&message);
        self.client
            .publish_with_headers(message.subject, headers, message.body)
            .await
            .doing("send a message")
    }

    /// The client would otherwise buffer the call until it times out.
    pub fn require_connection(&self) -> Result<(), BusError> {
        if self.is_connected() { Ok(()) } else { Err("the connection is down").doing("be reached") }
    }
}

pub(crate) fn options_for(url: &str, tls: Option<ClientConfig>) -> ConnectOptions {
    // A node that is cut off says nothing, and is left after three pings. With one server there is
    // nowhere else to go, and a slow line must have time for a large message.
    let between_pings = Duration::from_secs(if url.contains(',') { 5 } else { 60 });
    let options = signed_in(url).ping_interval(between_pings);
    match tls {
        Some(tls) => options.tls_client_config(tls).require_tls(true),
        None => options,
    }
}

/// The client itself does not use the credentials in an address.
fn signed_in(url: &str) -> ConnectOptions {
    let address = url.split(',').next().and_then(|first| first.parse::<ServerAddr>().ok());
    let decoded = |part| percent_decode_str(part).decode_utf8_lossy().into_owned();
    match address.as_ref().map_or((None, None), |own| (own.username(), own.password())) {
        (Some(user), Some(password)) => {
            ConnectOptions::with_user_and_password(decoded(user), decoded(password))
        }
        (Some(token), None) => ConnectOptions::with_token(decoded(token)),
        (None, _) => ConnectOptions::new(),
    }
}

fn header_map(message: &RawMessage) -> HeaderMap {
    let mut headers = HeaderMap::new();
    for (name, value) in &message.headers {
        headers.insert(name.as_str(), value.as_str());
    }
    headers
}

//! Connections to the broker, which come back by themselves.

use smartfarm_mqtt::topics::{escaped, unescaped};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, bail};
use reqwest::Url;
use rumqttc::{
    AsyncClient, Event, EventLoop, MqttOptions, Packet, Publish, QoS, SubscribeFilter,
    SubscribeReasonCode, TlsConfiguration, Transport,
};
use tokio::sync::watch;

/// A larger packet would end the connection each time that the broker sent it again, so this is MQTT's own limit.
const MOST_PACKET_BYTES: usize = 256 << 20;
const QUEUED_REQUESTS: usize = 1 << 16;
const ACK_TIMEOUT: Duration = Duration::from_secs(10);

pub struct Broker {
    host: String,
    port: u16,
    transport: Transport,
    client_id: String,
    credentials: Option<(String, String)>,
    pub(crate) is_embedded: bool,
}

impl Broker {
    /// `url` is `mqtt://` or `mqtts://`. Without `authority`, a PEM file, TLS trusts what the system does.
    pub fn new(
        url: &str,
        client_id: &str,
        credentials: Option<(String, String)>,
        authority: Option<&Path>,
    ) -> anyhow::Result<Self> {
        let url = Url::parse(url)
            .ok()
            .filter(Url::has_host)
            .context("the broker's address is not such as mqtt://HOST:1883")?;
        let (port, transport) = match (url.scheme(), authority) {
            ("mqtt", None) => (1883, Transport::Tcp),
            ("mqtts", None) => (8883, Transport::tls_with_default_config()),
            ("mqtts", Some(file)) => {
                let ca = std::fs::read(file)
                    .with_context(|| format!("cannot read {}", file.display()))?;
                (
                    8883,
                    Transport::Tls(TlsConfiguration::Simple { ca, alpn: None, client_auth: None }),
                )
            }
            _ => bail!(
                "the broker's address must start with mqtt://, or with mqtts:// for TLS and --mqtt-ca-file"
            ),
        };
        let decoded = |part: &str| {
            percent_encoding::percent_decode_str(part).decode_utf8_lossy().into_owned()
        };
        let in_url = Some(url.username())
            .filter(|name| !name.is_empty())
            .map(|name| (decoded(name), decoded(url.password().unwrap_or_default())));
        Ok(Self {
            host: url.host_str().unwrap_or_default().to_owned(),
            port: url.port().unwrap_or(port),
            transport,
            client_id: client_id.to_owned(),
            credentials: credentials.or(in_url),
            is_embedded: false,
        })
    }

    /// It is reached past the relay, so its topics are spelled as the relay spells them.
    pub fn embedded(self) -> Self {
        Self { is_embedded: true, ..self }
    }

    pub(crate) fn link(&self, is_persistent: bool, filters: Vec<String>) -> (Link, Events) {
        let mut options = MqttOptions::new(
            format!("{}{}", self.client_id, if is_persistent { "" } else { "-voice" }),
            &self.host,
            self.port,
        );
        options
            .set_clean_session(!is_persistent)
            .set_manual_acks(is_persistent)
            .set_transport(self.transport.clone());
        options
            .set_max_packet_size(MOST_PACKET_BYTES, MOST_PACKET_BYTES)
            .set_keep_alive(Duration::from_secs(20));
        if let Some((name, password)) = &self.credentials {
            options.set_credentials(name, password);
        }
        let ((client, mut events), (state, seen)) =
            (AsyncClient::new(options, QUEUED_REQUESTS), watch::channel(State::default()));
        events.network_options.set_tcp_nodelay(true);
        let spelled = if self.is_embedded { escaped } else { str::to_owned };
        let filters = filters.iter().map(|filter| spelled(filter)).collect();
        (
            Link { client: client.clone(), state: seen, spelled },
            Events { events, client, filters, state, trouble: String::new() },
        )
    }
}

#[derive(Clone, Copy, Default)]
struct State {
    /// Questions can come before the broker has confirmed the last subscription.
    is_connected: bool,
    is_subscribed: bool,
    connections: u64,
    acknowledged: u64,
}

pub(crate) struct Link {
    client: AsyncClient,
    state: watch::Receiver<State>,
    spelled: fn(&str) -> String,
}

impl Link {
    pub async fn subscribed(&self) {
        self.state.clone().wait_for(|state| state.is_subscribed).await.ok();
    }

    /// Grows with each new connection. None while there is none.
    pub fn connection(&self) -> Option<u64> {
        Some(*self.state.borrow())
            .filter(|state| state.is_subscribed)
            .map(|state| state.connections)
    }

    /// For what is of no use later.
    pub fn send(&self, topic: String, body: String, is_retained: bool) {
        if self.state.borrow().is_connected {
            self.client
                .try_publish((self.spelled)(&topic), QoS::AtLeastOnce, is_retained, body)
                .ok();
        }
    }

    /// Returns once the broker has it. Nothing else may be published on this link meanwhile.
    pub async fn deliver(&self, topic: String, body: &serde_json::Value) -> Result<(), String> {
        let (mut state, away) = (self.state.clone(), || "the MQTT broker is away".to_owned());
        let before = Some(*state.borrow())
            .filter(|state| state.is_subscribed)
            .ok_or_else(away)?
            .acknowledged;
        self.client
            .try_publish(topic, QoS::AtLeastOnce, false, body.to_string())
            .map_err(|_| away())?;
        let acknowledged =
            tokio::time::timeout(ACK_TIMEOUT, state.wait_for(|state| state.acknowledged > before))
                .await;
        acknowledged.ok().and_then(Result::ok).map(drop).ok_or_else(away)
    }

    /// For this connection. A persistent session also keeps it.
    pub fn subscribe(&self, filter: &str) {
        self.client.try_subscribe((self.spelled)(filter), QoS::AtLeastOnce).ok();
    }

    pub fn unsubscribe(&self, filter: &str) {
        self.client.try_unsubscribe((self.spelled)(filter)).ok();
    }

    pub fn acknowledge(&self, message: &Publish) {
        self.client.try_ack(message).ok();
    }
}

pub(crate) struct Events {
    events: EventLoop,
    client: AsyncClient,
    filters: Vec<String>,
    state: watch::Sender<State>,
    /// The last that was logged.
    trouble: String,
}

impl Events {
    /// The connection lives only while this is awaited.
    pub async fn next(&mut self) -> Publish {
        loop {
            match self.events.poll().await {
                Ok(Event::Incoming(Packet::Publish(message))) => {
                    return Publish { topic: unescaped(&message.topic), ..message };
                }
                Ok(Event::Incoming(Packet::ConnAck(_))) => {
                    self.state.send_modify(|state| state.is_connected = true);
                    let filters = self
                        .filters
                        .iter()
                        .map(|filter| SubscribeFilter::new(filter.clone(), QoS::AtLeastOnce));
                    self.client.try_subscribe_many(filters).ok();
                }
                Ok(Event::Incoming(Packet::SubAck(reply))) if self.state.borrow().is_subscribed => {
                    if reply.return_codes.contains(&SubscribeReasonCode::Failure) {
                        tracing::warn!("the MQTT broker refused a later subscription");
                    }
                }
                Ok(Event::Incoming(Packet::SubAck(reply))) => {
                    for (filter, _) in self
                        .filters
                        .iter()
                        .zip(reply.return_codes)
                        .filter(|(_, code)| *code == SubscribeReasonCode::Failure)
                    {
                        tracing::warn!(filter, "the MQTT broker refused a subscription");
                        // NATS also refuses one that comes while it reloads its tokens.
                        self.client.try_subscribe(filter, QoS::AtLeastOnce).ok();
                    }
                    self.state.send_modify(|state| {
                        (state.is_subscribed, state.connections) = (true, state.connections + 1)
                    });
                    self.trouble.clear();
                }
                Ok(Event::Incoming(Packet::PubAck(_))) => {
                    self.state.send_modify(|state| state.acknowledged += 1)
                }
                Ok(_) => {}
                Err(error) => {
                    self.state.send_modify(|state| {
                        (state.is_connected, state.is_subscribed) = (false, false)
                    });
                    // What was read and not acknowledged comes again, perhaps under the number of another message.
                    self.events.state.events.clear();
                    // The stage sends an advisory again itself, and an answer is of no use later.
                    self.events.pending.clear();
                    if std::mem::replace(&mut self.trouble, error.to_string()) != self.trouble {
                        tracing::warn!(
                            cause = self.trouble,
                            "cannot use the MQTT broker; trying again"
                        );
                    }
                    tokio::time::sleep(Duration::from_millis(500)).await;
                }
            }
        }
    }
}

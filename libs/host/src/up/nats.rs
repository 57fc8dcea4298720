//! The embedded `nats-server`, which is also the MQTT broker, kept in step with the tokens.

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use futures::FutureExt;
use futures::future::join;
use serde_json::{Value, json};
use smartfarm_client::drafts::write_secret;
use smartfarm_door_http::Check;
use smartfarm_door_mqtt::Broker;
use smartfarm_jetstream::{SERVER_CONFIG, ServerHealth};
use smartfarm_schemas::access::{TokenRecord, token_hash};
use smartfarm_state::{Deleted, FarmState, new_secret, server_hash};
use tokio::sync::Mutex;
use tokio_util::task::AbortOnDropHandle;

use super::accepting::accept;
use super::accounts::{ANONYMOUS, KEEPER, OWN_USER, accounts};
use super::folder::{DataFolder, Endpoints};
use super::link::Link;
use super::listeners::{Listeners, Relayed};
use super::mqtt_relay::MqttRelay;
use super::nats_relay::NatsRelay;
use super::pace::Pace;
use super::scrub::{scrub, unsynced_config};
use super::supervisor::{Restarter, Supervised};
use crate::args::Service;
use crate::door::reachable;
use crate::setup::{Cache, nats_server};
use crate::tls::{Encryption, Tls};

const CONFIG_FILE: &str = "nats-server.conf";
pub const PASSWORD_FILE: &str = "bus-password";
pub const TLS_FILE: &str = "nats-server.pem";
/// The tokens that it ran with last. The true list is in the server itself, which must start first.
const TOKENS_FILE: &str = "nats-server.tokens";
/// To hear at QoS 2, a token would need a subject that every client shares.
const MQTT_OPTIONS: &str = "downgrade_qos2_subscribe: true";
const QUICKLY_COPIED_BYTES: u64 = 16 << 20;
const HEALTH_INTERVAL: Duration = Duration::from_secs(5);
const RESTART_PATIENCE: Duration = Duration::from_secs(60);

pub struct Nats {
    pub state: FarmState,
    /// None if the farm has a broker of its own.
    pub broker: Option<Broker>,
    pub apply_tokens: Check,
    /// Applies the tokens as they change, and restarts a server that has stopped writing.
    pub following: Option<AbortOnDropHandle<()>>,
    control: Arc<Control>,
    _relays: Vec<AbortOnDropHandle<()>>,
    _server: Supervised,
}

struct Control {
    /// Whoever restarts the server holds this meanwhile.
    config: Mutex<Config>,
    state: FarmState,
    server: Restarter,
    health: ServerHealth,
}

struct Config {
    program: PathBuf,
    root: PathBuf,
    base: String,
    listeners: String,
    link: Link,
    leaf_tls: Option<Value>,
    own_hash: String,
    is_exposed: bool,
    tokens: Vec<TokenRecord>,
}

impl Nats {
    pub async fn start(
        cache: &Cache,
        folder: &DataFolder,
        Listeners { nats, mqtt, link, is_synced }: Listeners,
        encryption: &Encryption,
        endpoints: &mut Endpoints,
    ) -> anyhow::Result<Self> {
        let (program, password) =
            (std::path::absolute(nats_server(cache).await?)?, password(folder)?);
        let (public_nats, own_nats) = (nats.public.local_addr()?, nats.own);
        let public_mqtt = mqtt.as_ref().map(|own| own.public.local_addr()).transpose()?;
        let own_mqtt = mqtt.as_ref().map(|mqtt| mqtt.own);
        let (nats_tls, mqtt_tls, leaf_tls) = (
            encryption.at(Service::Nats, public_nats),
            public_mqtt.and_then(|address| encryption.at(Service::Mqtt, address)),
            link.listen.and_then(|address| encryption.at(Service::Leaf, address)),
        );
        // A copy, so that the server and the commands that pin it go on with this one after it is renewed.
        match nats_tls.or(leaf_tls) {
            Some(tls) => write_secret(&folder.path(TLS_FILE), &tls.pem)?,
            None => drop(fs::remove_file(folder.path(TLS_FILE))),
        }
        let files = json!({"cert_file": TLS_FILE, "key_file": TLS_FILE});
        let listeners = [
            // The time to sign in includes the relay's TLS handshake, which is slow on a small device.
            Some(format!("listen: \"{own_nats}\"\nauthorization {{ timeout: 10 }}\n")),
            own_mqtt.map(|own| format!("mqtt {{\n{MQTT_OPTIONS}\nlisten: \"{own}\"\n}}\n")),
        ];
        let last_tokens = fs::read(folder.path(TOKENS_FILE)).unwrap_or_default();
        let config = Config {
            program,
            root: folder.path(""),
            base: if is_synced { SERVER_CONFIG.into() } else { unsynced_config() },
            listeners: listeners.into_iter().flatten().collect(),
            link,
            leaf_tls: leaf_tls.map(|_| files),
            own_hash: server_hash(&password)?,
            is_exposed: [public_nats]
                .into_iter()
                .chain(public_mqtt)
                .any(|own| !own.ip().is_loopback()),
            tokens: serde_json::from_slice(&last_tokens).unwrap_or_default(),
        };
        config.write(&config.tokens)?;

        let mut command = Command::new(&config.program);
        command.current_dir(&config.root).arg("--config").arg(folder.path(CONFIG_FILE));
        // By default its heap grows to twice what is in use, which in a large ingest is 200 MB of blocks.
        command.env("GOGC", "25");
        // It holds the folder's lock too, so that no second server starts while a killed one still writes.
        let (lock, log) = (folder.shared_lock()?.into(), folder.path("logs/nats-server.log"));
        let server = Supervised::start("nats-server", command, lock, log)?;
        let url = |scheme: &str, address| format!("{scheme}://{}", reachable(address));
        endpoints.nats = url(nats_tls.map_or("nats", |_| "tls"), public_nats);
        endpoints.mqtt = public_mqtt.map(|own| url(mqtt_tls.map_or("mqtt", |_| "mqtts"), own));
        let own = |scheme, address| format!("{scheme}://{OWN_USER}:{password}@{address}");
        let state =
            server.wait_until(async || FarmState::connect(&own("nats", own_nats)).await).await?;
        // Whoever knew the door's client id could take its session over.
        let broker =
            |address| Broker::new(&own("mqtt", address), &token_hash(&password)[..20], None, None);
        let broker = own_mqtt.map(broker).transpose()?.map(Broker::embedded);

        let keeper = format!("nats://{KEEPER}:{password}@{own_nats}");
        let control = Control {
            health: ServerHealth::connect(&keeper).await?,
            config: Mutex::new(config),
            state: state.clone(),
            server: server.restarter(),
        };
        let control = Arc::new(control);
        let apply_tokens = check(&control, |own| async move { own.apply_tokens().await });
        apply_tokens().await.map_err(anyhow::Error::msg)?;
        let watches = join(follow(apply_tokens.clone()), control.clone().revive());
        let following = Some(AbortOnDropHandle::new(tokio::spawn(watches.map(drop))));
        let acceptor = |tls: Option<&Tls>| tls.map(|tls| tls.server.clone().into());
        let (tls, pace) = (acceptor(nats_tls), Pace::new("nats", nats.rate));
        let relay = NatsRelay {
            server: own_nats,
            tls,
            pace,
            own_hash: token_hash(&password),
            state: state.clone(),
        };
        let mut _relays = vec![accept(nats.public, relay, NatsRelay::serve)?];
        if let Some(Relayed { public, own, rate }) = mqtt {
            let (tls, pace) = (acceptor(mqtt_tls), Pace::new("mqtt", rate));
            let relay = MqttRelay { broker: own, tls, pace, state: state.clone() };
            _relays.push(accept(public, relay, MqttRelay::serve)?);
        }
        Ok(Self { state, broker, apply_tokens, following, control, _relays, _server: server })
    }

    /// No alarm is raised while the server is stopped, so unless `may_take_long` only a little is copied.
    pub fn scrubbing(&self, what: Deleted, may_take_long: bool) -> Check {
        check(&self.control, move |own| async move { own.scrub(what, may_take_long).await })
    }
}

/// It stays the same, since further workers are started with it.
fn password(folder: &DataFolder) -> anyhow::Result<String> {
    let file = folder.path(PASSWORD_FILE);
    if !file.exists() {
        write_secret(&file, new_secret().as_bytes())?;
    }
    Ok(fs::read_to_string(&file)
        .with_context(|| format!("cannot read {}", file.display()))?
        .trim()
        .to_owned())
}

impl Config {
    fn write(&self, tokens: &[TokenRecord]) -> anyhow::Result<()> {
        let is_open = !self.is_exposed && tokens.is_empty();
        let mut accounts = accounts(&self.own_hash, tokens, is_open);
        let leafnodes = self.link.configure(&mut accounts, tokens, self.leaf_tls.as_ref());
        let anonymous =
            if is_open { format!("no_auth_user: {ANONYMOUS}\n") } else { String::new() };
        let text = format!(
            "{}\n{}{anonymous}accounts: {accounts:#}\nleafnodes: {leafnodes:#}\n",
            self.base, self.listeners
        );
        write_secret(&self.root.join(TOKENS_FILE), &serde_json::to_vec(tokens)?)?;
        write_secret(&self.root.join(CONFIG_FILE), text.as_bytes())
    }
}

impl Control {
    async fn apply_tokens(&self) -> anyhow::Result<()> {
        let mut config = self.config.lock().await;
        let tokens = Vec::from_iter(self.state.tokens.all().await?.values().cloned());
        if tokens != config.tokens {
            config.write(&tokens)?;
            // Only a restart is sure to end what a revoked token, or a client with none, has open.
            let only_adds = (config.is_exposed || !config.tokens.is_empty())
                && config.link.listen.is_none()
                && config.tokens.iter().all(|own| tokens.contains(own));
            // A reload does not serve the imports of an account that it adds. The next one does.
            let reload = async { self.health.reload().await.and(self.health.reload().await) };
            if !only_adds || reload.await.is_err() {
                self.server.restart().await;
            }
            config.tokens = tokens;
            self.recovered().await?;
        }
        Ok(())
    }

    async fn scrub(&self, what: Deleted, may_take_long: bool) -> anyhow::Result<()> {
        let config = self.config.lock().await;
        let Some(through) = self.state.scrubs.unscrubbed(what).await? else { return Ok(()) };
        let mut bytes = 0;
        for stream in what.streams() {
            bytes += self.state.bus.extent(&stream).await?.2;
        }
        anyhow::ensure!(
            may_take_long || bytes <= QUICKLY_COPIED_BYTES,
            "there is too much to copy now"
        );
        let pause = self.server.pause().await;
        let scrubbed = scrub(&config.program, &config.root, &what.streams()).await;
        drop(pause);
        self.recovered().await?;
        scrubbed?;
        Ok(self.state.scrubs.note_scrubbed(what, through).await?)
    }

    async fn revive(self: Arc<Self>) {
        loop {
            tokio::time::sleep(HEALTH_INTERVAL).await;
            let _turn = self.config.lock().await;
            if self.state.bus.require_room(0).is_ok()
                && let Ok(Some(cause)) = self.health.write_error().await
            {
                tracing::warn!(cause, "restarting NATS, which has stopped writing");
                self.server.restart().await;
                self.recovered().await.ok();
            }
        }
    }

    async fn recovered(&self) -> anyhow::Result<()> {
        tokio::time::timeout(RESTART_PATIENCE, self.state.bus.recovered())
            .await
            .context("NATS is not back yet")
    }
}

/// In a task of its own, so that a caller who hangs up leaves nothing half done.
fn check<F>(
    control: &Arc<Control>,
    work: impl Fn(Arc<Control>) -> F + Send + Sync + 'static,
) -> Check
where
    F: Future<Output = anyhow::Result<()>> + Send + 'static,
{
    let control = control.clone();
    Arc::new(move || {
        let task = tokio::spawn(work(control.clone()));
        async { task.await? }.map(|result| result.map_err(|error| format!("{error:#}"))).boxed()
    })
}

/// For changes that come through another process's door.
async fn follow(apply: Check) {
    loop {
        tokio::time::sleep(Duration::from_secs(1)).await;
        if let Err(cause) = apply().await {
            tracing::debug!(cause, "the tokens were not applied");
        }
    }
}

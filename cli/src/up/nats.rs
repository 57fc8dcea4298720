//! The embedded `nats-server`, which is also the MQTT broker, kept in step with the tokens.

use std::fs;
use std::net::{SocketAddr, TcpListener};
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use futures::FutureExt;
use serde_json::{Value, json};
use smartfarm_http::Check;
use smartfarm_jetstream::{Bus, SERVER_CONFIG, new_secret, server_hash};
use smartfarm_mqtt::Broker;
use smartfarm_schemas::access::{TokenRecord, token_hash};
use tokio::sync::Mutex;
use tokio_util::task::AbortOnDropHandle;

use super::accounts::{ANONYMOUS, OWN_USER, accounts};
use super::folder::{DataFolder, Endpoints, write_secret};
use super::link::Link;
use super::supervisor::{Restarter, Supervised};
use crate::args::UpArgs;
use crate::door::{reachable, warn_if_plain};
use crate::settings::given;
use crate::setup::{Cache, nats_server};
use crate::tls::Tls;

const CONFIG_FILE: &str = "nats-server.conf";
pub const PASSWORD_FILE: &str = "bus-password";
pub const TLS_FILE: &str = "nats-server.pem";
/// The tokens that it ran with last. The true list is in the server itself, which must start first.
const TOKENS_FILE: &str = "nats-server.tokens";
/// To hear at QoS 2, a token would need a subject that every client shares.
const MQTT_OPTIONS: &str = "downgrade_qos2_subscribe: true";
const RESTART_PATIENCE: Duration = Duration::from_secs(60);

pub struct Nats {
    pub bus: Bus,
    /// None if the farm has a broker of its own.
    pub broker: Option<Broker>,
    pub apply_tokens: Check,
    /// Applies the tokens as they change.
    pub following: Option<AbortOnDropHandle<()>>,
    _server: Supervised,
}

struct Config {
    root: PathBuf,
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
        Listeners { nats, mqtt, link }: Listeners,
        tls: Option<&Tls>,
        endpoints: &mut Endpoints,
    ) -> anyhow::Result<Self> {
        let (program, leaf) = (nats_server(cache).await?, link.listen);
        let (password, all) = (password(folder)?, || [nats].into_iter().chain(mqtt));
        all().chain(leaf).for_each(|address| warn_if_plain(address, tls));
        let tls_at = |address: SocketAddr| tls.filter(|_| !address.ip().is_loopback());
        let files = json!({"cert_file": TLS_FILE, "key_file": TLS_FILE});
        let listener = |address| {
            let tls = tls_at(address).map(|_| format!("tls: {files}\n")).unwrap_or_default();
            format!("listen: \"{address}\"\n{tls}")
        };
        // A copy, so that a renewed certificate is not taken up at a restart of the server while we still pin this one.
        match all().chain(leaf).find_map(tls_at) {
            Some(tls) => write_secret(&folder.path(TLS_FILE), &tls.pem)?,
            None => drop(fs::remove_file(folder.path(TLS_FILE))),
        }
        let last_tokens = fs::read(folder.path(TOKENS_FILE)).unwrap_or_default();
        let config = Config {
            root: folder.path(""),
            listeners: listener(nats)
                + &mqtt
                    .map(|mqtt| format!("mqtt {{\n{MQTT_OPTIONS}\n{}}}\n", listener(mqtt)))
                    .unwrap_or_default(),
            link,
            leaf_tls: leaf.and_then(tls_at).map(|_| files.clone()),
            own_hash: server_hash(&password)?,
            is_exposed: all().any(|address| !address.ip().is_loopback()),
            tokens: serde_json::from_slice(&last_tokens).unwrap_or_default(),
        };
        config.write(&config.tokens)?;

        let mut command = Command::new(std::path::absolute(program)?);
        command.current_dir(&config.root).arg("--config").arg(folder.path(CONFIG_FILE));
        let server =
            Supervised::start("nats-server", command, folder.path("logs/nats-server.log"))?;
        let url = |address, [plain, secure]: [&str; 2]| {
            format!("{}://{}", tls_at(address).map_or(plain, |_| secure), reachable(address))
        };
        (endpoints.nats, endpoints.mqtt) =
            (url(nats, ["nats", "tls"]), mqtt.map(|mqtt| url(mqtt, ["mqtt", "mqtts"])));
        let own =
            |scheme, address| format!("{scheme}://{OWN_USER}:{password}@{}", reachable(address));
        let trust = |address| tls_at(address).map(|tls| tls.own_client.clone());
        let bus = server
            .wait_until(async || Bus::connect_with(&own("nats", nats), trust(nats)).await)
            .await?;
        let broker = |address| {
            // Whoever knew the door's client id could take its session over.
            let broker =
                Broker::new(&own("mqtt", address), &token_hash(&password)[..20], None, None)?;
            anyhow::Ok(match trust(address) {
                Some(trust) => broker.trusting(Arc::new(trust)),
                None => broker,
            })
        };
        let broker = mqtt.map(broker).transpose()?;

        let apply_tokens = applying(config, bus.clone(), server.restarter());
        apply_tokens().await.map_err(anyhow::Error::msg)?;
        let following = AbortOnDropHandle::new(tokio::spawn(follow(apply_tokens.clone())));
        Ok(Self { bus, broker, apply_tokens, following: Some(following), _server: server })
    }
}

/// Port 0 is settled, so that the server keeps its ports when it restarts.
pub struct Listeners {
    nats: SocketAddr,
    mqtt: Option<SocketAddr>,
    link: Link,
}

impl Listeners {
    pub fn private() -> anyhow::Result<Self> {
        let nats = TcpListener::bind("127.0.0.1:0")?.local_addr()?;
        Ok(Self { nats, mqtt: None, link: Link::default() })
    }

    pub fn of(args: &UpArgs, link: Link) -> anyhow::Result<Self> {
        let reserve = |address: SocketAddr, flag: &str| {
            TcpListener::bind(address).with_context(|| {
                format!("cannot listen on {address}: choose another address with {flag}")
            })
        };
        let on_port = |port| reserve(([127, 0, 0, 1], port).into(), "--nats-listen");
        let nats = args.nats_listen.map_or_else(
            || on_port(4222).or_else(|_| on_port(0)),
            |address| reserve(address, "--nats-listen"),
        )?;
        let mqtt = match args.mqtt_listen {
            Some(address) => Some(reserve(address, "--mqtt-listen")?),
            None if given(&args.mqtt.mqtt_url).is_some() => None,
            // Who asks for any free NATS port is running beside something else.
            None if args.nats_listen.is_some_and(|address| address.port() == 0) => {
                Some(on_port(0)?)
            }
            None => Some(on_port(1883).or_else(|_| on_port(0))?),
        };
        link.listen.map(|address| reserve(address, "--leaf-listen")).transpose()?;
        let (nats, mqtt) = (nats.local_addr()?, mqtt.map(|mqtt| mqtt.local_addr()).transpose()?);
        Ok(Self { nats, mqtt, link })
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
            "{SERVER_CONFIG}\n{}{anonymous}accounts: {accounts:#}\nleafnodes: {leafnodes:#}\n",
            self.listeners
        );
        write_secret(&self.root.join(TOKENS_FILE), &serde_json::to_vec(tokens)?)?;
        write_secret(&self.root.join(CONFIG_FILE), text.as_bytes())
    }
}

fn applying(config: Config, bus: Bus, server: Restarter) -> Check {
    let shared = Arc::new((Mutex::new(config), bus, server));
    Arc::new(move || {
        let shared = shared.clone();
        let apply = async move {
            let (config, bus, server) = &*shared;
            let mut config = config.lock().await;
            let tokens = Vec::from_iter(bus.tokens().await?.values().cloned());
            if tokens != config.tokens {
                config.write(&tokens)?;
                // A reload would keep connections, but 2.10 stalls JetStream in one for seconds for each
                // retained MQTT message, and does not serve the imports of an account that it adds.
                server.restart().await;
                config.tokens = tokens;
                tokio::time::timeout(RESTART_PATIENCE, bus.recovered())
                    .await
                    .context("NATS is not back yet")?;
            }
            anyhow::Ok(())
        };
        apply.map(|result| result.map_err(|error| format!("{error:#}"))).boxed()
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

//! Where the embedded server is reached. Port 0 is settled, so that it keeps its ports when it restarts.

use std::net::{SocketAddr, TcpListener};

use anyhow::Context;
use smartfarm_client::args::given;

use super::link::Link;
use super::pace::USUAL_RATE;
use crate::args::UpArgs;

pub struct Listeners {
    pub nats: Relayed,
    pub mqtt: Option<Relayed>,
    pub link: Link,
    pub is_synced: bool,
}

pub struct Relayed {
    /// Where callers connect.
    pub public: TcpListener,
    /// Where the server listens behind that.
    pub own: SocketAddr,
    pub rate: u32,
}

impl Relayed {
    fn new(public: TcpListener, rate: Option<u32>) -> anyhow::Result<Self> {
        let own = TcpListener::bind("127.0.0.1:0")?.local_addr()?;
        Ok(Self { public, own, rate: rate.unwrap_or(USUAL_RATE) })
    }
}

impl Listeners {
    pub fn private(is_synced: bool) -> anyhow::Result<Self> {
        let nats = Relayed::new(TcpListener::bind("127.0.0.1:0")?, None)?;
        Ok(Self { nats, mqtt: None, link: Link::default(), is_synced })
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
        Ok(Self {
            nats: Relayed::new(nats, args.nats_rate_limit)?,
            mqtt: mqtt.map(|own| Relayed::new(own, args.mqtt_rate_limit)).transpose()?,
            link,
            is_synced: true,
        })
    }
}

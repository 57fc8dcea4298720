//! The HTTP listener, plain or with TLS.

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::Duration;

use anyhow::Context;
use axum::Router;
use axum::serve::Listener;
use smartfarm_client::args::given;
use smartfarm_client::owner::OwnerKey;
use smartfarm_door_http::{Check, Settings, WebApp};
use tokio::io::AsyncWriteExt;
use tokio::net::TcpListener;
use tokio::task::JoinSet;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::server::TlsStream;
use tokio_util::either::Either;
use tokio_util::sync::CancellationToken;

use crate::args::{DoorArgs, Service};
use crate::connection::{Connection, Connections};
use crate::tls::Encryption;

const USUAL_RATE: u32 = 500;
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);
const TLS_HANDSHAKE: u8 = 22;
const USE_HTTPS: &str =
    "HTTP/1.1 400 Bad Request\r\nconnection: close\r\n\r\nThis port needs https://\n";

pub struct Door {
    listener: TcpListener,
    address: SocketAddr,
    acceptor: Option<TlsAcceptor>,
    rate_limit: u32,
    metrics_token: Option<String>,
    pub owner: OwnerKey,
}

/// Where this machine reaches what listens at an address.
pub fn reachable(mut address: SocketAddr) -> SocketAddr {
    if address.ip().is_unspecified() {
        address.set_ip(if address.is_ipv4() {
            Ipv4Addr::LOCALHOST.into()
        } else {
            Ipv6Addr::LOCALHOST.into()
        });
    }
    address
}

impl Door {
    pub async fn bind(
        address: SocketAddr,
        args: &DoorArgs,
        encryption: &Encryption,
    ) -> anyhow::Result<Self> {
        let listener = TcpListener::bind(address).await.with_context(|| {
            format!("cannot listen on {address}: choose another address with --listen")
        })?;
        let address = listener.local_addr()?;
        Ok(Self {
            listener,
            address,
            acceptor: encryption.at(Service::Http, address).map(|tls| tls.server.clone().into()),
            rate_limit: args.rate_limit.unwrap_or(USUAL_RATE),
            metrics_token: given(&args.metrics_token).map(str::to_owned),
            owner: OwnerKey::leave_for(address, encryption.authority.as_deref()),
        })
    }

    pub fn url(&self) -> String {
        format!(
            "{}://{}",
            if self.acceptor.is_some() { "https" } else { "http" },
            reachable(self.address)
        )
    }

    pub fn settings(&self, readiness: Check) -> Settings {
        Settings {
            readiness,
            is_exposed: !self.address.ip().is_loopback(),
            rate_limit: self.rate_limit,
            owner_key: self.owner.key.clone(),
            metrics_token: self.metrics_token.clone(),
            apply_tokens: None,
            scrub_zones: None,
            transcriber: None,
            web_app: WebApp::default(),
        }
    }

    pub async fn serve(self, routes: Router, stop: CancellationToken) {
        let (Self { listener, acceptor, owner: _owner, .. }, stop) = (self, stop.cancelled_owned());
        let listener = Connections(listener);
        match acceptor {
            Some(acceptor) => {
                let listener = Encrypted { listener, acceptor, handshakes: JoinSet::new() };
                axum::serve(listener, routes).with_graceful_shutdown(stop).await.ok();
            }
            None => {
                axum::serve(listener, routes).with_graceful_shutdown(stop).await.ok();
            }
        }
    }
}

struct Encrypted {
    listener: Connections,
    acceptor: TlsAcceptor,
    /// Each runs by itself, so that a caller who stalls holds up no other.
    handshakes: JoinSet<Option<(Stream, SocketAddr)>>,
}

type Stream = Either<TlsStream<Connection>, Connection>;

/// A caller on this machine may do without TLS, since its token crosses no network.
async fn greet(
    acceptor: TlsAcceptor,
    mut connection: Connection,
    peer: SocketAddr,
) -> io::Result<Stream> {
    if connection.first_byte().await? == TLS_HANDSHAKE {
        return acceptor.accept(connection).await.map(Either::Left);
    }
    if peer.ip().to_canonical().is_loopback() {
        return Ok(Either::Right(connection));
    }
    connection.write_all(USE_HTTPS.as_bytes()).await?;
    connection.shutdown().await?;
    Err(io::ErrorKind::InvalidData.into())
}

impl Listener for Encrypted {
    type Io = Stream;
    type Addr = SocketAddr;

    async fn accept(&mut self) -> (Self::Io, SocketAddr) {
        loop {
            tokio::select! {
                (connection, peer) = self.listener.accept() => {
                    let handshake = tokio::time::timeout(HANDSHAKE_TIMEOUT, greet(self.acceptor.clone(), connection, peer));
                    self.handshakes.spawn(async move { Some((handshake.await.ok()?.ok()?, peer)) });
                }
                Some(done) = self.handshakes.join_next() => {
                    if let Ok(Some(accepted)) = done {
                        return accepted;
                    }
                }
            }
        }
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        self.listener.local_addr()
    }
}

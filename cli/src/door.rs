//! The HTTP listener, plain or with TLS.

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::Duration;

use anyhow::Context;
use axum::Router;
use axum::serve::Listener;
use smartfarm_http::{Check, Settings};
use tokio::net::TcpListener;
use tokio::task::JoinSet;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::server::TlsStream;
use tokio_util::sync::CancellationToken;

use crate::args::DoorArgs;
use crate::connection::{Connection, Connections};
use crate::owner::OwnerKey;
use crate::tls::Tls;

const USUAL_RATE: u32 = 500;
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);

pub struct Door {
    listener: TcpListener,
    address: SocketAddr,
    acceptor: Option<TlsAcceptor>,
    rate_limit: u32,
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

pub fn warn_if_plain(address: SocketAddr, tls: Option<&Tls>) {
    if tls.is_none() && !address.ip().is_loopback() {
        eprintln!(
            "warning: tokens cross the network to {address} in the clear: give --tls-cert and --tls-key"
        );
    }
}

impl Door {
    pub async fn bind(
        address: SocketAddr,
        args: &DoorArgs,
        tls: Option<&Tls>,
    ) -> anyhow::Result<Self> {
        let listener = TcpListener::bind(address).await.with_context(|| {
            format!("cannot listen on {address}: choose another address with --listen")
        })?;
        let address = listener.local_addr()?;
        warn_if_plain(address, tls);
        Ok(Self {
            listener,
            address,
            acceptor: tls.map(|tls| tls.server.clone().into()),
            rate_limit: args.rate_limit.unwrap_or(USUAL_RATE),
            owner: OwnerKey::leave_for(address),
        })
    }

    pub fn url(&self) -> String {
        format!(
            "{}://{}",
            if self.acceptor.is_some() { "https" } else { "http" },
            reachable(self.address)
        )
    }

    pub fn settings(&self, readiness: Check, apply_tokens: Option<Check>) -> Settings {
        Settings {
            readiness,
            is_exposed: !self.address.ip().is_loopback(),
            rate_limit: self.rate_limit,
            owner_key: self.owner.key.clone(),
            apply_tokens,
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
    handshakes: JoinSet<Option<(TlsStream<Connection>, SocketAddr)>>,
}

impl Listener for Encrypted {
    type Io = TlsStream<Connection>;
    type Addr = SocketAddr;

    async fn accept(&mut self) -> (Self::Io, SocketAddr) {
        loop {
            tokio::select! {
                (connection, peer) = self.listener.accept() => {
                    let handshake = tokio::time::timeout(HANDSHAKE_TIMEOUT, self.acceptor.accept(connection));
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

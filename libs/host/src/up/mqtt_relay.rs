//! Stands before the embedded broker, and passes packets on as a [`Session`] changes them.

use std::io;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use smartfarm_mqtt::relay::{Greeting, Packet, Session};
use smartfarm_schemas::ids::FarmId;
use smartfarm_state::FarmState;
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt, BufReader, copy, sink, split};
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_rustls::TlsAcceptor;

use super::pace::Pace;

const GREETING_TIMEOUT: Duration = Duration::from_secs(10);

pub struct MqttRelay {
    pub broker: SocketAddr,
    pub tls: Option<TlsAcceptor>,
    /// Callers with no token have one share between them.
    pub pace: Pace<Option<FarmId>>,
    pub state: FarmState,
}

impl MqttRelay {
    pub async fn serve(self: Arc<Self>, client: TcpStream) -> io::Result<()> {
        match &self.tls {
            Some(tls) => join(&self, timeout(GREETING_TIMEOUT, tls.accept(client)).await??).await,
            None => join(&self, client).await,
        }
    }
}

async fn join(relay: &MqttRelay, client: impl AsyncRead + AsyncWrite + Unpin) -> io::Result<()> {
    let MqttRelay { broker, ref pace, ref state, .. } = *relay;
    let farm_of = |user: &[u8]| {
        let id = user.strip_suffix(b"-mqtt")?;
        state
            .tokens
            .known()
            .values()
            .find(|token| token.status.id.as_str().as_bytes() == id)
            .map(|token| token.farm.clone())
    };
    let (from_client, to_client) = split(client);
    let mut from_client = BufReader::new(from_client);
    let first = timeout(GREETING_TIMEOUT, Packet::read(&mut from_client)).await??;
    let (session, Greeting { wipe, connect }) =
        Session::open(first, farm_of).ok_or(io::ErrorKind::InvalidData)?;
    if let Some(wipe) = wipe {
        timeout(GREETING_TIMEOUT, visit(broker, &wipe)).await??;
    }
    let farm = session.farm().cloned();
    let (mut broker, session) = (greet(broker, &connect).await?, Mutex::new(session));
    let (from_broker, to_broker) = broker.split();
    let up = async {
        pass(from_client, to_broker, &session, Session::to_broker, Some((pace, &farm))).await.ok();
        // What the client sent last may not have been read yet, so it is the broker that closes.
        tokio::time::sleep(GREETING_TIMEOUT).await;
    };
    let down = async {
        let mut from_broker = BufReader::new(from_broker);
        pass(&mut from_broker, to_client, &session, Session::to_client, None).await.ok();
        // A client that is gone may have left messages that are still held back.
        copy(&mut from_broker, &mut sink()).await.map(drop)
    };
    tokio::select! {
        () = up => Ok(()),
        ended = down => ended,
    }
}

async fn greet(broker: SocketAddr, connect: &Packet) -> io::Result<TcpStream> {
    let mut broker = TcpStream::connect(broker).await?;
    broker.set_nodelay(true)?;
    broker.write_all(&connect.bytes()).await?;
    Ok(broker)
}

/// Connects, and leaves again.
async fn visit(broker: SocketAddr, connect: &Packet) -> io::Result<()> {
    let mut broker = greet(broker, connect).await?;
    Packet::read(&mut broker).await?;
    // If it has refused, it will say so again.
    broker.write_all(&Session::goodbye().bytes()).await.ok();
    copy(&mut broker, &mut sink()).await.ok();
    Ok(())
}

async fn pass(
    mut from: impl AsyncRead + Unpin,
    mut to: impl AsyncWrite + Unpin,
    session: &Mutex<Session>,
    change: fn(&mut Session, Packet) -> Option<Packet>,
    paced: Option<(&Pace<Option<FarmId>>, &Option<FarmId>)>,
) -> io::Result<()> {
    while let Ok(packet) = Packet::read(&mut from).await {
        if let Some((pace, farm)) = paced.filter(|_| packet.is_message()) {
            pace.wait(farm, 1).await;
        }
        let changed = session.lock().ok().and_then(|mut session| change(&mut session, packet));
        let Some(packet) = changed else { break };
        to.write_all(&packet.bytes()).await?;
        to.flush().await?;
    }
    to.shutdown().await
}

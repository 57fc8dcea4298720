//! Stands before the embedded NATS server, which has no limit of its own on how fast a client publishes.

use std::io::{self, ErrorKind::InvalidData};
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use smartfarm_schemas::access::token_hash;
use smartfarm_schemas::ids::FarmId;
use smartfarm_state::FarmState;
use tokio::io::{
    AsyncBufRead, AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader,
    BufWriter, copy, copy_buf, sink, split,
};
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_rustls::TlsAcceptor;

use super::pace::Pace;

const GREETING_TIMEOUT: Duration = Duration::from_secs(10);
/// The server's own limit is lower.
const LONGEST_LINE: u64 = 64 << 10;
/// The server takes none that is larger, so none may cost more.
const LARGEST_MESSAGE: usize = 8 << 20;
/// A message of readings counts once for each so many bytes, since a long log takes long to measure.
const READINGS_BYTES: usize = 4096;
/// A document or a deletion is written to the disk about so many times.
const DOCUMENT_COST: u32 = 10;

pub struct NatsRelay {
    pub server: SocketAddr,
    pub tls: Option<TlsAcceptor>,
    pub pace: Pace<(Payer, Cargo)>,
    /// Of the password that further workers sign in with.
    pub own_hash: String,
    pub state: FarmState,
}

/// A farm has a share for each, so that its uploads do not hold up its readings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cargo {
    Readings,
    Documents,
    Questions,
}

/// A stranger can name any farm, and so never spends the share of that farm's tokens.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Payer {
    Tokens(FarmId),
    Strangers(FarmId),
}

enum Caller {
    Worker,
    Token(FarmId),
    Stranger,
}

/// The line before a published message.
#[derive(Debug, PartialEq)]
struct Publish<'a> {
    subject: &'a str,
    size: usize,
}

impl<'a> Publish<'a> {
    /// None for any other line.
    fn of(line: &'a str) -> io::Result<Option<Self>> {
        // The server ends some lines at this, and would then see a message that we do not.
        if line.trim_end_matches("\r\n").contains('\r') {
            return Err(InvalidData.into());
        }
        let words =
            Vec::from_iter(line.split([' ', '\t', '\r', '\n']).filter(|own| !own.is_empty()));
        let is_publish =
            |verb: &str| ["PUB", "HPUB"].iter().any(|own| own.eq_ignore_ascii_case(verb));
        match words[..] {
            [verb, subject, .., size] if is_publish(verb) => {
                let size: u32 = size.parse().map_err(|_| InvalidData)?;
                Ok(Some(Self { subject, size: size as usize }))
            }
            _ => Ok(None),
        }
    }

    /// Whose share it comes out of, and how many messages it counts for.
    fn cost(&self, caller: &Caller) -> Option<((Payer, Cargo), u32)> {
        let ["smartfarm", farm, "in", what, ..] = self.subject.split('.').collect::<Vec<_>>()[..]
        else {
            return None;
        };
        let payer = match caller {
            Caller::Worker => return None,
            Caller::Token(own) => Payer::Tokens(own.clone()),
            Caller::Stranger => Payer::Strangers(farm.parse().ok()?),
        };
        let pieces = 1 + self.size.min(LARGEST_MESSAGE) / READINGS_BYTES;
        Some(match what {
            "readings" => ((payer, Cargo::Readings), pieces as u32),
            "question" | "search" | "lookup" => ((payer, Cargo::Questions), 1),
            _ => ((payer, Cargo::Documents), DOCUMENT_COST),
        })
    }
}

/// With its end. An error if the other side has closed.
async fn line(from: &mut (impl AsyncBufRead + Unpin)) -> io::Result<Vec<u8>> {
    let mut line = Vec::new();
    from.take(LONGEST_LINE).read_until(b'\n', &mut line).await?;
    if line.ends_with(b"\n") { Ok(line) } else { Err(InvalidData.into()) }
}

/// What follows the verb of an `INFO` or a `CONNECT`.
fn options(line: &[u8], verb: &str) -> Option<Value> {
    let (start, json) = line.split_at_checked(verb.len())?;
    let json = start.eq_ignore_ascii_case(verb.as_bytes()).then_some(json)?;
    serde_json::from_slice(json).ok().filter(Value::is_object)
}

impl NatsRelay {
    pub async fn serve(self: Arc<Self>, mut client: TcpStream) -> io::Result<()> {
        let mut server = BufReader::new(TcpStream::connect(self.server).await?);
        server.get_ref().set_nodelay(true)?;
        let greeting = timeout(GREETING_TIMEOUT, line(&mut server)).await??;
        let (mut info, own) =
            (options(&greeting, "INFO").ok_or(InvalidData)?, client.local_addr()?);
        (info["host"], info["port"]) = (own.ip().to_string().into(), own.port().into());
        info["client_ip"] = client.peer_addr()?.ip().to_string().into();
        info["tls_required"] = self.tls.is_some().into();
        client.write_all(format!("INFO {info}\r\n").as_bytes()).await?;
        match &self.tls {
            Some(tls) => {
                self.join(timeout(GREETING_TIMEOUT, tls.accept(client)).await??, server).await
            }
            None => self.join(client, server).await,
        }
    }

    async fn join(
        &self,
        client: impl AsyncRead + AsyncWrite + Unpin,
        server: BufReader<TcpStream>,
    ) -> io::Result<()> {
        let ((from_client, mut to_client), (mut from_server, to_server)) =
            (split(client), split(server));
        let up = async {
            let mut to_server = BufWriter::new(to_server);
            self.pass(BufReader::new(from_client), &mut to_server).await.ok();
            // It is the server that closes, once it has read the rest.
            to_server.shutdown().await.ok();
            tokio::time::sleep(GREETING_TIMEOUT).await;
        };
        let down = async {
            copy(&mut from_server, &mut to_client).await.ok();
            // A client that is gone may have left messages that are still held back.
            copy(&mut from_server, &mut sink()).await.map(drop)
        };
        tokio::select! {
            () = up => Ok(()),
            ended = down => ended,
        }
    }

    /// By its password, since anyone can give a user's name.
    fn caller(&self, connect: &Value) -> Caller {
        let hash = token_hash(connect["pass"].as_str().unwrap_or_default());
        match self.state.tokens.known().values().find(|token| token.sha256 == hash) {
            Some(token) if !token.status.revoked => Caller::Token(token.farm.clone()),
            _ if hash == self.own_hash => Caller::Worker,
            _ => Caller::Stranger,
        }
    }

    async fn pass(
        &self,
        mut from: BufReader<impl AsyncRead + Unpin>,
        to: &mut (impl AsyncWrite + Unpin),
    ) -> io::Result<()> {
        let mut caller = Caller::Stranger;
        loop {
            let line = line(&mut from).await?;
            if let Some(connect) = options(&line, "CONNECT") {
                caller = self.caller(&connect);
            }
            let text = String::from_utf8_lossy(&line);
            let publish = Publish::of(&text)?;
            if let Some((share, count)) = publish.as_ref().and_then(|own| own.cost(&caller)) {
                self.pace.wait(&share, count).await;
            }
            to.write_all(&line).await?;
            if let Some(Publish { size, .. }) = publish {
                copy_buf(&mut (&mut from).take(size as u64 + 2), to).await?;
            }
            to.flush().await?;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_is_known_however_it_is_spelt_and_costs_its_senders_farm() {
        let cost = |line: &str, caller: &Caller| Publish::of(line).unwrap()?.cost(caller);
        let [named, own]: [FarmId; 2] = ["named", "own"].map(|id| id.parse().unwrap());
        for line in [
            "PUB smartfarm.named.in.readings.a.b 9000\r\n",
            "pub\tsmartfarm.named.in.readings.a.b  _INBOX.1 9000\n",
            "HPUB smartfarm.named.in.readings.a.b _INBOX.1 22 9000\r\n",
        ] {
            let paid_by = |payer| Some(((payer, Cargo::Readings), 3));
            assert_eq!(cost(line, &Caller::Stranger), paid_by(Payer::Strangers(named.clone())));
            assert_eq!(
                cost(line, &Caller::Token(own.clone())),
                paid_by(Payer::Tokens(own.clone()))
            );
            assert_eq!(cost(line, &Caller::Worker), None);
        }
        for line in ["PING\r\n", "SUB smartfarm.named.in.document 1\r\n", "PUB $JS.ACK.a 0\r\n"] {
            assert_eq!(cost(line, &Caller::Stranger), None);
        }
        for line in ["PUB smartfarm.named.in.document -1\r\n", "PUB a 0\r9\n"] {
            assert!(Publish::of(line).is_err(), "{line:?}");
        }
    }
}

//! Stands before the embedded NATS server, which has no limit of its own on how fast a client publishes.

use std::io::{self, ErrorKind::InvalidData};
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use smartfarm_schemas::ids::FarmId;
use smartfarm_state::FarmState;
use tokio::io::{
    AsyncBufRead, AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader,
    BufWriter, copy_buf, sink, split,
};
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_rustls::TlsAcceptor;

use super::accounts::OWN_USER;
use super::pace::Pace;

const GREETING_TIMEOUT: Duration = Duration::from_secs(10);
/// The server's own limit is lower.
const LONGEST_LINE: u64 = 64 << 10;
/// A message of readings counts once for each so many bytes, since a long log takes long to measure.
const READINGS_BYTES: usize = 4096;
/// A document or a deletion is written to the disk about so many times.
const DOCUMENT_COST: u32 = 10;

pub struct NatsRelay {
    pub server: SocketAddr,
    pub tls: Option<TlsAcceptor>,
    pub pace: Pace<(FarmId, Cargo)>,
    pub state: FarmState,
}

/// A farm has a share for each, so that its uploads do not hold up its readings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cargo {
    Readings,
    Documents,
    Questions,
}

enum Caller {
    /// A worker, which has the bus's password.
    Own,
    Token(FarmId),
    /// On a system that has no tokens.
    Anyone,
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

    /// Whose share it comes out of, and how many messages it counts for. A token spends only its own farm's.
    fn cost(&self, caller: &Caller) -> Option<((FarmId, Cargo), u32)> {
        let ["smartfarm", farm, "in", what, ..] = self.subject.split('.').collect::<Vec<_>>()[..]
        else {
            return None;
        };
        let farm = match caller {
            Caller::Own => return None,
            Caller::Token(own) => own.clone(),
            Caller::Anyone => farm.parse().ok()?,
        };
        Some(match what {
            "readings" => ((farm, Cargo::Readings), 1 + (self.size / READINGS_BYTES) as u32),
            "question" | "search" | "lookup" => ((farm, Cargo::Questions), 1),
            _ => ((farm, Cargo::Documents), DOCUMENT_COST),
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
    let options = serde_json::from_slice(json).ok().filter(Value::is_object);
    options.filter(|_| start.eq_ignore_ascii_case(verb.as_bytes()))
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
        mut server: BufReader<TcpStream>,
    ) -> io::Result<()> {
        let mut client = BufReader::new(client);
        let signed_in = timeout(GREETING_TIMEOUT, self.sign_in(&mut client, &mut server)).await;
        let ((caller, first), (from_client, mut to_client)) = (signed_in??, split(client));
        let (from_server, to_server) = split(server);
        let up = async {
            let from_client = BufReader::new(first.chain(from_client));
            let mut to_server = BufWriter::new(to_server);
            self.pass(&caller, from_client, &mut to_server).await.ok();
            // It is the server that closes, once it has read the rest.
            to_server.shutdown().await.ok();
            tokio::time::sleep(GREETING_TIMEOUT).await;
        };
        let down = async {
            let mut from_server = BufReader::new(from_server);
            copy_buf(&mut from_server, &mut to_client).await.ok();
            // A client that is gone may have left messages that are still held back.
            copy_buf(&mut from_server, &mut sink()).await.map(drop)
        };
        tokio::select! {
            () = up => Ok(()),
            ended = down => ended,
        }
    }

    /// Believes a user's name only once the server has. Also returns what it read and did not pass on.
    async fn sign_in(
        &self,
        client: &mut (impl AsyncBufRead + AsyncWrite + Unpin),
        server: &mut BufReader<TcpStream>,
    ) -> io::Result<(Caller, io::Cursor<Vec<u8>>)> {
        let first = line(client).await?;
        let Some(connect) = options(&first, "CONNECT") else {
            return Ok((Caller::Anyone, io::Cursor::new(first)));
        };
        server.write_all(&[&first[..], b"PING\r\n"].concat()).await?;
        while let said = line(server).await?
            && said != b"PONG\r\n"
        {
            client.write_all(&said).await?;
            client.flush().await?;
        }
        let tokens = self.state.tokens.known();
        let caller = match tokens.values().find(|own| connect["user"] == own.status.id.as_str()) {
            Some(token) => Caller::Token(token.farm.clone()),
            None if connect["user"] == OWN_USER => Caller::Own,
            None => Caller::Anyone,
        };
        Ok((caller, Default::default()))
    }

    async fn pass(
        &self,
        caller: &Caller,
        mut from: BufReader<impl AsyncRead + Unpin>,
        to: &mut (impl AsyncWrite + Unpin),
    ) -> io::Result<()> {
        loop {
            let line = line(&mut from).await?;
            let text = String::from_utf8_lossy(&line);
            let publish = Publish::of(&text)?;
            if let Some((share, count)) = publish.as_ref().and_then(|own| own.cost(caller)) {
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
            assert_eq!(cost(line, &Caller::Anyone), Some(((named.clone(), Cargo::Readings), 3)));
            assert_eq!(cost(line, &Caller::Token(own.clone())).unwrap().0.0, own);
            assert_eq!(cost(line, &Caller::Own), None);
        }
        for line in ["PING\r\n", "SUB smartfarm.named.in.document 1\r\n", "PUB $JS.ACK.a 0\r\n"] {
            assert_eq!(cost(line, &Caller::Anyone), None);
        }
        assert!(Publish::of("PUB smartfarm.named.in.document -1\r\n").is_err());
    }
}

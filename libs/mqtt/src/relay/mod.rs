//! What the relay before the embedded broker changes in a client's packets. No I/O.
//!
//! The broker speaks MQTT 3.1.1 alone, takes no space in a topic, and has one set of client ids for all farms.

mod packet;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, HashMap};

pub use packet::Packet;
use packet::{Properties, Rest, field, varint};
use smartfarm_schemas::ids::FarmId;
use uuid::Uuid;

use crate::topics::{HOME_ASSISTANT, escaped, home_assistant_of, matches, unescaped};

const CONNECT: u8 = 1;
const CONNACK: u8 = 2;
const PUBLISH: u8 = 3;
const PUBACK: u8 = 4;
const PUBCOMP: u8 = 7;
const SUBSCRIBE: u8 = 8;
const SUBACK: u8 = 9;
const UNSUBSCRIBE: u8 = 10;
const UNSUBACK: u8 = 11;
const DISCONNECT: u8 = 14;

const IS_CLEAN: u8 = 0x02;
const HAS_WILL: u8 = 0x04;
const HAS_USER: u8 = 0x80;
const QOS: u8 = 0x06;
/// A reason for a disconnection.
const WITH_WILL: u8 = 0x04;
/// Packets of at most 8 MiB, and no shared subscriptions.
const OFFERED: [u8; 7] = [0x27, 0, 0x80, 0, 0, 0x2a, 0];
/// Version 5's code for each of 3.1.1's replies to a connection.
const REFUSALS: [u8; 6] = [0, 0x84, 0x85, 0x88, 0x86, 0x87];
const MOST_SUBSCRIPTIONS: usize = 10_000;

/// One client's connection.
#[derive(Default)]
pub struct Session {
    is_version_5: bool,
    farm: Option<FarmId>,
    /// Given to a client of version 5 that came with none.
    assigned_id: Option<String>,
    /// Version 5's identifier of each filter that has one.
    subscriptions: BTreeMap<String, usize>,
    /// How many filters each unsubscription that is under way has, by its packet id.
    leaving: HashMap<Vec<u8>, usize>,
}

/// A client's first packet, as the broker is to get it.
pub struct Greeting {
    /// To be sent on a connection of its own first. Version 3.1.1 cannot both wipe a session and keep the new one.
    pub wipe: Option<Packet>,
    pub connect: Packet,
}

impl Session {
    /// None if it is malformed. `farm_of` gives the farm of a user's token.
    pub fn open(
        first: Packet,
        farm_of: impl Fn(&[u8]) -> Option<FarmId>,
    ) -> Option<(Self, Greeting)> {
        let mut rest = Rest(&first.body);
        let (name, version) = (rest.field().filter(|_| first.head == CONNECT << 4)?, rest.byte()?);
        let mut session = Self { is_version_5: version == 5, ..Self::default() };
        if name != b"MQTT" || ![4, 5].contains(&version) {
            // The broker refuses it, and says why.
            return Some((session, Greeting { wipe: None, connect: first }));
        }
        let (flags, keep_alive) = (rest.byte()?, rest.take(2)?);
        let keeps_session = session.properties(&mut rest)?.keeps_session;
        let id = rest.text()?;
        let will = match flags & HAS_WILL {
            0 => None,
            _ => {
                session.properties(&mut rest)?;
                Some((rest.text()?, rest.field()?))
            }
        };
        let credentials = rest.0;
        session.farm = if flags & HAS_USER == 0 { None } else { farm_of(rest.field()?) };
        session.assigned_id =
            (session.is_version_5 && id.is_empty()).then(|| Uuid::new_v4().simple().to_string());
        let id = match (&session.farm, session.assigned_id.as_deref().unwrap_or(id)) {
            (Some(farm), id) if !id.is_empty() => field(format!("{farm}:{id}").as_bytes())?,
            (_, id) => field(id.as_bytes())?,
        };
        let will = match will {
            Some((topic, message)) => [session.for_broker(topic)?, field(message)?].concat(),
            None => vec![],
        };
        let connect = |flags: u8| Packet {
            head: first.head,
            body: [b"\0\x04MQTT\x04", &[flags][..], keep_alive, &id, &will, credentials].concat(),
        };
        let greeting = match (session.is_version_5, keeps_session) {
            (false, _) => Greeting { wipe: None, connect: connect(flags) },
            (true, false) => Greeting { wipe: None, connect: connect(flags | IS_CLEAN) },
            (true, true) => Greeting {
                wipe: (flags & IS_CLEAN != 0).then(|| connect(flags)),
                connect: connect(flags & !IS_CLEAN),
            },
        };
        Some((session, greeting))
    }

    pub fn farm(&self) -> Option<&FarmId> {
        self.farm.as_ref()
    }

    pub fn goodbye() -> Packet {
        Packet { head: DISCONNECT << 4, body: vec![] }
    }

    /// None ends the connection, and so has the broker tell the client's will.
    pub fn to_broker(&mut self, Packet { head, body }: Packet) -> Option<Packet> {
        let mut rest = Rest(&body);
        let body = match head >> 4 {
            PUBLISH => {
                let topic = self.for_broker(rest.text()?)?;
                let id = rest.take(if head & QOS == 0 { 0 } else { 2 })?;
                self.properties(&mut rest)?;
                [&topic, id, rest.0].concat()
            }
            kind @ (SUBSCRIBE | UNSUBSCRIBE) => self.filters(kind, rest)?,
            PUBACK..=PUBCOMP => rest.take(2)?.to_vec(),
            DISCONNECT if rest.byte() == Some(WITH_WILL) => return None,
            DISCONNECT => vec![],
            // A second one would have an id that no farm was put before.
            CONNECT => return None,
            _ => body,
        };
        Some(Packet { head, body })
    }

    fn filters(&mut self, kind: u8, mut rest: Rest<'_>) -> Option<Vec<u8>> {
        let (id, mut count) = (rest.take(2)?, 0);
        let (mut body, identifier) = (id.to_vec(), self.properties(&mut rest)?.subscription);
        while !rest.0.is_empty() {
            let filter = rest.text()?;
            body.extend(self.for_broker(filter)?);
            if kind == SUBSCRIBE {
                body.push(rest.byte()? & 0x03);
            }
            match identifier {
                Some(own) => self.subscriptions.insert(filter.into(), own),
                None => self.subscriptions.remove(filter),
            };
            count += 1;
        }
        if kind == UNSUBSCRIBE && self.is_version_5 {
            self.leaving.insert(id.to_vec(), count);
        }
        (self.subscriptions.len() <= MOST_SUBSCRIPTIONS).then_some(body)
    }

    pub fn to_client(&mut self, Packet { head, body }: Packet) -> Option<Packet> {
        let mut rest = Rest(&body);
        let body = match head >> 4 {
            PUBLISH => {
                let topic = self.for_client(rest.text()?);
                let id = rest.take(if head & QOS == 0 { 0 } else { 2 })?;
                let matching = self.subscriptions.iter().filter(|(own, _)| matches(&topic, own));
                let identifiers = matching.flat_map(|(_, own)| [vec![0x0b], varint(*own)].concat());
                [&field(topic.as_bytes())?, id, &self.written(identifiers.collect()), rest.0]
                    .concat()
            }
            _ if !self.is_version_5 => body,
            CONNACK => {
                let (flags, code) = (rest.byte()?, *REFUSALS.get(usize::from(rest.byte()?))?);
                let assigned = self.assigned_id.iter().filter_map(|own| field(own.as_bytes()));
                let assigned = assigned.flat_map(|own| [vec![0x12], own].concat());
                [vec![flags, code], self.written(assigned.chain(OFFERED).collect())].concat()
            }
            SUBACK => [rest.take(2)?, &[0], rest.0].concat(),
            // No properties, and a success for each filter.
            UNSUBACK => [&body[..], &vec![0; 1 + self.leaving.remove(&body)?]].concat(),
            _ => body,
        };
        Some(Packet { head, body })
    }

    fn properties(&self, rest: &mut Rest<'_>) -> Option<Properties> {
        if self.is_version_5 { rest.properties() } else { Some(Properties::default()) }
    }

    fn written(&self, properties: Vec<u8>) -> Vec<u8> {
        if self.is_version_5 { [varint(properties.len()), properties].concat() } else { vec![] }
    }

    fn for_broker(&self, topic: &str) -> Option<Vec<u8>> {
        let moved = self.farm.as_ref().zip(topic.strip_prefix(HOME_ASSISTANT));
        let topic =
            moved.map_or_else(|| topic.into(), |(farm, below)| home_assistant_of(farm) + below);
        field(escaped(&topic).as_bytes())
    }

    fn for_client(&self, topic: &str) -> String {
        let below =
            self.farm.as_ref().and_then(|farm| topic.strip_prefix(&home_assistant_of(farm)));
        unescaped(&below.map_or_else(|| topic.into(), |below| format!("{HOME_ASSISTANT}{below}")))
    }
}

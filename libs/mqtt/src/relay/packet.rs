//! MQTT's packets, as far as versions 3.1.1 and 5 write them alike.

use std::io;

use tokio::io::{AsyncRead, AsyncReadExt};

/// The broker takes messages of 8 MiB, and says so itself if one is a little larger.
const LONGEST_PACKET: usize = 9 << 20;
/// Five fields and the properties of two, of which none may be longer than 64 KiB.
const LONGEST_CONNECT: usize = 8 << 16;

#[derive(Clone, Debug, PartialEq)]
pub struct Packet {
    /// Its kind in the upper half, and its flags in the lower.
    pub head: u8,
    pub body: Vec<u8>,
}

impl Packet {
    pub async fn read(from: &mut (impl AsyncRead + Unpin)) -> io::Result<Self> {
        let (head, mut length) = (from.read_u8().await?, 0);
        let longest = if head >> 4 == super::CONNECT { LONGEST_CONNECT } else { LONGEST_PACKET };
        for shift in [0, 7, 14, 21] {
            let byte = from.read_u8().await?;
            length |= usize::from(byte & 0x7f) << shift;
            if byte < 0x80 && length <= longest {
                // It grows as the bytes come, so a length alone costs nothing.
                let mut body = Vec::new();
                let is_whole = from.take(length as u64).read_to_end(&mut body).await? == length;
                return is_whole
                    .then_some(Self { head, body })
                    .ok_or(io::ErrorKind::UnexpectedEof.into());
            } else if byte < 0x80 {
                break;
            }
        }
        Err(io::ErrorKind::InvalidData.into())
    }

    pub fn is_message(&self) -> bool {
        self.head >> 4 == super::PUBLISH
    }

    pub fn bytes(&self) -> Vec<u8> {
        [&[self.head], &varint(self.body.len())[..], &self.body].concat()
    }
}

pub fn varint(mut number: usize) -> Vec<u8> {
    let mut bytes = Vec::new();
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
    bytes
}

/// With its length before it.
pub fn field(bytes: &[u8]) -> Option<Vec<u8>> {
    Some([&u16::try_from(bytes.len()).ok()?.to_be_bytes(), bytes].concat())
}

/// What is left of a packet's body. Each method gives None where that is malformed.
pub struct Rest<'a>(pub &'a [u8]);

/// Those of version 5 that the relay acts on.
#[derive(Default)]
pub struct Properties {
    pub keeps_session: bool,
    pub subscription: Option<usize>,
}

impl<'a> Rest<'a> {
    pub fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    pub fn byte(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    pub fn field(&mut self) -> Option<&'a [u8]> {
        let length = u16::from_be_bytes([self.byte()?, self.byte()?]);
        self.take(length.into())
    }

    pub fn text(&mut self) -> Option<&'a str> {
        str::from_utf8(self.field()?).ok()
    }

    fn varint(&mut self) -> Option<usize> {
        let mut number = 0;
        for shift in [0, 7, 14, 21] {
            let byte = self.byte()?;
            number |= usize::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Some(number);
            }
        }
        None
    }

    pub fn properties(&mut self) -> Option<Properties> {
        let length = self.varint()?;
        let (mut all, mut read) = (Rest(self.take(length)?), Properties::default());
        while let Some(kind) = all.byte() {
            match kind {
                0x0b => read.subscription = Some(all.varint()?),
                0x11 => read.keeps_session = all.take(4)? != [0; 4],
                0x01 | 0x17 | 0x19 => _ = all.take(1)?,
                0x21 | 0x22 => _ = all.take(2)?,
                0x02 | 0x18 | 0x27 => _ = all.take(4)?,
                0x03 | 0x08 | 0x09 | 0x1f => _ = all.field()?,
                0x26 => _ = (all.field()?, all.field()?),
                // Among them topic aliases and other ways to sign in, which the relay does not offer.
                _ => return None,
            }
        }
        Some(read)
    }
}

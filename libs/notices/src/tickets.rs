//! What lets the reader of a message answer it with no token. It is good for that message's alarms alone.

use std::fmt;
use std::str::FromStr;

use ring::hmac;
use smartfarm_schemas::alerts::Alert;
use smartfarm_schemas::recipients::RecipientRecord;
use smartfarm_schemas::time::Time;

use crate::due::{is_first_to_hear, topic};

/// It is short, since Telegram's buttons hold 64 bytes.
#[derive(Clone, Debug, PartialEq)]
pub struct Ticket {
    sent: Time,
    seal: [u8; 16],
}

impl Ticket {
    pub fn new(record: &RecipientRecord, alert: &Alert, sent: Time) -> Self {
        let key = hmac::Key::new(hmac::HMAC_SHA256, record.ticket_key.as_bytes());
        let sealed = format!("{} {}", sent.0, topic(&alert.opened, record.recipient.channel.kind));
        let seal = hmac::sign(&key, sealed.as_bytes()).as_ref().first_chunk().copied();
        Self { sent, seal: seal.expect("a SHA-256 has 32 bytes") }
    }

    /// Whether the recipient had heard of this alert by that message, or by an earlier one on its topic.
    pub fn covers(&self, record: &RecipientRecord, alert: &Alert) -> bool {
        let seal = Self::new(record, alert, self.sent).seal;
        // Every byte is compared, so that the time taken tells nothing.
        let difference = seal.iter().zip(self.seal).fold(0, |bits, (a, b)| bits | (a ^ b));
        let has_heard = match record.post.told.get(&alert.opened.id) {
            Some(told) => told.first <= self.sent,
            // The message may be answered before its sender has noted that it arrived.
            None => alert.received <= self.sent && is_first_to_hear(record, alert),
        };
        difference == 0 && has_heard
    }
}

impl fmt::Display for Ticket {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.sent.0, hex::encode(self.seal))
    }
}

impl FromStr for Ticket {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let ((sent, digits), mut seal) = (text.split_once('-').ok_or(())?, [0; 16]);
        hex::decode_to_slice(digits, &mut seal).map_err(drop)?;
        Ok(Self { sent: Time(sent.parse().map_err(drop)?), seal })
    }
}

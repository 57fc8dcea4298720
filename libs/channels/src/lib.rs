//! Clients of the services through which people are reached, and of the forecast.
//!
//! Addresses hold secrets, so no error here names one or repeats what a server said of it.

mod email;
mod http;
mod ntfy;
mod push;
mod telegram;
mod weather;
mod webhook;

use std::time::Duration;

pub use push::{new_push_key, push_public_key};
use smartfarm_notices::{Message, Ticket};
use smartfarm_schemas::alerts::{Reaction, Snooze};
use smartfarm_schemas::recipients::{Channel, ChannelKind};
use smartfarm_schemas::time::Time;
use smartfarm_schemas::wire::Malformed;
pub use weather::fetch_forecast;

/// Nothing here takes longer.
pub const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Clone, Debug, PartialEq)]
pub struct Undelivered {
    pub cause: String,
    /// The server refused it, so trying again will not help until something is changed.
    pub is_lasting: bool,
}

impl Undelivered {
    fn for_now(cause: impl Into<String>) -> Self {
        Self { cause: cause.into(), is_lasting: false }
    }

    fn for_good(cause: impl Into<String>) -> Self {
        Self { cause: cause.into(), is_lasting: true }
    }
}

impl From<Malformed> for Undelivered {
    fn from(error: Malformed) -> Self {
        Self::for_good(error.0)
    }
}

/// A button that was pressed on a message.
#[derive(Clone, Debug, PartialEq)]
pub struct Press {
    pub reaction: Reaction,
    pub ticket: Ticket,
    pub time: Time,
}

/// In the order of `Message::buttons`.
const BUTTONS: [&str; 2] = ["acknowledge", "snooze"];

impl Press {
    /// From what a button sends: its name, a space and the ticket.
    fn parse(text: &str, time: Time) -> Option<Self> {
        let (button, ticket) = text.split_once(' ')?;
        let reactions = [Reaction::Acknowledge, Reaction::Snooze(Snooze::default())];
        let reaction = reactions[BUTTONS.iter().position(|own| *own == button)?];
        Some(Self { reaction, ticket: ticket.parse().ok()?, time })
    }
}

/// What only the channel's own client can tell of its settings.
pub fn check(channel: &Channel) -> Result<(), Malformed> {
    match channel.kind {
        ChannelKind::Email => email::mailboxes(channel).map(drop),
        ChannelKind::Webhook => channel.secret.as_deref().map(webhook::key).transpose().map(drop),
        ChannelKind::WebPush => push::encrypt(channel, b"").map(drop),
        ChannelKind::Ntfy | ChannelKind::Telegram => Ok(()),
    }
}

/// `push_key` is the farm's.
pub async fn send(
    channel: &Channel,
    message: &Message,
    push_key: Option<&str>,
) -> Result<(), Undelivered> {
    match channel.kind {
        ChannelKind::Ntfy => ntfy::send(channel, message).await,
        ChannelKind::Telegram => telegram::send(channel, message).await,
        ChannelKind::Email => email::send(channel, message).await,
        ChannelKind::Webhook => webhook::send(channel, message).await,
        ChannelKind::WebPush => push::send(channel, message, push_key.unwrap_or_default()).await,
    }
}

/// Whether its buttons are heard by asking its server, so that no phone need reach this system.
pub fn holds_presses(channel: &Channel) -> bool {
    channel.kind == ChannelKind::Telegram
        || (channel.kind == ChannelKind::Ntfy && ntfy::is_open(channel))
}

/// Hands each press since a time to `take`, which says whether it was for an alarm that is still
/// open, or None if it could not be stored. A press may come twice.
pub async fn hear_presses<F: Future<Output = Option<bool>>>(
    channel: &Channel,
    since: Time,
    take: impl Fn(Press) -> F,
) -> Result<(), Undelivered> {
    if channel.kind == ChannelKind::Telegram {
        return telegram::hear_presses(channel, take).await;
    }
    for press in ntfy::presses(channel, since).await? {
        take(press).await;
    }
    Ok(())
}

pub async fn beat(url: &str) -> Result<(), Undelivered> {
    http::fetch(http::CLIENT.get(url)).await.map(drop)
}

//! Where a recipient's messages go. No error here repeats what it was given, since that may be a secret.

use std::net::IpAddr;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use url::{Host, Url};

use crate::wire::Malformed;

const TELEGRAM: &str = "https://api.telegram.org";

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ChannelKind {
    Ntfy,
    Telegram,
    Email,
    Webhook,
    WebPush,
}

impl ChannelKind {
    pub const ALL: [Self; 5] =
        [Self::Ntfy, Self::Telegram, Self::Email, Self::Webhook, Self::WebPush];

    pub fn as_str(self) -> &'static str {
        ["ntfy", "telegram", "email", "webhook", "web_push"][self as usize]
    }
}

/// `url`, `token`, `password`, `secret` and `keys` are never shown again. When a recipient is
/// replaced, those that are left out stay, unless the channel or `url` changes. `""` unsets one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Channel {
    #[serde(rename = "channel")]
    pub kind: ChannelKind,
    /// An ntfy topic, a webhook, a push endpoint, a mail server such as `smtps://mail.example.org`,
    /// or a Bot API server in place of Telegram's own.
    pub url: Option<String>,
    /// ntfy's access token, or the Telegram bot's.
    pub token: Option<String>,
    #[serde(default, deserialize_with = "text_or_number")]
    pub chat_id: Option<String>,
    /// By default the same as `to`.
    pub from: Option<String>,
    pub to: Option<String>,
    /// At the mail server.
    pub username: Option<String>,
    pub password: Option<String>,
    /// Signs a webhook, as Standard Webhooks does.
    pub secret: Option<String>,
    /// Of a browser's push subscription.
    pub keys: Option<PushKeys>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PushKeys {
    pub p256dh: String,
    pub auth: String,
}

fn text_or_number<'de, D: Deserializer<'de>>(from: D) -> Result<Option<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "`chat_id` is a whole number or text")]
    enum Id {
        Text(String),
        Number(i64),
    }
    Ok(Option::deserialize(from)?.map(|id| match id {
        Id::Text(text) => text,
        Id::Number(number) => number.to_string(),
    }))
}

impl Channel {
    pub fn url(&self) -> &str {
        let usual = if self.kind == ChannelKind::Telegram { TELEGRAM } else { "" };
        self.url.as_deref().unwrap_or(usual)
    }

    /// With the secrets that it leaves out. They never follow it to another address.
    pub fn over(self, earlier: Option<&Self>) -> Self {
        let is_same_place =
            |own: &&Self| own.kind == self.kind && (self.url.is_none() || self.url == own.url);
        let earlier = earlier.filter(is_same_place);
        let given = |text: Option<String>| text.filter(|text| !text.is_empty());
        let kept = |field: fn(&Self) -> &Option<String>| {
            given(field(&self).clone().or_else(|| field(earlier?).clone()))
        };
        Self {
            kind: self.kind,
            url: kept(|own| &own.url),
            token: kept(|own| &own.token),
            password: kept(|own| &own.password),
            secret: kept(|own| &own.secret),
            keys: self.keys.or_else(|| earlier?.keys.clone()),
            chat_id: given(self.chat_id),
            from: given(self.from),
            to: given(self.to),
            username: given(self.username),
        }
    }

    pub fn check(&self) -> Result<(), Malformed> {
        use ChannelKind::*;
        let schemes: &[&str] =
            if self.kind == Email { &["smtp", "smtps"] } else { &["http", "https"] };
        let url = checked_url(self.url(), schemes)?;
        let is_word = |text: &str, signs: &str| {
            !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || signs.contains(c))
        };
        let topic = url.path().trim_end_matches('/').rsplit('/').next().unwrap_or_default();
        let fault = match self.kind {
            _ if self.token.as_ref().is_some_and(|token| !is_word(token, "-_:")) => {
                "`token` holds a space or another sign that no token has"
            }
            Ntfy if !is_word(topic, "-_") || topic.len() > 64 => {
                "an ntfy `url` ends in its topic: up to 64 letters, digits, - and _"
            }
            Telegram if self.token.is_none() || self.chat_id.is_none() => {
                "Telegram needs the bot's `token` and a `chat_id`"
            }
            Email if self.to.is_none() => "e-mail needs `to`",
            Email if self.username.is_some() != self.password.is_some() => {
                "give both `username` and `password`, or neither"
            }
            Email if !url.username().is_empty() => {
                "give the mail account as `username` and `password`, not in `url`"
            }
            WebPush if self.keys.is_none() => "Web Push needs the subscription's `keys`",
            _ => return Ok(()),
        };
        Err(Malformed(fault.into()))
    }
}

/// A cloud machine's credentials are served at such an address, and nothing that a grower runs is.
pub fn is_link_local(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(own) => own.is_link_local(),
        IpAddr::V6(own) => own.is_unicast_link_local(),
    }
}

pub fn checked_url(text: &str, schemes: &[&str]) -> Result<Url, Malformed> {
    let url = Url::parse(text).ok().filter(|url| schemes.contains(&url.scheme()) && url.has_host());
    let url = url.ok_or_else(|| {
        Malformed(format!(
            "an address must start with {}:// and name a host",
            schemes.join(":// or ")
        ))
    })?;
    let address = match url.host() {
        Some(Host::Ipv6(own)) => Some(own.into()),
        _ => url.host_str().and_then(|host| host.parse().ok()),
    };
    match address.is_some_and(is_link_local) {
        true => Err(Malformed("nothing is sent to a link-local address".into())),
        false => Ok(url),
    }
}

/// What may be shown of an address.
pub fn origin_of(url: &str) -> String {
    let Ok(url) = Url::parse(url) else { return String::new() };
    let port = url.port().map(|port| format!(":{port}")).unwrap_or_default();
    format!("{}://{}{port}", url.scheme(), url.host_str().unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn channel(fields: Value) -> Channel {
        serde_json::from_value(fields).unwrap()
    }

    #[test]
    fn a_secret_stays_when_it_is_left_out_and_never_follows_to_another_address() {
        let earlier =
            channel(json!({"channel": "ntfy", "url": "https://a.example/t", "token": "tk_1"}));
        let token_after = |fields| channel(fields).over(Some(&earlier)).token;
        assert_eq!(channel(json!({"channel": "ntfy"})).over(Some(&earlier)), earlier);
        assert_eq!(token_after(json!({"channel": "ntfy", "url": "https://b.example/t"})), None);
        assert_eq!(token_after(json!({"channel": "telegram"})), None);
        assert_eq!(token_after(json!({"channel": "ntfy", "token": ""})), None);
    }

    #[test]
    fn a_bad_address_is_refused_without_being_repeated() {
        for url in [
            "sesame",
            "file:///sesame",
            "http://169.254.0.9/sesame",
            "http://[::ffff:169.254.0.9]/sesame",
            "http://[fe80::1]/sesame",
        ] {
            let refusal = channel(json!({"channel": "webhook", "url": url})).check().unwrap_err();
            assert!(!refusal.0.contains("sesame"), "{refusal}");
        }
        assert_eq!(origin_of("https://me:sesame@a.example:8/sesame?sesame"), "https://a.example:8");
    }
}

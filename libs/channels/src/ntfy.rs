//! ntfy, by its JSON form, in which users' text needs no header.

use serde::Deserialize;
use serde_json::json;
use smartfarm_notices::Message;
use smartfarm_schemas::advice::Severity;
use smartfarm_schemas::recipients::{Channel, checked_url};
use smartfarm_schemas::time::Time;
use url::Url;

use crate::http::{CLIENT, fetch};
use crate::{BUTTONS, Press, Undelivered};

/// Beyond 4096 bytes, ntfy makes a message an attachment.
const MOST_TEXT_BYTES: usize = 3500;

/// The server's root, and the topic.
fn parts(channel: &Channel) -> Result<(Url, String), Undelivered> {
    let mut root = checked_url(channel.url(), &["http", "https"])?;
    let whole = root.path().trim_end_matches('/').to_owned();
    let (path, topic) = whole.rsplit_once('/').unwrap_or_default();
    root.set_path(&format!("{path}/"));
    Ok((root, topic.to_owned()))
}

/// Anyone who knows the topic may publish, so a button can without holding a secret.
pub fn is_open(channel: &Channel) -> bool {
    channel.token.is_none() && !channel.url().contains(['@', '?'])
}

fn reply_topic(channel: &Channel) -> Result<String, Undelivered> {
    let (root, topic) = parts(channel)?;
    Ok(format!("{root}{topic:.58}-reply"))
}

pub async fn send(channel: &Channel, message: &Message) -> Result<(), Undelivered> {
    let ((root, topic), reply_topic) = (parts(channel)?, reply_topic(channel)?);
    let action = |(button, label): (&str, String)| {
        let (url, body) = match is_open(channel) {
            true => (reply_topic.clone(), format!("{button} {}", message.ticket.as_ref()?)),
            false => (format!("{}/{button}", message.reply_url()?), String::new()),
        };
        Some(
            json!({"action": "http", "label": label, "url": url, "method": "POST", "body": body, "clear": true}),
        )
    };
    let body = json!({
        "topic": topic,
        "title": message.title,
        "message": message.text_within(MOST_TEXT_BYTES),
        "priority": match message.severity {
            Some(Severity::Emergency) => 5,
            Some(Severity::Warning) => 4,
            _ => 3,
        },
        "click": message.public_url(),
        "actions": Vec::from_iter(BUTTONS.into_iter().zip(message.buttons()).filter_map(action)),
    });
    let request = channel.token.iter().fold(CLIENT.post(root), |own, token| own.bearer_auth(token));
    fetch(request.json(&body)).await.map(drop)
}

pub async fn presses(channel: &Channel, since: Time) -> Result<Vec<Press>, Undelivered> {
    #[derive(Deserialize)]
    struct Published {
        time: i64,
        message: String,
    }
    // The server's clock may be behind ours.
    let url = format!("{}/json?poll=1&since={}", reply_topic(channel)?, since.0 / 1000 - 600);
    let lines = fetch(CLIENT.get(url)).await?;
    let all =
        lines.split(|byte| *byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok());
    let press = |own: Published| {
        Press::parse(&own.message, Time(own.time.saturating_mul(1000)).min(Time::now()))
    };
    Ok(all.filter_map(press).collect())
}

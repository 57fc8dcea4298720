//! Telegram's Bot API. Messages are plain text, so users' words are never read as markup.

use serde_json::{Value, json};
use smartfarm_language::{Language, say};
use smartfarm_notices::Message;
use smartfarm_schemas::recipients::Channel;
use smartfarm_schemas::time::Time;

use crate::http::{CLIENT, exchange, refusal};
use crate::{BUTTONS, Press, Undelivered};

/// A message holds 4096 characters, its title among them.
const MOST_TEXT_BYTES: usize = 3800;

async fn call(channel: &Channel, method: &str, body: Value) -> Result<Value, Undelivered> {
    let token = channel.token.as_deref().unwrap_or_default();
    let url = format!("{}/bot{token}/{method}", channel.url().trim_end_matches('/'));
    let (status, reply) = exchange(CLIENT.post(url).json(&body)).await?;
    let mut reply: Value = serde_json::from_slice(&reply).unwrap_or_default();
    if reply["ok"] == true {
        return Ok(reply["result"].take());
    }
    let mut refused = refusal(status);
    let known = ["chat not found", "bot was blocked", "bot was kicked", "upgraded to a supergroup"];
    let told = known
        .into_iter()
        .find(|own| reply["description"].as_str().is_some_and(|text| text.contains(own)));
    refused.cause.extend(told.map(|told| format!(": {told}")));
    Err(refused)
}

pub async fn send(channel: &Channel, message: &Message) -> Result<(), Undelivered> {
    let text = format!("{}\n{}", message.title, message.text_within(MOST_TEXT_BYTES));
    let mut body = json!({"chat_id": channel.chat_id, "text": text});
    if let Some(ticket) = &message.ticket {
        let button =
            |(name, label)| json!({"text": label, "callback_data": format!("{name} {ticket}")});
        let buttons = Vec::from_iter(BUTTONS.into_iter().zip(message.buttons()).map(button));
        body["reply_markup"] = json!({"inline_keyboard": [buttons]});
    }
    call(channel, "sendMessage", body).await.map(drop)
}

pub async fn hear_presses<F: Future<Output = Option<bool>>>(
    channel: &Channel,
    take: impl Fn(Press) -> F,
) -> Result<(), Undelivered> {
    let updates =
        call(channel, "getUpdates", json!({"allowed_updates": ["callback_query"]})).await?;
    let mut last = None;
    for update in updates.as_array().into_iter().flatten() {
        let query = &update["callback_query"];
        if let Some(press) = query["data"].as_str().and_then(|data| Press::parse(data, Time::now()))
        {
            let Some(is_open) = take(press).await else { break };
            let language = if query["from"]["language_code"] == "ko" {
                Language::Korean
            } else {
                Language::English
            };
            let text = if is_open {
                say!(language, "reaction-taken")
            } else {
                say!(language, "reaction-too-late")
            };
            // Telegram refuses this for a press that is more than some seconds old, which still counts.
            call(
                channel,
                "answerCallbackQuery",
                json!({"callback_query_id": query["id"], "text": text}),
            )
            .await
            .ok();
        }
        last = update["update_id"].as_i64();
    }
    match last {
        Some(last) => {
            call(channel, "getUpdates", json!({"offset": last + 1, "limit": 1})).await.map(drop)
        }
        None => Ok(()),
    }
}

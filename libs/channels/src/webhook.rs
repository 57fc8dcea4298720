//! A POST of JSON, signed as Standard Webhooks describes.

use base64::prelude::{BASE64_STANDARD, Engine};
use reqwest::header::CONTENT_TYPE;
use ring::hmac;
use smartfarm_notices::Message;
use smartfarm_schemas::recipients::Channel;
use smartfarm_schemas::time::Time;
use smartfarm_schemas::wire::Malformed;

use crate::Undelivered;
use crate::http::{CLIENT, fetch};

/// The base64 after `whsec_`, or else the secret's own bytes.
pub fn key(secret: &str) -> Result<hmac::Key, Malformed> {
    let bytes =
        secret.strip_prefix("whsec_").map_or(Ok(secret.into()), |own| BASE64_STANDARD.decode(own));
    let bytes = bytes
        .map_err(|_| Malformed("a `secret` that starts with whsec_ goes on in base64".into()))?;
    Ok(hmac::Key::new(hmac::HMAC_SHA256, &bytes))
}

fn signature(key: &hmac::Key, id: &str, seconds: i64, body: &str) -> String {
    format!(
        "v1,{}",
        BASE64_STANDARD.encode(hmac::sign(key, format!("{id}.{seconds}.{body}").as_bytes()))
    )
}

pub async fn send(channel: &Channel, message: &Message) -> Result<(), Undelivered> {
    let (body, seconds) = (message.json.to_string(), Time::now().0 / 1000);
    let mut request = CLIENT
        .post(channel.url())
        .header("webhook-id", &message.id)
        .header("webhook-timestamp", seconds);
    if let Some(secret) = &channel.secret {
        request = request
            .header("webhook-signature", signature(&key(secret)?, &message.id, seconds, &body));
    }
    fetch(request.header(CONTENT_TYPE, "application/json").body(body)).await.map(drop)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_signature_is_that_of_the_standards_own_test() {
        let key = key("whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw").unwrap();
        assert_eq!(
            signature(
                &key,
                "msg_p5jXN8AQM9LWM0D4loKWxJek",
                1_614_265_330,
                r#"{"test": 2432232314}"#
            ),
            "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE="
        );
    }
}

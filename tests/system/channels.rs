//! The channels whose servers cannot be run here, against their published contracts.

use std::sync::{Arc, Mutex};

use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD as BASE64, Engine};
use ring::rand::SystemRandom;
use ring::{aead, agreement, hmac, signature};
use serde_json::{Value, json};
use smartfarm_schemas::time::Time;

use crate::alarms::frost;
use crate::support::{Receiver, System, assert_holds};

fn mac(key: &[u8], parts: &[&[u8]]) -> Vec<u8> {
    hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, key), &parts.concat()).as_ref().to_vec()
}

#[tokio::test(flavor = "multi_thread")]
async fn a_webhook_is_signed_as_standard_webhooks_describes() {
    let (system, receiver) = (System::start(), Receiver::start().await);
    let secret = format!("whsec_{}", BASE64_STANDARD.encode("a key of the grower's"));
    system
        .set("recipients/a", json!({"channel": "webhook", "url": receiver.url, "secret": secret}))
        .await;
    frost(&system, "a").await;
    let call = receiver.nth(1, "").await;
    let lead = format!("{}.{}.", call.header("webhook-id"), call.header("webhook-timestamp"));
    let expected = mac(b"a key of the grower's", &[lead.as_bytes(), &call.body]);
    assert_eq!(
        call.header("webhook-signature"),
        format!("v1,{}", BASE64_STANDARD.encode(expected))
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn telegram_gets_plain_text_with_buttons_and_a_press_is_heard_and_confirmed() {
    let (updates, is_busy) = (Arc::new(Mutex::new(Vec::<Value>::new())), Mutex::new(true));
    let telegram = Receiver::answering(move |call| {
        let (body, mut updates) = (call.json(), updates.lock().unwrap());
        match call.path.as_str() {
            "/bot12:sesame/sendMessage" if std::mem::take(&mut *is_busy.lock().unwrap()) => {
                (429, json!({"ok": false, "error_code": 429, "description": "Too Many Requests", "parameters": {"retry_after": 1}}))
            }
            "/bot12:sesame/sendMessage" => {
                let data = &body["reply_markup"]["inline_keyboard"][0][0]["callback_data"];
                updates.push(json!({"update_id": 7, "callback_query": {"id": "q", "from": {"id": 1}, "chat_instance": "c", "data": data}}));
                (200, json!({"ok": true, "result": {"message_id": 1}}))
            }
            "/bot12:sesame/getUpdates" => {
                updates.retain(|own| own["update_id"].as_i64() >= body["offset"].as_i64());
                (200, json!({"ok": true, "result": *updates}))
            }
            "/bot12:sesame/answerCallbackQuery" => (200, json!({"ok": true, "result": true})),
            _ => (404, json!({"ok": false, "error_code": 404, "description": "Not Found"})),
        }
    })
    .await;
    let system = System::start();
    system.set("zones/a", json!({"names": ["<b>_north"]})).await;
    system.set("recipients/a", json!({"channel": "telegram", "url": telegram.url, "token": "12:sesame", "chat_id": -1001})).await;
    frost(&system, "a").await;
    let sent = telegram.nth(2, "sendMessage").await.json();
    assert_eq!((&sent["chat_id"], &sent["parse_mode"]), (&json!("-1001"), &Value::Null));
    assert_holds(&sent["text"], "in <b>_north is below 2 °C");
    let buttons = sent["reply_markup"]["inline_keyboard"][0].as_array().unwrap();
    assert!(
        buttons.len() == 2
            && buttons.iter().all(|own| own["callback_data"].as_str().unwrap().len() <= 64)
    );

    assert_eq!(telegram.nth(1, "answerCallbackQuery").await.json()["callback_query_id"], "q");
    assert_eq!(telegram.nth(2, "getUpdates").await.json()["offset"], 8);
    assert!(system.advisories(|_| true).await[0]["acknowledged"].is_string());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_push_is_signed_by_the_farms_key_and_only_the_browser_can_read_it() {
    let (system, service) = (System::start(), Receiver::answering(|_| (201, Value::Null)).await);
    let private =
        agreement::EphemeralPrivateKey::generate(&agreement::ECDH_P256, &SystemRandom::new())
            .unwrap();
    let (public, auth) = (private.compute_public_key().unwrap(), b"sixteen bytes...");
    let farm_key = system.get("alerting").await["push_public_key"].as_str().unwrap().to_owned();
    let keys = json!({"p256dh": BASE64.encode(&public), "auth": BASE64.encode(auth)});
    system
        .set(
            "recipients/a",
            json!({"channel": "web_push", "url": format!("{}/push/1", service.url), "keys": keys}),
        )
        .await;
    frost(&system, "a").await;
    let call = service.nth(1, "/push/1").await;
    assert_eq!(
        ["content-encoding", "urgency", "ttl"].map(|name| call.header(name)),
        ["aes128gcm", "high", "43200"]
    );

    let (token, key) =
        call.header("authorization").strip_prefix("vapid t=").unwrap().split_once(", k=").unwrap();
    let ((signed, seal), decode) =
        (token.rsplit_once('.').unwrap(), |text| BASE64.decode(text).unwrap());
    assert_eq!(key, farm_key);
    let verifier =
        signature::UnparsedPublicKey::new(&signature::ECDSA_P256_SHA256_FIXED, decode(key));
    verifier.verify(signed.as_bytes(), &decode(seal)).unwrap();
    let claims: Value = serde_json::from_slice(&decode(signed.split_once('.').unwrap().1)).unwrap();
    assert_eq!(claims["aud"], service.url);
    assert!((1..=86_400).contains(&(claims["exp"].as_i64().unwrap() - Time::now().0 / 1000)));

    // The steps of RFC 8291, section 3.4.
    let (salt, sender, mut record) =
        (&call.body[..16], &call.body[21..86], call.body[86..].to_vec());
    let theirs = agreement::UnparsedPublicKey::new(&agreement::ECDH_P256, sender);
    let shared = agreement::agree_ephemeral(private, &theirs, <[u8]>::to_vec).unwrap();
    let secret = mac(&mac(auth, &[&shared]), &[b"WebPush: info\0", public.as_ref(), sender, &[1]]);
    let derive = |name: &[u8]| mac(&mac(salt, &[&secret]), &[b"Content-Encoding: ", name, &[0, 1]]);
    let key = aead::LessSafeKey::new(
        aead::UnboundKey::new(&aead::AES_128_GCM, &derive(b"aes128gcm")[..16]).unwrap(),
    );
    let nonce = aead::Nonce::try_assume_unique_for_key(&derive(b"nonce")[..12]).unwrap();
    let plain = key
        .open_in_place(nonce, aead::Aad::empty(), &mut record)
        .unwrap()
        .strip_suffix(&[2])
        .unwrap();
    let payload: Value = serde_json::from_slice(plain).unwrap();
    assert_eq!(
        (&payload["title"], &payload["urgent"]),
        (&json!("Emergency: cold (a)"), &json!(true))
    );
    let route = format!("{}/acknowledge", payload["reply"].as_str().unwrap());
    assert_eq!(system.post(&route, json!({})).await["answered"], 1);
}

//! Web Push: the request of RFC 8030, encrypted as in RFC 8291 and signed as in RFC 8292.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD as BASE64, Engine};
use reqwest::StatusCode;
use reqwest::header::{AUTHORIZATION, CONTENT_ENCODING, CONTENT_TYPE};
use ring::agreement::{ECDH_P256, EphemeralPrivateKey, UnparsedPublicKey, agree_ephemeral};
use ring::error::Unspecified;
use ring::rand::{SystemRandom, generate};
use ring::signature::{ECDSA_P256_SHA256_FIXED_SIGNING as ES256, EcdsaKeyPair, KeyPair};
use ring::{aead, hkdf};
use serde_json::json;
use smartfarm_notices::Message;
use smartfarm_schemas::advice::Severity;
use smartfarm_schemas::recipients::{Channel, origin_of};
use smartfarm_schemas::time::Time;
use smartfarm_schemas::wire::Malformed;

use crate::Undelivered;
use crate::http::{CLIENT, exchange, refusal};

const RECORD_SIZE: u32 = 4096;
/// One record holds 3993 bytes of JSON.
const MOST_TEXT_BYTES: usize = 2400;
const KEPT_SECONDS: i64 = 12 * 60 * 60;
/// Push services insist on a contact, and a box may have no address.
const NO_CONTACT: &str = "mailto:smartfarm@example.org";

pub fn new_push_key() -> String {
    BASE64.encode(
        EcdsaKeyPair::generate_pkcs8(&ES256, &SystemRandom::new())
            .expect("the system has randomness"),
    )
}

fn key_pair(push_key: &str) -> Option<EcdsaKeyPair> {
    EcdsaKeyPair::from_pkcs8(&ES256, &BASE64.decode(push_key).ok()?, &SystemRandom::new()).ok()
}

pub fn push_public_key(push_key: &str) -> Option<String> {
    Some(BASE64.encode(key_pair(push_key)?.public_key()))
}

fn authorization(push_key: &str, endpoint: &str, contact: &str) -> Option<String> {
    let claims = json!({"aud": origin_of(endpoint), "exp": Time::now().0 / 1000 + KEPT_SECONDS, "sub": contact});
    let signed = [json!({"typ": "JWT", "alg": "ES256"}), claims]
        .map(|own| BASE64.encode(own.to_string()))
        .join(".");
    let signature = key_pair(push_key)?.sign(&SystemRandom::new(), signed.as_bytes()).ok()?;
    Some(format!("vapid t={signed}.{}, k={}", BASE64.encode(signature), push_public_key(push_key)?))
}

/// Every key that is needed is the start of one block of HKDF.
fn derive(salt: &[u8], secret: &[u8], info: &[&[u8]]) -> Result<[u8; 32], Unspecified> {
    let mut key = [0; 32];
    hkdf::Salt::new(hkdf::HKDF_SHA256, salt)
        .extract(secret)
        .expand(info, hkdf::HKDF_SHA256)?
        .fill(&mut key)?;
    Ok(key)
}

fn seal(
    plain: &[u8],
    shared: &[u8],
    [theirs, ours]: [&[u8]; 2],
    auth: &[u8],
    salt: &[u8],
) -> Result<Vec<u8>, Unspecified> {
    let secret = derive(auth, shared, &[b"WebPush: info\0", theirs, ours])?;
    let key = derive(salt, &secret, &[b"Content-Encoding: aes128gcm\0"])?;
    let nonce = derive(salt, &secret, &[b"Content-Encoding: nonce\0"])?;
    let key = aead::LessSafeKey::new(aead::UnboundKey::new(&aead::AES_128_GCM, &key[..16])?);
    // The 2 marks the last record.
    let mut record = [plain, &[2]].concat();
    key.seal_in_place_append_tag(
        aead::Nonce::try_assume_unique_for_key(&nonce[..12])?,
        aead::Aad::empty(),
        &mut record,
    )?;
    Ok([salt, &RECORD_SIZE.to_be_bytes(), &[ours.len() as u8], ours, &record].concat())
}

pub fn encrypt(channel: &Channel, plain: &[u8]) -> Result<Vec<u8>, Malformed> {
    let encrypted = || {
        let (keys, random) = (channel.keys.as_ref()?, SystemRandom::new());
        let [theirs, auth] =
            [&keys.p256dh, &keys.auth].map(|own| BASE64.decode(own.trim_end_matches('=')).ok());
        let (theirs, auth) = (theirs?, auth.filter(|own| own.len() == 16)?);
        let private = EphemeralPrivateKey::generate(&ECDH_P256, &random).ok()?;
        let (ours, salt) =
            (private.compute_public_key().ok()?, generate::<[u8; 16]>(&random).ok()?.expose());
        let sealed =
            |shared: &[u8]| seal(plain, shared, [&theirs, ours.as_ref()], &auth, &salt).ok();
        agree_ephemeral(private, &UnparsedPublicKey::new(&ECDH_P256, &theirs), sealed).ok()?
    };
    encrypted().ok_or_else(|| {
        Malformed("`keys` are not the p256dh and auth of a push subscription".into())
    })
}

pub async fn send(channel: &Channel, message: &Message, push_key: &str) -> Result<(), Undelivered> {
    let payload = json!({
        "title": message.title,
        "text": message.text_within(MOST_TEXT_BYTES),
        "id": message.id,
        "urgent": message.severity == Some(Severity::Emergency),
        "reply": message.reply_path(),
        "buttons": message.buttons(),
    });
    let contact =
        message.public_url().filter(|url| url.starts_with("https:")).unwrap_or(NO_CONTACT);
    let authorization = authorization(push_key, channel.url(), contact);
    let request = CLIENT
        .post(channel.url())
        .header(
            AUTHORIZATION,
            authorization
                .ok_or(Undelivered::for_good("the farm has no push key: subscribe again"))?,
        )
        .header(CONTENT_ENCODING, "aes128gcm")
        .header(CONTENT_TYPE, "application/octet-stream")
        .header("TTL", KEPT_SECONDS)
        .header(
            "Urgency",
            if message.severity >= Some(Severity::Warning) { "high" } else { "normal" },
        );
    match exchange(request.body(encrypt(channel, payload.to_string().as_bytes())?)).await?.0 {
        status if status.is_success() => Ok(()),
        StatusCode::NOT_FOUND | StatusCode::GONE => {
            Err(Undelivered::for_good("the subscription has ended: subscribe again on that phone"))
        }
        status => Err(refusal(status)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_example_of_rfc_8291_is_sealed_to_its_bytes() {
        let [shared, theirs, ours, auth, salt] = [
            "kyrL1jIIOHEzg3sM2ZWRHDRB62YACZhhSlknJ672kSs",
            "BCVxsr7N_eNgVRqvHtD0zTZsEc6-VV-JvLexhqUzORcxaOzi6-AYWXvTBHm4bjyPjs7Vd8pZGH6SRpkNtoIAiw4",
            "BP4z9KsN6nGRTbVYI_c7VJSPQTBtkgcy27mlmlMoZIIgDll6e3vCYLocInmYWAmS6TlzAC8wEqKK6PBru3jl7A8",
            "BTBZMqHH6r4Tts7J_aSIgg",
            "DGv6ra1nlYgDCS1FRnbzlw",
        ]
        .map(|own| BASE64.decode(own).unwrap());
        let sealed = seal(
            b"When I grow up, I want to be a watermelon",
            &shared,
            [&theirs, &ours],
            &auth,
            &salt,
        );
        assert_eq!(
            BASE64.encode(sealed.unwrap()),
            "DGv6ra1nlYgDCS1FRnbzlwAAEABBBP4z9KsN6nGRTbVYI_c7VJSPQTBtkgcy27mlmlMoZIIgDll6e3vCYLocInmYWAmS6TlzAC8wEqKK6PBru3jl7A_yl95bQpu6cVPTpK4Mqgkf1CXztLVBSt2Ks3oZwbuwXPXLWyouBWLVWGNWQexSgSxsj_Qulcy4a-fN"
        );
    }
}

//! A farm that sends or asks too much over NATS.

use futures::StreamExt;
use futures::future::try_join_all;
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use crate::support::{NIGHT_SENTENCE, System, assert_holds, token_id, until};

const HELD_BACK: &str = "held_back_total{protocol=\"nats\"}";

async fn count(system: &System, farm: &str) -> Value {
    system.get(&format!("/v1/farms/{farm}/readings/a/co2")).await["count"].take()
}

#[tokio::test(flavor = "multi_thread")]
async fn a_publisher_past_its_limit_is_held_back_alone_and_loses_nothing() {
    let system = System::start_with(&["--nats-rate-limit", "10"]);
    let publish =
        |farm: &str| format!("PUB smartfarm.{farm}.in.readings.a.probe 12\r\n{{\"co2\": 500}}\r\n");
    // It neither signs in nor waits for an answer, and leaves with most of its messages still held back.
    let mut noisy = tokio::net::TcpStream::connect(&system.nats["nats://".len()..]).await.unwrap();
    noisy.write_all(publish("noisy").repeat(40).as_bytes()).await.unwrap();
    noisy.shutdown().await.unwrap();
    until(async || count(&system, "noisy").await, |count| *count == 40).await;
    assert!(system.process.output().contains("faster than --nats-rate-limit"));

    let held_back = system.metric(HELD_BACK).await;
    assert!(held_back > 0.0);
    let (quiet, subject) = (system.jetstream().await, "smartfarm.quiet.in.readings.a.probe");
    quiet.publish(subject, r#"{"co2": 500}"#.into()).await.unwrap().await.unwrap();
    assert_eq!(system.metric(HELD_BACK).await, held_back);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_stranger_spends_nothing_of_a_farms_share() {
    let system = System::start_with(&["--nats-rate-limit", "10"]);
    let token = system.new_token("default", "admin");
    let (user, subject) = (token_id(&token).to_owned(), "smartfarm.default.in.readings.a.probe");
    let mut stranger =
        tokio::net::TcpStream::connect(&system.nats["nats://".len()..]).await.unwrap();
    let sent = format!(
        "CONNECT {}\r\nPUB {subject} 8000000\r\n",
        json!({"user": user, "pass": "a guess"})
    );
    stranger.write_all(sent.as_bytes()).await.unwrap();
    let mut said = String::new();
    stranger.read_to_string(&mut said).await.unwrap();
    assert!(said.contains("Authorization Violation"), "{said}");

    let signed_in = async_nats::ConnectOptions::with_user_and_password(user, token);
    let gateway = signed_in.connect(&system.nats).await.unwrap();
    gateway.request(subject, r#"{"co2": 500}"#.into()).await.unwrap();
    assert!(!system.process.output().contains("held back"));
}

#[tokio::test(flavor = "multi_thread")]
async fn each_of_too_many_questions_gets_an_answer_or_a_refusal() {
    const ASKED: usize = 400;
    let system = System::start_with(&["--nats-rate-limit", "100000"]);
    system.ingest("guide.md", NIGHT_SENTENCE).await;
    let client = async_nats::connect(&system.nats).await.unwrap();
    let replies = client.subscribe("smartfarm.default.out.answer.eager.*").await.unwrap();
    let ask = |number: usize| {
        let request =
            json!({"question": format!("Is {number} degrees right for tomatoes at night?")});
        let subject = format!("smartfarm.default.in.question.eager.{number}");
        client.publish(subject, request.to_string().into())
    };
    try_join_all((0..ASKED).map(ask)).await.unwrap();
    let error = |reply: async_nats::Message| {
        serde_json::from_slice::<Value>(&reply.payload).unwrap()["error"].take()
    };
    let mut refusals: Vec<Value> = replies.take(ASKED).map(error).collect().await;
    refusals.retain(|error| !error.is_null());
    refusals.iter().for_each(|error| assert_holds(error, "128 questions waiting"));
    assert!((1..=ASKED - 128).contains(&refusals.len()), "{}", refusals.len());
    assert_eq!(system.metric("refused_questions_total").await, refusals.len() as f64);
}

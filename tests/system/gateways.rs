//! What a token's holder can do on the embedded NATS server and its MQTT listener.

use std::process::Command;

use async_nats::{Client, ConnectOptions, Event};
use futures::StreamExt;
use serde_json::Value;
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
use tokio::time::timeout;

use crate::support::{
    NIGHT_QUESTION, PATIENCE, Process, System, assert_holds, column, sample, smartfarm, token_id,
    until,
};

const READING: &str = r#"{"co2": 400}"#;
const SENT: [(&str, &[&str]); 9] = [
    ("in.readings.z.d", &["sensor", "write"]),
    ("in.question.NAME.1", &["read", "write"]),
    ("in.search.NAME.1", &["read", "write"]),
    ("in.document", &["write"]),
    ("in.delete", &["write"]),
    ("in.bucket", &["write"]),
    ("in.edit", &["write"]),
    ("in.question.another.1", &[]),
    ("out.advisory.z", &[]),
];
const HEARD: [(&str, &[&str]); 6] = [
    ("out.answer.NAME.*", &["read", "write"]),
    ("out.advisory.*", &["read", "write"]),
    ("out.answer.*.*", &[]),
    ("in.document", &[]),
    ("log.>", &[]),
    (">", &[]),
];

struct Gateway {
    client: Client,
    complaints: UnboundedReceiver<String>,
}

impl Gateway {
    async fn connect(system: &System, token: &str) -> Self {
        let (sender, complaints) = unbounded_channel();
        let options = ConnectOptions::with_user_and_password(token_id(token).into(), token.into());
        let options = options.event_callback(move |event: Event| {
            sender.send(event.to_string().to_lowercase()).ok();
            std::future::ready(())
        });
        Self { client: options.connect(&system.nats).await.unwrap(), complaints }
    }

    /// Whether the server refused what was just done. It answers in order, so a sure refusal marks the end.
    async fn was_refused(&mut self) -> bool {
        self.client.publish("end-mark", "".into()).await.unwrap();
        let mut was_refused = false;
        loop {
            let complaint = timeout(PATIENCE, self.complaints.recv()).await.unwrap().unwrap();
            if complaint.contains("end-mark") {
                return was_refused;
            }
            was_refused |= complaint.contains("permissions violation");
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn every_subject_refuses_no_token_another_farms_and_too_weak_a_role() {
    let mut system = System::start();
    let tokens =
        ["sensor", "read", "write", "admin"].map(|role| (role, system.new_token("default", role)));
    assert!(async_nats::connect(&system.nats).await.is_err());
    for (role, token) in &tokens {
        let mut gateway = Gateway::connect(&system, token).await;
        for farm in ["default", "b", "*"] {
            let subject = |below: &str| format!("smartfarm.{farm}.{}", below.replace("NAME", role));
            let is_allowed = |roles: &[&str]| {
                farm == "default" && roles.contains(if *role == "admin" { &"write" } else { role })
            };
            for (below, roles) in SENT.iter().filter(|_| farm != "*") {
                gateway.client.publish(subject(below), READING.into()).await.unwrap();
                assert_eq!(
                    gateway.was_refused().await,
                    !is_allowed(roles),
                    "{role} sends {}",
                    subject(below)
                );
            }
            for (below, roles) in HEARD {
                let _subscription = gateway.client.subscribe(subject(below)).await.unwrap();
                assert_eq!(
                    gateway.was_refused().await,
                    !is_allowed(roles),
                    "{role} hears {}",
                    subject(below)
                );
            }
        }
        for internal in
            ["$JS.API.STREAM.LIST", "$KV.smartfarm-tokens.x", "greenhouse.b.z.readings.d"]
        {
            gateway.client.publish(internal, "".into()).await.unwrap();
            assert!(gateway.was_refused().await, "{role} sends {internal}");
        }
    }

    // JetStream's acknowledgement must not carry a message into another farm.
    let writer = Gateway::connect(&system, &tokens[2].1).await.client;
    let (own, foreign) = ("smartfarm.default.in.readings.y.d", "smartfarm.b.in.readings.z.d");
    writer.publish_with_reply(own, foreign, READING.into()).await.unwrap();
    system.token = Some(tokens[2].1.clone());
    until(async || system.get("zones").await, |list| column(&list["zones"], "id") == ["y", "z"])
        .await;
    system.ingest("guide.md", sample("tomato-climate.md")).await;
    let mut answers = writer.subscribe("smartfarm.default.out.answer.write.2").await.unwrap();
    writer.publish("smartfarm.default.in.question.write.2", NIGHT_QUESTION.into()).await.unwrap();
    let answer: Value =
        serde_json::from_slice(&timeout(PATIENCE, answers.next()).await.unwrap().unwrap().payload)
            .unwrap();
    assert_holds(&answer["answer"], "16 and 18");
    system.token = Some(system.new_token("b", "read"));
    assert_eq!(column(&system.get("/v1/farms/b/zones").await["zones"], "id"), [""; 0]);

    let mut sensor = Gateway::connect(&system, &tokens[0].1).await;
    assert!(system.cli(&["token", "revoke", token_id(&tokens[0].1)]).status.success());
    while !timeout(PATIENCE, sensor.complaints.recv())
        .await
        .unwrap()
        .unwrap()
        .contains("authorization")
    {}

    let password = std::fs::read_to_string(system.data_dir().join("bus-password")).unwrap();
    let url = system.nats.replace("://", &format!("://smartfarm:{password}@"));
    let worker = Process::spawn(smartfarm().env("NATS_URL", url).args(["worker", "measure"]));
    let output = until(async || worker.output(), |output| output.contains("running")).await;
    assert!(!output.contains(&password));
}

mod needs_mosquitto {
    use super::*;

    #[tokio::test(flavor = "multi_thread")]
    #[ignore = "needs Mosquitto's clients"]
    async fn every_topic_refuses_no_token_another_farms_and_too_weak_a_role() {
        let mut system = System::start();
        system.ingest("guide.md", sample("tomato-climate.md")).await;
        let [sensor, read] = ["sensor", "read"].map(|role| system.new_token("default", role));
        let (foreign, port) = (system.new_token("b", "write"), system.endpoint("mqtt"));
        let run = |program: &str, token: &str, arguments: &[&str]| {
            let mut command = Command::new(program);
            command.args([
                "-V",
                "311",
                "-h",
                "127.0.0.1",
                "-p",
                port.rsplit(':').next().unwrap(),
                "-q",
                "1",
            ]);
            if !token.is_empty() {
                command.args(["-u", &format!("{}-mqtt", token_id(token)), "-P", token]);
            }
            let output = command.args(arguments).output().unwrap();
            String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
        };
        assert!(run("mosquitto_pub", "", &["-t", "a", "-m", "a"]).contains("not authorised"));
        for (token, zone) in [(&read, "by-read"), (&foreign, "by-foreign"), (&sensor, "by-sensor")]
        {
            run(
                "mosquitto_pub",
                token,
                &["-t", &format!("greenhouse/default/{zone}/readings/d"), "-m", READING],
            );
        }
        system.token = Some(read.clone());
        let zones =
            until(async || system.get("zones").await["zones"].take(), |zones| zones[0].is_object())
                .await;
        assert_eq!(column(&zones, "id"), ["by-sensor"]);

        for (topic, allowed) in [
            ("greenhouse/default/+/answer/read", Some(&read)),
            ("greenhouse/default/+/advisory", Some(&read)),
            ("greenhouse/default/+/state", Some(&read)),
            ("greenhouse/default/+/answer/+", None),
            ("greenhouse/default/+/readings/+", None),
            ("smartfarm/#", None),
            ("$MQTT/sub/#", None),
            ("#", None),
        ] {
            for token in [&sensor, &read, &foreign] {
                let said = run("mosquitto_sub", token, &["-E", "-q", "2", "-t", topic]);
                assert_eq!(said.contains("denied"), Some(token) != allowed, "{topic}: {said}");
            }
        }
        let topics = ["ask", "answer"].map(|what| format!("greenhouse/default/z/{what}/read"));
        let asked = ["-W", "30", "-t", &topics[0], "-e", &topics[1], "-m", NIGHT_QUESTION];
        // The first token restarted the broker, and no question is kept for a door that is not back yet.
        let said =
            until(async || run("mosquitto_rr", &read, &asked), |said| !said.contains("Timed out"))
                .await;
        assert!(said.contains("16 and 18"), "{said}");
    }
}

//! What holds for every stage. Each test goes through all of them, so a new stage is bound by it too.

use std::collections::BTreeSet;

use futures::StreamExt;
use reqwest::Method;
use rustix::process::Signal;
use serde_json::json;
use smartfarm_schemas::StageName;

use crate::support::{
    Cluster, Collector, NIGHT_QUESTION, NIGHT_SENTENCE, Process, System, assert_holds, long_guide,
    metric, sample, smartfarm, tries, until,
};

/// A subject that this stage reads. `revision` is `SHARD.DOCUMENT.VERSION`.
fn input_subject(stage: StageName, revision: &str) -> String {
    let log = |event: &str| format!("smartfarm.default.log.bulk.{event}.{revision}.9");
    match stage {
        StageName::Bucket => "smartfarm.default.in.bucket".into(),
        StageName::Intake => "smartfarm.default.in.document".into(),
        StageName::Partition => log("submitted"),
        StageName::Embed | StageName::Extract | StageName::Enrich => log("passages"),
        StageName::Index => log("vectors"),
        StageName::Retrieve => "smartfarm.default.in.question.test.1".into(),
        StageName::Generate => "smartfarm.default.work.evidence.test.1".into(),
        StageName::Measure => "smartfarm.default.in.readings.zone.probe".into(),
        StageName::Advise => "smartfarm.default.work.points.other".into(),
        StageName::Notify | StageName::Mqtt => "smartfarm.default.advisory.zone.1.open".into(),
    }
}

/// What S3 sends when its notifications are set up.
const TEST_EVENT: &str = r#"{"Event": "s3:TestEvent"}"#;

const RULE: &str = r#"{"metric": "co2", "above": 2000, "duration_minutes": 0}"#;
const READING: &str = r#"{"co2": 3000}"#;

async fn raises_an_advisory(system: &System) {
    system.call(Method::PUT, "zones/zone/rules/gas", RULE).await;
    system.call(Method::POST, "readings/zone", READING).await;
    system.advisories(|all| all.len() == 1).await;
}

async fn does_the_main_job(system: &System, name: &str) {
    raises_an_advisory(system).await;
    system.call(Method::POST, "bucket-events", TEST_EVENT).await;
    system.ingest(name, sample("tomato-climate.md")).await;
    assert_holds(&system.ask(NIGHT_QUESTION).await["answer"], NIGHT_SENTENCE);
}

#[tokio::test(flavor = "multi_thread")]
async fn every_stage_buries_a_malformed_message_counts_it_and_goes_on() {
    let system = System::start();
    let jetstream = system.jetstream().await;
    for stage in StageName::ALL {
        let subject = input_subject(stage, &format!("0.{}.1", "0".repeat(32)));
        jetstream.publish(subject.clone(), "{broken".into()).await.unwrap().await.unwrap();
        let is_its_letter = |letter: &serde_json::Value| {
            letter["stage"] == stage.as_str()
                && letter["subject"] == subject
                && letter["cause"] != ""
        };
        until(
            async || system.get("dead-letters").await,
            |page| page["dead_letters"].as_array().unwrap().iter().any(is_its_letter),
        )
        .await;
        until(async || system.tries(stage, "dead").await, |dead| *dead > 0).await;
    }
    let letters = system.subjects_holding("{broken").await;
    assert!(
        letters.iter().filter(|subject| subject.contains(".dead.")).count() >= StageName::ALL.len(),
        "a letter keeps its body"
    );

    does_the_main_job(&system, "guide.md").await;
    system.idle().await;
    for stage in StageName::ALL {
        assert!(system.tries(stage, "done").await > 0, "{stage}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn every_stage_gives_the_same_result_twice_and_in_reverse() {
    let mut system = System::start();
    let client = async_nats::connect(&system.nats).await.unwrap();
    let mut traffic = client.subscribe("smartfarm.default.>").await.unwrap();
    client.flush().await.unwrap();
    system.call(Method::POST, "bucket-events", TEST_EVENT).await;
    raises_an_advisory(&system).await;
    let status = system.ingest("guide.md", long_guide("fennel", 30) + NIGHT_SENTENCE).await;
    let answer = system.ask(NIGHT_QUESTION).await;
    system.idle().await;
    let graph = async || {
        system.count_in_graph("MATCH (node) OPTIONAL MATCH (node)-[edge]->() RETURN count(node) * 10000 + count(edge)").await
    };
    let (graph_before, mut done_before) = (graph().await, Vec::new());
    for stage in StageName::ALL {
        done_before.push(system.tries(stage, "done").await);
    }

    traffic.drain().await.unwrap();
    let inputs: Vec<_> = traffic
        .filter(|message| std::future::ready(!message.subject.contains(".out.")))
        .collect()
        .await;
    let mut answers = client.subscribe("smartfarm.default.out.answer.>").await.unwrap();
    let jetstream = system.jetstream().await;
    for message in inputs.into_iter().rev() {
        // Without its id, JetStream does not drop the repeat for us.
        let mut headers = async_nats::HeaderMap::new();
        for (name, values) in message
            .headers
            .iter()
            .flat_map(|headers| headers.iter())
            .filter(|(name, _)| !name.to_string().starts_with("Nats-"))
        {
            headers.insert(name.clone(), values[0].clone());
        }
        jetstream
            .publish_with_headers(message.subject, headers, message.payload)
            .await
            .unwrap()
            .await
            .unwrap();
    }
    assert_eq!(system.idle().await["dead_letters"], 0);
    for (stage, before) in StageName::ALL.into_iter().zip(done_before) {
        assert!(system.tries(stage, "done").await > before, "{stage} saw no repeat");
    }
    for _ in ["the repeated evidence", "the repeated question"] {
        assert_eq!(
            serde_json::from_slice::<serde_json::Value>(&answers.next().await.unwrap().payload)
                .unwrap(),
            answer
        );
    }
    assert_eq!((system.document("guide.md").await, graph().await), (status.clone(), graph_before));
    assert_eq!(json!(system.stop_and_count_points().await), status["passages"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn every_stage_carries_the_trace_on_and_exports_its_span() {
    let collector = Collector::start().await;
    let mut system = System::start_with(&["--otlp-endpoint", &collector.url]);
    let client = async_nats::connect(&system.nats).await.unwrap();
    let mut traffic = client.subscribe("smartfarm.default.>").await.unwrap();
    client.flush().await.unwrap();

    let trace_id = "one trace for it";
    let parent = format!("00-{}-00f067aa0ba902b7-01", hex::encode(trace_id));
    let send = async |method, route, body: Vec<u8>| {
        system
            .request(method, route)
            .header("traceparent", &parent)
            .body(body)
            .send()
            .await
            .unwrap()
    };
    send(Method::POST, "bucket-events", TEST_EVENT.into()).await;
    send(Method::PUT, "zones/zone/rules/gas", RULE.into()).await;
    system.idle().await;
    send(Method::POST, "readings/zone", READING.into()).await;
    send(Method::PUT, "documents/guide.md", sample("tomato-climate.md")).await;
    system.settled("guide.md").await;
    send(Method::POST, "ask", json!({"question": NIGHT_QUESTION}).to_string().into()).await;
    system.idle().await;

    traffic.drain().await.unwrap();
    let mut kinds = BTreeSet::new();
    while let Some(message) = traffic.next().await {
        let carried = message
            .headers
            .as_ref()
            .and_then(|headers| headers.get("traceparent"))
            .map(ToString::to_string)
            .unwrap_or_default();
        assert!(
            carried.contains(&hex::encode(trace_id)) && carried != parent,
            "{}: {carried}",
            message.subject
        );
        kinds.insert(
            message
                .subject
                .split('.')
                .nth(if message.subject.contains(".log.") { 4 } else { 3 })
                .unwrap()
                .to_owned(),
        );
    }
    assert_eq!(
        Vec::from_iter(kinds),
        [
            "advisory",
            "answer",
            "bucket",
            "document",
            "evidence",
            "facts",
            "manifest",
            "passages",
            "points",
            "question",
            "readings",
            "submitted",
            "vectors",
            "zone"
        ]
    );

    assert!(system.process.end(Signal::TERM).success());
    for stage in StageName::ALL {
        assert!(collector.has_span(trace_id, stage.as_str()), "{stage}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn one_trace_follows_a_document_and_a_question_through_separate_processes() {
    let collector = Collector::start().await;
    let cluster = Cluster::start(&["--otlp-endpoint", &collector.url]).await;
    let question = json!({"question": NIGHT_QUESTION}).to_string();
    for (trace_id, method, route, body, stages) in [
        (
            "a traced upload.",
            Method::PUT,
            "documents/guide.md",
            sample("tomato-climate.md"),
            &["intake", "partition", "embed", "extract", "index"][..],
        ),
        ("a traced asking.", Method::POST, "ask", question.into(), &["retrieve", "generate"]),
    ] {
        let parent = format!("00-{}-00f067aa0ba902b7-01", hex::encode(trace_id));
        let request = cluster.door.request(method, route).header("traceparent", parent);
        request.body(body).send().await.unwrap().error_for_status().unwrap();
        let lacking =
            async || Vec::from_iter(stages.iter().filter(|own| !collector.has_span(trace_id, own)));
        until(lacking, Vec::is_empty).await;
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn every_stage_drains_when_told_to_stop_and_loses_nothing() {
    let mut system = System::start();
    system.ingest_partly("beds.md", long_guide("fennel", 150)).await;
    assert!(system.process.end(Signal::TERM).success());
    assert!(!system.data_dir().join("endpoints.json").exists());
    system.restart();
    system.let_ingest_finish().await;
    assert_eq!(system.settled("beds.md").await["passages"], 150);
    assert_eq!(system.idle().await["dead_letters"], 0);
    assert_eq!(system.stop_and_count_points().await, 150);
}

#[tokio::test(flavor = "multi_thread")]
async fn stages_that_hold_no_store_share_the_work_with_another_process() {
    let mut system = System::start();
    let address = format!("127.0.0.1:{}", crate::support::free_port());
    let stages = ["partition", "embed", "extract", "enrich", "generate"];
    let mut worker = Process::spawn(
        smartfarm()
            .env("NATS_URL", &system.nats)
            .args(["worker", "--listen", &address])
            .args(stages),
    );
    until(async || worker.output(), |output| output.contains("running")).await;
    let door = format!("http://{address}");

    let mut passages = 0;
    for round in 0.. {
        let name = format!("guide-{round}.md");
        passages +=
            system.ingest(&name, format!("{NIGHT_SENTENCE} Round {round}.")).await["passages"]
                .as_u64()
                .unwrap();
        assert_holds(&system.ask(NIGHT_QUESTION).await["answer"], NIGHT_SENTENCE);
        let mut idle: Vec<&str> = Vec::new();
        for stage in stages.iter().chain(&["intake"]) {
            idle.extend((metric(&door, &tries(stage, "done")).await == 0.0).then_some(stage));
        }
        if idle.is_empty() {
            break;
        }
        assert!(round < 50, "{idle:?} got no work");
    }
    assert!(worker.end(Signal::TERM).success());
    assert_eq!(system.stop_and_count_points().await, passages);
}

//! A full disk, no network, and a message that kills its process.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use axum::{Json, Router, routing};
use rustix::process::Signal;
use serde_json::{Value, json};

use crate::support::{System, assert_holds, column, until};

/// No real model can be made to end its process, so this one hangs at "poison" and asks us to.
async fn poisonable_embedder(is_deadly: Arc<AtomicBool>, is_poisoned: Arc<AtomicBool>) -> String {
    let embed = async move |Json(request): Json<Value>| {
        if is_deadly.load(Ordering::SeqCst) && request["input"].to_string().contains("poison") {
            is_poisoned.store(true, Ordering::SeqCst);
            std::future::pending::<()>().await;
        }
        let texts = request["input"].as_array().unwrap().iter().enumerate();
        let data = texts.map(
            |(index, text)| json!({"index": index, "embedding": [20, text.to_string().len()]}),
        );
        Json(json!({"data": Vec::from_iter(data)}))
    };
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(
        axum::serve(listener, Router::new().route("/embeddings", routing::post(embed)))
            .into_future(),
    );
    url
}

#[tokio::test(flavor = "multi_thread")]
async fn a_message_that_kills_its_process_ends_as_a_dead_letter_and_can_be_retried() {
    let (is_deadly, is_poisoned) =
        (Arc::new(AtomicBool::new(true)), Arc::new(AtomicBool::new(false)));
    let url = poisonable_embedder(is_deadly.clone(), is_poisoned.clone()).await;
    let mut system = System::start_with(&["--embed-base-url", &url, "--embed-model", "poisonable"]);
    system.put("bad.md", "This is poison.").await;
    let mut kills = 0;
    loop {
        let look = async || {
            (
                is_poisoned.swap(false, Ordering::SeqCst),
                system.document("bad.md").await["state"] == "failed",
            )
        };
        if until(look, |(is_poisoned, has_failed)| *is_poisoned || *has_failed).await.1 {
            break;
        }
        kills += 1;
        assert!(kills < 20, "the message is never set aside");
        system.put(&format!("good-{kills}.md"), format!("Compost, round {kills}.")).await;
        system.process.end(Signal::KILL);
        system.restart();
    }
    // NATS dies with us, and may not yet have saved a first delivery: that try is then not counted.
    assert!(kills >= 5, "it was set aside after {kills} tries");
    assert_eq!(system.idle().await["dead_letters"], 1);
    let states = system.get("documents").await["documents"].take();
    assert_eq!(
        column(&states, "state").iter().filter(|state| **state == "searchable").count(),
        kills
    );

    let sequence = system.get("dead-letters").await["dead_letters"][0]["sequence"].to_string();
    assert_holds(&system.run(&["dead-letters"]), "embed stage stopped on this message 5 times");
    assert_holds(&system.run(&["dead-letters", "show", &sequence]), "This is poison.");
    assert_holds(&system.run(&["doctor"]), "warning  dead letters");
    is_deadly.store(false, Ordering::SeqCst);
    system.run(&["dead-letters", "retry", &sequence]);
    until(async || system.document("bad.md").await, |status| status["state"] == "searchable").await;
    assert_eq!(system.run(&["dead-letters"]), "");
    assert_holds(&system.refusal(&["dead-letters", "discard", &sequence]), "no such");
}

mod needs_root {
    use std::os::unix::fs::MetadataExt;
    use std::process::Command;
    use std::time::{Duration, Instant};

    use reqwest::Method;
    use tempfile::TempDir;
    use walkdir::WalkDir;

    use super::*;
    use crate::support::{
        NIGHT_QUESTION, NIGHT_SENTENCE, PATIENCE, Process, SmallDisk, free_port, installed,
        long_guide, rows, sample, smartfarm,
    };

    #[tokio::test(flavor = "multi_thread")]
    #[ignore = "needs root"]
    async fn a_full_disk_refuses_input_goes_on_answering_and_recovers() {
        let folder = TempDir::new().unwrap();
        let disk = SmallDisk::mount(folder.path(), 600).unwrap();
        let system = System::start_in(folder, &[]);
        system.ingest("guide.md", sample("tomato-climate.md")).await;
        system.put("beds.md", long_guide("fennel", 150)).await;
        until(
            async || system.document("beds.md").await,
            |status| status["progress"].as_f64() > Some(0.0),
        )
        .await;
        disk.fill();
        refuses_input_answers_and_recovers(&system, &disk, 150).await;
    }

    #[tokio::test(flavor = "multi_thread")]
    #[ignore = "needs root"]
    async fn a_disk_that_fills_while_qdrant_writes_to_its_maps_does_not_end_the_process() {
        let folder = TempDir::new().unwrap();
        let disk = SmallDisk::mount(folder.path(), 600).unwrap();
        let system = System::start_in(folder, &[]);
        system.ingest("guide.md", sample("tomato-climate.md")).await;
        system.idle().await;
        let mut files = WalkDir::new(system.data_dir().join("views/qdrant")).into_iter().flatten();
        let vectors = files.find(|file| file.file_name() == "chunk_0.mmap").unwrap();
        let blocks = || vectors.path().metadata().unwrap().blocks();
        let (before, started) = (blocks(), Instant::now());
        system.put("beds.md", long_guide("fennel", 500)).await;
        while blocks() == before {
            assert!(started.elapsed() < PATIENCE, "nothing is written");
            std::thread::sleep(Duration::from_micros(200));
        }
        system.process.signal(Signal::STOP);
        disk.fill();
        system.process.signal(Signal::CONT);
        refuses_input_answers_and_recovers(&system, &disk, 500).await;
    }

    #[tokio::test(flavor = "multi_thread")]
    #[ignore = "needs root"]
    async fn a_stream_that_failed_to_write_takes_readings_again_once_there_is_room() {
        let folder = TempDir::new().unwrap();
        let disk = SmallDisk::mount(folder.path(), 600).unwrap();
        let system = System::start_in(folder, &[]);
        let mut jetstream = system.jetstream().await;
        jetstream.set_timeout(Duration::from_secs(2));
        disk.fill();
        let body = format!("{{\"co2\": 400}}{}", " ".repeat(100_000));
        let sent = jetstream.publish("smartfarm.default.in.readings.a.probe", body.into()).await;
        assert!(sent.unwrap().await.is_err());
        disk.free();
        let send = async || system.call(Method::POST, "readings/a", r#"{"temperature": -3}"#).await;
        until(send, |(status, _)| *status == 202).await;
        system.advisories(|all| all.iter().any(|one| one["rule"] == "guard-frost")).await;
    }

    #[tokio::test(flavor = "multi_thread")]
    #[ignore = "needs root"]
    async fn it_starts_on_a_disk_that_is_nearly_full() {
        let folder = TempDir::new().unwrap();
        let disk = SmallDisk::mount(folder.path(), 600).unwrap();
        let mut system = System::start_in(folder, &[]);
        system.ingest("guide.md", sample("tomato-climate.md")).await;
        disk.fill_but_for(150);
        system.restart_with(&[]);
        system.ingest("beds.md", long_guide("fennel", 3)).await;
        disk.fill_but_for(20);
        system.restart_with(&[]);
        refuses_input_answers_and_recovers(&system, &disk, 3).await;
    }

    #[tokio::test(flavor = "multi_thread")]
    #[ignore = "needs root"]
    async fn a_worker_that_starts_while_the_disk_of_nats_is_full_waits_for_room() {
        let (folder, port) = (TempDir::new().unwrap(), free_port().to_string());
        let disk = SmallDisk::mount(folder.path(), 1024).unwrap();
        let mut nats = Command::new(installed("nats_server"));
        nats.args(["--jetstream", "--addr", "127.0.0.1", "--port", &port, "--store_dir"]);
        let _nats = Process::spawn(nats.arg(folder.path()));
        let mut command = smartfarm();
        command.args(["worker", "measure"]).env("NATS_URL", format!("nats://127.0.0.1:{port}"));
        let says = async |worker: &Process, words: &str| {
            until(async || worker.output(), |output| output.contains(words)).await;
        };
        says(&Process::spawn(&mut command), "running").await;

        disk.fill();
        let worker = Process::spawn(&mut command);
        says(&worker, "the disk is full").await;
        disk.free();
        says(&worker, "running").await;
    }

    async fn refuses_input_answers_and_recovers(system: &System, disk: &SmallDisk, beds: u64) {
        let reading = rows("air_temperature", &[20.0], 0).to_string();
        for (method, route) in [(Method::PUT, "documents/late.md"), (Method::POST, "readings/a")] {
            let (status, problem) = system.call(method, route, reading.clone()).await;
            assert_eq!(status, 507, "{problem}");
            assert_holds(&problem["detail"], "the disk is full");
        }
        let ask = async || {
            system.call(Method::POST, "ask", json!({"question": NIGHT_QUESTION}).to_string()).await
        };
        until(ask, |(_, reply)| reply.to_string().contains(NIGHT_SENTENCE)).await;
        assert_holds(&system.refusal(&["doctor"]), "the disk is full");

        disk.free();
        until(
            async || system.call(Method::PUT, "documents/late.md", "Late.").await,
            |(status, _)| *status == 202,
        )
        .await;
        system.send_readings("a", reading).await;
        assert_eq!(system.settled("beds.md").await["passages"], beds);
        assert_eq!(system.settled("late.md").await["state"], "searchable");
        assert_eq!(system.idle().await["dead_letters"], 0);
        until(async || system.cli(&["doctor"]), |output| output.status.success()).await;
    }

    #[test]
    #[ignore = "needs root"]
    fn the_main_job_needs_no_network_but_loopback() {
        let (folder, _) = (TempDir::new().unwrap(), installed("nats_server"));
        let job = r#"
            ip link set lo up
            test "$(ip -brief link show up | wc -l)" = 1
            "$0" up --models small --data-dir "$1" >&2 &
            trap 'kill $!; wait' EXIT
            until test -e "$1/endpoints.json"; do kill -0 $!; sleep 0.1; done
            "$0" ingest --wait ../libs/host/samples/tomato-climate.md >&2
            "$0" ask "$2"
        "#;
        let (mut command, binary) = (Command::new("unshare"), smartfarm());
        for (name, _) in binary.get_envs() {
            command.env_remove(name);
        }
        // The owner's key is kept by address, and this one may be in use outside the namespace.
        command
            .env("SMARTFARM_LISTEN", "127.0.0.1:18420")
            .env("SMARTFARM_URL", "http://127.0.0.1:18420");
        command
            .args(["--net", "sh", "-ec", job])
            .arg(binary.get_program())
            .arg(folder.path())
            .arg(NIGHT_QUESTION);
        let output = command.output().unwrap();
        assert!(String::from_utf8_lossy(&output.stdout).contains(NIGHT_SENTENCE), "{output:?}");
    }
}

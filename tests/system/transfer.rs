//! From a server to an edge box, by file and by link, and into a backup and out again.

use std::fs;
use std::path::Path;
use std::time::Duration;

use rustix::process::Signal;
use serde_json::json;
use tempfile::TempDir;

use crate::support::{
    NIGHT_QUESTION, NIGHT_SENTENCE, System, assert_holds, column, free_port, long_guide, sample,
    smartfarm, until,
};

async fn stock(system: &System) {
    system.run(&["glossary", "add", "disease", "zorbo", "조르보"]);
    system.ingest("guide.md", sample("tomato-climate.md")).await;
    system.ingest("밭 일지.md", "Zorbo spoils compost in May.").await;
    system.ingest("beds.md", long_guide("fennel", 40)).await;
    system.idle().await;
}

async fn change(system: &System) {
    system.delete("밭 일지.md").await;
    system.put("beds.md", long_guide("dill", 5)).await;
    system.put("new.md", "Fresh compost.").await;
    system.idle().await;
}

async fn comes_to_agree(edge: &System, server: &System) {
    let wanted = server.knowledge().await;
    until(async || edge.knowledge().await, |held| *held == wanted).await;
}

fn path(folder: &TempDir, name: &str) -> String {
    folder.path().join(name).to_str().unwrap().into()
}

#[tokio::test(flavor = "multi_thread")]
async fn exports_carry_a_farm_and_its_changes_to_a_box_that_embeds_nothing() {
    let (server, edge, folder) = (System::start(), System::start(), TempDir::new().unwrap());
    let [whole, changes, later, broken] =
        ["1.tar", "2.tar", "3.tar", "x.tar"].map(|name| path(&folder, name));
    stock(&server).await;
    server.run(&["export", &whole]);
    let first = server.knowledge().await;
    change(&server).await;
    server.run(&["export", &changes, "--since", &whole]);
    server.run(&["export", &later, "--since", &changes]);
    let size = |file| fs::metadata(file).unwrap().len();
    assert!(size(&later) < size(&changes) && size(&changes) < size(&whole));

    assert_holds(&edge.refusal(&["import", &changes]), "import that one first");
    let mut bytes = fs::read(&whole).unwrap();
    fs::write(&broken, &bytes[..bytes.len() / 2]).unwrap();
    assert_holds(&edge.refusal(&["import", &broken]), "cut short");
    bytes[600] ^= 1;
    let (status, problem) = edge.call(reqwest::Method::POST, "import", bytes).await;
    assert_eq!(status, 400);
    assert_holds(&problem["detail"], "checksum");

    let mut vectors = async_nats::connect(&edge.nats)
        .await
        .unwrap()
        .subscribe("smartfarm.default.log.*.vectors.>")
        .await
        .unwrap();
    assert_holds(
        &edge.run(&["import", &whole, "--wait"]),
        "new or changed 3, deleted 0, glossary edits 1",
    );
    assert_eq!(edge.knowledge().await, first);
    assert_holds(&edge.ask(NIGHT_QUESTION).await["answer"], NIGHT_SENTENCE);
    // A batch that the edge embedded itself would be logged twice.
    edge.idle().await;
    vectors.drain().await.unwrap();
    let logged: Vec<_> = futures::StreamExt::collect(futures::StreamExt::map(vectors, |own| {
        own.subject.to_string()
    }))
    .await;
    assert_eq!(std::collections::HashSet::<&String>::from_iter(&logged).len(), logged.len());
    assert!(logged.len() >= 3);
    assert_holds(&edge.run(&["import", &whole]), "new or changed 0, deleted 0, glossary edits 0");

    edge.ingest("own.md", "The edge's own note.").await;
    assert_holds(&edge.run(&["import", &changes, "--wait"]), "new or changed 2, deleted 1");
    assert_holds(&edge.refusal(&["import", &whole]), "a later export");
    assert_eq!(edge.document("own.md").await["state"], "searchable");
    edge.delete("own.md").await;
    comes_to_agree(&edge, &server).await;
    edge.idle().await;
    assert_eq!(edge.subjects_holding("Zorbo spoils").await, [] as [&str; 0]);

    let stranger = System::start_with(&["--embed-passage-prefix", "passage: "]);
    assert_holds(&stranger.refusal(&["import", &whole]), "the embedder here is");
}

#[tokio::test(flavor = "multi_thread")]
async fn an_edge_box_follows_its_server_and_catches_up_after_being_away() {
    let leaf = format!("127.0.0.1:{}", free_port());
    let mut server = System::start_with(&["--feed", "default", "--leaf-listen", &leaf]);
    stock(&server).await;
    let token = server.new_token("default", "read");
    server.token = Some(server.new_token("default", "admin"));
    let mut edge = System::start_with(&["--follow", &leaf, "--follow-token", &token]);
    comes_to_agree(&edge, &server).await;
    assert_holds(&edge.run(&["doctor"]), "the server answers");

    assert!(edge.process.end(Signal::TERM).success());
    change(&server).await;
    edge.restart();
    comes_to_agree(&edge, &server).await;

    assert!(server.process.end(Signal::TERM).success());
    assert_holds(&edge.ask(NIGHT_QUESTION).await["answer"], NIGHT_SENTENCE);
    assert_holds(&edge.run(&["doctor"]), "the server cannot be reached");
}

fn on_folder(command: &str, file: &str, folder: &Path) -> std::process::Output {
    smartfarm().args([command, file, "--data-dir"]).arg(folder).output().unwrap()
}

#[tokio::test(flavor = "multi_thread")]
async fn a_backup_works_after_nats_was_killed_and_restores_many_readings() {
    let (mut system, folder) = (System::start(), TempDir::new().unwrap());
    let jetstream = system.jetstream().await;
    assert!(jetstream.client().is_server_compatible(2, 15, 0), "set-up installed an old NATS");
    let mut acks = Vec::new();
    for second in 0..4000 {
        let reading = json!({"time": 1_777_593_600 + second, "temp": 20}).to_string();
        acks.push(
            jetstream.publish("smartfarm.default.in.readings.a.d", reading.into()).await.unwrap(),
        );
        if acks.len() == 100 {
            futures::future::try_join_all(acks.drain(..).map(IntoFuture::into_future))
                .await
                .unwrap();
        }
    }
    // The server's index then names a block of the inbox that is gone by the time that it is killed.
    assert!(system.process.end(Signal::TERM).success());
    system.restart();
    stock(&system).await;
    system.process.end(Signal::KILL);
    system.restart();
    assert_eq!(system.get("checkup").await["findings"][0]["health"], "ok");
    let file = path(&folder, "farm.tar");
    let output = on_folder("backup", &file, &system.data_dir());
    assert!(output.status.success(), "{output:?}");
    let restored =
        System::start_after(|folder| assert!(on_folder("restore", &file, folder).status.success()));
    restored.idle().await;
    assert_eq!(restored.temperatures().await.last().unwrap(), "[4000,20.0,20.0,20.0]");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_backup_outlasts_a_burst_of_uploads() {
    let (system, folder) = (System::start(), TempDir::new().unwrap());
    system.ingest("guide.md", sample("tomato-climate.md")).await;
    let (file, data) = (path(&folder, "farm.tar"), system.data_dir());
    let backup = std::thread::spawn(move || (on_folder("backup", &file, &data), file));
    for day in 0..100 {
        system.put("diary.md", format!("The compost was turned on day {day}.")).await;
        tokio::time::sleep(Duration::from_millis(30)).await;
    }
    let (output, file) = backup.join().unwrap();
    assert!(output.status.success(), "{output:?}");
    let restored =
        System::start_after(|folder| assert!(on_folder("restore", &file, folder).status.success()));
    restored.idle().await;
    assert_holds(&restored.ask(NIGHT_QUESTION).await["answer"], NIGHT_SENTENCE);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_backup_of_a_running_or_a_stopped_system_restores_all_of_it() {
    let (mut system, folder) = (System::start(), TempDir::new().unwrap());
    stock(&system).await;
    system.set("zones/a", json!({"crop": "tomato"})).await;
    system.send_readings("a", "time,temp\n2026-05-01T00:00:00Z,19\n").await;
    system.token = Some(system.new_token("default", "admin"));
    let held = (system.knowledge().await, system.temperatures().await);

    let files = ["running.tar", "stopped.tar"].map(|name| path(&folder, name));
    let back_up = |file, system: &System| {
        let output = on_folder("backup", file, &system.data_dir());
        assert!(output.status.success(), "{output:?}");
    };
    back_up(&files[0], &system);
    assert!(system.process.end(Signal::TERM).success());
    back_up(&files[1], &system);
    let refused = on_folder("restore", &files[0], &system.data_dir());
    assert_holds(&json!(String::from_utf8_lossy(&refused.stderr)), "would overwrite");

    for file in &files {
        let mut restored = System::start_after(|folder| {
            let output = on_folder("restore", file, folder);
            assert!(output.status.success(), "{output:?}");
        });
        assert_eq!(restored.call(reqwest::Method::GET, "status", "").await.0, 401);
        restored.token = system.token.clone();
        restored.idle().await;
        assert_eq!((restored.knowledge().await, restored.temperatures().await), held);
        assert_holds(&json!(restored.get("zones/a").await.to_string()), "tomato");
        assert_eq!(restored.tries("embed", "done").await, 0);
        restored.ingest("beds.md", "No more fennel.").await;
        restored.idle().await;
        assert_eq!(
            column(&restored.hits("fennel").await, "document")
                .iter()
                .filter(|own| **own == "beds.md")
                .count(),
            1
        );
    }
}

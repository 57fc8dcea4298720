//! `smartfarm up` when things die.

use std::fs;

use reqwest::Method;
use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;

use crate::support::{
    NIGHT_QUESTION, NIGHT_SENTENCE, System, assert_holds, column, long_guide, sample, until,
};

const CHILDREN: [&str; 2] = ["nats-server", "falkordb.sock"];

fn is_running(process: Pid) -> bool {
    // Where nothing reaps orphans, a dead process stays listed as a zombie.
    fs::read_to_string(format!("/proc/{}/stat", process.as_raw_nonzero()))
        .is_ok_and(|stat| !stat.contains(") Z"))
}

async fn holds_each_passage_once(system: &mut System, name: &str, passages: usize) {
    assert_eq!(system.settled(name).await["passages"], passages);
    assert_eq!(system.idle().await["dead_letters"], 0);
    for channel in ["dense", "sparse"] {
        let reply = system
            .post("search", json!({"query": "compost", "k": 200, "channels": [channel]}))
            .await;
        let mut texts = column(&reply["hits"], "text");
        assert_eq!(texts.len(), passages, "{channel}");
        texts.sort_unstable();
        texts.dedup();
        assert_eq!(texts.len(), passages, "{channel}");
    }
    // The graph channel does not follow an entity that so many passages mention.
    for counted in ["(chunk:Chunk)", "(chunk:Chunk)-[:MENTIONS]->(:Entity {id: 'compost'})"] {
        let cypher = format!("MATCH {counted} RETURN count(chunk)");
        assert_eq!(system.count_in_graph(&cypher).await, passages as i64, "{counted}");
    }
    assert_eq!(system.stop_and_count_points().await, passages as u64);
}

async fn kill_and_restart(system: &mut System) {
    let children = CHILDREN.map(|name| system.process.child(name).unwrap());
    system.process.end(Signal::KILL);
    until(async || children.map(is_running), |running| *running == [false; 2]).await;
    system.restart();
}

#[tokio::test(flavor = "multi_thread")]
async fn after_kill_9_in_an_ingest_no_child_is_left_and_each_passage_is_indexed_once() {
    let mut system = System::start();
    let progress = system.ingest_partly("beds.md", long_guide("fennel", 190)).await;
    kill_and_restart(&mut system).await;
    assert_eq!(system.document("beds.md").await["state"], "processing");
    system.let_ingest_finish().await;
    until(
        async || system.document("beds.md").await,
        |status| status["progress"].as_f64() > Some(progress),
    )
    .await;
    kill_and_restart(&mut system).await;
    holds_each_passage_once(&mut system, "beds.md", 190).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn the_graphs_indexes_are_in_its_snapshot_so_that_a_start_need_not_scan() {
    let system = System::start();
    system.ingest("note.md", "Nights should be mild.").await;
    let snapshots = async || {
        let folder = fs::read_dir(system.data_dir().join("views/falkordb/appendonlydir")).unwrap();
        let files = folder.flatten().map(|entry| entry.path());
        let snapshots = files.filter(|file| file.extension().is_some_and(|end| end == "rdb"));
        snapshots.filter_map(|file| fs::read(file).ok()).collect::<Vec<_>>().concat()
    };
    until(snapshots, |bytes| String::from_utf8_lossy(bytes).contains("smartfarm-default")).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_child_that_dies_is_restarted_and_the_ingest_goes_on() {
    let mut system = System::start();
    system.ingest_partly("beds.md", long_guide("fennel", 190)).await;
    for name in CHILDREN {
        let child = system.process.child(name).unwrap();
        kill_process(child, Signal::KILL).unwrap();
        until(async || system.process.child(name), |now| now.is_some_and(|now| now != child)).await;
    }
    until(async || system.call(Method::GET, "/readyz", "").await.0, |status| *status == 200).await;
    system.let_ingest_finish().await;
    holds_each_passage_once(&mut system, "beds.md", 190).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn with_the_graph_away_the_answer_comes_and_says_so() {
    let system = System::start();
    system.ingest("guide.md", sample("tomato-climate.md")).await;
    let falkordb = system.process.child(CHILDREN[1]).unwrap();
    kill_process(falkordb, Signal::STOP).unwrap();
    let reply = system.ask(NIGHT_QUESTION).await;
    assert_holds(&reply["answer"], NIGHT_SENTENCE);
    assert_eq!(reply["degraded"], json!(["graph"]));
    assert_eq!(system.call(Method::GET, "/readyz", "").await.0, 503);
    kill_process(falkordb, Signal::CONT).unwrap();
    assert_eq!(system.ask(NIGHT_QUESTION).await["degraded"], json!([]));
}

#[tokio::test(flavor = "multi_thread")]
async fn lost_or_damaged_views_are_rebuilt_from_the_log_before_the_door_opens() {
    let mut system = System::start();
    system.ingest("gone.md", "Old compost.").await;
    system.delete("gone.md").await;
    system.ingest("beds.md", long_guide("fennel", 30)).await;
    let views = system.data_dir().join("views");
    let lose = || fs::remove_dir_all(&views).unwrap();
    let damage = || {
        let shard = fs::read_dir(views.join("qdrant")).unwrap().next().unwrap().unwrap().path();
        fs::write(shard.join("edge_config.json"), "garbage").unwrap();
    };
    let lose_graph = || fs::remove_dir_all(views.join("falkordb")).unwrap();
    let lose_shard = || fs::remove_dir_all(views.join("qdrant")).unwrap();
    let damage_graph = || {
        for file in walkdir::WalkDir::new(views.join("falkordb")).into_iter().flatten() {
            fs::write(file.path(), "garbage").ok();
        }
    };
    system.process.end(Signal::TERM);
    for harm in [&lose as &dyn Fn(), &damage, &lose_graph, &lose_shard, &damage_graph] {
        harm();
        system.restart();
        assert_eq!(column(&system.hits("compost").await, "text").len(), 30);
        assert_eq!(system.tries("embed", "done").await, 0, "a rebuild embeds nothing");
        holds_each_passage_once(&mut system, "beds.md", 30).await;
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_start_waits_for_the_lock_of_what_was_killed_and_nats_holds_that_lock_too() {
    let mut system = System::start();
    let (lock, nats) = (system.data_dir().join("lock"), system.process.child(CHILDREN[0]).unwrap());
    assert_eq!(fs::read_link(format!("/proc/{}/fd/0", nats.as_raw_nonzero())).unwrap(), lock);
    system.process.end(Signal::KILL);
    // As a process does that the disk keeps from dying.
    let dying = fs::File::open(lock).unwrap();
    dying.lock().unwrap();
    std::thread::spawn(move || {
        std::thread::sleep(std::time::Duration::from_secs(2));
        drop(dying);
    });
    system.restart();
    assert_eq!(system.call(Method::GET, "/readyz", "").await.0, 200);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_folder_is_refused_while_in_use_and_to_another_embedder() {
    let mut system = System::start_with(&["--mqtt-listen", "127.0.0.1:0"]);
    let refusal = |system: &System, flags: &[&str]| {
        let output = system.up_command().args(flags).output().unwrap();
        assert!(!output.status.success());
        json!(String::from_utf8_lossy(&output.stderr))
    };
    assert_holds(&refusal(&system, &[]), "already in use");
    let endpoints: serde_json::Value =
        serde_json::from_slice(&fs::read(system.data_dir().join("endpoints.json")).unwrap())
            .unwrap();
    tokio::net::TcpStream::connect(
        endpoints["mqtt"].as_str().unwrap().trim_start_matches("mqtt://"),
    )
    .await
    .unwrap();
    system.ingest("guide.md", NIGHT_SENTENCE).await;

    system.process.end(Signal::TERM);
    assert_holds(
        &refusal(&system, &["--embed-passage-prefix", "passage: "]),
        "the stored vectors come from",
    );
    system.restart();
    assert_holds(&system.ask(NIGHT_QUESTION).await["answer"], NIGHT_SENTENCE);
}

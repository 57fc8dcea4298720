//! A document's life: submitted, submitted again, replaced and deleted.

use reqwest::Method;
use serde_json::json;

use crate::support::{System, assert_holds, column, fixture, long_guide, until};

#[tokio::test(flavor = "multi_thread")]
async fn the_same_bytes_do_nothing_and_new_bytes_replace_the_old() {
    let mut system = System::start();
    let (name, old, new) = (
        "온실/2동 안내 100%.md",
        "Vent the Zephyr house at 24 °C.",
        "Vent the Boreas house at 27 °C.",
    );
    let first = system.put(name, old).await;
    assert_eq!(
        system.document(name).await["version"],
        first,
        "the state is there from the moment of the 202"
    );
    system.settled(name).await;
    system.idle().await;
    let log = async || {
        system
            .jetstream()
            .await
            .get_stream("SMARTFARM_LOG")
            .await
            .unwrap()
            .cached_info()
            .state
            .last_sequence
    };
    let log_before = log().await;

    assert_eq!(system.put(name, old).await, first);
    system.idle().await;
    assert_eq!(log().await, log_before);

    let second = system.ingest(name, new).await["version"].as_u64().unwrap();
    assert!(second > first);
    assert_eq!(column(&system.hits("vent the house").await, "text"), [new]);

    // Back to the first bytes, with no pause in between.
    system.put(name, "Never seen.").await;
    assert!(system.ingest(name, old).await["version"].as_u64().unwrap() > second);
    assert_eq!(column(&system.hits("vent the house").await, "text"), [old]);
    system.idle().await;
    assert_eq!(system.subjects_holding("Boreas").await, [""; 0]);
    assert_eq!(system.count_in_graph("MATCH (chunk:Chunk) RETURN count(chunk)").await, 1);
    assert_eq!(system.stop_and_count_points().await, 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_search_during_a_replacement_sees_one_whole_version() {
    let system = System::start();
    system.ingest("beds.md", long_guide("kohlrabi", 60)).await;
    system.put("beds.md", long_guide("fennel", 60)).await;
    loop {
        let is_last_look = system.document("beds.md").await["state"] == "searchable";
        let hits = system.hits("compost").await;
        let count = |word| column(&hits, "text").iter().filter(|text| text.contains(word)).count();
        let seen = (count("kohlrabi"), count("fennel"));
        assert!(seen == (0, 60) || (seen == (60, 0) && !is_last_look), "{seen:?}");
        if is_last_look {
            break;
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_deletion_leaves_nothing_even_in_the_middle_of_an_ingest() {
    let mut system = System::start();
    system.ingest("kept.md", "Spread compost in spring.").await;
    let nodes = async || system.count_in_graph("MATCH (node) RETURN count(node)").await;
    let nodes_before = nodes().await;

    system
        .ingest("whole.md", "# Quokka\n\nThe Quokka Cultivar resists aphids and likes compost.")
        .await;
    system.put("failed.pdf", "Quokka, but no PDF").await;
    system.settled("failed.pdf").await;
    // Large enough to go through the upload bucket.
    system.ingest_partly("busy.md", long_guide("Quokka", 200) + &"\n".repeat(600_000)).await;
    assert!(nodes().await > nodes_before && !system.subjects_holding("Quokka").await.is_empty());

    for name in ["busy.md", "whole.md", "failed.pdf"] {
        system.delete(name).await;
        assert_eq!(system.document(name).await["status"], 404);
    }
    system.let_ingest_finish().await;
    assert_eq!(column(&system.hits("Quokka compost").await, "document"), ["kept.md"]);
    until(async || system.subjects_holding("Quokka").await, Vec::is_empty).await;
    assert_eq!(system.idle().await["dead_letters"], 0);
    assert_eq!(system.subjects_holding("Quokka").await, [""; 0]);
    assert_eq!(nodes().await, nodes_before);
    assert_eq!(system.stop_and_count_points().await, 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_failed_replacement_keeps_the_version_that_worked() {
    let system = System::start();
    let good = system.ingest("guide.pdf", fixture("greenhouse-guide.pdf")).await;
    system.put("guide.pdf", fixture("encrypted.pdf")).await;
    let status = system.settled("guide.pdf").await;
    assert_eq!(
        (&status["state"], &status["searchable_version"]),
        (&json!("failed"), &good["version"])
    );
    assert_holds(
        &system.ask("How often should I replace the sticky traps?").await["answer"],
        "every four weeks",
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn farms_are_walled_off_and_lists_come_in_pages() {
    let system = System::start();
    for name in ["c", "a", "b"] {
        system.ingest(name, format!("Note {name} about compost.")).await;
    }
    assert_eq!(
        system.call(Method::PUT, "/v1/farms/other/documents/a", "Their compost is secret.").await.0,
        202
    );
    until(
        async || system.get("/v1/farms/other/documents/a").await,
        |status| status["state"] == "searchable",
    )
    .await;
    assert!(
        column(&system.hits("secret compost").await, "text")
            .iter()
            .all(|text| text.starts_with("Note"))
    );
    let theirs =
        system.post("/v1/farms/other/search", json!({"query": "note about compost"})).await;
    assert_eq!(column(&theirs["hits"], "text"), ["Their compost is secret."]);
    assert_eq!(
        system.post("/v1/farms/unheard-of/search", json!({"query": "compost"})).await,
        json!({"hits": [], "degraded": []})
    );

    let first = system.get("documents?limit=2").await;
    assert_eq!(
        (column(&first["documents"], "name"), &first["next"]),
        (vec!["a", "b"], &json!("b"))
    );
    let second = system.get("documents?limit=2&after=b").await;
    assert_eq!((column(&second["documents"], "name"), &second["next"]), (vec!["c"], &json!(null)));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_file_of_200_mebibytes_is_stored_and_read() {
    let system = System::start();
    // A PDF may hold any bytes between its last object and its last trailer, as one full of pictures does.
    let mut bytes = fixture("greenhouse-guide.pdf");
    let trailer =
        bytes.split_off(bytes.windows(9).rposition(|window| window == b"startxref").unwrap());
    bytes.resize(200 << 20, b' ');
    bytes.extend(trailer);
    let size = bytes.len();
    assert_eq!(system.ingest("large.pdf", bytes).await["size"], size);
    assert_eq!(system.hits("replace the traps").await[0]["page"], 3);
}

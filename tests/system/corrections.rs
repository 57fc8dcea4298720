//! Changes that are taken back, and changes that must not get lost.

use reqwest::Method;
use serde_json::{Value, json};

use crate::support::{System, assert_holds, column, sample, token_id, until};

async fn neighbourhood(system: &System, entity: &str) -> Value {
    system.idle().await;
    system.get(&format!("graph/neighbourhood?entity={entity}")).await
}

#[tokio::test(flavor = "multi_thread")]
async fn a_merge_and_a_removed_edge_are_undone_exactly() {
    let system = System::start();
    system.ingest("guide.md", sample("tomato-climate.md")).await;
    system.ingest("bugs.md", "Release Encarsia against whitefly on strawberry.").await;
    let before = neighbourhood(&system, "tomato").await;
    system.run(&["glossary", "merge", "tomato", "strawberry"]);
    until(async || neighbourhood(&system, "tomato").await, |now| now["edges"] == json!([])).await;
    system.run(&["glossary", "undo"]);
    until(async || neighbourhood(&system, "tomato").await, |now| *now == before).await;
    assert_holds(&system.refusal(&["glossary", "undo"]), "no such edit");

    let is_stated = |edge: &&Value| edge["predicate"] != "MENTIONED_WITH";
    let mould = neighbourhood(&system, "leaf mould").await;
    let wrong = mould["edges"].as_array().unwrap().iter().find(is_stated).unwrap();
    let [subject, predicate, object] =
        ["subject", "predicate", "object"].map(|own| wrong[own].as_str().unwrap());
    system.run(&["glossary", "unlink", subject, predicate, object]);
    assert!(
        !neighbourhood(&system, "leaf mould").await["edges"].as_array().unwrap().contains(wrong)
    );
    system.run(&["glossary", "undo", "1"]);
    assert_eq!(neighbourhood(&system, "leaf mould").await, mould);
    assert_eq!(
        column(&system.get("graph/entities?type=NaturalEnemy").await["entities"], "id"),
        ["encarsia"]
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn nobody_overwrites_another_locks_themselves_out_or_downloads_what_failed() {
    let mut system = System::start();
    system.set("zones/a", json!({"crop": "tomato"})).await;
    let read = system.get("zones/a").await["revision"].take();
    for (crop, status) in [("cucumber", 200), ("melon", 412)] {
        let put = system.request(Method::PUT, "zones/a").header("If-Match", read.as_str().unwrap());
        assert_eq!(put.json(&json!({"crop": crop})).send().await.unwrap().status(), status);
    }
    assert_eq!(system.get("zones/a").await["crop"], "cucumber");

    system.ingest("guide.md", "Vent at noon.").await;
    system.put("guide.md", &b"%PDF-1.7 broken"[..]).await;
    assert_eq!(system.settled("guide.md").await["state"], "failed");
    let download = system.request(Method::GET, "originals/guide.md").send().await.unwrap();
    assert_eq!(download.text().await.unwrap(), "Vent at noon.");

    let admin = system.new_token("default", "admin");
    let options =
        async_nats::ConnectOptions::with_user_and_password(token_id(&admin).into(), admin.clone());
    let client = options.connect(&system.nats).await.unwrap();
    let server = client.server_info().server_id;
    let sensor = system.new_token("default", "sensor");
    let options =
        async_nats::ConnectOptions::with_user_and_password(token_id(&sensor).into(), sensor);
    let gateway = options.connect(&system.nats).await.unwrap();
    assert_eq!(gateway.server_info().server_id, server, "making a token restarts nothing");
    gateway.request("smartfarm.default.in.readings.a.d", r#"{"co2": 400}"#.into()).await.unwrap();

    let route = format!("tokens/{}", token_id(&admin));
    system.token = Some(admin);
    assert_eq!(system.call(Method::DELETE, &route, "").await.0, 409);
    assert_eq!(system.call(Method::DELETE, &format!("{route}?force=true"), "").await.0, 204);
}

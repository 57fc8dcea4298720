//! What a release stored must open in every later one. A fixture is never made again: a new format gets a new one.
//!
//! Those named by a format hold the sample `tomato-climate.md` and the glossary name "zorbo", and all but the
//! export two readings. Those named by a release hold a farm at work, as `keeps_its_meaning` spells out.

use std::fs::{self, File};

use reqwest::Method;
use serde_json::{Value, json};

use crate::support::{
    NIGHT_QUESTION, NIGHT_SENTENCE, System, assert_holds, column, sample, smartfarm,
};

async fn knows_the_guide(system: &System) {
    assert_eq!(system.idle().await["dead_letters"], 0);
    assert_holds(&system.ask(NIGHT_QUESTION).await["answer"], NIGHT_SENTENCE);
    assert_holds(&json!(system.get("edits").await.to_string()), "zorbo");
    let original = system.request(Method::GET, "originals/tomato-climate.md").send().await.unwrap();
    assert!(original.text().await.unwrap().contains(NIGHT_SENTENCE));
    system.run(&["doctor"]);
    system.ingest("again.md", sample("tomato-climate.md")).await;
}

async fn has_the_readings(system: &System) {
    assert_eq!(system.temperatures().await.last().unwrap(), "[2,19.0,20.0,19.5]");
}

fn on_folder(name: &str) -> System {
    System::start_after(|folder| {
        let packed = File::open(format!("fixtures/{name}.tar.gz")).unwrap();
        tar::Archive::new(flate2::read::GzDecoder::new(packed)).unpack(folder).unwrap();
    })
}

fn on_backup(name: &str) -> System {
    System::start_after(|folder| {
        let (mut restore, file) = (smartfarm(), format!("fixtures/{name}.tar.gz"));
        restore.args(["restore", &file, "--data-dir"]).arg(folder);
        assert!(restore.status().unwrap().success());
    })
}

#[tokio::test(flavor = "multi_thread")]
async fn a_data_folder_of_format_2_opens() {
    let system = on_folder("folder-2");
    // It keeps its embedder, and says what a newer one would gain.
    ["paraphrase-multilingual", "--change-embedder"]
        .iter()
        .for_each(|part| assert_holds(&system.run(&["doctor"]), part));
    knows_the_guide(&system).await;
    has_the_readings(&system).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_backup_of_format_1_is_restored() {
    let system = on_backup("backup-1");
    knows_the_guide(&system).await;
    has_the_readings(&system).await;
}

/// The figures are those that the release itself gave.
async fn keeps_its_meaning(mut system: System) {
    assert_eq!(system.call(Method::GET, "zones", "").await.0, 401);
    system.token = Some(fs::read_to_string("fixtures/b2754b8-token.txt").unwrap().trim().into());
    knows_the_guide(&system).await;

    let house = system.get("zones/house-2").await;
    assert_eq!(
        json!([house["crop"], house["timezone"], house["names"], house["held"]]),
        json!(["tomato", "Asia/Seoul", ["2동"], []])
    );
    for _ in ["as it was stored", "as it is read again from the log"] {
        // Both logs say 12:00 and 12:10 with no offset. One is in °F, and the other's zone has no time zone.
        for (zone, start) in [("house-2", "03:00"), ("shed", "12:00")] {
            let day = "from=2026-05-13T00:00:00Z&to=2026-05-14T00:00:00Z";
            let series = system.get(&format!("readings/{zone}/air_temperature?{day}")).await;
            assert_eq!(
                json!([series["count"], series["min"], series["max"]]),
                json!([2, 20.0, 25.0])
            );
            assert_holds(&series["points"][0]["time"], start);
        }
        system.run(&["replay", "--view", "series", "--wait"]);
    }

    // The first was accepted from the manual, and the second edited afterwards.
    let rules = system.get("zones/house-2/rules").await["rules"].take();
    let credits = |id: &str| {
        let rule = rules.as_array().unwrap().iter().find(|own| own["id"] == id).expect(id);
        json!([rule["below"], rule["above"], column(&rule["sources"], "document")])
    };
    assert_eq!(credits("relative_humidity-above-85"), json!([null, 85.0, ["tomato-climate.md"]]));
    assert_eq!(credits("air_temperature-below-13"), json!([9.0, null, []]));

    let of_rule = |all: &[Value], id: &str| {
        Vec::from_iter(all.iter().filter(|one| one["rule"] == id).cloned())
    };
    let before = system.advisories(|_| true).await;
    assert_eq!(column(&json!(of_rule(&before, "stale-air")), "state"), ["cleared"]);
    let open = of_rule(&before, "relative_humidity-above-85");
    assert_eq!(column(&json!(open), "state"), ["open"]);
    system.send_readings("house-2", json!({"relative_humidity": 60, "air_temperature": -3})).await;
    let after = system.advisories(|all| !of_rule(all, "guard-frost").is_empty()).await;
    let over = of_rule(&after, "relative_humidity-above-85");
    assert_eq!(
        json!([over[0]["id"], over[0]["state"], over.len()]),
        json!([open[0]["id"], "cleared", 1])
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn a_data_folder_of_b2754b8_keeps_its_meaning() {
    keeps_its_meaning(on_folder("b2754b8-folder")).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_backup_of_b2754b8_keeps_its_meaning() {
    keeps_its_meaning(on_backup("b2754b8-backup")).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn an_export_of_format_1_is_imported() {
    let system = System::start();
    system.run(&["import", "--wait", "fixtures/export-1.tar.gz"]);
    knows_the_guide(&system).await;
}

//! What a release stored must open in every later one. A fixture is never made again: a new format gets a new one.
//!
//! Each holds the sample `tomato-climate.md` and the glossary name "zorbo". All but the export also hold two readings.

use std::fs::File;

use serde_json::json;

use crate::support::{NIGHT_QUESTION, NIGHT_SENTENCE, System, assert_holds, sample, smartfarm};

async fn knows_the_guide(system: &System) {
    assert_eq!(system.idle().await["dead_letters"], 0);
    assert_holds(&system.ask(NIGHT_QUESTION).await["answer"], NIGHT_SENTENCE);
    assert_holds(&json!(system.get("edits").await.to_string()), "zorbo");
    let original =
        system.request(reqwest::Method::GET, "originals/tomato-climate.md").send().await.unwrap();
    assert!(original.text().await.unwrap().contains(NIGHT_SENTENCE));
    system.run(&["doctor"]);
    system.ingest("again.md", sample("tomato-climate.md")).await;
}

async fn has_the_readings(system: &System) {
    assert_eq!(system.temperatures().await.last().unwrap(), "[2,19.0,20.0,19.5]");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_data_folder_of_format_2_opens() {
    let system = System::start_after(|folder| {
        let packed = File::open("tests/fixtures/folder-2.tar.gz").unwrap();
        tar::Archive::new(flate2::read::GzDecoder::new(packed)).unpack(folder).unwrap();
    });
    knows_the_guide(&system).await;
    has_the_readings(&system).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_backup_of_format_1_is_restored() {
    let system = System::start_after(|folder| {
        let mut restore = smartfarm();
        restore.args(["restore", "tests/fixtures/backup-1.tar.gz", "--data-dir"]).arg(folder);
        assert!(restore.status().unwrap().success());
    });
    knows_the_guide(&system).await;
    has_the_readings(&system).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn an_export_of_format_1_is_imported() {
    let system = System::start();
    system.run(&["import", "--wait", "tests/fixtures/export-1.tar.gz"]);
    knows_the_guide(&system).await;
}

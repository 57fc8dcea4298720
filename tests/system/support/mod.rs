mod cluster;
mod collector;
mod contents;
mod disk;
mod holdings;
mod llama_server;
mod midway;
mod minio;
mod mosquitto;
mod network;
mod post;
mod process;
mod receiver;
mod sensors;
mod system;

use std::fmt::Debug;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

pub use cluster::{Cluster, Service, falkordb};
pub use collector::Collector;
pub use contents::count_in_graph;
pub use disk::SmallDisk;
pub use llama_server::llama_server;
pub use minio::Minio;
pub use mosquitto::{Listener, Mosquitto, MqttClient};
pub use network::Network;
pub use post::{MailServer, Ntfy};
pub use process::{Process, free_port, smartfarm};
pub use receiver::Receiver;
pub use sensors::{minutes_ago, rows};
use serde_json::Value;
pub use system::System;

pub const SMOL_LM: &str = "HuggingFaceTB/SmolLM2-135M-Instruct";
pub const SMOL_VLM: &str = "HuggingFaceTB/SmolVLM-256M-Instruct";
pub const NIGHT_QUESTION: &str = "What night temperature do tomatoes need for fruit set?";
pub const NIGHT_SENTENCE: &str =
    "Keep the night temperature between 16 and 18 °C for good tomato fruit set.";

/// Only there to end a test that hangs. Nothing is timed, and a model at the lowest priority
/// gets little of the processor while another test runs.
pub const PATIENCE: Duration = Duration::from_secs(480);

/// A path that `smartfarm setup` prints.
pub fn installed(part: &str) -> PathBuf {
    static PATHS: LazyLock<Value> = LazyLock::new(|| {
        let output = smartfarm()
            .args([
                "setup",
                "--json",
                "--models",
                "small",
                "--llm-model",
                SMOL_LM,
                "--rerank",
                "cross-encoder",
                "--vision-model",
                SMOL_VLM,
            ])
            .output()
            .unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        serde_json::from_slice(&output.stdout).unwrap()
    });
    PATHS[part].as_str().unwrap().into()
}

pub fn http_client() -> reqwest::Client {
    #[expect(deprecated, reason = "as in the binary")]
    rustls::crypto::ring::default_provider().install_default().ok();
    reqwest::Client::builder().no_proxy().timeout(PATIENCE).build().unwrap()
}

pub async fn metric(door: &str, series: &str) -> f64 {
    let page = http_client().get(format!("{door}/metrics")).send().await.unwrap();
    let (page, series) = (page.text().await.unwrap(), format!("smartfarm_{series} "));
    page.lines().find_map(|line| line.strip_prefix(&series)?.parse().ok()).unwrap_or(0.0)
}

pub fn tries(stage: impl ToString, outcome: &str) -> String {
    format!("messages_total{{outcome=\"{outcome}\",stage=\"{}\"}}", stage.to_string())
}

pub fn token_id(token: &str) -> &str {
    token.split('_').nth(1).unwrap()
}

pub fn sample(name: &str) -> Vec<u8> {
    std::fs::read(format!("../libs/host/samples/{name}")).unwrap()
}

pub fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("../libs/formats/fixtures/{name}")).unwrap()
}

/// A guide of so many short sections, each one passage that names `word` and its own number.
pub fn long_guide(word: &str, sections: usize) -> String {
    (0..sections)
        .map(|bed| format!("## Bed {bed}\n\nThe {word} in bed {bed} likes compost.\n\n"))
        .collect()
}

/// Looks again until `look` succeeds, and fails with what it last saw.
pub async fn eventually<T, E: Debug>(look: impl AsyncFn() -> Result<T, E>) -> T {
    let started = Instant::now();
    loop {
        match look().await {
            Ok(value) => return value,
            Err(seen) => {
                assert!(started.elapsed() < PATIENCE, "gave up waiting; last saw {seen:#?}")
            }
        }
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
}

/// Looks again until `look` gives a value that is `wanted`.
pub async fn until<T: Debug>(look: impl AsyncFn() -> T, wanted: impl Fn(&T) -> bool) -> T {
    eventually(async || {
        let seen = look().await;
        if wanted(&seen) { Ok(seen) } else { Err(seen) }
    })
    .await
}

/// One field of each item of a JSON list.
pub fn column<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    list.as_array()
        .unwrap_or_else(|| panic!("{list} is no list"))
        .iter()
        .map(|item| item[field].as_str().unwrap())
        .collect()
}

#[track_caller]
pub fn assert_holds(value: &Value, part: &str) {
    assert!(value.as_str().is_some_and(|text| text.contains(part)), "{part:?} is not in {value}");
}

//! Set-up against a hub that misbehaves, which the real one will not do on demand.

use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Output;
use std::sync::{Arc, Mutex};

use axum::http::{HeaderMap, StatusCode, Uri};
use serde_json::{Value, json};

use crate::support::{assert_holds, installed, smartfarm};

/// Has no LLM for `edge`, and the same few bytes for every other file. Keeps each request's `Range`.
async fn hub() -> (String, Arc<Mutex<Vec<String>>>) {
    let ranges = Arc::new(Mutex::new(Vec::new()));
    let seen = ranges.clone();
    let serve = async move |uri: Uri, headers: HeaderMap| match headers.get("range") {
        _ if uri.path().starts_with("/ibm-granite/granite-3.3") => (StatusCode::FORBIDDEN, ""),
        Some(range) => {
            seen.lock().unwrap().push(range.to_str().unwrap().to_owned());
            (StatusCode::PARTIAL_CONTENT, "second half")
        }
        None => (StatusCode::OK, "not the model"),
    };
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(axum::serve(listener, axum::Router::new().fallback(serve)).into_future());
    (url, ranges)
}

fn usual_cache() -> std::path::PathBuf {
    installed("embedder").ancestors().nth(3).unwrap().to_owned()
}

/// A cache with the servers and no models.
fn new_cache() -> tempfile::TempDir {
    let cache = tempfile::tempdir().unwrap();
    symlink(usual_cache().join("servers"), cache.path().join("servers")).unwrap();
    cache
}

fn setup(hub: &str, cache: &Path, flags: &[&str]) -> (Output, Value) {
    let output = smartfarm()
        .env("NO_PROXY", "127.0.0.1")
        .args(["setup", "--json", "--hub-url", hub, "--cache-dir"])
        .arg(cache)
        .args(flags)
        .output()
        .unwrap();
    let complaint = json!(String::from_utf8_lossy(&output.stderr));
    (output, complaint)
}

#[tokio::test(flavor = "multi_thread")]
async fn a_download_that_fails_its_checksum_is_refused_each_time() {
    let ((hub, _), cache) = (hub().await, new_cache());
    for _ in 0..2 {
        let (output, complaint) = setup(&hub, cache.path(), &["--models", "small"]);
        assert!(!output.status.success());
        assert_holds(&complaint, "is damaged: its SHA-256 is");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_download_that_broke_off_is_taken_up_again() {
    let ((hub, ranges), cache) = (hub().await, new_cache());
    let unfinished = cache.path().join("models/owner--repo--a.gguf.partial");
    std::fs::create_dir_all(&unfinished).unwrap();
    std::fs::write(unfinished.join("model.gguf.part"), "first half, ").unwrap();
    let (output, _) =
        setup(&hub, cache.path(), &["--models", "small", "--embed-model", "owner/repo/a.gguf"]);
    let paths: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(
        std::fs::read_to_string(paths["embedder"].as_str().unwrap()).unwrap(),
        "first half, second half"
    );
    assert_eq!(*ranges.lock().unwrap(), ["bytes=12-"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn edge_gives_way_to_small_only_if_it_was_not_asked_for() {
    let ((hub, _), cache) = (hub().await, new_cache());
    let small = installed("embedder").parent().unwrap().to_owned();
    std::fs::create_dir(cache.path().join("models")).unwrap();
    symlink(&small, cache.path().join("models").join(small.file_name().unwrap())).unwrap();
    let (output, notes) = setup(&hub, cache.path(), &[]);
    assert!(output.status.success());
    assert_holds(&notes, "using the small profile");
    let (output, complaint) = setup(&hub, cache.path(), &["--models", "edge"]);
    assert!(!output.status.success());
    assert_holds(&complaint, "403");
}

#[test]
fn a_missing_prerequisite_is_named_with_its_command() {
    let cache = tempfile::tempdir().unwrap();
    let servers = cache.path().join("servers");
    std::fs::create_dir_all(servers.join("nats-2.15")).unwrap();
    std::fs::create_dir_all(servers.join("redis-8")).unwrap();
    let output = smartfarm()
        .env("PATH", "/nowhere")
        .env_remove("SMARTFARM_FALKORDB_MODULE")
        .args(["setup", "--models", "small", "--cache-dir"])
        .arg(cache.path())
        .output()
        .unwrap();
    assert_holds(
        &json!(String::from_utf8_lossy(&output.stderr)),
        "npm is not installed (sudo apt-get install npm)",
    );
}

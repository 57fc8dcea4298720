//! The floors of the layout, as `docs/architecture.md` draws them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::process::Command;

use serde_json::Value;

use super::{in_repository, sources};

const MOST_CLI_LINES: usize = 2000;

/// A crate that is on no floor fails the test, so that a new one is given its place.
fn floor(folder: &str) -> u8 {
    match folder.split_once('/').unwrap_or(("", folder)) {
        ("", "schemas") => 0,
        ("", "jetstream") => 1,
        (
            "libs",
            "advice" | "answers" | "facts" | "formats" | "journal" | "language" | "notices"
            | "pictures" | "ranking" | "sensors",
        ) => 1,
        (
            "libs",
            "channels" | "llama" | "models" | "mqtt" | "qdrant-embedded" | "state" | "stores",
        ) => 2,
        ("workers" | "doors", _) => 3,
        ("libs", "client" | "host") => 4,
        ("", "cli" | "eval" | "tests") => 5,
        _ => panic!("{folder} is on no floor"),
    }
}

fn may_know(own: &str, other: &str) -> bool {
    match (own, other) {
        _ if floor(other) > floor(own) => false,
        // Only wiring links what takes minutes to build.
        (_, "libs/llama" | "libs/qdrant-embedded") => own == "libs/host" || floor(own) == 5,
        ("jetstream", _) => other == "schemas",
        (_, "jetstream" | "libs/state") => own == "libs/state" || floor(own) >= 3,
        ("libs/state", _) => floor(other) < 2,
        _ => floor(own) != 3 || floor(other) != 3,
    }
}

/// The crates that may use a library from outside, where that is not all.
fn may_use(own: &str, library: &str) -> bool {
    match library {
        "llama-cpp-2" => own == "libs/llama",
        "qdrant-edge" => own == "libs/qdrant-embedded",
        "tokio" | "reqwest" | "async-nats" => own == "jetstream" || floor(own) >= 2,
        _ => true,
    }
}

/// By folder: our own crates that it depends on, by folder, and then the others, by name. Tests count too.
fn dependencies() -> BTreeMap<String, (BTreeSet<String>, BTreeSet<String>)> {
    let flags = ["metadata", "--format-version", "1", "--no-deps", "--offline"];
    let output = Command::new(env!("CARGO")).args(flags).output().unwrap();
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    let root = metadata["workspace_root"].as_str().unwrap();
    let folder = |path: &Path| path.strip_prefix(root).unwrap().display().to_string();
    let of_package = |package: &Value| {
        let (mut ours, mut others) = (BTreeSet::new(), BTreeSet::new());
        for dependency in package["dependencies"].as_array().unwrap() {
            match dependency["path"].as_str() {
                Some(path) => ours.insert(folder(path.as_ref())),
                None => others.insert(dependency["name"].as_str().unwrap().to_owned()),
            };
        }
        let manifest = Path::new(package["manifest_path"].as_str().unwrap());
        (folder(manifest.parent().unwrap()), (ours, others))
    };
    metadata["packages"].as_array().unwrap().iter().map(of_package).collect()
}

#[test]
fn every_crate_depends_only_on_what_its_floor_allows() {
    let (all, mut faults) = (dependencies(), Vec::new());
    assert!(all["libs/state"].0.contains("jetstream") && all["jetstream"].1.contains("tokio"));
    for (own, (ours, others)) in &all {
        let barred = ours.iter().filter(|other| !may_know(own, other));
        let barred = barred.chain(others.iter().filter(|library| !may_use(own, library)));
        faults.extend(barred.map(|other| format!("{own} depends on {other}")));
    }
    assert_eq!(faults, [""; 0]);
}

#[test]
fn the_floors_bar_what_they_are_for() {
    for (own, other) in [
        ("workers/index", "workers/embed"),
        ("doors/http", "workers/retrieve"),
        ("jetstream", "libs/language"),
        ("libs/answers", "jetstream"),
        ("libs/models", "libs/state"),
        ("workers/embed", "libs/llama"),
        ("libs/client", "eval"),
    ] {
        assert!(!may_know(own, other), "{own} may know {other}");
    }
}

#[test]
fn the_command_line_is_only_arguments() {
    let lines =
        sources(&in_repository("cli/src")).into_iter().map(|(_, text)| text.lines().count());
    assert!((1..MOST_CLI_LINES).contains(&lines.sum()));
}

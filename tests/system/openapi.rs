//! The OpenAPI document, from which the web app's types are generated.

use crate::support::System;

const STORED: &str = "../doors/http/openapi.json";

#[tokio::test(flavor = "multi_thread")]
async fn generated_files_are_current() {
    let served = System::start().get("/openapi.json").await;
    if std::env::var_os("UPDATE_SCHEMAS").is_some() {
        std::fs::write(STORED, format!("{served:#}\n")).unwrap();
    }
    let stored: serde_json::Value =
        serde_json::from_slice(&std::fs::read(STORED).unwrap()).unwrap();
    assert!(stored == served, "doors/http/openapi.json is stale: run `make schemas`");
}

mod needs_schemathesis {
    use std::process::Command;

    use serde_json::json;

    use crate::support::{System, rows, sample};

    const CHECKS: &str = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance";

    #[tokio::test(flavor = "multi_thread")]
    #[ignore = "needs schemathesis"]
    async fn no_generated_request_gets_a_server_error_or_a_reply_that_the_document_lacks() {
        let (system, folder) = (System::start(), tempfile::tempdir().unwrap());
        system.ingest("guide.md", sample("tomato-climate.md")).await;
        system.set("zones/a", json!({"crop": "tomato"})).await;
        system.send_readings("a", rows("relative_humidity", &[90.0; 5], 0)).await;
        let token = system.new_token("default", "admin");
        std::fs::write(
            folder.path().join("schemathesis.toml"),
            "[parameters]\nfarm = \"default\"\n\"path.zone\" = \"a\"\n",
        )
        .unwrap();
        let output = Command::new("schemathesis")
            .current_dir(folder.path())
            .args(["run", &format!("{}/openapi.json", system.http), "--checks", CHECKS])
            .args(["--header", &format!("Authorization: Bearer {token}")])
            // Each token that is made restarts NATS, and revoking ours would end the run.
            .args(["--exclude-path-regex", "/tokens", "--exclude-name", "DELETE /v1/farms/{farm}/zones/{zone}"])
            // With these, the system would call whatever address was made up.
            .args(["--exclude-name-regex", "^PUT .*/(recipients|alerting)"])
            .args("--phases fuzzing --max-examples 15 --seed 1 --suppress-health-check all --request-timeout 240 --no-color".split(' '))
            .output()
            .unwrap();
        let report = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(output.status.success() && report.contains("passed"), "{report}");
    }
}

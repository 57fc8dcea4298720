use std::io::{Read, Write};
use std::net::TcpStream;
use std::process::Command;

use reqwest::Method;
use rustix::process::Signal;
use serde_json::{Value, json};

use crate::support::{NIGHT_QUESTION, System, assert_holds, column, sample, smartfarm, token_id};

const PUBLIC: [&str; 2] = ["/healthz", "/readyz"];
/// No token opens these for a made-up secret.
const WITH_A_SECRET_IN_THE_PATH: [&str; 2] = ["{ticket}", "{token}"];
/// Their farm is in the body, or they have none.
const WITHOUT_FARM: [&str; 4] = ["/metrics", "/v1/access", "/v1/models", "/v1/chat/completions"];

/// Said here again and not read from the document, so that a route with too weak a role fails.
fn roles_for(method: &str, path: &str) -> &'static [&'static str] {
    let below = path.trim_start_matches("/v1/farms/{farm}/");
    match (method, below.split('/').next().unwrap()) {
        // There are two farms.
        _ if path == "/metrics" => &[],
        _ if path == "/v1/access" => &["sensor", "read", "write", "admin"],
        _ if below.starts_with("dead-letters/") => &["admin"],
        ("post", "advisories" | "query" | "transcribe") => &["read", "write", "admin"],
        (_, "recipients" | "alerting") => &["admin"],
        (_, "tokens" | "checkup" | "replay" | "export" | "import") | ("put", "weights") => {
            &["admin"]
        }
        ("post", "readings") => &["sensor", "write", "admin"],
        ("get", "feedback") => &["write", "admin"],
        ("get", _) | ("post", "" | "ask" | "search" | "feedback") => &["read", "write", "admin"],
        _ if path.ends_with("/trial") => &["read", "write", "admin"],
        _ => &["write", "admin"],
    }
}

async fn status(system: &System, method: &str, route: &str, token: Option<&str>) -> u16 {
    let request = system.request(method.to_uppercase().parse().unwrap(), route).body("{}");
    let request = token.into_iter().fold(request, |request, token| request.bearer_auth(token));
    request.send().await.unwrap().status().as_u16()
}

#[tokio::test(flavor = "multi_thread")]
async fn every_route_refuses_no_token_another_farms_and_too_weak_a_role() {
    let system = System::start();
    assert_eq!(system.get("/v1/access").await["open"], true);
    let tokens =
        ["sensor", "read", "write", "admin"].map(|role| (role, system.new_token("a", role)));
    let foreign = system.new_token("b", "admin");
    assert_eq!(status(&system, "get", "/metrics", Some(&foreign)).await, 403);
    let document = system.get("/openapi.json").await;
    let mut routes = vec![("post", "/mcp")];
    for (path, operations) in document["paths"].as_object().unwrap() {
        routes.extend(
            operations.as_object().unwrap().keys().map(|method| (method.as_str(), path.as_str())),
        );
    }
    assert!(routes.len() > 40);
    for (method, path) in routes {
        let parts = path.split('/').map(|part| match part {
            "{farm}" => "a",
            _ if part.starts_with('{') => "1",
            _ => part,
        });
        let route = parts.collect::<Vec<_>>().join("/");
        let status = async |token| status(&system, method, &route, token).await;
        if PUBLIC.contains(&path) {
            assert_eq!(status(None).await, 200, "{path}");
            continue;
        }
        if WITH_A_SECRET_IN_THE_PATH.iter().any(|own| path.contains(own)) {
            assert!([401, 404].contains(&status(Some(&tokens[3].1)).await), "{path}");
            continue;
        }
        for unknown in [None, Some("sf_made_up"), Some("dummy")] {
            assert_eq!(status(unknown).await, 401, "{method} {path}");
        }
        if !WITHOUT_FARM.contains(&path) && path != "/mcp" {
            assert_eq!(status(Some(&foreign)).await, 403, "{method} {path}");
        }
        for (role, token) in &tokens {
            let status = status(Some(token)).await;
            let is_allowed = roles_for(method, path).contains(role);
            assert!(
                status != 401 && (status != 403) == is_allowed,
                "{method} {path} as {role}: {status}"
            );
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_token_sees_one_farm_is_stored_nowhere_and_ends_when_it_is_revoked() {
    let mut system = System::start();
    system.ingest("guide.md", sample("tomato-climate.md")).await;
    let (own, foreign) = (system.new_token("default", "read"), system.new_token("b", "admin"));
    let chat =
        json!({"model": "default", "messages": [{"role": "user", "content": NIGHT_QUESTION}]});
    let call = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call",
        "params": {"name": "ask", "arguments": {"farm": "default", "question": NIGHT_QUESTION}}});
    for (token, farm, is_own) in [(&own, "default", true), (&foreign, "b", false)] {
        system.token = Some(token.clone());
        assert_eq!(
            column(&system.get("/v1/models").await["data"], "id"),
            [farm, &format!("{farm}:voice")]
        );
        let (status, _) = system.call(Method::POST, "/v1/chat/completions", chat.to_string()).await;
        assert_eq!(status, if is_own { 200 } else { 403 });
        let request = system
            .request(Method::POST, "/mcp")
            .header("accept", "application/json, text/event-stream");
        let reply = request.json(&call).send().await.unwrap().text().await.unwrap();
        assert_eq!(
            (reply.contains("16 and 18"), reply.contains("is for the farm")),
            (is_own, !is_own),
            "{reply}"
        );
    }
    let id = token_id(&own);
    assert_eq!(system.call(Method::DELETE, &format!("/v1/farms/b/tokens/{id}"), "").await.0, 404);

    assert!(system.cli(&["token", "revoke", id]).status.success());
    assert!(system.cli(&["token", "revoke", "--farm", "b", token_id(&foreign)]).status.success());
    let output = system.process.output();
    system.process.end(Signal::KILL);
    system.restart();
    system.token = Some(own.clone());
    assert_holds(&system.get("status").await["detail"], "revoked");
    system.token = None;
    assert_holds(&system.get("status").await["detail"], "needs a token");
    let secret = own.rsplit('_').next().unwrap();
    let files_with = |text: &str| {
        Command::new("grep").args(["-rlF", text]).arg(system.data_dir()).output().unwrap().stdout
    };
    assert!(
        !files_with(id).is_empty() && files_with(secret).is_empty() && !output.contains(secret)
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn too_many_requests_and_too_large_a_body_are_refused() {
    let system = System::start_with(&["--rate-limit", "1"]);
    let large = json!({"query": "a".repeat(3 << 20)}).to_string();
    assert_eq!(system.call(Method::POST, "search", large).await.0, 413);
    let burst = (0..60).map(|_| system.request(Method::GET, "zones").send());
    let replies = futures::future::try_join_all(burst).await.unwrap();
    let refused = replies.iter().find(|reply| reply.status() == 429).unwrap();
    assert!(
        refused.headers().contains_key("retry-after")
            && replies.iter().any(|reply| reply.status() == 200)
    );
    assert!(system.cli(&["zones", "list"]).status.success(), "our own client waits its turn");
}

#[test]
fn a_caller_who_sends_a_whole_file_before_reading_still_learns_why_it_was_refused() {
    let system = System::start();
    let (reader, file) = (system.new_token("default", "read"), vec![b'a'; 32 << 20]);
    for (route, token, cause) in [
        ("PUT /v1/farms/default/documents/a.txt", "", "needs a token"),
        ("PUT /v1/farms/default/documents/a.txt", &reader, "needs the role write"),
        ("POST /v1/farms/default/search", &reader, "length limit"),
        ("PUT /v1/farms/default/search", &reader, "does not take that method"),
    ] {
        let mut connection = TcpStream::connect(system.http.trim_start_matches("http://")).unwrap();
        let (access, size) = (format!("Authorization: Bearer {token}"), file.len());
        let head = format!("Host: localhost\r\n{access}\r\nContent-Length: {size}");
        write!(connection, "{route} HTTP/1.1\r\n{head}\r\n\r\n").unwrap();
        connection.write_all(&file).unwrap();
        let mut reply = String::new();
        connection.read_to_string(&mut reply).unwrap();
        assert!(reply.contains(cause), "{reply}");
    }
}

mod needs_mosquitto {
    use super::*;

    #[tokio::test(flavor = "multi_thread")]
    #[ignore = "needs Mosquitto's clients"]
    async fn beyond_loopback_each_door_needs_a_token_and_speaks_tls() {
        let folder = tempfile::tempdir().unwrap();
        let file = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
        let (certificate, key) = (file("box.pem"), file("box.key"));
        let made = Command::new("openssl")
            .args(
                "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=box"
                    .split(' '),
            )
            .args([
                "-addext",
                "subjectAltName=IP:127.0.0.1",
                "-addext",
                "basicConstraints=critical,CA:FALSE",
            ])
            .args(["-out", &certificate, "-keyout", &key])
            .output();
        assert!(made.unwrap().status.success());
        let anywhere =
            ["--listen", "--nats-listen", "--mqtt-listen"].map(|flag| [flag, "0.0.0.0:0"]).concat();
        let system = System::start_with(
            &[anywhere, vec!["--tls-cert", &certificate, "--tls-key", &key]].concat(),
        );
        assert!(system.http.starts_with("https://127.0.0.1:") && system.nats.starts_with("tls://"));
        assert_holds(&system.refusal(&["status"]), "SSL_CERT_FILE must name it");
        let cli = |token: &str, arguments: &[&str]| {
            let settings = [
                ("SMARTFARM_URL", system.http.as_str()),
                ("SSL_CERT_FILE", &certificate),
                ("SMARTFARM_TOKEN", token),
            ];
            let output = smartfarm().envs(settings).args(arguments).output().unwrap();
            String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
        };
        assert!(cli("", &["status"]).contains("needs a token"));
        let nats =
            || async_nats::ConnectOptions::new().add_root_certificates(certificate.clone().into());
        assert!(
            nats().connect(&system.nats).await.unwrap_err().to_string().contains("authorization")
        );

        let made = cli("", &["token", "create", "--role", "write"]);
        let token = made.lines().next().unwrap();
        let signed_in = nats().user_and_password(token_id(token).into(), token.into());
        let gateway = async_nats::jetstream::new(signed_in.connect(&system.nats).await.unwrap());
        gateway
            .publish("smartfarm.default.in.readings.a.d", r#"{"co2": 400}"#.into())
            .await
            .unwrap()
            .await
            .unwrap();
        let port = system.endpoint("mqtt").rsplit(':').next().unwrap().to_owned();
        let publish = |credentials: &[&str]| {
            let mut command = Command::new("mosquitto_pub");
            command
                .args(["-h", "127.0.0.1", "-p", &port, "--cafile", &certificate, "-q", "1"])
                .args(credentials);
            command
                .args(["-t", "greenhouse/default/b/readings/d", "-m", r#"{"co2": 400}"#])
                .output()
                .unwrap()
                .status
                .success()
        };
        assert!(
            !publish(&[]) && publish(&["-u", &format!("{}-mqtt", token_id(token)), "-P", token])
        );
        let zones = async || {
            serde_json::from_str::<Value>(&cli(token, &["zones", "list", "--json"])).unwrap()
        };
        crate::support::until(zones, |list| column(&list["zones"], "id") == ["a", "b"]).await;
    }
}

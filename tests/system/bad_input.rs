use reqwest::Method;
use serde_json::json;
use smartfarm_formats::Contents;
use smartfarm_worker_partition::Parser;
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use crate::support::{System, assert_holds, column, fixture};

#[tokio::test(flavor = "multi_thread")]
async fn a_bad_file_fails_with_its_cause_and_holds_up_nothing() {
    let system = System::start();
    let bad: [(&str, Vec<u8>, &str); 6] = [
        ("empty.txt", vec![], "empty"),
        ("cut.pdf", fixture("korean-guide.pdf")[..500].to_vec(), "corrupt"),
        ("locked.pdf", fixture("encrypted.pdf"), "encrypted"),
        ("scan.pdf", fixture("no-text.pdf"), "no text"),
        ("notes.gz", b"\x1f\x8b\x08".to_vec(), "unsupported"),
        ("nested.html", format!("<html>{}", "<span>".repeat(300_000)).into_bytes(), "nested more"),
    ];
    for (name, bytes, _) in &bad {
        system.put(name, bytes.clone()).await;
    }
    let partly = system.ingest("notes.pdf", fixture("partly-scanned.pdf")).await;
    assert_holds(&partly["warnings"][0], "no text: 2");
    for (name, _, cause) in &bad {
        let status = system.settled(name).await;
        assert_eq!(status["state"], "failed");
        assert_holds(&status["error"], cause);
    }
    assert_eq!(
        system.idle().await["documents"],
        json!({"queued": 0, "processing": 0, "searchable": 1, "failed": 6})
    );
    assert_eq!(
        column(&system.get("dead-letters").await["dead_letters"], "stage"),
        ["partition"; 6]
    );
}

/// No file is known to crash a reader, so a shell does it.
#[tokio::test]
async fn a_parser_that_crashes_fails_its_file() {
    let arguments = ["-c", "kill -ABRT $$"].map(String::from).into();
    let (parser, file) =
        (Parser { program: "sh".into(), arguments }, tempfile::tempfile().unwrap());
    let cause = parser.parse("a.txt", file, Contents::Everything).await.unwrap().unwrap_err();
    assert!(cause.to_string().contains("crashed"), "{cause}");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_bad_request_gets_a_problem_document_that_names_the_cause() {
    let system = System::start();
    for (method, route, body, status, cause) in [
        (Method::POST, "ask", "not json".to_owned(), 400, "not a valid request"),
        (Method::POST, "ask", "{}".into(), 400, "question"),
        (Method::POST, "ask", json!({"question": " "}).to_string(), 400, "empty"),
        (Method::POST, "ask", json!({"question": "왜".repeat(2001)}).to_string(), 400, "2000"),
        (Method::POST, "ask", json!({"question": "a", "mode": "magic"}).to_string(), 400, "magic"),
        (Method::POST, "search", json!({"query": "a", "k": 0}).to_string(), 400, "k must"),
        (
            Method::POST,
            "search",
            json!({"query": "a", "channels": ["smell"]}).to_string(),
            400,
            "smell",
        ),
        (
            Method::POST,
            "/v1/farms/My.Farm/search",
            json!({"query": "a"}).to_string(),
            400,
            "not a farm id",
        ),
        (Method::PUT, "documents/a%0Ab", "text".into(), 400, "control character"),
        (Method::GET, "documents/nowhere.md", String::new(), 404, "nowhere.md"),
        (Method::GET, "documents?limit=0", String::new(), 400, "limit"),
        (Method::GET, "ask", String::new(), 405, "method"),
        (Method::GET, "/nowhere", String::new(), 404, "route"),
    ] {
        let response = system.request(method, route).body(body).send().await.unwrap();
        assert_eq!(
            (response.status().as_u16(), response.headers()["content-type"].to_str().unwrap()),
            (status, "application/problem+json"),
            "{route}"
        );
        assert_holds(&response.json::<serde_json::Value>().await.unwrap()["detail"], cause);
    }

    // Refused on its announced length, before any of it is sent.
    let mut connection =
        tokio::net::TcpStream::connect(system.http.trim_start_matches("http://")).await.unwrap();
    let head = "PUT /v1/farms/default/documents/huge HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\nContent-Length: 300000000\r\n\r\n";
    connection.write_all(head.as_bytes()).await.unwrap();
    let mut reply = String::new();
    connection.read_to_string(&mut reply).await.unwrap();
    assert!(reply.starts_with("HTTP/1.1 413") && reply.contains("256 MiB"), "{reply}");

    for (header, value) in [
        ("origin", "https://elsewhere.example"),
        ("origin", "http://localhost:1"),
        ("host", "elsewhere.example"),
    ] {
        assert_eq!(
            system
                .request(Method::GET, "status")
                .header(header, value)
                .send()
                .await
                .unwrap()
                .status(),
            403
        );
    }
}

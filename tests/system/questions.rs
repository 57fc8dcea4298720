//! Searches and quoted answers over the sample guides.

use serde_json::{Value, json};

use crate::support::{
    NIGHT_QUESTION, NIGHT_SENTENCE, System, assert_holds, column, fixture, sample,
};

async fn with_guides() -> System {
    let system = System::start();
    for name in [
        "tomato-climate.md",
        "cucumber-pests.html",
        "lettuce-hydroponics.txt",
        "딸기-재배.md",
        "파프리카-양액.md",
    ] {
        system.ingest(name, sample(name)).await;
    }
    system.ingest("오이.pdf", fixture("korean-guide.pdf")).await;
    system
}

#[tokio::test(flavor = "multi_thread")]
async fn answers_quote_their_source_in_and_across_both_languages() {
    let system = with_guides().await;
    for (question, quote, document, page) in [
        (NIGHT_QUESTION, NIGHT_SENTENCE, "tomato-climate.md", json!(null)),
        (
            "What causes tipburn?",
            "caused by too little calcium",
            "lettuce-hydroponics.txt",
            json!(null),
        ),
        (
            "How many sticky traps do I need?",
            "for every 100 square metres",
            "cucumber-pests.html",
            json!(null),
        ),
        ("파프리카 양액 pH는?", "5.5~6.0으로 맞춘다", "파프리카-양액.md", json!(null)),
        (
            "오이 노균병을 막으려면 환기는 언제 하나요?",
            "짧게 환기하여 잎을 말린다",
            "오이.pdf",
            json!(2),
        ),
        (
            "토마토 잎곰팡이병은 습도가 몇 퍼센트일 때 번지나요?",
            "stays above 85%",
            "tomato-climate.md",
            json!(null),
        ),
        (
            "What night temperature do strawberries need in winter?",
            "5℃ 이상으로 유지한다",
            "딸기-재배.md",
            json!(null),
        ),
    ] {
        let reply = system.ask(question).await;
        let first_quote = json!(
            reply["answer"]
                .as_str()
                .unwrap()
                .split("[2]")
                .next()
                .unwrap()
                .rsplit_once("[1]")
                .map(|(quote, _)| quote)
        );
        assert_holds(&first_quote, quote);
        let source = &reply["sources"][0];
        assert_holds(&source["text"], quote);
        assert_eq!((&source["document"], &source["page"]), (&json!(document), &page), "{question}");
        assert_eq!(
            (&reply["answered"], &reply["mode"], &reply["degraded"]),
            (&json!(true), &json!("quoted"), &json!([]))
        );
    }

    for question in [
        "Who won the football World Cup in 2018?",
        "How do I change a car tyre?",
        "김치찌개는 어떻게 끓이나요?",
        "???",
    ] {
        let reply = system.ask(question).await;
        assert_eq!(
            (&reply["answered"], &reply["sources"]),
            (&json!(false), &json!([])),
            "{question}: {reply}"
        );
    }

    let events = system.ask_streaming(json!({"question": NIGHT_QUESTION})).await;
    let reply = system.ask(NIGHT_QUESTION).await;
    assert_eq!(events, [("quoted".to_owned(), reply.clone()), ("done".to_owned(), reply)]);
    let without_llm = system.post("ask", json!({"question": NIGHT_QUESTION, "mode": "llm"})).await;
    assert_eq!(
        (&without_llm["mode"], &without_llm["degraded"]),
        (&json!("quoted"), &json!(["llm"]))
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn filters_bind_every_channel() {
    let system = with_guides().await;
    for channel in ["dense", "sparse", "graph"] {
        let search = async |mut request: Value| {
            (request["query"], request["channels"]) =
                (json!("temperature humidity 온도 습도"), json!([channel]));
            let hits = system.post("search", request).await["hits"].take();
            assert!(
                hits.as_array().is_some_and(|hits| !hits.is_empty()
                    && hits.iter().all(|hit| hit["channels"] == json!([channel]))),
                "{channel}: {hits}"
            );
            hits
        };
        let all = search(json!({"k": 50})).await;
        assert!(
            column(&all, "document").iter().any(|name| *name != "오이.pdf")
                && column(&all, "kind").contains(&"text")
        );
        assert!(
            column(&search(json!({"documents": ["오이.pdf"]})).await, "document")
                .iter()
                .all(|name| *name == "오이.pdf")
        );
        assert!(
            column(&search(json!({"kinds": ["table"]})).await, "kind")
                .iter()
                .all(|kind| *kind == "table")
        );
        assert_eq!(column(&search(json!({"k": 2})).await, "text").len(), 2);
    }
    assert_eq!(
        system.post("search", json!({"query": "tomato", "documents": ["nowhere.md"]})).await["hits"],
        json!([])
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn text_that_looks_like_syntax_stays_text() {
    let system = System::start();
    let (name, text) = (
        "a'b\"c`d\\e *.> $x.md",
        "# O'Brien \"Mix\" `x` \\\n\nFeed O'Brien Gold'}) DETACH DELETE n // weekly [2].",
    );
    system.ingest(name, text).await;
    let request = json!({"query": "O'Brien Gold'}) \\ \u{0}", "documents": [name]});
    let reply = system.post("search", request).await;
    assert_eq!(
        (column(&reply["hits"], "document"), &reply["hits"][0]["channels"]),
        (vec![name], &json!(["dense", "sparse", "graph"]))
    );
    assert_holds(
        &system.ask("How often do I feed O'Brien Gold?").await["answer"],
        "weekly (2). [1]",
    );
}

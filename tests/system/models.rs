//! The imported models, in process and behind a real `llama-server`.

use crate::support::Receiver;
use crate::support::http_client;
use std::path::Path;

use serde_json::{Value, json};
use smartfarm_llama::{load_embedder, load_generator};
use smartfarm_models::{EmbedderSpec, Endpoint, Generator, Pooling, Priority, Prompt};
use smartfarm_schemas::log::SIMILARITY_EMBEDDER;

use crate::support::{
    NIGHT_QUESTION, NIGHT_SENTENCE, SMOL_LM, System, assert_holds, free_port, installed, sample,
    smartfarm,
};

const GRANITE_VECTORS: &str = include_str!("../fixtures/granite-reference.json");

fn cosine(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Korean, English and mixed texts, with the vectors that sentence-transformers gives them.
fn reference(file: &str) -> (Vec<String>, Vec<Vec<f32>>) {
    let reference: Value = serde_json::from_str(file).unwrap();
    let case = |case: &Value| {
        serde_json::from_value::<(String, Vec<f32>)>(json!([case["text"], case["vector"]])).unwrap()
    };
    reference["cases"].as_array().unwrap().iter().map(case).unzip()
}

#[tokio::test(flavor = "multi_thread")]
async fn the_imported_embedders_match_their_references_in_a_batch_and_alone() {
    matches_reference(&installed("embedder"), GRANITE_VECTORS).await;
    let flags = ["setup", "--json", "--models", "small", "--embed-model", SIMILARITY_EMBEDDER];
    let paths: Value =
        serde_json::from_slice(&smartfarm().args(flags).output().unwrap().stdout).unwrap();
    let older = Path::new(paths["embedder"].as_str().unwrap());
    matches_reference(older, include_str!("../fixtures/minilm-reference.json")).await;
}

async fn matches_reference(model: &Path, vectors: &str) {
    let (embedder, (texts, expected)) =
        (load_embedder(model, EmbedderSpec::default()).unwrap(), reference(vectors));
    let batched = embedder.embed_passages(&texts).await.unwrap();
    assert_eq!(batched.len(), 10);
    for ((text, batched), expected) in texts.iter().zip(&batched).zip(&expected) {
        let cosines = [
            cosine(batched, expected),
            cosine(&embedder.embed_query(text).await.unwrap(), expected),
        ];
        println!("{cosines:?} {text}");
        assert!(cosines.iter().all(|cosine| *cosine > 0.99), "{cosines:?} for {text}");
    }
}

#[test]
fn a_model_file_that_is_cut_short_is_an_error() {
    let (whole, file) =
        (std::fs::read(installed("embedder")).unwrap(), tempfile::NamedTempFile::new().unwrap());
    for length in [0, 100, 1 << 20, whole.len() - 1] {
        std::fs::write(&file, &whole[..length]).unwrap();
        let loaded = load_embedder(file.path(), EmbedderSpec::default());
        assert!(
            loaded.is_err_and(|error| error.to_string().contains("as a GGUF model")),
            "{length}"
        );
    }
}

/// As the `qwen3` profile's embedder is: a decoder, whose cache must not leak from one text to the next.
#[tokio::test(flavor = "multi_thread")]
async fn a_decoder_pooled_on_its_last_token_embeds_each_text_by_itself() {
    assert!(
        load_embedder(&installed("llm"), EmbedderSpec::default())
            .is_err_and(|error| error.to_string().contains("pooling"))
    );
    let embedder = load_embedder(
        &installed("llm"),
        EmbedderSpec { pooling: Some(Pooling::Last), ..Default::default() },
    )
    .unwrap();
    let texts =
        ["Water the tomatoes at dawn.", "딸기는 밤에 춥게 둔다.", &"A long text. ".repeat(200)]
            .map(str::to_owned);
    let batched = embedder.embed_passages(&texts).await.unwrap();
    for (at, text) in texts.iter().enumerate() {
        let alone = embedder.embed_query(text).await.unwrap();
        let cosines: Vec<f32> = batched.iter().map(|vector| cosine(vector, &alone)).collect();
        assert!(
            cosines[at] > 0.99 && cosines.iter().all(|cosine| *cosine <= cosines[at]),
            "{cosines:?}"
        );
    }
}

/// Not word for word the one whose answer is cached.
const UNASKED: &str = "Which night temperature do tomatoes need for fruit set?";

async fn streams_a_worded_answer(system: &System) {
    // Given several temperatures, so small a model picks one by the rounding of the processor.
    system.ingest("guide.md", format!("# Greenhouse tomato climate\n\n{NIGHT_SENTENCE}")).await;
    let events =
        system.ask_streaming(json!({"question": NIGHT_QUESTION, "timeout_ms": 200_000})).await;
    let [(first, quoted), deltas @ .., (last, done)] = &events[..] else { panic!("{events:?}") };
    assert_eq!((first.as_str(), last.as_str()), ("quoted", "done"));
    assert_holds(&quoted["answer"], NIGHT_SENTENCE);
    assert_eq!((&done["mode"], &done["degraded"]), (&json!("llm"), &json!([])), "{events:?}");
    assert_eq!(
        done["answer"],
        deltas.iter().map(|(_, delta)| delta["text"].as_str().unwrap()).collect::<String>()
    );
    for part in ["16", "18", "[1]"] {
        assert_holds(&done["answer"], part);
    }
    assert_eq!(done["sources"][0]["document"], "guide.md");
    println!("{}", done["answer"]);
}

async fn falls_back_to_quotes(system: &System, request: Value) {
    let reply = system.post("ask", request).await;
    assert_eq!((&reply["mode"], &reply["degraded"]), (&json!("quoted"), &json!(["llm"])));
    assert_holds(&reply["answer"], NIGHT_SENTENCE);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_llm_streams_in_process_and_gives_way_at_the_deadline() {
    let system = System::start_with(&["--llm-backend", "llama_cpp", "--llm-model", SMOL_LM]);
    streams_a_worded_answer(&system).await;
    falls_back_to_quotes(&system, json!({"question": UNASKED, "timeout_ms": 1})).await;
    let quoted = system.post("ask", json!({"question": NIGHT_QUESTION, "mode": "quoted"})).await;
    assert_eq!((&quoted["mode"], &quoted["degraded"]), (&json!("quoted"), &json!([])));
    assert_eq!(system.ask("Who won the World Cup?").await["answered"], false);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_llm_that_is_away_or_has_no_room_leaves_the_quoted_answer() {
    let nobody_there = format!("http://127.0.0.1:{}/v1", free_port());
    for flags in [
        &["--openai-compat-base-url", &nobody_there][..],
        &["--llm-model", SMOL_LM, "--llama-ctx-size", "64"],
    ] {
        let system = System::start_with(flags);
        system
            .ingest(
                "guide.md",
                format!("{NIGHT_SENTENCE} {}", "Then vent the house a little. ".repeat(9)),
            )
            .await;
        falls_back_to_quotes(
            &system,
            json!({"question": format!("{NIGHT_QUESTION} {}", "Tomatoes? ".repeat(60))}),
        )
        .await;
    }
}

mod needs_llama_server {
    use rustix::process::Signal;
    use sha2::{Digest, Sha256};
    use smartfarm_models::{GgufFile, Unigram};

    use super::*;
    use crate::support::{llama_server, until};

    /// Stored vectors were made with llama.cpp's tokens, and so must new ones be.
    #[tokio::test(flavor = "multi_thread")]
    #[ignore = "needs llama-server"]
    async fn our_tokens_are_those_of_llama_cpp() {
        let odd = "a \t\n\u{a0}\u{3000}\u{200b}\u{feff}é e\u{301}ﬁ℃㎡㎏½①Ａ한\u{1112}\u{1161}\u{11ab}ㅋ뷁漢🍅\u{10ffff}▁<s>.-5";
        let odd = Vec::from_iter(odd.chars());
        let made_up = (0u32..300).map(|seed| {
            let dice = Sha256::digest(seed.to_le_bytes());
            dice.iter()
                .take(seed as usize % 32)
                .map(|at| odd[usize::from(*at) % odd.len()])
                .collect()
        });
        let mut texts: Vec<String> = made_up.chain(reference(GRANITE_VECTORS).0).collect();
        for guide in std::fs::read_dir("../libs/host/samples").unwrap() {
            texts.extend(std::fs::read_to_string(guide.unwrap().path()));
        }
        for model in ["embedder", "reader"] {
            let (own, port) =
                (Unigram::of(&GgufFile::open(&installed(model)).unwrap()).unwrap(), free_port());
            let _server = llama_server(model, port, &["--embeddings", "--ctx-size", "512"]).await;
            let (client, url) = (http_client(), format!("http://127.0.0.1:{port}/tokenize"));
            for text in &texts {
                let asked = client
                    .post(&url)
                    .bearer_auth("sesame")
                    .json(&json!({"content": text, "parse_special": false}));
                let theirs: Value = asked.send().await.unwrap().json().await.unwrap();
                assert_eq!(json!(own.tokens(text)), theirs["tokens"], "{text:?}");
            }
        }
    }

    #[tokio::test(flavor = "multi_thread")]
    #[ignore = "needs llama-server"]
    async fn the_llm_streams_through_a_server() {
        let port = free_port();
        let mut server = llama_server("llm", port, &["--ctx-size", "2048"]).await;
        let url = format!("http://127.0.0.1:{port}/v1");
        let system = System::start_with(&[
            "--llm-backend",
            "openai_compatible",
            "--openai-compat-base-url",
            &url,
            "--openai-compat-api-key",
            "sesame",
        ]);
        streams_a_worded_answer(&system).await;
        server.end(Signal::KILL);
        assert_eq!(system.ask(NIGHT_QUESTION).await["mode"], "llm", "it is cached");
        falls_back_to_quotes(&system, json!({"question": UNASKED})).await;
    }

    #[tokio::test(flavor = "multi_thread")]
    #[ignore = "needs llama-server"]
    async fn an_embedding_server_that_goes_away_is_waited_for_while_keywords_answer() {
        let (port, flags) = (free_port(), ["--embeddings", "--ctx-size", "512"]);
        let mut server = llama_server("embedder", port, &flags).await;
        let url = format!("http://127.0.0.1:{port}/v1");
        let system = System::start_with(&[
            "--embed-base-url",
            &url,
            "--embed-model",
            "minilm",
            "--embed-api-key",
            "sesame",
        ]);
        server.end(Signal::KILL);

        system.put("guide.md", sample("tomato-climate.md")).await;
        let reply =
            until(async || system.ask(NIGHT_QUESTION).await, |reply| reply["answered"] == true)
                .await;
        assert_holds(&reply["answer"], NIGHT_SENTENCE);
        assert_eq!(
            (&reply["degraded"], &system.document("guide.md").await["state"]),
            (&json!(["dense"]), &json!("processing"))
        );

        let _server = llama_server("embedder", port, &flags).await;
        assert_eq!(system.settled("guide.md").await["state"], "searchable");
        let hits = system.post("search", json!({"query": "토마토 열매가 맺히려면 밤에 얼마나 따뜻해야 하나요?", "channels": ["dense"]})).await;
        assert_holds(&hits["hits"][0]["text"], NIGHT_SENTENCE);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_system_prompt_that_was_read_before_gives_the_same_answer_and_leaves_nothing_behind() {
    let llm = load_generator(&installed("llm"), None, 512, Priority::Question).unwrap();
    let answer = async |colour: &str, user: &str| {
        let system = format!("The gate is painted {colour}.");
        let prompt = Prompt { system, user: user.into(), max_tokens: 16, ..Default::default() };
        llm.complete(prompt).await.unwrap().0
    };
    let question = "What colour is the gate painted?";
    let first = answer("purple", question).await;
    answer("purple", "Say hello.").await;
    assert_eq!(answer("purple", question).await, first);
    let other = answer("yellow", question).await;
    assert!(first.contains("purple") && other.contains("yellow"), "{first} / {other}");
}

/// A hosted service that refuses what it does not know cannot be run here.
#[tokio::test(flavor = "multi_thread")]
async fn thinking_is_turned_off_with_the_switches_that_a_server_takes() {
    let server = Receiver::answering(|call| match call.json().get("reasoning_effort") {
        Some(_) => (400, json!({"error": "unknown field"})),
        None => (200, Value::Null),
    })
    .await;
    // This installs the provider of TLS, as the binary does first.
    http_client();
    let llm = Generator::remote(Endpoint::new(&server.url, None, "m".into()).unwrap());
    for _ in 0..2 {
        llm.complete(Prompt::default()).await.ok();
    }
    let sent = Vec::from_iter(server.calls("chat").iter().map(|call| {
        json!([
            call.json()["reasoning_effort"],
            call.json()["chat_template_kwargs"]["enable_thinking"]
        ])
    }));
    assert_eq!(sent, [json!(["none", false]), json!([null, false]), json!([null, false])]);
}

/// No Qwen embedder can be fetched in the tests.
#[tokio::test(flavor = "multi_thread")]
async fn a_remote_qwen_embedder_gets_its_instruction_before_a_query() {
    let server = Receiver::answering(|call| {
        let texts = call.json()["input"].as_array().unwrap().len();
        (200, json!({"data": vec![json!({"embedding": [0.6, 0.8]}); texts]}))
    })
    .await;
    let system = System::start_with(&[
        "--embed-base-url",
        &server.url,
        "--embed-model",
        "qwen3-embedding:0.6b",
    ]);
    system.ingest("guide.md", "Vent at noon.").await;
    system.hits("When to vent?").await;
    let input = |part: &str| {
        let all =
            server.calls("embeddings").into_iter().map(|call| call.json()["input"][0].to_string());
        all.rev().find(|own| own.contains(part)).unwrap()
    };
    assert!(
        input("When to vent").starts_with("\"Instruct: ") && !input("at noon").contains("Instruct")
    );
}

mod needs_qemu {
    use super::*;

    #[cfg(target_arch = "x86_64")]
    #[test]
    #[ignore = "needs qemu-user"]
    fn a_processor_without_avx2_is_told_so() {
        let mut old = std::process::Command::new("qemu-x86_64");
        old.args(["-cpu", "Nehalem"])
            .arg(smartfarm().get_program())
            .args(["setup", "--models", "small"]);
        let output = old.output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert_holds(&json!(String::from_utf8_lossy(&output.stderr)), "lacks AVX2");
    }
}

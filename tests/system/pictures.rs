//! Pictures as sources, questions with a photo, and what `enrich` adds.

use reqwest::Method;
use serde_json::{Value, json};
use smartfarm_models::{PictureEmbedder, Priority};
use smartfarm_pictures::Raster;
use smartfarm_schemas::binary::Binary;

use crate::support::{SMOL_VLM, System, assert_holds, column, fixture, installed, until};

const LEAF_CAPTION: &str = "Figure 1. Early blight on a leaflet.";

async fn best_hit(system: &System, query: &str, kind: &str) -> Value {
    system.post("search", json!({"query": query, "kinds": [kind]})).await["hits"][0].take()
}

#[tokio::test(flavor = "multi_thread")]
async fn the_picture_embedder_matches_its_reference() {
    let reference: Value =
        serde_json::from_str(include_str!("../fixtures/dinov2-reference.json")).unwrap();
    let expected: Vec<f32> = serde_json::from_value(reference["vector"].clone()).unwrap();
    let model = PictureEmbedder::open(&installed("image_model")).unwrap();
    let vector = model.embed(Binary(fixture("leaf.jpg")), Priority::Question).await.unwrap();
    let cosine: f32 = vector.iter().zip(expected).map(|(a, b)| a * b).sum();
    println!("cosine {cosine}");
    assert!(cosine > 0.99, "{cosine}");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_picture_is_a_source_with_its_caption_page_date_and_section_until_it_is_deleted() {
    let system = System::start();
    system.ingest("notes.pdf", fixture("illustrated.pdf")).await;
    let hit = best_hit(&system, "early blight", "image").await;
    assert_eq!(json!([hit["text"], hit["page"], hit["date"]]), json!([LEAF_CAPTION, 1, "2021-03"]));
    let (picture, section) =
        (hit["picture_url"].as_str().unwrap(), hit["section_url"].as_str().unwrap());
    let file = system.request(Method::GET, picture).send().await.unwrap().bytes().await.unwrap();
    assert_eq!(Raster::decode(&file).unwrap().width(), 320);
    let around = system.get(section).await;
    assert_holds(&around["before"], "Walk every row");
    assert_eq!(around["passage"], LEAF_CAPTION);

    let sign = until(
        async || best_hit(&system, "vents above 25 degrees", "image").await,
        |hit| hit["page"] == 2 && hit["text"] != "",
    )
    .await;
    assert_holds(&sign["text"], "Open the vents above 25 degrees");
    assert!(sign["picture_url"].is_string());

    let of_another_farm = picture.replace("/default/", "/other/");
    assert_eq!(system.call(Method::GET, &of_another_farm, "").await.0, 404);
    system.delete("notes.pdf").await;
    for route in [picture, section] {
        assert_eq!(system.call(Method::GET, route, "").await.0, 404);
    }
    system.idle().await;
    for content in ["/9j/", "Open the vents"] {
        assert_eq!(system.subjects_holding(content).await, [""; 0]);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn pictures_that_came_while_their_model_was_away_catch_up() {
    let mut system = System::start_with(&["--image-model", "none"]);
    system.ingest("notes.pdf", fixture("illustrated.pdf")).await;
    system.restart_with(&[]);
    system.idle().await;
    let reply = system.post("ask", json!({"photo": Binary(fixture("leaf.jpg"))})).await;
    assert_eq!(reply["sources"][0]["text"], LEAF_CAPTION, "{reply}");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_photo_gets_what_looks_like_it_and_no_diagnosis() {
    let mut system = System::start();
    let photo = Binary(fixture("leaf.jpg"));
    let asking = |question: &str| json!({"question": question, "photo": photo});
    system.ingest("sign.png", fixture("sign.png")).await;
    let reply = system.post("ask", asking("")).await;
    assert_eq!(reply["answered"], false, "{reply}");

    system.ingest("notes.pdf", fixture("illustrated.pdf")).await;
    system
        .ingest(
            "care.md",
            "This disease of the leaf is called leaf mould. To control leaf mould, vent at dawn and keep the leaves dry.",
        )
        .await;
    for (question, caution) in [
        ("What is this disease of the leaf called?", "not a diagnosis"),
        ("이거 무슨 병이에요?", "진단이 아닙니다"),
    ] {
        let reply = system.post("ask", asking(question)).await;
        assert_holds(&reply["answer"], caution);
        assert_holds(&reply["answer"], &format!("{LEAF_CAPTION} [1]"));
        assert!(column(&reply["sources"], "kind").iter().all(|kind| *kind == "image"), "{reply}");
    }
    let reply = system.post("ask", asking("How do I control leaf mould?")).await;
    ["vent at dawn", LEAF_CAPTION]
        .into_iter()
        .for_each(|part| assert_holds(&reply["answer"], part));

    let status = system.ingest("house 2 spots.jpg", fixture("leaf.jpg")).await;
    assert_holds(&status["warnings"][0], "no text was found");
    let output = system.cli(&["ask", "--photo", "../libs/formats/fixtures/leaf.jpg"]);
    assert_holds(&json!(String::from_utf8_lossy(&output.stdout)), "house 2 spots [1]");

    let (status, problem) =
        system.call(Method::POST, "ask", json!({"photo": "aGVsbG8="}).to_string()).await;
    assert_eq!(status, 400);
    assert_holds(&problem["detail"], "cannot be decoded");
    system.restart_with(&["--image-model", "none"]);
    assert_eq!(system.post("ask", asking("")).await["degraded"], json!(["image"]));
}

/// The photo has nothing but its name, so only a model that sees it can say "leaf".
async fn describes_the_photo(system: &System) {
    let hit = until(
        async || best_hit(system, "a green leaf", "image").await,
        |hit| hit["description"].is_string(),
    )
    .await;
    println!("{}", hit["description"]);
    assert_holds(&hit["description"], "leaf");
    assert_eq!(hit["text"], "IMG 0042");
    assert!(
        !system.ask("What is on the green leaf?").await["answer"]
            .as_str()
            .unwrap()
            .contains("leaf"),
        "a description is never quoted"
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn a_vision_model_that_is_added_later_describes_what_is_stored_already() {
    let mut system = System::start();
    system.ingest("IMG_0042.jpg", fixture("leaf.jpg")).await;
    system.ingest("doses.csv", "Salt,Grams\nNitrate,5\nPotash,3").await;
    system.idle().await;
    system.restart_with(&["--vision-model", SMOL_VLM]);
    describes_the_photo(&system).await;
    assert_eq!(system.idle().await["dead_letters"], 0);
    assert_eq!(
        system
            .subjects_holding(SMOL_VLM)
            .await
            .iter()
            .filter(|subject| subject.contains(".note."))
            .count(),
        2
    );

    // The notes are on the log, so a rebuild needs no model.
    std::fs::remove_file(system.data_dir().join("views/format")).unwrap();
    system.restart_with(&[]);
    describes_the_photo(&system).await;
}

mod needs_llama_server {
    use super::*;
    use crate::support::{free_port, llama_server};

    #[tokio::test(flavor = "multi_thread")]
    #[ignore = "needs llama-server"]
    async fn a_vision_server_that_is_away_holds_up_no_document_and_is_waited_for() {
        let port = free_port();
        let url = format!("http://127.0.0.1:{port}/v1");
        let system = System::start_with(&["--vision-base-url", &url, "--vision-api-key", "sesame"]);
        system.ingest("IMG_0042.jpg", fixture("leaf.jpg")).await;
        let projector = installed("vision_projector");
        let _server = llama_server(
            "vision",
            port,
            &["--ctx-size", "1024", "--no-warmup", "--mmproj", projector.to_str().unwrap()],
        )
        .await;
        describes_the_photo(&system).await;
    }
}

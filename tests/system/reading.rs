//! Which unit answers, and what is said where none surely does.

use futures::StreamExt;
use serde_json::{Value, json};
use smartfarm_llama::load_reranker;

use crate::support::{System, assert_holds, installed, until};

const MELON: &str = "# Melon guide\n\n## Climate\n\n\
    Keep the night temperature at 18 °C. A night temperature above 24 °C makes the fruit less sweet.\n\n\
    ## Nutrient solution\n\n| Stage | EC (dS/m) | pH |\n|---|---|---|\n| Seedling | 1.4 | 6.2 |\n| Fruiting | 2.6 | 5.8 |\n\n\
    ## Harvest\n\nA good crop yields 3,000 kg per 10 a.\n\n\
    ## Diseases\n\n### Powdery mildew\n\n#### Symptoms\n\n##### On leaves\n\n\
    White, floury patches spread over the upper side of the leaves.\n\n\
    #### Control\n\nCrop rotation and ventilation prevent it.";
const NEAR_MISS: &str = "What soil temperature do melons need at night?";

#[tokio::test(flavor = "multi_thread")]
async fn an_answer_stands_alone_and_a_near_miss_gets_none() {
    let system = System::start();
    system.ingest("melon.md", MELON).await;
    let row = system.ask("What EC do melons need at fruiting?").await;
    ["Stage | EC (dS/m) | pH", "Fruiting | 2.6"]
        .iter()
        .for_each(|part| assert_holds(&row["answer"], part));

    let in_conversation = async |name: &str, question: &str| {
        system.post("ask", json!({"question": question, "conversation": name})).await
    };
    let diagnose = async || {
        in_conversation("a", "My melon leaves have white floury patches. What is it?").await
    };
    // The graph is built after the document is searchable.
    let diagnosis = until(diagnose, |reply| reply["sources"][1].is_object()).await;
    assert_holds(&diagnosis["answer"], "Powdery mildew › Symptoms › On leaves: White, floury");
    assert_holds(&diagnosis["sources"][1]["text"], "Crop rotation");
    assert_holds(&in_conversation("a", "How do I prevent it?").await["answer"], "Crop rotation");

    in_conversation("b", "What night temperature do melons need?").await;
    let higher = in_conversation("b", "What happens if it is higher?").await;
    assert_holds(&higher["answer"], "less sweet");

    for question in
        [NEAR_MISS, "How much melon seed do I sow per 10 a?", "What yield do cucumbers give?"]
    {
        let reply = system.ask(question).await;
        assert_eq!((&reply["answered"], &reply["sources"]), (&json!(false), &json!([])), "{reply}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn every_step_is_given_though_the_list_is_longer_than_a_passage() {
    let system = System::start_with(&["--embed-window", "64"]);
    let steps = [
        "Sow the rootstock five days after the melon, in trays of sterile compost.",
        "Cut out the rootstock's growing point with a clean razor blade.",
        "Pierce its stem at a slant with a sharpened bamboo stick.",
        "Trim the melon's stem to a wedge and push it into the hole.",
        "Shade the grafts and keep them damp for three days.",
    ];
    let list =
        String::from_iter((1..).zip(steps).map(|(number, step)| format!("{number}. {step}\n")));
    system
        .ingest(
            "melon.md",
            format!("# Melon guide\n\n## Grafting\n\nGraft melons in these steps:\n\n{list}"),
        )
        .await;
    let reply = system.ask("What are the steps to graft melons?").await;
    steps.iter().for_each(|step| assert_holds(&reply["answer"], step));
    assert!(reply["sources"][1].is_object(), "{reply}");
}

#[tokio::test(flavor = "multi_thread")]
async fn every_door_shows_the_closest_pages_and_none_gives_them_as_the_answer() {
    let system = System::start();
    system.ingest("melon.md", MELON).await;
    let question = "How warm should melons be by day?";
    let reply = system.ask(question).await;
    assert_eq!(
        (&reply["answered"], &reply["closest"][0]["document"]),
        (&json!(false), &json!("melon.md")),
        "{reply}"
    );
    assert_eq!(system.ask("Who won the World Cup?").await["closest"], json!([]));

    let chat = json!({"model": "default", "messages": [{"role": "user", "content": question}]});
    let mut chat = system.post("/v1/chat/completions", chat).await;
    for shown in [system.run(&["ask", question]), chat["choices"][0]["message"]["content"].take()] {
        ["not sure", "melon.md"].iter().for_each(|part| assert_holds(&shown, part));
    }
    let client = async_nats::connect(&system.nats).await.unwrap();
    let mut replies = client.subscribe("greenhouse.default.a.answer.speaker").await.unwrap();
    client.publish("greenhouse.default.a.ask.speaker", question.into()).await.unwrap();
    let spoken: Value = serde_json::from_slice(&replies.next().await.unwrap().payload).unwrap();
    assert_holds(&spoken["speech"], "not sure");
    assert!(!spoken["speech"].to_string().contains("18"), "{spoken}");
}

#[tokio::test(flavor = "multi_thread")]
async fn of_long_units_fewer_are_read() {
    let system = System::start();
    let read = async |name: &str, tail: &str| {
        let bed = |bed| format!("## Bed {bed}\n\nWater the melons of bed {bed} at dawn{tail}.\n\n");
        system.ingest(name, String::from_iter((0..12).map(bed))).await;
        let asked =
            json!({"question": "When are melons watered?", "explain": true, "documents": [name]});
        let units = system.post("ask", asked).await["explanation"]["units"].take();
        units
            .as_array()
            .unwrap()
            .iter()
            .filter(|unit| unit["features"]["verdict"].is_number())
            .count()
    };
    assert_eq!(read("short.md", "").await, 10);
    assert_eq!(read("long.md", &", and then a little more".repeat(12)).await, 6);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_adapted_reader_scores_as_it_did_in_training() {
    let reader = load_reranker(&installed("reader"), 0).await.unwrap();
    let reference: Vec<(String, String, f32)> =
        serde_json::from_str(include_str!("../fixtures/reader-reference.json")).unwrap();
    for (question, text, expected) in reference {
        let score = reader.score(&question, &[text]).await.unwrap()[0];
        assert!((score - expected).abs() < 0.4, "{score} and not {expected} for {question}");
    }
}

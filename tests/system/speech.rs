//! Spoken questions and answers, with the real speech model.

use reqwest::Method;
use serde_json::{Value, json};

use crate::support::{NIGHT_QUESTION, System, assert_holds, column, sample};

async fn chat(system: &System, model: &str, question: &str) -> (u16, Value) {
    let request = json!({"model": model, "messages": [{"role": "user", "content": question}]});
    let (status, reply) =
        system.call(Method::POST, "/v1/chat/completions", request.to_string()).await;
    (status, reply["choices"][0]["message"]["content"].clone())
}

#[tokio::test(flavor = "multi_thread")]
async fn a_voice_model_speaks_of_its_zone_in_the_askers_language() {
    let system = System::start();
    for (zone, value) in [("a", 21.5), ("b", 12.0)] {
        system.send_readings(zone, json!({"air_temperature": value})).await;
    }
    let models = system.get("/v1/models").await;
    assert_eq!(
        column(&models["data"], "id"),
        ["default", "default:voice", "default/a:voice", "default/b:voice"]
    );
    let spoken = chat(&system, "default/b:voice", "What is the temperature?").await;
    assert_eq!(spoken, (200, json!("The temperature in b is 12 degrees.")));
    assert_eq!(chat(&system, "default/c:voice", "What is the temperature?").await.0, 404);

    system.ingest("guide.md", sample("tomato-climate.md")).await;
    assert_holds(&chat(&system, "default:voice", NIGHT_QUESTION).await.1, "18 degrees");
    let reply = system
        .post("ask", json!({"question": "토마토 야간 온도는 몇 도가 좋아?", "spoken": true}))
        .await;
    assert!(
        !reply["speech"].as_str().unwrap().contains(|c: char| c.is_ascii_alphabetic()),
        "{reply}"
    );
}

mod needs_mosquitto {
    use std::process::Command;

    use super::*;
    use crate::support::MqttClient;

    #[tokio::test(flavor = "multi_thread")]
    #[ignore = "needs mosquitto and espeak-ng"]
    async fn a_clip_gets_its_answer_with_no_other_server() {
        let system = System::start();
        system.send_readings("house-2", json!({"relative_humidity": 81})).await;
        let say = ["--stdout", "-s", "150", "What is the humidity in house two?"];
        let clip = Command::new("espeak-ng").args(say).output().unwrap().stdout;
        let (file, broker) = (system.data_dir().join("clip.wav"), system.endpoint("mqtt"));
        std::fs::write(&file, &clip).unwrap();
        let listener = MqttClient::plain(&broker).listen().await;
        let topic = format!("{broker}/greenhouse/default/house-2/ask/pole");
        assert!(
            Command::new("mosquitto_pub")
                .args(["-L", &topic, "-f"])
                .arg(file)
                .status()
                .unwrap()
                .success()
        );
        assert_holds(
            &listener.nth(1, "greenhouse/default/house-2/answer/pole").await["speech"],
            "81 percent",
        );

        let silence = [&clip[..44], &[0; 40_000]].concat();
        assert_eq!(system.call(Method::POST, "transcribe", silence).await.1["text"], "");
        let long = [&clip[..44], &vec![0; 2_000_000]].concat();
        assert_holds(
            &system.call(Method::POST, "transcribe", long).await.1["detail"],
            "longer than 30 seconds",
        );
    }
}

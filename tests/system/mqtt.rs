//! The `mqtt` door, with Mosquitto's own clients.

mod needs_mosquitto {
    use rustix::process::Signal;
    use serde_json::{Value, json};

    use crate::support::{
        Listener, Mosquitto, MqttClient, System, assert_holds, column, minutes_ago, rows, sample,
        until,
    };

    const READINGS: &str = "greenhouse/default/house-2/readings/probe";
    const ADVISORY: &str = "greenhouse/default/house-2/advisory";

    async fn ask(client: &MqttClient, listener: &Listener, device: &str, question: &str) -> Value {
        let answers = format!("greenhouse/default/house-2/answer/{device}");
        let before = listener.heard(&answers).len();
        client.publish(&format!("greenhouse/default/house-2/ask/{device}"), question, &[]);
        listener.nth(before + 1, &answers).await
    }

    async fn holds(system: &System, metric: &str, count: u64) {
        until(
            async || system.get(&format!("readings/house-2/{metric}")).await,
            |series| series["count"] == count,
        )
        .await;
    }

    #[tokio::test(flavor = "multi_thread")]
    #[ignore = "needs mosquitto"]
    async fn a_grower_is_warned_and_answered_aloud_and_no_restart_loses_a_reading() {
        let mut broker = Mosquitto::start().await;
        let (client, flags) = (broker.client(), broker.flags());
        client.publish("greenhouse/default/house-2/ask/stale", "Is anything wrong?", &["--retain"]);
        let mut system = System::start_with(&Vec::from_iter(flags.iter().map(String::as_str)));
        let listener = client.listen().await;
        system.ingest("guide.md", sample("tomato-climate.md")).await;
        system
            .set(
                "zones/house-2",
                json!({"crop": "tomato", "timezone": "Asia/Seoul", "names": ["house 2", "2동"]}),
            )
            .await;
        assert!(
            system.cli(&["rules", "set", "house-2", "relative_humidity-above-85"]).status.success()
        );

        client.publish(READINGS, rows("relative_humidity", &[91.0; 25], 0), &[]);
        let advisory = listener.nth(1, ADVISORY).await;
        assert_eq!(
            (&advisory["state"], &advisory["sources"][0]["document"]),
            (&json!("open"), &json!("guide.md"))
        );
        assert_holds(&advisory["speech"], "above 85 percent for 30 minutes");
        assert_eq!(
            ask(&client, &listener, "a", "지금 괜찮아?").await["speech"],
            "2동 습도가 4시간째 85퍼센트보다 높습니다. Greenhouse tomato climate에 따르면 잎곰팡이병이 생기기 쉽습니다; 대책은 환기입니다."
        );
        let english = ask(&client, &listener, "b", "Is anything wrong?").await;
        assert_eq!(
            english["speech"],
            "The humidity in house 2 has been above 85 percent for 4 hours. Greenhouse tomato climate says that favours leaf mould; the remedy is ventilation."
        );
        assert_eq!(
            (&english["readings"][0]["count"], column(&english["sources"], "document")[0]),
            (&json!(25), "guide.md")
        );
        ask(&client, &listener, "a", "What was the highest humidity in the last 3 hours?").await;
        assert_holds(
            &ask(&client, &listener, "a", "And the lowest?").await["speech"],
            "lowest at 91 percent",
        );
        assert_eq!(ask(&client, &listener, "c", "And the lowest?").await["answered"], false);

        system.process.end(Signal::KILL);
        (1..=30).for_each(|minutes| {
            client.publish(
                READINGS,
                json!({"time": minutes_ago(minutes), "co2": 400 + minutes}),
                &[],
            )
        });
        client.publish("greenhouse/default/house-2/ask/late", "Is anything wrong?", &[]);
        broker.stop();
        broker.resume().await;
        system.restart();
        holds(&system, "co2", 30).await;

        broker.stop();
        system
            .call(
                reqwest::Method::POST,
                "readings/house-2?device=probe",
                rows("relative_humidity", &[70.0], 0).to_string(),
            )
            .await;
        system.advisories(|all| all[0]["state"] == "cleared").await;
        broker.resume().await;
        client.publish(READINGS, json!({"co2": 500}), &[]);
        holds(&system, "co2", 31).await;
        let all_clear = until(
            async || listener.heard(ADVISORY).pop().unwrap(),
            |last| last["state"] == "cleared",
        )
        .await;
        assert_eq!(all_clear["id"], advisory["id"]);
        for device in ["stale", "late"] {
            assert_eq!(
                listener.heard(&format!("greenhouse/default/house-2/answer/{device}")),
                [] as [Value; 0]
            );
        }
        assert!(!system.process.output().contains("p@ss"));
    }

    #[tokio::test(flavor = "multi_thread")]
    #[ignore = "needs mosquitto"]
    async fn the_embedded_broker_serves_gateways_rhasspy_and_home_assistant() {
        let system = System::start_with(&["--mqtt-follow", "house-2=zigbee2mqtt/#"]);
        let endpoints: Value = serde_json::from_slice(
            &std::fs::read(system.data_dir().join("endpoints.json")).unwrap(),
        )
        .unwrap();
        let client = MqttClient::plain(endpoints["mqtt"].as_str().unwrap());
        let listener = client.listen().await;
        client.publish("zigbee2mqtt/bridge/info", json!({"temperature": 50}), &[]);
        client.publish("zigbee2mqtt/North", json!({"temperature": 21.5, "linkquality": 80}), &[]);
        holds(&system, "air_temperature", 1).await;
        assert_holds(
            &ask(&client, &listener, "a", r#"{"question": "지금 온도 몇 도야?"}"#).await["speech"],
            "21.5도입니다",
        );
        assert_holds(
            &ask(&client, &listener, "a", "RIFF1234WAVEfmt ").await["error"],
            "the clip cannot be read",
        );

        let heard =
            json!({"input": "what is the temperature", "siteId": "house-2", "sessionId": "s1"});
        client.publish("hermes/nlu/intentNotRecognized", &heard, &[]);
        assert_eq!(
            listener.nth(1, "hermes/tts/say").await,
            json!({"siteId": "house-2", "text": "The temperature in house-2 is 21.5 degrees."})
        );
        let intent = json!({"input": "what is the temperature", "siteId": "kitchen", "sessionId": "s2", "intent": {"intentName": "smartfarm"}});
        client.publish("hermes/intent/smartfarm", intent, &[]);
        assert_eq!(listener.nth(1, "hermes/dialogueManager/endSession").await["sessionId"], "s2");

        client.publish("homeassistant/status", "online", &[]);
        let config = listener
            .nth(1, "homeassistant/sensor/smartfarm_7_default_house-2/air_temperature/config")
            .await;
        let state = listener.nth(1, config["state_topic"].as_str().unwrap()).await;
        assert_eq!(
            (&config["value_template"], &state["air_temperature"], &state["advisory"]),
            (&json!("{{ value_json.air_temperature }}"), &json!(21.5), &json!("OFF"))
        );

        client.publish("greenhouse/default/North/readings/probe", json!({"co2": 400}), &[]);
        let letters = until(
            async || system.get("dead-letters").await["dead_letters"].take(),
            |letters| letters[0].is_object(),
        )
        .await;
        assert_holds(&letters[0]["cause"], "is not a zone id");
    }

    #[tokio::test(flavor = "multi_thread")]
    #[ignore = "needs mosquitto"]
    async fn a_gateway_past_its_limit_is_held_back_and_counted_and_loses_nothing() {
        let system = System::start_with(&["--mqtt-rate-limit", "10"]);
        let client = MqttClient::plain(&system.endpoint("mqtt"));
        client.publish(READINGS, json!({"co2": 500}), &[]);
        assert_eq!(system.metric("held_back_total{protocol=\"mqtt\"}").await, 0.0);
        client.publish(READINGS, json!({"co2": 500}), &["--repeat", "39", "-q", "0"]);
        until(async || system.get("readings/house-2/co2").await, |series| series["count"] == 40)
            .await;
        assert!(system.metric("held_back_total{protocol=\"mqtt\"}").await > 0.0);
        assert!(system.process.output().contains("faster than --mqtt-rate-limit"));
    }
}

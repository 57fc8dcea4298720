//! Spreadsheets of readings, and devices that speak in their own way.

use reqwest::Method;
use serde_json::{Value, json};

use crate::support::{System, assert_holds, until};

async fn newest(system: &System, zone: &str, metric: &str, wanted: f64) {
    let look = async || system.get(&format!("readings/{zone}/{metric}")).await["points"].take();
    until(look, |all| all.as_array().unwrap().last().is_some_and(|own| own["value"] == wanted))
        .await;
}

async fn confirm(system: &System, route: &str, device: Value) -> u16 {
    system.call(Method::PUT, &format!("zones/{route}"), device.to_string()).await.0
}

#[tokio::test(flavor = "multi_thread")]
async fn a_workbook_is_imported_and_a_log_with_no_measurement_is_refused() {
    let system = System::start();
    for (zone, name) in (1..).zip([
        "date-and-time.xlsx",
        "merged-title.xls",
        "notes-first.xlsx",
        "unit-in-format.xlsx",
    ]) {
        let (file, zone) = (format!("fixtures/logs/{name}"), format!("z{zone}"));
        system.run(&["readings", "import", &file, "--zone", &zone, "--wait"]);
        for (metric, expected) in
            [("air_temperature", [19.5, 23.0]), ("relative_humidity", [72.0, 82.0])]
        {
            let series =
                system.get(&format!("readings/{zone}/{metric}?from=2026-01-01T00:00:00Z")).await;
            let range =
                ["min", "max"].map(|own| (series[own].as_f64().unwrap() * 100.0).round() / 100.0);
            assert_eq!((range, &series["count"]), (expected, &json!(6)), "{name}");
        }
    }
    let wordy = "time,note\n2026-05-01 10:00,warm\n2026-05-01 11:00,cool\n";
    for route in ["readings/z1?history=true", "readings/z1", "zones/z1/preview"] {
        let (status, problem) = system.call(Method::POST, route, wordy).await;
        assert_eq!(status, 400, "{route}");
        assert_holds(&problem["detail"], "no column beside the time holds numbers");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_new_device_is_shown_and_its_mapping_is_its_own() {
    let mut system = System::start();
    let sent = r#"{"temperature": 20, "t1": 59}"#;
    for device in ["a", "b"] {
        system.send_readings(&format!("z?device={device}"), sent).await;
    }
    let shown = &system.get("devices").await["devices"][0];
    assert_eq!((&shown["last_payload"], &shown["is_confirmed"]), (&json!(sent), &json!(false)));
    assert_eq!(
        [0, 1].map(|at| &shown["columns"][at]["metric"]),
        [&Value::Null, &json!("air_temperature")]
    );

    let columns = json!({"t1": {"metric": "soil_temperature", "unit": "°F"}, "temperature": {"metric": "ignore"}});
    assert_eq!(confirm(&system, "z/devices/a", json!({"topic": "#"})).await, 400);
    assert_eq!(confirm(&system, "z/devices/a", json!({"columns": columns})).await, 204);
    system.set("zones/z", json!({"crop": "tomato"})).await;
    newest(&system, "z", "soil_temperature", 15.0).await;
    assert_eq!(system.get("readings/z/air_temperature").await["devices"], json!(["b"]));

    let tried =
        "zones/z/preview?columns=%7B%22temperature%22:%7B%22metric%22:%22soil_temperature%22%7D%7D";
    let (_, preview) =
        system.call(Method::POST, tried, "time,temperature\n2026-05-01T03:00:00Z,20").await;
    assert_eq!(preview["columns"][0]["metric"], "soil_temperature");
    assert_eq!(system.get("zones/z").await["columns"], json!({}));

    let [sensor, admin] = ["sensor", "admin"].map(|role| system.new_token("default", role));
    for (token, status) in [(&*sensor, 200), (&admin, 403), ("sf_made_up", 401)] {
        let upload = "PASSKEY=1&dateutc=now&tempinf=50";
        assert_eq!(system.call(Method::POST, &format!("/in/{token}/shed"), upload).await.0, status);
    }
    system.token = Some(admin);
    newest(&system, "shed", "air_temperature", 10.0).await;
}

mod needs_mosquitto {
    use std::process::Command;

    use super::*;
    use crate::support::{MqttClient, token_id};

    #[tokio::test(flavor = "multi_thread")]
    #[ignore = "needs mosquitto"]
    async fn devices_on_their_own_topics_are_heard_placed_and_read() {
        let system = System::start_with(&["--mqtt-follow", "bay=+/sensor/#"]);
        let client = MqttClient::plain(&system.endpoint("mqtt"));
        client.publish("bay1/sensor/temperature/state", 20.4, &[]);
        client.publish("bay1/sensor/humidity/state", 78, &["-V", "5"]);
        newest(&system, "bay", "air_temperature", 20.4).await;
        newest(&system, "bay", "relative_humidity", 78.0).await;

        // Its topics have the shape of smartfarm's own state messages.
        client.publish("greenhouse/sensor/co2/state", 612, &[]);
        newest(&system, "bay", "co2", 612.0).await;

        let exposes = json!([{"property": "temperature", "access": 1, "unit": "°F"}]);
        let list = json!([{"friendly_name": "House 1", "definition": {"exposes": exposes}}]);
        client.publish("zigbee2mqtt/bridge/devices", list, &["--retain"]);
        client.publish("zigbee2mqtt/House 1", json!({"temperature": 50, "linkquality": 9}), &[]);
        let all =
            until(async || system.get("devices").await["devices"].take(), |all| all[2].is_object());
        let heard = all.await[0].take();
        assert_eq!((&heard["zone"], &heard["columns"][0]["value"]), (&Value::Null, &json!(10.0)));
        let route = format!("bay/devices/{}", heard["id"].as_str().unwrap());
        assert_eq!(confirm(&system, &route, json!({"topic": heard["topic"]})).await, 204);
        let send = async || {
            client.publish("zigbee2mqtt/House 1", json!({"temperature": 59}), &[]);
            system.get("readings/bay/air_temperature").await["min"].take()
        };
        until(send, |lowest| *lowest == 15.0).await;
        assert_eq!(system.get("dead-letters").await["dead_letters"], json!([]));
    }

    #[tokio::test(flavor = "multi_thread")]
    #[ignore = "needs mosquitto"]
    async fn a_token_of_home_assistant_discovers_its_own_farm_alone() {
        let system = System::start();
        for farm in ["north", "south"] {
            system.run(&["readings", "simulate", "--zone", "bay", "--once", "--farm", farm]);
        }
        let (token, broker) = (system.new_token("north", "read"), system.endpoint("mqtt"));
        let hear = async || {
            let mut listen = Command::new("mosquitto_sub");
            listen.args([
                "-V",
                "5",
                "-v",
                "-W",
                "2",
                "-L",
                &format!("{broker}/homeassistant/sensor/+/+/config"),
            ]);
            let heard =
                listen.args(["-u", &format!("{}-mqtt", token_id(&token)), "-P", &token]).output();
            String::from_utf8(heard.unwrap().stdout).unwrap()
        };
        let heard = until(hear, |heard| heard.contains(r#""device_class":"temperature""#)).await;
        assert!(
            heard.starts_with("homeassistant/sensor/smartfarm_5_north_bay/")
                && !heard.contains("south")
        );
    }
}

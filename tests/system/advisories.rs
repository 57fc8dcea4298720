use futures::StreamExt;
use reqwest::Method;
use rustix::process::Signal;
use serde_json::{Value, json};
use smartfarm_schemas::time::Time;

use crate::support::{Process, System, assert_holds, column, rows, sample, smartfarm, until};

#[tokio::test(flavor = "multi_thread")]
async fn an_episode_is_told_once_by_several_workers_and_across_a_crash_and_history_never() {
    let mut system = System::start_on_fixed_port();
    let worker = Process::spawn(
        smartfarm().env("NATS_URL", &system.nats).args(["worker", "measure", "advise"]),
    );
    until(async || worker.output(), |output| output.contains("running")).await;
    let client = async_nats::connect(&system.nats).await.unwrap();
    let mut told = client.subscribe("smartfarm.default.out.advisory.*").await.unwrap();
    client.flush().await.unwrap();
    system.ingest("guide.md", sample("tomato-climate.md")).await;
    system.set("zones/a", json!({"crop": "토마토"})).await;
    let proposed = system.get("zones/a/proposed-rules").await["rules"].take();
    let rule = proposed
        .as_array()
        .unwrap()
        .iter()
        .find(|rule| rule["id"] == "relative_humidity-above-85")
        .unwrap();
    assert_holds(&rule["sources"][0]["text"], "stays above 85%");
    system.set("zones/a/rules/damp", rule.clone()).await;

    let twice = [[90.0; 5], [70.0; 5], [70.0; 5], [90.0; 5]].concat();
    system.send_readings("a?history=true", rows("relative_humidity", &twice, 0)).await;
    assert_eq!(system.post("zones/a/trial", rule.clone()).await["count"], 2);
    assert_eq!(system.get("advisories").await["advisories"], json!([]));

    let damp = rows("relative_humidity", &[90.0; 8], 10);
    let (later, first) = damp.as_array().unwrap().split_at(4);
    let send_twice = async |some: &[Value]| {
        for row in some.iter().rev().flat_map(|row| [row, row]) {
            system.call(Method::POST, "readings/a", row.to_string()).await;
        }
    };
    // In whatever order the workers store these, they span half an hour.
    send_twice(first).await;
    let open: Value = serde_json::from_slice(&told.next().await.unwrap().payload).unwrap();
    assert_holds(&open["message"], "습도가 30분째 85%보다 높습니다");
    send_twice(later).await;
    system.process.end(Signal::KILL);
    system.restart();
    // Inside the limit, but not by the hysteresis.
    system.send_readings("a", rows("relative_humidity", &[84.0], 5)).await;
    assert_eq!(system.advisories(|_| true).await, std::slice::from_ref(&open));
    client.flush().await.unwrap();
    system.send_readings("a", rows("relative_humidity", &[75.0], 2)).await;
    system.send_readings("a", rows("relative_humidity", &[75.0], 0)).await;
    let cleared: Value = serde_json::from_slice(&told.next().await.unwrap().payload).unwrap();
    assert_eq!((&cleared["id"], &cleared["state"]), (&open["id"], &json!("cleared")));
    told.drain().await.unwrap();
    assert_eq!((told.count().await, system.advisories(|_| true).await), (0, vec![cleared]));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_check_of_yesterday_tells_todays_advisory_last() {
    let system = System::start();
    // A place where it is about noon now. These names count westwards.
    let timezone = format!("Etc/GMT{:+}", Time::now().0 / 3_600_000 % 24 - 12);
    system.set("zones/a", json!({"timezone": timezone})).await;
    let frost = json!({"metric": "air_temperature", "below": 2, "duration_minutes": 0});
    system.set("zones/a/rules/frost", frost).await;
    system.send_readings("a", rows("air_temperature", &[1.0, 0.9], 0)).await;
    system.advisories(|all| !all.is_empty()).await;
    let place_in = async |question| {
        let reply = system.ask(question).await;
        reply["answer"].as_str().unwrap().find("An advisory is open").expect("it is told")
    };
    assert_eq!(place_in("Is anything wrong?").await, 0);
    assert!(place_in("Was anything wrong yesterday?").await > 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn silence_is_an_advisory_and_bad_values_raise_none() {
    let system = System::start();
    system.set("zones/a", json!({"silent_after_minutes": 20})).await;
    system.set("zones/a/rules/guard-frost", json!({"enabled": false})).await;
    system
        .set(
            "zones/a/rules/frost",
            json!({"metric": "air_temperature", "below": 2, "duration_minutes": 0}),
        )
        .await;
    system.send_readings("a?device=broken", rows("air_temperature", &[-127.0; 3], 0)).await;
    system.send_readings("a?device=quiet", rows("co2", &[400.0], 30)).await;
    let all = system.advisories(|all| !all.is_empty()).await;
    assert_eq!(
        column(&json!(all), "message"),
        ["The sensor quiet in a has sent nothing for 30 minutes."]
    );
    system.send_readings("a?device=quiet", rows("co2", &[410.0], 0)).await;
    system.advisories(|all| all.len() == 1 && all[0]["state"] == "cleared").await;

    system.send_readings("a?device=sound", rows("air_temperature", &[1.0], 0)).await;
    system.advisories(|all| all[0]["state"] == "open" && all[0]["rule"] == "frost").await;
    assert_eq!(system.call(Method::DELETE, "zones/a/rules/frost", "").await.0, 204);
    system.advisories(|all| all.iter().all(|one| one["state"] == "cleared")).await;
    for bad in [
        json!({"metric": "air_temprature", "above": 1}),
        json!({"metric": "co2"}),
        json!({"metric": "co2", "above": 1, "below": 2}),
    ] {
        assert_eq!(
            system.call(Method::PUT, "zones/a/rules/bad", bad.to_string()).await.0,
            400,
            "{bad}"
        );
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_clock_that_is_ahead_counts_at_once_and_what_is_no_longer_watched_is_cleared() {
    let system = System::start();
    let rule = |metric| json!({"metric": metric, "above": 85, "duration_minutes": 0});
    for zone in ["a", "b"] {
        system.set(&format!("zones/{zone}/rules/high"), rule("relative_humidity")).await;
        system.send_readings(zone, rows("relative_humidity", &[90.0], 1)).await;
    }
    system.advisories(|all| all.len() == 2).await;
    system.send_readings("a", rows("relative_humidity", &[91.0], -9 * 60)).await;
    let zone = system.get("zones/a").await;
    assert_holds(&zone["warnings"][0], "check its clock");
    assert_eq!(zone["series"][0]["value"], 91.0);
    assert_eq!(column(&json!(system.advisories(|_| true).await), "state"), ["open", "open"]);

    system.set("zones/a/rules/high", rule("soil_moisture")).await;
    assert_eq!(system.call(Method::DELETE, "zones/b", "").await.0, 204);
    let ended = system.advisories(|all| all.iter().all(|one| one["state"] == "cleared")).await;
    assert_eq!(ended.len(), 2);
    ended.iter().for_each(|one| assert_holds(&one["message"], "No longer watched"));
    assert_eq!(column(&system.get("zones").await["zones"], "id"), ["a"]);
}

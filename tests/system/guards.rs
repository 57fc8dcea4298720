//! What a zone is warned of with no rule set, and what an advisory says afterwards.

use futures::{FutureExt, StreamExt};
use reqwest::Method;
use serde_json::{Value, json};
use smartfarm_schemas::time::{HOUR, MINUTE, Time, time_zone};

use crate::support::{System, assert_holds, column, minutes_ago, rows, sample, until};

/// The open advisories, as `ZONE RULE` and sorted.
async fn open(system: &System) -> Vec<String> {
    let all = system.get("advisories?state=open").await["advisories"].take();
    let name = |one: &Value| {
        format!("{} {}", one["zone"].as_str().unwrap(), one["rule"].as_str().unwrap_or("-"))
    };
    let mut names = Vec::from_iter(all.as_array().unwrap().iter().map(name));
    names.sort();
    names
}

async fn comes_to(system: &System, expected: &[&str]) {
    until(async || open(system).await, |names| names == expected).await;
}

async fn guard(system: &System, zone: &str, id: &str) -> Value {
    let list = system.get(&format!("zones/{zone}/rules")).await;
    list["guards"].as_array().unwrap().iter().find(|own| own["id"] == id).unwrap().clone()
}

#[tokio::test(flavor = "multi_thread")]
async fn frost_heat_and_bad_probes_are_told_from_the_first_reading() {
    let system = System::start();
    system.send_readings("cold", json!({"temperature": -3})).await;
    system.send_readings("hot", json!({"temperature": 45})).await;
    system.send_readings("mild", rows("air_temperature", &[7.0, 7.5], 0)).await;
    system.send_readings("broken", rows("air_temperature", &[-127.0; 8], 0)).await;
    system.send_readings("stuck", rows("air_temperature", &[21.5; 80], 0)).await;
    comes_to(&system, &["broken -", "cold guard-frost", "hot guard-heat", "stuck -"]).await;
    let all = json!(system.get("advisories").await.to_string());
    ["implausible values for 1 hour 10 minutes", "stuck at 21.5 °C"]
        .iter()
        .for_each(|part| assert_holds(&all, part));

    // The crop's own limit, then the grower's, and a guard that is off.
    system.set("zones/mild", json!({"crop": "오이"})).await;
    system.set("zones/hot/rules/guard-heat", json!({"above": 50})).await;
    system.run(&["rules", "set", "broken", "guard-probes", "--off"]);
    system.send_readings("hot", json!({"temperature": 45})).await;
    system.send_readings("stuck", json!({"air_temperature": 21.7})).await;
    comes_to(&system, &["cold guard-frost", "mild guard-frost"]).await;
    assert_eq!(system.call(Method::DELETE, "zones/hot/rules/guard-heat", "").await.0, 204);
    assert_eq!(guard(&system, "hot", "guard-heat").await["above"], 40.0);

    system
        .ingest("guide.md", "# Tomato\n\nTemperatures below 9 °C cause chilling injury in tomato.")
        .await;
    system.set("zones/mild", json!({"crop": "tomato"})).await;
    let frost =
        until(async || guard(&system, "mild", "guard-frost").await, |own| own["below"] == 9.0)
            .await;
    assert_eq!(frost["sources"][0]["document"], "guide.md");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_device_is_missed_by_its_own_rhythm() {
    let system = System::start();
    let slow = (0..8).map(|turn| json!({"time": minutes_ago(110 + 120 * turn), "co2": 400 + turn}));
    system.send_readings("slow", Value::from_iter(slow)).await;
    system.send_readings("quick", rows("co2", &[400.0, 410.0, 420.0, 430.0, 440.0], 110)).await;
    comes_to(&system, &["quick -"]).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn only_recovered_values_clear_an_advisory_and_it_keeps_what_happened() {
    let system = System::start();
    // A place where it is about noon now, and was night nine hours ago. These names count westwards.
    system
        .set("zones/a", json!({"timezone": format!("Etc/GMT{:+}", Time::now().0 / HOUR % 24 - 12)}))
        .await;
    system.set("zones/a/rules/guard-frost", json!({"enabled": false})).await;
    system
        .set(
            "zones/a/rules/night",
            json!({"metric": "air_temperature", "below": 5, "period": "night"}),
        )
        .await;
    let falling = Vec::from_iter((0..60).map(|step| 1.0 - f64::from(step) / 10.0));
    system.send_readings("a", rows("air_temperature", &falling, 2)).await;
    assert_eq!(column(&json!(system.advisories(|all| !all.is_empty()).await), "state"), ["open"]);
    system.send_readings("a", rows("air_temperature", &[12.0], 0)).await;
    let past = system.advisories(|all| all[0]["state"] == "cleared").await;
    assert_holds(&past[0]["opened_as"], "below 5 °C");
    assert_holds(&past[0]["message"], "reached -4.9 °C");
}

#[tokio::test(flavor = "multi_thread")]
async fn an_edited_rule_credits_no_manual() {
    let system = System::start();
    system.ingest("guide.md", sample("tomato-climate.md")).await;
    system.set("zones/a", json!({"crop": "tomato"})).await;
    system.run(&["rules", "set", "a", "relative_humidity-above-85"]);
    let mut rule = system.get("zones/a/rules").await["rules"][0].take();
    assert_eq!(rule["sources"][0]["document"], "guide.md");
    rule["above"] = 60.into();
    system.set("zones/a/rules/relative_humidity-above-85", rule).await;
    system.send_readings("a", rows("relative_humidity", &[70.0; 5], 0)).await;
    let open = system.advisories(|all| !all.is_empty()).await.remove(0);
    assert_eq!(
        (&open["message"], &open["sources"]),
        (&json!("The humidity in a has been above 60% for 30 minutes (70%)."), &json!([]))
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn a_wrong_clock_hides_no_frost_and_an_import_raises_none() {
    let system = System::start_through(|mut up| {
        up.env("TZ", "Asia/Seoul");
        up
    });
    let in_utc_1 =
        Time::now().local(&time_zone("Etc/GMT-1").unwrap()).strftime("%FT%T").to_string();
    for (zone, time) in [("offset", in_utc_1.as_str()), ("unset", "1970-01-01T00:00:41")] {
        let message = json!({"Time": time, "DS18B20": {"Temperature": -3}, "TempUnit": "C"});
        assert_eq!(system.send_readings(zone, message).await["rejected"], 0);
    }
    system.send_readings("reset", "time,temp\n2000-01-02 00:05,-3\n2000-01-02 00:10,-3\n").await;
    assert_eq!(system.get("zones/reset").await["series"][0]["value"], -3.0);
    system.send_readings("imported?device=probe", rows("air_temperature", &[20.0], 20)).await;
    system
        .send_readings("imported?device=probe&history=true", rows("air_temperature", &[-3.0; 2], 0))
        .await;
    system.send_readings("imported?device=other", rows("co2", &[400.0], 0)).await;
    comes_to(&system, &["offset guard-frost", "reset guard-frost", "unset guard-frost"]).await;

    assert_eq!(system.get("zones/offset").await["timezone"], "Asia/Seoul");
    let midwinter =
        "readings/offset/air_temperature?from=2025-12-21T03:00:00Z&to=2025-12-22T03:00:00Z";
    let night = system.get(midwinter).await["nights"][0].take();
    for (end, expected) in [(0, "2025-12-21T17:17+09:00"), (1, "2025-12-22T07:43+09:00")] {
        let [found, expected] = [night[end].as_str().unwrap(), expected]
            .map(|own| Time::try_from(own.to_owned()).unwrap().0);
        assert!((found - expected).abs() <= 2 * MINUTE, "{night}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_column_that_may_mean_something_else_is_held_back_until_the_grower_says() {
    let system = System::start();
    system.send_readings("a", json!({"temp": 68, "rh": 0.85, "ec": 2400})).await;
    system.send_readings("mast", json!({"temp": -4, "windspeed": 3, "rain": 0})).await;
    comes_to(&system, &["a -", "a -", "a -", "mast -"]).await;
    assert_eq!(
        column(&system.get("zones/a").await["held"], "looks_like"),
        ["°F", "µS/cm", "ratio"]
    );
    assert_eq!(system.get("readings/a/air_temperature").await["count"], 0);
    assert_holds(
        &system.ask("What is the temperature in mast now?").await["answer"],
        "looks like outside air",
    );

    system.run(&["zones", "set", "a", "--column", "temp=air_temperature:°F"]);
    system.run(&["zones", "set", "mast", "--column", "temp=air_temperature"]);
    comes_to(&system, &["a -", "a -", "mast guard-frost"]).await;
    assert_eq!(system.get("readings/a/air_temperature").await["max"], 20.0);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_thermometer_is_doubted_once_it_reads_what_no_air_reaches_and_not_for_mere_heat() {
    let system = System::start();
    for (zone, later) in [("fahrenheit", 72), ("hot", 55)] {
        system.send_readings(zone, json!({"temp": 35})).await;
        let receipt = system.send_readings(zone, json!({"temp": later})).await;
        assert_eq!(receipt["warnings"].to_string().contains("held back"), zone == "fahrenheit");
    }
    comes_to(&system, &["fahrenheit -", "hot guard-heat"]).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_thermometer_that_is_held_back_still_tells_of_what_is_a_frost_in_either_scale() {
    let system = System::start();
    for value in [15.0, 88.3, 14.0, 1.0] {
        system.send_readings("a", json!({"temp": value})).await;
    }
    assert_eq!(column(&system.get("zones/a").await["held"], "looks_like"), ["°F"]);
    comes_to(&system, &["a -", "a guard-frost"]).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_probe_that_died_in_one_frost_does_not_hide_the_next() {
    let system = System::start();
    system.set("zones/a", json!({"silent_after_minutes": 0})).await;
    // It speaks every seven hours, so its last word is old and yet counts.
    let cold = [0, 7, 14, 21]
        .map(|hours| json!({"time": minutes_ago(60 * (13 + hours)), "temperature": 1}));
    system.send_readings("a?device=dying", json!(cold)).await;
    comes_to(&system, &["a guard-frost"]).await;
    system.send_readings("a?device=sound", rows("air_temperature", &[20.0], 1)).await;
    assert_holds(
        &system.advisories(|all| all[0]["state"] == "cleared").await[0]["message"],
        "No longer watched",
    );
    system.send_readings("a?device=sound", json!({"air_temperature": -3})).await;
    comes_to(&system, &["a guard-frost"]).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn the_worst_probe_counts() {
    let system = System::start();
    let client = async_nats::connect(&system.nats).await.unwrap();
    let mut states = client.subscribe("greenhouse.default.a.state").await.unwrap();
    system.send_readings("a?device=door", json!({"temperature": 1})).await;
    system.send_readings("a?device=middle", json!({"temperature": 23.1})).await;
    comes_to(&system, &["a guard-frost"]).await;
    while states.next().now_or_never().is_some() {}
    let state = states.next().await.unwrap().payload;
    assert_eq!(serde_json::from_slice::<Value>(&state).unwrap()["air_temperature"], 1.0);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_sender_that_makes_up_names_blinds_neither_its_own_zone_nor_another() {
    let system = System::start();
    let jetstream = system.jetstream().await;
    let mut acks = Vec::new();
    for number in 0..1100 {
        let subject = format!("smartfarm.default.in.readings.noisy.random-{number}");
        acks.push(jetstream.publish(subject, r#"{"co2": 400}"#.into()).await.unwrap());
    }
    for ack in acks {
        ack.await.unwrap();
    }
    for zone in ["noisy", "new"] {
        let receipt =
            system.send_readings(&format!("{zone}?device=probe"), json!({"temperature": -3})).await;
        assert_eq!(receipt["rejected"], 0);
    }
    comes_to(&system, &["new guard-frost", "noisy guard-frost"]).await;
    system.send_readings("noisy?device=warm", json!({"temperature": 20})).await;
    assert_eq!(open(&system).await, ["new guard-frost", "noisy guard-frost"]);
    assert_eq!(system.get("readings/noisy/co2").await["count"], 1100);
}

#[tokio::test(flavor = "multi_thread")]
async fn asked_by_day_about_tonight_it_tells_what_is_open_now() {
    let system = System::start();
    let hours_past_noon = Time::now().0 / HOUR % 24 - 12;
    system.set("zones/cold", json!({"timezone": format!("Etc/GMT{hours_past_noon:+}")})).await;
    system.send_readings("cold", json!({"temperature": -3})).await;
    comes_to(&system, &["cold guard-frost"]).await;
    let answer = system.ask("Is everything OK tonight?").await["answer"].take();
    ["-3 °C", "Tonight has no readings yet"].iter().for_each(|part| assert_holds(&answer, part));
}

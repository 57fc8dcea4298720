//! The brief and the report, the risk of diseases, and the forecast.

use reqwest::Method;
use serde_json::{Value, json};
use smartfarm_schemas::time::{HOUR, Time};

use crate::support::{Receiver, System, assert_holds, column, minutes_ago, sample, until};

const GREY_MOULD: &str = "# Tomato\n\n## Grey mould\n\nGrey mould is favoured by temperatures of 17 to 24 °C and high humidity.\n\n\
    Control grey mould by ventilation.";

/// A row every 20 minutes for so many hours, up to now. `row` is given how many hours ago it was.
fn log(hours: i64, row: impl Fn(f64) -> Value) -> Value {
    let at = |step: i64| {
        let mut row = row(step as f64 / 3.0);
        // So that no probe counts as stuck.
        for value in row.as_object_mut().unwrap().values_mut().filter(|own| **own != 0.4) {
            *value = json!(value.as_f64().unwrap() + [0.0, 0.02][step as usize % 2]);
        }
        row["time"] = minutes_ago(20 * step).into();
        row
    };
    (0..=3 * hours).rev().map(at).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn yesterdays_heat_does_not_hide_a_frost_that_is_coming() {
    let system = System::start();
    system.set("zones/a", json!({"crop": "tomato"})).await;
    let row = |ago: i64, air: f64| json!({"time": minutes_ago(ago), "air_temperature": air});
    let heat = (0..12).map(|step| row(900 - 10 * step, 45.0 + step as f64 / 10.0));
    system.send_readings("a?history=true", Value::from_iter(heat)).await;
    let fall = (0..=8).map(|step| row(40 - 5 * step, 14.0 - step as f64));
    system.send_readings("a", Value::from_iter(fall)).await;

    let open = system.get("advisories").await["advisories"].take();
    let warning = open.as_array().unwrap().iter().find(|own| own["rule"] == "guard-trend");
    let warning = warning.unwrap_or_else(|| panic!("{open}"))["message"].as_str().unwrap();
    let brief = system.get("brief").await["text"].take();
    assert_holds(&brief, "rose to 46.1 °C");
    assert_holds(&brief, warning);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_low_of_the_night_comes_before_ten_lesser_findings() {
    let system = System::start();
    system.ingest("guide.md", sample("tomato-climate.md")).await;
    // A place where it is about nine in the morning. These names count westwards.
    let timezone = format!("Etc/GMT{:+}", (Time::now().0 / HOUR % 24 - 9 + 36) % 24 - 12);
    for (zone, name) in [("a", "1동"), ("b", "2동"), ("c", "<i>3동")] {
        system
            .set(
                &format!("zones/{zone}"),
                json!({"crop": "tomato", "timezone": timezone, "names": [name]}),
            )
            .await;
        for (rule, metric, above) in [("gas", "co2", 1200), ("salt", "ec", 4), ("base", "ph", 7)] {
            system
                .set(
                    &format!("zones/{zone}/rules/{rule}"),
                    json!({"metric": metric, "above": above}),
                )
                .await;
        }
        let night = log(24, |ago| {
            let air = if zone == "b" && ago == 5.0 { 0.4 } else { 13.0 };
            json!({"air_temperature": air, "relative_humidity": 96, "co2": 3000, "ec": 6, "ph": 8})
        });
        system.send_readings(&format!("{zone}?history=true"), night).await;
    }
    system.set("zones/d", json!({})).await;

    let brief = system.get("brief?language=en").await;
    assert!(
        brief["findings"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|own| own["severity"].is_string())
            .count()
            > 10
    );
    assert_eq!(
        (&brief["findings"][0]["zone"], &brief["findings"][0]["severity"]),
        (&json!("b"), &json!("emergency"))
    );
    let starts =
        |text: &Value, start: &str| assert!(text.as_str().unwrap().starts_with(start), "{text}");
    starts(&brief["text"], "The temperature in b fell to 0.4 °C on ");
    starts(&brief["speech"], "The temperature in b fell to 0.4 degrees on ");
    let text = brief["text"].as_str().unwrap();
    assert_eq!(text.matches(" fell to ").count() + text.matches(" rose to ").count(), 3, "{text}");
    assert!(text.ends_with("lesser findings.\nThere are no readings for d."), "{text}");
    for question in ["밤새 이상 없었어?", "Is anything wrong?", "아침 브리핑 해줘"] {
        let answer = system.ask(question).await["answer"].take();
        assert_holds(&answer.as_str().unwrap().lines().next().into(), "0.4 °C");
    }
    starts(&system.run(&["brief"]), "2동 온도가 ");

    system
        .send_readings(
            "a?history=true&device=old",
            json!({"time": minutes_ago(9 * 24 * 60), "air_temperature": 20}),
        )
        .await;
    let report = system.get("report?language=en").await;
    assert_holds(
        &report["text"],
        "in a was 13 °C to 13 °C, with a mean of 13 °C against 20 °C the week before.",
    );
    assert_eq!(report["zones"][1]["metrics"][0]["this_week"]["min"], 0.4);
    let page =
        system.request(Method::GET, "report/page").send().await.unwrap().text().await.unwrap();
    assert!(
        page.contains("&lt;i&gt;3동") && !page.contains("<i>") && page.contains("-7 °C"),
        "{page}"
    );
    assert_eq!(page.matches("<svg").count(), 3 * 6, "each zone has five metrics and a VPD");
}

#[tokio::test(flavor = "multi_thread")]
async fn damp_hours_raise_a_risk_with_its_hours_and_the_manuals_remedy() {
    let system = System::start();
    system.ingest("guide.md", GREY_MOULD).await;
    system
        .set(
            "zones/house-2",
            json!({"crop": "tomato", "names": ["house 2", "2동"], "language": "en"}),
        )
        .await;
    let id = "grey_mould-relative_humidity-above-90-at-17-24";
    until(
        async || system.get("zones/house-2/proposed-rules").await,
        |own| column(&own["rules"], "id") == [id],
    )
    .await;
    assert_holds(&system.run(&["rules", "accept", "house-2"]), "for 360 minutes in 24 hours");
    until(
        async || system.get("zones/house-2/rules").await.to_string(),
        |all| all.contains("names ventilation against"),
    )
    .await;

    let damp = log(
        48,
        |ago| json!({"air_temperature": 20, "relative_humidity": if (2.1..=20.0).contains(&ago) { 95 } else { 70 }}),
    );
    system.send_readings("house-2", damp).await;
    let all = system.advisories(|all| all.len() == 2).await;
    let by = |rule: &str| {
        all.iter().find(|one| one["rule"] == rule).unwrap_or_else(|| panic!("{all:?}"))
    };
    assert_holds(
        &by(id)["message"],
        "above 90%, with a temperature of 17 °C to 24 °C, for 18 hours of the last 24 hours",
    );
    for part in
        ["is high", "90% or more for 18 hours", "Bulger", "names ventilation against grey mould"]
    {
        assert_holds(&by("guard-grey-mould")["message"], part);
    }
    assert_eq!(by("guard-grey-mould")["sources"][0]["document"], "guide.md");

    let reply = system.ask("2동 잿빛곰팡이 위험 있어?").await;
    ["2동 잿빛곰팡이병 위험이 높습니다", "습도 90% 이상이 18시간", "대책은 환기"]
        .iter()
        .for_each(|part| assert_holds(&reply["answer"], part));
    assert_eq!(
        (&reply["answered"], &reply["sources"][0]["document"]),
        (&json!(true), &json!("guide.md"))
    );
    let own = [
        "rules",
        "try",
        "house-2",
        "own",
        "--metric",
        "relative_humidity",
        "--above",
        "90",
        "--duration",
        "360",
        "--within",
        "24",
        "--also",
    ];
    for (clause, fired) in
        [("air_temperature=15..25", "fired 1 times"), ("air_temperature=..15", "fired 0 times")]
    {
        assert_holds(&system.run(&[&own[..], &[clause]].concat()), fired);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_forecast_is_fetched_or_taken_only_for_a_zone_that_asks_for_it() {
    let hour = Time::now().0 / HOUR * 3600;
    let reply = json!({
        "latitude": 35.2, "longitude": 128.1, "utc_offset_seconds": 0,
        "hourly_units": {"time": "unixtime", "temperature_2m": "°C"},
        "hourly": {"time": [hour, hour + 3600, hour + 10 * 3600, hour + 40 * 3600], "temperature_2m": [9.0, null, -3.5, 8.0]},
    });
    let (system, weather) =
        (System::start(), Receiver::answering(move |_| (200, reply.clone())).await);
    system.run(&["alerting", "--forecast-url", &weather.url]);
    system.set("zones/a", json!({"latitude": 1, "longitude": 1})).await;
    system.set("zones/b", json!({"latitude": 35.20123, "longitude": 128.1})).await;
    system.run(&["rules", "set", "b", "guard-forecast", "--on"]);
    assert_holds(
        &system.advisories(|all| all.len() == 1).await[0]["message"],
        "Frost is forecast at b: -3.5 °C",
    );
    let asked = Vec::from_iter(weather.calls("").into_iter().map(|call| call.path));
    assert_eq!(
        asked,
        [
            "/?latitude=35.20&longitude=128.10&hourly=temperature_2m&timeformat=unixtime&forecast_hours=48"
        ]
    );

    let mild = json!({"points": [{"time": minutes_ago(-600), "air_temperature": 6}]});
    assert_eq!(system.call(Method::PUT, "zones/a/forecast", mild.to_string()).await.0, 409);
    let past = json!({"points": [{"time": minutes_ago(600), "air_temperature": 6}]});
    assert_eq!(system.call(Method::PUT, "zones/b/forecast", past.to_string()).await.0, 400);
    system.set("zones/b/forecast", mild).await;
    system.advisories(|all| all[0]["message"] == "No more frost is forecast at b.").await;
}

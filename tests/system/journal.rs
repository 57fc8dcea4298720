//! The farm's own work and figures: the journal, holds, doses and the typed query.

use base64::prelude::{BASE64_STANDARD, Engine};
use reqwest::Method;
use serde_json::{Value, json};
use smartfarm_schemas::time::{DAY, HOUR, MINUTE, Time};

use crate::support::{
    System, assert_holds, column, fixture, minutes_ago, rows, sample, smartfarm, until,
};

async fn answer(system: &System, question: &str) -> Value {
    system.ask(question).await["answer"].take()
}

#[tokio::test(flavor = "multi_thread")]
async fn a_spray_that_is_told_and_confirmed_holds_its_zone_until_it_is_corrected() {
    let mut system = System::start();
    system.set("zones/house-2", json!({"crop": "tomato", "names": ["house 2", "2동"], "area_m2": 660, "variety": "Dafnis", "planted": "2026-03-01"})).await;
    let say = async |system: &System, question: &str| {
        system.post("ask", json!({"question": question, "conversation": "c"})).await
    };
    let read_back = say(&system, "오늘 2동에 스미렉스 1000배 500리터 쳤어").await;
    assert_eq!(
        (&read_back["answered"], &read_back["entry"]["volume_l"]),
        (&json!(false), &json!(500.0))
    );
    assert_eq!(system.get("journal").await["entries"], json!([]));
    assert_holds(&say(&system, "응").await["answer"], "알 수 없습니다");
    say(&system, "응").await;
    let [entry] = &system.get("journal").await["entries"].as_array().unwrap().clone()[..] else {
        panic!("it is entered once")
    };
    assert_holds(&answer(&system, "Can we pick in house 2 today?").await, "not known");

    system.ingest("label.md", "# Sumilex\n\nDo not apply to tomatoes within 3 days of harvest. The re-entry interval is 12 hours.").await;
    assert_holds(&system.run(&["products", "label", "label.md"]), "harvest: 3 days");
    assert_holds(&answer(&system, "Can we pick in house 2 today?").await, "not known");
    system.run(&[
        "products",
        "set",
        "Sumilex",
        "--alias",
        "스미렉스",
        "--harvest-interval",
        "3",
        "--crop",
        "tomato",
        "--reentry",
        "12",
    ]);
    assert_holds(
        &answer(&system, "Can we pick in house 2 today?").await,
        "No. Do not pick in house 2 until",
    );
    let zone = system.get("zones/house-2").await;
    assert_eq!(
        (column(&zone["holds"], "kind"), &zone["variety"]),
        (vec!["harvest", "reentry"], &json!("Dafnis"))
    );
    assert_holds(&system.get("brief").await["text"], "Do not enter house 2 until");

    let id = entry["id"].as_str().unwrap();
    system.run(&["journal", "correct", id, "--time", &minutes_ago(4 * 24 * 60)]);
    assert_holds(&answer(&system, "Can we pick in house 2 today?").await, "no hold");
    assert_holds(&answer(&system, "마지막으로 약 친 게 언제야?").await, "4일 전");
    assert_eq!(system.get(&format!("journal/{id}")).await["entries"].as_array().unwrap().len(), 2);

    system.token = Some(system.new_token("default", "read"));
    say(&system, "We picked 40 kg in house 2").await;
    assert_holds(
        &system
            .post("ask", json!({"question": "yes", "conversation": "c", "may_write": true}))
            .await["answer"],
        "Nothing was entered",
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn the_journal_takes_sheets_and_photos_and_is_in_a_backup() {
    let system = System::start();
    system.set("zones/a", json!({})).await;
    let sheet = "time,zone,kind,product,harvest_interval_days\n2026-05-01 09:00,a,spray,=Sumilex,3\n2026-03-02,a,planting,,\n";
    for added in [2, 0] {
        assert_eq!(
            system.call(Method::POST, "journal-sheet", sheet).await.1["entries"]
                .as_array()
                .unwrap()
                .len(),
            added
        );
    }
    assert_eq!(system.get("zones/a").await["planted"], "2026-03-02");
    let record = system.run(&["journal", "export", "--kind", "spray"]);
    ["'=Sumilex", "2026-05-04 09:00,not known"].iter().for_each(|part| assert_holds(&record, part));
    assert_eq!(
        system.call(Method::POST, "journal-sheet", record.as_str().unwrap().to_owned()).await.1["entries"],
        json!([])
    );
    let later = sheet.replace("09:00", "18:00");
    let (_, added) = system.call(Method::POST, "journal-sheet", later).await;
    assert_eq!(added["entries"].as_array().unwrap().len(), 1, "a second spray on one day");
    let note = json!({"zone": "a", "kind": "scouting", "note": "Spots", "photo": BASE64_STANDARD.encode(fixture("leaf.jpg"))});
    let (status, logged) = system.call(Method::POST, "journal", note.to_string()).await;
    assert_eq!(status, 201);
    let typo = json!({"zone": "b", "kind": "spray", "product": "Sumilex"});
    assert_eq!(system.call(Method::POST, "journal", typo.to_string()).await.0, 400);
    system.run(&["products", "set", "Sumilex", "--reentry", "12"]);

    let backup = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    std::fs::remove_file(&backup).unwrap();
    let run = |command: &str, folder: &std::path::Path| {
        let output =
            smartfarm().arg(command).arg(&backup).arg("--data-dir").arg(folder).output().unwrap();
        assert!(output.status.success(), "{output:?}");
    };
    run("backup", &system.data_dir());
    let restored = System::start_after(|folder| run("restore", folder));
    for route in ["journal", "products"] {
        assert_eq!(restored.get(route).await, system.get(route).await);
    }
    let photo = restored
        .request(Method::GET, &format!("journal/{}/photo", logged["id"].as_str().unwrap()))
        .send()
        .await
        .unwrap();
    assert!(photo.bytes().await.unwrap().starts_with(&[0xff, 0xd8]));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_question_and_a_query_give_the_same_figures_for_nights_days_and_houses() {
    let system = System::start();
    // "Yesterday" must stay the same day until the last question.
    until(async || Time::now().0 % DAY, |clock| *clock < DAY - 3 * MINUTE).await;
    let today = Time::now().0 / DAY * DAY;
    for (zone, night) in [("house-1", 12.0), ("house-2", 14.0)] {
        let row = |hour: i64| {
            let is_day = (6..18).contains(&(hour % 24));
            json!({"time": Time(today - 3 * DAY + hour * HOUR), "air_temperature": if is_day { 24.0 } else { night }, "난방온도": 17.5, "환기온도": 26, "solar_radiation": if is_day { 500 } else { 0 }})
        };
        system
            .send_readings(&format!("{zone}?history=true"), Value::from_iter((0..=72).map(row)))
            .await;
    }
    let query = json!({"metrics": ["air_temperature"], "period": "night", "group_by": "day", "windows": [{"from": Time(today - 2 * DAY), "to": Time(today)}]});
    let results = system.post("query", query).await["results"].take();
    assert_eq!(
        (&results[1]["value"], &results[0]["groups"][1]["value"]),
        (&json!(14.0), &json!(12.0))
    );
    assert_eq!(
        system
            .call(
                Method::POST,
                "query",
                json!({"metrics": ["co2"], "aggregate": "sum"}).to_string()
            )
            .await
            .0,
        400
    );
    for (question, part) in [
        ("2동 어제 야간 평균온도는?", "평균 14 °C"),
        ("Compare the mean temperature of house 1 and house 2 yesterday", "a difference of 1 °C"),
        ("2동 어제 주야간 온도차", "10 °C"),
        ("Total radiation in house 1 yesterday", "21.6 MJ/m²"),
        ("How many hours was house 1 between 20 and 30 °C yesterday?", "for 12 hours"),
        ("2동 난방 설정온도", "17.5 °C"),
    ] {
        assert_holds(&answer(&system, question).await, part);
    }
    let unread = system.ask("What was the median temperature in house 1 yesterday?").await;
    assert_eq!((&unread["answered"], &unread["readings"]), (&json!(false), &json!([])));
    assert_holds(&unread["question_back"], "median");
}

#[tokio::test(flavor = "multi_thread")]
async fn readings_come_with_the_manuals_advice_and_a_cited_rate_is_scaled_to_the_zone() {
    let system = System::start();
    system.ingest("guide.md", sample("tomato-climate.md")).await;
    system
        .ingest(
            "feed.md",
            "# Tomato feeding\n\n## Urea\n\nSide-dress tomatoes with 50 kg of urea per hectare.",
        )
        .await;
    system.set("zones/house-2", json!({"crop": "tomato", "area_m2": 660})).await;
    system.send_readings("house-2", rows("relative_humidity", &[92.0; 5], 0)).await;
    system.send_readings("house-2", json!({"outside_air_temperature": -4})).await;
    let reply = system.ask("2동 습도 높은데 밖이 영하야. 환기해야 돼 난방해야 돼?").await;
    ["85%보다 높습니다", "92%", "-4 °C", "환기"]
        .iter()
        .for_each(|part| assert_holds(&reply["answer"], part));
    assert_eq!(
        (column(&reply["sources"], "document")[0], column(&reply["readings"], "metric")),
        ("guide.md", vec!["relative_humidity", "outside_air_temperature"])
    );

    assert_holds(
        &answer(&system, "스미렉스 1000배로 500리터 탱크에 몇 그램?").await,
        "500 L ÷ 1000 = 500 g",
    );
    let scaled = system.ask("How much urea do I side-dress the tomatoes with in house 2?").await;
    assert_holds(&scaled["answer"], "50 kg × 660 m² ÷ 10000 m² = 3.3 kg");
    assert_eq!(scaled["sources"][0]["document"], "feed.md");
}

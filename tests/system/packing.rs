//! Readings that have left the log for its packs.

use reqwest::Method;
use serde_json::{Value, json};
use smartfarm_jetstream::topology::{PACKED, READINGS, SERIES};
use smartfarm_schemas::ids::Place;
use smartfarm_schemas::time::{DAY, Time};
use smartfarm_state::FarmState;

use crate::support::{System, column, until};

/// As if so many days had passed.
async fn pack(state: &FarmState, days: i64) {
    state.readings.pack_when_due(Time(Time::now().0 + days * DAY)).await.unwrap();
}

async fn counts(state: &FarmState) -> [u64; 2] {
    [state.bus.extent(READINGS).await.unwrap().0, state.bus.extent(PACKED).await.unwrap().0]
}

async fn values(system: &System, zone: &str) -> Value {
    let may = "from=2026-05-01T00:00:00Z&to=2026-05-31T00:00:00Z&raw=true";
    let series = system.get(&format!("readings/{zone}/air_temperature?{may}")).await;
    series["points"].as_array().into_iter().flatten().map(|point| point["value"].clone()).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn packed_readings_are_read_again_backed_up_and_deleted_as_the_others_are() {
    let system = System::start();
    let state = FarmState::connect(&system.nats).await.unwrap();
    system.send_readings("a?device=logger", "time,temperature\n2026-05-01T00:00:00Z,41").await;
    system.send_readings("a?device=logger", "2026-05-02T00:00:00Z,32").await;
    system.send_readings("a?device=silent", json!({"co2": 500})).await;
    system.send_readings("b", "time,temperature\n2026-05-01T00:00:00Z,20").await;
    pack(&state, 1).await;
    assert_eq!(counts(&state).await, [4, 0]);
    pack(&state, 3).await;
    assert_eq!(counts(&state).await, [0, 3]);
    assert!(column(&system.get("devices").await["devices"], "id").contains(&"silent"));

    // Its header is in a pack, and so are the rows that another unit is now applied to.
    system.send_readings("a?device=logger", "2026-05-03T00:00:00Z,23").await;
    let columns = json!({"temperature": {"metric": "air_temperature", "unit": "°F"}});
    system.set("zones/a", json!({"columns": columns})).await;
    let in_celsius = json!([5.0, 0.0, -5.0]);
    until(async || values(&system, "a").await, |seen| *seen == in_celsius).await;

    let restored = system.restored_from_backup().await;
    assert_eq!(values(&restored, "a").await, in_celsius);

    assert!((200..300).contains(&system.call(Method::DELETE, "zones/a", "").await.0));
    state.bus.recovered().await;
    assert_eq!(counts(&state).await, [0, 1]);
    assert_eq!(values(&system, "b").await, json!([20.0]));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_restore_makes_up_for_series_that_the_backup_lacks() {
    let system = System::start();
    let state = FarmState::connect(&system.nats).await.unwrap();
    system.send_readings("a", "time,temperature\n2026-05-01T00:00:00Z,20").await;
    pack(&state, 3).await;
    // As a snapshot leaves out a key that is written while it is taken.
    state.bus.stream(&format!("KV_{SERIES}")).await.unwrap().purge().await.unwrap();
    let restored = system.restored_from_backup().await;
    assert_eq!(values(&restored, "a").await, json!([20.0]));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_reader_gets_each_message_once_though_two_packers_pass_it() {
    let system = System::start();
    let state = FarmState::connect(&system.nats).await.unwrap();
    let jetstream = system.jetstream().await;
    for at in 0..60 {
        let subject = format!("smartfarm.default.in.readings.a.probe-{}", at % 3);
        let body = json!({"co2": 400 + at}).to_string();
        jetstream.publish(subject, body.into()).await.unwrap().await.unwrap();
    }
    system.idle().await;
    let place = Place::parse("default", "a").unwrap();
    let (mut reader, mut read) = (state.readings.of_zone(&place), Vec::new());
    while let Some(kept) = reader.next().await.unwrap() {
        read.push(kept.sequence);
        if read.len() == 20 {
            let packer = || state.readings.pack_when_due(Time(Time::now().0 + 3 * DAY));
            let (first, second) = tokio::join!(packer(), packer());
            first.or(second).unwrap();
            assert_eq!(counts(&state).await, [0, 3]);
        }
    }
    read.sort_unstable();
    assert_eq!(read, Vec::from_iter(1..=60));
}

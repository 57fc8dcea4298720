//! Readings that expire, and the hourly roll-ups that stay.

use std::cell::Cell;
use std::time::Duration;

use reqwest::Method;
use serde_json::{Value, json};
use smartfarm_jetstream::topology::{PACKED, READINGS, ROLL_UPS, SERIES};
use smartfarm_schemas::ids::Place;
use smartfarm_schemas::time::{DAY, HOUR, MINUTE, Time};
use smartfarm_state::FarmState;
use smartfarm_worker_measure::Measure;

use crate::support::{System, assert_holds, until};

struct Farm {
    system: System,
    state: FarmState,
    today: i64,
}

impl Farm {
    async fn start() -> Self {
        let system = System::start();
        let state = FarmState::connect(&system.nats).await.unwrap();
        Self { system, state, today: Time::now().0 / DAY * DAY }
    }

    fn time(&self, days: i64, minutes: i64) -> String {
        Time(self.today + days * DAY + minutes * MINUTE).into()
    }

    /// Two workers take every step that is due, as if it were so many days and hours after today's start.
    async fn step(&self, days: i64, hours: i64) {
        let (place, now) = (Place::parse("default", "a").unwrap(), self.today + days * DAY);
        for _ in 0..3 {
            let zone = self.state.zones.get(&place).await.unwrap();
            let step = || self.state.retention.step(&zone, Time(now + hours * HOUR));
            let (first, second) = tokio::join!(step(), step());
            first.or(second).unwrap();
        }
    }

    async fn expire(&self, days: i64) {
        self.step(days, 0).await;
        self.step(days, 2).await;
    }

    async fn query(&self, system: &System, aggregate: &str) -> Value {
        let windows = [json!({"from": self.time(-50, 0), "to": self.time(10, 0)})];
        let query =
            json!({"metrics": ["air_temperature"], "aggregate": aggregate, "windows": windows});
        system.post("query", query).await["results"][0].take()
    }

    async fn points(&self, flags: &str) -> Vec<Value> {
        let span = format!("from={}&to={}{flags}", self.time(-50, 0), self.time(10, 0));
        let series = self.system.get(&format!("readings/a/air_temperature?{span}")).await;
        series["points"].as_array().unwrap().iter().map(|point| point["value"].clone()).collect()
    }

    async fn read_again(&self) {
        let place = Place::parse("default", "a").unwrap();
        self.state.zones.measure_again(&place, &Default::default()).await.unwrap();
        let record = async || self.state.zones.get(&place).await.unwrap().record;
        until(record, |own| own.shown == own.epoch).await;
    }

    async fn stored(&self, stream: &str) -> u64 {
        self.state.bus.extent(stream).await.unwrap().0
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn expired_readings_leave_exact_figures_that_outlast_a_replay_and_a_backup() {
    let farm = Farm::start().await;
    let system = &farm.system;
    let rows = [(-40, 0, 10), (-40, 20, 11), (-40, 40, 18), (-39, 0, 30), (-2, 0, 20), (-2, 9, 22)];
    let rows = rows.map(|(days, minutes, value)| format!("{},{value}\n", farm.time(days, minutes)));
    let log = format!("time,temperature\n{}", rows.concat());
    system.send_readings("a?device=logger", &log).await;
    let whole = farm.query(system, "min").await;
    assert_eq!((&whole["count"], &whole["mean"]), (&json!(6), &json!(18.5)), "{whole}");

    // Nothing expires unasked, nor if the setting is taken back within the hour.
    farm.expire(0).await;
    assert_holds(&system.refusal(&["zones", "set", "a", "--keep-days", "3"]), "30 days or more");
    system.run(&["zones", "set", "a", "--keep-days", "30"]);
    farm.step(0, 0).await;
    system.run(&["zones", "set", "a", "--keep-days", "0"]);
    farm.step(0, 2).await;
    assert_eq!(farm.points("&raw=true").await.len(), 6);

    let blocks = farm.stored(&format!("KV_{SERIES}")).await;
    system.run(&["zones", "set", "a", "--keep-days", "30"]);
    farm.expire(0).await;
    assert_eq!(farm.stored(&format!("KV_{SERIES}")).await, blocks - 2);
    assert_eq!(farm.query(system, "min").await, whole);
    let raw = format!("readings/a/air_temperature?raw=true&from={}", farm.time(-50, 0));
    assert_holds(&system.get(&raw).await["detail"], "have expired");
    assert_eq!(farm.points("").await, [13.0, 30.0, 21.0]);

    // What only the readings could tell is told of the time that has them, and says so.
    let range = farm.query(system, "daily_range").await;
    let horizon = json!(farm.time(-30, 0));
    assert_eq!(
        [&range["value"], &range["from"], &range["expired_before"]],
        [&json!(2.0), &horizon, &horizon]
    );
    for question in [
        "What was the mean night temperature in the last 45 days?",
        "Was the temperature OK in the last 45 days?",
    ] {
        assert_holds(
            &system.ask(question).await["answer"],
            "I cannot work that out for the time before",
        );
    }

    let again = system.send_readings("a?device=logger", &log).await;
    assert_eq!(again["rejected"], 4, "{again}");
    assert!(again.to_string().contains("have expired"), "{again}");
    farm.read_again().await;
    assert_eq!(farm.query(system, "min").await, whole);
    assert_eq!(system.get("status").await["rejected_readings"], 1);

    let restored = system.restored_from_backup().await;
    assert_eq!(farm.query(&restored, "min").await, whole);

    assert!((200..300).contains(&system.call(Method::DELETE, "zones/a", "").await.0));
    farm.state.bus.recovered().await;
    assert_eq!(farm.stored(&format!("KV_{ROLL_UPS}")).await, 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn expired_messages_go_but_for_the_header_that_later_rows_need() {
    let farm = Farm::start().await;
    let send = async |device: &str, body: String| {
        farm.system.send_readings(&format!("a?device={device}"), body).await
    };
    let pack =
        async || farm.state.readings.pack_when_due(Time(farm.today + 4 * DAY)).await.unwrap();
    let with_header = format!("time,temperature\n{},10", farm.time(-1, 0));
    send("logger", with_header.clone()).await;
    send("gone", json!({"time": farm.time(-1, 0), "air_temperature": 15}).to_string()).await;
    pack().await;
    send("logger", format!("{},20", farm.time(-1, 5))).await;
    pack().await;
    let unpacked = format!("{},27", farm.time(-1, 9));
    send("logger", unpacked.clone()).await;
    let whole = farm.query(&farm.system, "mean").await;
    assert_eq!((&whole["mean"], farm.stored(PACKED).await), (&json!(18.0), 3), "{whole}");

    farm.system.set("zones/a", json!({"keep_days": 30})).await;
    farm.expire(34).await;
    let place = Place::parse("default", "a").unwrap();
    let (mut log, mut left) = (farm.state.readings.of_zone(&place), Vec::new());
    while let Some(kept) = log.next().await.unwrap() {
        left.push(kept.message.body);
    }
    assert_eq!(left, [with_header, unpacked]);
    farm.read_again().await;
    assert_eq!(farm.query(&farm.system, "mean").await, whole);
}

#[tokio::test(flavor = "multi_thread")]
async fn nothing_expires_while_a_column_is_held_back() {
    let farm = Farm::start().await;
    let rows = (0..120).map(|minute| format!("{},{}\n", farm.time(-40, minute), 70 + minute % 9));
    farm.system.send_readings("a", format!("time,temperature\n{}", String::from_iter(rows))).await;
    farm.system.set("zones/a", json!({"keep_days": 30})).await;
    assert_eq!(farm.system.get("zones/a").await["held"][0]["looks_like"], "°F");
    farm.expire(0).await;

    let columns = json!({"temperature": {"metric": "air_temperature", "unit": "°F"}});
    farm.system.set("zones/a", json!({"columns": columns})).await;
    until(async || farm.points("&raw=true").await.len(), |count| *count == 120).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_clock_that_was_far_ahead_silences_no_alarm_and_closes_no_zone() {
    let farm = Farm::start().await;
    farm.system.set("zones/a", json!({"keep_days": 30})).await;
    farm.system.send_readings("a", json!({"time": farm.time(-1, 0), "air_temperature": 15})).await;
    farm.expire(400).await;
    assert_eq!(farm.system.send_readings("a", json!({"air_temperature": -1})).await["rejected"], 0);
    farm.system.advisories(|all| all.iter().any(|own| own["severity"] == "emergency")).await;
    farm.step(0, 12).await;
    assert_eq!(farm.query(&farm.system, "mean").await["mean"], 7.0);
}

#[tokio::test(flavor = "multi_thread")]
async fn no_hour_is_lost_between_days_and_no_day_that_was_cut_passes_for_a_whole_one() {
    let farm = Farm::start().await;
    farm.system.set("zones/a", json!({"keep_days": 30, "timezone": "Asia/Kolkata"})).await;
    let rows =
        (0..6 * 48).map(|half| format!("{},{}\n", farm.time(-33, 30 * half), 12 + half % 48 / 2));
    farm.system.send_readings("a", format!("time,temperature\n{}", String::from_iter(rows))).await;
    let days = async |metric: &str, field: &str| {
        let windows = [json!({"from": farm.time(-40, 0), "to": farm.time(-20, 0)})];
        let query = json!({"metrics": [metric], "group_by": "day", "windows": windows});
        let groups = farm.system.post("query", query).await["results"][0]["groups"].take();
        Vec::from_iter(groups.as_array().unwrap().iter().filter_map(|day| day[field].as_f64()))
    };
    let before = days("growing_degree_days", "value").await;
    farm.expire(0).await;
    assert_eq!(days("air_temperature", "count").await.iter().sum::<f64>(), 6.0 * 48.0);
    let after = days("growing_degree_days", "value").await;
    assert!(!after.is_empty() && before.ends_with(&after), "{before:?} {after:?}");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_long_silent_probe_keeps_its_last_value_and_stays_watched() {
    let farm = Farm::start().await;
    farm.system.set("zones/a", json!({"keep_days": 30})).await;
    farm.system.send_readings("a", json!({"air_temperature": 15})).await;
    farm.expire(34).await;
    farm.read_again().await;
    let zone = farm.state.zones.get(&Place::parse("default", "a").unwrap()).await.unwrap();
    let heard = zone.heard("air_temperature", 0, Time::now()).await.unwrap();
    let samples = heard.iter().flat_map(|(_, own)| &own.samples);
    assert_eq!(Vec::from_iter(samples.map(|(_, value)| *value)), [15.0]);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_timer_packs_readings_and_lets_them_expire() {
    let farm = Farm::start().await;
    farm.system.set("zones/a", json!({"keep_days": 30})).await;
    farm.system.send_readings("a", json!({"air_temperature": 15})).await;
    let time = Cell::new(farm.today + 34 * DAY);
    let clock = || Time(time.replace(time.get() + HOUR));
    let timer = Measure::new(farm.state.clone()).tidy_every(Duration::from_millis(20), clock);
    let place = Place::parse("default", "a").unwrap();
    let look = async || {
        let expiry = farm.state.zones.get(&place).await.unwrap().record.expiry;
        (farm.stored(READINGS).await, expiry.freed_before)
    };
    tokio::select! {
        () = timer => panic!("the timer ended"),
        _ = until(look, |(left, freed)| *left == 0 && *freed > farm.today / DAY) => {}
    }
}

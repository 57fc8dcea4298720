//! Measures readings on a running pipeline, each figure beside what it is held against.

use std::time::{Duration, Instant};

use anyhow::{Context as _, ensure};
use async_nats::jetstream::consumer::pull;
use async_nats::jetstream::{self, stream};
use futures::{StreamExt, TryStreamExt};
use opentelemetry::Context;
use rumqttc::{AsyncClient, Event, EventLoop, MqttOptions, Packet, QoS};
use serde_json::json;
use sha2::{Digest, Sha256};
use smartfarm_jetstream::topology::{PACKED, READINGS, SERIES};
use smartfarm_schemas::StageName;
use smartfarm_schemas::api::AskRequest;
use smartfarm_schemas::ids::Place;
use smartfarm_schemas::readings::Readings;
use smartfarm_schemas::rules::Rule;
use smartfarm_schemas::time::{DAY, MINUTE, Time};
use smartfarm_schemas::zones::Zone;

use crate::{Farm, Table};

const SINGLE_ROWS: i64 = 5000;
const PUBLISHERS: usize = 8;
/// With two values each, a year of minutes is just over a million values.
const LOG_ROWS: i64 = 365 * 24 * 60;
const ROUNDS: usize = 100;

pub struct ReadingsBenchmark {
    farm: Farm,
    jetstream: jetstream::Context,
    mqtt: AsyncClient,
    events: EventLoop,
}

/// Scattered at random, since values in a pattern would compress too well.
fn values(row: i64) -> (f64, f64) {
    let random = Sha256::digest(row.to_le_bytes());
    (f64::from(150 + random[0] % 97) / 10.0, (600.0 + f64::from(random[1] % 199)) / 10.0)
}

/// In milliseconds.
fn percentile(mut times: Vec<Duration>, percent: usize) -> f64 {
    times.sort();
    times[times.len() * percent / 100].as_secs_f64() * 1000.0
}

impl ReadingsBenchmark {
    /// The farm must hold a tomato guide and no readings.
    pub async fn connect(farm: Farm, nats: &str, mqtt: &str) -> anyhow::Result<Self> {
        let (host, port) = mqtt
            .trim_start_matches("mqtt://")
            .rsplit_once(':')
            .context("the broker has no port")?;
        let mut options = MqttOptions::new("bench", host, port.parse()?);
        options.set_max_packet_size(1 << 20, 1 << 20);
        let (mqtt, mut events) = AsyncClient::new(options, 16);
        events.network_options.set_tcp_nodelay(true);
        Ok(Self { farm, jetstream: jetstream::new(async_nats::connect(nats).await?), mqtt, events })
    }

    pub async fn run(mut self, announce: impl Fn(&str)) -> anyhow::Result<Table> {
        let mut table = Table::new(&["measure", "figure", "against", "its_figure", "ratio"]);
        announce("single rows");
        let (bare, single) = (self.bare_loop().await?, self.single_rows().await?);
        table.push(json!([
            "single rows, messages/s",
            single,
            "publish, consume, acknowledge",
            bare,
            single / bare
        ]));
        let (packed, loose) = self.disk_of_single_rows().await?;
        table.push(json!([
            "a zone's year on disk, MB",
            packed,
            "before packing",
            loose,
            packed / loose
        ]));
        announce("a year's log");
        let imported = self.import().await?;
        table.push(json!([
            "a log, values/s",
            imported,
            "single rows, values/s",
            2.0 * single,
            imported / (2.0 * single)
        ]));
        announce("questions");
        let (year, day) =
            (self.question("the past 365 days").await?, self.question("the past 24 hours").await?);
        table.push(json!(["a question over a year, p50 ms", year, "over a day", day, year / day]));
        announce("advisories and spoken answers");
        let (advisory, answer) = self.over_mqtt().await?;
        table.push(json!(["reading to advisory, p95 ms", advisory, null, null, null]));
        table.push(json!(["transcript to spoken answer, p95 ms", answer, null, null, null]));
        Ok(table)
    }

    fn place(&self, zone: &str) -> anyhow::Result<Place> {
        Ok(Place { farm: self.farm.id.clone(), zone: zone.parse()? })
    }

    async fn publish_rows(&self, subject: &str) -> anyhow::Result<()> {
        let now = Time::now().0;
        let publish = |row| async move {
            let (temperature, humidity) = values(row);
            let body = json!({"time": Time(now - (SINGLE_ROWS - row) * MINUTE), "air_temperature": temperature, "relative_humidity": humidity});
            self.jetstream
                .publish(subject.to_owned(), body.to_string().into())
                .await?
                .await
                .map(drop)
        };
        Ok(futures::stream::iter(0..SINGLE_ROWS)
            .map(publish)
            .buffer_unordered(PUBLISHERS)
            .try_collect()
            .await?)
    }

    async fn bare_loop(&self) -> anyhow::Result<f64> {
        let stream = self
            .jetstream
            .create_stream(stream::Config {
                name: "BARE".into(),
                subjects: vec!["bare".into()],
                ..Default::default()
            })
            .await?;
        let mut consumer = stream
            .create_consumer(pull::Config {
                durable_name: Some("bare".into()),
                ..Default::default()
            })
            .await?;
        let (mut messages, started) =
            (consumer.messages().await?.take(SINGLE_ROWS as usize), Instant::now());
        let consume = async {
            while let Some(message) = messages.try_next().await? {
                message.ack().await.map_err(anyhow::Error::from_boxed)?;
            }
            anyhow::Ok(())
        };
        tokio::try_join!(self.publish_rows("bare"), consume)?;
        while consumer.info().await?.num_ack_pending > 0 {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
        Ok(SINGLE_ROWS as f64 / started.elapsed().as_secs_f64())
    }

    /// How long since `started` it took until the zone held so many rows.
    async fn stored(&self, place: &Place, rows: i64, started: Instant) -> anyhow::Result<f64> {
        while self.farm.state.bus.backlog(StageName::Measure).await? > 0 {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
        let seconds = started.elapsed().as_secs_f64();
        let (figures, _) = self
            .farm
            .state
            .zones
            .get(place)
            .await?
            .figures("relative_humidity", 0..Time::now().0)
            .await?;
        ensure!(figures.count == rows as u64, "{} of {rows} rows were stored", figures.count);
        Ok(seconds)
    }

    async fn single_rows(&self) -> anyhow::Result<f64> {
        let (place, started) = (self.place("single")?, Instant::now());
        self.publish_rows(&format!("{}.probe", place.subject("in.readings"))).await?;
        Ok(SINGLE_ROWS as f64 / self.stored(&place, SINGLE_ROWS, started).await?)
    }

    /// The log and the series, scaled up to a year of rows: once they are packed, and before.
    async fn disk_of_single_rows(&self) -> anyhow::Result<(f64, f64)> {
        let state = &self.farm.state;
        let megabytes = async || {
            let mut bytes = 0;
            for stream in [READINGS, PACKED, &format!("KV_{SERIES}")] {
                bytes += state.bus.extent(stream).await?.2;
            }
            anyhow::Ok(bytes as f64 / 1e6 * LOG_ROWS as f64 / SINGLE_ROWS as f64)
        };
        let loose = megabytes().await?;
        state.readings.pack_when_due(Time(Time::now().0 + 3 * DAY)).await?;
        Ok((megabytes().await?, loose))
    }

    async fn import(&self) -> anyhow::Result<f64> {
        let (place, now) = (self.place("year")?, Time::now().0 / MINUTE * MINUTE);
        let row = |row| {
            format!(
                "{},{},{}\n",
                String::from(Time(now - (LOG_ROWS - row) * MINUTE)),
                values(row).0,
                values(row).1
            )
        };
        let text: String = ["time,temperature,humidity\n".to_owned()]
            .into_iter()
            .chain((0..LOG_ROWS).map(row))
            .collect();
        let (log, started) = (
            Readings {
                is_history: true,
                ..Readings::new(place.clone(), "import".parse()?, text.into())
            },
            Instant::now(),
        );
        self.farm.state.receipts.take(log, true, &Context::new()).await?;
        Ok(2.0 * LOG_ROWS as f64 / self.stored(&place, LOG_ROWS, started).await?)
    }

    async fn question(&self, window: &str) -> anyhow::Result<f64> {
        let mut times = Vec::new();
        for _ in 0..ROUNDS {
            let request = AskRequest {
                question: format!("What was the highest temperature in {window}?"),
                zone: Some("year".parse()?),
                ..Default::default()
            };
            let started = Instant::now();
            let reply = self.farm.ask(request).await?;
            times.push(started.elapsed());
            ensure!(
                reply.readings.first().is_some_and(|figures| figures.max == Some(24.6)),
                "a wrong answer: {}",
                reply.answer
            );
        }
        Ok(percentile(times, 50))
    }

    async fn exchange(&mut self, topic: &str, body: String) -> anyhow::Result<Duration> {
        let started = Instant::now();
        self.mqtt
            .publish(
                format!("greenhouse/{}/live/{topic}", self.farm.id),
                QoS::AtLeastOnce,
                false,
                body,
            )
            .await?;
        while !matches!(
            tokio::time::timeout(Duration::from_secs(30), self.events.poll()).await??,
            Event::Incoming(Packet::Publish(_))
        ) {}
        Ok(started.elapsed())
    }

    /// Each reading raises or clears an advisory, and each question is held against the guide.
    async fn over_mqtt(&mut self) -> anyhow::Result<(f64, f64)> {
        let (place, id) = (self.place("live")?, "damp".parse::<smartfarm_schemas::ids::RuleId>()?);
        let rule = Rule {
            metric: "relative_humidity".into(),
            above: Some(85.0),
            duration_minutes: 0,
            cool_down_minutes: 0,
            ..Default::default()
        };
        self.farm
            .state
            .zones
            .set(
                &place,
                &Zone { crop: Some("tomato".into()), ..Default::default() },
                None,
                &Context::new(),
            )
            .await?;
        self.farm
            .state
            .zones
            .update(&place, |record| record.rules.insert(id.clone(), rule.clone()))
            .await?;
        for topic in ["advisory", "answer/ear"] {
            self.mqtt
                .subscribe(format!("greenhouse/{}/live/{topic}", self.farm.id), QoS::AtLeastOnce)
                .await?;
        }
        let (mut advisories, mut answers) = (Vec::new(), Vec::new());
        for round in 0..ROUNDS {
            let reading = json!({"air_temperature": 20, "relative_humidity": if round % 2 == 0 { 95 } else { 70 }});
            advisories.push(self.exchange("readings/probe", reading.to_string()).await?);
            answers.push(
                self.exchange(
                    "ask/ear",
                    ["지금 괜찮아?", "Is anything wrong?"][round / 2 % 2].into(),
                )
                .await?,
            );
        }
        Ok((percentile(advisories, 95), percentile(answers, 95)))
    }
}

//! The `advise` stage: holds each zone's series against its rules and guards.
//!
//! A change of state is first decided in the zone's record by compare-and-set, and then announced
//! under a subject that can be written once. So workers and restarts neither lose nor repeat one.

mod forecasts;

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use opentelemetry::Context;
use smartfarm_advice::{
    Disease, Look, News, RISK_MEMORY, RISK_METRICS, decide, guards_in_force, rules_in_force,
};
use smartfarm_jetstream::{BusError, Job, OneByOne, Outcome, async_trait};
use smartfarm_schemas::StageName;
use smartfarm_schemas::advice::{Advisory, AdvisoryState, FarmAdvisory};
use smartfarm_schemas::ids::Place;
use smartfarm_schemas::readings::Measured;
use smartfarm_schemas::time::{DAY, MINUTE, Time};
use smartfarm_schemas::zones::Probe;
use smartfarm_schemas::zones::ZoneRecord;
use smartfarm_sensors::series::{CLOCK_SLACK, Daylight, Heard, standard};
use smartfarm_state::{FarmState, ZoneView};
use tokio_util::sync::CancellationToken;

const ROUND: Duration = Duration::from_secs(15);
const USUAL_BACKLOG: u64 = 10;

#[derive(Clone)]
pub struct Advise {
    state: FarmState,
    started: Instant,
    /// What each zone's diseases were last judged on.
    judged: Arc<Mutex<HashMap<Place, Vec<i64>>>>,
}

#[async_trait]
impl OneByOne for Advise {
    const NAME: StageName = StageName::Advise;
    type Input = Measured;

    fn at_once(&self) -> usize {
        4
    }

    async fn handle(&self, job: &Job<Measured>) -> Outcome {
        Ok(self.look_at(&self.state.zones.get(&job.input.0).await?, job.sink.trace()).await?)
    }
}

impl Advise {
    pub fn new(state: FarmState) -> Self {
        Self { state, started: Instant::now(), judged: Arc::default() }
    }

    /// After an outage of our own, what the devices sent meanwhile is still on its way.
    async fn may_be_unheard(&self) -> Result<bool, BusError> {
        Ok(self.started.elapsed() < ROUND
            || self.state.bus.backlog(StageName::Measure).await? > USUAL_BACKLOG)
    }

    /// Silence sends no message, so every zone is also looked at on a timer.
    pub async fn patrol_until(self, stop: CancellationToken) {
        let patrol = async {
            loop {
                for zone in self.state.zones.list(None).await.unwrap_or_default() {
                    if let Err(error) = self.look_at(&zone, &Context::new()).await {
                        tracing::warn!(zone = %zone.place.zone, %error, "a zone was not looked at");
                    }
                }
                tokio::time::sleep(ROUND).await;
            }
        };
        stop.run_until_cancelled(async {
            tokio::join!(patrol, forecasts::fetch_for_ever(&self.state))
        })
        .await;
    }

    async fn look_at(&self, zone: &ZoneView, trace: &Context) -> Result<(), BusError> {
        let mut news = self.news_of(zone).await?;
        let is_missed = |key: &String, told: &Vec<Advisory>| {
            key.starts_with("silence:") && told.iter().any(|one| one.state == AdvisoryState::Open)
        };
        if news.iter().any(|(key, told)| is_missed(key, told)) && self.may_be_unheard().await? {
            news.retain(|key, told| !is_missed(key, told));
        }
        if news.is_empty() && zone.record.unsent.is_empty() {
            return Ok(());
        }
        let decide = |record: &mut ZoneRecord| decide(record, &zone.record, &news);
        let record = self.state.zones.update_existing(&zone.place, decide).await?;
        for advisory in &record.unsent {
            self.state
                .advisories
                .announce(
                    &FarmAdvisory { farm: zone.place.farm.clone(), advisory: advisory.clone() },
                    trace,
                )
                .await?;
        }
        self.state
            .zones
            .update_existing(&zone.place, |now| {
                now.unsent.retain(|advisory| !record.unsent.contains(advisory))
            })
            .await
            .map(drop)
    }

    async fn news_of(&self, zone: &ZoneView) -> Result<News, BusError> {
        let (record, now, rules) = (&zone.record, Time::now(), rules_in_force(&zone.record));
        let live =
            || record.shown_series().filter(|series| series.is_live).map(|series| &series.probe);
        let mut metrics: BTreeSet<&str> =
            rules.iter().flat_map(|named| named.rule.metrics()).collect();
        metrics.extend(
            live().map(|probe| probe.metric.as_str()).filter(|own| standard(own).is_some()),
        );
        // Other columns are read only to tell whether their device still speaks.
        let watched: BTreeSet<&str> = live()
            .filter(|probe| metrics.contains(probe.metric.as_str()))
            .map(|probe| probe.device.as_str())
            .collect();
        let others = live().filter(|probe| !watched.contains(probe.device.as_str()));
        metrics.extend(others.map(|probe| probe.metric.as_str()));

        let longest = |metric: Option<&str>| {
            let own = rules.iter().map(|named| &named.rule);
            let own = own
                .filter(|rule| metric.is_none_or(|metric| rule.metrics().any(|own| own == metric)));
            own.map(|rule| i64::from(rule.memory_minutes()) * MINUTE).max().unwrap_or(0)
        };
        let mut probes = Vec::new();
        for metric in metrics {
            probes.extend(zone.heard(metric, longest(Some(metric)), now).await?);
        }
        let daylight = match rules.iter().any(|named| named.rule.period.is_some()) {
            true => zone.daylight(now.0 - DAY - longest(None)..now.0 + CLOCK_SLACK).await?,
            false => Daylight::of(&record.zone),
        };
        let mut season = None;
        if self.has_news_for_diseases(zone, &probes, now) {
            let all: &mut Vec<_> = season.insert(vec![]);
            for metric in RISK_METRICS {
                all.extend(zone.heard(metric, RISK_MEMORY, now).await?);
            }
        }
        let in_doubt = &zone.thermometers_in_doubt(now).await?;
        let (zone, season) = (&zone.place.zone, season.as_deref());
        Ok(Look { zone, record, probes: &probes, in_doubt, season, daylight: &daylight, now }
            .news())
    }

    /// Their models read two weeks and count hours, so they need not run for each reading.
    fn has_news_for_diseases(&self, zone: &ZoneView, probes: &[(Probe, Heard)], now: Time) -> bool {
        let guards = guards_in_force(&zone.record);
        let are_on = Disease::ALL.map(|own| i64::from(guards.contains_key(own.guard())));
        let own = probes.iter().filter(|(probe, _)| RISK_METRICS.contains(&probe.metric.as_str()));
        let ends =
            own.flat_map(|(_, heard)| [heard.samples.first(), heard.samples.last()]).flatten();
        let times = ends.map(|(time, _)| *time).chain([now.0]).map(|time| time / (10 * MINUTE));
        let basis = Vec::from_iter(are_on.into_iter().chain(times));
        let mut judged = self.judged.lock().unwrap_or_else(PoisonError::into_inner);
        are_on.contains(&1) && judged.insert(zone.place.clone(), basis.clone()) != Some(basis)
    }
}

//! Devices that fall silent, probes that fail, and columns that are held back.

use std::collections::BTreeMap;

use smartfarm_language::say;
use smartfarm_schemas::advice::{Advisory, Cause};
use smartfarm_schemas::readings::{Flag, OTHER_DEVICES};
use smartfarm_schemas::time::{DAY, MINUTE, Time};
use smartfarm_schemas::zones::Probe;
use smartfarm_sensors::series::{Heard, RESTLESS, flags};

use super::{Look, News};
use crate::advisories::{Fault, faulty, heard_again, held_back, silent, sound_again};

/// A probe that is plugged back in, or warms up, reads nonsense for less than this.
const IMPLAUSIBLE_FOR: i64 = 30 * MINUTE;
const REPLACED_AFTER: i64 = 2 * DAY;
/// More devices than this that spoke once are one sender that makes up its names.
const MOST_ONE_OFFS: usize = 5;

type Device<'a> = Vec<&'a (Probe, Heard)>;

fn last_heard<'a>(probes: impl IntoIterator<Item = &'a (Probe, Heard)>) -> Option<i64> {
    probes.into_iter().filter_map(|(_, heard)| Some(heard.last()?.0)).max()
}

impl Look<'_> {
    pub(super) fn of_devices(&self) -> News {
        let (mut devices, mut news) = (BTreeMap::<&str, Device<'_>>::new(), News::new());
        for own @ (probe, _) in self.probes {
            // A derived metric has the faults of its sources, which are told once.
            let is_measured = self.record.shown_series().any(|series| series.probe == *probe);
            if is_measured && !self.record.zone.has_retired(&probe.device) {
                devices.entry(&probe.device).or_default().push(own);
            }
        }
        let is_one_off = |own: &Device<'_>| own.iter().all(|(_, heard)| heard.is_one_off);
        if devices.values().filter(|own| is_one_off(own)).count() > MOST_ONE_OFFS {
            let last = last_heard(self.probes);
            let newest = devices.iter().find(|(_, own)| last_heard(own.iter().copied()) == last);
            let newest = newest.map(|(device, _)| *device);
            devices.retain(|device, own| !is_one_off(own) || Some(*device) == newest);
        }
        for (device, own) in devices {
            let Some(heard) = last_heard(own.iter().copied()) else { continue };
            if device == OTHER_DEVICES && Some(heard) < last_heard(self.probes) {
                continue;
            }
            let key = format!("silence:{device}");
            news.insert(key.clone(), Vec::from_iter(self.of_silence(&key, &own, heard)));
            for (probe, own) in own.into_iter().filter(|one| !self.is_replaced(one)) {
                let key = format!("probe:{device}:{}", probe.column);
                let told = self.of_probe(&key, probe, own, heard);
                news.entry(key).or_default().extend(told);
            }
        }
        news
    }

    /// Its column went long ago, as when it was renamed, and another probe measures the same.
    fn is_replaced(&self, own @ (probe, _): &(Probe, Heard)) -> bool {
        let alike = self.probes.iter().filter(|(other, _)| other.metric == probe.metric);
        last_heard(alike) > last_heard([own]).map(|time| time + REPLACED_AFTER)
    }

    /// None if silence is no news here.
    fn patience(&self, learnt: i64) -> Option<i64> {
        let set = self.record.zone.silent_after_minutes;
        Some(set.map_or(learnt, |minutes| i64::from(minutes) * MINUTE)).filter(|own| *own > 0)
    }

    fn of_silence(&self, key: &str, own: &Device<'_>, heard: i64) -> Option<Advisory> {
        let patience = self.patience(own.iter().map(|(_, heard)| heard.patience).min()?);
        let missed_at = patience.map(|patience| heard + patience).filter(|due| *due < self.now.0);
        let probe = &own[0].0;
        match (self.open(key), missed_at) {
            (Some(open), None) => Some(self.cleared(open, self.now, |words| {
                heard_again(words, &self.place(words), &probe.device)
            })),
            (None, Some(time)) if !own.iter().any(|(_, heard)| heard.is_catching_up) => {
                // A longer patience may have cleared it, and a shorter one bring it back.
                let time = Time(time).max(self.cleared_at(key).unwrap_or_default());
                let open = Advisory::new(self.zone, key, &probe.metric, Time(heard), time);
                Some(self.worded(open, Cause::Sensors, |words| {
                    silent(words, &self.place(words), &probe.device, self.now.0 - heard)
                }))
            }
            _ => None,
        }
    }

    fn of_probe(
        &self,
        key: &str,
        probe: &Probe,
        own: &Heard,
        device_heard: i64,
    ) -> Option<Advisory> {
        let ((time, value), flags) = (own.last()?, flags(&probe.metric, &own.samples));
        let run_start = |is_part: &dyn Fn(usize) -> bool| {
            (0..flags.len())
                .rev()
                .take_while(|at| is_part(*at))
                .last()
                .map_or(time, |at| own.samples[at].0)
        };
        let is_missing = RESTLESS.contains(&probe.metric.as_str())
            && !own.is_one_off
            && self
                .patience(own.patience)
                .is_some_and(|set| device_heard - time > set.max(own.patience));
        let fault = match flags.last()? {
            _ if is_missing => Some((Fault::Missing, time, device_heard)),
            Some(Flag::Stuck) => {
                Some((Fault::Stuck(value), run_start(&|at| own.samples[at].1 == value), time))
            }
            Some(Flag::Implausible) => {
                Some((Fault::Implausible(value), run_start(&|at| flags[at].is_some()), time))
            }
            None => None,
        };
        match (self.open(key), fault) {
            (Some(open), None) => Some(
                self.cleared(open, self.now, |words| sound_again(words, &self.place(words), probe)),
            ),
            (None, Some((fault, since, until))) if until - since >= IMPLAUSIBLE_FOR => {
                let open = Advisory::new(self.zone, key, &probe.metric, Time(since), self.now);
                Some(self.advising(open, Cause::Sensors, |words| {
                    (
                        faulty(words, &self.place(words), probe, fault, until - since),
                        say!(words, "act-probe"),
                    )
                }))
            }
            _ => None,
        }
    }

    /// A thermometer that is held back guards nothing, which the grower must hear.
    pub(super) fn of_held(&self) -> News {
        let (mut news, mut columns) = (News::new(), Vec::new());
        for (series, doubt) in self.record.held_series() {
            let probe = &series.probe;
            // One answer settles a column for every device.
            if !series.is_live
                || self.record.zone.has_retired(&probe.device)
                || columns.contains(&&probe.column)
            {
                continue;
            }
            columns.push(&probe.column);
            let key = format!("held:{}", probe.column);
            let open = Advisory::new(self.zone, &key, &probe.metric, self.now, self.now);
            let open = self.advising(open, Cause::Sensors, |words| {
                (held_back(words, &self.place(words), probe, doubt), say!(words, "act-held"))
            });
            news.insert(key.clone(), Vec::from_iter(self.open(&key).is_none().then_some(open)));
        }
        news
    }
}

//! The guards, replayed over real greenhouse logs as if their rows came live. `docs/figures.md` has the figures.

mod early;
mod guards;

use std::ops::Range;

use smartfarm_schemas::advice::Advisory;
use smartfarm_schemas::ids::Place;
use smartfarm_schemas::readings::Readings;
use smartfarm_schemas::time::{DAY, HOUR, MINUTE, Time};
use smartfarm_schemas::zones::{Series, Zone, ZoneRecord};
use smartfarm_sensors::readings::{Body, Track};
use smartfarm_sensors::series::{Daylight, Heard, Mark, Point, Sample, standard};

use crate::{Look, RISK_MEMORY, RISK_METRICS, decide};

/// Each with its crop, where its source names one. The other logs are of no greenhouse.
const LOGS: [(&str, Option<&str>); 8] = [
    ("agc2018_cucumber_climate.csv", Some("cucumber")),
    ("danish_nursery_decimal_comma.csv", None),
    ("hobo_chamber_title_row.csv", None),
    ("korean_bokchoy_chamber.csv", Some("pak choi")),
    ("korean_farm_cp949.csv", None),
    ("korean_school_hydroponics.csv", None),
    ("lorawan_greenhouse_nodes.csv", None),
    ("usb_logger_latin1.txt", None),
];
const STEP: i64 = 30 * MINUTE;

fn read(name: &str, crop: Option<&str>) -> (Zone, Vec<Track>) {
    let path = format!("{}/sensors/{name}", std::env::var("SMARTFARM_TEST_DATA").unwrap());
    let (place, bytes) = (Place::parse("farm", "zone").unwrap(), std::fs::read(path).unwrap());
    let message = Readings::new(place, "logger".parse().unwrap(), Default::default());
    let zone = Zone { crop: crop.map(Into::into), ..Default::default() };
    let message = Readings { is_history: true, ..message };
    let mut tracks = Body::of(&bytes).unwrap().parse(&message, &zone, Time::now()).unwrap().tracks;
    tracks.retain(|track| standard(&track.probe.metric).is_some());
    (zone, tracks)
}

fn span(tracks: &[Track]) -> Range<i64> {
    let times = || tracks.iter().flat_map(|track| &track.samples).map(|(time, _)| *time);
    times().min().unwrap()..times().max().unwrap()
}

fn within(samples: &[Sample], range: Range<i64>) -> &[Sample] {
    let at = |limit| samples.partition_point(|(time, _)| *time < limit);
    &samples[at(range.start)..at(range.end)]
}

/// Every advisory and all-clear of looks at these times, with the key of its watch.
fn replay(
    zone: &Zone,
    tracks: &[Track],
    times: impl Iterator<Item = i64>,
) -> Vec<(String, Advisory)> {
    let series = |Track { probe, doubt, .. }: &Track| Series {
        probe: probe.clone(),
        epoch: 0,
        first_day: 0,
        last_day: 0,
        is_live: true,
        doubt: *doubt,
    };
    let (series, id) = (tracks.iter().map(series).collect(), "zone".parse().unwrap());
    let mut record = ZoneRecord { zone: zone.clone(), series, ..Default::default() };
    let (daylight, mut all) = (Daylight::of(zone), Vec::new());
    for now in times {
        let heard = |track: &Track, memory: i64| {
            let last = within(&track.samples, 0..now + 1).last().map_or(now, |(time, _)| *time);
            let point = |(time, value): &Sample| {
                let (offset, value, sequence) = ((time % DAY) as u32, *value as f32, *time as u64);
                (time / DAY, Point { offset, value, sequence, mark: Mark::Live })
            };
            let points =
                Vec::from_iter(within(&track.samples, last - memory..now + 1).iter().map(point));
            (track.probe.clone(), Heard::of(&points, now))
        };
        let shown = || tracks.iter().filter(|track| track.doubt.is_none());
        let probes = Vec::from_iter(shown().map(|track| heard(track, 2 * DAY)));
        let season = (now % (3 * HOUR) < STEP && zone.crop.is_some()).then(|| {
            let own = shown().filter(|track| RISK_METRICS.contains(&track.probe.metric.as_str()));
            Vec::from_iter(own.map(|track| heard(track, RISK_MEMORY)))
        });
        let news = Look {
            zone: &id,
            record: &record,
            probes: &probes,
            in_doubt: &[],
            season: season.as_deref(),
            daylight: &daylight,
            now: Time(now),
        }
        .news();
        let seen = record.clone();
        decide(&mut record, &seen, &news);
        record.unsent.clear();
        for (key, told) in news {
            all.extend(told.into_iter().map(|one| (key.clone(), one)));
        }
    }
    all
}

//! Gathers values into one track for each probe, in standard units and with their instants.

use smartfarm_schemas::devices::{DeviceColumn, IGNORE};
use std::collections::HashMap;

use jiff::tz::TimeZone;
use smartfarm_language::clean;
use smartfarm_schemas::limits::MAX_LABEL_CHARS;
use smartfarm_schemas::readings::{DateOrder, Readings, Receipt};
use smartfarm_schemas::time::{DAY, Time};
use smartfarm_schemas::zones::{Doubt, Mapping, Probe, Zone};

use crate::readings::clock::{Clock, EARLIEST, Stated};
use crate::readings::doubts::{doubts, question};
use crate::readings::makes::Known;
use crate::readings::names::{Named, mapping_of, name};
use crate::readings::sums::{self, RADIATION_SUM};
use crate::readings::times::{Written, instants};
use crate::readings::{Parsed, autumn};
use crate::series::{CLOCK_SLACK, Sample, standard};

#[derive(Clone, Debug, PartialEq)]
pub struct Track {
    pub probe: Probe,
    /// In order of time, each at a time of its own.
    pub samples: Vec<Sample>,
    pub doubt: Option<Doubt>,
}

pub(crate) struct Label<'a> {
    /// What the row itself says; empty if nothing.
    pub device: &'a str,
    pub header: &'a str,
    pub below: &'a [&'a str],
    pub repeat: usize,
    /// What its maker means by it.
    pub known: Option<Known>,
}

impl Label<'_> {
    /// The grower's word goes before the maker's.
    pub fn named(&self, told: Option<&Mapping>) -> Named {
        let makers = self.known.map(|(metric, _)| Mapping { metric: metric.into(), unit: None });
        let below =
            Vec::from_iter(self.below.iter().copied().chain(self.known.map(|(_, unit)| unit)));
        name(self.header, &below, told.or(makers.as_ref()))
    }
}

pub(crate) struct Tracks<'a> {
    message: &'a Readings,
    pub zone: &'a Zone,
    time_zone: TimeZone,
    pub received: Time,
    pub receipt: Receipt,
    pub stated: Stated,
    clock: Clock,
    /// Of each time that the clocks show twice, the later instant by the earlier.
    later: HashMap<i64, i64>,
    places: HashMap<String, usize>,
    tracks: Vec<(Named, Track)>,
}

impl<'a> Tracks<'a> {
    pub fn new(message: &'a Readings, zone: &'a Zone, received: Time, clock: Clock) -> Self {
        Self {
            message,
            zone,
            time_zone: zone.time_zone(),
            received,
            receipt: Receipt::default(),
            stated: Stated::default(),
            clock,
            later: HashMap::new(),
            places: HashMap::new(),
            tracks: vec![],
        }
    }

    pub fn time(&mut self, written: Option<Written>, order: DateOrder) -> Result<i64, String> {
        let Some(written) = written else { return Ok(self.received.0) };
        let wall_clock = written
            .wall_clock(order)
            .ok_or_else(|| format!("there is no such date, read as {}", order.as_str()))?;
        let shift = if let Clock::Wrong(lag) = self.clock { lag } else { 0 };
        let time = instants(wall_clock, written.offset, &self.time_zone)
            .map(|[earlier, later]| {
                if self.is_live() && (self.received.0 - later).abs() <= CLOCK_SLACK {
                    return later;
                }
                self.later.extend((earlier < later).then_some((earlier, later)));
                earlier
            })
            .inspect(|time| self.stated.note(*time, written.offset.is_none()))
            .map(|time| time + shift)
            .filter(|time| (EARLIEST..self.received.0 + DAY).contains(time));
        time.ok_or_else(|| {
            format!(
                "{wall_clock} is before 2000 or more than a day ahead: is the device's clock set?"
            )
        })
    }

    pub fn reads_times(&self) -> bool {
        self.clock != Clock::Unreadable
    }

    pub fn is_live(&self) -> bool {
        !self.message.is_history
    }

    pub fn add(&mut self, label: Label<'_>, time: i64, value: f64) {
        let key = [label.device, label.header, &label.below.concat(), &label.repeat.to_string()]
            .join("\n");
        let at = self.places.get(&key).copied().unwrap_or_else(|| {
            self.tracks.push(self.begin(&label));
            self.places.insert(key, self.tracks.len() - 1);
            self.tracks.len() - 1
        });
        let (named, track) = &mut self.tracks[at];
        // Stored values have single precision. One beyond it is kept as the largest, and so flagged.
        track
            .samples
            .push((time, named.to_standard(value).clamp(f32::MIN.into(), f32::MAX.into())));
    }

    fn begin(&self, label: &Label<'_>) -> (Named, Track) {
        let short = |text: &str| clean(text).chars().take(MAX_LABEL_CHARS).collect::<String>();
        let header = short(label.header);
        let column = if label.repeat > 0 {
            format!("{header} #{}", label.repeat + 1)
        } else {
            header.clone()
        };
        let own = self.zone.devices.get(&self.message.device).map(|device| &device.columns);
        let told = own.and_then(|own| mapping_of(&column, own));
        let named = label.named(told.or(mapping_of(label.header, &self.zone.columns)));
        let unit =
            named.metric.as_deref().and_then(standard).map(|standard| standard.unit.to_owned());
        let probe = Probe {
            metric: named.metric.clone().unwrap_or_else(|| header.clone()),
            unit: unit.or(named.unit.clone()),
            device: [self.message.device.as_str(), &short(label.device)]
                .join("/")
                .trim_end_matches('/')
                .to_owned(),
            column,
        };
        (named, Track { probe, samples: vec![], doubt: None })
    }

    pub fn finish(mut self, clock: Clock) -> Parsed {
        let warnings = &mut self.receipt.warnings;
        if clock != Clock::Believed {
            warnings.push(format!(
                "{} sends times that are not those of their arrival, by which they are judged: check its clock and the zone's timezone",
                self.message.device
            ));
        }
        if self.stated.lacks_offset && self.zone.timezone.is_none() {
            warnings.push("the times have no offset, so they were read as UTC: the zone's timezone decides it, also afterwards".into());
        }
        let values: Vec<Vec<f64>> = self
            .tracks
            .iter()
            .map(|(_, track)| track.samples.iter().map(|(_, value)| *value).collect())
            .collect();
        let columns = self.tracks.iter().zip(&values).map(|((named, _), own)| (named, &own[..]));
        let (doubts, is_untimed) = (doubts(&Vec::from_iter(columns)), self.stated.span.is_none());
        let (mut tracks, mut columns, mut is_crowded) = (Vec::new(), Vec::new(), false);
        for ((named, mut track), doubt) in self.tracks.into_iter().zip(doubts) {
            warnings.extend(doubt.map(|doubt| question(&track.probe.column, doubt)));
            if !self.later.is_empty() {
                autumn::place(&mut track.samples, &self.later);
            }
            let moved = set_apart(&mut track.samples, is_untimed);
            is_crowded |= !is_untimed && 2 * moved >= track.samples.len().max(1);
            columns.push(DeviceColumn {
                name: track.probe.column.clone(),
                value: track.samples.last().map(|(_, value)| *value),
                metric: if named.is_ignored { Some(IGNORE.into()) } else { named.metric },
                unit: named.unit,
                looks_like: doubt,
            });
            tracks.extend((!named.is_ignored).then_some(Track { doubt, ..track }));
        }
        if is_crowded && self.message.is_history {
            warnings.push("most rows share their time with another: if a column has the time of day, call it \"time\", and if one tells probes apart, call it \"device\"".into());
        }
        tracks.extend(power_of_sums(&tracks));
        self.receipt.rejected_rows.sort_by_key(|row| row.line);
        let is_by_arrival = is_untimed || matches!(clock, Clock::Wrong(_));
        let lag = if let Clock::Behind(lag) = clock { Some(lag) } else { None };
        Parsed { tracks, columns, receipt: self.receipt, is_by_arrival, lag }
    }
}

/// Where a log has radiation only as a sum.
fn power_of_sums(tracks: &[Track]) -> Option<Track> {
    const POWER: &str = "solar_radiation";
    let of = |metric: &str| tracks.iter().find(|track| track.probe.metric == metric);
    let Track { probe, samples, .. } = of(RADIATION_SUM).filter(|_| of(POWER).is_none())?;
    let samples = Some(sums::power(&probe.column, samples)).filter(|all| !all.is_empty())?;
    let probe =
        Probe { metric: POWER.into(), unit: Some(standard(POWER)?.unit.into()), ..probe.clone() };
    Some(Track { probe, samples, doubt: None })
}

/// Values that share a time, or have none, are put a millisecond apart so that all are kept. A row that
/// is only repeated counts once. Returns how many were moved.
fn set_apart(samples: &mut Vec<Sample>, is_untimed: bool) -> usize {
    samples.sort_by_key(|(time, _)| *time);
    if !is_untimed {
        samples.dedup();
    }
    let (mut next, mut moved) = (i64::MAX, 0);
    for (time, _) in samples.iter_mut().rev() {
        moved += usize::from(*time >= next);
        *time = (*time).min(next - 1);
        next = *time;
    }
    moved
}

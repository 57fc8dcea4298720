//! A zone: what its grower says of it, and what the stages keep about it.

use crate::forecast::Forecast;
use crate::journal::Hold;
use crate::rules::Rule;
use crate::tongue::Tongue;
use jiff::civil::Date;
use sha2::{Digest, Sha256};
use std::collections::{BTreeMap, BTreeSet};

use jiff::tz::TimeZone;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::advice::Advisory;
use crate::ids::{DeviceId, RuleId, ZoneId};
use crate::limits::MAX_ZONE_BYTES;
use crate::log::Period;
use crate::readings::{DateOrder, Figures, ShownPoint};
use crate::retention::{Expiry, FEWEST_KEPT_DAYS};
use crate::time::{Time, time_zone};
use crate::wire::{Malformed, to_json};

pub const ZONE_FORMAT: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Zone {
    pub crop: Option<String>,
    pub stage: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variety: Option<String>,
    /// The day of planting, such as `2026-03-01`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub planted: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub area_m2: Option<f64>,
    /// Such as `Asia/Seoul`. Times that are written with no offset are read in it. Left out, it stays
    /// as it is, and a new zone takes the machine's.
    pub timezone: Option<String>,
    /// With `longitude`, for sunrise and sunset. By default those of the time zone's main city.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub latitude: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub longitude: Option<f64>,
    /// What people call it. Answers use the first that is in their language.
    pub names: Vec<String>,
    /// Of its advisories. By default Korean if its crop or first name is.
    pub language: Option<Tongue>,
    pub date_order: Option<DateOrder>,
    /// What a column means, by its header.
    pub columns: BTreeMap<String, Mapping>,
    /// Those that the grower has confirmed. Only their own route changes them.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub devices: BTreeMap<DeviceId, Device>,
    /// How long a device may send nothing before that is an advisory, and 0 for ever. By default it
    /// follows the device's own rhythm.
    pub silent_after_minutes: Option<u32>,
    /// Devices whose silence is no news, and whose series take up no room.
    pub retired_devices: Vec<String>,
    /// Readings that are older give way to hourly roll-ups, for good. At least 30. By default all are kept.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub keep_days: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Mapping {
    /// A standard metric, or `ignore`.
    pub metric: String,
    /// The column's own, if its header does not say.
    #[serde(default)]
    pub unit: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Device {
    /// The MQTT topic or filter that it publishes on, if that is none of smartfarm's own.
    pub topic: Option<String>,
    /// What a column means, by its name. These go before the zone's own.
    pub columns: BTreeMap<String, Mapping>,
}

impl Zone {
    pub fn check(&self) -> Result<(), Malformed> {
        self.timezone.as_deref().map(time_zone).transpose()?;
        match (self.latitude, self.longitude) {
            (None, None) => {}
            (Some(north), Some(east)) if north.abs() <= 90.0 && east.abs() <= 180.0 => {}
            _ => {
                let rule = "give both a latitude from -90 to 90 and a longitude from -180 to 180";
                return Err(Malformed(rule.into()));
            }
        }
        if let Some(planted) = self.planted.as_ref().filter(|_| self.planted_on().is_none()) {
            return Err(Malformed(format!("{planted:?} is not a date such as 2026-03-01")));
        }
        if self.area_m2.is_some_and(|area| !(area > 0.0 && area <= 1e8)) {
            return Err(Malformed("`area_m2` is above 0, and at most 100 km²".into()));
        }
        if self.keep_days.is_some_and(|days| days < FEWEST_KEPT_DAYS) {
            return Err(Malformed(format!(
                "readings are kept for {FEWEST_KEPT_DAYS} days or more"
            )));
        }
        if to_json(self).len() > MAX_ZONE_BYTES {
            return Err(Malformed(format!(
                "a zone's settings may take {} KiB",
                MAX_ZONE_BYTES >> 10
            )));
        }
        Ok(())
    }

    /// Changes with all that `PUT` replaces.
    pub fn revision(&self) -> String {
        hex::encode(
            &Sha256::digest(to_json(&Self { devices: BTreeMap::new(), ..self.clone() }))[..8],
        )
    }

    pub fn planted_on(&self) -> Option<Date> {
        let text = self.planted.as_ref()?;
        let of_instant =
            || Some(Time::try_from(text.clone()).ok()?.local(&self.time_zone()).date());
        of_instant().or_else(|| text.parse().ok())
    }

    pub fn time_zone(&self) -> TimeZone {
        self.timezone.as_deref().and_then(|name| time_zone(name).ok()).unwrap_or(TimeZone::UTC)
    }

    /// A gateway's name also stands for the nodes behind it, as `gw` does for `gw/7`.
    pub fn has_retired(&self, device: &str) -> bool {
        self.retired_devices.iter().any(|retired| {
            device
                .strip_prefix(retired)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        })
    }

    pub fn reads_like(&self, other: &Self) -> bool {
        (&self.timezone, self.date_order, &self.columns)
            == (&other.timezone, other.date_order, &other.columns)
            && self.device_columns().eq(other.device_columns())
    }

    fn device_columns(&self) -> impl Iterator<Item = (&DeviceId, &BTreeMap<String, Mapping>)> {
        self.devices.iter().map(|(id, own)| (id, &own.columns)).filter(|(_, own)| !own.is_empty())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ZoneRecord {
    pub format: u32,
    pub zone: Zone,
    /// Grows with each change to how readings are read. Each epoch has series of its own.
    pub epoch: u32,
    /// The last epoch whose series are whole.
    pub shown: u32,
    pub series: Vec<Series>,
    #[serde(default, skip_serializing_if = "Expiry::is_none")]
    pub expiry: Expiry,
    /// What had to be assumed of its readings in this epoch.
    pub warnings: BTreeSet<String>,
    /// Those that the grower set, the guards that they edited among them.
    pub rules: BTreeMap<RuleId, Rule>,
    /// The guards as the manuals set them for the crop, where they do.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub guards_of_manuals: BTreeMap<RuleId, Rule>,
    /// The last devices that came to a crowded zone. One that comes again gets series of its own.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub newcomers: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub forecast: Option<Forecast>,
    /// By `rule:ID`, `ahead:ID`, `silence:DEVICE`, `probe:DEVICE:COLUMN` or `held:COLUMN`.
    pub watches: BTreeMap<String, Watch>,
    /// Decided, and perhaps not announced yet.
    pub unsent: Vec<Advisory>,
}

impl ZoneRecord {
    pub fn open_advisories(&self) -> impl Iterator<Item = &Advisory> {
        self.watches.values().filter_map(|watch| watch.open.as_ref())
    }

    pub fn shown_series(&self) -> impl Iterator<Item = &Series> {
        self.series.iter().filter(|series| series.epoch == self.shown && series.doubt.is_none())
    }

    /// Shows a later epoch. A series with roll-ups stays listed, though no reading has made it again.
    pub fn show(&mut self, epoch: u32) {
        let (earlier, later): (Vec<Series>, _) =
            std::mem::take(&mut self.series).into_iter().partition(|own| own.epoch < epoch);
        self.series = later;
        let rolled_before = self.expiry.rolled_before;
        for old in earlier.into_iter().filter(|own| own.first_day < rolled_before) {
            match self.series.iter_mut().find(|own| own.epoch == epoch && own.probe == old.probe) {
                // Its first readings that are left may look odd, though it has long been trusted.
                Some(own) => {
                    (own.first_day, own.doubt) =
                        (own.first_day.min(old.first_day), old.doubt.and(own.doubt))
                }
                None => {
                    let last_day = old.last_day.min(rolled_before - 1);
                    self.series.push(Series {
                        epoch,
                        last_day,
                        is_live: false,
                        doubt: None,
                        ..old
                    });
                }
            }
        }
        self.shown = epoch;
    }

    pub fn held_series(&self) -> impl Iterator<Item = (&Series, Doubt)> {
        let shown = self.series.iter().filter(|series| series.epoch == self.shown);
        shown.filter_map(|series| Some((series, series.doubt?)))
    }
}

/// One column of one device.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Probe {
    /// A standard metric, or the column's own name.
    pub metric: String,
    pub unit: Option<String>,
    pub device: String,
    pub column: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Series {
    #[serde(flatten)]
    pub probe: Probe,
    pub epoch: u32,
    /// Days since 1970, in UTC.
    pub first_day: i64,
    pub last_day: i64,
    /// Whether it has ever been sent as it was measured. History alone alerts no one.
    pub is_live: bool,
    /// With one, it is held back from advice and figures until the zone's columns say what it is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub doubt: Option<Doubt>,
}

/// What a column that does not say seems to be.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub enum Doubt {
    #[serde(rename = "°F")]
    Fahrenheit,
    #[serde(rename = "ratio")]
    Fraction,
    #[serde(rename = "µS/cm")]
    Microsiemens,
    #[serde(rename = "outside")]
    Outside,
}

impl Doubt {
    pub fn as_str(self) -> &'static str {
        ["°F", "ratio", "µS/cm", "outside"][self as usize]
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Watch {
    pub open: Option<Advisory>,
    pub cleared_at: Option<Time>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ZoneStatus {
    pub id: ZoneId,
    #[serde(flatten)]
    pub zone: Zone,
    /// Give it as `If-Match`, and a `PUT` is refused if somebody else has changed the zone meanwhile.
    #[serde(default)]
    pub revision: String,
    /// As it is now, by the zone's light or the sun.
    pub period: Period,
    pub series: Vec<LatestReading>,
    /// Columns that are left out of everything until `columns` says what they are.
    pub held: Vec<HeldColumn>,
    /// The longest of each kind that lasts, and each spray whose interval is not known.
    #[serde(default)]
    pub holds: Vec<Hold>,
    /// What had to be assumed of its readings, and which setting decides it.
    pub warnings: BTreeSet<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct LatestReading {
    #[serde(flatten)]
    pub probe: Probe,
    #[serde(flatten)]
    pub point: ShownPoint,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct HeldColumn {
    #[serde(flatten)]
    pub latest: LatestReading,
    pub looks_like: Doubt,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ZoneList {
    pub zones: Vec<ZoneStatus>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SeriesReply {
    #[serde(flatten)]
    pub figures: Figures,
    /// Null if the points are as they were measured; otherwise each is the mean of so many seconds.
    pub step_seconds: Option<i64>,
    pub points: Vec<ProbePoint>,
    pub probes: Vec<Probe>,
    /// From when to when it was night in the zone. Empty for more than 62 days.
    #[serde(default)]
    pub nights: Vec<(Time, Time)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ProbePoint {
    #[serde(flatten)]
    pub point: ShownPoint,
    /// A place in `probes`.
    pub probe: usize,
}

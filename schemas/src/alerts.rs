//! Advisories on their way to people, and what a farm sets for all of its recipients.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::advice::{Advisory, Answer};
use crate::forecast::Failing;
use crate::recipients::{checked_url, origin_of};
use crate::time::{MINUTE, Time};
use crate::wire::Malformed;

pub const ALERT_FORMAT: u32 = 1;
pub const USUAL_SNOOZE_MINUTES: u32 = 60;
const LONGEST_SNOOZE_MINUTES: u32 = 24 * 60;
const OPEN_METEO: &str = "https://api.open-meteo.com/v1/forecast";

/// One episode, from its advisory until some days after its all-clear.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Alert {
    pub format: u32,
    pub opened: Advisory,
    /// By our own clock, since a device's may be wrong.
    pub received: Time,
    pub cleared: Option<(Advisory, Time)>,
    pub answer: Answer,
}

impl Alert {
    pub fn new(opened: Advisory, received: Time) -> Self {
        Self { format: ALERT_FORMAT, opened, received, cleared: None, answer: Answer::default() }
    }

    pub fn awaits_answer(&self) -> bool {
        self.cleared.is_none() && self.answer.acknowledged.is_none()
    }
}

/// What a person says to an alarm.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reaction {
    Acknowledge,
    Snooze(Snooze),
}

impl Reaction {
    /// Neither repeats nor order change the result.
    pub fn apply(self, answer: &mut Answer, at: Time) {
        match self {
            Self::Acknowledge => {
                answer.acknowledged = answer.acknowledged.min(Some(at)).or(Some(at))
            }
            Self::Snooze(Snooze { minutes }) => {
                let until = Time(at.0 + i64::from(minutes) * MINUTE);
                answer.snoozed_until = answer.snoozed_until.max(Some(until));
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Snooze {
    /// From 1 to 1440. By default 60.
    pub minutes: u32,
}

impl Default for Snooze {
    fn default() -> Self {
        Self { minutes: USUAL_SNOOZE_MINUTES }
    }
}

impl Snooze {
    pub fn checked(self) -> Result<Self, Malformed> {
        match self.minutes {
            1..=LONGEST_SNOOZE_MINUTES => Ok(self),
            _ => {
                Err(Malformed(format!("a snooze lasts from 1 to {LONGEST_SNOOZE_MINUTES} minutes")))
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Answered {
    /// How many of the message's advisories were still open.
    pub answered: usize,
}

/// A field that is left out stays as it is, and `""` unsets it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Alerting {
    /// Where phones reach this system, for the links in messages.
    pub public_url: Option<String>,
    /// It gets a GET every four minutes while alarms can be raised. It is never shown again.
    pub heartbeat_url: Option<String>,
    /// A server that speaks as Open-Meteo does. It is never shown again.
    pub forecast_url: Option<String>,
}

impl Alerting {
    pub fn check(&self) -> Result<(), Malformed> {
        let all = [&self.public_url, &self.heartbeat_url, &self.forecast_url];
        all.into_iter()
            .flatten()
            .filter(|url| !url.is_empty())
            .try_for_each(|url| checked_url(url, &["http", "https"]).map(drop))
    }

    pub fn over(&self, earlier: &Self) -> Self {
        let pick = |own: &Option<String>, earlier: &Option<String>| {
            own.as_ref().or(earlier.as_ref()).filter(|url| !url.is_empty()).cloned()
        };
        Self {
            public_url: pick(&self.public_url, &earlier.public_url),
            heartbeat_url: pick(&self.heartbeat_url, &earlier.heartbeat_url),
            forecast_url: pick(&self.forecast_url, &earlier.forecast_url),
        }
    }

    pub fn forecast_url(&self) -> &str {
        self.forecast_url.as_deref().unwrap_or(OPEN_METEO)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AlertingRecord {
    pub format: u32,
    pub alerting: Alerting,
    pub pulse: Pulse,
    /// The private key by which push services know this farm, as PKCS #8 in base64.
    pub push_key: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pulse {
    pub tried: Option<Time>,
    pub sent: Option<Time>,
    pub failure: Option<Failing>,
    /// How many messages `measure` and `advise` had taken at the last try.
    pub handled: Option<[u64; 2]>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AlertingStatus {
    pub public_url: Option<String>,
    /// The scheme and host of `heartbeat_url`.
    pub heartbeat_address: Option<String>,
    pub last_heartbeat: Option<Time>,
    pub heartbeat_failure: Option<Failing>,
    pub forecast_address: String,
    /// The `applicationServerKey` for a browser's subscription, in base64url.
    pub push_public_key: String,
}

impl AlertingRecord {
    pub fn status(&self, push_public_key: String) -> AlertingStatus {
        AlertingStatus {
            public_url: self.alerting.public_url.clone(),
            heartbeat_address: self.alerting.heartbeat_url.as_deref().map(origin_of),
            last_heartbeat: self.pulse.sent,
            heartbeat_failure: self.pulse.failure.clone(),
            forecast_address: origin_of(self.alerting.forecast_url()),
            push_public_key,
        }
    }
}

//! Who is told of a farm's advisories, how, and what each has been told.

mod channel;
mod clock;

use std::collections::BTreeMap;

pub use channel::{Channel, ChannelKind, PushKeys, checked_url, is_link_local, origin_of};
pub use clock::{QuietHours, TimeOfDay, Weekday};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::advice::{Advisory, Severity, WHOLE_FARM};
use crate::forecast::Failing;
use crate::ids::{RecipientId, ZoneId};
use crate::limits::MAX_RECIPIENT_BYTES;
use crate::time::{Time, time_zone};
use crate::tongue::Tongue;
use crate::wire::{Malformed, to_json};

const FORMER_WISHES_KEPT: usize = 4;

pub const RECIPIENT_FORMAT: u32 = 1;
const LONGEST_MINUTES: u32 = 24 * 60;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Recipient {
    #[serde(flatten)]
    pub channel: Channel,
    #[serde(flatten)]
    pub wishes: Wishes,
}

/// What a recipient is told, and when.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Wishes {
    /// By default that of the advisory's zone.
    pub language: Option<Tongue>,
    /// With none, every zone.
    pub zones: Vec<ZoneId>,
    pub least_severity: Severity,
    /// Only an emergency is sent in them. The rest waits for their end.
    pub quiet_hours: Option<QuietHours>,
    /// Of the quiet hours, the brief and the report. By default that of the farm's first zone.
    pub timezone: Option<String>,
    /// How often an emergency is repeated until someone answers, and 0 for never.
    pub repeat_minutes: u32,
    /// Who is told as well, if nobody has answered after `escalate_after_minutes`.
    pub escalate_to: Option<RecipientId>,
    pub escalate_after_minutes: u32,
    /// They get only what is escalated to them.
    pub escalations_only: bool,
    /// When the morning brief is sent.
    pub brief_at: Option<TimeOfDay>,
    /// The weekly report is sent on this day, at `brief_at` or else at 07:00.
    pub report_on: Option<Weekday>,
}

impl Default for Wishes {
    fn default() -> Self {
        Self {
            language: None,
            zones: vec![],
            least_severity: Severity::Warning,
            quiet_hours: None,
            timezone: None,
            repeat_minutes: 15,
            escalate_to: None,
            escalate_after_minutes: 15,
            escalations_only: false,
            brief_at: None,
            report_on: None,
        }
    }
}

impl Wishes {
    pub fn cover(&self, advisory: &Advisory) -> bool {
        let zone = &advisory.zone;
        let is_theirs =
            self.zones.is_empty() || self.zones.contains(zone) || zone.as_str() == WHOLE_FARM;
        is_theirs && advisory.severity() >= self.least_severity
    }
}

impl Recipient {
    pub fn check(&self) -> Result<(), Malformed> {
        let wishes = &self.wishes;
        self.channel.check()?;
        wishes.timezone.as_deref().map(time_zone).transpose()?;
        let fault = if wishes.repeat_minutes.max(wishes.escalate_after_minutes) > LONGEST_MINUTES {
            format!("a repeat or an escalation comes after at most {LONGEST_MINUTES} minutes")
        } else if wishes.quiet_hours.is_some_and(|quiet| quiet.from == quiet.to) {
            "quiet hours must end at another time than they begin".into()
        } else if to_json(self).len() > MAX_RECIPIENT_BYTES {
            format!("a recipient may take {} KiB", MAX_RECIPIENT_BYTES >> 10)
        } else {
            return Ok(());
        };
        Err(Malformed(fault))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RecipientRecord {
    pub format: u32,
    pub recipient: Recipient,
    /// Or when their wishes last came to cover other advisories. What was over by then is not told.
    pub added: Time,
    /// The last wishes before that, each with its own `added`. What those were owed is still told.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub former: Vec<(Wishes, Time)>,
    /// Signs the tickets by which its messages are answered.
    pub ticket_key: String,
    pub post: Post,
}

/// How sending to one recipient stands.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Post {
    /// By the advisory's id.
    pub told: BTreeMap<String, Told>,
    /// Until then one worker is sending, and no other may.
    pub claimed_until: Option<Time>,
    pub delivered: Option<Time>,
    pub failure: Option<Failing>,
    /// The advisory that tells the others of the failure.
    pub failure_advisory: Option<Advisory>,
    /// Decided, and perhaps not announced yet.
    pub unsent: Vec<Advisory>,
    /// No brief or report that was due before these is sent any more.
    pub briefed: Time,
    pub reported: Time,
    pub test_asked: Option<Time>,
    pub tested: Option<TestResult>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Told {
    pub first: Time,
    pub last: Time,
    pub times: u32,
    /// They have had the all-clear.
    pub is_over: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TestResult {
    pub asked: Time,
    pub delivered: bool,
    pub error: Option<String>,
}

/// A recipient without its secrets.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RecipientStatus {
    pub id: RecipientId,
    pub channel: ChannelKind,
    /// The scheme and host of `url`. The rest of it may be a secret.
    pub address: String,
    pub chat_id: Option<String>,
    pub from: Option<String>,
    pub to: Option<String>,
    pub username: Option<String>,
    #[serde(flatten)]
    pub wishes: Wishes,
    pub last_delivery: Option<Time>,
    pub failure: Option<Failing>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RecipientList {
    pub recipients: Vec<RecipientStatus>,
}

impl RecipientRecord {
    pub fn set_wishes(&mut self, wishes: Wishes, now: Time) {
        let scope = |own: &Wishes| (own.zones.clone(), own.least_severity, own.escalations_only);
        let former = std::mem::replace(&mut self.recipient.wishes, wishes);
        if scope(&former) != scope(&self.recipient.wishes) {
            self.former.insert(0, (former, std::mem::replace(&mut self.added, now)));
            self.former.truncate(FORMER_WISHES_KEPT);
        }
    }

    pub fn status(&self, id: &RecipientId) -> RecipientStatus {
        let Recipient { channel, wishes } = self.recipient.clone();
        RecipientStatus {
            id: id.clone(),
            address: origin_of(channel.url()),
            channel: channel.kind,
            chat_id: channel.chat_id,
            from: channel.from,
            to: channel.to,
            username: channel.username,
            wishes,
            last_delivery: self.post.delivered,
            failure: self.post.failure.clone(),
        }
    }
}

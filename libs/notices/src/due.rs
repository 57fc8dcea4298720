//! Which messages a recipient is due, from what they have been told so far.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::tz::TimeZone;
use smartfarm_schemas::advice::{Advisory, Cause, Severity};
use smartfarm_schemas::alerts::Alert;
use smartfarm_schemas::ids::RecipientId;
use smartfarm_schemas::recipients::{ChannelKind, Post, RecipientRecord, Told, Wishes};
use smartfarm_schemas::time::{MINUTE, Time, time_zone};

/// One reading may raise several advisories, and one boiler serve several houses.
const GATHERED_FOR: i64 = 700;
/// After a power cut, each sensor is missed in its own time.
const SENSORS_GATHERED_FOR: i64 = 5 * MINUTE;
/// After so many messages, an emergency is repeated a quarter as often.
const INSISTENT_TIMES: u32 = 5;
const LONGEST_CHAIN: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Occasion {
    Escalated,
    New,
    Repeat,
    AllClear,
    /// It came and went before it could be told.
    Missed,
}

/// One message.
#[derive(Clone, Debug)]
pub struct Notice {
    pub occasion: Occasion,
    /// The worst first.
    pub alerts: Vec<Arc<Alert>>,
    pub due: Time,
}

impl Notice {
    pub fn severity(&self) -> Severity {
        self.alerts[0].opened.severity()
    }

    pub fn is_over(&self) -> bool {
        self.occasion >= Occasion::AllClear
    }

    pub fn note_told(&self, post: &mut Post, sent: Time) {
        for alert in &self.alerts {
            let first = Told { first: sent, last: sent, times: 0, is_over: false };
            let told = post.told.entry(alert.opened.id.clone()).or_insert(first);
            *told = Told { last: sent, times: told.times + 1, is_over: self.is_over(), ..*told };
        }
    }
}

/// Advisories with the same one go in one message. A program reads one zone from each.
pub(crate) fn topic(advisory: &Advisory, channel: ChannelKind) -> String {
    let metric = if advisory.cause() == Cause::Other { advisory.metric.as_str() } else { "" };
    let zone = if channel == ChannelKind::Webhook { advisory.zone.as_str() } else { "" };
    format!("{:?} {metric} {zone}", advisory.cause())
}

/// As a frost and the warning that it was coming are.
pub fn is_same_trouble(a: &Advisory, b: &Advisory) -> bool {
    a.id == b.id
        || ((&a.zone, a.cause) == (&b.zone, b.cause)
            && [Cause::Cold, Cause::Heat].contains(&a.cause()))
}

/// One farm's recipients and alerts.
pub struct Roll<'a> {
    pub recipients: &'a BTreeMap<RecipientId, Arc<RecipientRecord>>,
    pub alerts: &'a [Arc<Alert>],
    /// For recipients who name no time zone.
    pub clock: &'a TimeZone,
    pub now: Time,
}

impl Roll<'_> {
    pub fn clock_of(&self, record: &RecipientRecord) -> TimeZone {
        let named =
            record.recipient.wishes.timezone.as_deref().and_then(|name| time_zone(name).ok());
        named.unwrap_or_else(|| self.clock.clone())
    }

    /// The most urgent first.
    pub fn due(&self, id: &RecipientId) -> Vec<Notice> {
        let Some(record) = self.recipients.get(id) else { return vec![] };
        let (wishes, channel) = (&record.recipient.wishes, record.recipient.channel.kind);
        let is_quiet = wishes
            .quiet_hours
            .is_some_and(|own| own.contain(self.now.local(&self.clock_of(record)).time()));
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for alert in self
            .alerts
            .iter()
            .filter(|own| !is_quiet || own.opened.severity() == Severity::Emergency)
        {
            if let Some((occasion, time)) = self.next(id, record, alert) {
                let group =
                    groups.entry((topic(&alert.opened, channel), occasion.max(Occasion::Repeat)));
                group.or_default().push((occasion, time, alert));
            }
        }
        let notice = |mut group: Vec<(Occasion, Time, &Arc<Alert>)>| {
            let due =
                group.iter().map(|(_, time, _)| *time).min().filter(|due| *due <= self.now)?;
            // What would soon be repeated, or is still being gathered, goes along.
            group.retain(|(occasion, time, alert)| {
                *time <= self.now
                    || (*occasion != Occasion::Escalated
                        && alert.answer.snoozed_until <= Some(self.now))
            });
            group.sort_by_key(|(occasion, _, own)| {
                (Reverse(own.opened.severity()), *occasion, Reverse(own.received))
            });
            let occasion = group.iter().map(|(occasion, ..)| *occasion).min()?;
            Some(Notice {
                occasion,
                due,
                alerts: group.into_iter().map(|(.., own)| own.clone()).collect(),
            })
        };
        let mut all = Vec::from_iter(groups.into_values().filter_map(notice));
        all.sort_by_key(|own| (own.is_over(), Reverse(own.severity()), own.due));
        all
    }

    /// What they are next to hear of an alert, and when.
    fn next(
        &self,
        id: &RecipientId,
        record: &RecipientRecord,
        alert: &Alert,
    ) -> Option<(Occasion, Time)> {
        let (post, advisory) = (&record.post, &alert.opened);
        if post.failure_advisory.as_ref().is_some_and(|own| own.id == advisory.id) {
            return None;
        }
        let escalated =
            self.escalated_at(id, alert, LONGEST_CHAIN).map(|time| (Occasion::Escalated, time));
        let gathered = |time: Time| Time(time.0 + GATHERED_FOR);
        match (post.told.get(&advisory.id), &alert.cleared) {
            (Some(told), _) if told.is_over => None,
            (Some(_), Some((_, time))) => {
                // An all-clear for the heating would mislead while the frost lasts.
                let outlasts = |own: &Arc<Alert>| {
                    own.cleared.is_none()
                        && is_same_trouble(&own.opened, advisory)
                        && own.opened.severity() >= advisory.severity()
                };
                (!self.alerts.iter().any(outlasts)).then(|| (Occasion::AllClear, gathered(*time)))
            }
            (Some(told), None) => {
                let escalated = escalated.filter(|(_, time)| *time > told.last);
                escalated
                    .into_iter()
                    .chain(repeat(record, alert, told))
                    .min_by_key(|(_, time)| *time)
            }
            (None, _) if !is_first_to_hear(record, alert) => escalated,
            (None, Some((_, time))) if record.recipient.channel.kind != ChannelKind::Webhook => {
                Some((Occasion::Missed, gathered(*time)))
            }
            (None, _) => {
                let of_sensors = |own: &&Arc<Alert>| {
                    [&own.opened, advisory].iter().all(|one| one.cause() == Cause::Sensors)
                };
                let told = self
                    .alerts
                    .iter()
                    .filter(of_sensors)
                    .filter_map(|own| post.told.get(&own.opened.id));
                let rested = told.map(|told| Time(told.first.0 + SENSORS_GATHERED_FOR)).max();
                Some((Occasion::New, gathered(alert.received).max(rested.unwrap_or_default())))
            }
        }
    }

    /// When those who escalate to `id` will have left it unanswered for too long.
    fn escalated_at(&self, id: &RecipientId, alert: &Alert, links: usize) -> Option<Time> {
        if links == 0 || !alert.awaits_answer() || alert.opened.severity() < Severity::Warning {
            return None;
        }
        let by = |(own_id, own): (&RecipientId, &Arc<RecipientRecord>)| {
            let wishes =
                Some(&own.recipient.wishes).filter(|own| own.escalate_to.as_ref() == Some(id))?;
            let patience = i64::from(wishes.escalate_after_minutes) * MINUTE;
            if let Some(told) = own.post.told.get(&alert.opened.id) {
                // Whoever snoozes is reminded first.
                return Some(Time(
                    told.first.max(alert.answer.snoozed_until.unwrap_or_default()).0 + patience,
                ));
            }
            // Nobody can answer a message that does not arrive.
            let failing = own.post.failure.as_ref()?.since;
            let due = is_first_to_hear(own, alert)
                .then_some(alert.received)
                .or_else(|| self.escalated_at(own_id, alert, links - 1))?;
            let is_urgent = alert.opened.severity() == Severity::Emergency;
            Some(Time(due.max(failing).0 + if is_urgent { patience.min(MINUTE) } else { patience }))
        };
        self.recipients.iter().filter_map(by).min()
    }
}

pub(crate) fn is_first_to_hear(record: &RecipientRecord, alert: &Alert) -> bool {
    let wants = |wishes: &Wishes| !wishes.escalations_only && wishes.cover(&alert.opened);
    let is_news = |added: Time| alert.cleared.as_ref().is_none_or(|(_, time)| *time >= added);
    let was_owed = record.former.iter().any(|(wishes, added)| wants(wishes) && is_news(*added));
    wants(&record.recipient.wishes) && (is_news(record.added) || was_owed)
}

fn repeat(record: &RecipientRecord, alert: &Alert, told: &Told) -> Option<(Occasion, Time)> {
    let minutes = i64::from(record.recipient.wishes.repeat_minutes)
        * if told.times < INSISTENT_TIMES { 1 } else { 4 };
    let insists = minutes > 0 && alert.opened.severity() == Severity::Emergency;
    let woken = alert.answer.snoozed_until.filter(|until| *until > told.last);
    let time = woken.or(insists.then_some(Time(told.last.0 + minutes * MINUTE)))?;
    alert.awaits_answer().then_some((Occasion::Repeat, time))
}

use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::tz::TimeZone;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use smartfarm_schemas::advice::{Advisory, Cause, Severity, Wording};
use smartfarm_schemas::alerts::{Alert, Reaction, Snooze};
use smartfarm_schemas::ids::RecipientId;
use smartfarm_schemas::recipients::{Post, RecipientRecord};
use smartfarm_schemas::time::{DAY, HOUR, MINUTE, Time, time_zone};
use smartfarm_schemas::tongue::Tongue;

use super::*;

/// A farm that is watched minute by minute, from midnight on a Thursday.
#[derive(Default)]
struct Farm {
    recipients: BTreeMap<RecipientId, Arc<RecipientRecord>>,
    alerts: Vec<Arc<Alert>>,
    minute: i64,
    failing: Option<&'static str>,
}

impl Farm {
    fn of(recipients: Value) -> Self {
        let record = |(id, wishes): (&String, &Value)| {
            let mut fields = json!({"channel": "ntfy"});
            fields.as_object_mut().unwrap().extend(wishes.as_object().unwrap().clone());
            let recipient = serde_json::from_value(fields).unwrap();
            let record = RecipientRecord {
                format: 1,
                recipient,
                added: Time(0),
                former: vec![],
                ticket_key: id.clone(),
                post: Post::default(),
            };
            (id.parse().unwrap(), Arc::new(record))
        };
        Self {
            recipients: recipients.as_object().unwrap().iter().map(record).collect(),
            ..Default::default()
        }
    }

    fn now(&self) -> Time {
        Time(self.minute * MINUTE)
    }

    fn record(&self, id: &str) -> &RecipientRecord {
        &self.recipients[&id.parse().unwrap()]
    }

    fn raise(&mut self, zone: &str, cause: Cause, severity: Severity) {
        let watch = self.alerts.len().to_string();
        let advisory = Advisory::new(
            &zone.parse().unwrap(),
            &watch,
            "air_temperature",
            self.now(),
            self.now(),
        );
        let advisory = Advisory { cause: Some(cause), severity: Some(severity), ..advisory }
            .worded(Tongue::En, |own| Wording {
                message: format!("{own:?} trouble in {zone}."),
                action: Some("Act.".into()),
            });
        self.alerts.push(Arc::new(Alert::new(advisory, self.now())));
    }

    fn frost(&mut self, zone: &str) {
        self.raise(zone, Cause::Cold, Severity::Emergency);
    }

    fn clear(&mut self, at: usize) {
        let (now, alert) = (self.now(), Arc::make_mut(&mut self.alerts[at]));
        alert.cleared = Some((alert.opened.cleared(now, Tongue::En, |_| "Over.".into()), now));
    }

    fn react(&mut self, reaction: Reaction) {
        let now = self.now();
        self.alerts.iter_mut().for_each(|own| reaction.apply(&mut Arc::make_mut(own).answer, now));
    }

    fn due(&self, id: &RecipientId) -> Vec<Notice> {
        Roll {
            recipients: &self.recipients,
            alerts: &self.alerts,
            clock: &TimeZone::UTC,
            now: self.now(),
        }
        .due(id)
    }

    /// What is sent in the next minutes, as `MINUTE RECIPIENT OCCASION ALERTS`.
    fn run(&mut self, minutes: i64) -> Vec<String> {
        let mut sent = Vec::new();
        for _ in 0..minutes {
            self.minute += 1;
            for id in Vec::from_iter(self.recipients.keys().cloned()) {
                for notice in self.due(&id) {
                    let (now, post) = (
                        self.now(),
                        &mut Arc::make_mut(self.recipients.get_mut(&id).unwrap()).post,
                    );
                    if self.failing == Some(id.as_str()) {
                        note_failure(post, &id, ("it is away", false), Tongue::En, now);
                        continue;
                    }
                    notice.note_told(post, now);
                    sent.push(format!(
                        "{} {id} {:?} {}",
                        self.minute,
                        notice.occasion,
                        notice.alerts.len()
                    ));
                }
            }
        }
        sent
    }
}

#[test]
fn an_emergency_repeats_and_escalates_until_it_is_acknowledged_and_both_get_the_all_clear() {
    let mut farm = Farm::of(
        json!({"a": {"escalate_to": "b", "escalate_after_minutes": 20}, "b": {"escalations_only": true}}),
    );
    farm.frost("one");
    assert_eq!(farm.run(32), ["1 a New 1", "16 a Repeat 1", "21 b Escalated 1", "31 a Repeat 1"]);
    farm.react(Reaction::Acknowledge);
    assert_eq!(farm.run(100), [""; 0]);
    farm.clear(0);
    assert_eq!(farm.run(100), ["133 a AllClear 1", "133 b AllClear 1"]);
}

#[test]
fn a_snooze_holds_repeats_and_escalation_and_ends_in_a_reminder() {
    let mut farm = Farm::of(json!({"a": {"escalate_to": "b"}, "b": {"escalations_only": true}}));
    farm.raise("one", Cause::Damp, Severity::Warning);
    farm.run(5);
    farm.react(Reaction::Snooze(Snooze::default()));
    assert_eq!(farm.run(300), ["65 a Repeat 1", "80 b Escalated 1"]);
}

#[test]
fn an_emergency_that_cannot_be_delivered_goes_to_the_second_person_at_once() {
    let mut farm = Farm::of(json!({"a": {"escalate_to": "b"}, "b": {"escalations_only": true}}));
    farm.failing = Some("a");
    farm.frost("one");
    assert_eq!(farm.run(3), ["2 b Escalated 1"]);
    assert_eq!(
        farm.record("a").post.unsent[0].message,
        "Messages to a are not getting through (it is away)."
    );
    farm.clear(0);
    farm.failing = None;
    assert_eq!(farm.run(3), ["4 a Missed 1", "4 b AllClear 1"]);
}

#[test]
fn quiet_hours_hold_all_but_an_emergency_and_each_recipient_has_their_zones_and_severity() {
    let mut farm = Farm::of(json!({
        "asleep": {"quiet_hours": {"from": "22:00", "to": "10:00"}, "timezone": "Asia/Seoul", "repeat_minutes": 0},
        "other": {"zones": ["two"]},
        "keen": {"least_severity": "notice", "repeat_minutes": 0},
    }));
    farm.raise("one", Cause::Damp, Severity::Warning);
    farm.raise("one", Cause::Other, Severity::Notice);
    farm.frost("one");
    assert_eq!(
        farm.run(90),
        ["1 asleep New 1", "1 keen New 1", "1 keen New 1", "1 keen New 1", "60 asleep New 1"]
    );
}

#[test]
fn what_was_missed_in_quiet_hours_is_still_told_after_the_wishes_have_widened() {
    let mut farm = Farm::of(json!({
        "asleep": {"quiet_hours": {"from": "00:00", "to": "01:00"}, "zones": ["one"]},
    }));
    farm.raise("one", Cause::Damp, Severity::Warning);
    farm.raise("two", Cause::Damp, Severity::Warning);
    farm.run(20);
    farm.clear(0);
    farm.clear(1);
    for zones in [json!(["one", "two"]), json!([])] {
        farm.run(5);
        let (now, mut wishes) = (farm.now(), farm.record("asleep").recipient.wishes.clone());
        wishes.zones = serde_json::from_value(zones).unwrap();
        Arc::make_mut(farm.recipients.values_mut().next().unwrap()).set_wishes(wishes, now);
    }
    assert_eq!(farm.run(60), ["60 asleep Missed 1"]);
}

#[test]
fn one_cause_is_one_message_and_a_webhook_gets_one_for_each_zone() {
    let mut farm = Farm::of(
        json!({"a": {"repeat_minutes": 0}, "hook": {"channel": "webhook", "repeat_minutes": 0}}),
    );
    ["one", "one", "two"].into_iter().for_each(|zone| farm.frost(zone));
    assert_eq!(farm.run(1), ["1 a New 3", "1 hook New 2", "1 hook New 1"]);
    farm.clear(0);
    assert_eq!(farm.run(5), [""; 0], "that house is still cold");

    let mut farm = Farm::of(json!({"a": {}}));
    let sent = (0..6).flat_map(|_| {
        farm.raise("one", Cause::Sensors, Severity::Warning);
        farm.run(1)
    });
    assert_eq!(Vec::from_iter(sent), ["1 a New 1", "6 a New 5"]);
}

#[test]
fn a_message_says_what_where_since_when_what_to_do_and_the_source_and_its_ticket_answers_no_more() {
    let mut farm = Farm::of(json!({"a": {"language": "ko"}, "b": {}}));
    farm.frost("one");
    farm.raise("one", Cause::Damp, Severity::Warning);
    farm.minute = 1;
    let zones = [(
        "one".parse().unwrap(),
        serde_json::from_value(json!({"names": ["1동\r\nBcc: x"]})).unwrap(),
    )];
    let (id, clock) = ("farm".parse().unwrap(), time_zone("Asia/Seoul").unwrap());
    let letterhead = Letterhead {
        farm: &id,
        zones: &zones,
        public_url: None,
        record: farm.record("a"),
        clock,
        now: farm.now(),
    };
    let message = letterhead.notice(&farm.due(&"a".parse().unwrap())[0]);
    assert_eq!(message.title, "긴급: 저온 (1동  Bcc: x)");
    assert_eq!(
        message.text,
        "Ko trouble in one. 1월 1일 09:00부터입니다.\n할 일: Act.\n출처: 구역의 센서"
    );

    let ticket: Ticket = message.ticket.unwrap().to_string().parse().unwrap();
    farm.minute = 2;
    farm.frost("two");
    let covered =
        |id| Vec::from_iter(farm.alerts.iter().map(|own| ticket.covers(farm.record(id), own)));
    assert_eq!((covered("a"), covered("b")), (vec![true, false, false], vec![false; 3]));
}

#[test]
fn a_second_person_answers_only_what_was_escalated_to_them() {
    let mut farm = Farm::of(json!({"a": {"escalate_to": "b"}, "b": {"escalations_only": true}}));
    farm.frost("one");
    farm.run(15);
    farm.frost("two");
    assert!(farm.run(1).contains(&"16 b Escalated 1".to_owned()));
    let ticket = Ticket::new(farm.record("b"), &farm.alerts[0], farm.now());
    let covered = farm.alerts.iter().map(|own| ticket.covers(farm.record("b"), own));
    assert_eq!(Vec::from_iter(covered), [true, false]);
}

#[test]
fn an_all_clear_never_has_the_id_of_a_repeat_that_may_have_arrived() {
    let mut farm = Farm::of(json!({"a": {}}));
    let id_of_next = |farm: &Farm| {
        let letterhead = Letterhead {
            farm: &"farm".parse().unwrap(),
            zones: &[],
            public_url: None,
            record: farm.record("a"),
            clock: TimeZone::UTC,
            now: farm.now(),
        };
        letterhead.notice(&farm.due(&"a".parse().unwrap())[0]).id
    };
    farm.frost("one");
    farm.run(1);
    farm.minute = 20;
    let of_repeat = id_of_next(&farm);
    farm.clear(0);
    farm.minute = 21;
    assert_ne!(id_of_next(&farm), of_repeat);
}

#[test]
fn a_brief_is_due_once_at_its_local_time_and_not_long_after() {
    let mut record =
        Farm::of(json!({"a": {"brief_at": "06:30", "report_on": "monday"}})).record("a").clone();
    let (clock, friday) = (time_zone("Asia/Seoul").unwrap(), 21 * HOUR + 30 * MINUTE);
    let due = |record: &RecipientRecord, now| {
        Digest::ALL.map(|own| own.due(record, &clock, Time(now)).is_some())
    };
    assert_eq!(
        [friday - 1, friday, friday + 9 * HOUR].map(|now| due(&record, now)[0]),
        [false, true, false]
    );
    Digest::Brief.note_sent(&mut record.post, Time(friday));
    assert_eq!((due(&record, friday + 1), due(&record, friday + 3 * DAY)), ([false; 2], [true; 2]));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(17), cases: 64, ..Default::default() })]

    #[test]
    fn whatever_happens_each_alert_is_told_and_ends_and_then_all_is_quiet(steps in prop::collection::vec((0..7usize, 0..40i64), 1..25)) {
        let mut farm = Farm::of(json!({"a": {"quiet_hours": {"from": "00:30", "to": "03:00"}}, "hook": {"channel": "webhook"}}));
        for (step, minutes) in steps {
            match step {
                0 => farm.frost(["one", "two"][minutes as usize % 2]),
                1 => farm.raise("one", Cause::Sensors, Severity::Warning),
                2 if !farm.alerts.is_empty() => farm.clear(minutes as usize % farm.alerts.len()),
                3 => farm.react(Reaction::Snooze(Snooze::default())),
                4 => farm.react(Reaction::Acknowledge),
                _ => farm.failing = [None, Some("a"), Some("hook")][minutes as usize % 3],
            }
            farm.run(minutes);
        }
        farm.failing = None;
        (0..farm.alerts.len()).for_each(|at| farm.clear(at));
        farm.run(200);
        for record in farm.recipients.values() {
            prop_assert!(farm.alerts.iter().all(|own| record.post.told[&own.opened.id].is_over));
        }
        prop_assert_eq!(farm.run(100), [""; 0]);
    }
}

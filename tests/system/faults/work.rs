//! Documents, replacements, deletions, readings, questions, frosts and the journal.

use std::collections::{BTreeMap, BTreeSet};

use reqwest::Method;
use serde_json::{Value, json};

use super::Dice;
use crate::support::{Receiver, System, column, until};

const NAMES: usize = 12;
const FACTS: [&str; 4] = [
    "High humidity causes leaf mould on tomato.",
    "Ventilation prevents grey mould.",
    "Keep the night temperature of cucumber between 16 and 18 °C.",
    "진딧물은 모자이크병을 옮긴다.",
];

pub struct Work {
    dice: Dice,
    /// Every edition of a name since it was last deleted. Each passage states its edition.
    editions: BTreeMap<String, Vec<String>>,
    deleted: BTreeSet<String>,
    /// The last note under each id.
    notes: BTreeMap<usize, String>,
    phone: Receiver,
    pub tally: BTreeMap<&'static str, usize>,
}

impl Work {
    pub async fn new(dice: Dice, harmed: &System) -> Self {
        let ((editions, deleted, notes, tally), phone) =
            (Default::default(), Receiver::start().await);
        harmed.set("recipients/a", json!({"channel": "webhook", "url": phone.url})).await;
        Self { dice, editions, deleted, notes, phone, tally }
    }

    pub async fn send_some(&mut self, harmed: &System, calm: &System) {
        for _ in 0..2 {
            match self.dice.below(21) {
                0..6 => self.upload(harmed, calm).await,
                6..8 => self.delete(harmed, calm).await,
                8..12 => self.measure(harmed, calm).await,
                12..16 => self.ask(harmed).await,
                16..19 => self.note(harmed, calm).await,
                _ => self.freeze(harmed).await,
            }
        }
    }

    pub async fn upload(&mut self, harmed: &System, calm: &System) {
        let name = format!("guide-{}.md", self.dice.below(NAMES));
        let edition = format!("edition {}.", self.count("uploads"));
        let beds = 1 + self.dice.below(14);
        let section = |bed| {
            let fact = FACTS[self.dice.below(FACTS.len())];
            format!("## Bed {bed}\n\nBed {bed} of {name} likes compost, says {edition} {fact}\n\n")
        };
        let text: String = (0..beds).map(section).collect();
        send([harmed, calm], Method::PUT, &format!("documents/{name}"), text).await;
        self.editions.entry(name).or_default().push(edition);
    }

    async fn delete(&mut self, harmed: &System, calm: &System) {
        let name = format!("guide-{}.md", self.dice.below(NAMES));
        if let Some(editions) = self.editions.remove(&name) {
            self.count("deletions");
            send([harmed, calm], Method::DELETE, &format!("documents/{name}"), String::new()).await;
            self.deleted.extend(editions);
        }
    }

    pub async fn measure(&mut self, harmed: &System, calm: &System) {
        let minute = self.count("readings");
        let time = format!(
            "2026-05-{:02}T{:02}:{:02}:00Z",
            1 + minute / 1440,
            minute / 60 % 24,
            minute % 60
        );
        let row =
            json!({"time": time, "air_temperature": 20.0 + self.dice.below(20) as f64 / 10.0});
        send([harmed, calm], Method::POST, "readings/a", row.to_string()).await;
    }

    /// A new entry, or a correction.
    async fn note(&mut self, harmed: &System, calm: &System) {
        let (id, note) = (self.dice.below(NAMES), format!("note {}", self.count("entries")));
        let entry =
            json!({"zone": "a", "kind": "scouting", "time": "2026-05-01T09:00:00Z", "note": note});
        if self.notes.is_empty() {
            // An entry needs its zone.
            send([harmed, calm], Method::PUT, "zones/a", "{}".into()).await;
        }
        send([harmed, calm], Method::PUT, &format!("journal/{id}"), entry.to_string()).await;
        self.notes.insert(id, note);
    }

    /// Each in a house of its own.
    async fn freeze(&mut self, harmed: &System) {
        let route = format!("readings/{}", cold_house(self.count("frosts")));
        send([harmed], Method::POST, &route, json!({"air_temperature": -1}).to_string()).await;
    }

    /// It may go unanswered while a part is away, but must never quote what was deleted.
    async fn ask(&mut self, harmed: &System) {
        let request = json!({"question": "Which bed likes compost?", "timeout_ms": 3000});
        let (status, reply) = harmed.call(Method::POST, "ask", request.to_string()).await;
        assert!(status == 200 || status >= 500, "{reply}");
        self.count(if status == 200 { "questions answered" } else { "questions refused" });
        let quoted = self.deleted.iter().find(|edition| reply.to_string().contains(*edition));
        assert_eq!(quoted, None, "{reply}");
    }

    /// Holds the system to what was sent, in case both systems are wrong alike.
    pub async fn is_all_in(&self, system: &System) {
        let hits = system
            .post("search", json!({"query": "compost", "k": 200, "channels": ["sparse"]}))
            .await["hits"]
            .take();
        let edition =
            |text: &str| text.split("says ").nth(1)?.split_inclusive('.').next().map(str::to_owned);
        let found: BTreeSet<String> =
            column(&hits, "text").into_iter().filter_map(edition).collect();
        assert_eq!(found, self.editions.values().filter_map(|own| own.last().cloned()).collect());
        let readings = self.tally.get("readings").copied().unwrap_or_default();
        assert_eq!(system.temperatures().await.len() - 1, readings);

        let entries = system.get("journal").await["entries"].take();
        let noted = BTreeSet::from_iter(column(&entries, "note"));
        assert_eq!(noted, self.notes.values().map(String::as_str).collect());
        let houses = 1..=self.tally.get("frosts").copied().unwrap_or_default();
        let untold = async || {
            let told =
                Vec::from_iter(self.phone.calls("").iter().map(|call| call.json().to_string()));
            let is_told = |house: &String| told.iter().any(|message| message.contains(house));
            Vec::from_iter(houses.clone().map(cold_house).filter(|house| !is_told(house)))
        };
        until(untold, Vec::is_empty).await;
        let advisories = system.advisories(|_| true).await;
        for house in houses.map(cold_house) {
            let is_its_frost =
                |own: &&Value| own["zone"] == house && own["severity"] == "emergency";
            assert_eq!(advisories.iter().filter(is_its_frost).count(), 1, "{house}");
        }
    }

    fn count(&mut self, what: &'static str) -> usize {
        *self.tally.entry(what).and_modify(|count| *count += 1).or_insert(1)
    }
}

fn cold_house(number: usize) -> String {
    format!("cold-{number:04}")
}

/// As a gateway does, it sends again until the system takes it. A deletion whose answer was lost
/// finds nothing the second time.
async fn send<const N: usize>(systems: [&System; N], method: Method, route: &str, body: String) {
    for system in systems {
        let call = async || system.call(method.clone(), route, body.clone()).await;
        let (status, reply) = until(call, |(status, _)| *status < 500).await;
        assert!(
            (200..300).contains(&status) || (status == 404 && method == Method::DELETE),
            "{reply}"
        );
    }
}

//! A message in its recipient's language: what, where, since when, what to do, and the source.

use jiff::tz::TimeZone;
use serde_json::{Value, json};
use smartfarm_language::say;
use smartfarm_schemas::advice::{Advisory, Cause, Severity};
use smartfarm_schemas::alerts::Alert;
use smartfarm_schemas::brief::{Brief, WeeklyReport};
use smartfarm_schemas::ids::{FarmId, ZoneId};
use smartfarm_schemas::recipients::RecipientRecord;
use smartfarm_schemas::time::Time;
use smartfarm_schemas::zones::Zone;
use smartfarm_sensors::Words;

use crate::sources::place_of;
use crate::{Notice, Occasion, Ticket, report_page};

const MOST_LISTED: usize = 5;
const MOST_RELATED: usize = 50;

#[derive(Clone)]
pub struct Message {
    /// The same when a message is sent again because its first sending was not noted.
    pub id: String,
    pub words: Words,
    pub title: String,
    pub text: String,
    /// None for what needs no attention at once, such as an all-clear.
    pub severity: Option<Severity>,
    pub ticket: Option<Ticket>,
    /// What a program gets.
    pub json: Value,
    /// The same as a web page, for channels that can carry one.
    pub page: Option<String>,
    farm: FarmId,
    public_url: Option<String>,
}

impl Message {
    /// The route that answers it, to which `/acknowledge` or `/snooze` is added.
    pub fn reply_path(&self) -> Option<String> {
        Some(format!("/v1/farms/{}/replies/{}", self.farm, self.ticket.as_ref()?))
    }

    pub fn reply_url(&self) -> Option<String> {
        Some(format!("{}{}", self.public_url()?, self.reply_path()?))
    }

    /// A page with the two buttons. Opening it answers nothing, since mail programs open links by themselves.
    pub fn reply_page(&self) -> Option<String> {
        Some(format!("{}/#/reply/{}/{}", self.public_url()?, self.farm, self.ticket.as_ref()?))
    }

    pub fn public_url(&self) -> Option<&str> {
        Some(self.public_url.as_ref()?.trim_end_matches('/'))
    }

    /// The labels of acknowledging and snoozing.
    pub fn buttons(&self) -> [String; 2] {
        [say!(self.words, "acknowledge"), say!(self.words, "snooze")]
    }

    pub fn text_with_link(&self) -> String {
        let link =
            self.reply_page().map(|link| format!("\n\n{}", say!(self.words, "answer-at", link)));
        format!("{}{}", self.text, link.unwrap_or_default())
    }

    pub fn text_within(&self, bytes: usize) -> String {
        match self.text.len() <= bytes {
            true => self.text.clone(),
            false => format!("{}…", &self.text[..self.text.floor_char_boundary(bytes - "…".len())]),
        }
    }
}

/// From whom and to whom.
pub struct Letterhead<'a> {
    pub farm: &'a FarmId,
    pub zones: &'a [(ZoneId, Zone)],
    pub public_url: Option<String>,
    pub record: &'a RecipientRecord,
    pub clock: TimeZone,
    pub now: Time,
}

impl Letterhead<'_> {
    fn zone(&self, id: &ZoneId) -> Option<&Zone> {
        self.zones.iter().find(|(own, _)| own == id).map(|(_, zone)| zone)
    }

    fn words(&self, zone: Option<&Zone>) -> Words {
        let usual = zone.or(self.zones.first().map(|(_, zone)| zone)).cloned().unwrap_or_default();
        self.record.recipient.wishes.language.map_or(Words::of_zone(&usual), Words::from)
    }

    fn message(
        &self,
        id: String,
        words: Words,
        title: String,
        text: String,
        mut json: Value,
    ) -> Message {
        (json["farm"], json["title"], json["text"]) = (json!(self.farm), json!(title), json!(text));
        let id = format!("{}-{id}", self.farm);
        let (farm, public_url) = (self.farm.clone(), self.public_url.clone());
        Message {
            id,
            words,
            title,
            text,
            json,
            severity: None,
            ticket: None,
            page: None,
            farm,
            public_url,
        }
    }

    pub fn test(&self) -> Message {
        let (words, id) = (self.words(None), format!("test-{}", self.now.0));
        let text = say!(words, "test-message", farm = self.farm);
        self.message(id, words, say!(words, "title-test"), text, json!({"event": "test"}))
    }

    pub fn brief(&self, brief: &Brief, due: Time) -> Message {
        let title = say!(Words::from(brief.language), "title-brief");
        self.digest("brief", title, brief, json!(brief), due)
    }

    pub fn report(&self, report: &WeeklyReport, due: Time) -> Message {
        let title = say!(Words::from(report.brief.language), "title-report");
        let page = Some(report_page(self.farm, report));
        Message { page, ..self.digest("report", title, &report.brief, json!(report), due) }
    }

    fn digest(
        &self,
        event: &str,
        title: String,
        brief: &Brief,
        mut json: Value,
        due: Time,
    ) -> Message {
        let words = Words::from(brief.language);
        let cited =
            (1..).zip(&brief.sources).map(|(at, own)| format!("\n[{at}] {}", place_of(words, own)));
        json["event"] = event.into();
        let text = format!("{}{}", brief.text, String::from_iter(cited));
        self.message(
            format!("{event}-{}", due.0),
            words,
            format!("{title}: {}", self.farm),
            text,
            json,
        )
    }

    pub fn notice(&self, notice: &Notice) -> Message {
        let lead = &notice.alerts[0];
        let words = self.words(self.zone(&lead.opened.zone));
        let latest = |alert: &Alert| {
            let cleared = alert.cleared.as_ref().filter(|_| notice.is_over());
            cleared.map_or(&alert.opened, |(cleared, _)| cleared).in_tongue(words.tongue())
        };
        let all = Vec::from_iter(notice.alerts.iter().map(|alert| latest(alert)));
        let mut json = json!(all[0]);
        json["event"] = ["escalation", "advisory", "repeat", "all_clear", "missed"]
            [notice.occasion as usize]
            .into();
        json["related"] = json!(all[1..all.len().min(MOST_RELATED)]);
        let times = self.record.post.told.get(&lead.opened.id).map_or(0, |told| told.times);
        let ending = if notice.is_over() { "-over" } else { "" };
        let id = format!("{}-{times}-{}{ending}", lead.opened.id, all.len());
        let message = self.message(
            id,
            words,
            self.title(words, notice),
            self.text(words, notice.occasion, &all),
            json,
        );
        if notice.is_over() {
            return message;
        }
        let ticket = Some(Ticket::new(self.record, lead, self.now));
        let mut message = Message { severity: Some(notice.severity()), ticket, ..message };
        message.json["reply"] = json!(message.reply_url().or(message.reply_path()));
        message
    }

    fn title(&self, words: Words, notice: &Notice) -> String {
        let title = match notice.severity() {
            Severity::Emergency => say!(words, "title-emergency"),
            Severity::Warning => say!(words, "title-warning"),
            Severity::Notice => say!(words, "title-notice"),
        };
        let title = match notice.occasion {
            Occasion::New => title,
            Occasion::Escalated => say!(words, "title-escalated", title),
            Occasion::Repeat => say!(words, "title-repeat", title),
            Occasion::AllClear => say!(words, "title-over"),
            Occasion::Missed => say!(words, "title-missed"),
        };
        let lead = &notice.alerts[0].opened;
        let cause = match lead.cause() {
            Cause::Other => words.metric(&lead.metric),
            cause => say!(words, "cause", cause = format!("{cause:?}")),
        };
        let place = |alert: &Alert| {
            let id = &alert.opened.zone;
            self.zone(id).map_or_else(|| self.farm.to_string(), |zone| words.zone(id, zone))
        };
        let mut places = distinct(notice.alerts.iter().map(|alert| place(alert)));
        if places.len() > MOST_LISTED {
            places.splice(MOST_LISTED.., ["…".to_owned()]);
        }
        // Names are users' text, and a title becomes a header.
        let title = format!("{title}: {cause} ({})", places.join(", "));
        title.chars().map(|c| if c.is_control() { ' ' } else { c }).take(150).collect()
    }

    fn text(&self, words: Words, occasion: Occasion, all: &[Advisory]) -> String {
        let listed = || all.iter().take(MOST_LISTED);
        let told = listed().map(|one| {
            let since = say!(words, "since", time = words.time(one.since.0, &self.clock));
            match (occasion, &one.opened_as) {
                (Occasion::Missed, Some(opening)) => format!("{opening} {since} {}", one.message),
                (Occasion::AllClear, _) => one.message.clone(),
                _ if is_forecast(one) => one.message.clone(),
                _ => format!("{} {since}", one.message),
            }
        });
        let mut lines = Vec::from_iter(told);
        lines.extend(
            (all.len() > MOST_LISTED)
                .then(|| say!(words, "and-more", count = all.len() - MOST_LISTED)),
        );
        let actions = distinct(listed().filter_map(|one| one.action.clone()));
        lines.extend(
            (!actions.is_empty()).then(|| say!(words, "what-to-do", action = actions.join(" "))),
        );
        let sources = distinct(listed().flat_map(|one| match &one.rule {
            _ if !one.sources.is_empty() => {
                one.sources.iter().map(|own| place_of(words, own)).collect()
            }
            _ if is_forecast(one) => vec![say!(words, "source-forecast")],
            Some(rule) => vec![say!(words, "source-rule", rule)],
            None => Vec::from_iter(
                (one.cause() != Cause::Delivery).then(|| say!(words, "source-sensors")),
            ),
        }));
        let cites = occasion != Occasion::AllClear && !sources.is_empty();
        lines.extend(cites.then(|| say!(words, "source", sources = sources.join("; "))));
        lines.join("\n")
    }
}

fn is_forecast(advisory: &Advisory) -> bool {
    advisory.cause() == Cause::Other
        && advisory.rule.as_ref().is_some_and(|own| own.as_str() == "guard-forecast")
}

fn distinct(all: impl Iterator<Item = String>) -> Vec<String> {
    all.fold(Vec::new(), |mut kept, own| {
        kept.extend((!kept.contains(&own)).then_some(own));
        kept
    })
}

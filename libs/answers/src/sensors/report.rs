//! Puts a question to the zones that it is about.

use std::cmp::Reverse;
use std::sync::LazyLock;

use regex::Regex;
use smartfarm_journal::told_hold;
use smartfarm_language::{Language, pattern, say};
use smartfarm_schemas::advice::{Line, Report};
use smartfarm_schemas::api::AskRequest;
use smartfarm_schemas::brief::Scope;
use smartfarm_sensors::{SeriesSource, Words};

use super::brief::Survey;
use super::figures::Inquiry;
use super::question::{Aim, SensorQuestion};
use super::results::figures;
use super::window::Window;

/// Of more zones than this, the asker must name one to get figures.
const MOST_ZONES: usize = 6;

/// None if a search may answer better.
pub async fn report<S: SeriesSource>(
    asked: &SensorQuestion,
    request: &AskRequest,
    mut survey: Survey<'_, S>,
) -> Result<Option<Report>, S::Error> {
    let (all, now) = (survey.zones, survey.now);
    let words = Words(Language::of_asker(&request.question));
    let named = asked.zones_for(request.zone.as_ref());
    let zones = Vec::from_iter(
        all.iter().filter(|zone| named.is_empty() || named.contains(&zone.place.zone)),
    );
    let inquiries = Vec::from_iter(zones.iter().map(|zone| Inquiry { zone, words, now }));
    let mut report = Report::default();
    let is_digest =
        matches!(asked.aim, Aim::Check | Aim::Week | Aim::Alarms) && asked.metrics.is_empty();
    let is_too_many = zones.len() > MOST_ZONES && !is_digest && !asked.is_of_all;
    let names = || {
        all.iter()
            .map(|zone| words.zone(&zone.place.zone, &zone.record.zone))
            .collect::<Vec<_>>()
            .join(", ")
    };
    match &asked.aim {
        Aim::CheckValues(values) => {
            let zone = zones.first().filter(|_| zones.len() == 1).copied();
            survey.check(asked, words).values(values, zone, &mut report).await;
            if report.lines.iter().all(|line| line.sources.is_empty()) {
                // A search may still find a sentence that says it in words.
                return Ok(None);
            }
        }
        Aim::Derived { celsius, humidity } => {
            for metric in &asked.metrics {
                report.say(words.derived(metric, *celsius, *humidity));
            }
        }
        Aim::Alarms if asked.strange_zone.is_none() => report = survey.alarms(&asked.zones, words),
        _ if !all.is_empty()
            && (asked.strange_zone.is_some() || zones.is_empty() || is_too_many) =>
        {
            report.question_back = Some(say!(words, "which-zone", zones = names()));
        }
        _ if zones.is_empty() => report.say(say!(words, "no-readings-yet")),
        Aim::Check => {
            let mut held = Vec::new();
            // "Is it safe in here?" must not get an "all is well" during a hold.
            for own in inquiries.iter().filter(|_| asked.metrics.is_empty()) {
                let (id, zone) = (&own.zone.place.zone, &own.zone.record.zone);
                let holds = survey
                    .book
                    .holds(id, zone, now)
                    .into_iter()
                    .filter(|hold| hold.until.is_some());
                held.extend(holds.map(|hold| Line {
                    text: told_hold(words, &own.place(), &hold, &zone.time_zone()),
                    sources: vec![],
                }));
            }
            let is_ahead = matches!(&asked.windows[..], [only @ (Window::Tonight | Window::PartOf(..))]
                if zones.iter().any(|own| only.range(now, &own.record.zone).is_empty()));
            let present = SensorQuestion { windows: vec![Window::Now], ..asked.clone() };
            survey
                .check(if is_ahead { &present } else { asked }, words)
                .zones(&inquiries, &mut report)
                .await?;
            if is_ahead {
                report.say(match asked.windows[0] {
                    Window::Tonight => say!(words, "not-of-tonight"),
                    _ => say!(words, "not-of-later"),
                });
            }
            let at = if report.is_answer { report.lines.len() } else { 0 };
            report.is_answer |= !held.is_empty();
            report.lines.splice(at..at, held);
            for metric in asked.metrics.iter().filter(|own| own.starts_with("outside_")) {
                for own in inquiries.iter().filter(|own| !own.zone.sources(metric).is_empty()) {
                    let line = own.latest(metric, &mut report).await?;
                    report.say(line);
                }
            }
            report.goes_on_to =
                asked.seeks_advice.then(|| advice_question(asked, &request.question, words));
        }
        Aim::Week => {
            let zones = asked.zones.clone();
            report = survey.week(&Scope { language: Some(words.tongue()), zones }).await?.1;
        }
        Aim::Risk(trouble) => {
            let mut risks = Vec::new();
            for zone in zones {
                let advice = survey.check(asked, words).advice(Some(zone)).await;
                risks.extend(
                    Inquiry { zone, words, now }.risk(trouble, &advice, &mut report).await?,
                );
            }
            if risks.is_empty() || (report.readings.is_empty() && asked.zones.is_empty()) {
                return Ok(None);
            }
            risks.sort_by_key(|(level, _)| Reverse(*level));
            report.lines.extend(risks.into_iter().flat_map(|(_, lines)| lines));
        }
        _ => {
            figures(asked, &inquiries, &mut report).await?;
            // With no controller's log, "the heating setpoint?" is for the manuals.
            if !asked.is_placed()
                && report.readings.is_empty()
                && asked.metrics.iter().any(|own| own.ends_with("setpoint"))
            {
                return Ok(None);
            }
        }
    }
    Ok(Some(report))
}

/// What the manuals are asked, for a question that tells of the house and asks what to do.
fn advice_question(asked: &SensorQuestion, question: &str, words: Words) -> String {
    static LOW: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"\b(low|dry|drop\w*|fall\w*)\b|낮[은아았다네]|건조|떨어"));
    static COLD: LazyLock<Regex> = LazyLock::new(|| pattern(r"\bcold|추[운워]|춥"));
    let is_low = LOW.is_match(question)
        || (asked.metrics[0] == "air_temperature" && COLD.is_match(question));
    say!(
        words,
        "advice-question",
        metric = words.metric(asked.metrics[0]),
        side = Words::side(!is_low)
    )
}

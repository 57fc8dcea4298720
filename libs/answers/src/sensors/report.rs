//! Puts a question to the zones that it is about.

use std::cmp::Reverse;

use smartfarm_language::{Language, say};
use smartfarm_schemas::advice::Report;
use smartfarm_schemas::api::AskRequest;
use smartfarm_schemas::brief::Scope;
use smartfarm_sensors::{SeriesSource, Words, ZoneView};

use super::brief::Survey;
use super::figures::Inquiry;
use super::question::{Aim, SensorQuestion};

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
    let named = asked.zone.as_ref().or(request.zone.as_ref());
    let zones: Vec<&ZoneView<S>> =
        all.iter().filter(|zone| named.is_none_or(|named| zone.place.zone == *named)).collect();
    let mut report = Report::default();
    let is_digest =
        matches!(asked.aim, Aim::Check | Aim::Week | Aim::Alarms) && asked.metrics.is_empty();
    let is_too_many = zones.len() > MOST_ZONES && !is_digest;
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
        Aim::Alarms if asked.strange_zone.is_none() => {
            report = survey.alarms(asked.zone.as_ref(), words)
        }
        _ if !all.is_empty()
            && (asked.strange_zone.is_some() || zones.is_empty() || is_too_many) =>
        {
            report.question_back = Some(say!(words, "which-zone", zones = names()));
        }
        _ if zones.is_empty() => report.say(say!(words, "no-readings-yet")),
        Aim::Check => {
            let inquiries: Vec<_> = zones.iter().map(|zone| Inquiry { zone, words, now }).collect();
            survey.check(asked, words).zones(&inquiries, &mut report).await?;
        }
        Aim::Week => {
            let zones = Vec::from_iter(asked.zone.clone());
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
            if risks.is_empty() || (report.readings.is_empty() && asked.zone.is_none()) {
                return Ok(None);
            }
            risks.sort_by_key(|(level, _)| Reverse(*level));
            report.lines.extend(risks.into_iter().flat_map(|(_, lines)| lines));
        }
        _ => {
            for zone in zones {
                Inquiry { zone, words, now }.figures(asked, &mut report).await?;
            }
        }
    }
    Ok(Some(report))
}

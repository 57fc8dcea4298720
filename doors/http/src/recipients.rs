//! Who is told of advisories, and what a farm sets for all of them. No reply here holds a secret.

use std::time::Duration;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use smartfarm_channels::{PATIENCE, new_push_key, push_public_key};
use smartfarm_notices::note_removal;
use smartfarm_schemas::alerts::{Alerting, AlertingRecord, AlertingStatus, Pulse};
use smartfarm_schemas::ids::{FarmId, RecipientId};
use smartfarm_schemas::limits::MAX_RECIPIENTS;
use smartfarm_schemas::recipients::{
    Post, RECIPIENT_FORMAT, Recipient, RecipientList, RecipientRecord, RecipientStatus, TestResult,
    Wishes,
};
use smartfarm_schemas::time::Time;
use smartfarm_schemas::wire::Malformed;
use smartfarm_sensors::Words;
use smartfarm_state::{FarmState, new_secret};

use crate::extract::{JsonBody, Path};
use crate::problem::ApiError;

fn missing(id: &RecipientId) -> ApiError {
    ApiError::not_found(format!("there is no recipient {id}"))
}

pub async fn list(
    State(state): State<FarmState>,
    Path(farm): Path<FarmId>,
) -> Result<Json<RecipientList>, ApiError> {
    let all = state.recipients.of(&farm).await?;
    Ok(Json(RecipientList {
        recipients: all.iter().map(|(id, record)| record.status(id)).collect(),
    }))
}

pub async fn get(
    State(state): State<FarmState>,
    Path((farm, id)): Path<(FarmId, RecipientId)>,
) -> Result<Json<RecipientStatus>, ApiError> {
    Ok(Json(state.recipients.of(&farm).await?.get(&id).ok_or_else(|| missing(&id))?.status(&id)))
}

pub async fn set(
    State(state): State<FarmState>,
    Path((farm, id)): Path<(FarmId, RecipientId)>,
    JsonBody(Recipient { channel, wishes }): JsonBody<Recipient>,
) -> Result<Json<RecipientStatus>, ApiError> {
    let mut others = state.recipients.of(&farm).await?;
    others.remove(&id);
    if others.len() >= MAX_RECIPIENTS {
        return Err(ApiError::bad_request(format!("a farm may have {MAX_RECIPIENTS} recipients")));
    }
    // A misspelt name would leave an alarm with nobody.
    if let Some(second) = wishes.escalate_to.as_ref().filter(|own| !others.contains_key(own)) {
        return Err(ApiError::bad_request(format!(
            "`escalate_to` must name another recipient, so add {second} first"
        )));
    }
    let zones = state.zones.list(Some(&farm)).await?;
    if let Some(zone) =
        wishes.zones.iter().find(|id| zones.iter().all(|own| own.place.zone != **id))
    {
        return Err(ApiError::bad_request(format!("there is no zone {zone}")));
    }
    let (now, ticket_key) = (Time::now(), new_secret());
    let set = |record: &mut Option<RecipientRecord>| {
        let channel = channel.clone().over(record.as_ref().map(|own| &own.recipient.channel));
        let recipient = Recipient { channel, wishes: wishes.clone() };
        recipient.check()?;
        smartfarm_channels::check(&recipient.channel)?;
        let own = record.get_or_insert_with(|| RecipientRecord {
            format: RECIPIENT_FORMAT,
            recipient: recipient.clone(),
            added: now,
            former: vec![],
            ticket_key: ticket_key.clone(),
            post: Post::default(),
        });
        let schedule = |own: &Wishes| (own.brief_at, own.report_on, own.timezone.clone());
        // A brief for an hour that has passed today waits for tomorrow.
        if own.added == now || schedule(&own.recipient.wishes) != schedule(&wishes) {
            (own.post.briefed, own.post.reported) = (now, now);
        }
        own.set_wishes(recipient.wishes, now);
        own.recipient.channel = recipient.channel;
        // A failing channel is tried at once.
        own.post.failure.iter_mut().for_each(|failure| failure.last_try = failure.since);
        Ok::<_, Malformed>(own.status(&id))
    };
    let status = state.recipients.change(&farm, &id, set).await??;
    if channel.keys.is_some() {
        alerting_status(&state, &farm).await?;
    }
    Ok(Json(status))
}

pub async fn delete(
    State(state): State<FarmState>,
    Path((farm, id)): Path<(FarmId, RecipientId)>,
) -> Result<StatusCode, ApiError> {
    let all = state.recipients.of(&farm).await?;
    if let Some((first, _)) =
        all.iter().find(|(_, own)| own.recipient.wishes.escalate_to.as_ref() == Some(&id))
    {
        return Err(ApiError::new(
            StatusCode::CONFLICT,
            format!("{first} escalates to {id}: change that first"),
        ));
    }
    let zone = state.zones.list(Some(&farm)).await?.first().map(|own| own.record.zone.clone());
    let (tongue, now) = (Words::of_zone(&zone.unwrap_or_default()).tongue(), Time::now());
    let end = |post: &mut Post| {
        note_removal(post, &id, tongue, now);
        post.unsent.clone()
    };
    let unsent =
        state.recipients.change_post(&farm, &id, end).await?.ok_or_else(|| missing(&id))?;
    state.recipients.announce(&farm, &id, &unsent).await?;
    state.recipients.change(&farm, &id, |record| *record = None).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// The `notify` stage sends it, so a test proves the way that an alarm would take.
pub async fn test(
    State(state): State<FarmState>,
    Path((farm, id)): Path<(FarmId, RecipientId)>,
) -> Result<Json<TestResult>, ApiError> {
    let asked = Time::now();
    let ask = |post: &mut Post| post.test_asked = Some(asked);
    state.recipients.change_post(&farm, &id, ask).await?.ok_or_else(|| missing(&id))?;
    while Time::now().0 - asked.0 < 3 * PATIENCE.as_millis() as i64 {
        tokio::time::sleep(Duration::from_millis(100)).await;
        let record = state.recipients.of(&farm).await?.remove(&id).ok_or_else(|| missing(&id))?;
        if let Some(result) = record.post.tested.clone().filter(|own| own.asked >= asked) {
            return Ok(Json(result));
        }
    }
    Err(ApiError::new(
        StatusCode::SERVICE_UNAVAILABLE,
        "no worker sent it: is the stage notify running?",
    ))
}

/// The farm's key for Web Push is made when it is first needed.
async fn alerting_status(state: &FarmState, farm: &FarmId) -> Result<AlertingStatus, ApiError> {
    let status = |record: &mut AlertingRecord| {
        let public_key = push_public_key(record.push_key.get_or_insert_with(new_push_key));
        record.status(public_key.unwrap_or_default())
    };
    Ok(state.recipients.change_alerting(farm, status).await?)
}

pub async fn alerting(
    State(state): State<FarmState>,
    Path(farm): Path<FarmId>,
) -> Result<Json<AlertingStatus>, ApiError> {
    Ok(Json(alerting_status(&state, &farm).await?))
}

pub async fn set_alerting(
    State(state): State<FarmState>,
    Path(farm): Path<FarmId>,
    JsonBody(changes): JsonBody<Alerting>,
) -> Result<Json<AlertingStatus>, ApiError> {
    changes.check()?;
    let set = |record: &mut AlertingRecord| {
        record.alerting = changes.over(&record.alerting);
        if changes.heartbeat_url.is_some() {
            record.pulse = Pulse::default();
        }
    };
    state.recipients.change_alerting(&farm, set).await?;
    Ok(Json(alerting_status(&state, &farm).await?))
}

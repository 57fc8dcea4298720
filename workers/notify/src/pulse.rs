//! The heartbeat, by whose absence a dead box is noticed.

use std::time::Duration;

use opentelemetry::Context;
use smartfarm_jetstream::BusError;
use smartfarm_schemas::StageName;
use smartfarm_schemas::alerts::{AlertingRecord, Pulse};
use smartfarm_schemas::forecast::Failing;
use smartfarm_schemas::ids::FarmId;
use smartfarm_schemas::time::{MINUTE, Time};
use smartfarm_state::FarmState;

const ROUND: Duration = Duration::from_secs(3);
/// Less than the five minutes for which a nudge waits for `advise`.
const BEAT: i64 = 4 * MINUTE;
/// Without these no alarm is raised.
const VITAL: [StageName; 2] = [StageName::Measure, StageName::Advise];

pub async fn keep_up(state: FarmState) -> Result<(), BusError> {
    state.alerts.forget_old().await?;
    let all = state.recipients.all_alerting().await?;
    let beats = all.iter().map(|(farm, record)| beat_if_due(&state, farm, record));
    futures::future::try_join_all(Vec::from_iter(beats)).await?;
    tokio::time::sleep(ROUND).await;
    Ok(())
}

async fn beat_if_due(
    state: &FarmState,
    farm: &FarmId,
    record: &AlertingRecord,
) -> Result<(), BusError> {
    let (now, pulse) = (Time::now(), &record.pulse);
    let is_due = pulse.tried.is_none_or(|tried| (now.0 - tried.0).abs() >= BEAT);
    let Some(url) = record.alerting.heartbeat_url.as_ref().filter(|_| is_due) else {
        return Ok(());
    };
    let claim = |own: &mut AlertingRecord| {
        (own.pulse == *pulse).then(|| own.pulse.tried = Some(now)).is_some()
    };
    if !state.recipients.change_alerting(farm, claim).await? {
        return Ok(());
    }
    let (mut handled, mut stalled) = ([0; 2], None);
    for (at, stage) in VITAL.into_iter().enumerate() {
        let status = state.bus.stage_status(stage).await?;
        handled[at] = status.handled;
        let has_moved = pulse.handled.is_none_or(|before| before[at] != status.handled);
        stalled = stalled
            .or((status.backlog > 0 && !has_moved && !is_in_hand(state, stage).await?)
                .then_some(stage));
    }
    let result = match stalled {
        Some(stage) => Err(format!("it is held back, since the stage {stage} has stalled")),
        None => smartfarm_channels::beat(url).await.map_err(|error| error.cause),
    };
    let note = |AlertingRecord { pulse, .. }: &mut AlertingRecord| {
        let failure =
            result.clone().err().map(|cause| Failing::after(pulse.failure.as_ref(), now, cause));
        *pulse = Pulse {
            tried: pulse.tried,
            sent: result.is_ok().then_some(now).or(pulse.sent),
            failure,
            handled: Some(handled),
        };
    };
    state.recipients.change_alerting(farm, note).await?;
    // So that `advise` has something to show by the next beat, though no sensor speaks.
    match state.zones.list(Some(farm)).await?.into_iter().next() {
        Some(zone) => state.advisories.nudge(zone.place, &Context::new()).await,
        None => Ok(()),
    }
}

/// A message that came just now is no sign of a stall.
async fn is_in_hand(state: &FarmState, stage: StageName) -> Result<bool, BusError> {
    let before = state.bus.stage_status(stage).await?.handled;
    tokio::time::sleep(ROUND).await;
    let after = state.bus.stage_status(stage).await?;
    Ok(after.backlog == 0 || after.handled != before)
}

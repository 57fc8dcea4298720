//! Fetches the forecast for the zones whose growers have asked for it, and for no others.

use std::time::Duration;

use smartfarm_advice::{FORECAST, guards_in_force};
use smartfarm_channels::fetch_forecast;
use smartfarm_jetstream::BusError;
use smartfarm_schemas::forecast::{Failing, Forecast};
use smartfarm_schemas::time::{DAY, HOUR, MINUTE, Time};
use smartfarm_schemas::zones::ZoneRecord;
use smartfarm_state::{FarmState, ZoneView};

const ROUND: Duration = Duration::from_secs(5);

pub async fn fetch_for_ever(state: &FarmState) {
    loop {
        for zone in state.zones.list(None).await.unwrap_or_default() {
            if let Err(error) = fetch_if_due(state, &zone).await {
                tracing::debug!(zone = %zone.place.zone, %error, "its forecast stays as it is");
            }
        }
        tokio::time::sleep(ROUND).await;
    }
}

async fn fetch_if_due(state: &FarmState, zone: &ZoneView) -> Result<(), BusError> {
    let (earlier, now) = (zone.record.forecast.clone().unwrap_or_default(), Time::now());
    let age = |time: Time| now.0 - time.0;
    let is_fresh =
        earlier.received.is_some_and(|time| age(time) < if earlier.is_sent { DAY } else { HOUR });
    let has_just_failed = earlier
        .failure
        .as_ref()
        .is_some_and(|own| age(own.last_try) < MINUTE.max(age(own.since) / 4).min(HOUR));
    if !guards_in_force(&zone.record).contains_key(FORECAST) || is_fresh || has_just_failed {
        return Ok(());
    }
    let settings = state.recipients.alerting(&zone.place.farm).await?;
    let fetched = match zone.record.zone.latitude.zip(zone.record.zone.longitude) {
        Some(place) => fetch_forecast(settings.alerting.forecast_url(), place)
            .await
            .map_err(|error| error.cause),
        None => Err("the zone has no position, and none was sent in the last day".into()),
    };
    let forecast = match fetched {
        Ok(points) => Forecast { points, received: Some(now), is_sent: false, failure: None },
        Err(cause) => Forecast {
            failure: Some(Failing::after(earlier.failure.as_ref(), now, cause)),
            ..earlier
        },
    };
    let store = |record: &mut ZoneRecord| {
        if record.forecast == zone.record.forecast {
            record.forecast = Some(forecast.clone());
        }
    };
    state.zones.update_existing(&zone.place, store).await?;
    state.advisories.nudge(zone.place.clone(), &Default::default()).await
}

//! The devices that send readings, and their confirmation.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use smartfarm_schemas::devices::DeviceList;
use smartfarm_schemas::ids::{DeviceId, FarmId, Place, ZoneId};
use smartfarm_schemas::zones::Device;
use smartfarm_sensors::readings::check_mapping;
use smartfarm_state::FarmState;

use crate::extract::{JsonBody, Path, Trace};
use crate::problem::ApiError;
use crate::zones::existing;

pub async fn list(
    State(state): State<FarmState>,
    Path(farm): Path<FarmId>,
) -> Result<Json<DeviceList>, ApiError> {
    Ok(Json(DeviceList { devices: state.devices.list(&farm).await? }))
}

pub async fn confirm(
    State(state): State<FarmState>,
    Path((farm, zone, id)): Path<(FarmId, ZoneId, DeviceId)>,
    Trace(trace): Trace,
    JsonBody(device): JsonBody<Device>,
) -> Result<StatusCode, ApiError> {
    let place = Place { farm, zone };
    let mut zone = existing(&state, &place).await?.record.zone.clone();
    device.columns.values().try_for_each(check_mapping)?;
    // Any other filter would let a farm read whatever else is on the broker.
    if device.topic.is_some() && device.topic != state.devices.topic(&place.farm, &id).await? {
        return Err(ApiError::bad_request(format!(
            "{id} has not been heard on that topic: give the one that the list of devices has for it"
        )));
    }
    zone.devices.insert(id.clone(), device.clone());
    zone.check()?;
    state.devices.confirm(&place, &id, &device, &trace).await?;
    Ok(StatusCode::NO_CONTENT)
}

pub async fn forget(
    State(state): State<FarmState>,
    Path((farm, zone, id)): Path<(FarmId, ZoneId, DeviceId)>,
    Trace(trace): Trace,
) -> Result<StatusCode, ApiError> {
    let place = Place { farm, zone };
    existing(&state, &place).await?;
    state.devices.forget(&place, &id, &trace).await?;
    Ok(StatusCode::NO_CONTENT)
}

//! The typed query over the series.

use axum::Json;
use axum::extract::State;
use futures::future::try_join_all;
use smartfarm_schemas::ids::FarmId;
use smartfarm_schemas::query::SeriesQuery;
use smartfarm_schemas::results::{QueryReply, Window};
use smartfarm_schemas::time::{DAY, Time};
use smartfarm_sensors::series::standard;
use smartfarm_state::FarmState;

use crate::extract::{JsonBody, Path};
use crate::problem::ApiError;
use crate::readings::LONG_READS;

const ZONES_AT_ONCE: usize = 6;

pub async fn run(
    State(state): State<FarmState>,
    Path(farm): Path<FarmId>,
    JsonBody(mut query): JsonBody<SeriesQuery>,
) -> Result<Json<QueryReply>, ApiError> {
    query.check()?;
    let mut zones = state.zones.list(Some(&farm)).await?;
    if let Some(id) = query.zones.iter().find(|id| zones.iter().all(|own| own.place.zone != **id)) {
        return Err(ApiError::not_found(format!("there is no zone {id}")));
    }
    zones.retain(|own| query.zones.is_empty() || query.zones.contains(&own.place.zone));
    let is_known = |metric: &&String| {
        standard(metric).is_some() || zones.iter().any(|own| !own.sources(metric).is_empty())
    };
    if let Some(metric) = query.metrics.iter().find(|own| !is_known(own)) {
        return Err(ApiError::bad_request(format!(
            "{metric:?} is neither a standard metric nor a column of these zones"
        )));
    }
    let now = Time::now().0 + 1;
    query.windows.extend(
        query.windows.is_empty().then_some(Window { from: Time(now - DAY), to: Time(now) }),
    );
    let (_turn, mut results) = (LONG_READS.acquire().await, Vec::new());
    for metric in &query.metrics {
        for window in &query.windows {
            for some in zones.chunks(ZONES_AT_ONCE) {
                results.extend(
                    try_join_all(Vec::from_iter(
                        some.iter().map(|own| own.evaluate(&query, metric, *window)),
                    ))
                    .await?,
                );
            }
        }
    }
    Ok(Json(QueryReply { results }))
}

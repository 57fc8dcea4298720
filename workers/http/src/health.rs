use std::sync::Arc;

use axum::Router;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;
use futures::future::BoxFuture;
use smartfarm_jetstream::{Bus, metrics};

use crate::problem::ApiError;

/// Resolves to what is wrong, if anything is.
pub type Readiness = Arc<dyn Fn() -> BoxFuture<'static, Result<(), String>> + Send + Sync>;

pub fn routes(bus: Bus, readiness: Readiness) -> Router {
    let metrics_bus = bus.clone();
    let render = move || async move {
        ([(CONTENT_TYPE, "text/plain; version=0.0.4")], metrics::render(&metrics_bus).await)
    };
    let ready = move || async move {
        let ready = if bus.is_connected() {
            readiness().await
        } else {
            Err("NATS is unavailable".to_owned())
        };
        ready
            .map(|()| "ready\n")
            .map_err(|cause| ApiError::new(StatusCode::SERVICE_UNAVAILABLE, cause))
    };
    Router::new()
        .route("/healthz", get(async || "ok\n"))
        .route("/readyz", get(ready))
        .route("/metrics", get(render))
}

//! The `http` door. It stores nothing: every route publishes to the bus or reads from it.

mod access;
mod advisories;
mod briefs;
mod buckets;
mod chat;
mod dead_letters;
mod devices;
mod documents;
mod extract;
mod graph;
mod guard;
mod health;
mod journal;
mod mcp;
mod openapi;
mod operations;
mod problem;
mod products;
mod query;
mod questions;
mod rate;
mod readings;
mod recipients;
mod revisions;
mod routes;
mod rules;
mod speech;
mod status;
mod tokens;
mod trash;
mod tuning;
mod web;
mod zones;

use smartfarm_models::Transcriber;
use std::sync::Arc;

use axum::extract::FromRef;
use axum::http::StatusCode;
use axum::{Router, middleware};
use futures::future::BoxFuture;
use problem::ApiError;
use rate::Rates;
use smartfarm_state::FarmState;
pub use web::WebApp;

/// Resolves to what is wrong, if anything is.
pub type Check = Arc<dyn Fn() -> BoxFuture<'static, Result<(), String>> + Send + Sync>;

pub struct Settings {
    /// What, apart from the bus, keeps this process from serving.
    pub readiness: Check,
    /// It listens beyond loopback.
    pub is_exposed: bool,
    /// Requests a second, for each caller.
    pub rate_limit: u32,
    /// Stands for whoever can read the files of the user who runs this process.
    pub owner_key: String,
    /// Reads `/metrics`, and nothing else.
    pub metrics_token: Option<String>,
    /// Has the embedded NATS server learn of a change to the tokens.
    pub apply_tokens: Option<Check>,
    /// Has the embedded NATS server's files lose the zones that were deleted.
    pub scrub_zones: Option<Check>,
    pub transcriber: Option<Transcriber>,
    pub web_app: WebApp,
}

#[derive(Clone)]
struct Door {
    state: FarmState,
    settings: Arc<Settings>,
    rates: Arc<Rates>,
}

impl FromRef<Door> for FarmState {
    fn from_ref(door: &Door) -> Self {
        door.state.clone()
    }
}

pub fn api(state: FarmState, settings: Settings) -> Router {
    let door = Door::new(state, settings);
    door.guarding(routes::all(&door).fallback(web::file))
}

/// Health and metrics alone, for a process that runs stages only.
pub fn monitoring(state: FarmState, settings: Settings) -> Router {
    let door = Door::new(state, settings);
    let nothing = async || ApiError::not_found("there is no such route");
    door.guarding(routes::monitoring(&door).fallback(nothing))
}

impl Door {
    fn new(state: FarmState, settings: Settings) -> Self {
        Self {
            state,
            rates: Arc::new(Rates::new(settings.rate_limit)),
            settings: Arc::new(settings),
        }
    }

    fn guarding(&self, routes: Router<Self>) -> Router {
        routes
            .method_not_allowed_fallback(async || {
                ApiError::new(
                    StatusCode::METHOD_NOT_ALLOWED,
                    "this route does not take that method",
                )
            })
            .layer(middleware::from_fn_with_state(
                self.settings.is_exposed,
                guard::against_other_sites,
            ))
            .with_state(self.clone())
    }
}

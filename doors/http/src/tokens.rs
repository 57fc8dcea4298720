//! Making, listing and revoking tokens.

use axum::extract::State;
use axum::http::StatusCode;
use axum::{Extension, Json};
use schemars::JsonSchema;
use serde::Deserialize;
use smartfarm_schemas::access::{Access, IssuedToken, NewToken, OWN_CLIENT, Role, TokenList};
use smartfarm_schemas::ids::{FarmId, TokenId};
use smartfarm_schemas::limits::MAX_TOKENS;
use smartfarm_state::FarmState;

use crate::Door;
use crate::access::Caller;
use crate::extract::{JsonBody, Path, Query};
use crate::problem::ApiError;

pub async fn access(
    State(state): State<FarmState>,
    Extension(caller): Extension<Caller>,
) -> Result<Json<Access>, ApiError> {
    let open = matches!(caller, Caller::Anyone);
    Ok(Json(Access { farms: caller.farms(&state).await?, role: caller.role(), open }))
}

pub async fn list(
    State(state): State<FarmState>,
    Path(farm): Path<FarmId>,
) -> Result<Json<TokenList>, ApiError> {
    let all = state.tokens.all().await?;
    let own = all.values().filter(|token| token.farm == farm);
    let mut tokens: Vec<_> = own.map(|token| token.status.clone()).collect();
    tokens.sort_by_key(|token| token.created);
    Ok(Json(TokenList { tokens }))
}

pub async fn create(
    State(door): State<Door>,
    Path(farm): Path<FarmId>,
    JsonBody(new): JsonBody<NewToken>,
) -> Result<(StatusCode, Json<IssuedToken>), ApiError> {
    if new.name.as_ref().is_some_and(|name| name.as_str() == OWN_CLIENT) {
        return Err(ApiError::bad_request(format!("the name {OWN_CLIENT} is the system's own")));
    }
    let all = door.state.tokens.all().await?;
    if all.values().filter(|token| token.farm == farm && !token.status.revoked).count()
        >= MAX_TOKENS
    {
        return Err(ApiError::bad_request(format!(
            "a farm may have {MAX_TOKENS} tokens: revoke one"
        )));
    }
    let issued = door.state.tokens.issue(farm, new).await?;
    // The secret is shown only now, so it is given even if the server learns of it a moment later.
    apply(&door).await.ok();
    Ok((StatusCode::CREATED, Json(issued)))
}

#[derive(Deserialize, JsonSchema)]
pub struct Force {
    /// Even the farm's last admin token, by its own holder.
    #[serde(default)]
    force: bool,
}

pub async fn revoke(
    State(door): State<Door>,
    Path((farm, id)): Path<(FarmId, TokenId)>,
    Query(Force { force }): Query<Force>,
    Extension(caller): Extension<Caller>,
) -> Result<StatusCode, ApiError> {
    let all = door.state.tokens.all().await?;
    let record = all.get(&id).filter(|token| token.farm == farm).cloned();
    let record = record.ok_or_else(|| ApiError::not_found(format!("there is no token {id}")))?;
    let admins = all
        .values()
        .filter(|own| own.farm == farm && own.status.role == Role::Admin && !own.status.revoked);
    if !force && caller.key() == id.as_str() && admins.count() == 1 {
        let detail = "this is the farm's last admin token, and only someone on the box could make another: make a new one first, or force it";
        return Err(ApiError::new(StatusCode::CONFLICT, detail));
    }
    door.state.tokens.revoke(record).await?;
    apply(&door).await.map_err(|cause| ApiError::new(StatusCode::SERVICE_UNAVAILABLE, cause))?;
    Ok(StatusCode::NO_CONTENT)
}

async fn apply(door: &Door) -> Result<(), String> {
    match &door.settings.apply_tokens {
        Some(apply) => apply().await,
        None => Ok(()),
    }
}

//! Who is calling, and whether they may.

use axum::extract::{FromRequestParts, RawPathParams, Request, State};
use axum::http::header::AUTHORIZATION;
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::Next;
use axum::response::Response;
use smartfarm_schemas::access::{Role, TOKEN_PREFIX, TokenRecord, token_hash};
use smartfarm_schemas::ids::FarmId;
use smartfarm_state::FarmState;

use crate::Door;
use crate::problem::ApiError;

#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    Nothing,
    AnyToken,
    Role(Role),
}

impl From<Role> for Need {
    fn from(role: Role) -> Self {
        Self::Role(role)
    }
}

#[derive(Clone)]
pub enum Caller {
    /// On loopback, before the first token is made.
    Anyone,
    Owner,
    Holder(TokenRecord),
}

impl Caller {
    pub fn role(&self) -> Role {
        if let Self::Holder(token) = self { token.status.role } else { Role::Admin }
    }

    pub fn may_write(&self) -> Option<bool> {
        self.role().includes(Role::Write).then_some(true)
    }

    pub fn own_farm(&self) -> Option<&FarmId> {
        if let Self::Holder(token) = self { Some(&token.farm) } else { None }
    }

    pub fn may_enter(&self, farm: &str) -> Result<(), ApiError> {
        match self.own_farm() {
            Some(own) if own.as_str() != farm => Err(ApiError::new(
                StatusCode::FORBIDDEN,
                format!("this token is for the farm {own}"),
            )),
            _ => Ok(()),
        }
    }

    pub async fn farms(&self, state: &FarmState) -> Result<Vec<FarmId>, ApiError> {
        Ok(match self.own_farm() {
            Some(own) => vec![own.clone()],
            None => Vec::from_iter(state.farms().await?),
        })
    }

    pub fn key(&self) -> &str {
        match self {
            Self::Anyone => "",
            Self::Owner => "the owner",
            Self::Holder(token) => token.status.id.as_str(),
        }
    }
}

/// A route whose path names no farm must check its own with `Caller::may_enter`.
pub async fn admit(
    State((door, need)): State<(Door, Need)>,
    request: Request,
    next: Next,
) -> Result<Response, ApiError> {
    if need == Need::Nothing {
        return Ok(next.run(request).await);
    }
    let (mut parts, body) = request.into_parts();
    let hashes = (
        offered(&parts.headers).map(token_hash),
        door.settings.metrics_token.as_deref().map(token_hash),
    );
    let caller = match hashes {
        (Some(own), Some(wanted)) if own == wanted && parts.uri.path() == "/metrics" => {
            Caller::Owner
        }
        _ => identify(&door, offered(&parts.headers)).await?,
    };
    door.rates.take(caller.key())?;
    let path = RawPathParams::from_request_parts(&mut parts, &()).await;
    let path = path.map_err(|refusal| ApiError::bad_request(refusal.body_text()))?;
    if let Some((_, farm)) = path.iter().find(|(name, _)| *name == "farm") {
        caller.may_enter(farm)?;
    }
    if let Need::Role(needed) = need
        && !caller.role().includes(needed)
    {
        let [own, needed] = [caller.role(), needed].map(Role::as_str);
        let detail = format!("this needs the role {needed}, and the token has {own}");
        return Err(ApiError::new(StatusCode::FORBIDDEN, detail));
    }
    parts.extensions.insert(caller);
    Ok(next.run(Request::from_parts(parts, body)).await)
}

fn offered(headers: &HeaderMap) -> Option<&str> {
    headers.get(AUTHORIZATION)?.to_str().ok()?.split_whitespace().next_back()
}

/// Paths end up in other programs' logs, so only a token that can do nothing but send readings may stand in one.
pub async fn farm_of_sensor(door: &Door, token: &str) -> Result<FarmId, ApiError> {
    let caller = identify(door, Some(token)).await?;
    door.rates.take(caller.key())?;
    let farm = caller.own_farm().filter(|_| caller.role() == Role::Sensor).cloned();
    farm.ok_or_else(|| {
        ApiError::new(StatusCode::FORBIDDEN, "this path needs a token with the role sensor")
    })
}

async fn identify(door: &Door, offered: Option<&str>) -> Result<Caller, ApiError> {
    // Hashes are compared, so the time that this takes says nothing about a secret.
    let hash = offered.filter(|token| token.starts_with(TOKEN_PREFIX)).map(token_hash);
    if hash == Some(token_hash(&door.settings.owner_key)) {
        return Ok(Caller::Owner);
    }
    // A stranger's flood must not queue up at NATS in front of those who have a token.
    let known = door.state.tokens.known();
    let is_closed = door.settings.is_exposed || !known.is_empty();
    if is_closed && !known.values().any(|token| Some(&token.sha256) == hash.as_ref()) {
        door.rates.take("strangers")?;
    }
    let tokens = door.state.tokens.all().await?;
    let detail = match hash.map(|hash| tokens.values().find(|token| token.sha256 == hash)) {
        None if tokens.is_empty() && !door.settings.is_exposed => return Ok(Caller::Anyone),
        None => {
            "this needs a token: make one with `smartfarm token create`, and give it as a bearer token or in SMARTFARM_TOKEN"
        }
        Some(None) => "this token is not known here",
        Some(Some(token)) if token.status.revoked => "this token was revoked",
        Some(Some(token)) => return Ok(Caller::Holder(token.clone())),
    };
    Err(ApiError::new(StatusCode::UNAUTHORIZED, detail))
}

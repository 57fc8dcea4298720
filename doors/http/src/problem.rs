use axum::Json;
use axum::extract::rejection::BytesRejection;
use axum::http::StatusCode;
use axum::http::header::{CONTENT_TYPE, RETRY_AFTER, WWW_AUTHENTICATE};
use axum::response::{IntoResponse, Response};
use smartfarm_jetstream::BusError;
use smartfarm_schemas::api::{Problem, ProblemMessage};
use smartfarm_schemas::wire::Malformed;
use smartfarm_state::transfer::TransferError;

/// Is sent as an RFC 9457 problem document.
pub struct ApiError {
    status: StatusCode,
    detail: String,
}

impl ApiError {
    pub fn new(status: StatusCode, detail: impl Into<String>) -> Self {
        Self { status, detail: detail.into() }
    }

    pub fn bad_request(detail: impl Into<String>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, detail)
    }

    pub fn not_found(detail: impl Into<String>) -> Self {
        Self::new(StatusCode::NOT_FOUND, detail)
    }

    pub fn into_problem(self) -> Problem {
        let title = self.status.canonical_reason().unwrap_or_default().to_owned();
        let kind = match self.status.as_u16() {
            401 => "authentication_error",
            403 => "permission_error",
            429 => "rate_limit_error",
            500.. => "server_error",
            _ => "invalid_request_error",
        };
        let code = title.to_lowercase().replace(' ', "_");
        Problem {
            kind: "about:blank".into(),
            title,
            status: self.status.as_u16(),
            error: ProblemMessage { message: self.detail.clone(), kind: kind.into(), code },
            detail: self.detail,
        }
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        let advice = match self.status {
            StatusCode::UNAUTHORIZED => Some([(WWW_AUTHENTICATE, "Bearer")]),
            StatusCode::TOO_MANY_REQUESTS => Some([(RETRY_AFTER, "1")]),
            _ => None,
        };
        let kind = [(CONTENT_TYPE, "application/problem+json")];
        (self.status, kind, advice, Json(self.into_problem())).into_response()
    }
}

impl From<Malformed> for ApiError {
    fn from(error: Malformed) -> Self {
        Self::bad_request(error.0)
    }
}

impl From<BusError> for ApiError {
    fn from(error: BusError) -> Self {
        let status = match error {
            BusError::Unavailable(_) => StatusCode::SERVICE_UNAVAILABLE,
            BusError::Full(_) => StatusCode::INSUFFICIENT_STORAGE,
            BusError::Invalid(_) => StatusCode::INTERNAL_SERVER_ERROR,
        };
        Self::new(status, error.to_string())
    }
}

impl From<TransferError> for ApiError {
    fn from(error: TransferError) -> Self {
        let status = match error {
            TransferError::Bus(error) => return error.into(),
            TransferError::Unreadable(_) => StatusCode::BAD_REQUEST,
            TransferError::Conflict(_) => StatusCode::CONFLICT,
            TransferError::Io(_) => StatusCode::INSUFFICIENT_STORAGE,
        };
        Self::new(status, error.to_string())
    }
}

impl From<BytesRejection> for ApiError {
    fn from(refusal: BytesRejection) -> Self {
        Self::new(refusal.status(), refusal.body_text())
    }
}

//! Listening on loopback keeps other machines out, but not a web page in the grower's own browser.

use std::net::IpAddr;

use axum::extract::Request;
use axum::http::header::{HOST, ORIGIN};
use axum::http::{StatusCode, Uri};
use axum::middleware::Next;
use axum::response::Response;

use crate::problem::ApiError;

pub async fn local_callers_only(request: Request, next: Next) -> Result<Response, ApiError> {
    for header in [HOST, ORIGIN] {
        if request.headers().get(&header).is_some_and(|value| !value.to_str().is_ok_and(is_local)) {
            return Err(ApiError::new(
                StatusCode::FORBIDDEN,
                format!("the {header} header does not name this machine"),
            ));
        }
    }
    Ok(next.run(request).await)
}

fn is_local(address: &str) -> bool {
    let Ok(uri) = address.parse::<Uri>() else { return false };
    let host = uri.host().unwrap_or_default().trim_matches(['[', ']']);
    host.eq_ignore_ascii_case("localhost")
        || host.parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
}

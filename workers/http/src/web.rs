//! The web app's files, which are in the binary. They hold nothing of any farm, so they need no token.

use axum::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use axum::http::{Method, Uri};
use axum::response::{IntoResponse, Response};

use crate::problem::ApiError;

static FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/web_files.rs"));

const POLICY: &str = "default-src 'self'; img-src 'self' blob: data:; style-src 'self' 'unsafe-inline'; \
    script-src 'self' 'wasm-unsafe-eval'; font-src 'self' data: blob:; worker-src 'self' blob:; \
    object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

pub async fn file(method: Method, uri: Uri) -> Result<Response, ApiError> {
    let asked = Some(uri.path().trim_start_matches('/')).filter(|path| !path.is_empty());
    let found = FILES.iter().find(|(name, _)| *name == asked.unwrap_or("index.html"));
    let (name, bytes) = found
        .filter(|_| [Method::GET, Method::HEAD].contains(&method))
        .ok_or_else(|| ApiError::not_found("there is no such route"))?;
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js" | "mjs") => "text/javascript",
        Some("txt") => "text/plain; charset=utf-8",
        Some("css") => "text/css",
        Some("svg") => "image/svg+xml",
        Some("png") => "image/png",
        Some("wasm") => "application/wasm",
        Some("json" | "webmanifest") => "application/json",
        _ => "application/octet-stream",
    };
    // An asset's name holds its hash.
    let caching =
        if name.starts_with("assets/") { "max-age=31536000, immutable" } else { "no-cache" };
    let headers =
        [(CONTENT_TYPE, kind), (CACHE_CONTROL, caching), (CONTENT_SECURITY_POLICY, POLICY)];
    Ok((headers, *bytes).into_response())
}

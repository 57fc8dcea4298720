use std::sync::{Arc, Mutex};

use axum::Router;
use axum::body::Bytes;
use axum::http::{HeaderMap, StatusCode, Uri};
use serde_json::Value;

use super::until;

#[derive(Clone, Debug)]
pub struct Call {
    /// With its query.
    pub path: String,
    pub headers: HeaderMap,
    pub body: Bytes,
}

impl Call {
    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap_or_default()
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers[name].to_str().unwrap()
    }
}

/// A user's own web server, or a stand-in for a service that cannot be run here.
pub struct Receiver {
    pub url: String,
    calls: Arc<Mutex<Vec<Call>>>,
}

impl Receiver {
    pub async fn start() -> Self {
        Self::answering(|_| (200, Value::Null)).await
    }

    pub async fn answering(reply: impl Fn(&Call) -> (u16, Value) + Send + Sync + 'static) -> Self {
        let (calls, reply) = (Arc::new(Mutex::new(Vec::new())), Arc::new(reply));
        let heard = calls.clone();
        let take = async move |uri: Uri, headers: HeaderMap, body: Bytes| {
            let call = Call { path: uri.to_string(), headers, body };
            let (status, body) = reply(&call);
            heard.lock().unwrap().push(call);
            (StatusCode::from_u16(status).unwrap(), body.to_string())
        };
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        tokio::spawn(axum::serve(listener, Router::new().fallback(take)).into_future());
        Self { url, calls }
    }

    /// Those whose path holds `part`.
    pub fn calls(&self, part: &str) -> Vec<Call> {
        self.calls.lock().unwrap().iter().filter(|call| call.path.contains(part)).cloned().collect()
    }

    /// Counts from 1.
    pub async fn nth(&self, count: usize, part: &str) -> Call {
        until(async || self.calls(part), |all| all.len() >= count).await.remove(count - 1)
    }
}

//! The commands that talk to a running system over HTTP.

mod advisories;
pub mod args;
mod ask;
mod dead_letters;
pub mod drafts;
mod files;
mod ingest;
mod library;
mod operations;
pub mod owner;
mod readings;
mod recipients;
mod rules;
mod simulate;
pub mod terminal;
mod tokens;
mod transfer;
mod trash;
mod tuning;
mod watch;
mod work;
mod zones;

use std::net::SocketAddr;
use std::time::{Duration, Instant};

pub use advisories::{advisories, brief, report};
use anyhow::Context;
pub use ask::{ask, search};
pub use dead_letters::dead_letters;
pub use files::{Content, Item, collect_items};
pub use ingest::ingest;
pub use library::{delete, documents, settings, status};
pub use operations::{doctor, replay};
pub use readings::readings;
pub use recipients::{alerting, recipients};
use reqwest::{Method, RequestBuilder, Response, StatusCode, Url};
pub use rules::rules;
use serde::de::DeserializeOwned;
use smartfarm_schemas::api::Problem;
use smartfarm_schemas::ids::DocumentName;
pub use tokens::token;
pub use transfer::{export, import};
pub use trash::trash;
pub use tuning::{glossary, tune};
pub use watch::watch;
pub use work::{journal, products};
pub use zones::zones;

use crate::args::{ClientArgs, given};

const BUSY_PATIENCE: Duration = Duration::from_secs(120);

pub struct Client {
    http: reqwest::Client,
    args: ClientArgs,
}

#[derive(Debug)]
pub enum ClientError {
    Unreachable { url: String, cause: String },
    Refused { status: StatusCode, detail: String },
}

impl std::fmt::Display for ClientError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Unreachable { url, cause } if cause.contains("CaUsedAsEndEntity") => write!(
                f,
                "the certificate at {url} is marked as an authority's: make it again with `-addext basicConstraints=CA:FALSE`"
            ),
            Self::Unreachable { url, cause } if cause.contains("peer certificate") => write!(
                f,
                "the certificate at {url} is not trusted ({cause}): it must name that host, and SSL_CERT_FILE must name it or its authority, such as the box's tls/authority.pem"
            ),
            Self::Unreachable { url, cause } => write!(
                f,
                "smartfarm does not answer at {url} ({cause}): start it with `smartfarm up`, or set SMARTFARM_URL"
            ),
            Self::Refused { detail, .. } => f.write_str(detail),
        }
    }
}

impl std::error::Error for ClientError {}

impl ClientError {
    /// The system is away, busy or closed to us, whatever was asked of it.
    fn is_outage(&self) -> bool {
        matches!(
            self,
            Self::Unreachable { .. }
                | Self::Refused {
                    status: StatusCode::SERVICE_UNAVAILABLE
                        | StatusCode::INSUFFICIENT_STORAGE
                        | StatusCode::TOO_MANY_REQUESTS
                        | StatusCode::UNAUTHORIZED
                        | StatusCode::FORBIDDEN,
                    ..
                }
        )
    }
}

impl Client {
    pub fn new(args: &ClientArgs) -> anyhow::Result<Self> {
        Self::reaching(args, None)
    }

    /// With no token given, it uses the key of a door that this user runs.
    fn as_owner(args: &ClientArgs) -> anyhow::Result<Self> {
        match owner::key_for(&args.url).filter(|_| given(&args.token).is_none()) {
            Some((key, door)) => {
                Self::reaching(&ClientArgs { token: Some(key), ..args.clone() }, Some(door))
            }
            None => Self::new(args),
        }
    }

    fn reaching(args: &ClientArgs, only: Option<SocketAddr>) -> anyhow::Result<Self> {
        let url = Url::parse(&args.url).ok().filter(|url| url.scheme().starts_with("http"));
        let url = url.with_context(|| {
            format!("{:?} is not an address such as http://127.0.0.1:8420", args.url)
        })?;
        let mut http = reqwest::Client::builder().connect_timeout(Duration::from_secs(5));
        if matches!(url.host_str(), Some("127.0.0.1" | "localhost" | "[::1]")) {
            http = http.no_proxy();
        }
        if let Some((host, address)) = url.host_str().zip(only) {
            http = http.no_proxy().resolve(host, address);
        }
        if let Some(authority) = owner::authority_for(&url) {
            http = http.tls_certs_merge([reqwest::Certificate::from_pem(&authority)?]);
        }
        Ok(Self { http: http.build()?, args: args.clone() })
    }

    fn request(&self, method: Method, route: &str) -> RequestBuilder {
        let request = self.http.request(
            method,
            format!("{}/v1/farms/{}/{route}", self.args.url.trim_end_matches('/'), self.args.farm),
        );
        match given(&self.args.token) {
            Some(token) => request.bearer_auth(token),
            None => request,
        }
    }

    fn document(&self, method: Method, name: &DocumentName) -> RequestBuilder {
        self.request(method, &format!("documents/{}", name.percent_encoded()))
    }

    async fn send(&self, request: RequestBuilder) -> Result<Response, ClientError> {
        let started = Instant::now();
        let response = loop {
            let Some(attempt) = request.try_clone() else { break request.send().await };
            match attempt.send().await {
                Ok(busy)
                    if busy.status() == StatusCode::TOO_MANY_REQUESTS
                        && started.elapsed() < BUSY_PATIENCE =>
                {
                    tokio::time::sleep(Duration::from_secs(1)).await
                }
                result => break result,
            }
        };
        let response = response.map_err(|error| self.unreachable(error))?;
        let status = response.status();
        if status.is_success() {
            return Ok(response);
        }
        let detail = response
            .json::<Problem>()
            .await
            .map_or_else(|_| format!("the server answered {status}"), |problem| problem.detail);
        Err(ClientError::Refused { status, detail })
    }

    async fn json<T: DeserializeOwned>(&self, request: RequestBuilder) -> Result<T, ClientError> {
        self.send(request).await?.json().await.map_err(|error| self.unreachable(error))
    }

    fn unreachable(&self, error: reqwest::Error) -> ClientError {
        ClientError::Unreachable {
            url: self.args.url.clone(),
            cause: anyhow::Error::new(error).root_cause().to_string(),
        }
    }
}

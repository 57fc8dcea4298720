//! A client for the embedding and chat routes of any OpenAI-compatible server.

mod chat;
mod transcribe;

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::time::Duration;

use backon::{ExponentialBuilder, Retryable};
use reqwest::{Response, StatusCode, Url};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{ModelError, failed};

const EMBED_TIMEOUT: Duration = Duration::from_secs(300);
const LONGEST_RETRY_WAIT: Duration = Duration::from_secs(20);

#[derive(Clone)]
pub struct Endpoint {
    client: reqwest::Client,
    base_url: String,
    api_key: Option<String>,
    model: String,
    /// Which of the ways to turn thinking off the server last took.
    switches: Arc<AtomicUsize>,
}

struct Refusal {
    error: ModelError,
    is_transient: bool,
    retry_after: Option<Duration>,
}

impl Endpoint {
    /// `base_url` is what comes before `/embeddings` and `/chat/completions`; it usually ends in `/v1`.
    pub fn new(base_url: &str, api_key: Option<String>, model: String) -> anyhow::Result<Self> {
        let is_web_address =
            Url::parse(base_url).is_ok_and(|url| ["http", "https"].contains(&url.scheme()));
        anyhow::ensure!(is_web_address, "a model's base URL must start with http:// or https://");
        let client = reqwest::Client::builder().connect_timeout(Duration::from_secs(5)).build()?;
        Ok(Self {
            client,
            base_url: base_url.trim_end_matches('/').to_owned(),
            api_key,
            model,
            switches: Arc::default(),
        })
    }

    pub(crate) fn model(&self) -> &str {
        &self.model
    }

    pub(crate) async fn embed(&self, texts: &[String]) -> Result<Vec<Vec<f32>>, ModelError> {
        #[derive(Deserialize)]
        struct Reply {
            data: Vec<Item>,
        }
        #[derive(Deserialize)]
        struct Item {
            #[serde(default)]
            index: usize,
            embedding: Vec<f32>,
        }

        if texts.is_empty() {
            return Ok(Vec::new());
        }
        let request = json!({"model": self.model, "input": texts, "encoding_format": "float"});
        let exchange = async {
            self.post("embeddings", &request).await?.json::<Reply>().await.map_err(unavailable)
        };
        let timed_out = |_| ModelError::Unavailable("the server did not answer in time".into());
        let mut items =
            tokio::time::timeout(EMBED_TIMEOUT, exchange).await.map_err(timed_out)??.data;
        if items.len() != texts.len() {
            return Err(failed(format!(
                "it returned {} vectors for {} texts",
                items.len(),
                texts.len()
            )));
        }
        items.sort_by_key(|item| item.index);
        Ok(items.into_iter().map(|item| item.embedding).collect())
    }

    async fn post(&self, route: &str, body: &Value) -> Result<Response, ModelError> {
        (|| self.post_once(route, body))
            .retry(
                ExponentialBuilder::new()
                    .with_min_delay(Duration::from_millis(200))
                    .with_max_times(2),
            )
            .when(|refusal| refusal.is_transient)
            .adjust(|refusal, backoff| {
                backoff
                    .map(|backoff| refusal.retry_after.unwrap_or(backoff).min(LONGEST_RETRY_WAIT))
            })
            .await
            .map_err(|refusal| refusal.error)
    }

    async fn post_once(&self, route: &str, body: &Value) -> Result<Response, Refusal> {
        let mut request = self.client.post(format!("{}/{route}", self.base_url)).json(body);
        if let Some(key) = &self.api_key {
            request = request.bearer_auth(key);
        }
        let unreachable =
            |error| Refusal { error: unavailable(error), is_transient: true, retry_after: None };
        let response = request.send().await.map_err(unreachable)?;
        let status = response.status();
        if status.is_success() {
            return Ok(response);
        }
        let wait = |name: &str, unit: f64| {
            let amount: f64 = response.headers().get(name)?.to_str().ok()?.parse().ok()?;
            Duration::try_from_secs_f64(amount * unit).ok()
        };
        let retry_after = wait("retry-after-ms", 0.001).or_else(|| wait("retry-after", 1.0));
        let mut body = response.text().await.unwrap_or_default();
        if let Some(key) = &self.api_key {
            // Some servers repeat a wrong key, and this text reaches the log.
            body = body.replace(key, "…");
        }
        let is_transient = (status.is_server_error() || [408, 409, 429].contains(&status.as_u16()))
            && !body.contains("insufficient_quota");
        let cause = format!("{status}: {}", body.chars().take(300).collect::<String>());
        // llama-server answers 500 to an input that is too long, so that status may be the input's fault too.
        let input_may_be_to_blame = [400, 413, 422].contains(&status.as_u16())
            || status == StatusCode::INTERNAL_SERVER_ERROR;
        let error = if input_may_be_to_blame {
            ModelError::Failed(cause)
        } else {
            ModelError::Unavailable(cause)
        };
        Err(Refusal { error, is_transient, retry_after })
    }
}

fn unavailable(error: reqwest::Error) -> ModelError {
    ModelError::Unavailable(format!("{:#}", anyhow::Error::new(error.without_url())))
}

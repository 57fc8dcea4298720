//! Keeps an ingest from finishing. Polling alone cannot catch one midway, since a fast machine is
//! done between two looks.

use async_nats::jetstream;
use serde_json::{Value, json};

use super::{System, eventually, until};

/// Gets the later batches of a long document. The other stages go on with those.
const HELD: &str = "SMARTFARM_LOG.extract-bulk";

impl System {
    /// Uploads a long document, and returns its progress once it is partly indexed. It cannot
    /// finish before `let_ingest_finish`, even if the system restarts.
    pub async fn ingest_partly(&self, name: &str, text: String) -> f64 {
        self.pause_until(json!("2100-01-01T00:00:00Z")).await;
        self.put(name, text).await;
        let has_begun = |status: &Value| status["progress"].as_f64() > Some(0.0);
        let status = until(async || self.document(name).await, has_begun).await;
        assert_eq!(status["state"], "processing", "{status}");
        status["progress"].as_f64().unwrap()
    }

    pub async fn let_ingest_finish(&self) {
        self.pause_until(Value::Null).await;
    }

    async fn pause_until(&self, time: Value) {
        eventually(async || {
            let jetstream = jetstream::new(async_nats::connect(&self.nats).await?);
            let request = json!({"pause_until": time});
            let reply: Value =
                jetstream.request(format!("CONSUMER.PAUSE.{HELD}"), &request).await?;
            anyhow::ensure!(reply["paused"] == time.is_string(), "{reply}");
            Ok(())
        })
        .await;
    }
}

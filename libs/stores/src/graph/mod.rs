//! One FalkorDB graph for each farm:
//! `(Entity)<-[MENTIONS]-(Chunk)-[BELONGS_TO]->(Section)-[BELONGS_TO]->(Document)`.
//! A chunk also `STATES` each Condition in it, and both ends of each relation between entities.
//! Values travel as parameters only.

mod conditions;
mod entities;
mod erase;
mod read;
mod relations;
mod write;

use std::collections::HashSet;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use falkordb::{
    FalkorAsyncClient, FalkorClientBuilder, FalkorConnectionInfo, FalkorDBError, FalkorValue,
};
use futures::FutureExt;
use futures::future::BoxFuture;
pub use relations::Author;
use serde_json::Value;
use smartfarm_schemas::ids::FarmId;
pub use write::Extracted;

use crate::StoreError;

const FALKORDB: &str = "FalkorDB";
const REPLY_TIMEOUT: Duration = Duration::from_secs(60);
/// FalkorDB logs a slow query as its effects on numbered nodes and edges, and a fast one as its text.
/// A query that is run again at a restart may number them otherwise, and the effects after it then
/// damage the graph. With this setting no query counts as slow.
pub const LOG_QUERIES_ONLY: [&str; 2] = ["EFFECTS_THRESHOLD", "1000000000000"];

pub struct Graph {
    address: FalkorConnectionInfo,
    /// Made at the first call, and again after a failure, so that a worker can start while the server is away.
    connection: Mutex<Option<Arc<Connection>>>,
}

struct Connection {
    client: FalkorAsyncClient,
    indexed: tokio::sync::Mutex<HashSet<FarmId>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Access {
    Read,
    Write,
}

type Rows = Vec<Vec<FalkorValue>>;

impl Graph {
    /// `url` is `redis://`, `falkor://` or `redis+unix://`.
    pub fn new(url: &str) -> anyhow::Result<Self> {
        let address = url
            .try_into()
            .map_err(|_| anyhow::anyhow!("the FalkorDB address is not a redis:// URL"))?;
        Ok(Self { address, connection: Mutex::default() })
    }

    /// Succeeds once the server has loaded its data and takes queries.
    pub async fn ping(&self) -> Result<(), StoreError> {
        self.connected(async |connection| connection.client.list_graphs().await.map(drop))
            .boxed()
            .await
    }

    /// Has the server forget the queries that it has logged, with what they wrote.
    pub async fn scrub(&self) {
        if let Err(error) = self.snapshot().await {
            tracing::warn!(%error, "FalkorDB's files may still hold what was erased");
        }
    }

    // Boxed, so that no other crate has to raise its recursion limit.
    fn run<'a>(
        &'a self,
        farm: &'a FarmId,
        access: Access,
        cypher: &'a str,
        parameters: Value,
    ) -> BoxFuture<'a, Result<Rows, StoreError>> {
        Box::pin(self.connected(async move |connection| {
            let mut graph = connection.client.select_graph(format!("smartfarm-{farm}"));
            if access == Access::Write {
                let mut indexed = connection.indexed.lock().await;
                if !indexed.contains(farm) {
                    if write::create_indexes(&mut graph).await?
                        && let Err(error) = self.snapshot().await
                    {
                        tracing::warn!(%error, "FalkorDB may be slow at its next start");
                    }
                    indexed.insert(farm.clone());
                }
            }
            let mut query =
                if access == Access::Write { graph.query(cypher) } else { graph.ro_query(cypher) };
            for (name, value) in parameters.as_object().into_iter().flatten() {
                query = query.try_with_param(name, falkor_value(value))?;
            }
            match query.execute().await {
                // Nothing was ever written to this farm.
                Err(FalkorDBError::RedisError(message)) if message.contains("empty key") => {
                    Ok(Vec::new())
                }
                result => Ok(result?.data.into_values_lossy().collect()),
            }
        }))
    }

    /// At its start the server runs the logged queries again, with only those indexes that are in its
    /// last snapshot. Without them a few thousand documents take ten minutes.
    async fn snapshot(&self) -> redis::RedisResult<()> {
        let FalkorConnectionInfo::Redis(address) = self.address.clone();
        let client = redis::Client::open(address)?;
        let mut connection = client.get_multiplexed_async_connection().await?;
        let mut rewrite =
            async move || redis::cmd("BGREWRITEAOF").exec_async(&mut connection).await;
        let is_busy = |error: &redis::RedisError| error.to_string().contains("already in progress");
        match rewrite().await {
            // The snapshot that is being made is older than these indexes.
            Err(error) if is_busy(&error) => drop(tokio::spawn(async move {
                while rewrite().await.as_ref().is_err_and(is_busy) {
                    tokio::time::sleep(Duration::from_secs(1)).await;
                }
            })),
            result => result?,
        }
        Ok(())
    }

    async fn connected<T>(
        &self,
        work: impl AsyncFnOnce(&Connection) -> Result<T, FalkorDBError>,
    ) -> Result<T, StoreError> {
        let slot = || self.connection.lock().unwrap_or_else(PoisonError::into_inner);
        let attempt = async {
            let existing = slot().clone();
            let connection = match existing {
                Some(connection) => connection,
                None => {
                    let client = FalkorClientBuilder::new_async()
                        .with_connection_info(self.address.clone())
                        .build()
                        .await?;
                    let [setting, value] = LOG_QUERIES_ONLY;
                    match client.config_set(setting, value).await {
                        Err(FalkorDBError::RedisError(error)) if error.starts_with("NOPERM") => {
                            tracing::warn!(error, "set FalkorDB's {setting} to {value} yourself");
                        }
                        result => drop(result?),
                    }
                    let connection = Arc::new(Connection { client, indexed: Default::default() });
                    *slot() = Some(connection.clone());
                    connection
                }
            };
            work(&connection).await
        };
        let cause = match tokio::time::timeout(REPLY_TIMEOUT, attempt).await {
            Ok(Ok(value)) => return Ok(value),
            Ok(Err(error)) if is_refusal(&error) => {
                return Err(StoreError::Refused(FALKORDB, error.to_string()));
            }
            Ok(Err(error)) => error.to_string(),
            Err(_) => "it did not answer in time".to_owned(),
        };
        *slot() = None;
        Err(StoreError::Unavailable(FALKORDB, cause))
    }
}

/// The client gives the server's errors as text. What is not plainly about the query counts as an
/// outage, which is waited out and loses nothing.
fn is_refusal(error: &FalkorDBError) -> bool {
    match error {
        FalkorDBError::ParamEncoding { .. } => true,
        FalkorDBError::RedisError(message) => {
            ["errMsg", "mismatch", "not defined"].iter().any(|sign| message.contains(sign))
        }
        _ => false,
    }
}

fn falkor_value(value: &Value) -> FalkorValue {
    match value {
        Value::Null => FalkorValue::None,
        Value::Bool(flag) => FalkorValue::Bool(*flag),
        Value::Number(number) => number.as_i64().map_or_else(
            || FalkorValue::F64(number.as_f64().unwrap_or_default()),
            FalkorValue::I64,
        ),
        Value::String(text) => FalkorValue::String(text.clone()),
        Value::Array(items) => FalkorValue::Array(items.iter().map(falkor_value).collect()),
        Value::Object(fields) => FalkorValue::Map(
            fields.iter().map(|(key, value)| (key.clone(), falkor_value(value))).collect(),
        ),
    }
}

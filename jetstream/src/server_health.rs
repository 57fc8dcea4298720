//! What a server says of itself to its system account.

use async_nats::Client;
use serde_json::Value;

use crate::bus::options_for;
use crate::error::{BusError, Doing};

pub struct ServerHealth(Client);

impl ServerHealth {
    pub async fn connect(url: &str) -> Result<Self, BusError> {
        options_for(url, None).connect(url).await.map(Self).doing("be reached")
    }

    /// Returns once it has read its configuration again. Its connections stay.
    pub async fn reload(&self) -> Result<(), BusError> {
        let subject = format!("$SYS.REQ.SERVER.{}.RELOAD", self.0.server_info().server_id);
        let reply = self.0.request(subject, "".into()).await.doing("reload")?;
        match serde_json::from_slice::<Value>(&reply.payload).unwrap_or_default().get("error") {
            Some(error) => Err(BusError::Invalid(error.to_string())),
            None => Ok(()),
        }
    }

    /// After one write that fails, as on a full disk, a stream takes no more until the server restarts.
    pub async fn write_error(&self) -> Result<Option<String>, BusError> {
        let reply = self.0.request("$SYS.REQ.SERVER.PING.HEALTHZ", "".into()).await;
        let reply: Value =
            serde_json::from_slice(&reply.doing("tell its health")?.payload).unwrap_or_default();
        let is_lasting =
            |error: &&str| error.contains("write error") || error.contains("not enabled");
        Ok(reply["data"]["error"].as_str().filter(is_lasting).map(str::to_owned))
    }
}

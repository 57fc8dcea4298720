//! How every door asks, and hears the replies.

use futures::{Stream, StreamExt};
use opentelemetry::Context;
use serde::de::DeserializeOwned;
use smartfarm_jetstream::streams::raw_message;
use smartfarm_jetstream::telemetry::traced;
use smartfarm_jetstream::{Bus, BusError, Doing};
use smartfarm_schemas::access::OWN_CLIENT;
use smartfarm_schemas::ids::FarmId;
use smartfarm_schemas::lookup::Lookup;
use smartfarm_schemas::question::{Asker, Reply, Request};
use smartfarm_schemas::wire::{Decode, Encode};
use uuid::Uuid;

pub struct Questions {
    pub(crate) bus: Bus,
}

impl Questions {
    /// For a stage that needs what `retrieve` knows. The caller keeps the deadline.
    pub async fn look_up<T: DeserializeOwned>(
        &self,
        farm: FarmId,
        lookup: Lookup,
    ) -> Result<T, BusError> {
        match self.send(farm, Request::Lookup(lookup), &Context::new()).await?.next().await {
            Some(Reply::Lookup(Ok(found))) => {
                serde_json::from_value(found).map_err(|error| error.to_string())
            }
            Some(Reply::Lookup(Err(cause))) => Err(cause),
            _ => Err("the lookup got no reply".into()),
        }
        .map_err(BusError::Invalid)
    }

    /// Sends a question or search. The stream does not end by itself: the caller keeps the deadline.
    pub async fn send(
        &self,
        farm: FarmId,
        request: Request,
        trace: &Context,
    ) -> Result<impl Stream<Item = Reply> + Unpin + Send + use<>, BusError> {
        let id = Uuid::new_v4().to_string().parse().expect("a UUID is a question id");
        let asker = Asker { farm, client: OWN_CLIENT.parse().expect("this is a client id"), id };
        let replies = self.bus.client.subscribe(asker.reply_filter()).await.doing("subscribe")?;
        self.bus.store(traced(asker.sending(request).encode(), trace)).await?;
        Ok(replies.filter_map(|reply| {
            std::future::ready(
                Reply::decode(&raw_message(&reply.subject, None, &reply.payload)).ok(),
            )
        }))
    }
}

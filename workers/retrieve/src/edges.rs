//! The graph's edges, without those that the farm has called wrong.

use smartfarm_ranking::Edge;
use smartfarm_schemas::ids::FarmId;
use smartfarm_stores::{Graph, Scope, StoreError};

use crate::Retrieve;

impl Retrieve {
    pub(crate) async fn edges(
        &self,
        farm: &FarmId,
        entities: &[&str],
        scope: &Scope,
    ) -> Result<Vec<Edge>, StoreError> {
        Ok(self.surest_edges(farm, entities, scope).await?.0)
    }

    /// With whether there may be more.
    pub(crate) async fn surest_edges(
        &self,
        farm: &FarmId,
        entities: &[&str],
        scope: &Scope,
    ) -> Result<(Vec<Edge>, bool), StoreError> {
        let (edges, glossary) =
            tokio::join!(self.graph.edges(farm, entities, scope), self.state.edits.glossary(farm));
        let (mut edges, (_, glossary)) =
            (edges?, glossary.map_err(|error| StoreError::Unavailable("NATS", error.to_string()))?);
        let is_cut = edges.len() == Graph::MOST_EDGES;
        edges.retain(|edge| !glossary.is_unlinked(&edge.subject, edge.predicate, &edge.object));
        Ok((edges, is_cut))
    }
}

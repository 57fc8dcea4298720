//! The farm's pictures that look like a question's photo.

use smartfarm_jetstream::Failure;
use smartfarm_models::Priority;
use smartfarm_schemas::api::{Filters, Source};
use smartfarm_schemas::binary::Binary;
use smartfarm_schemas::ids::FarmId;
use smartfarm_stores::Query;

use crate::Retrieve;
use crate::channels::{STORE_TIMEOUT, is_current, scope, within};

const MOST_LOOK_ALIKES: usize = 3;
/// Cosines. `docs/figures.md` has the trial with them.
const LEAST_LIKENESS: f32 = 0.4;
/// Beside a picture that is very like the photo, one that is far less so only misleads.
const LIKENESS_MARGIN: f32 = 0.2;

impl Retrieve {
    /// None if there is no picture embedder.
    pub(crate) async fn look_alikes(
        &self,
        farm: &FarmId,
        photo: &Binary,
        filters: &Filters,
    ) -> Result<Option<Vec<Source>>, Failure> {
        let Some(model) = &self.models.picture_embedder else { return Ok(None) };
        let vector = model
            .embed(photo.clone(), Priority::Question)
            .await
            .map_err(|error| Failure::Rejected(format!("the photo cannot be used: {error}")))?;
        let scope = self.state.catalog.view(farm, |records| scope(farm, records, filters)).await?;
        let find = async {
            let mut hits = self
                .vectors()
                .search(farm, vec![Query::Picture(vector)], &scope, MOST_LOOK_ALIKES)
                .await?
                .concat();
            let least =
                hits.first().map_or(0.0, |best| LEAST_LIKENESS.max(best.score - LIKENESS_MARGIN));
            hits.retain(|hit| hit.score >= least);
            let mut pictures =
                self.vectors().fetch(farm, hits.iter().map(|hit| hit.id).collect()).await?;
            pictures.sort_by_key(|picture| hits.iter().position(|hit| hit.id == picture.id));
            Ok::<_, smartfarm_stores::StoreError>(pictures)
        };
        let sources = within(STORE_TIMEOUT, find)
            .await
            .map_err(Failure::Rejected)?
            .into_iter()
            .map(|picture| picture.source);
        let current = |records: &_| sources.filter(|source| is_current(source, records)).collect();
        Ok(Some(self.state.catalog.view(farm, current).await?))
    }
}

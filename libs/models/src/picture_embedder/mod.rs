//! How a picture looks, as a vector.

mod dinov2;

use std::path::Path;
use std::sync::{Arc, LazyLock};

use anyhow::ensure;
use dinov2::Dinov2;
use smartfarm_pictures::Raster;
use smartfarm_schemas::binary::Binary;

use crate::weights::Weights;
use crate::{ModelError, Priority, failed};

type Loader = Box<dyn FnOnce() -> Result<Dinov2, ModelError> + Send>;

/// It is loaded for the first picture, so a farm with none pays no memory for it.
#[derive(Clone)]
pub struct PictureEmbedder(Arc<LazyLock<Result<Dinov2, ModelError>, Loader>>);

impl PictureEmbedder {
    /// `folder` holds the safetensors of `facebook/dinov2-small`.
    pub fn open(folder: &Path) -> anyhow::Result<Self> {
        let weights = Weights::open(folder)?;
        ensure!(Dinov2::fits(&weights), "{} does not hold DINOv2 small", folder.display());
        let load = move || Dinov2::new(&weights).map_err(failed);
        Ok(Self(Arc::new(LazyLock::new(Box::new(load)))))
    }

    /// A unit vector.
    pub async fn embed(&self, file: Binary, priority: Priority) -> Result<Vec<f32>, ModelError> {
        let model = self.0.clone();
        let embed = move || {
            let picture = Raster::decode(&file.0).map_err(failed)?;
            Ok(model.as_ref().as_ref().map_err(Clone::clone)?.embed(&picture))
        };
        priority.run(embed).await?
    }
}

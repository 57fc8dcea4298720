//! Adds low-rank changes to the weights of a GGUF file, so that a fine-tuned model takes a megabyte or two
//! to ship and nothing more to download.

use std::fs;
use std::path::Path;

use anyhow::{Context, ensure};
use half::f16;
use safetensors::SafeTensors;

use crate::GgufFile;
use crate::import::{float_bytes, quantise};
use crate::layers::add;

/// `adapter` holds, in half precision, `NAME.up` and `NAME.down` for each tensor NAME that changes by their product.
pub fn adapt(base: &Path, adapter: &[u8], destination: &Path) -> anyhow::Result<()> {
    let tensors =
        GgufFile::open(base).with_context(|| format!("cannot read {}", base.display()))?;
    let (adapter, mut file) = (SafeTensors::deserialize(adapter)?, fs::read(base)?);
    let values = |name: String| -> anyhow::Result<Vec<f32>> {
        let halves = adapter.tensor(&name)?.data().as_chunks().0;
        Ok(halves.iter().map(|half| f16::from_le_bytes(*half).to_f32()).collect())
    };
    for name in adapter.names().into_iter().filter_map(|name| name.strip_suffix(".up")) {
        let place = tensors.find(name).with_context(|| format!("the model lacks {name}"))?;
        let (up, down) = (values(format!("{name}.up"))?, values(format!("{name}.down"))?);
        let rank = down.len() / place.columns;
        ensure!(rank > 0 && up.len() == rank * place.rows, "the adapter does not fit {name}");
        for (row, shares) in up.chunks(rank).enumerate() {
            let mut weights = tensors.row(place, row);
            for (share, direction) in shares.iter().zip(down.chunks(place.columns)) {
                add(&mut weights, &Vec::from_iter(direction.iter().map(|value| share * value)));
            }
            let bytes =
                if place.is_quantised() { quantise(&weights) } else { float_bytes(&weights) };
            file[place.start + row * bytes.len()..][..bytes.len()].copy_from_slice(&bytes);
        }
    }
    fs::write(destination, file)?;
    Ok(fs::File::open(destination)?.sync_all()?)
}

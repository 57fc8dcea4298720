//! Turns a model folder as the hub has it (safetensors, `config.json`, `tokenizer.json`) into one
//! GGUF file with 8-bit weights.

mod bert;
mod gguf;
mod llama;
mod projector;
mod vocabulary;

use std::fs;
use std::io::BufWriter;
use std::path::Path;

use anyhow::{Context, bail};
use gguf::Gguf;
pub(crate) use gguf::{float_bytes, quantise};
use serde_json::Value;

use crate::weights::Weights;

/// Where the half of a vision model that sees is written, beside the half that writes.
pub const PROJECTOR_FILE: &str = "projector.gguf";

/// `name` becomes part of an embedder's identity. The file appears whole or not at all.
pub fn import_safetensors(folder: &Path, name: &str, destination: &Path) -> anyhow::Result<()> {
    let mut source = Source::open(folder)?;
    let mut gguf = Gguf::default();
    gguf.set("general.name", name);
    match source.config["model_type"].as_str() {
        Some("bert" | "xlm-roberta") => bert::describe(&source, &mut gguf)?,
        Some("llama" | "granite") => llama::describe(&source, &mut gguf)?,
        Some("idefics3" | "smolvlm") => {
            source.write(
                &projector::describe(&source)?,
                &destination.with_file_name(PROJECTOR_FILE),
            )?;
            source.config = source.config["text_config"].take();
            llama::describe(&source, &mut gguf)?
        }
        other => bail!(
            "a model of type {} cannot be imported: BERT, XLM-RoBERTa, Llama, Granite and SmolVLM can. Give a GGUF file instead",
            other.unwrap_or("unknown")
        ),
    }
    source.write(&gguf, destination)
}

struct Source<'a> {
    folder: &'a Path,
    config: Value,
    weights: Weights,
}

impl<'a> Source<'a> {
    fn open(folder: &'a Path) -> anyhow::Result<Self> {
        Ok(Self {
            folder,
            config: read_json(&folder.join("config.json"))?,
            weights: Weights::open(folder)?,
        })
    }

    fn write(&self, gguf: &Gguf, destination: &Path) -> anyhow::Result<()> {
        let directory = destination.parent().context("the destination has no folder")?;
        let mut file = tempfile::NamedTempFile::new_in(directory)?;
        gguf.write(&mut BufWriter::new(&mut file), &self.weights)?;
        file.as_file().sync_all()?;
        file.persist(destination)?;
        Ok(())
    }

    fn json(&self, file: &str) -> anyhow::Result<Value> {
        read_json(&self.folder.join(file))
    }

    /// Null if the folder lacks the file.
    fn optional_json(&self, file: &str) -> anyhow::Result<Value> {
        if self.folder.join(file).exists() { self.json(file) } else { Ok(Value::Null) }
    }

    fn size(&self, key: &str) -> anyhow::Result<u32> {
        self.config[key]
            .as_u64()
            .and_then(|size| size.try_into().ok())
            .with_context(|| format!("config.json lacks {key}"))
    }

    /// The sizes that every architecture states under the same keys.
    fn describe_shape(&self, architecture: &str, gguf: &mut Gguf) -> anyhow::Result<()> {
        gguf.set("general.architecture", architecture);
        for (key, config_key) in [
            ("context_length", "max_position_embeddings"),
            ("embedding_length", "hidden_size"),
            ("feed_forward_length", "intermediate_size"),
            ("block_count", "num_hidden_layers"),
            ("attention.head_count", "num_attention_heads"),
        ] {
            gguf.set(&format!("{architecture}.{key}"), self.size(config_key)?);
        }
        Ok(())
    }
}

fn read_json(path: &Path) -> anyhow::Result<Value> {
    let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    serde_json::from_slice(&bytes).with_context(|| format!("{} is not valid JSON", path.display()))
}

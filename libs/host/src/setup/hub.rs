//! From a model's name to a GGUF file on this machine.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use serde::Deserialize;
use sha2::{Digest, Sha256};
use smartfarm_client::terminal::spinner;
use smartfarm_models::import_safetensors;

use super::Cache;
use super::download::{NotFound, download};

pub const GGUF: &str = "model.gguf";
const OPTIONAL_FILES: [&str; 7] = [
    "tokenizer_config.json",
    "chat_template.jinja",
    "modules.json",
    "sentence_bert_config.json",
    "config_sentence_transformers.json",
    "1_Pooling/config.json",
    SHARD_INDEX,
];
const SHARD_INDEX: &str = "model.safetensors.index.json";

#[derive(Deserialize)]
struct Pin {
    revision: String,
    /// SHA-256 by file name.
    files: BTreeMap<String, String>,
}

struct Repository {
    base_url: String,
    pin: Option<Pin>,
}

/// `model` is a GGUF file, a safetensors folder, `OWNER/REPO`, or `OWNER/REPO/FILE.gguf`.
pub async fn gguf_file(cache: &Cache, model: &str) -> anyhow::Result<PathBuf> {
    // Before gigabytes are fetched for nothing.
    smartfarm_llama::check_processor()?;
    let path = Path::new(model);
    if path.is_file() {
        return Ok(path.to_owned());
    }
    if path.is_dir() {
        return import_folder(cache, &path.canonicalize()?).await;
    }
    let parts: Vec<&str> = model.split('/').collect();
    if parts.len() < 2
        || !parts.iter().all(|part| is_plain_name(part))
        || (parts.len() > 2) != model.ends_with(".gguf")
    {
        bail!(
            "{model:?} is not a file, a folder, or a name on the hub such as OWNER/REPO or OWNER/REPO/FILE.gguf"
        );
    }
    let (name, file) = (parts[..2].join("/"), parts[2..].join("/"));
    let repository = Repository::new(cache, &name)?;
    let fill = async |folder: &Path| {
        if !file.is_empty() {
            return repository.fetch(&file, &folder.join(GGUF)).await;
        }
        let source = folder.join("source");
        repository.fetch_safetensors(&source).await?;
        import(&source, &name, folder).await?;
        Ok(fs::remove_dir_all(source)?)
    };
    Ok(cache
        .entry(&format!("models/{}", parts.join("--")), fill)
        .await
        .with_context(|| format!("cannot get {model}"))?
        .join(GGUF))
}

fn is_plain_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
}

async fn import_folder(cache: &Cache, source: &Path) -> anyhow::Result<PathBuf> {
    // A folder whose files change is imported again.
    let mut stamps = BTreeSet::new();
    for entry in fs::read_dir(source)? {
        let entry = entry?;
        stamps.insert(format!("{:?}", (entry.path(), entry.metadata()?.modified()?)));
    }
    let stamp = hex::encode(&Sha256::digest(stamps.into_iter().collect::<String>())[..8]);
    let name = source.file_name().unwrap_or_default().to_string_lossy();
    Ok(cache
        .entry(&format!("models/folder--{stamp}"), async |folder| {
            import(source, &name, folder).await
        })
        .await?
        .join(GGUF))
}

async fn import(source: &Path, name: &str, folder: &Path) -> anyhow::Result<()> {
    let _spinner = spinner(format_args!("importing {name}"));
    let (source, name, destination) = (source.to_owned(), name.to_owned(), folder.join(GGUF));
    tokio::task::spawn_blocking(move || import_safetensors(&source, &name, &destination)).await?
}

/// The files of a pinned model that is run as it is.
pub async fn safetensors_folder(cache: &Cache, name: &str) -> anyhow::Result<PathBuf> {
    let repository = Repository::new(cache, name)?;
    let fill = async |folder: &Path| repository.fetch_safetensors(folder).await;
    cache
        .entry(&format!("models/{}", name.replace('/', "--")), fill)
        .await
        .with_context(|| format!("cannot get {name}"))
}

impl Repository {
    fn new(cache: &Cache, name: &str) -> anyhow::Result<Self> {
        let pin =
            toml::from_str::<BTreeMap<String, Pin>>(include_str!("models.toml"))?.remove(name);
        let (hub, revision) = (
            cache.args.hub_url.trim_end_matches('/'),
            pin.as_ref().map_or("main", |pin| &pin.revision),
        );
        Ok(Self { base_url: format!("{hub}/{name}/resolve/{revision}"), pin })
    }

    async fn fetch(&self, file: &str, destination: &Path) -> anyhow::Result<()> {
        let sha256 = self.pin.as_ref().and_then(|pin| pin.files.get(file));
        download(&format!("{}/{file}", self.base_url), destination, sha256.map(String::as_str))
            .await
    }

    async fn fetch_safetensors(&self, folder: &Path) -> anyhow::Result<()> {
        let fetch = async |file: &str| self.fetch(file, &folder.join(file)).await;
        if let Some(pin) = &self.pin {
            for file in pin.files.keys() {
                fetch(file).await?;
            }
            return Ok(());
        }
        fetch("config.json").await?;
        fetch("tokenizer.json").await?;
        for file in OPTIONAL_FILES {
            match fetch(file).await {
                Err(error) if error.is::<NotFound>() => {}
                result => result?,
            }
        }
        let Ok(index) = fs::read(folder.join(SHARD_INDEX)) else {
            return fetch("model.safetensors").await;
        };
        let index: serde_json::Value = serde_json::from_slice(&index)?;
        let shards = index["weight_map"]
            .as_object()
            .into_iter()
            .flat_map(|map| map.values())
            .filter_map(|file| file.as_str());
        for shard in shards.filter(|file| is_plain_name(file)).collect::<BTreeSet<_>>() {
            fetch(shard).await?;
        }
        Ok(())
    }
}

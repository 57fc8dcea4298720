//! What a document's passages carry of the whole: its title, date and other names.

use std::sync::Arc;

use smartfarm_language::{Found, Glossary};
use smartfarm_schemas::ids::DocumentName;
use smartfarm_schemas::log::{EntityKind, Passages, Section};

use crate::document::Document;
use crate::passages::{Window, batches};

pub fn passages_of(name: DocumentName, document: &Document, sections: Vec<Section>) -> Passages {
    let Document { title, date, aliases, tags, .. } = document;
    Passages {
        name,
        title: title.clone(),
        date: date.clone(),
        aliases: aliases.clone(),
        tags: tags.clone(),
        sections,
    }
}

/// The sections that `partition` would log, for a caller that has no embedder to cut them for.
pub fn in_one_batch(name: DocumentName, mut document: Document) -> Passages {
    add_what_the_name_says(&mut document, name.as_str());
    let whole = Window { tokens: 1 << 20, count_tokens: Arc::new(str::len) };
    let sections =
        batches(&document, &whole).into_iter().flat_map(|batch| batch.sections).collect();
    passages_of(name, &document, sections)
}

pub fn add_what_the_name_says(document: &mut Document, name: &str) {
    document.title = document.title.take().or_else(|| title_from_name(name));
    // Guides that are filed by crop may name it nowhere else.
    let glossary = Glossary::built_in();
    let folder = name.rsplit('/').skip(1).find(|folder| glossary.known_crop(folder).is_some());
    let is_crop = |found: &Found| found.entity.kind == EntityKind::Crop;
    if let (Some(folder), Some(title)) = (folder, &mut document.title)
        && !glossary.find_entities(title).iter().any(is_crop)
    {
        *title = format!("{folder}: {title}");
    }
    // Other notes link to this one by its file's name.
    if let Some(stem) = name.rsplit('/').next().and_then(|file| file.strip_suffix(".md")) {
        document.aliases.insert(0, stem.to_owned());
    }
    // A grower's own photo has no caption but its name.
    if let [photo] = &mut document.elements[..]
        && photo.text.is_empty()
    {
        photo.text = document.title.clone().unwrap_or_else(|| name.to_owned());
    }
}

/// A manual whose cover is a picture may name its crop nowhere but in its file name.
fn title_from_name(name: &str) -> Option<String> {
    let (stem, extension) = name.rsplit('/').next()?.rsplit_once('.')?;
    let is_file_name = (2..=4).contains(&extension.len())
        && extension.bytes().all(|byte| byte.is_ascii_alphabetic());
    Some(stem.replace(['_', '-'], " ").trim().to_owned())
        .filter(|title| is_file_name && !title.is_empty())
}

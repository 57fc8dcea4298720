//! `smartfarm partition` and `smartfarm extract`: show how a file is read, with no server.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, bail, ensure};
use serde_json::{Value, json};
use smartfarm_client::terminal::{print, print_json};
use smartfarm_formats::{Contents, Document, in_one_batch};
use smartfarm_language::Glossary;
use smartfarm_schemas::ids::DocumentName;
use smartfarm_schemas::limits::oversized;
use smartfarm_schemas::log::{Condition, Entity};

use crate::args::{ExtractArgs, PartitionArgs};
use crate::pipeline::parser;

pub async fn read(path: &Path, wanted: Contents) -> anyhow::Result<(DocumentName, Document)> {
    let shown = path.display();
    let file = File::open(path).with_context(|| format!("cannot open {shown}"))?;
    ensure!(file.metadata()?.is_file(), "{shown} is not a file");
    if let Some(cause) = oversized(file.metadata()?.len()) {
        bail!("{shown}: {cause}");
    }
    let mut name = path.file_name().unwrap_or_default().to_string_lossy();
    // A folder that is named after a crop says what its files are about, as it does when it is ingested.
    let folder = path.parent().and_then(Path::file_name).map(|folder| folder.to_string_lossy());
    if let Some(folder) = folder.filter(|folder| Glossary::built_in().known_crop(folder).is_some())
    {
        name = format!("{folder}/{name}").into();
    }
    let document =
        parser()?.parse(&name, file, wanted).await?.with_context(|| shown.to_string())?;
    Ok((name.replace(char::is_control, " ").parse()?, document))
}

/// The entities, relations and conditions of a file, each with its page and its words.
pub async fn knowledge(path: &Path) -> anyhow::Result<Value> {
    let (name, document) = read(path, Contents::Text).await?;
    let passages = in_one_batch(name, document);
    let facts = smartfarm_facts::facts(&passages, Glossary::built_in());
    let cited = |mut fact: Value, section: u32, span: &Range<usize>| {
        let section = &passages.sections[section as usize];
        fact["page"] = json!(
            section
                .passages
                .iter()
                .rfind(|passage| passage.span.start <= span.start)
                .and_then(|passage| passage.page)
        );
        fact["quote"] = json!(section.text[span.clone()]);
        fact
    };
    let mut counts: BTreeMap<&str, (&Entity, usize)> = BTreeMap::new();
    facts.mentions.iter().for_each(|mention| {
        counts.entry(&mention.entity.id).or_insert((&mention.entity, 0)).1 += 1
    });
    let entities = counts.into_values().map(|(entity, count)| json!({"id": entity.id, "name": entity.name, "type": entity.kind, "mentions": count}));
    let relations = facts.relations.iter().map(|one| {
        let fact = json!({"subject": one.subject.id, "predicate": one.predicate, "object": one.object.id, "level": one.level, "confidence": one.confidence});
        cited(fact, one.section, &one.span)
    });
    let conditions = facts.conditions.iter().map(|one| {
        let Condition { metric, min, max, crop, stage, trouble, period, meaning, section, span } = one;
        let fact = json!({"metric": metric, "min": min, "max": max, "unit": metric.unit(), "crop": crop, "stage": stage,
            "trouble": trouble, "period": period, "meaning": meaning});
        cited(fact, *section, span)
    });
    Ok(
        json!({"entities": entities.collect::<Vec<_>>(), "relations": relations.collect::<Vec<_>>(), "conditions": conditions.collect::<Vec<_>>()}),
    )
}

pub async fn extract(args: ExtractArgs) -> anyhow::Result<()> {
    let found = knowledge(&args.file).await?;
    if args.json {
        return print_json(&found);
    }
    for (list, fields) in [
        ("entities", &["type", "id", "mentions"][..]),
        ("relations", &["page", "level", "subject", "predicate", "object"]),
        (
            "conditions",
            &[
                "page", "crop", "stage", "period", "metric", "min", "max", "unit", "meaning",
                "quote",
            ],
        ),
    ] {
        print(format_args!("# {list}: {}", fields.join(" | ")))?;
        for item in found[list].as_array().into_iter().flatten() {
            let cell = |field: &&str| {
                item[*field]
                    .as_str()
                    .map_or_else(|| item[*field].to_string().replace("null", "-"), str::to_owned)
            };
            print(fields.iter().map(cell).collect::<Vec<_>>().join(" | "))?;
        }
    }
    Ok(())
}

pub async fn partition(args: PartitionArgs) -> anyhow::Result<()> {
    let wanted = if args.pictures.is_some() { Contents::Everything } else { Contents::Text };
    let (_, mut document) = read(&args.file, wanted).await?;
    let files = write_pictures(&mut document, args.pictures.as_deref())?;
    if args.json {
        let mut json = json!(document);
        files.into_iter().for_each(|(at, file)| json["elements"][at]["picture"] = json!(file));
        return print_json(&json);
    }
    let mut page = None;
    for element in document.elements {
        if let Some(number) = element.page.filter(|_| element.page != page) {
            print(format_args!("--- page {number} ---\n"))?;
        }
        page = element.page;
        let marks = if element.is_heading {
            format!("{} ", "#".repeat(element.headings.len() + 1))
        } else {
            String::new()
        };
        let text = if element.text.is_empty() { "(a picture)" } else { &element.text };
        print(format_args!("{marks}{text}\n"))?;
    }
    document.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    Ok(())
}

/// Takes the pictures out of the document. Returns each file that was written, with its element's place.
fn write_pictures(
    document: &mut Document,
    folder: Option<&Path>,
) -> anyhow::Result<Vec<(usize, String)>> {
    let mut files = Vec::new();
    for (at, element) in document.elements.iter_mut().enumerate() {
        if let (Some(picture), Some(folder)) = (element.picture.take(), folder) {
            let file = folder.join(format!("{}.jpg", files.len() + 1));
            fs::create_dir_all(folder)
                .and_then(|()| fs::write(&file, picture.jpeg.0))
                .with_context(|| format!("cannot write {}", file.display()))?;
            files.push((at, file.display().to_string()));
        }
    }
    Ok(files)
}

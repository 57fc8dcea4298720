//! `smartfarm eval`.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use anyhow::Context;
use serde::de::DeserializeOwned;
use serde_json::json;
use sha2::{Digest, Sha256};
use smartfarm_client::args::given;
use smartfarm_client::terminal::{print, print_json};
use smartfarm_host::args::ModelArgs;
use smartfarm_host::inspect;
use smartfarm_host::setup::Cache;
use smartfarm_host::up::System;
use smartfarm_ranking::parse_labelled;

use super::args::{AnswersArgs, EvalArgs, EvalCommand, FactsArgs, GreenhouseArgs, RetrievalArgs};
use super::trial::{read_documents, with_system, without_llm};
use crate::greenhouse::{Exam, Guide, by_threshold, summary};
use crate::{
    Documents, Farm, Judge, RetrievalSet, Table, labelled_guides, score_answers, score_conditions,
    score_relations,
};

pub async fn run(command: EvalCommand) -> anyhow::Result<()> {
    let (is_json, table) = match command {
        EvalCommand::Retrieval(args) => (args.run.json, retrieval(args).await?),
        EvalCommand::Answers(args) => (args.asked.run.json, answers(args).await?),
        EvalCommand::Greenhouse(args) => (args.run.json, greenhouse(args).await?),
        EvalCommand::Conditions(FactsArgs { manuals, split, json }) => {
            let found = extracted("conditions", &manuals, labelled_guides(split)).await?;
            (json, score_conditions(split, &found)?)
        }
        EvalCommand::Relations(FactsArgs { manuals, split, json }) => {
            let found = extracted("relations", &manuals, split.guides()).await?;
            (json, score_relations(split, &found)?)
        }
    };
    if is_json { print_json(&table) } else { print(table) }
}

async fn retrieval(args: RetrievalArgs) -> anyhow::Result<Table> {
    let models = without_llm(args.run.models.clone());
    score_sets(&args, models, async |set, farm| set.score(farm, &args.run.variants).await).await
}

async fn answers(args: AnswersArgs) -> anyhow::Result<Table> {
    let settings = [
        ("RAGAS_BASE_URL", &args.ragas_base_url),
        ("RAGAS_API_KEY", &args.ragas_api_key),
        ("RAGAS_MODEL", &args.ragas_model),
        ("RAGAS_EMBED_MODEL", &args.ragas_embed_model),
    ];
    let settings =
        settings.into_iter().filter_map(|(name, value)| Some((name, given(value)?.into())));
    let judge = Judge { python: args.judge_runtime.clone(), settings: settings.collect() };
    let judge = given(&args.ragas_base_url).map(|_| &judge);
    if judge.is_none() {
        eprintln!("note: the judged scores are not measured, because RAGAS_BASE_URL is not set");
    }
    let (scratch, run) = (tempfile::tempdir()?, &args.asked.run);
    let folder = args.record_in.as_deref().unwrap_or(scratch.path());
    std::fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    score_sets(&args.asked, run.models.clone(), async |set, farm| {
        score_answers(set, farm, &run.variants, judge, folder).await
    })
    .await
}

async fn score_sets(
    args: &RetrievalArgs,
    models: ModelArgs,
    score: impl AsyncFn(&RetrievalSet, &Farm) -> anyhow::Result<Table>,
) -> anyhow::Result<Table> {
    let sets = args
        .sets
        .iter()
        .map(|folder| RetrievalSet::open(folder, args.limit as usize))
        .collect::<Result<Vec<_>, _>>()?;
    measure(&args.run, models, async |system| {
        let mut tables = Vec::new();
        for set in &sets {
            let farm =
                load(system, &set.name, read_documents(std::slice::from_ref(&set.corpus))?).await?;
            let table = score(set, &farm).await?;
            if sets.len() > 1 {
                eprintln!("{table}");
            }
            tables.push(table);
        }
        let all = tables.into_iter().reduce(|mut all, table| {
            all.append(table);
            all
        });
        all.context("no set was named")
    })
    .await
}

async fn greenhouse(args: GreenhouseArgs) -> anyhow::Result<Table> {
    let read = |path: &Path| {
        std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))
    };
    let all = match &args.questions {
        Some(file) => parse_labelled(&String::from_utf8(read(file)?)?)?,
        None => parse_labelled(args.split.questions())?,
    };
    let step = args.limit.map_or(1, |limit| all.len().div_ceil(limit as usize).max(1));
    let mut record: Box<dyn Write> = match &args.record {
        Some(file) => Box::new(
            File::create(file).with_context(|| format!("cannot write {}", file.display()))?,
        ),
        None => Box::new(std::io::sink()),
    };
    let (guides, mut farms) = (args.split.guides(), Vec::new());
    for guides in guides.chunk_by(|a, b| a.farm == b.farm) {
        let asked =
            Vec::from_iter(all.iter().step_by(step).filter(|own| own.farm == guides[0].farm));
        let file = |guide: &Guide| {
            Ok((guide.document.clone(), read(&args.manuals.join(guide.document.as_str()))?))
        };
        if !asked.is_empty() {
            let documents: anyhow::Result<Documents> = guides.iter().map(file).collect();
            farms.push((
                guides,
                asked,
                documents.context("eval/greenhouse/guides.jsonl says where each guide is from")?,
            ));
        }
    }
    measure(&args.run, args.run.models.clone(), async |system| {
        let mut runs =
            Vec::from_iter(args.run.variants.iter().map(|variant| (variant.name(), vec![])));
        for (guides, asked, documents) in farms {
            let farm = load(system, &guides[0].farm, documents).await?;
            for (variant, (_, outcomes)) in args.run.variants.iter().zip(&mut runs) {
                let exam = Exam { farm: &farm, guides, variant, at_once: args.at_once as usize };
                outcomes.extend(exam.sit(&asked, &mut record).await?);
            }
        }
        Ok(if args.curve { by_threshold(&runs) } else { summary(&runs) })
    })
    .await
}

async fn extracted<T: DeserializeOwned>(
    what: &str,
    folder: &Path,
    guides: Vec<Guide>,
) -> anyhow::Result<Vec<T>> {
    let mut found = Vec::new();
    for Guide { document: name, .. } in guides {
        let mut knowledge = inspect::knowledge(&folder.join(name.as_str())).await?;
        for fact in knowledge[what].as_array_mut().into_iter().flatten() {
            fact["document"] = json!(name);
            found.push(serde_json::from_value(fact.take())?);
        }
    }
    Ok(found)
}

async fn measure(
    args: &EvalArgs,
    models: ModelArgs,
    work: impl AsyncFnOnce(&System) -> anyhow::Result<Table>,
) -> anyhow::Result<Table> {
    // No question here has a photo.
    let models = ModelArgs { image_model: Some("none".into()), ..models };
    with_system(args.keep_in.as_deref(), models, args.cache.clone(), async |system| {
        system.embedder.remember_in(&Cache::new(&args.cache)?.path("vectors"))?;
        work(system).await
    })
    .await
}

async fn load(system: &System, name: &str, documents: Documents) -> anyhow::Result<Farm> {
    eprintln!("loading {name}: {} documents", documents.len());
    // A folder's name may be anything, and a farm's may not.
    let id = format!("eval-{}", hex::encode(&Sha256::digest(name)[..6])).parse()?;
    let farm = Farm { state: system.state.clone(), id };
    farm.load(documents).await?;
    farm.settle().await?;
    eprintln!("searching {name}");
    Ok(farm)
}

//! `glossary` and `tune`.

use anyhow::{Context, ensure};
use reqwest::Method;
use serde_json::json;
use smartfarm_language::decode_text;
use smartfarm_ranking::{Labelled, parse_labelled};
use smartfarm_schemas::api::{SearchReply, SearchRequest};
use smartfarm_schemas::edits::{Edit, EditList};
use smartfarm_schemas::feedback::FeedbackList;

use super::Client;
use crate::args::{EditCommand, GlossaryArgs, TuneArgs};
use crate::terminal::{print, print_json};

const CANDIDATES: usize = 60;

pub async fn glossary(args: GlossaryArgs) -> anyhow::Result<()> {
    let client = Client::new(&args.client)?;
    let edit = match args.edit {
        None => None,
        Some(EditCommand::Merge { name, into }) => Some(Edit::Merge { name, into }),
        Some(EditCommand::Split { name }) => Some(Edit::Split { name }),
        Some(EditCommand::Unlink { subject, predicate, object }) => Some(Edit::Unlink {
            subject,
            predicate: serde_json::from_value(json!(predicate))?,
            object,
        }),
        Some(EditCommand::Undo { number }) => {
            let list: EditList = client.json(client.request(Method::GET, "edits")).await?;
            let at = number.unwrap_or(list.edits.len()).checked_sub(1);
            let edit = at.and_then(|at| list.edits.into_iter().nth(at));
            Some(Edit::Undo {
                edit: edit
                    .context("there is no such edit: `smartfarm glossary` lists them")?
                    .into(),
            })
        }
        Some(EditCommand::Add { kind, names }) => {
            let words = kind.split('-').map(|word| word[..1].to_uppercase() + &word[1..]);
            let kind = serde_json::from_value(json!(String::from_iter(words)))?;
            Some(Edit::Add { kind, names })
        }
    };
    let is_listing = edit.is_none();
    let list = match edit {
        Some(edit) => EditList {
            edits: vec![client.json(client.request(Method::POST, "edits").json(&edit)).await?],
        },
        None => client.json(client.request(Method::GET, "edits")).await?,
    };
    if args.client.json {
        return print_json(&list);
    }
    (1..).zip(&list.edits).try_for_each(|(number, edit)| match is_listing {
        true => print(format_args!("{number:>3}  {}", told(edit))),
        false => print(told(edit)),
    })
}

fn told(edit: &Edit) -> String {
    match edit {
        Edit::Add { kind, names } => format!("added {} ({kind:?})", names.join(" = ")),
        Edit::Merge { name, into } => format!("merged {name} into {into}"),
        Edit::Split { name } => format!("split off {name}"),
        Edit::Unlink { subject, predicate, object } => {
            format!("removed {subject} {} {object}", predicate.as_str())
        }
        Edit::Undo { edit } => format!("undone: {}", told(edit)),
    }
}

pub async fn tune(args: TuneArgs) -> anyhow::Result<()> {
    let client = Client::new(&args.client)?;
    let adopt =
        async |weights| client.send(client.request(Method::PUT, "weights").json(&weights)).await;
    if args.reset {
        adopt(json!({})).await?;
        return if args.client.json {
            print_json(&json!({"weights": {}}))
        } else {
            print("the farm has the usual weights again")
        };
    }
    let mut questions = Vec::new();
    if let Some(file) = &args.questions {
        let read =
            || parse_labelled(&decode_text(&std::fs::read(file)?).context("it is not text")?);
        questions = read().with_context(|| format!("cannot use {}", file.display()))?;
    }
    if args.feedback {
        let list: FeedbackList = client.json(client.request(Method::GET, "feedback")).await?;
        questions.extend(list.feedback.into_iter().filter_map(Labelled::of_feedback));
    }
    let mut searched = Vec::new();
    for labelled in questions {
        let request = SearchRequest {
            query: labelled.question.clone(),
            k: Some(CANDIDATES),
            explain: Some(true),
            ..Default::default()
        };
        let reply: SearchReply =
            client.json(client.request(Method::POST, "search").json(&request)).await?;
        ensure!(
            reply.degraded.is_empty(),
            "tuning needs every channel, and these are away: {}",
            reply.degraded.join(", ")
        );
        searched.push((labelled, reply));
    }
    let tuning = smartfarm_ranking::tune(&searched)?;
    if tuning.wins {
        adopt(json!(tuning.weights)).await?;
    }
    if args.client.json {
        return print_json(&tuning);
    }
    let verdict =
        if tuning.wins { "adopted" } else { "no clear win, so the weights stay as they are" };
    print(format_args!(
        "mean reciprocal rank on {} questions: {:.3} now, {:.3} when fitted to the other questions: {verdict}",
        tuning.questions, tuning.before, tuning.after
    ))
}

//! `ask` and `search`.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, bail};
use eventsource_stream::Eventsource;
use futures::TryStreamExt;
use reqwest::Method;
use smartfarm_schemas::api::{
    AskReply, AskRequest, Delta, Mode, Problem, SearchReply, SearchRequest, Source,
};
use smartfarm_schemas::binary::Binary;
use smartfarm_schemas::limits::MAX_PHOTO_BYTES;

use super::Client;
use crate::args::{AskArgs, SearchArgs};
use crate::terminal::{print, print_json, print_part};

pub async fn ask(args: AskArgs) -> anyhow::Result<()> {
    let client = Client::new(&args.client)?;
    let request = AskRequest {
        question: args.question.join(" "),
        photo: args.photo.as_deref().map(read_photo).transpose()?,
        zone: args.zone,
        conversation: args.conversation,
        mode: Some(args.mode),
        timeout_ms: Some(args.timeout * 1000),
        filters: args.filters.into(),
        ..Default::default()
    };
    if args.client.json {
        return print_json(
            &client.json::<AskReply>(client.request(Method::POST, "ask").json(&request)).await?,
        );
    }
    client.show_answer(request).await
}

fn read_photo(path: &Path) -> anyhow::Result<Binary> {
    let mut bytes = Vec::new();
    let read = File::open(path)
        .and_then(|file| file.take(MAX_PHOTO_BYTES as u64 + 1).read_to_end(&mut bytes));
    read.with_context(|| format!("cannot read {}", path.display()))?;
    Ok(Binary(bytes))
}

pub async fn search(args: SearchArgs) -> anyhow::Result<()> {
    let client = Client::new(&args.client)?;
    let request = SearchRequest {
        query: args.query.join(" "),
        k: Some(args.k),
        explain: args.explain.then_some(true),
        filters: args.filters.into(),
    };
    let reply: SearchReply =
        client.json(client.request(Method::POST, "search").json(&request)).await?;
    if args.client.json {
        return print_json(&reply);
    }
    for (number, hit) in (1..).zip(&reply.hits) {
        let path = hit.path.as_ref().map(|path| format!("\n   via {path}")).unwrap_or_default();
        print(format_args!(
            "{number}. {}  ({:.2}){path}\n   {}\n",
            client.place(&hit.source),
            hit.score,
            hit.source.text.replace('\n', "\n   ")
        ))?;
    }
    if reply.hits.is_empty() {
        eprintln!("no passage was found in the farm {}", args.client.farm);
    }
    warn_if_degraded(&reply.degraded);
    Ok(())
}

impl Client {
    /// Prints the quoted answer at once, and the LLM's below it as that arrives.
    pub async fn show_answer(&self, request: AskRequest) -> anyhow::Result<()> {
        let request =
            self.request(Method::POST, "ask").json(&AskRequest { stream: Some(true), ..request });
        let mut events = self.send(request).await?.bytes_stream().eventsource();
        let (mut is_wording, mut was_answered) = (false, false);
        while let Some(event) = events.try_next().await? {
            match event.event.as_str() {
                "quoted" => {
                    let reply: AskReply = serde_json::from_str(&event.data)?;
                    was_answered = reply.answered;
                    print(&reply.answer)?;
                    self.print_sources(&reply)?;
                }
                "delta" => {
                    let opening = if std::mem::replace(&mut is_wording, true) {
                        ""
                    } else {
                        "\nIn the model's words:\n"
                    };
                    print_part(format_args!(
                        "{opening}{}",
                        serde_json::from_str::<Delta>(&event.data)?.text
                    ))?;
                }
                "done" => {
                    let reply: AskReply = serde_json::from_str(&event.data)?;
                    if is_wording {
                        print(if reply.mode == Mode::Llm { "" } else { " … (broke off)" })?;
                    }
                    let is_settled = reply.answered && !was_answered;
                    if is_settled && reply.mode != Mode::Llm {
                        print(format_args!(
                            "\nThe model has read the closest page, and finds the answer there:\n{}",
                            reply.answer
                        ))?;
                    }
                    if reply.mode == Mode::Llm || is_settled {
                        self.print_sources(&reply)?;
                    }
                    warn_if_degraded(&reply.degraded);
                    return Ok(());
                }
                "error" => bail!(serde_json::from_str::<Problem>(&event.data)?.detail),
                _ => {}
            }
        }
        bail!("the connection closed before the answer was complete")
    }

    fn print_sources(&self, reply: &AskReply) -> anyhow::Result<()> {
        (1..).zip(&reply.sources).try_for_each(|(number, source)| {
            print(format_args!("  [{number}] {}", self.place(source)))
        })?;
        reply
            .closest
            .iter()
            .try_for_each(|source| print(format_args!("  closest: {}", self.place(source))))
    }

    pub(super) fn place(&self, source: &Source) -> String {
        let parts = [
            source.date.as_ref().map(|date| format!(" ({date})")),
            source.page.map(|page| format!(", page {page}")),
            source.headings.last().map(|heading| format!(", under \"{heading}\"")),
            source.url.as_ref().map(|url| format!(", {url}")),
            source
                .picture_url
                .as_ref()
                .map(|route| format!(" {}{route}", self.args.url.trim_end_matches('/'))),
        ];
        format!("{}{}", source.document, parts.into_iter().flatten().collect::<String>())
    }
}

fn warn_if_degraded(degraded: &[String]) {
    if !degraded.is_empty() {
        eprintln!("warning: answered without: {}", degraded.join(", "));
    }
}

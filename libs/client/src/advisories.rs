//! `smartfarm advisories`, `brief` and `report`.

use anyhow::Context;
use reqwest::{Method, RequestBuilder};
use smartfarm_schemas::advice::{AdvisoryList, AdvisoryState, ListedAdvisory};
use smartfarm_schemas::brief::{Brief, WeeklyReport};

use super::Client;
use crate::args::{AdvisoriesArgs, AnswerCommand, BriefArgs, ReportArgs};
use crate::terminal::{print, print_json};

pub async fn advisories(args: AdvisoriesArgs) -> anyhow::Result<()> {
    let client = Client::new(&args.client)?;
    let route = match args.answer {
        Some(AnswerCommand::Acknowledge { id }) => Some(format!("advisories/{id}/acknowledge")),
        Some(AnswerCommand::Snooze { id, minutes }) => {
            Some(format!("advisories/{id}/snooze?minutes={minutes}"))
        }
        None => None,
    };
    let list = match route {
        Some(route) => AdvisoryList {
            advisories: vec![client.json(client.request(Method::POST, &route)).await?],
        },
        None => client.advisories().await?,
    };
    if args.client.json { print_json(&list) } else { list.advisories.iter().try_for_each(show) }
}

fn show(ListedAdvisory { advisory: one, answer }: &ListedAdvisory) -> anyhow::Result<()> {
    let is_open = one.state == AdvisoryState::Open;
    print(format_args!(
        "{:8}{}  {}",
        if is_open { "open" } else { "cleared" },
        String::from(one.time),
        one.message
    ))?;
    if let Some(opening) = &one.opened_as {
        return print(format_args!("  from  {}  {opening}", String::from(one.since)));
    }
    one.action.iter().try_for_each(|action| print(format_args!("  do    {action}")))?;
    let answered = match (answer.acknowledged, answer.snoozed_until) {
        (Some(time), _) => format!(", acknowledged {}", String::from(time)),
        (_, Some(time)) => format!(", snoozed until {}", String::from(time)),
        _ => String::new(),
    };
    print(format_args!(
        "  id    {}, {}{answered}",
        one.id,
        format!("{:?}", one.severity()).to_lowercase()
    ))
}

pub async fn brief(args: BriefArgs) -> anyhow::Result<()> {
    let client = Client::new(&args.client)?;
    let brief = client.json(client.digest("brief", &args)).await?;
    if args.client.json { print_json(&brief) } else { client.show_brief(&brief) }
}

pub async fn report(ReportArgs { page, brief: args }: ReportArgs) -> anyhow::Result<()> {
    let client = Client::new(&args.client)?;
    if let Some(path) = page {
        let html = client.send(client.digest("report/page", &args)).await?.bytes().await?;
        return std::fs::write(&path, html)
            .with_context(|| format!("cannot write {}", path.display()));
    }
    let report: WeeklyReport = client.json(client.digest("report", &args)).await?;
    if args.client.json { print_json(&report) } else { client.show_brief(&report.brief) }
}

impl Client {
    pub async fn advisories(&self) -> anyhow::Result<AdvisoryList> {
        Ok(self.json(self.request(Method::GET, "advisories")).await?)
    }

    fn digest(&self, route: &str, args: &BriefArgs) -> RequestBuilder {
        self.request(Method::GET, route)
            .query(&[("language", args.language)])
            .query(&[("zone", &args.zone)])
    }

    fn show_brief(&self, brief: &Brief) -> anyhow::Result<()> {
        print(&brief.text)?;
        brief.degraded.iter().for_each(|part| eprintln!("warning: it was made without the {part}"));
        (1..)
            .zip(&brief.sources)
            .try_for_each(|(at, source)| print(format_args!("[{at}] {}", self.place(source))))
    }
}

//! `smartfarm journal` and `smartfarm products`.

use std::io::Write;
use std::path::Path;

use anyhow::Context;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use reqwest::{Method, RequestBuilder};
use smartfarm_journal::told_entry;
use smartfarm_language::Language;
use smartfarm_schemas::binary::Binary;
use smartfarm_schemas::journal::{
    Entry, EntryList, Intervals, NamedProduct, NewEntry, ProductList,
};
use smartfarm_schemas::labels::StatedIntervals;
use smartfarm_schemas::time::Time;
use smartfarm_schemas::zones::ZoneList;
use smartfarm_sensors::Words;

use super::Client;
use crate::args::{EntryArgs, JournalCommand, Nested, ProductsCommand, WhichEntries};
use crate::terminal::{print, print_json};

fn read(path: &Path) -> anyhow::Result<Vec<u8>> {
    std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

fn changed(entry: Entry, args: EntryArgs) -> anyhow::Result<NewEntry> {
    let entry = Entry {
        time: args.time.unwrap_or(entry.time),
        product: args.product.or(entry.product),
        dilution: args.dilution.or(entry.dilution),
        volume_l: args.litres.or(entry.volume_l),
        amount: args.amount.or(entry.amount),
        unit: args.unit.or(entry.unit),
        target: args.target.or(entry.target),
        operator: args.operator.or(entry.operator),
        note: args.note.or(entry.note),
        intervals: args.intervals.over(entry.intervals),
        ..entry
    };
    Ok(NewEntry { entry, photo: args.photo.as_deref().map(read).transpose()?.map(Binary) })
}

pub async fn journal(
    Nested { command, client: args }: Nested<JournalCommand>,
) -> anyhow::Result<()> {
    let client = Client::new(&args)?;
    let of = |route, which: WhichEntries| {
        client
            .request(Method::GET, route)
            .query(&[("zone", which.zone)])
            .query(&[("kind", which.kind)])
    };
    let one = async |request: RequestBuilder| {
        anyhow::Ok(EntryList { entries: vec![client.json(request).await?] })
    };
    let list: EntryList = match command {
        JournalCommand::List(which) => client.json(of("journal", which)).await?,
        JournalCommand::Add { zone, kind, details } => {
            one(client
                .request(Method::POST, "journal")
                .json(&changed(Entry::new(zone, kind, Time::now()), details)?))
            .await?
        }
        JournalCommand::Correct { id, zone, details } => {
            let route = format!("journal/{id}");
            let mut history: EntryList = client.json(client.request(Method::GET, &route)).await?;
            let entry = history.entries.pop().context("the entry has no history")?.entry;
            let entry = Entry { zone: zone.unwrap_or(entry.zone), ..entry };
            one(client.request(Method::PUT, &route).json(&changed(entry, details)?)).await?
        }
        JournalCommand::Delete { id } => {
            return Ok(client
                .send(client.request(Method::DELETE, &format!("journal/{id}")))
                .await
                .map(drop)?);
        }
        JournalCommand::Import { file } => {
            let new: EntryList = client
                .json(client.request(Method::POST, "journal-sheet").body(read(&file)?))
                .await?;
            eprintln!(
                "{} entries were added; any other rows were there already",
                new.entries.len()
            );
            new
        }
        JournalCommand::Export(which) => {
            return Ok(std::io::stdout()
                .write_all(&client.send(of("journal-sheet", which)).await?.bytes().await?)?);
        }
    };
    if args.json {
        return print_json(&list);
    }
    let zones: ZoneList = client.json(client.request(Method::GET, "zones")).await?;
    list.entries.iter().try_for_each(|own| {
        let zone = zones
            .zones
            .iter()
            .find(|zone| zone.id == own.entry.zone)
            .map(|own| own.zone.clone())
            .unwrap_or_default();
        print(format_args!(
            "{}  {}",
            own.id,
            told_entry(
                Words(Language::English),
                own.entry.zone.as_str(),
                &own.entry,
                &zone.time_zone()
            )
        ))
    })
}

fn shown(Intervals { harvest_interval_days: days, reentry_hours: hours }: Intervals) -> String {
    let [days, hours] = [(days, "days"), (hours, "hours")]
        .map(|(own, unit)| own.map_or("not known".into(), |own| format!("{own} {unit}")));
    format!("harvest: {days}, re-entry: {hours}")
}

pub async fn products(
    Nested { command, client: args }: Nested<ProductsCommand>,
) -> anyhow::Result<()> {
    let client = Client::new(&args)?;
    let named = |method, name: &str| {
        client.request(method, &format!("products/{}", utf8_percent_encode(name, NON_ALPHANUMERIC)))
    };
    let mut list: ProductList = client.json(client.request(Method::GET, "products")).await?;
    match command {
        ProductsCommand::List => {}
        ProductsCommand::Set { name, aliases, crop, mut intervals } => {
            let earlier = list.products.into_iter().find(|own| own.is_called(&name));
            let NamedProduct { name, mut product } =
                earlier.unwrap_or(NamedProduct { name, product: Default::default() });
            product
                .by_crop
                .extend(crop.and_then(|crop| Some((crop, intervals.harvest_interval.take()?))));
            product.intervals = intervals.over(product.intervals);
            product.aliases = if aliases.is_empty() { product.aliases } else { aliases };
            list.products = vec![client.json(named(Method::PUT, &name).json(&product)).await?];
        }
        ProductsCommand::Delete { name } => {
            return Ok(client.send(named(Method::DELETE, &name)).await.map(drop)?);
        }
        ProductsCommand::Label { document } => {
            let found: StatedIntervals = client
                .json(
                    client.request(Method::GET, &format!("labels/{}", document.percent_encoded())),
                )
                .await?;
            anyhow::ensure!(
                !found.stated.is_empty(),
                "no interval was found in {document}: read it, and use `products set`"
            );
            if args.json {
                return print_json(&found);
            }
            return found.stated.iter().try_for_each(|own| {
                print(format_args!(
                    "{}\n  \"{}\" {}",
                    shown(own.intervals),
                    own.source.text,
                    client.place(&own.source)
                ))
            });
        }
    }
    if args.json {
        return print_json(&list);
    }
    list.products.iter().try_for_each(|own| {
        let by_crop = String::from_iter(
            own.product.by_crop.iter().map(|(crop, days)| format!("; {crop}: {days} days")),
        );
        print(format_args!(
            "{}  {}{by_crop}",
            Vec::from_iter(own.names().cloned()).join(" / "),
            shown(own.product.intervals)
        ))
    })
}

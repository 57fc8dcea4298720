//! `smartfarm zones`.

use anyhow::Context;
use reqwest::Method;
use smartfarm_journal::told_hold;
use smartfarm_schemas::ids::ZoneId;
use smartfarm_schemas::zones::{HeldColumn, LatestReading, Mapping, Zone, ZoneList, ZoneStatus};
use smartfarm_sensors::Words;

use super::Client;
use crate::args::{Nested, ZoneArgs, ZonesCommand};
use crate::terminal::{confirm, print, print_json};

pub async fn zones(Nested { command, client: args }: Nested<ZonesCommand>) -> anyhow::Result<()> {
    let client = Client::new(&args)?;
    let mut list: ZoneList = client.json(client.request(Method::GET, "zones")).await?;
    match command {
        ZonesCommand::List => {}
        ZonesCommand::Set(changes) => {
            let (id, earlier) =
                (changes.zone.clone(), list.zones.into_iter().find(|zone| zone.id == changes.zone));
            list.zones = vec![
                client
                    .set_zone(
                        &id,
                        &changed(earlier.map(|status| status.zone).unwrap_or_default(), *changes)?,
                    )
                    .await?,
            ];
        }
        ZonesCommand::Delete { zone, yes } => {
            if !yes && list.zones.iter().any(|own| own.id == zone) {
                confirm(&format!(
                    "delete {zone} for good, with all its readings, rules and advisories"
                ))?;
            }
            client.send(client.request(Method::DELETE, &format!("zones/{zone}"))).await?;
            list.zones.retain(|other| other.id != zone);
        }
    }
    if args.json { print_json(&list) } else { list.zones.iter().try_for_each(show) }
}

impl Client {
    pub async fn set_zone(&self, id: &ZoneId, zone: &Zone) -> anyhow::Result<ZoneStatus> {
        Ok(self.json(self.request(Method::PUT, &format!("zones/{id}")).json(zone)).await?)
    }
}

fn changed(mut zone: Zone, args: ZoneArgs) -> anyhow::Result<Zone> {
    for column in &args.columns {
        let (header, meaning) = column
            .rsplit_once('=')
            .with_context(|| format!("write {column:?} as HEADER=METRIC or HEADER=METRIC:UNIT"))?;
        let (metric, unit) = meaning
            .split_once(':')
            .map_or((meaning, None), |(metric, unit)| (metric, Some(unit.to_owned())));
        zone.columns.insert(header.to_owned(), Mapping { metric: metric.to_owned(), unit });
    }
    zone.retired_devices.extend(args.retired);
    Ok(Zone {
        crop: args.crop.or(zone.crop),
        stage: args.stage.or(zone.stage),
        variety: args.variety.or(zone.variety),
        planted: args.planted.or(zone.planted),
        area_m2: args.area_m2.or(zone.area_m2),
        timezone: args.timezone.or(zone.timezone),
        latitude: args.latitude.or(zone.latitude),
        longitude: args.longitude.or(zone.longitude),
        names: if args.names.is_empty() { zone.names } else { args.names },
        language: args.language.or(zone.language),
        date_order: args.date_order.or(zone.date_order),
        silent_after_minutes: args.silent_after.or(zone.silent_after_minutes),
        keep_days: args.keep_days.or(zone.keep_days).filter(|days| *days > 0),
        ..zone
    })
}

fn show(
    ZoneStatus { id, zone, series, held, holds, warnings, .. }: &ZoneStatus,
) -> anyhow::Result<()> {
    let told: Vec<&str> = zone
        .names
        .iter()
        .chain(&zone.crop)
        .chain(&zone.variety)
        .chain(&zone.stage)
        .chain(&zone.planted)
        .chain(&zone.timezone)
        .map(String::as_str)
        .collect();
    print(format_args!("{id}  {}", told.join(", ")))?;
    for hold in holds {
        print(format_args!(
            "  {}",
            told_hold(Words::of_zone(zone), id.as_str(), hold, &zone.time_zone())
        ))?;
    }
    for LatestReading { probe, point } in series {
        let (unit, flag) = (
            probe.unit.as_deref().unwrap_or_default(),
            point.flag.map(|flag| format!("  {flag:?}").to_lowercase()).unwrap_or_default(),
        );
        print(format_args!(
            "  {:24} {} {unit}  {}  {} ({}){flag}",
            probe.metric,
            point.value,
            String::from(point.time),
            probe.device,
            probe.column
        ))?;
    }
    for HeldColumn { latest, looks_like } in held {
        let (probe, guess) = (&latest.probe, looks_like.as_str());
        print(format_args!(
            "  held back: {} of {}, which looks like {guess}",
            probe.column, probe.device
        ))?;
    }
    warnings.iter().for_each(|warning| eprintln!("warning: {id}: {warning}"));
    Ok(())
}

//! `smartfarm readings`.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use reqwest::Method;
use serde_json::{Value, json};
use smartfarm_formats::{is_packed, sheets_as_text};
use smartfarm_schemas::StageName;
use smartfarm_schemas::api::FarmStatus;
use smartfarm_schemas::ids::{DeviceId, ZoneId};
use smartfarm_schemas::limits::MAX_LOG_BYTES;
use smartfarm_schemas::readings::{DateOrder, Receipt, RejectedRow, RejectionPage};
use smartfarm_schemas::zones::{SeriesReply, Zone};
use smartfarm_sensors::readings::{Body, log_among};

use super::Client;
use crate::args::{Nested, ReadingsCommand};
use crate::terminal::{print, print_json, stop_signal};

pub async fn readings(
    Nested { command, client: args }: Nested<ReadingsCommand>,
) -> anyhow::Result<()> {
    let client = Client::new(&args)?;
    match command {
        ReadingsCommand::Inspect { file, date_order } => inspect(&file, date_order, args.json),
        ReadingsCommand::Import { file, zone, device, wait } => {
            let receipt = client.import(&file, &zone, device.as_ref()).await?;
            if wait {
                client.measured().await?;
            }
            match args.json {
                true => print_json(&receipt)?,
                false => print(format_args!(
                    "{} rows sent to {zone}, {} rejected",
                    receipt.rows, receipt.rejected
                ))?,
            }
            Ok(())
        }
        ReadingsCommand::Show { zone, metric, from, to } => {
            let route = format!(
                "readings/{zone}/{}",
                percent_encoding::utf8_percent_encode(&metric, percent_encoding::NON_ALPHANUMERIC)
            );
            let reply: SeriesReply = client
                .json(
                    client.request(Method::GET, &route).query(
                        &[("from", from), ("to", to)]
                            .into_iter()
                            .filter(|(_, time)| time.is_some())
                            .collect::<Vec<_>>(),
                    ),
                )
                .await?;
            if args.json { print_json(&reply) } else { print_fields(&json!(reply.figures)) }
        }
        ReadingsCommand::Rejected => {
            let page: RejectionPage =
                client.json(client.request(Method::GET, "rejected-readings?limit=1000")).await?;
            if args.json {
                return print_json(&page);
            }
            let mut rows = page.messages.iter().flat_map(|message| {
                message.receipt.rejected_rows.iter().map(move |row| (message, row))
            });
            rows.try_for_each(|(message, RejectedRow { line, cause, .. })| {
                print(format_args!(
                    "{}/{}, message {}, line {line}: {cause}",
                    message.zone, message.device, message.receipt.sequence
                ))
            })
        }
        ReadingsCommand::Simulate { zone, once } => {
            client.simulate_day(&zone).await?;
            eprintln!("sent a day of simulated readings to {zone}");
            if !once {
                stop_signal()?.run_until_cancelled(client.simulate_on(&zone)).await;
            }
            Ok(())
        }
    }
}

fn print_fields(object: &Value) -> anyhow::Result<()> {
    let mut fields = object.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null());
    fields.try_for_each(|(name, value)| {
        print(format_args!(
            "{name:8} {}",
            value.as_str().map_or_else(|| value.to_string(), str::to_owned)
        ))
    })
}

fn read_log(path: &Path) -> anyhow::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = File::open(path)
        .and_then(|file| file.take(MAX_LOG_BYTES as u64 + 1).read_to_end(&mut bytes));
    read.with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(
        bytes.len() <= MAX_LOG_BYTES,
        "{} is larger than {} MiB: split it",
        path.display(),
        MAX_LOG_BYTES >> 20
    );
    Ok(bytes)
}

fn tell(receipt: &Receipt) {
    receipt.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    receipt
        .rejected_rows
        .iter()
        .take(10)
        .for_each(|row| eprintln!("warning: line {}: {}", row.line, row.cause));
}

fn inspect(file: &Path, date_order: Option<DateOrder>, is_json: bool) -> anyhow::Result<()> {
    let mut bytes = read_log(file)?;
    if is_packed(&bytes) {
        bytes = sheets_as_text(bytes)
            .and_then(log_among)
            .with_context(|| file.display().to_string())?
            .into();
    }
    let table = match Body::of(&bytes).with_context(|| file.display().to_string())? {
        Body::Table(table) => table,
        Body::Json(_) => {
            bail!("{} is JSON, and only tables have columns to inspect", file.display())
        }
        Body::Rows(_) => bail!("{} has no header row that names its columns", file.display()),
    };
    let log = table.read(date_order).with_context(|| file.display().to_string())?;
    let mut report = log.describe(&Zone::default()).with_context(|| file.display().to_string())?;
    if is_json {
        return print_json(&report);
    }
    print(format_args!("{} rows, from {} to {}", report["rows"], report["first"], report["last"]))?;
    for column in report["columns"].as_array().into_iter().flatten() {
        let [metric, unit] = ["metric", "unit"].map(|field| column[field].as_str().unwrap_or("-"));
        print(format_args!(
            "{:>3} {} → {metric} ({unit}): {} values, {} to {}",
            column["index"].to_string(),
            column["header"],
            column["count"],
            column["min"],
            column["max"]
        ))?;
    }
    tell(&Receipt { warnings: serde_json::from_value(report["warnings"].take())?, ..log.receipt });
    Ok(())
}

impl Client {
    pub(super) async fn import(
        &self,
        file: &Path,
        zone: &ZoneId,
        device: Option<&DeviceId>,
    ) -> anyhow::Result<Receipt> {
        let device = device.map(|device| format!("&device={device}")).unwrap_or_default();
        let request = self.request(Method::POST, &format!("readings/{zone}?history=true{device}"));
        let receipt = self.json(request.body(read_log(file)?)).await?;
        tell(&receipt);
        Ok(receipt)
    }

    /// Returns once `measure` has had nothing left to do. Gateways that never pause could delay that.
    pub(super) async fn measured(&self) -> anyhow::Result<()> {
        loop {
            let status: FarmStatus = self.json(self.request(Method::GET, "status")).await?;
            if status
                .stages
                .iter()
                .all(|stage| stage.stage != StageName::Measure || stage.backlog == 0)
            {
                return Ok(());
            }
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
    }
}

//! The flags for readings, zones and rules.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use smartfarm_schemas::advice::Severity;
use smartfarm_schemas::ids::{DeviceId, RuleId, ZoneId};
use smartfarm_schemas::log::Period;
use smartfarm_schemas::readings::DateOrder;
use smartfarm_schemas::rules::Clause;
use smartfarm_schemas::time::Time;
use smartfarm_schemas::tongue::Tongue;

use super::{ClientArgs, wire_name};

#[derive(Args)]
pub struct Nested<C: Subcommand> {
    #[command(subcommand)]
    pub command: C,
    #[command(flatten)]
    pub client: ClientArgs,
}

fn date_order() -> impl clap::builder::TypedValueParser<Value = DateOrder> {
    wire_name(&["dmy", "mdy", "ymd"])
}

#[derive(Subcommand)]
pub enum ReadingsCommand {
    /// Show how a CSV log is read (needs no server)
    Inspect {
        file: PathBuf,
        /// For dates such as 04/08/21 [default: what fits the log best]
        #[arg(long, value_parser = date_order())]
        date_order: Option<DateOrder>,
    },
    /// Add a log's rows as history, which alerts no one
    Import {
        file: PathBuf,
        #[arg(long)]
        zone: ZoneId,
        /// The logger, whose values for the same times are replaced [default: import, or the next
        /// free name if that has other values]
        #[arg(long)]
        device: Option<DeviceId>,
        /// Return when the rows can be asked about
        #[arg(long)]
        wait: bool,
    },
    /// Show one metric's figures
    Show {
        zone: ZoneId,
        metric: String,
        /// [default: a day before --to]
        #[arg(long, value_name = "TIME", value_parser = |text: &str| Time::try_from(text.to_owned()))]
        from: Option<Time>,
        /// [default: now]
        #[arg(long, value_name = "TIME", value_parser = |text: &str| Time::try_from(text.to_owned()))]
        to: Option<Time>,
    },
    /// List the rows that could not be read
    Rejected,
    /// Send made-up readings from the device `simulated`, in which the air has turned damp
    Simulate {
        #[arg(long, default_value = "simulated")]
        zone: ZoneId,
        /// Send the last day and return, in place of going on each minute
        #[arg(long)]
        once: bool,
    },
}

#[derive(Subcommand)]
pub enum ZonesCommand {
    /// List the zones with their latest readings
    List,
    /// Make a zone, or change what is given of it
    Set(Box<ZoneArgs>),
    /// Delete a zone with its readings, rules and advisories
    Delete {
        zone: ZoneId,
        /// Do not ask first
        #[arg(long, short)]
        yes: bool,
    },
}

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub struct ZoneArgs {
    pub zone: ZoneId,
    #[arg(long)]
    pub crop: Option<String>,
    /// Such as seedling, flowering or harvest
    #[arg(long)]
    pub stage: Option<String>,
    #[arg(long)]
    pub variety: Option<String>,
    /// The day of planting, from which degree days count
    #[arg(long, value_name = "2026-03-01")]
    pub planted: Option<String>,
    /// To which rates are scaled
    #[arg(long, value_name = "SQUARE_METRES")]
    pub area_m2: Option<f64>,
    /// Such as Asia/Seoul [default: that of the server's machine]
    #[arg(long)]
    pub timezone: Option<String>,
    /// For sunrise and sunset [default: that of the time zone's main city]
    #[arg(long, value_name = "DEGREES", requires = "longitude")]
    pub latitude: Option<f64>,
    #[arg(long, value_name = "DEGREES", requires = "latitude")]
    pub longitude: Option<f64>,
    /// What people call it; may be repeated
    #[arg(long = "name", value_name = "NAME")]
    pub names: Vec<String>,
    /// Of its advisories
    #[arg(long, value_parser = wire_name::<Tongue>(&["en", "ko"]))]
    pub language: Option<Tongue>,
    /// For dates such as 04/08/21
    #[arg(long, value_parser = date_order())]
    pub date_order: Option<DateOrder>,
    /// Say what a column is, also in readings that are stored already; may be repeated
    #[arg(long = "column", value_name = "HEADER=METRIC[:UNIT]")]
    pub columns: Vec<String>,
    /// How long a device may be silent; 0 for ever [default: by its own rhythm]
    #[arg(long, value_name = "MINUTES")]
    pub silent_after: Option<u32>,
    /// Readings that are older give way to hourly roll-ups, for good; 0 keeps all [default: 0]
    #[arg(long, value_name = "DAYS")]
    pub keep_days: Option<u32>,
    /// A device whose silence is no news, and whose series take no room; may be repeated
    #[arg(long = "retire", value_name = "DEVICE")]
    pub retired: Vec<String>,
}

fn clause(text: &str) -> Result<Clause, String> {
    let form = "write it as METRIC=MIN..MAX, where either may be left out";
    let (metric, range) = text.rsplit_once('=').ok_or(form)?;
    let (min, max) = range.split_once("..").ok_or(form)?;
    let bound = |own: &str| (!own.is_empty()).then(|| own.parse().map_err(|_| form)).transpose();
    Ok(Clause { metric: metric.to_owned(), min: bound(min)?, max: bound(max)? })
}

#[derive(Subcommand)]
pub enum RulesCommand {
    /// List a zone's guards and rules, and those that the manuals propose, with how often each would have fired
    List { zone: ZoneId },
    /// Accept a proposed rule, change a rule, or write a new one
    Set(RuleArgs),
    /// Accept every rule that the manuals propose for the zone's crop
    Accept { zone: ZoneId },
    /// Count how often a rule, with any changes, would have fired on the stored readings
    Try(RuleArgs),
    /// Delete a rule and clear its advisory, or undo the changes to a guard
    Delete { zone: ZoneId, rule: RuleId },
}

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub struct RuleArgs {
    pub zone: ZoneId,
    /// As `rules list` shows it, or a new name
    pub rule: RuleId,
    #[arg(long)]
    pub metric: Option<String>,
    #[arg(long, value_name = "VALUE")]
    pub above: Option<f64>,
    #[arg(long, value_name = "VALUE")]
    pub below: Option<f64>,
    #[arg(long, value_parser = wire_name::<Period>(&["day", "night"]))]
    pub period: Option<Period>,
    /// What else must be so, as air_temperature=15..25 or co2=..400; may be repeated
    #[arg(long, value_name = "METRIC=MIN..MAX", value_parser = clause)]
    pub also: Vec<Clause>,
    /// Add the duration up over so many hours, in place of an unbroken one
    #[arg(long, value_name = "HOURS")]
    pub within: Option<u32>,
    /// [default: warning]
    #[arg(long, value_parser = super::alarms::severity())]
    pub severity: Option<Severity>,
    /// How long it must last [default: 30]
    #[arg(long, value_name = "MINUTES")]
    pub duration: Option<u32>,
    /// How far back inside the limit the value must come
    #[arg(long, value_name = "VALUE")]
    pub hysteresis: Option<f64>,
    /// How long it stays quiet after an all-clear [default: 60]
    #[arg(long, value_name = "MINUTES")]
    pub cool_down: Option<u32>,
    /// Said after the figures
    #[arg(long, value_name = "TEXT")]
    pub note: Option<String>,
    /// Turn it off, and keep its settings
    #[arg(long)]
    pub off: bool,
    /// Turn it on again
    #[arg(long, conflicts_with = "off")]
    pub on: bool,
}

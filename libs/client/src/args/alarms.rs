//! The flags for advisories, recipients, the brief and the report.

use std::path::PathBuf;

use clap::builder::TypedValueParser;
use clap::{Args, Subcommand};
use smartfarm_schemas::advice::Severity;
use smartfarm_schemas::alerts::USUAL_SNOOZE_MINUTES;
use smartfarm_schemas::ids::{RecipientId, ZoneId};
use smartfarm_schemas::recipients::{ChannelKind, QuietHours, TimeOfDay, Weekday};
use smartfarm_schemas::tongue::Tongue;

use super::{ClientArgs, wire_name};

pub(super) fn severity() -> impl TypedValueParser<Value = Severity> {
    wire_name(&["notice", "warning", "emergency"])
}

#[derive(Args)]
pub struct AdvisoriesArgs {
    /// With none, they are listed
    #[command(subcommand)]
    pub answer: Option<AnswerCommand>,
    #[command(flatten)]
    pub client: ClientArgs,
}

#[derive(Subcommand)]
pub enum AnswerCommand {
    /// End an advisory's repeats and escalation
    Acknowledge { id: String },
    /// Hold them for a while, and then remind
    Snooze {
        id: String,
        #[arg(long, default_value_t = USUAL_SNOOZE_MINUTES)]
        minutes: u32,
    },
}

#[derive(Args)]
pub struct BriefArgs {
    /// [default: that of the first zone]
    #[arg(long, value_parser = wire_name::<Tongue>(&["en", "ko"]))]
    pub language: Option<Tongue>,
    /// [default: all]
    #[arg(long)]
    pub zone: Option<ZoneId>,
    #[command(flatten)]
    pub client: ClientArgs,
}

#[derive(Args)]
pub struct ReportArgs {
    /// Write it with its charts, as a web page to print
    #[arg(long, value_name = "FILE")]
    pub page: Option<PathBuf>,
    #[command(flatten)]
    pub brief: BriefArgs,
}

#[derive(Args)]
pub struct AlertingArgs {
    /// Where phones reach this system, for the links in messages; "" for none
    #[arg(long, value_name = "URL")]
    pub public_url: Option<String>,
    /// Gets a request every four minutes while alarms can be raised; "" for none
    #[arg(long, value_name = "URL")]
    pub heartbeat_url: Option<String>,
    /// A server that speaks as Open-Meteo does; "" for its own
    #[arg(long, value_name = "URL")]
    pub forecast_url: Option<String>,
    #[command(flatten)]
    pub client: ClientArgs,
}

#[derive(Subcommand)]
pub enum RecipientsCommand {
    /// List the recipients, and whether their messages arrive
    List,
    /// Add a recipient, or change what is given of one
    Set(Box<RecipientArgs>),
    /// Send a test message, and fail if it is not delivered
    Test { id: RecipientId },
    /// Remove a recipient
    Delete { id: RecipientId },
}

fn quiet_hours(text: &str) -> Result<QuietHours, String> {
    let (from, to) = text.split_once('-').ok_or("write them as 22:00-06:00")?;
    let time = |own: &str| own.parse::<TimeOfDay>().map_err(|error| error.0);
    Ok(QuietHours { from: time(from)?, to: time(to)? })
}

#[derive(Args)]
pub struct RecipientArgs {
    pub id: RecipientId,
    #[arg(long, value_parser = wire_name::<ChannelKind>(&["ntfy", "telegram", "email", "webhook"]))]
    pub channel: Option<ChannelKind>,
    /// The ntfy topic, the webhook, or the mail server as smtps://HOST or smtp://HOST:PORT
    #[arg(long, value_name = "URL")]
    pub address: Option<String>,
    /// Read the channel's secret from standard input: ntfy's or the bot's token, the mail password, or the webhook's key
    #[arg(long)]
    pub secret_from_stdin: bool,
    /// Telegram's chat
    #[arg(long, value_name = "ID", allow_hyphen_values = true)]
    pub chat_id: Option<String>,
    /// Their e-mail address
    #[arg(long, value_name = "ADDRESS")]
    pub to: Option<String>,
    /// The sender's e-mail address [default: theirs]
    #[arg(long, value_name = "ADDRESS")]
    pub from: Option<String>,
    /// At the mail server
    #[arg(long, value_name = "NAME")]
    pub username: Option<String>,
    /// [default: that of each advisory's zone]
    #[arg(long, value_parser = wire_name::<Tongue>(&["en", "ko"]))]
    pub language: Option<Tongue>,
    /// May be repeated [default: every zone]
    #[arg(long = "zone", value_name = "ZONE")]
    pub zones: Vec<ZoneId>,
    /// [default: warning]
    #[arg(long, value_parser = severity())]
    pub least_severity: Option<Severity>,
    /// Only an emergency is sent in them
    #[arg(long, value_name = "22:00-06:00", value_parser = quiet_hours)]
    pub quiet_hours: Option<QuietHours>,
    /// Of their quiet hours and brief [default: that of the first zone]
    #[arg(long)]
    pub timezone: Option<String>,
    /// How often an emergency is repeated until it is answered; 0 for never [default: 15]
    #[arg(long, value_name = "MINUTES")]
    pub repeat: Option<u32>,
    /// Who is told as well if nobody answers
    #[arg(long, value_name = "RECIPIENT")]
    pub escalate_to: Option<RecipientId>,
    /// [default: 15]
    #[arg(long, value_name = "MINUTES")]
    pub escalate_after: Option<u32>,
    /// They get only what is escalated to them
    #[arg(long)]
    pub escalations_only: bool,
    /// Send the morning brief at this time
    #[arg(long, value_name = "07:00")]
    pub brief_at: Option<TimeOfDay>,
    /// Send the weekly report on this day
    #[arg(long, value_parser = wire_name::<Weekday>(&["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]))]
    pub report_on: Option<Weekday>,
    /// Start from the defaults, and keep only the channel
    #[arg(long)]
    pub reset: bool,
}

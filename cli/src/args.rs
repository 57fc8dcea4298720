//! The command line. Every flag with an environment name can also stand in `smartfarm.toml`.

use clap::{Parser, Subcommand};
use smartfarm_client::args::*;
use smartfarm_eval::commands::args::{BenchArgs, EvalCommand};
use smartfarm_host::args::*;

const EXAMPLES: &str = "\
Examples:
  smartfarm up                                 run everything; then, in another terminal:
  smartfarm ingest --wait manuals/
  smartfarm ask \"토마토 야간 온도는 몇 도가 좋나요?\"

Settings come from flags, then the environment, then ./smartfarm.toml.";

/// Answers greenhouse growers' questions, in Korean and English, from their own manuals, with sources
#[derive(Parser)]
#[command(name = "smartfarm", version, after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Fetch the servers and models into the cache folder (`up` does this when it needs to)
    Setup(SetupArgs),
    /// Run the whole system in the foreground
    Up(Box<UpArgs>),
    /// Run some stages against a NATS server
    Worker(Box<WorkerArgs>),
    /// Add or replace documents: PDF, HWP, Office, HTML, text, pictures, or a JSON Lines corpus
    Ingest(IngestArgs),
    /// Keep a farm in step with a folder
    Watch(WatchArgs),
    /// Answer a question, with sources
    Ask(AskArgs),
    /// List the passages that match best
    Search(SearchArgs),
    /// Count the farm's documents and the work that waits
    Status(ClientArgs),
    /// List the farm's documents, with their warnings and errors
    Documents(ClientArgs),
    /// Delete documents for good, with all that was made from them
    Delete(DeleteArgs),
    /// Bring back a document that was replaced, or that `watch` or the web app deleted
    Trash(Nested<TrashCommand>),
    /// Show or change the farm's emergency number
    Settings(FarmSettingsArgs),
    /// Inspect, import, show or simulate sensor readings
    Readings(Nested<ReadingsCommand>),
    /// Say what grows where
    Zones(Nested<ZonesCommand>),
    /// Accept, write and try the rules that raise advisories
    Rules(Nested<RulesCommand>),
    /// List the advisories, open ones first, or answer one
    Advisories(AdvisoriesArgs),
    /// Say who is told of advisories: by ntfy, Telegram, e-mail or a webhook
    Recipients(Nested<RecipientsCommand>),
    /// Show or change the address in messages' links, the heartbeat and the forecasts' server
    Alerting(AlertingArgs),
    /// Tell what mattered in the last 24 hours
    Brief(BriefArgs),
    /// Tell what mattered in the last week, beside the week before
    Report(ReportArgs),
    /// Enter, correct, list, import and export the farm's work
    Journal(Nested<JournalCommand>),
    /// Keep the list of products, from which sprays take their harvest and re-entry intervals
    Products(Nested<ProductsCommand>),
    /// Teach the farm names, and merge or split the things that they name
    Glossary(GlossaryArgs),
    /// Fit the farm's fusion weights to its labelled questions, and adopt them if they win
    Tune(TuneArgs),
    /// Make, list and revoke tokens
    Token(Nested<TokenCommand>),
    /// Check the servers, models, disk and memory, and compare the stores with the log
    Doctor(ClientArgs),
    /// Rebuild the views from the log, or run again from a stage
    Replay(ReplayArgs),
    /// List, read, retry and discard the messages that failed for good
    DeadLetters(DeadLetterArgs),
    /// Write a farm's knowledge to a file, for a box that is offline
    Export(ExportArgs),
    /// Take an export in, calling no model
    Import(ImportArgs),
    /// Write all that a system holds to a file, whether it runs or not
    Backup(BackupArgs),
    /// Fill an empty data folder or NATS server from a backup
    Restore(BackupArgs),
    /// Show how a file is read (needs no server)
    Partition(PartitionArgs),
    /// Show a file's entities, relations and conditions (needs no server)
    Extract(ExtractArgs),
    /// Measure how well passages are found and questions answered, on a system of its own
    #[command(subcommand)]
    Eval(EvalCommand),
    /// Measure ingest and search on a system of its own, in a temporary folder
    Bench(BenchArgs),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    #[command(hide = true)]
    ParseChild {
        #[arg(long)]
        text_only: bool,
        name: String,
    },
}

impl Command {
    /// Where it sends its traces.
    pub fn collector(&self) -> Option<&str> {
        match self {
            Self::Up(args) => given(&args.services.otlp_endpoint),
            Self::Worker(args) => given(&args.services.otlp_endpoint),
            _ => None,
        }
    }
}

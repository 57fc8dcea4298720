//! The flags of the commands that talk to a running system.

use smartfarm_schemas::log::Predicate;
use std::path::PathBuf;

use clap::{Args, Subcommand};
use smartfarm_schemas::access::Role;
use smartfarm_schemas::api::{Channel, Filters, Kind, Mode};
use smartfarm_schemas::ids::{ClientId, DocumentName, FarmId, TokenId, ZoneId};
use smartfarm_schemas::steps::Step;

use super::wire_name;

#[derive(Args, Clone)]
pub struct ClientArgs {
    /// The running system
    #[arg(global = true, long, env = "SMARTFARM_URL", default_value = "http://127.0.0.1:8420")]
    pub url: String,
    /// The farm to work on
    #[arg(global = true, long, env = "SMARTFARM_FARM", default_value = "default")]
    pub farm: FarmId,
    /// From `smartfarm token create`
    #[arg(global = true, long, env = "SMARTFARM_TOKEN", hide_env_values = true)]
    pub token: Option<String>,
    /// Print JSON
    #[arg(global = true, long)]
    pub json: bool,
}

#[derive(Args)]
pub struct IngestArgs {
    /// A file is named by its base name or its path below the folder; a .jsonl row by its _id
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Return when each document is searchable or has failed
    #[arg(long)]
    pub wait: bool,
    /// Also replace a document of the same name that came from another folder
    #[arg(long)]
    pub replace: bool,
    #[command(flatten)]
    pub client: ClientArgs,
}

#[derive(Args)]
pub struct WatchArgs {
    /// Its files are named by their path below it
    #[arg(value_name = "DIR")]
    pub folder: PathBuf,
    /// How often to look, and how long a file must stay unchanged before it is sent
    #[arg(long, value_name = "SECONDS", default_value_t = 2, value_parser = clap::value_parser!(u64).range(1..))]
    pub interval: u64,
    #[command(flatten)]
    pub client: ClientArgs,
}

#[derive(Args)]
pub struct FilterArgs {
    /// Only this document; may be repeated
    #[arg(long = "document", value_name = "NAME")]
    documents: Vec<DocumentName>,
    /// Only passages of these kinds
    #[arg(long = "kind", value_name = "KIND", value_delimiter = ',', value_parser = wire_name::<Kind>(&["text", "table", "image", "formula"]))]
    kinds: Vec<Kind>,
    /// Only these channels
    #[arg(long = "channel", value_name = "CHANNEL", value_delimiter = ',', value_parser = wire_name::<Channel>(&["dense", "sparse", "graph"]))]
    channels: Vec<Channel>,
    /// Take these steps too
    #[arg(long, value_name = "STEP", value_delimiter = ',', value_parser = wire_name::<Step>(&Step::NAMES))]
    with: Vec<Step>,
    /// Leave these steps out
    #[arg(long, value_name = "STEP", value_delimiter = ',', value_parser = wire_name::<Step>(&Step::NAMES))]
    without: Vec<Step>,
    /// Fuse the channels by reciprocal rank
    #[arg(long)]
    rrf: bool,
}

impl From<FilterArgs> for Filters {
    fn from(args: FilterArgs) -> Self {
        let with = args.with.into_iter().map(|step| (step, true));
        Self {
            channels: Some(args.channels),
            documents: Some(args.documents),
            kinds: Some(args.kinds),
            rrf: args.rrf.then(Default::default),
            steps: Some(with.chain(args.without.into_iter().map(|step| (step, false))).collect()),
        }
    }
}

#[derive(Args)]
pub struct AskArgs {
    /// In Korean or English
    #[arg(required_unless_present = "photo")]
    pub question: Vec<String>,
    /// Show the farm's pictures that look like this one (JPEG, PNG or WebP)
    #[arg(long, value_name = "FILE")]
    pub photo: Option<PathBuf>,
    /// Where you are, for questions about readings
    #[arg(long)]
    pub zone: Option<ZoneId>,
    /// Questions that give the same name are read as follow-ups
    #[arg(long, value_name = "NAME")]
    pub conversation: Option<String>,
    /// `quoted` uses the sources' own sentences; `auto` uses the LLM if there is one
    #[arg(long, default_value = "auto", value_parser = wire_name::<Mode>(&["auto", "quoted", "llm"]))]
    pub mode: Mode,
    /// When to settle for the quoted answer
    #[arg(long, value_name = "SECONDS", default_value_t = 60, value_parser = clap::value_parser!(u64).range(1..=300))]
    pub timeout: u64,
    #[command(flatten)]
    pub filters: FilterArgs,
    #[command(flatten)]
    pub client: ClientArgs,
}

#[derive(Args)]
pub struct SearchArgs {
    /// In Korean or English
    #[arg(required = true)]
    pub query: Vec<String>,
    /// How many passages
    #[arg(short, long, default_value_t = 10)]
    pub k: usize,
    /// With --json, add what each score is made of
    #[arg(long)]
    pub explain: bool,
    #[command(flatten)]
    pub filters: FilterArgs,
    #[command(flatten)]
    pub client: ClientArgs,
}

#[derive(Args)]
pub struct DeleteArgs {
    /// As `smartfarm documents` lists them
    #[arg(required = true, value_name = "NAME")]
    pub names: Vec<DocumentName>,
    #[command(flatten)]
    pub client: ClientArgs,
}

#[derive(Subcommand)]
pub enum TrashCommand {
    /// List the versions that can be brought back, the newest first
    List,
    /// Bring one back; what then has its name goes to the trash
    Restore {
        /// As `trash list` shows it, or a document's name for its newest version
        id: String,
    },
    /// Delete one for good
    Delete { id: String },
}

#[derive(Args)]
pub struct FarmSettingsArgs {
    /// Whom first aid says to call; "" for the usual number
    #[arg(long, value_name = "NUMBER")]
    pub emergency_number: Option<String>,
    #[command(flatten)]
    pub client: ClientArgs,
}

#[derive(Args)]
pub struct GlossaryArgs {
    /// With none, the farm's edits are listed
    #[command(subcommand)]
    pub edit: Option<EditCommand>,
    #[command(flatten)]
    pub client: ClientArgs,
}

#[derive(Subcommand)]
pub enum EditCommand {
    /// Add the names of one thing; if one of them is known, the others join it
    Add {
        #[arg(value_name = "TYPE", value_parser = ["crop", "disease", "pest", "natural-enemy", "environment", "nutrient", "stage", "practice", "concept"])]
        kind: String,
        #[arg(required = true, value_name = "NAME")]
        names: Vec<String>,
    },
    /// Make every name of one thing mean another
    Merge { name: String, into: String },
    /// Make one name a thing of its own
    Split { name: String },
    /// Remove a wrong edge from the graph, by the ids of its ends
    Unlink {
        subject: String,
        #[arg(value_parser = Predicate::ALL.map(Predicate::as_str))]
        predicate: String,
        object: String,
    },
    /// Take back an edit, by its number in the list [default: the last]
    Undo { number: Option<usize> },
}

#[derive(Args)]
pub struct TuneArgs {
    /// JSON Lines: {"question": "…", "answers": [{"document": "…", "page": 3, "words": ["…"]}]}
    #[arg(value_name = "FILE", required_unless_present_any = ["reset", "feedback"])]
    pub questions: Option<PathBuf>,
    /// Use the answers that got a thumbs up, beside any in FILE
    #[arg(long, conflicts_with = "reset")]
    pub feedback: bool,
    /// Go back to the usual weights
    #[arg(long, conflicts_with = "questions")]
    pub reset: bool,
    #[command(flatten)]
    pub client: ClientArgs,
}

#[derive(Subcommand)]
pub enum TokenCommand {
    /// Print a new token for the farm. From the first one on, every caller needs one
    Create {
        /// `sensor` only sends readings; `write` includes `read` and `sensor`
        #[arg(long, value_parser = wire_name::<Role>(&Role::NAMES))]
        role: Role,
        /// Its holder's client id on NATS and device on MQTT [default: the token's id]
        #[arg(long)]
        name: Option<ClientId>,
    },
    /// List the farm's tokens
    List,
    /// End a token, on every door at once
    Revoke {
        id: TokenId,
        /// Even if it is the farm's last admin token, and the one that you use
        #[arg(long)]
        force: bool,
    },
}

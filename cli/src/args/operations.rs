//! The flags of an operator's commands.

use std::net::SocketAddr;
use std::path::PathBuf;

use clap::{Args, Subcommand};
use smartfarm_schemas::ids::{DocumentName, FarmId};
use smartfarm_schemas::replay::{Start, View};

use super::system::address;
use super::{CacheArgs, ClientArgs, wire_name};

#[derive(Args)]
pub struct ReplayArgs {
    /// Only this view [default: all]
    #[arg(long, value_parser = wire_name::<View>(&["vectors", "graph", "series"]))]
    pub view: Option<View>,
    /// Run this stage again, and those after it. Only `index` calls no model
    #[arg(long, value_name = "STAGE", default_value = "index", value_parser = wire_name::<Start>(&["partition", "embed", "extract", "enrich", "index"]))]
    pub from: Start,
    /// Only this document
    #[arg(long, value_name = "NAME")]
    pub document: Option<DocumentName>,
    /// Return when it is done
    #[arg(long)]
    pub wait: bool,
    #[command(flatten)]
    pub client: ClientArgs,
}

#[derive(Args)]
pub struct DeadLetterArgs {
    /// With none, they are listed
    #[command(subcommand)]
    pub command: Option<DeadLetterCommand>,
    #[command(flatten)]
    pub client: ClientArgs,
}

#[derive(Subcommand)]
pub enum DeadLetterCommand {
    /// Print a message as its stage got it
    Show { sequence: u64 },
    /// Give messages to their stage again
    Retry {
        #[arg(required = true, value_name = "SEQUENCE")]
        sequences: Vec<u64>,
    },
    /// Forget messages
    Discard {
        #[arg(required = true, value_name = "SEQUENCE")]
        sequences: Vec<u64>,
    },
}

#[derive(Args)]
pub struct ExportArgs {
    /// The file to write
    pub file: PathBuf,
    /// Only what changed since this earlier export
    #[arg(long, value_name = "FILE")]
    pub since: Option<PathBuf>,
    #[command(flatten)]
    pub client: ClientArgs,
}

#[derive(Args)]
pub struct ImportArgs {
    /// From `smartfarm export`
    pub file: PathBuf,
    /// Even if a later export was imported, or the one before this was not
    #[arg(long)]
    pub force: bool,
    /// Return when its documents are searchable
    #[arg(long)]
    pub wait: bool,
    #[command(flatten)]
    pub client: ClientArgs,
}

#[derive(Args)]
pub struct BackupArgs {
    /// The backup
    pub file: PathBuf,
    /// The data folder of `smartfarm up` [default: ~/.local/share/smartfarm]
    #[arg(long, env = "SMARTFARM_DATA_DIR", value_name = "DIR")]
    pub data_dir: Option<PathBuf>,
    /// A NATS server, in place of the data folder's own
    #[arg(long, env = "NATS_URL", hide_env_values = true, value_name = "URL")]
    pub nats_url: Option<String>,
    #[command(flatten)]
    pub cache: CacheArgs,
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Server and edge")]
pub struct LinkArgs {
    /// Keep a feed of these farms for edge boxes to follow
    #[arg(long = "feed", env = "SMARTFARM_FEEDS", value_name = "FARM", value_delimiter = ',')]
    pub feeds: Vec<FarmId>,
    /// Where edge boxes link to, with a token that reads a farm of --feed
    #[arg(long, env = "SMARTFARM_LEAF_LISTEN", value_name = "ADDR", value_parser = address, requires = "feeds")]
    pub leaf_listen: Option<SocketAddr>,
    /// Follow the server that has this --leaf-listen: HOST:PORT, or tls://HOST:PORT
    #[arg(long, env = "SMARTFARM_FOLLOW", value_name = "ADDR")]
    pub follow: Option<String>,
    /// That server's token
    #[arg(long, env = "SMARTFARM_FOLLOW_TOKEN", hide_env_values = true, value_name = "TOKEN")]
    pub follow_token: Option<String>,
    /// The farm to follow, which has the same name here [default: default]
    #[arg(long, env = "SMARTFARM_FOLLOW_FARM", value_name = "FARM")]
    pub follow_farm: Option<FarmId>,
    /// The authority that signed the server's certificate, as PEM [default: the system's]
    #[arg(long, env = "SMARTFARM_FOLLOW_CA_FILE", value_name = "FILE")]
    pub follow_ca_file: Option<PathBuf>,
}

//! The flags for the journal and the list of products.

use std::path::PathBuf;

use clap::builder::TypedValueParser;
use clap::{Args, Subcommand};
use smartfarm_schemas::ids::{DocumentName, EntryId, ZoneId};
use smartfarm_schemas::journal::{Intervals, Work};
use smartfarm_schemas::time::Time;

use super::wire_name;

fn work() -> impl TypedValueParser<Value = Work> {
    wire_name(&["spray", "feed", "scouting", "harvest", "planting"])
}

#[derive(Subcommand)]
pub enum JournalCommand {
    /// List the entries, the newest first
    List(WhichEntries),
    /// Enter a job
    Add {
        zone: ZoneId,
        #[arg(value_parser = work())]
        kind: Work,
        #[command(flatten)]
        details: EntryArgs,
    },
    /// Change what is given of an entry. Its earlier state is kept
    Correct {
        id: EntryId,
        #[arg(long)]
        zone: Option<ZoneId>,
        #[command(flatten)]
        details: EntryArgs,
    },
    /// Strike an entry out, so that it no longer counts
    Delete { id: EntryId },
    /// Enter the rows of a CSV file
    Import { file: PathBuf },
    /// Print the entries as CSV; with --kind spray, the spray record
    Export(WhichEntries),
}

#[derive(Args)]
pub struct WhichEntries {
    #[arg(long)]
    pub zone: Option<ZoneId>,
    #[arg(long, value_parser = work())]
    pub kind: Option<Work>,
}

#[derive(Args)]
pub struct EntryArgs {
    /// When the work ended [default: now]
    #[arg(long, value_parser = |text: &str| Time::try_from(text.to_owned()))]
    pub time: Option<Time>,
    #[arg(long)]
    pub product: Option<String>,
    /// 1000 for one part in a thousand
    #[arg(long, value_name = "PARTS")]
    pub dilution: Option<f64>,
    /// Of the mixture
    #[arg(long)]
    pub litres: Option<f64>,
    /// Of the product or the harvest
    #[arg(long)]
    pub amount: Option<f64>,
    /// Of --amount
    #[arg(long)]
    pub unit: Option<String>,
    /// The pest or disease
    #[arg(long)]
    pub target: Option<String>,
    #[arg(long)]
    pub operator: Option<String>,
    #[arg(long)]
    pub note: Option<String>,
    #[arg(long, value_name = "FILE")]
    pub photo: Option<PathBuf>,
    #[command(flatten)]
    pub intervals: IntervalArgs,
}

#[derive(Args)]
pub struct IntervalArgs {
    /// As the label has it; 0 if it has none
    #[arg(long, value_name = "DAYS")]
    pub harvest_interval: Option<f64>,
    /// As the label has it; 0 if it has none
    #[arg(long, value_name = "HOURS")]
    pub reentry: Option<f64>,
}

impl IntervalArgs {
    pub fn over(&self, earlier: Intervals) -> Intervals {
        Intervals {
            harvest_interval_days: self.harvest_interval.or(earlier.harvest_interval_days),
            reentry_hours: self.reentry.or(earlier.reentry_hours),
        }
    }
}

#[derive(Subcommand)]
pub enum ProductsCommand {
    /// List the products with their intervals
    List,
    /// Add a product, or change what is given of it
    Set {
        name: String,
        /// What else people call it; may be repeated
        #[arg(long = "alias", value_name = "NAME")]
        aliases: Vec<String>,
        /// The harvest interval is for this crop alone
        #[arg(long, requires = "harvest_interval")]
        crop: Option<String>,
        #[command(flatten)]
        intervals: IntervalArgs,
    },
    /// Remove a product. Its sprays' intervals are then not known
    Delete { name: String },
    /// Show the intervals that an uploaded label seems to state, to check and then set
    Label { document: DocumentName },
}

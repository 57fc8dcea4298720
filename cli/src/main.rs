//! The `smartfarm` binary: its arguments, and one call for each command.

mod args;
mod bundled;
mod settings;

use std::process::ExitCode;

use args::{Cli, Command};
use clap::CommandFactory;
use smartfarm_client::{self as client, terminal};
use smartfarm_eval::commands::{bench, evaluate};
use smartfarm_host::{backup, heap, inspect, process, setup, up, worker};

fn main() -> ExitCode {
    heap::keep_one_a_core();
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if terminal::is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> anyhow::Result<()> {
    bundled::LANGUAGE.install();
    match settings::parse_command_line()?.command {
        Command::ParseChild { text_only, name } => process::run_parser_child(&name, text_only),
        command => {
            process::run(command.collector().map(str::to_owned).as_deref(), dispatch(command))
        }
    }
}

async fn dispatch(command: Command) -> anyhow::Result<()> {
    match command {
        Command::Setup(args) => setup::run(args).await,
        Command::Up(args) => up::run(*args, bundled::web_app()?).await,
        Command::Worker(args) => worker::run(*args, bundled::web_app()?).await,
        Command::Ingest(args) => client::ingest(args).await,
        Command::Watch(args) => client::watch(args).await,
        Command::Ask(args) => client::ask(args).await,
        Command::Search(args) => client::search(args).await,
        Command::Status(args) => client::status(args).await,
        Command::Documents(args) => client::documents(args).await,
        Command::Delete(args) => client::delete(args).await,
        Command::Trash(args) => client::trash(args).await,
        Command::Settings(args) => client::settings(args).await,
        Command::Partition(args) => inspect::partition(args).await,
        Command::Readings(args) => client::readings(args).await,
        Command::Zones(args) => client::zones(args).await,
        Command::Rules(args) => client::rules(args).await,
        Command::Advisories(args) => client::advisories(args).await,
        Command::Recipients(args) => client::recipients(args).await,
        Command::Alerting(args) => client::alerting(args).await,
        Command::Brief(args) => client::brief(args).await,
        Command::Report(args) => client::report(args).await,
        Command::Journal(args) => client::journal(args).await,
        Command::Products(args) => client::products(args).await,
        Command::Glossary(args) => client::glossary(args).await,
        Command::Token(args) => client::token(args).await,
        Command::Tune(args) => client::tune(args).await,
        Command::Doctor(args) => client::doctor(args).await,
        Command::Replay(args) => client::replay(args).await,
        Command::DeadLetters(args) => client::dead_letters(args).await,
        Command::Export(args) => client::export(args).await,
        Command::Import(args) => client::import(args).await,
        Command::Backup(args) => backup::back_up(args).await,
        Command::Restore(args) => backup::restore(args).await,
        Command::Extract(args) => inspect::extract(args).await,
        Command::Eval(command) => evaluate::run(command).await,
        Command::Bench(args) => bench::run(args).await,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "smartfarm", &mut script);
            terminal::print(String::from_utf8_lossy(&script))
        }
        Command::ParseChild { .. } => unreachable!("it is run before the runtime starts"),
    }
}

//! The `canju` command: one module for each subcommand.

mod annotate;
mod args;
mod batch;
mod bearoff;
mod common;
mod completions;
#[cfg(feature = "serve")]
mod double_click;
mod engine;
mod export;
mod find;
mod generate;
mod inputs;
mod judge;
mod language;
mod output;
mod pack;
mod plan;
mod probe;
mod prober;
mod results;
mod selection;
#[cfg(feature = "serve")]
mod serve;
mod side_job;
mod snakemake;
mod stats;
mod summary;
mod target;
mod verify;
mod wildcards;
mod worksheet;

use std::ffi::OsString;
use std::process::ExitCode;

use canju_text::notation::Notation;
use clap::{CommandFactory, Parser, Subcommand};
use common::{Common, Status, describe};

pub use bearoff::{
    Question as BearoffQuestion, Solving, parse as bearoff_setup, probe_json as bearoff_json,
};
pub use common::usual_dirs;

/// Exact endgame databases: xiangqi tablebases and backgammon bearoff databases.
#[derive(Parser)]
#[command(name = "canju", version)]
struct Cli {
    #[command(flatten)]
    common: Common,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Solve xiangqi endgames, and all that they can become
    Generate(generate::Args),
    /// List the tables that a job needs, in order, with their memory and disk
    Plan(plan::Args),
    /// Prove tables from the rules, and check their files
    Verify(verify::Args),
    /// Look up a xiangqi position: its result, every move ranked, and the winning line
    Probe(probe::Args),
    /// Mark the mistakes, only moves and duals of games and studies
    Annotate(annotate::Args),
    /// Search a table for exercises, zugzwangs or fortresses
    Find(find::Args),
    /// Show a table's counts, longest wins, distances and fingerprint
    Stats(stats::Args),
    /// Write a table's results in a form that depends on no index
    Export(export::Args),
    /// List tables' counts, longest wins, sizes and checksums as tab-separated values
    Results(results::Args),
    /// Put tables and all that they need in one file, for a device
    Pack(pack::Args),
    /// Give the verdict on a repetition: who fouled, and how
    Judge(judge::Args),
    /// Serve a board page, a JSON route and chessdb's API over HTTP
    #[cfg(feature = "serve")]
    Serve(serve::Args),
    /// Play from the tables in any GUI, as a UCI or UCCI engine
    Engine(engine::Args),
    /// Print the script that completes canju's commands in a shell
    Completions(completions::Args),
    /// Backgammon bearoff databases
    #[command(subcommand)]
    Bearoff(bearoff::Command),
}

impl Command {
    /// How it is to write moves, if it writes any.
    fn notation(&self) -> Option<Notation> {
        match self {
            Self::Probe(args) => Some(args.question.notation.get()),
            Self::Annotate(args) => Some(args.notation.get()),
            Self::Find(args) => Some(args.notation.get()),
            Self::Judge(args) => Some(args.notation.get()),
            _ => None,
        }
    }
}

fn run(cli: Cli) -> Status {
    let common = &cli.common;
    language::choose(cli.command.notation());
    match cli.command {
        Command::Generate(args) => generate::run(common, &args),
        Command::Plan(args) => plan::run(common, &args),
        Command::Verify(args) => verify::run(common, &args),
        Command::Probe(args) => probe::run(common, args),
        Command::Annotate(args) => annotate::run(common, &args),
        Command::Find(args) => find::run(common, &args),
        Command::Stats(args) => stats::run(common, args),
        Command::Export(args) => export::run(common, args),
        Command::Results(args) => results::run(common, args),
        Command::Pack(args) => pack::run(common, &args),
        Command::Judge(args) => judge::run(common, args),
        #[cfg(feature = "serve")]
        Command::Serve(args) => serve::run(common, args),
        Command::Engine(args) => engine::run(common, args),
        Command::Completions(args) => completions::run(Cli::command(), args),
        Command::Bearoff(command) => command.run(common),
    }
}

/// Runs the command line of this process.
pub fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().collect();
    #[cfg(feature = "serve")]
    if let [program] = &arguments[..]
        && !engine::is_engine(program)
        && double_click::has_started_this()
    {
        return main_with([&arguments[..], &double_click::arguments()].concat());
    }
    main_with(arguments)
}

/// Runs a command line, whose first word is the program.
pub fn main_with(mut arguments: Vec<OsString>) -> ExitCode {
    if arguments.first().is_some_and(|program| engine::is_engine(program)) {
        arguments.insert(1, "engine".into());
    }
    if cfg!(windows) {
        arguments = wildcards::expand(arguments);
    }
    match run(Cli::parse_from(arguments)) {
        Ok(status) => status,
        Err(failure) if output::reader_has_gone(&failure) => ExitCode::SUCCESS,
        Err(failure) => {
            output::complain(describe(&failure));
            ExitCode::FAILURE
        }
    }
}

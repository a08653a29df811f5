//! What every subcommand takes and returns.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;

use super::args::RulesArg;
use crate::{Error, Tablebase};

/// Why a subcommand cannot go on.
pub type Failure = Box<dyn std::error::Error + Send + Sync>;

/// What a subcommand returns: its exit status, or the error to print before exiting with 1.
pub type Status = Result<ExitCode, Failure>;

/// The options that every subcommand takes.
#[derive(Args)]
pub struct Common {
    /// The tables' folder, or a pack [default: canju in the platform's data folder]
    #[arg(long, global = true, env = "CANJU_DIR", value_name = "DIR")]
    dir: Option<PathBuf>,
    /// Print one JSON object a line
    #[arg(long, global = true)]
    pub json: bool,
    /// Replace an output file that exists
    #[arg(long, global = true)]
    pub force: bool,
}

/// The tables' folder when none is named.
pub fn usual_dir() -> Option<PathBuf> {
    Some(dirs::data_dir()?.join("canju"))
}

impl Common {
    pub fn dir(&self) -> Result<PathBuf, &'static str> {
        (self.dir.clone().or_else(usual_dir))
            .ok_or("this system has no data folder: name one with --dir or CANJU_DIR")
    }

    /// The xiangqi tables that the options name.
    pub fn tables(&self, rules: &RulesArg) -> Result<Tablebase, Failure> {
        Ok(Tablebase::open_under(self.dir()?, rules.get())?)
    }
}

/// The exit status of a command that has reported its failures as it went.
pub fn status(all_good: bool) -> Status {
    Ok(if all_good { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// A failure in words, with what to do about it.
pub fn describe(failure: &Failure) -> String {
    failure.downcast_ref().map_or_else(|| failure.to_string(), Error::with_remedy)
}

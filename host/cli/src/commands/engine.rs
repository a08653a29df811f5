//! `canju engine`.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::args::RulesArg;
use super::common::{Common, Status};

#[derive(clap::Args)]
pub struct Args {
    /// A UCI or UCCI engine to play outside the tables; the option FallbackEngine overrides it
    #[arg(long, value_name = "PROGRAM")]
    fallback: Option<PathBuf>,
    #[command(flatten)]
    rules: RulesArg,
}

/// Many GUIs cannot pass arguments, so a copy of the program that is named `canju-engine` supplies
/// `engine` itself.
pub fn is_engine(program: &OsStr) -> bool {
    Path::new(program).file_stem().is_some_and(|name| name.eq_ignore_ascii_case("canju-engine"))
}

pub fn run(common: &Common, args: Args) -> Status {
    crate::engine::run(common.dirs()?, args.rules.get(), args.fallback)?;
    Ok(ExitCode::SUCCESS)
}

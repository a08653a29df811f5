//! `canju engine`.

use std::ffi::OsString;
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

/// The process's arguments. Many GUIs cannot pass any, so a copy of the program that is named
/// `canju-engine` supplies `engine` itself.
pub fn arguments() -> Vec<OsString> {
    let mut arguments: Vec<OsString> = std::env::args_os().collect();
    let name = arguments.first().and_then(|program| Path::new(program).file_stem());
    if name.is_some_and(|name| name.eq_ignore_ascii_case("canju-engine")) {
        arguments.insert(1, "engine".into());
    }
    arguments
}

pub fn run(common: &Common, args: Args) -> Status {
    crate::engine::run(&common.dir()?, args.rules.get(), args.fallback)?;
    Ok(ExitCode::SUCCESS)
}

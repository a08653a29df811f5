//! `canju bearoff`: backgammon databases.

mod generate;
mod json;
mod probe;
mod report;
mod text;

use super::common::{Common, Status};
use clap::Subcommand;
pub use probe::probe_json;

#[derive(Subcommand)]
pub(super) enum Command {
    /// Build a table, in canju's format or GNU Backgammon's
    Generate(generate::Generate),
    /// Give the chances, the cube decision and the best plays of a race
    Probe(probe::Probe),
}

impl Command {
    pub(super) fn run(self, common: &Common) -> Status {
        match self {
            Self::Generate(command) => command.run(common),
            Self::Probe(command) => command.run(common),
        }
    }
}

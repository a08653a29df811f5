//! `canju bearoff`: backgammon databases.

mod advice_text;
mod cube_json;
mod entries;
mod generate;
mod json;
mod notes;
mod numbers;
mod probe;
mod progress;
mod report;
mod text;

use super::common::{Common, Status};
use clap::Subcommand;
pub use probe::{parse, probe_json};
pub use report::{Question, Solving};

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

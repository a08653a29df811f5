//! `canju bearoff`: backgammon databases.

mod advice_text;
mod cube_json;
mod decision;
mod entries;
mod generate;
mod grades;
mod hypergammon;
mod json;
mod notes;
mod numbers;
mod probe;
mod progress;
mod report;
mod review;
mod review_text;
mod rules;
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
    /// Grade every play, double and take in the races of some matches
    Review(review::Review),
}

impl Command {
    pub(super) fn run(self, common: &Common) -> Status {
        match self {
            Self::Generate(command) => command.run(common),
            Self::Probe(command) => command.run(common),
            Self::Review(command) => command.run(common),
        }
    }
}

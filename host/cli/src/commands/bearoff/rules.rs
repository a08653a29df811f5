//! The options that say what a game of backgammon is played for.

use std::path::PathBuf;

use canju_tables::Error;
use canju_tables::bearoff::{MatchEquityTable, Setup, Solver};
use clap::Args;

#[derive(Args)]
pub(super) struct RuleArgs {
    /// A match equity table, in gnubg's XML or XG's .met [default: Kazaross-XG2]
    #[arg(long, value_name = "FILE")]
    met: Option<PathBuf>,
    /// For money, play the Jacoby rule, whatever the position or the file says
    #[arg(long)]
    jacoby: bool,
    /// For money, allow beavers, whatever the position or the file says
    #[arg(long)]
    beavers: bool,
}

impl RuleArgs {
    pub(super) fn solver(&self) -> Result<Solver, Error> {
        let table = self.met.as_ref().map(MatchEquityTable::open).transpose()?;
        Ok(Solver::new().match_equities(table.unwrap_or_default()))
    }

    pub(super) fn apply(&self, mut setup: Setup) -> Setup {
        if setup.score.is_none() {
            setup.jacoby |= self.jacoby;
            setup.beavers |= self.beavers;
        }
        setup
    }
}

//! Narrowing a trap to one kind of foul, and picking the positions that need a closer look.

use super::{Trap, sets, threats};
use crate::xiangqi::solve::memory::{
    PERPETUATE, PERPETUATE_BY_ANY, SUSPECTS, TRAPPED, TRAPPED_BY_ANY, WINNER_NEWS,
};
use crate::xiangqi::solve::moves::Cursor;
use crate::xiangqi::solve::report::Report;
use crate::xiangqi::solve::run::Run;
use crate::xiangqi::solve::visit::Visit;
use crate::xiangqi::work::{Host, Stop, Tally, tuned};

/// Shrinks the two sets to what is left if the other kind of foul is an escape.
pub(super) fn narrow(host: &mut dyn Host, run: &Run<'_>, trap: Trap) -> Result<(), Stop> {
    run.pass(host, "narrow traps", run.winner, |visit| narrow_block(visit, trap))?;
    sets::follow_escapes(host, run)
}

tuned! {
    fn narrow_block(visit: &mut Visit<'_>, trap: Trap) -> Result<(), Stop> {
        let winner = visit.run.winner;
        visit.copy(TRAPPED_BY_ANY, TRAPPED)?;
        let perpetuate = visit.open(PERPETUATE_BY_ANY)?;
        if perpetuate.is_empty {
            return Ok(());
        }
        let mut kept = visit.new_list()?;
        let mut escapes = visit.new_list()?;
        let mut cursor = Cursor::new(visit.run.layout());
        for entry in visit.read(perpetuate)? {
            cursor.seek(visit.row_number(entry.place()));
            let fouled = match trap {
                Trap::Check => cursor.row.checked(winner) & entry.cells(),
                Trap::Chase => threats::possible(&cursor.row, winner, entry.cells()),
            };
            kept.push(entry.place(), fouled.bits());
            escapes.push(entry.place(), entry.cells().without(fouled).bits());
        }
        visit.write(PERPETUATE, kept.entries())?;
        visit.write(WINNER_NEWS, escapes.entries())
    }
}

/// What is left of a trap.
#[derive(Default)]
pub struct Found {
    pub any_trapped: bool,
    pub any_suspect: bool,
}

impl Report for Found {
    fn into_tally(self) -> Tally {
        Tally { count: self.any_suspect.into(), least: self.any_trapped.then_some(0) }
    }

    fn from_tally(tally: Tally) -> Self {
        Self { any_trapped: tally.least.is_some(), any_suspect: tally.count > 0 }
    }
}

/// Finds the *suspects*, which the two sets cannot vouch for: all positions of a chase trap, and
/// those of a check trap that the winner reaches by a check of its own.
pub(super) fn find(host: &mut dyn Host, run: &Run<'_>, trap: Trap) -> Result<Found, Stop> {
    run.pass(host, "find suspects", run.loser(), |visit| find_in_block(visit, trap))
}

tuned! {
    fn find_in_block(visit: &mut Visit<'_>, trap: Trap) -> Result<Found, Stop> {
        let trapped = visit.open(TRAPPED)?;
        if trapped.is_empty {
            return Ok(Found::default());
        }
        let mut suspects = visit.new_list()?;
        let mut cursor = Cursor::new(visit.run.layout());
        for entry in visit.read(trapped)? {
            let mut cells = entry.cells();
            if trap == Trap::Check {
                cursor.seek(visit.row_number(entry.place()));
                cells &= cursor.row.checked(visit.run.loser());
            }
            suspects.push(entry.place(), cells.bits());
        }
        visit.write(SUSPECTS, suspects.entries())?;
        Ok(Found { any_trapped: true, any_suspect: !suspects.is_empty() })
    }
}

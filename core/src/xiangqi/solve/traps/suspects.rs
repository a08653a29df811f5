//! Narrowing a trap to one kind of foul, and picking the positions that need a closer look.

use super::moves_into::MovesInto;
use super::{Trap, sets, threats};
use crate::xiangqi::geometry::Way;
use crate::xiangqi::solve::memory::{
    CANDIDATES, LOSER_NEWS, PERPETUATE, PERPETUATE_BY_ANY, SUSPECTS, TRAPPED, TRAPPED_BY_ANY,
    WINNER_NEWS,
};
use crate::xiangqi::solve::moves::{Cursor, inner};
use crate::xiangqi::solve::run::Run;
use crate::xiangqi::solve::visit::Visit;
use crate::xiangqi::work::{Host, Stop, Tally, tuned};
use crate::xiangqi::{Move, Position, Squares};

/// Shrinks the two sets to what is left if the other kind of foul is an escape.
pub(super) fn narrow(host: &mut dyn Host, run: &Run<'_>, trap: Trap) -> Result<(), Stop> {
    run.pass(host, "narrow traps", run.winner, &|visit| narrow_block(visit, trap))?;
    sets::follow_escapes(host, run)
}

tuned! {
    fn narrow_block(visit: &mut Visit<'_>, trap: Trap) -> Result<Tally, Stop> {
        let winner = visit.run.winner;
        visit.copy(TRAPPED_BY_ANY, TRAPPED)?;
        let perpetuate = visit.open(PERPETUATE_BY_ANY)?;
        if perpetuate.is_empty {
            return Ok(Tally::NONE);
        }
        let mut kept = visit.new_list()?;
        let mut escapes = visit.new_list()?;
        let mut cursor = Cursor::new(visit.run.layout());
        for entry in visit.list(perpetuate)? {
            cursor.seek(visit.row_number(entry.place()));
            let fouled = match trap {
                Trap::Check => cursor.row.checked(winner) & entry.cells(),
                Trap::Chase => threats::possible(&cursor.row, winner, entry.cells()),
            };
            kept.push(entry.place(), fouled.bits());
            escapes.push(entry.place(), entry.cells().without(fouled).bits());
        }
        visit.write(PERPETUATE, kept.entries())?;
        visit.write(WINNER_NEWS, escapes.entries())?;
        Ok(Tally::NONE)
    }
}

/// The pieces that each of some moves chases.
pub fn common_targets(position: &Position, mut moves: impl Iterator<Item = Move>) -> Squares {
    let hunted = !position.turn();
    let mut targets = position.side(hunted).without(Squares::of(position.king(hunted)));
    while !targets.is_empty()
        && let Some(mv) = moves.next()
    {
        targets = position.chased_among(mv, targets);
    }
    targets
}

/// Clears the trapped positions that are *aimless*: no one piece is chased by all of their moves
/// that do not lose.
pub fn clear_aimless(host: &mut dyn Host, run: &Run<'_>) -> Result<(), Stop> {
    if run.pass(host, "clear aimless", run.loser(), &clear_aimless_in_block)?.count > 0 {
        sets::follow_cleared(host, run)?;
    }
    Ok(())
}

tuned! {
    fn clear_aimless_in_block(visit: &mut Visit<'_>) -> Result<Tally, Stop> {
        let run = visit.run;
        let trapped = visit.take_list(TRAPPED)?;
        if trapped.is_empty() {
            return Ok(Tally::NONE);
        }
        let mut cleared = visit.new_list()?;
        let mut harmless = visit.new_list()?;
        let mut cursor = Cursor::new(run.layout());
        let mut moves = MovesInto::new(&run, run.loser(), PERPETUATE, 0);
        for entry in trapped.entries() {
            cursor.seek(visit.row_number(entry.place()));
            moves.find(visit.desk, &cursor)?;
            let row = &cursor.row;
            let mut aimless = Squares::EMPTY;
            if threats::inner_hunts_alone(row, run.winner) {
                let aimed = threats::aimed(row, run.winner, entry.cells(), moves.ends, moves.by_outer_pieces());
                aimless = entry.cells().without(aimed);
            }
            for cell in entry.cells().without(aimless) {
                let position = row.position(cell, run.loser());
                if common_targets(&position, moves.from(&cursor, cell)).is_empty() {
                    aimless |= Squares::of(cell);
                }
            }
            cleared.push(entry.place(), aimless.bits());
            harmless.push(entry.place(), with_move_that_is_no_check(&run, &cursor, &moves, aimless).bits());
        }
        // These can be in no trap until another of their moves loses, and then pass 1 comes by.
        visit.remove_from(CANDIDATES, &harmless)?;
        visit.remove_from(TRAPPED, &cleared)?;
        visit.report(LOSER_NEWS, &cleared)
    }
}

#[inline(always)]
fn with_move_that_is_no_check(
    run: &Run<'_>,
    cursor: &Cursor<'_>,
    moves: &MovesInto<'_>,
    cells: Squares,
) -> Squares {
    let row = &cursor.row;
    let mut found = Squares::EMPTY;
    if !cells.is_empty() && row.layout.inner().color == run.loser() {
        let quiet_ends = moves.ends.without(row.checked(run.winner));
        found = cells & inner::joined(row.layout.inner(), Way::Forward, quiet_ends, row.occupied);
    }
    for cell in cells.without(found) {
        let position = row.position(cell, run.loser());
        if moves.from(cursor, cell).any(|mv| !position.after(mv).in_check()) {
            found |= Squares::of(cell);
        }
    }
    found
}

/// What is left of a trap.
pub struct Found {
    pub any_trapped: bool,
    pub any_suspect: bool,
}

/// Finds the *suspects*, which the two sets cannot vouch for: all positions of a chase trap, and
/// those of a check trap that the winner reaches by a check of its own.
pub(super) fn find(host: &mut dyn Host, run: &Run<'_>, trap: Trap) -> Result<Found, Stop> {
    let tally =
        run.pass(host, "find suspects", run.loser(), &|visit| find_in_block(visit, trap))?;
    Ok(Found { any_trapped: tally.least.is_some(), any_suspect: tally.count > 0 })
}

tuned! {
    fn find_in_block(visit: &mut Visit<'_>, trap: Trap) -> Result<Tally, Stop> {
        let trapped = visit.open(TRAPPED)?;
        if trapped.is_empty {
            return Ok(Tally::NONE);
        }
        let mut suspects = visit.new_list()?;
        let mut cursor = Cursor::new(visit.run.layout());
        for entry in visit.list(trapped)? {
            let mut cells = entry.cells();
            if trap == Trap::Check {
                cursor.seek(visit.row_number(entry.place()));
                cells &= cursor.row.checked(visit.run.loser());
            }
            suspects.push(entry.place(), cells.bits());
        }
        visit.write(SUSPECTS, suspects.entries())?;
        Ok(Tally { count: suspects.entries().len() as u64, least: Some(0) })
    }
}

//! Clearing the trapped positions that are *aimless*: no one piece is chased by all of their moves
//! that do not lose.

use super::moves_into::MovesInto;
use super::{aims, sets};
use crate::xiangqi::geometry::Way;
use crate::xiangqi::solve::memory::{CANDIDATES, LOSER_NEWS, PERPETUATE, TRAPPED};
use crate::xiangqi::solve::moves::{Cursor, inner};
use crate::xiangqi::solve::report::Rows;
use crate::xiangqi::solve::run::Run;
use crate::xiangqi::solve::visit::Visit;
use crate::xiangqi::work::{Host, Stop, tuned};
use crate::xiangqi::{Move, Position, Squares};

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
    if run.pass(host, "clear aimless", run.loser(), clear_aimless_in_block)?.any() {
        sets::follow_cleared(host, run)?;
    }
    Ok(())
}

tuned! {
    fn clear_aimless_in_block(visit: &mut Visit<'_>) -> Result<Rows, Stop> {
        let run = visit.run;
        let trapped = visit.take_list(TRAPPED)?;
        if trapped.is_empty() {
            return Ok(Rows(0));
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
            if aims::inner_hunts_alone(row, run.winner) {
                let aimed = aims::aimed(row, run.winner, entry.cells(), moves.ends, moves.by_outer_pieces());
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

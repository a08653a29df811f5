//! After the last iteration: from a run's planes and history to what the codec takes.

use crate::xiangqi::Color;
use crate::xiangqi::solve::iteration::Iteration;
use crate::xiangqi::solve::memory::{self, HISTORY, LOSSES, LOST, OPEN, UNWON, WON, WON_AT_ONCE};
use crate::xiangqi::solve::moves::without;
use crate::xiangqi::solve::run::Run;
use crate::xiangqi::solve::trail;
use crate::xiangqi::solve::visit::Visit;
use crate::xiangqi::work::{Cells, Grid, Host, Stop, tuned};

/// Takes what has stayed undecided from what could be won and lost, which leaves the results.
pub fn narrow_bounds(host: &mut dyn Host, run: &Run<'_>) -> Result<(), Stop> {
    run.pass(host, "gather results", run.winner, |visit| {
        for (bound, undecided) in
            [(WON[run.winner as usize], UNWON), (LOST[run.loser() as usize], OPEN)]
        {
            let left = visit.open(undecided)?;
            let decided = visit.take_plane_part(bound, 0)?;
            without(decided, visit.read(left)?);
            visit.write(undecided, &[])?;
            visit.write_plane(bound, decided)?;
        }
        // Black's run, which comes second, need not look at what Red wins.
        if run.winner == Color::Red {
            let may_be_lost = visit.take_plane_part(LOST[Color::Red as usize], 0)?;
            let won = visit.open(WON[Color::Red as usize])?;
            without(may_be_lost, visit.read(won)?);
            visit.write_plane(LOST[Color::Red as usize], may_be_lost)?;
        }
        Ok(())
    })
}

/// The same for a run that can decide nothing.
pub fn clear_bounds(host: &mut dyn Host, run: &Run<'_>) {
    let winner = run.winner as usize;
    [WON[winner], WON_AT_ONCE[winner], LOST[run.loser() as usize]]
        .into_iter()
        .for_each(|shelf| shelf.clear(host));
}

/// Makes the grid of losses.
pub fn gather_losses(host: &mut dyn Host, run: &Run<'_>, last: Iteration) -> Result<(), Stop> {
    let room = memory::room_for_values(&run.blocks);
    run.pass_in(room, host, "gather losses", run.winner, |visit| in_block(visit, last))
}

tuned! {
    fn in_block(visit: &mut Visit<'_>, last: Iteration) -> Result<(), Stop> {
        let grid = Grid { blocks: visit.run.blocks, shelf: LOSSES.untyped() };
        let rows = visit.room.take::<Cells>(grid.blocks.rows())?;
        let cells = rows.as_flattened_mut();
        let mut is_blank = true;
        for iteration in last.so_far() {
            let history = visit.open_part(HISTORY, iteration.part())?;
            if !history.is_empty {
                if core::mem::take(&mut is_blank) {
                    cells.fill(0);
                }
                trail::follow(visit.read(history)?, |cell| cells[cell] = iteration.0);
                visit.write_part(HISTORY, iteration.part(), &[])?;
            }
            visit.close(history);
        }
        if !is_blank {
            let spare = visit.room.take(Grid::SHEET_BYTES)?;
            for sheet in 0..grid.sheets() {
                grid.write(visit.desk, visit.block, sheet, &rows[grid.places(sheet)], spare)?;
            }
        }
        Ok(())
    }
}

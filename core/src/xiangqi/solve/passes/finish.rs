//! After the last iteration: from a run's history to what the codec takes.

use crate::xiangqi::Squares;
use crate::xiangqi::solve::iteration::Iteration;
use crate::xiangqi::solve::memory::{self, HISTORY, LEGAL, LOSSES, UNWON};
use crate::xiangqi::solve::run::Run;
use crate::xiangqi::solve::trail;
use crate::xiangqi::solve::values::Values;
use crate::xiangqi::solve::visit::Visit;
use crate::xiangqi::work::{Cells, Grid, Host, Stop, Tally, tuned};

/// Makes the grid of losses, and the planes of all that is won and lost.
pub fn gather_results(host: &mut dyn Host, run: &Run<'_>, last: Iteration) -> Result<(), Stop> {
    run.pass(host, "gather wins", run.winner, &gather_wins)?;
    memory::OF_ITERATIONS.into_iter().for_each(|shelf| host.clear(shelf));
    let room = memory::room_for_values(&run.blocks);
    run.pass_in(room, host, "gather losses", run.winner, &|visit| gather_losses(visit, last))?;
    Ok(())
}

fn gather_wins(visit: &mut Visit<'_>) -> Result<Tally, Stop> {
    let legal = visit.open(LEGAL)?;
    let unwon = visit.open(UNWON)?;
    let won = visit.take_plane(legal)?;
    won.iter_mut().zip(visit.read::<u128>(unwon)?).for_each(|(won, unwon)| *won &= !unwon);
    visit.write_plane(memory::results(visit.run.winner).won, won)?;
    visit.write::<u128>(LEGAL, &[])?;
    visit.write::<u128>(UNWON, &[])?;
    Ok(Tally::NONE)
}

tuned! {
    fn gather_losses(visit: &mut Visit<'_>, last: Iteration) -> Result<Tally, Stop> {
        let grid = Grid { blocks: visit.run.blocks, shelf: LOSSES };
        let rows = visit.room.take::<Cells>(grid.blocks.rows())?;
        let cells = rows.as_flattened_mut();
        let mut is_blank = true;
        for iteration in last.so_far() {
            let key = HISTORY.part(visit.block, iteration.part());
            visit.desk.open(memory::slot::OWN, key)?;
            let history = visit.desk.bytes(memory::slot::OWN);
            if !history.is_empty() {
                if core::mem::take(&mut is_blank) {
                    cells.fill(0);
                }
                trail::follow(history, |cell| cells[cell] = iteration.0);
                visit.desk.write(key, &[])?;
            }
        }
        if is_blank {
            return Ok(Tally::NONE);
        }

        let lost = visit.new_plane()?;
        let spare = visit.room.take(Grid::SHEET_BYTES)?;
        for sheet in 0..grid.sheets() {
            let rows = &rows[grid.places(sheet)];
            for (lost, row) in lost[grid.places(sheet)].iter_mut().zip(rows) {
                *lost = Squares::ALL.without(Values::from_cells(row).having(0)).0;
            }
            grid.write(visit.desk, visit.block, sheet, rows, spare)?;
        }
        visit.write(memory::results(visit.run.loser()).lost, lost)?;
        Ok(Tally::NONE)
    }
}

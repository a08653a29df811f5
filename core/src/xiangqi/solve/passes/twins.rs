//! A finished table's losses in every cell, also where the inner piece has a twin.
//!
//! Files hold such a position only with the inner piece below its twins. But a move can take it
//! past them, so the cells with the two exchanged need their values too.

use crate::xiangqi::Metric;
use crate::xiangqi::codec::{self, Copies};
use crate::xiangqi::solve::memory::{self, ORDERED_LOSSES, slot};
use crate::xiangqi::solve::moves::Cursor;
use crate::xiangqi::solve::run::Run;
use crate::xiangqi::solve::shelf::Grids;
use crate::xiangqi::solve::visit::Visit;
use crate::xiangqi::work::{Cells, Grid, GridReader, Host, Stop, tuned};

/// Makes a grid of the loser's losses, with a value in every copy of a position.
pub fn decode_all_losses(
    host: &mut dyn Host,
    run: &Run<'_>,
    metric: Metric,
    into: Grids,
) -> Result<(), Stop> {
    let (blocks, into) = (run.blocks, into.untyped());
    if run.layout().twin_places().is_empty() {
        return codec::decode_losses(host, blocks, metric, run.loser(), Copies::All, into);
    }
    codec::decode_losses(
        host,
        blocks,
        metric,
        run.loser(),
        Copies::Stored,
        ORDERED_LOSSES.untyped(),
    )?;
    run.pass_in(memory::room_for_sheets(&blocks), host, "exchange twins", run.winner, |visit| {
        fill_block(visit, Grid { blocks, shelf: into })
    })?;
    ORDERED_LOSSES.clear(host);
    Ok(())
}

tuned! {
    fn fill_block(visit: &mut Visit<'_>, all: Grid<'_>) -> Result<(), Stop> {
        let layout = visit.run.layout();
        let rows = visit.room.take::<Cells>(Grid::SHEET_ROWS)?;
        let spare = visit.room.take(Grid::SHEET_BYTES)?;
        let mut ordered = GridReader::new(Grid { shelf: ORDERED_LOSSES.untyped(), ..all }, slot::reader(0));
        let mut cursor = Cursor::new(layout);
        for sheet in 0..all.sheets() {
            let rows = &mut rows[..all.places(sheet).len()];
            for (cells, place) in rows.iter_mut().zip(all.places(sheet)) {
                cursor.seek(visit.row_number(place));
                let row = &cursor.row;
                *cells = ordered.row(visit.desk, row.number)?;
                for cell in row.legal(visit.run.loser()).without(row.ordered()) {
                    let home = row.slot(cell);
                    cells[cell.index()] = ordered.cell(visit.desk, home.row(), home.square())?;
                }
            }
            all.write(visit.desk, visit.block, sheet, rows, spare)?;
        }
        Ok(())
    }
}

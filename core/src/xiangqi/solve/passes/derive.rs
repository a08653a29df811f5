//! The distances of wins, which files need not store, derived from the losses.

use super::twins::decode_all_losses;
use crate::xiangqi::geometry::Way;
use crate::xiangqi::solve::captures::{Captures, Lookup};
use crate::xiangqi::solve::memory::{self, STORED_LOSSES, slot};
use crate::xiangqi::solve::moves::{Cursor, Edges, inner};
use crate::xiangqi::solve::run::Run;
use crate::xiangqi::solve::values::Values;
use crate::xiangqi::solve::visit::Visit;
use crate::xiangqi::work::{
    Blocks, Cells, Desk, Grid, GridReader, Host, Shelf, Stop, Tally, tuned,
};
use crate::xiangqi::{Color, Metric, Square, Squares};

/// Makes a [`Grid`] of one colour's wins in a finished table: 0, or `(plies + 1) / 2`. It reads the
/// table's files and those of the tables under it. A symmetric material has only Red's.
pub fn derive_wins(
    host: &mut dyn Host,
    blocks: Blocks<'_>,
    metric: Metric,
    winner: Color,
    into: Shelf,
) -> Result<(), Stop> {
    let run = Run { blocks, winner, metric, rules: host.rules() };
    let captures = Captures::load(host, &run, winner, derive_wins)?;
    decode_all_losses(host, &run, STORED_LOSSES)?;
    run.pass_in(memory::room_for_sheets(&blocks), host, "derive wins", winner, &|visit| {
        in_block(visit, &captures, Grid { blocks, shelf: into })
    })?;
    captures.forget(host);
    host.clear(STORED_LOSSES);
    Ok(())
}

tuned! {
    fn in_block(visit: &mut Visit<'_>, captures: &Captures, wins: Grid<'_>) -> Result<Tally, Stop> {
        let winner = visit.run.winner;
        let rows = visit.room.take::<Cells>(Grid::SHEET_ROWS)?;
        let spare = visit.room.take(Grid::SHEET_BYTES)?;
        let mut lookup = Lookup::new(visit, captures)?;
        let mut losses = GridReader::new(Grid { shelf: STORED_LOSSES, ..wins }, slot::reader(0));
        let mut cursor = Cursor::new(visit.run.layout());
        let mut edges = Edges::new();
        for sheet in 0..wins.sheets() {
            let rows = &mut rows[..wins.places(sheet).len()];
            for (row, place) in rows.iter_mut().zip(wins.places(sheet)) {
                cursor.seek(visit.row_number(place));
                let legal = cursor.row.legal(winner);
                *row = [0; Square::COUNT];
                if legal.is_empty() {
                    continue;
                }
                // As for captures, iterations are negated, so that the quickest is the greatest.
                let mut best = lookup.best(visit.desk, &cursor, legal)?.into_values();
                cursor.list_edges(winner, &mut edges);
                let mut images = None;
                for edge in &edges {
                    let next = negated_row(visit.desk, &mut losses, edge.row)?;
                    if edge.mirrored {
                        // Only a step in the palace turns a row over, and nothing blocks that.
                        images.get_or_insert(Values::ZERO).raise_all(&next);
                    } else {
                        best.raise(!edge.blocked, &next);
                    }
                }
                if let Some(images) = images {
                    best.raise_all(&images.mirrored());
                }
                if cursor.row.layout.inner().color == winner {
                    let own = negated_row(visit.desk, &mut losses, cursor.row.number)?;
                    raise_by_inner_moves(&mut best, own, legal, &cursor);
                }
                *row = best.only(legal).negated().cells();
            }
            wins.write(visit.desk, visit.block, sheet, rows, spare)?;
        }
        Ok(Tally::NONE)
    }
}

#[inline(always)]
fn negated_row(desk: &mut dyn Desk, grid: &mut GridReader<'_>, row: u64) -> Result<Values, Stop> {
    Values::read(grid, desk, row).map(Values::negated)
}

/// Goes through the row's own losses, the quickest first, until each cell has its best.
#[inline(always)]
fn raise_by_inner_moves(
    best: &mut Values,
    mut losses: Values,
    legal: Squares,
    cursor: &Cursor<'_>,
) {
    let row = &cursor.row;
    let mut left = legal;
    while let quickest @ 1.. = losses.greatest()
        && !left.is_empty()
    {
        let lost = losses.having(quickest);
        let origins = inner::joined(row.layout.inner(), Way::Forward, lost, row.occupied);
        best.raise_to(origins, quickest);
        left = left.without(origins);
        losses = losses.only(!lost);
    }
}

//! A finished table's wins, unpacked.

use canju_core::xiangqi::index::Layout;
use canju_core::xiangqi::solve::{Solver, derive_wins};
use canju_core::xiangqi::work::{Blocks, Cells, Grid, GridReader, Host, Shelf};

use crate::{Color, Error, Material, Metric, Tablebase};

/// For each row of a stored material, the iterations in which `winner` wins with the move: the
/// distance is twice that, less one, and 0 is no win. A symmetric material has only Red's.
pub fn unpack_wins(
    tables: &Tablebase,
    material: Material,
    metric: Metric,
    winner: Color,
) -> Result<Vec<Cells>, Error> {
    let layout = Layout::new(material)?;
    let grid = Grid { blocks: Blocks::new(&layout), shelf: Shelf::cold(192) };
    let mut workshop = tables.workshop(material, Solver::new(&layout, metric).needs())?;
    let mut wins = Vec::new();
    let derived = derive_wins(&mut workshop, grid.blocks, metric, winner, grid.shelf);
    let read = derived.and_then(|()| {
        workshop.alone("unpack wins", 0, &mut |desk, _| {
            let mut reader = GridReader::new(grid, 0);
            (0..layout.rows()).try_for_each(|row| reader.row(desk, row).map(|row| wins.push(row)))
        })
    });
    read.map(|()| wins).map_err(|stop| workshop.error(stop))
}

//! What a proof of distances takes of its host.

use super::marks::MarkWriter;
use super::sheets::Sheets;
use super::summary::{Counts, MOST_PLIES};
use super::{load, losses, sieve, smaller, traps, wins};
use crate::xiangqi::index::Layout;
use crate::xiangqi::work::{Blocks, Grid, Needs};
use crate::xiangqi::{Color, Metric, Square, codec};

/// The bytes of a row in a grid whose levels are below 255, as nearly all are.
const GRID_ROW: u64 = Square::COUNT as u64;
/// The bytes of a row in a plane.
const PLANE_ROW: u64 = size_of::<u128>() as u64;
/// The bytes that a row's marks take in a table with many traps.
const MARKS_ROW: u64 = 48;

/// The rows of the tables that one side's captures lead to.
fn rows_after(layout: &Layout, by: Color) -> u64 {
    let tables = smaller::layouts(layout.material(), by);
    tables.fold(0, |rows, (_, _, smaller)| rows.saturating_add(smaller.rows()))
}

/// `graph_nodes` is given where there are traps.
pub fn estimate(blocks: Blocks<'_>, metric: Metric, graph_nodes: Option<usize>) -> Needs {
    let layout = blocks.layout();
    let mut needs = codec::needs(blocks);
    let mut readers = 0;
    for by in Color::ALL {
        readers = readers.max(smaller::layouts(layout.material(), by).count() as u64);
        for (_, _, smaller) in smaller::layouts(layout.material(), by) {
            needs = needs.max(codec::needs(Blocks::new(&smaller)));
            let counts_on = Color::ALL.into_iter().filter(|_| metric == Metric::Dtm);
            for (_, _, smallest) in
                counts_on.flat_map(|by| smaller::layouts(smaller.material(), by))
            {
                needs = needs.max(codec::needs(Blocks::new(&smallest)));
            }
        }
    }

    let traps_room = graph_nodes.map_or(0, |nodes| traps::room(layout, nodes));
    let rooms = [load::ROOM, wins::ROOM, losses::ROOM, sieve::ROOM, Counts::room(MOST_PLIES)];
    let room = rooms.into_iter().fold(traps_room, usize::max) as u64;

    // Besides the smaller tables a task reads up to four grids, or a grid and two sets of marks.
    let block_rows = blocks.rows() as u64;
    let sheet_rows = block_rows.min(Grid::SHEET_ROWS as u64);
    let marks = graph_nodes.map_or(0, |_| MarkWriter::SHEET_BYTES as u64 / 4);
    let sheets = Sheets::SLOTS as u64 * ((readers + 4) * sheet_rows * 2 * GRID_ROW + 2 * marks);
    let open = sheets + 2 * block_rows * PLANE_ROW;

    // The most is on the shelves while the wins are found: the losses, the wins and the tables
    // after both sides' captures, beside the stored results and the fouled positions.
    let grid_rows = Color::ALL.into_iter().fold(layout.rows().saturating_mul(2), |rows, by| {
        rows.saturating_add(rows_after(layout, by))
    });
    let own_row = 4 * PLANE_ROW + graph_nodes.map_or(0, |_| MARKS_ROW);
    let shelved =
        grid_rows.saturating_mul(GRID_ROW).saturating_add(layout.rows().saturating_mul(own_row));

    // A pass keeps to a slice of one grid, and to about two slices of the smaller tables.
    let frames = layout.frames.extents()[0].max(2 * layout.frames.extents()[1]);
    let slice_rows = layout.frame_rows().saturating_mul(frames.into());
    let warm = shelved.min(slice_rows.saturating_mul(3 * GRID_ROW));
    let keys = grid_rows.saturating_add(layout.rows().saturating_mul(2)) / sheet_rows
        + 8 * blocks.count() as u64;
    needs.max(Needs { room, open, warm, shelved, keys })
}

//! The memory that solving a table takes.

use super::memory::{room_for_graphs, room_for_sets, room_for_values};
use crate::xiangqi::index::Layout;
use crate::xiangqi::work::{Blocks, Grid, GridReader, Needs};
use crate::xiangqi::{Color, Rules, Square, codec};

/// What solving a table takes, under any rules. The shares of a row are from the tables in docs/results.
pub fn needs(layout: &Layout) -> Needs {
    let blocks = Blocks::new(layout);
    let material = layout.material();
    let block_rows = blocks.rows() as u64;
    let per_row = |bytes: u64| layout.rows().saturating_mul(bytes);
    let smaller_rows = |color| -> u64 {
        let layouts = material.victims(color).filter_map(|(_, left)| Layout::new(left).ok());
        layouts.map(|layout| layout.rows()).fold(0, u64::saturating_add)
    };
    let smaller_rows = smaller_rows(Color::Red).max(smaller_rows(Color::Black));

    let (planes, lists, graph) = match Rules::Axf1.has_fouls(material) {
        true => (3, 18, room_for_graphs(layout)),
        false => (2, 4, 0),
    };
    let neighbours = super::moves::most_neighbours(&blocks) as u64;
    let planes_open = block_rows.saturating_mul(16 * ((planes - 1) * neighbours + 8));
    let readers_open = (4 * GridReader::SLOTS * Grid::SHEET_BYTES / 2) as u64;
    let warm = per_row(16 * planes + lists);
    // Most keys are trails, of which a block of few rows has few.
    let keys_per_block = block_rows.saturating_mul(2).saturating_add(60).min(300);
    let own = Needs {
        room: (room_for_values(&blocks).max(room_for_sets(&blocks)) as u64).max(graph),
        open: planes_open.max(readers_open.min(smaller_rows.saturating_mul(Square::COUNT as u64))),
        warm,
        // The history and the grid made from it, the results, and at the start the smaller tables.
        shelved: warm.saturating_add(per_row(220).max(smaller_rows.saturating_mul(220))),
        keys: (blocks.count() as u64)
            .saturating_mul(keys_per_block)
            .saturating_add(per_row(3) / 256),
    };
    own.max(codec::needs(blocks))
}

//! The memory that solving a table takes.

use super::captures::room_for_gains;
use super::items::gains::Gains;
use super::memory::{room_for_graphs, room_for_sets, room_for_values};
use super::moves::most_neighbours;
use super::stages::Stages;
use crate::xiangqi::index::Layout;
use crate::xiangqi::work::{Blocks, Grid, GridReader, Needs};
use crate::xiangqi::{Color, Metric, Rules, Square, codec};

/// The bytes of a plane's row.
const PLANE: u64 = size_of::<u128>() as u64;

/// Results are so quick that packing a smaller table's shelves would be a large share of the work.
const NEVER_PACKED: u64 = 400 << 20;

/// What solving a table takes, under any rules. The shares of a row are from the tables in docs/results.
pub fn needs(blocks: Blocks<'_>, metric: Option<Metric>) -> Needs {
    let own = match metric {
        Some(_) => for_distances(blocks).max(codec::needs(blocks)),
        None => for_results(blocks).max(codec::needs_of_results(blocks)),
    };
    Color::ALL.map(|taker| for_captures(blocks, taker, metric)).into_iter().fold(own, Needs::max)
}

/// What the iterations take, with all rows of the table in play.
fn for_iterations(blocks: Blocks<'_>) -> Needs {
    let layout = blocks.layout();
    let (planes, lists, graph) = match Rules::Axf1.has_fouls(layout.material()) {
        true => (4, 18, room_for_graphs(layout)),
        false => (2, 4, 0),
    };
    let planes_open = (planes / 2) * most_neighbours(&blocks) as u64 + 8;
    let warm = layout.rows().saturating_mul(PLANE * planes + lists);
    Needs {
        room: (room_for_sets(&blocks) as u64).max(graph),
        open: (blocks.rows() as u64).saturating_mul(PLANE * planes_open),
        warm,
        shelved: warm,
        keys: (blocks.count() as u64).saturating_mul(60).saturating_add(layout.rows() / 85),
    }
}

fn for_results(blocks: Blocks<'_>) -> Needs {
    let whole = for_iterations(blocks);
    // The largest stage has 9 of a pawn's 55 squares.
    let warm = if Stages::new(blocks).count() > 1 { whole.warm / 5 } else { whole.warm };
    // Four planes to start from give way to four of results.
    let shelved = warm.saturating_add(blocks.layout().rows().saturating_mul(5 * PLANE));
    Needs { warm: warm.max(shelved.min(NEVER_PACKED)), shelved, ..whole }
}

fn for_distances(blocks: Blocks<'_>) -> Needs {
    let own = for_iterations(blocks);
    // Most keys are trails, of which a block of few rows has few.
    let trails = (blocks.rows() as u64).saturating_mul(2).min(240);
    Needs {
        room: own.room.max(room_for_values(&blocks) as u64),
        // The history and the grid made from it, and the planes of results.
        shelved: own.warm.saturating_add(blocks.layout().rows().saturating_mul(220)),
        keys: own.keys.saturating_add((blocks.count() as u64).saturating_mul(trails)),
        ..own
    }
}

/// What one side's captures take, with the smaller tables on the shelves.
fn for_captures(blocks: Blocks<'_>, taker: Color, metric: Option<Metric>) -> Needs {
    let victims = blocks.layout().material().victims(!taker);
    let mut needs = Needs::default();
    let mut rows = 0_u64;
    for layout in victims.filter_map(|(_, left)| Layout::new(left.canonical()).ok()) {
        let smaller = Blocks::new(&layout);
        let open_rows =
            most_neighbours(&blocks).min(smaller.count()) as u64 * smaller.rows() as u64;
        needs.room = needs.room.max(room_for_gains(&smaller) as u64);
        needs.open =
            needs.open.saturating_add(open_rows.saturating_mul(size_of::<Gains>() as u64 / 2));
        needs.room = needs.room.max(codec::needs_of_results(smaller).room);
        rows = rows.saturating_add(layout.rows());
    }
    let own_planes = blocks.layout().rows().saturating_mul(6 * PLANE);
    needs.shelved = rows.saturating_mul(6 * PLANE).saturating_add(own_planes);
    if metric == Some(Metric::Dtm) {
        let sheets = (4 * GridReader::SLOTS * Grid::SHEET_BYTES / 2) as u64;
        needs.open = needs.open.max(sheets.min(rows.saturating_mul(Square::COUNT as u64)));
        needs.shelved = rows.saturating_mul(220).saturating_add(own_planes);
    }
    needs
}

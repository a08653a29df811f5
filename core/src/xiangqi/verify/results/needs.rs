//! What the proof of results takes of its host.

use super::super::array::SharedDesk;
use super::super::smaller;
use super::lookup::Unwon;
use super::moves::Mover;
use super::run::Shape;
use super::sets::{OpenBlocks, SetWriter};
use super::{agree, chases, load, narrow};
use crate::xiangqi::work::{Blocks, Needs};
use crate::xiangqi::{Color, codec};

/// The bytes of a row in a plane, and at most in a set.
const PLANE_ROW: u64 = size_of::<u128>() as u64;
const UNWON_ROW: u64 = size_of::<Unwon>() as u64;

/// What loading a table takes, and looking positions up in it.
fn of_loading(blocks: Blocks<'_>) -> Needs {
    let open_blocks = blocks.count().min(OpenBlocks::SLOTS + 1) as u64;
    codec::needs(blocks).max(Needs {
        room: load::room(Shape::new(blocks)) as u64,
        open: open_blocks.saturating_mul(UNWON_ROW).saturating_mul(blocks.rows() as u64),
        ..Needs::default()
    })
}

/// `graph_nodes` is given where there are traps.
pub fn estimate(blocks: Blocks<'_>, graph_nodes: Option<usize>) -> Needs {
    let layout = blocks.layout();
    let shape = Shape::new(blocks);
    let mut needs = of_loading(blocks);
    // The tables after one side's captures are there together.
    let mut smaller_rows = 0;
    let mut smaller_blocks = 0;
    for by in Color::ALL {
        let mut rows = 0_u64;
        for (_, _, smaller) in smaller::layouts(layout.material(), by) {
            needs = needs.max(of_loading(Blocks::new(&smaller)));
            rows = rows.saturating_add(smaller.rows());
            smaller_blocks += Blocks::new(&smaller).count() as u64;
        }
        smaller_rows = smaller_rows.max(rows);
    }

    let graphs_room = graph_nodes.map_or(0, |nodes| chases::room(blocks, nodes));
    let room = agree::room(shape).max(narrow::room(shape)).max(graphs_room) as u64;
    // The agreement reads the losses and the draws, which come as two sets where there are fouls.
    let sets = 2 + u64::from(graph_nodes.is_some());
    let open_blocks = sets * (Mover::most_open(blocks) as u64 + 1);
    let open = open_blocks.saturating_mul(SetWriter::room(shape) as u64);
    let open = open.max(graph_nodes.map_or(0, |_| SharedDesk::OPEN_BYTES as u64));

    // The most is on the shelves at its end: those sets for both sides, and what it has written.
    let own = layout.rows().saturating_mul((2 * sets + 2) * PLANE_ROW);
    let shelved = own.saturating_add(smaller_rows.saturating_mul(2 * UNWON_ROW));
    // The sets that are grounded are read again and again, and soon shrink to less than a plane.
    let warm = layout.rows().saturating_mul(PLANE_ROW);
    let keys = 16 * blocks.count() as u64 + 3 * smaller_blocks;
    needs.max(Needs { room, open, warm, shelved, keys })
}

//! All of the solver's memory: what lies on each shelf, and what a task needs beside it.
//!
//! A set of positions takes one of three forms in a block. A *plane* has every row. A
//! [list](super::list) has only the rows with any of the set. A [trail](super::trail) takes about
//! a byte for each position, and is for what is read only once.

use super::values::Values;
use crate::xiangqi::index::Layout;
use crate::xiangqi::work::{Blocks, Grid, Room, SLOTS, Shelf};
use crate::xiangqi::{Color, Kind, Square, codec};

/// How far the table is, as one record.
pub const PROGRESS: Shelf = Shelf::warm(0);
/// The run's longest win and its counts, as the codec takes them.
pub const SUMMARY: Shelf = Shelf::warm(1);
/// What all blocks have in common: see `moves::atlas`.
pub const ATLAS: Shelf = Shelf::warm(2);

/// Plane, winner to move: legal and not yet won. An illegal move thus never saves the loser.
pub const UNWON: Shelf = Shelf::warm(3);
/// Plane, loser to move: legal, not lost, and with no capture that still holds out.
pub const OPEN: Shelf = Shelf::warm(4);
/// Plane, winner to move: a check or a chase may have led here.
pub const AFTER_FOUL: Shelf = Shelf::warm(5);
/// Plane, winner to move: legal.
pub const LEGAL: Shelf = Shelf::cold(6);
/// List, winner to move: won in the latest iteration.
pub const NEWLY_WON: Shelf = Shelf::warm(7);
/// List, loser to move: lost in the latest iteration.
pub const NEWLY_LOST: Shelf = Shelf::warm(8);
/// A trail for each iteration: the winner's quickest capture wins in it.
pub const WON_BY_CAPTURE: Shelf = Shelf::cold(9);
/// A trail for each iteration: the loser's last capture is known to lose from it on.
pub const OPENED: Shelf = Shelf::cold(10);
/// A trail for each iteration: lost in it.
pub const HISTORY: Shelf = Shelf::cold(11);

/// List, loser to move: the *candidates*, whose every move loses or may be a foul.
pub const CANDIDATES: Shelf = Shelf::warm(12);
/// List, winner to move: where the candidates' moves lead if they do not lose, and perhaps more.
pub const FOULED: Shelf = Shelf::warm(13);
/// List, loser to move: the candidates that are new in this iteration, or have one way out fewer.
pub const SEEDS: Shelf = Shelf::warm(58);
/// Lists: the candidates and the fouled positions that have passed a first test.
pub const SIFTED_CANDIDATES: Shelf = Shelf::warm(59);
pub const SIFTED_FOULED: Shelf = Shelf::warm(60);
/// List, loser to move: the candidates that a trap may still hold.
pub const TRAPPED: Shelf = Shelf::warm(14);
/// List, winner to move: the fouled positions with a reply that leads to a trapped one.
pub const PERPETUATE: Shelf = Shelf::warm(15);
/// List, loser to move: what the last pass added to the trapped positions, or took from them.
pub const LOSER_NEWS: Shelf = Shelf::warm(16);
/// List, winner to move: what the last pass made perpetuate, or found to be an escape.
pub const WINNER_NEWS: Shelf = Shelf::warm(17);
/// Lists: the trapped and the perpetuate positions while checks and chases are not told apart.
pub const TRAPPED_BY_ANY: Shelf = Shelf::warm(18);
pub const PERPETUATE_BY_ANY: Shelf = Shelf::warm(19);
/// List, loser to move: the trapped positions that must be examined one by one.
pub const SUSPECTS: Shelf = Shelf::warm(20);
/// Logs: the nodes of the graph of suspects, and their links, by the side to move.
pub const NODES: [Shelf; 2] = [Shelf::warm(21), Shelf::warm(22)];
pub const LINKS: [Shelf; 2] = [Shelf::warm(34), Shelf::warm(35)];
/// The batch of each position in those logs.
pub const BATCH_OF: [Shelf; 2] = [Shelf::warm(61), Shelf::warm(62)];
/// A part for each batch: the slots of the suspects that it holds in a trap, and the winner's choices.
pub const BATCH_CONVICTED: Shelf = Shelf::warm(55);
pub const BATCH_CHOICES: Shelf = Shelf::warm(63);
/// List, loser to move: the suspects that are in a trap, each only in the slot that a probe reads.
pub const CONVICTED: Shelf = Shelf::warm(36);
/// Pools: the candidates and the fouled positions that have not yet been gathered.
pub const LOSER_POOL: Shelf = Shelf::warm(56);
pub const WINNER_POOL: Shelf = Shelf::warm(57);
/// Log: the winner's choices in the graph, which may be needed as guides.
pub const CHOICES: Shelf = Shelf::warm(37);
/// Log: the guides that the iterations have proposed.
pub const PROPOSED_GUIDES: Shelf = Shelf::cold(23);

/// The shelves that are of no use once the last iteration's wins have been gathered.
pub const OF_ITERATIONS: [Shelf; 8] =
    [ATLAS, UNWON, OPEN, AFTER_FOUL, LEGAL, NEWLY_WON, CANDIDATES, FOULED];

/// The run's guides, as the codec takes them.
pub const GUIDES: Shelf = Shelf::cold(24);
/// Grid: the iteration in which each position was lost.
pub const LOSSES: Shelf = Shelf::cold(25);
/// For each row, what taking its inner piece is worth.
pub const WITHOUT_INNER: Shelf = Shelf::warm(26);
/// Planes of a smaller table, on their way to a grid.
pub const SMALLER_RESULTS: codec::ResultPlanes =
    codec::ResultPlanes { won: Shelf::cold(27), lost: Shelf::cold(28) };
/// The summary of a smaller table.
pub const SMALLER_SUMMARY: Shelf = Shelf::warm(38);
/// Grid: the losses of a table whose wins are being derived.
pub const STORED_LOSSES: Shelf = Shelf::cold(29);
/// Grid: the same as its file has them, if the inner piece has a twin.
pub const ORDERED_LOSSES: Shelf = Shelf::cold(39);

/// Planes: what is won and lost with one side to move. They outlive the run that finds them.
pub const fn results(turn: Color) -> codec::ResultPlanes {
    codec::ResultPlanes { won: Shelf::cold(30 + turn as u8), lost: Shelf::cold(32 + turn as u8) }
}

/// Grid: the losses of the table that the winner's capture of a piece leads to.
pub const fn smaller_losses(victim: Kind) -> Shelf {
    Shelf::cold(40 + victim as u8)
}

/// Grid: the wins of the table that the loser's capture of a piece leads to.
pub const fn smaller_wins(victim: Kind) -> Shelf {
    Shelf::cold(48 + victim as u8)
}

/// The room that a [log](super::log) takes while it is written.
pub const LOG_PART_BYTES: usize = 16 << 10;

/// The slots of a desk, by use.
pub mod slot {
    use super::SLOTS;
    use crate::xiangqi::work::GridReader;

    /// The two halves of the atlas.
    pub const ATLAS: [usize; 2] = [0, 1];
    /// The block's own strings: see [`Visit::open`](crate::xiangqi::solve::visit::Visit::open).
    pub const OWN: usize = 2;
    /// The part of a [log](crate::xiangqi::solve::log) that is being read.
    pub const LOG: usize = 15;
    const SHARED: usize = 16;

    /// The most blocks that one side's moves join a block to, itself included.
    pub const NEIGHBOURS: usize = (SLOTS - SHARED) / 2;
    /// A set of positions in each of those, and a second one.
    pub const AROUND: [usize; 2] = [SHARED, SHARED + NEIGHBOURS];

    /// In place of the neighbours, a pass may have readers that go anywhere in a table: seven of
    /// grids, and then one of lists.
    pub const fn reader(number: usize) -> usize {
        SHARED + number * GridReader::SLOTS
    }
}

/// The most planes and lists that a task of an iteration takes from its room. A trail counts as six.
const SETS_IN_ROOM: usize = 14;

/// The room for a task of an iteration.
pub fn room_for_sets(blocks: &Blocks<'_>) -> usize {
    let sets = Room::size::<u128>(blocks.rows().saturating_add(1)).saturating_mul(SETS_IN_ROOM);
    sets.saturating_add(4 * Room::size::<u128>(blocks.rows().div_ceil(64)) + 2 * LOG_PART_BYTES)
}

/// The room for a task that goes through a grid sheet by sheet, and has a number for each row.
pub fn room_for_sheets(blocks: &Blocks<'_>) -> usize {
    Room::size::<u16>(blocks.rows()).saturating_add(2 * Grid::SHEET_BYTES)
}

/// The room for a task that also has a number for each cell, a trail, and four sets.
pub fn room_for_values(blocks: &Blocks<'_>) -> usize {
    let rows = blocks.rows().saturating_add(1);
    let parts = [
        Room::size::<Values>(rows),
        Room::size::<[u8; Square::COUNT]>(rows),
        Room::size::<u128>(rows).saturating_mul(4),
    ];
    parts.into_iter().fold(room_for_sheets(blocks), usize::saturating_add)
}

/// The room that is foreseen for dividing a graph of suspects, and for settling a batch. Small
/// tables have more suspects for their size.
pub fn room_for_graphs(layout: &Layout) -> u64 {
    layout.rows().saturating_mul(4).min(8 << 20).max(layout.rows())
}

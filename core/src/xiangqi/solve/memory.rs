//! All of the solver's memory: what lies on each shelf, and what a task needs beside it.

use super::items::gains::Gains;
use super::items::node::{Link, Node};
use super::items::parts::{Bond, Member};
use super::items::place::Place;
use super::items::proposal::Proposal;
use super::progress::Progress;
use super::shelf::{Arrays, Grids, Lists, Logs, Planes, Pools, Trails, shelves};
use super::values::Values;
use crate::xiangqi::codec::{GuideRecord, ResultPlanes};
use crate::xiangqi::index::Layout;
use crate::xiangqi::work::{Blocks, Grid, Room, SLOTS};
use crate::xiangqi::{Color, Square};

// Where there are two alike, they are for Red and for Black to move.
shelves! {
    /// How far the table is, as one record.
    PROGRESS: Arrays<Progress> = warm;
    /// The run's longest win and its counts, as the codec takes them.
    SUMMARY: Arrays<u64> = warm;
    /// What all blocks have in common: see `moves::atlas`.
    ATLAS_OCCUPIED: Planes = warm;
    ATLAS_PLACES: Arrays<Place> = warm;

    // From the set-up to the results. The first four have a part for each stage.

    /// Legal, and with no capture that wins.
    FIRST_UNWON[2]: Planes = cold;
    /// Legal, and with no capture that wins or draws.
    FIRST_OPEN[2]: Planes = cold;
    /// What a run has found in the stages so far.
    STAGES_WON: Planes = cold;
    STAGES_LOST: Planes = cold;
    /// The last stage as the pawn that steps into it sees it: what is lost if the pawn is the
    /// winner's, and else what is legal and not won.
    AHEAD: Planes = warm;

    /// The results. Until a run for distances ends, they hold all that it could find.
    WON[2]: Planes = cold;
    LOST[2]: Planes = cold;
    /// For distances: a capture wins.
    WON_AT_ONCE[2]: Planes = cold;

    // The iterations.

    /// Winner to move: legal and not yet won. An illegal move thus never saves the loser.
    UNWON: Planes = warm;
    /// Loser to move: legal, not lost, and with no capture that still holds out.
    OPEN: Planes = warm;
    /// Winner to move: a check or a chase may have led here.
    AFTER_FOUL: Planes = warm;
    /// The same, if the move was a step of the loser's king.
    AFTER_KINGS_FOUL: Planes = warm;
    /// Winner to move: won in the latest iteration.
    NEWLY_WON: Lists = warm;
    /// Loser to move: lost in the latest iteration.
    NEWLY_LOST: Lists = warm;
    /// For results: what the latest sweep has found to be won, and to be lost.
    SWEPT_WON: Lists = warm;
    SWEPT_LOST: Lists = warm;
    /// For results: won since the last round of traps.
    WON_MEANWHILE: Lists = warm;
    /// A part for each iteration: the winner's quickest capture wins in it.
    WON_BY_CAPTURE: Trails = cold;
    /// A part for each iteration: the loser's last capture is known to lose from it on.
    OPENED: Trails = cold;
    /// A part for each iteration: lost in it.
    HISTORY: Trails = cold;

    // The traps.

    /// Loser to move: the *candidates*, whose every move loses or may be a foul.
    CANDIDATES: Lists = warm;
    /// Winner to move: where the candidates' moves lead if they do not lose, and perhaps more.
    FOULED: Lists = warm;
    /// Loser to move: the candidates that are new, or have one way out fewer.
    SEEDS: Lists = warm;
    /// The candidates and the fouled positions that have passed a first test.
    SIFTED_CANDIDATES: Lists = warm;
    SIFTED_FOULED: Lists = warm;
    /// The candidates and the fouled positions that have not yet been gathered.
    LOSER_POOL: Pools = warm;
    WINNER_POOL: Pools = warm;
    /// Loser to move: the candidates that a trap may still hold.
    TRAPPED: Lists = warm;
    /// Winner to move: the fouled positions with a reply that leads to a trapped one.
    PERPETUATE: Lists = warm;
    /// Loser to move: what the last pass added to the trapped positions, or took from them.
    LOSER_NEWS: Lists = warm;
    /// Winner to move: what the last pass made perpetuate, or found to be an escape.
    WINNER_NEWS: Lists = warm;
    /// The trapped and the perpetuate positions while checks and chases are not told apart.
    TRAPPED_BY_ANY: Lists = warm;
    PERPETUATE_BY_ANY: Lists = warm;

    // The graph of suspects, and the guides.

    /// Loser to move: the trapped positions that must be examined one by one.
    SUSPECTS: Lists = warm;
    NODES[2]: Logs<Node> = warm;
    LINKS[2]: Logs<Link> = warm;
    /// The positions in those logs, and which of them the links join.
    MEMBERS[2]: Arrays<Member> = warm;
    BONDS[2]: Logs<Bond> = warm;
    /// The batch of each position in those logs.
    BATCH_OF[2]: Arrays<u32> = warm;
    /// A part for each batch: the slots of the suspects that it holds in a trap.
    BATCH_CONVICTED: Arrays<u64> = warm;
    /// A part for each batch: the winner's choices.
    BATCH_CHOICES: Arrays<Proposal> = warm;
    /// Loser to move: the suspects that are in a trap, each only in the slot that a probe reads.
    CONVICTED: Lists = warm;
    /// The winner's choices in the graph, which may be needed as guides.
    CHOICES: Logs<Proposal> = warm;
    /// The guides that the iterations have proposed.
    PROPOSED_GUIDES: Logs<Proposal> = cold;
    /// The run's guides, as the codec takes them.
    GUIDES: Arrays<GuideRecord> = cold;
    /// The iteration in which each position was lost.
    LOSSES: Grids = cold;

    // The smaller tables. Where there are six, they are for each kind of piece that can be taken.

    /// A smaller table's results as they are decoded.
    SMALLER_WON: Planes = cold;
    SMALLER_LOST: Planes = cold;
    /// What a capture gains in each row of it.
    SMALLER_GAINS[6]: Arrays<Gains> = cold;
    SMALLER_SUMMARY: Arrays<u64> = warm;
    /// The losses that the winner's captures lead to, and the wins that the loser's do.
    SMALLER_LOSSES[6]: Grids = cold;
    SMALLER_WINS[6]: Grids = cold;
    /// The losses of a table whose wins are being derived.
    STORED_LOSSES: Grids = cold;
    /// The same as its file has them, if the inner piece has a twin.
    ORDERED_LOSSES: Grids = cold;
}

const _: () = assert!(SHELF_COUNT <= crate::xiangqi::work::Shelf::FIRST_OF_CODEC as usize);

/// The results with one side to move, as the codec takes them.
pub const fn results(turn: Color) -> ResultPlanes {
    ResultPlanes { won: WON[turn as usize].untyped(), lost: LOST[turn as usize].untyped() }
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

    /// In place of the neighbours, a pass may have up to seven readers that go anywhere in a table.
    pub const fn reader(number: usize) -> usize {
        SHARED + number * GridReader::SLOTS
    }
}

/// The planes in which a task follows moves: see `moves::Reach`.
const REACH_PLANES: usize = 4;

/// The bytes of a plane or a list.
fn set_bytes(blocks: &Blocks<'_>) -> usize {
    Room::size::<u128>(blocks.rows().saturating_add(1))
}

/// The room for a task of an iteration: for following moves, for a trail or as many lists as take
/// the same room, for four more sets, and for two logs.
pub fn room_for_sets(blocks: &Blocks<'_>) -> usize {
    let trail = Square::COUNT.div_ceil(size_of::<u128>());
    let sets = set_bytes(blocks).saturating_mul(REACH_PLANES + trail + 4);
    sets.saturating_add(4 * Room::size::<u128>(blocks.rows().div_ceil(64)) + 2 * LOG_PART_BYTES)
}

/// The room for a task that goes through a grid sheet by sheet, and has a plane.
pub fn room_for_sheets(blocks: &Blocks<'_>) -> usize {
    set_bytes(blocks).saturating_add(2 * Grid::SHEET_BYTES + Room::size::<Values>(Square::COUNT))
}

/// The room for a task that also has a number for each cell, a trail, and two more sets.
pub fn room_for_values(blocks: &Blocks<'_>) -> usize {
    let rows = blocks.rows().saturating_add(1);
    let parts = [
        Room::size::<Values>(rows),
        Room::size::<[u8; Square::COUNT]>(rows),
        set_bytes(blocks).saturating_mul(2),
    ];
    parts.into_iter().fold(room_for_sheets(blocks), usize::saturating_add)
}

/// The room that is foreseen for dividing a graph of suspects, and for settling a batch. Small
/// tables have more suspects for their size.
pub fn room_for_graphs(layout: &Layout) -> u64 {
    layout.rows().saturating_mul(4).min(8 << 20).max(layout.rows())
}

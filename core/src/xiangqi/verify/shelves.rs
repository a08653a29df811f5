//! What the verifier keeps on which shelf.

use crate::xiangqi::codec::ResultPlanes;
use crate::xiangqi::work::{Host, Shelf};
use crate::xiangqi::{Color, Kind};

/// The shelves of one grid.
#[derive(Clone, Copy)]
pub struct GridShelves {
    /// The blocks in which every position has one cell, and at first all blocks.
    pub plain: Shelf,
    /// The other blocks, once each position's value is in all of its cells.
    pub filled: Shelf,
}

impl GridShelves {
    const fn pair(first: u8) -> Self {
        Self { plain: Shelf::warm(first), filled: Shelf::warm(first + 1) }
    }

    /// For a grid that is complete as it is written.
    pub const fn single(shelf: Shelf) -> Self {
        Self { plain: shelf, filled: shelf }
    }

    pub fn clear(self, host: &mut dyn Host) {
        host.clear(self.plain);
        host.clear(self.filled);
    }
}

/// The stored losses.
pub const LOSSES: GridShelves = GridShelves::pair(128);
/// The wins that follow from them.
pub const WINS: Shelf = Shelf::warm(130);
/// The distances of wins, from a file that has them.
pub const STORED_WINS: Shelf = Shelf::warm(131);
/// The winner's positions that a foul may have led to.
pub const FOULED: Shelf = Shelf::warm(132);
/// The loser's suspects. A sweep reads one of the two and writes the other.
pub const LOSERS_MARKS: [Shelf; 2] = [Shelf::warm(133), Shelf::warm(134)];
/// The same for the winner.
pub const WINNERS_MARKS: [Shelf; 2] = [Shelf::warm(135), Shelf::warm(136)];
/// The guides.
pub const GUIDES: Shelf = Shelf::warm(137);
/// The stored summary.
pub const SUMMARY: Shelf = Shelf::warm(138);
/// Each block's own summary.
pub const COUNTS: Shelf = Shelf::cold(139);
/// Each task's least finding.
pub const FINDINGS: Shelf = Shelf::warm(140);
/// A smaller table's results, on their way into a grid.
pub const SMALLER_RESULTS: ResultPlanes =
    ResultPlanes { won: Shelf::warm(141), lost: Shelf::warm(142) };
/// What a graph has beyond its room: nodes, edges, the two arrays of a game, and the seeds.
pub const GRAPH: [Shelf; 5] =
    [Shelf::warm(143), Shelf::warm(144), Shelf::warm(145), Shelf::warm(146), Shelf::warm(180)];

/// The stored results with one side to move.
pub const fn results(turn: Color) -> ResultPlanes {
    ResultPlanes { won: Shelf::cold(147 + turn as u8), lost: Shelf::cold(149 + turn as u8) }
}

/// The table that the winner reaches by taking a piece of this kind.
pub const fn gain(victim: Kind) -> GridShelves {
    GridShelves::pair(152 + 2 * victim as u8)
}

/// The table that the loser reaches by taking a piece of this kind.
pub const fn escape(victim: Kind) -> GridShelves {
    GridShelves::pair(166 + 2 * victim as u8)
}

/// Clears all of the verifier's shelves.
pub fn clear_all(host: &mut dyn Host) {
    for number in 128..192 {
        host.clear(Shelf::warm(number));
        host.clear(Shelf::cold(number));
    }
}

/// Clears what the search for traps has left.
pub fn clear_traps(host: &mut dyn Host) {
    let marks = LOSERS_MARKS.into_iter().chain(WINNERS_MARKS);
    marks.chain(GRAPH).chain([FOULED]).for_each(|shelf| host.clear(shelf));
}

//! What the proof of results keeps on which shelf.

use crate::xiangqi::codec::ResultPlanes;
use crate::xiangqi::work::Shelf;
use crate::xiangqi::{Color, Kind};

/// A table's results, as the codec gives them.
pub const DECODED: ResultPlanes = ResultPlanes { won: Shelf::warm(150), lost: Shelf::warm(151) };

/// The stored losses. Once they agree with the moves: those that are not yet grounded.
pub const fn lost(turn: Color) -> Shelf {
    Shelf::warm(152 + turn as u8)
}

/// The stored wins that are not yet grounded.
pub const fn won(turn: Color) -> Shelf {
    Shelf::warm(154 + turn as u8)
}

/// The stored draws that no foul can have led to.
pub const fn calm(turn: Color) -> Shelf {
    Shelf::warm(156 + turn as u8)
}

/// The other stored draws.
pub const fn tense(turn: Color) -> Shelf {
    Shelf::warm(158 + turn as u8)
}

/// The stored draws in which every move that does not lose may be a foul.
pub const fn cornered(turn: Color) -> Shelf {
    Shelf::warm(160 + turn as u8)
}

/// What has just left a set: the two take turns.
pub const NEWS: [Shelf; 2] = [Shelf::warm(162), Shelf::warm(163)];
/// What may be in a trap, with the loser to move, and with the winner.
pub const TRAP: [Shelf; 2] = [Shelf::warm(164), Shelf::warm(165)];
/// The part of that in which the winner may have to check for ever.
pub const CHECKING: [Shelf; 2] = [Shelf::warm(166), Shelf::warm(167)];
/// The loser's positions that a graph has shown to be in a trap.
pub const CLOSED: Shelf = Shelf::warm(168);

/// The results after a piece of this kind is taken, ready for look-ups.
pub const fn smaller(victim: Kind) -> Shelf {
    Shelf::warm(170 + victim as u8)
}

/// The same for a symmetric table's own results, from which the other side's are found.
pub const OWN: Shelf = Shelf::warm(177);

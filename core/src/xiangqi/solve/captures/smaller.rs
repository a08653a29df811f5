//! The smaller tables, as grids that captures are looked up in.

use wide::u16x8;

use crate::xiangqi::index::{Layout, Location, Placement};
use crate::xiangqi::solve::memory::WITHOUT_INNER;
use crate::xiangqi::solve::values::Values;
use crate::xiangqi::work::{Host, Shelf};
use crate::xiangqi::{Color, Metric, Piece, Square};

/// How good a capture is for the side that makes it: 0 if it is of no use, and else the more the
/// better. The best of several is thus always the greatest.
#[derive(Clone, Copy)]
pub enum Worth {
    /// The winner's: the iteration in which it wins, negated.
    Winning,
    /// The loser's: the iteration from which it is known to lose, or the greatest number for never.
    /// For DTC one that loses is ignored from the start.
    Holding(Metric),
}

impl Worth {
    /// The worth of a capture, from the iteration that decides the position after it, or 0.
    #[inline(always)]
    pub fn of(self, decided_in: u16) -> u16 {
        match (self, decided_in) {
            (Self::Winning, _) => decided_in.wrapping_neg(),
            (Self::Holding(_), 0) => u16::MAX,
            (Self::Holding(Metric::Dtm), _) => decided_in.saturating_add(1),
            (Self::Holding(Metric::Dtc), _) => 0,
        }
    }

    /// The same for a row.
    #[inline(always)]
    pub fn of_row(self, decided_in: Values) -> Values {
        match self {
            Self::Winning => decided_in.negated(),
            Self::Holding(Metric::Dtm) => {
                decided_in.map(|part| part.simd_eq(u16x8::ZERO) | part.saturating_add(u16x8::ONE))
            }
            Self::Holding(Metric::Dtc) => decided_in.map(|part| part.simd_eq(u16x8::ZERO)),
        }
    }
}

/// What taking one kind of piece leads to.
pub struct Smaller {
    pub victim: Piece,
    /// The table's index, unless the run's winner wins nothing there.
    pub layout: Option<Layout>,
    /// Its grid: the winner's wins or the loser's losses, whichever side is then to move. For DTC
    /// only the result matters, and each has the value 1.
    pub shelf: Shelf,
    /// Whether the table has the colours exchanged.
    pub swap: bool,
}

impl Smaller {
    /// Where a placement of the larger table is stored, without the piece in place `taken`.
    #[inline(always)]
    pub fn locate(&self, layout: &Layout, larger: &Placement, taken: usize) -> Location {
        let mut placement = *larger;
        for (place, (square, &next)) in (0_u8..).zip(placement.iter_mut().zip(&larger[1..])) {
            *square = if place < taken as u8 { *square } else { next };
        }
        if self.swap {
            // The smaller table starts with the larger one's Black.
            let pieces = &mut placement[..layout.pieces.len()];
            pieces.rotate_right(layout.starts[Color::Black as usize][0].into());
            pieces.iter_mut().for_each(|square| *square = square.flipped());
        }
        layout.locate_placement(&placement)
    }

    /// Where a piece of the larger table comes in a placement, without the one in place `taken`.
    pub fn place_of(&self, layout: &Layout, place: usize, taken: usize) -> usize {
        let turn = if self.swap { layout.starts[Color::Black as usize][0].into() } else { 0 };
        (place - usize::from(place > taken) + turn) % layout.pieces.len()
    }

    /// A square of the larger table as this one stores it.
    #[inline(always)]
    pub fn image(&self, square: Square, mirrored: bool) -> Square {
        let square = if self.swap { square.flipped() } else { square };
        if mirrored { square.mirrored() } else { square }
    }
}

/// All that one side's captures lead to, on the shelves.
pub struct Captures {
    pub taker: Color,
    pub worth: Worth,
    /// The kinds of piece whose capture can be worth anything.
    pub victims: heapless::Vec<Smaller, { Self::MOST_VICTIMS }>,
}

impl Captures {
    /// Every kind but the king.
    pub const MOST_VICTIMS: usize = 6;

    /// What taking the inner piece leads to, if that is one of these captures.
    pub fn of_inner(&self, layout: &Layout) -> Option<&Smaller> {
        self.victims.iter().find(|smaller| smaller.victim == layout.inner())
    }

    /// Whether the winner wins anything in any of the smaller tables.
    pub fn lead_to_wins(&self) -> bool {
        self.victims.iter().any(|smaller| smaller.layout.is_some())
    }

    /// Clears the shelves.
    pub fn forget(self, host: &mut dyn Host) {
        self.victims.iter().for_each(|smaller| host.clear(smaller.shelf));
        host.clear(WITHOUT_INNER);
    }
}

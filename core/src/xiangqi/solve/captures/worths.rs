//! What a capture is worth, for each of a piece's 90 squares.

use bytemuck::Pod;

use crate::xiangqi::solve::items::gains::Gains;
use crate::xiangqi::solve::values::Values;
use crate::xiangqi::{Square, Squares};

/// A worth for each square. All zeros is worth nothing, and of two captures the greater counts.
pub trait Worths: Pod {
    /// The squares that are worth anything.
    fn any(&self) -> Squares;

    /// Across the middle file.
    fn mirrored(&self) -> Self;

    /// Across the river.
    fn flipped(&self) -> Self;
}

impl Gains {
    #[inline(always)]
    fn map(&self, change: impl Fn(Squares) -> Squares) -> Self {
        Self { wins: change(Squares(self.wins)).0, holds: change(Squares(self.holds)).0 }
    }
}

impl Worths for Gains {
    #[inline(always)]
    fn any(&self) -> Squares {
        Squares(self.holds)
    }

    #[inline(always)]
    fn mirrored(&self) -> Self {
        self.map(Squares::mirrored)
    }

    #[inline(always)]
    fn flipped(&self) -> Self {
        // Reversing the bits turns the board half round.
        self.map(|cells| Squares(cells.0.reverse_bits() >> (128 - Square::COUNT)).mirrored())
    }
}

impl Worths for Values {
    #[inline(always)]
    fn any(&self) -> Squares {
        !self.having(0)
    }

    #[inline(always)]
    fn mirrored(&self) -> Self {
        Values::mirrored(self)
    }

    #[inline(always)]
    fn flipped(&self) -> Self {
        Values::flipped(self)
    }
}

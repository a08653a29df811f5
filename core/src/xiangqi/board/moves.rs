//! A move, and a list of them.

use core::fmt;

use super::Square;

/// A move. It prints in ICCS, as `h2e2`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move {
    /// The square that the piece leaves.
    pub from: Square,
    /// The square that it reaches.
    pub to: Square,
}

impl Move {
    /// Reads plain ICCS: four characters, ranks 0-9, in either case.
    pub fn from_iccs(text: &str) -> Option<Self> {
        let (from, to) = text.split_at_checked(2)?;
        Some(Self { from: Square::from_iccs(from)?, to: Square::from_iccs(to)? })
    }

    /// The move in the [mirrored](super::Position::mirrored) position.
    #[must_use]
    pub const fn mirrored(self) -> Self {
        Self { from: self.from.mirrored(), to: self.to.mirrored() }
    }

    /// The move in the [colour-swapped](super::Position::swapped) position.
    #[must_use]
    pub const fn flipped(self) -> Self {
        Self { from: self.from.flipped(), to: self.to.flipped() }
    }

    /// Where the piece on `square` stands after this move, if it is not taken.
    pub fn follow(self, square: Square) -> Square {
        if square == self.from { self.to } else { square }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.from, self.to)
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The moves of one position. It dereferences to a slice.
#[derive(Clone, Debug, Default)]
pub struct Moves(heapless::Vec<Move, { Moves::CAPACITY }>);

impl Moves {
    /// No position has more moves: a full army whose pieces all move freely has 119.
    pub const CAPACITY: usize = 120;

    #[inline]
    pub(super) fn push(&mut self, mv: Move) {
        let pushed = self.0.push(mv);
        debug_assert!(pushed.is_ok());
    }

    /// Puts some moves first. Those and the others each keep their order.
    pub(crate) fn bring_forward(&mut self, is_wanted: impl Fn(Move) -> bool) {
        let mut wanted = 0;
        for place in 0..self.0.len() {
            if is_wanted(self.0[place]) {
                (wanted..place).rev().for_each(|at| self.0.swap(at, at + 1));
                wanted += 1;
            }
        }
    }
}

impl core::ops::Deref for Moves {
    type Target = [Move];
    #[inline]
    fn deref(&self) -> &[Move] {
        &self.0
    }
}

impl IntoIterator for Moves {
    type Item = Move;
    type IntoIter = <heapless::Vec<Move, { Moves::CAPACITY }> as IntoIterator>::IntoIter;
    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

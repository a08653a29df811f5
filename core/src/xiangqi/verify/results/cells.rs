//! Sets of cells, in a form that the compiler turns into vectors.

use core::ops::{BitAnd, BitOr};

use bytemuck::{Pod, Zeroable};

use crate::xiangqi::Squares;

/// Some cells of a row, as two words. Loops over a `u128` do not become vector instructions.
#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct Cells([u64; 2]);

impl Cells {
    pub const NONE: Self = Self([0; 2]);
    pub const ALL: Self = Self::of(Squares::ALL);

    #[inline(always)]
    pub const fn of(squares: Squares) -> Self {
        Self([squares.0 as u64, (squares.0 >> 64) as u64])
    }

    #[inline(always)]
    pub const fn squares(self) -> Squares {
        Squares((self.0[1] as u128) << 64 | self.0[0] as u128)
    }

    #[inline(always)]
    pub const fn is_empty(self) -> bool {
        self.0[0] | self.0[1] == 0
    }

    #[inline(always)]
    pub const fn without(self, other: Self) -> Self {
        Self([self.0[0] & !other.0[0], self.0[1] & !other.0[1]])
    }

    /// The cells from which the square `delta` on is in this set. Files wrap around, and some of
    /// the cells may be off the board.
    #[inline(always)]
    pub const fn before(self, delta: i32) -> Self {
        let [low, high] = self.0;
        match delta {
            1..64 => Self([low >> delta | high << (64 - delta), high >> delta]),
            64.. => Self([high >> (delta - 64), 0]),
            -63..0 => Self([low << -delta, high << -delta | low >> (64 + delta)]),
            ..=-64 => Self([0, low << (-delta - 64)]),
            0 => self,
        }
    }

    #[inline(always)]
    pub const fn mirrored(self) -> Self {
        Self::of(self.squares().mirrored())
    }
}

impl BitAnd for Cells {
    type Output = Self;
    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self([self.0[0] & other.0[0], self.0[1] & other.0[1]])
    }
}

impl BitOr for Cells {
    type Output = Self;
    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self([self.0[0] | other.0[0], self.0[1] | other.0[1]])
    }
}

/// Some of the rows of a run: a bit for each index.
pub type Rows = u128;

/// The first so many rows.
#[inline(always)]
pub const fn first_rows(count: usize) -> Rows {
    (1 << count) - 1
}

/// Visits the indexes of some rows, in ascending order.
#[inline(always)]
pub fn for_each_row(rows: Rows, mut visit: impl FnMut(usize)) {
    for (first, mut word) in [(0, rows as u64), (64, (rows >> 64) as u64)] {
        while word != 0 {
            visit(first + word.trailing_zeros() as usize);
            word &= word - 1;
        }
    }
}

/// The same indexes, as an iterator.
#[inline(always)]
pub fn indexes(rows: Rows) -> impl Iterator<Item = usize> {
    Squares(rows).map(|square| square.index())
}

/// Some cells in each row of a run. The rows beyond its end are empty.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Strip(pub [Cells; Strip::LEN]);

impl Strip {
    /// The longest run, rounded up to whole vectors.
    pub const LEN: usize = 96;
    pub const EMPTY: Self = Self([Cells::NONE; Self::LEN]);

    /// Replaces the strip by some rows.
    #[inline(always)]
    pub fn fill_from(&mut self, rows: &[Cells]) {
        *self = Self::EMPTY;
        self.0[..rows.len()].copy_from_slice(rows);
    }

    /// The rows that have any cell.
    #[inline(always)]
    pub fn rows(&self) -> Rows {
        #[inline(always)]
        fn word(rows: &[Cells]) -> u64 {
            let mut word = 0;
            for (index, cells) in rows.iter().enumerate() {
                word |= u64::from(!cells.is_empty()) << index;
            }
            word
        }
        Rows::from(word(&self.0[..64])) | Rows::from(word(&self.0[64..])) << 64
    }

    /// Combines each row with that of another strip.
    #[inline(always)]
    fn combine(&mut self, other: &Self, combine: impl Fn(u64, u64) -> u64) {
        let words: &mut [u64] = bytemuck::cast_slice_mut(&mut self.0);
        let others: &[u64] = bytemuck::cast_slice(&other.0);
        for (word, &other) in words.iter_mut().zip(others) {
            *word = combine(*word, other);
        }
    }

    #[inline(always)]
    pub fn add(&mut self, other: &Self) {
        self.combine(other, |own, other| own | other);
    }

    #[inline(always)]
    pub fn keep(&mut self, other: &Self) {
        self.combine(other, |own, other| own & other);
    }

    #[inline(always)]
    pub fn remove(&mut self, other: &Self) {
        self.combine(other, |own, other| own & !other);
    }

    /// Replaces the strip by the rest of `whole`.
    #[inline(always)]
    pub fn invert_within(&mut self, whole: &Self) {
        self.combine(whole, |own, whole| whole & !own);
    }
}

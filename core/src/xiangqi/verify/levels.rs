//! A row of distances, written so that both sides prefer the greater number.

use core::ops::{Index, IndexMut};

use bytemuck::{Pod, Zeroable};
use wide::i8x16;

use crate::xiangqi::{Square, Squares};

/// The level of a position that is not won, or not lost.
pub const NEVER: u16 = u16::MAX;

/// A row's 90 cells, padded to whole vectors.
pub const WIDTH: usize = 96;

/// One number for each cell of a row.
///
/// As the *worth* of a position to the side that moves into it: with the winner to move it is the
/// level of the win, or [`NEVER`] for none. With the loser to move it is *minus* the level of the
/// loss, or 0 for none. Cells that are no legal position hold 0. So either side's best move is
/// simply the greatest successor, and no move to an illegal position needs to be left out.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Levels(pub [u16; WIDTH]);

/// The level of a loss that has this worth.
#[inline(always)]
pub fn loss_level(worth: u16) -> u16 {
    // The complement of 0 is `NEVER`, which the addition then leaves alone.
    (!worth).saturating_add(1)
}

/// The plies of a loss at this level.
pub fn loss_plies(level: u16) -> u32 {
    2 * u32::from(level).saturating_sub(1)
}

/// Visits a set's squares in ascending order. This is quicker than its iterator, on 128 bits.
#[inline(always)]
pub fn for_each_cell(cells: Squares, mut visit: impl FnMut(Square)) {
    let mut bits = cells.bits() as u64;
    let mut later = (cells.bits() >> 64) as u64;
    let mut first = 0;
    loop {
        while bits != 0 {
            visit(Square(first + bits.trailing_zeros() as u8));
            bits &= bits - 1;
        }
        if later == 0 {
            return;
        }
        bits = core::mem::take(&mut later);
        first = 64;
    }
}

/// For each lane, its bit among the sixteen lanes that share a word.
const BITS: Levels = {
    let mut bits = Levels::ZERO;
    let mut lane = 0;
    while lane < WIDTH {
        bits.0[lane] = 1 << (lane % 16);
        lane += 1;
    }
    bits
};

// The loops here count lanes, which compilers turn into vectors more surely than zipped iterators.
#[allow(clippy::needless_range_loop)]
impl Levels {
    /// A row that neither side would move to.
    pub const ZERO: Self = Self([0; WIDTH]);

    #[inline(always)]
    pub fn splat(value: u16) -> Self {
        Self([value; WIDTH])
    }

    /// All ones on `cells`, and 0 elsewhere.
    #[inline(always)]
    pub fn mask(cells: Squares) -> Self {
        let mut words = Self::ZERO;
        for word in 0..WIDTH / 16 {
            words.0.as_chunks_mut().0[word] = [(cells.bits() >> (16 * word)) as u16; 16];
        }
        words.zip(&BITS, |word, bit| if word & bit == 0 { 0 } else { u16::MAX })
    }

    #[inline(always)]
    pub fn zip(&self, other: &Self, combine: impl Fn(u16, u16) -> u16) -> Self {
        let mut result = Self::ZERO;
        for lane in 0..WIDTH {
            result.0[lane] = combine(self.0[lane], other.0[lane]);
        }
        result
    }

    #[inline(always)]
    pub fn map(&self, change: impl Fn(u16) -> u16) -> Self {
        self.zip(self, |value, _| change(value))
    }

    /// The greater of two rows, cell by cell.
    #[inline(always)]
    pub fn max(&self, other: &Self) -> Self {
        self.zip(other, u16::max)
    }

    /// The greatest number in the row.
    #[inline(always)]
    pub fn greatest(&self) -> u16 {
        let mut most = 0;
        for lane in 0..WIDTH {
            most = most.max(self.0[lane]);
        }
        most
    }

    /// Raises the cells of a [`mask`](Self::mask) to their values in `source`.
    #[inline(always)]
    pub fn raise_masked(&mut self, source: &Self, mask: &Self) {
        *self = self.max(&source.zip(mask, |value, mask| value & mask));
    }

    /// Raises each of `cells` to its value in `source`.
    #[inline(always)]
    pub fn raise(&mut self, source: &Self, cells: Squares) {
        self.raise_masked(source, &Self::mask(cells));
    }

    /// This row on `cells`, and 0 elsewhere.
    #[inline(always)]
    pub fn only(&self, cells: Squares) -> Self {
        self.zip(&Self::mask(cells), |value, mask| value & mask)
    }

    /// The cells in which this row and another pass a test.
    #[inline(always)]
    pub fn cells(&self, other: &Self, test: impl Fn(u16, u16) -> bool) -> Squares {
        let mut flags = [0; WIDTH];
        for lane in 0..WIDTH {
            flags[lane] = -i8::from(test(self.0[lane], other.0[lane]));
        }
        let mut bits = 0;
        for word in 0..WIDTH / 16 {
            bits |= u128::from(i8x16::new(flags.as_chunks().0[word]).to_bitmask()) << (16 * word);
        }
        Squares::from_bits(bits)
    }

    #[inline(always)]
    pub fn cells_where(&self, test: impl Fn(u16) -> bool) -> Squares {
        self.cells(self, |value, _| test(value))
    }

    /// The row across the middle file.
    #[inline(always)]
    pub fn mirrored(&self) -> Self {
        let mut image = Self::ZERO;
        for rank in 0..10 {
            for file in 0..9 {
                image.0[rank * 9 + file] = self.0[rank * 9 + 8 - file];
            }
        }
        image
    }
}

impl Index<Square> for Levels {
    type Output = u16;
    #[inline(always)]
    fn index(&self, cell: Square) -> &u16 {
        &self.0[cell.index()]
    }
}

impl IndexMut<Square> for Levels {
    #[inline(always)]
    fn index_mut(&mut self, cell: Square) -> &mut u16 {
        &mut self.0[cell.index()]
    }
}

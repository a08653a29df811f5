//! A row of distances, written so that both sides prefer the greater number.

use core::ops::{Index, IndexMut};

use bytemuck::{Pod, Zeroable};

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
    for (first, mut bits) in [(0, cells.bits() as u64), (64, (cells.bits() >> 64) as u64)] {
        while bits != 0 {
            visit(Square(first + bits.trailing_zeros() as u8));
            bits &= bits - 1;
        }
    }
}

/// Each byte, with its bits spread over eight lanes.
static LANES: [[u16; 8]; 256] = {
    let mut lanes = [[0; 8]; 256];
    let mut i = 0;
    while i < 256 * 8 {
        lanes[i / 8][i % 8] = ((i / 8) >> (i % 8) & 1) as u16 * u16::MAX;
        i += 1;
    }
    lanes
};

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
        let mut mask = Self::ZERO;
        for (lanes, byte) in mask.0.as_chunks_mut().0.iter_mut().zip(cells.bits().to_le_bytes()) {
            *lanes = LANES[usize::from(byte)];
        }
        mask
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
        self.0.iter().fold(0, |most, &value| most.max(value))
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
        for ((flag, &a), &b) in flags.iter_mut().zip(&self.0).zip(&other.0) {
            *flag = u8::from(test(a, b));
        }
        let mut bits = [0; 16];
        for (byte, &eight) in bits.iter_mut().zip(flags.as_chunks().0) {
            // The product gathers the low bit of each byte into the top byte.
            *byte = (u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
        }
        Squares::from_bits(u128::from_le_bytes(bits))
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

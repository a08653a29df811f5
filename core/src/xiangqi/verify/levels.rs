//! A row of distances, written so that both sides prefer the greater number.

use core::ops::{Index, IndexMut};

use crate::xiangqi::index::Slot;
use crate::xiangqi::{Square, Squares};

/// The level of a position that is not won, or not lost.
pub const NEVER: u16 = u16::MAX;

/// A row's 90 cells, padded to whole vectors.
const WIDTH: usize = 96;

/// One number for each cell of a row.
///
/// With the winner to move it is the level of the win, or `u16::MAX` for none. With the loser to
/// move it is *minus* the level of the loss, or 0 for none. Cells that are no legal position hold
/// 0. So either side's best move is simply the greatest successor, and no move to an illegal
/// position needs to be left out.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub struct Levels(pub(super) [u16; WIDTH]);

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

/// The level of the loss that a cell holds with the loser to move.
#[inline(always)]
pub fn loss_level(cell: u16) -> u16 {
    // Minus one wraps 0 round to `NEVER`, which the addition then leaves alone.
    (!cell).saturating_add(1)
}

/// The plies of a loss at this level.
pub fn loss_plies(level: u16) -> u32 {
    2 * u32::from(level).saturating_sub(1)
}

/// The cell of a whole table in one slot.
#[inline(always)]
pub fn at(table: &[Levels], slot: Slot) -> u16 {
    table[slot.row() as usize][slot.square()]
}

impl Levels {
    /// A row that neither side would move to.
    pub const ZERO: Self = Self([0; WIDTH]);

    #[inline(always)]
    pub(super) fn splat(value: u16) -> Self {
        Self([value; WIDTH])
    }

    #[inline(always)]
    pub(super) fn zip(&self, other: &Self, combine: impl Fn(u16, u16) -> u16) -> Self {
        let mut result = *self;
        result.0.iter_mut().zip(&other.0).for_each(|(a, &b)| *a = combine(*a, b));
        result
    }

    #[inline(always)]
    pub(super) fn map(&self, change: impl Fn(u16) -> u16) -> Self {
        self.zip(self, |value, _| change(value))
    }

    /// The greater of two rows, cell by cell.
    #[must_use]
    pub fn max(&self, other: &Self) -> Self {
        self.zip(other, u16::max)
    }

    /// Raises each of `cells` to its value in `source`.
    #[inline(always)]
    pub(super) fn raise(&mut self, source: &[u16; WIDTH], cells: Squares) {
        let mut mask = [[0; 8]; WIDTH / 8];
        for (lanes, byte) in mask.iter_mut().zip(cells.bits().to_le_bytes()) {
            *lanes = LANES[usize::from(byte)];
        }
        for ((own, &other), &mask) in self.0.iter_mut().zip(source).zip(mask.as_flattened()) {
            *own = (*own).max(other & mask);
        }
    }

    /// This row on `cells`, and 0 elsewhere.
    #[inline(always)]
    pub(super) fn only(&self, cells: Squares) -> Self {
        let mut result = Self::ZERO;
        result.raise(&self.0, cells);
        result
    }

    /// The cells in which this row and another pass a test.
    #[inline(always)]
    pub(super) fn cells(&self, other: &Self, test: impl Fn(u16, u16) -> bool) -> Squares {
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
    pub(super) fn cells_where(&self, test: impl Fn(u16) -> bool) -> Squares {
        self.cells(self, |value, _| test(value))
    }

    /// The row across the middle file.
    pub(super) fn mirrored(mut self) -> Self {
        self.0.as_chunks_mut::<9>().0.iter_mut().for_each(|rank| rank.reverse());
        self
    }
}

impl From<&[u16; Square::COUNT]> for Levels {
    fn from(cells: &[u16; Square::COUNT]) -> Self {
        let mut row = Self::ZERO;
        row.0[..Square::COUNT].copy_from_slice(cells);
        row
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

//! A number for each cell of a row, in a shape that the compiler turns into vector instructions.

use bytemuck::{Pod, Zeroable};

use crate::xiangqi::work::Cells;
use crate::xiangqi::{Square, Squares};

const WIDTH: usize = 96;
const LANES: usize = 16;

/// Each lane's bit in its sixth of a set of cells.
const BITS: [u16; LANES] = {
    let mut bits = [0; LANES];
    let mut lane = 0;
    while lane < LANES {
        bits[lane] = 1 << lane;
        lane += 1;
    }
    bits
};

/// The 90 cells of a row, and six more that mean nothing.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Values(pub [u16; WIDTH]);

impl Values {
    pub const ZERO: Self = Self([0; WIDTH]);

    #[inline(always)]
    pub fn from_cells(cells: &Cells) -> Self {
        let mut values = Self::ZERO;
        values.0[..Square::COUNT].copy_from_slice(cells);
        values
    }

    #[inline(always)]
    pub fn cells(&self) -> Cells {
        core::array::from_fn(|cell| self.0[cell])
    }

    #[inline(always)]
    pub fn map(mut self, change: impl Fn(u16) -> u16) -> Self {
        self.0.iter_mut().for_each(|value| *value = change(*value));
        self
    }

    /// Raises each of `cells` to its value in `source`.
    #[inline(always)]
    pub fn raise(&mut self, cells: Squares, source: &Self) {
        let parts = self.0.as_chunks_mut::<LANES>().0.iter_mut();
        for (number, (own, source)) in parts.zip(source.0.as_chunks::<LANES>().0).enumerate() {
            let part = (cells.0 >> (LANES * number)) as u16;
            for lane in 0..LANES {
                own[lane] = own[lane].max(if part & BITS[lane] != 0 { source[lane] } else { 0 });
            }
        }
    }

    /// Raises each of `cells` to one value.
    #[inline(always)]
    pub fn raise_to(&mut self, cells: Squares, value: u16) {
        self.raise(cells, &Self([value; WIDTH]));
    }

    /// These values on `cells`, and 0 elsewhere.
    #[inline(always)]
    pub fn only(&self, cells: Squares) -> Self {
        let mut kept = Self::ZERO;
        kept.raise(cells, self);
        kept
    }

    /// The cells that have this value.
    #[inline(always)]
    pub fn having(&self, value: u16) -> Squares {
        let flags = self.0.map(|own| u8::from(own == value));
        Squares::from_bits(gather_flags(&flags))
    }

    #[inline(always)]
    pub fn greatest(&self) -> u16 {
        self.0.iter().copied().fold(0, u16::max)
    }

    /// The row across the middle file.
    #[inline(always)]
    pub fn mirrored(mut self) -> Self {
        self.0.as_chunks_mut::<9>().0.iter_mut().for_each(|rank| rank.reverse());
        self
    }

    /// The row across the river.
    #[inline(always)]
    pub fn flipped(mut self) -> Self {
        self.0.as_chunks_mut::<9>().0.reverse();
        self
    }
}

/// A bit for each of some bytes that are 0 or 1.
#[inline(always)]
pub fn gather_flags(flags: &[u8; WIDTH]) -> u128 {
    let mut bits = [0; 16];
    for (byte, &eight) in bits.iter_mut().zip(flags.as_chunks().0) {
        // The product gathers the low bit of each byte into the top byte.
        *byte = (u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
    }
    u128::from_le_bytes(bits)
}

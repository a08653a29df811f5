//! A number for each cell of a row, as vectors.

use bytemuck::{Pod, Zeroable};
use wide::u16x8;

use crate::xiangqi::work::{Cells, Desk, GridReader, Stop};
use crate::xiangqi::{Square, Squares};

const LANES: usize = 8;
const PARTS: usize = Square::COUNT.div_ceil(LANES);

/// For each byte, the vector whose lanes are all ones where it has a bit.
static MASKS: [u16x8; 256] = {
    let mut masks = [u16x8::new([0; LANES]); 256];
    let mut byte = 0;
    while byte < masks.len() {
        let mut lanes = [0; LANES];
        let mut lane = 0;
        while lane < LANES {
            lanes[lane] = (byte as u16 >> lane & 1).wrapping_neg();
            lane += 1;
        }
        masks[byte] = u16x8::new(lanes);
        byte += 1;
    }
    masks
};

/// The greater of each two lanes. The baseline of x86-64 has no one instruction for that.
#[inline(always)]
fn greater(a: u16x8, b: u16x8) -> u16x8 {
    a + b.saturating_sub(a)
}

/// The 90 cells of a row, and six more that mean nothing.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Values([u16x8; PARTS]);

impl Values {
    pub const ZERO: Self = Self([u16x8::new([0; LANES]); PARTS]);

    /// A row of a grid.
    #[inline(always)]
    pub fn read(grid: &mut GridReader<'_>, desk: &mut dyn Desk, row: u64) -> Result<Self, Stop> {
        let [low, high] = grid.bytes(desk, row)?;
        let mut values = low.first_chunk().map_or(Self::ZERO, Self::from_bytes);
        if let Some(high) = high.first_chunk() {
            let high = Self::from_bytes(high);
            for part in 0..PARTS {
                values.0[part] |= high.0[part] << 8;
            }
        }
        Ok(values)
    }

    #[inline(always)]
    fn from_bytes(bytes: &[u8; Square::COUNT]) -> Self {
        let mut values = Self::ZERO;
        let (whole, rest) = bytes.as_chunks::<LANES>();
        let widen = |eight: u64| u16x8::from_u8x16_low(bytemuck::cast([eight, 0]));
        for (part, &eight) in whole.iter().enumerate() {
            values.0[part] = widen(u64::from_ne_bytes(eight));
        }
        values.0[PARTS - 1] = widen(u64::from_ne_bytes([rest[0], rest[1], 0, 0, 0, 0, 0, 0]));
        values
    }

    #[inline(always)]
    pub fn cells(&self) -> Cells {
        let mut cells = [0; Square::COUNT];
        cells.copy_from_slice(&self.numbers()[..Square::COUNT]);
        cells
    }

    #[inline(always)]
    pub fn numbers(&self) -> &[u16; PARTS * LANES] {
        bytemuck::cast_ref(&self.0)
    }

    #[inline(always)]
    pub fn numbers_mut(&mut self) -> &mut [u16; PARTS * LANES] {
        bytemuck::cast_mut(&mut self.0)
    }

    #[inline(always)]
    pub fn map(mut self, change: impl Fn(u16x8) -> u16x8) -> Self {
        for part in 0..PARTS {
            self.0[part] = change(self.0[part]);
        }
        self
    }

    /// Each number taken from 0, which turns the order of all but 0 round.
    #[inline(always)]
    pub fn negated(self) -> Self {
        self.map(|part| u16x8::ZERO - part)
    }

    /// Raises each cell to its value in `source`.
    #[inline(always)]
    pub fn raise_all(&mut self, source: &Self) {
        for part in 0..PARTS {
            self.0[part] = greater(self.0[part], source.0[part]);
        }
    }

    /// Raises each of `cells` to its value in `source`.
    #[inline(always)]
    pub fn raise(&mut self, cells: Squares, source: &Self) {
        self.raise_all(&source.only(cells));
    }

    /// Raises each of `cells` to one value.
    #[inline(always)]
    pub fn raise_to(&mut self, cells: Squares, value: u16) {
        self.raise(cells, &Self([u16x8::splat(value); PARTS]));
    }

    /// These values on `cells`, and 0 elsewhere.
    #[inline(always)]
    pub fn only(mut self, cells: Squares) -> Self {
        let bytes = cells.0.to_le_bytes();
        for part in 0..PARTS {
            self.0[part] &= MASKS[usize::from(bytes[part])];
        }
        self
    }

    /// The cells that have this value.
    #[inline(always)]
    pub fn having(&self, value: u16) -> Squares {
        let mut halves = [0; 2];
        for part in 0..PARTS {
            let bits = self.0[part].simd_eq(u16x8::splat(value)).to_bitmask();
            halves[part / 8] |= u64::from(bits) << (part % 8 * LANES);
        }
        Squares::from_bits(u128::from(halves[1]) << 64 | u128::from(halves[0]))
    }

    /// The greatest number. The six beyond the cells must be 0.
    #[inline(always)]
    pub fn greatest(&self) -> u16 {
        let mut lanes = u16x8::ZERO;
        for part in 0..PARTS {
            lanes = greater(lanes, self.0[part]);
        }
        lanes.reduce_max()
    }

    /// The row across the middle file.
    #[inline(always)]
    pub fn mirrored(&self) -> Self {
        self.rearranged(|cell| cell + 8 - 2 * (cell % 9))
    }

    /// The row across the river.
    #[inline(always)]
    pub fn flipped(&self) -> Self {
        self.rearranged(|cell| (9 - cell / 9) * 9 + cell % 9)
    }

    #[inline(always)]
    fn rearranged(&self, source: impl Fn(usize) -> usize) -> Self {
        let mut image = Self::ZERO;
        for rank in 0..10 {
            for file in 0..9 {
                image.numbers_mut()[9 * rank + file] = self.numbers()[source(9 * rank + file)];
            }
        }
        image
    }
}

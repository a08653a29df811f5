//! A row's cells, in a shape that the compiler turns into vector instructions.

use canju_core::xiangqi::{Square, Squares};

pub const SQUARES: usize = Square::COUNT;

/// Each of sixteen cells' bit in their part of a set.
const BITS: [u16; 16] = {
    let (mut bits, mut i) = ([0; 16], 0);
    while i < 16 {
        bits[i] = 1 << i;
        i += 1;
    }
    bits
};

/// The 90 cells of a row, and six more that are 0.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub struct Cells([[u16; 16]; 6]);

#[inline(always)]
fn parts(set: Squares) -> [u16; 6] {
    let part = |part: u32| (set.bits() >> (16 * part)) as u16;
    [part(0), part(1), part(2), part(3), part(4), part(5)]
}

/// All ones if a bit of `part` is set.
#[inline(always)]
fn spread(part: u16, bit: u16) -> u16 {
    u16::from(part & bit == bit).wrapping_neg()
}

impl Cells {
    pub const ZERO: Self = Self([[0; 16]; 6]);

    #[inline(always)]
    pub fn squares(&mut self) -> &mut [u16; SQUARES] {
        self.0.as_flattened_mut().first_chunk_mut().expect("a row has room for every square")
    }

    #[inline(always)]
    pub fn is_zero(&self) -> bool {
        self.0.as_flattened().iter().fold(0, |any, cell| any | cell) == 0
    }

    /// Makes each cell the two-bit number that has its `low` and `high` bit from these sets.
    #[inline(always)]
    pub fn set_bits(&mut self, low: Squares, high: Squares) {
        for ((cells, low), high) in self.0.iter_mut().zip(parts(low)).zip(parts(high)) {
            for (cell, bit) in cells.iter_mut().zip(BITS) {
                *cell = spread(low, bit) & 1 | spread(high, bit) & 2;
            }
        }
    }

    /// Clears the cells outside a set.
    #[inline(always)]
    pub fn keep(&mut self, set: Squares) {
        for (cells, part) in self.0.iter_mut().zip(parts(set)) {
            cells.iter_mut().zip(BITS).for_each(|(cell, bit)| *cell &= spread(part, bit));
        }
    }

    /// The cells that have this value.
    #[inline(always)]
    pub fn having(&self, value: u16) -> Squares {
        let part = |cells: &[u16; 16]| {
            let bits =
                cells.iter().zip(BITS).map(|(&cell, bit)| if cell == value { bit } else { 0 });
            bits.fold(0, |part, bit| part | bit)
        };
        Squares::from_bits(
            self.0.iter().rev().fold(0, |set, cells| set << 16 | u128::from(part(cells))),
        )
    }

    /// Writes the cells at steps of `step`.
    #[inline(always)]
    pub fn scatter(&mut self, into: &mut [u16], step: u16) {
        let (cells, step) = (self.squares(), usize::from(step));
        if step == 1 {
            return into[..SQUARES].copy_from_slice(cells);
        }
        // A rank at a time, so that one check of the bounds serves nine cells.
        for (rank, cells) in cells.as_chunks::<9>().0.iter().enumerate() {
            let into = &mut into[9 * rank * step..][..=8 * step];
            (0..9).for_each(|file| into[file * step] = cells[file]);
        }
    }

    /// Reads what [`scatter`](Self::scatter) writes.
    #[inline(always)]
    pub fn gather(from: &[u16], step: u16) -> Self {
        let (mut row, step) = (Self::ZERO, usize::from(step));
        if step == 1 {
            row.squares().copy_from_slice(&from[..SQUARES]);
        } else {
            for (rank, cells) in row.squares().as_chunks_mut::<9>().0.iter_mut().enumerate() {
                let from = &from[9 * rank * step..][..=8 * step];
                (0..9).for_each(|file| cells[file] = from[file * step]);
            }
        }
        row
    }
}

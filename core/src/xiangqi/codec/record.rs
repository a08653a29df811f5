//! A row on its way between the two orders: its cells, and its *address* with the receiver.

use bytemuck::{Pod, Zeroable};

use super::vector::{Cell, Vector};
use crate::xiangqi::{Square, Squares};

/// The cells of a row, rounded up to whole vectors.
pub const PADDED: usize = 96;

/// A row as the encoder sees it, with 0 in the cells that do not matter.
pub trait Record: Pod + Sync {
    type Cell: Cell;

    fn address(&self) -> usize;

    fn set_address(&mut self, address: usize);

    fn cell(&self, square: usize) -> Self::Cell;

    /// One of the vectors that the cells make up. Those past the board have any value.
    fn vector<V: Vector>(&self, number: usize) -> V;

    /// The lowest and the highest value that matters.
    fn extremes(&self) -> Extremes;
}

/// The lowest and the highest of some values other than 0.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Extremes {
    pub lowest: u16,
    pub highest: u16,
}

impl Extremes {
    pub const NONE: Self = Self { lowest: u16::MAX, highest: 0 };

    #[inline(always)]
    pub fn merge(self, other: Self) -> Self {
        Self { lowest: self.lowest.min(other.lowest), highest: self.highest.max(other.highest) }
    }

    #[inline(always)]
    pub const fn differ(self) -> bool {
        self.lowest < self.highest
    }
}

/// A set of cells, with the address in the bits past the board.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Set(u128);

impl Set {
    #[inline(always)]
    pub const fn new(cells: Squares, address: usize) -> Self {
        Self(cells.bits() | (address as u128) << PADDED)
    }

    #[inline(always)]
    pub const fn cells(self) -> Squares {
        Squares::from_bits(self.0)
    }

    #[inline(always)]
    pub const fn address(self) -> usize {
        (self.0 >> PADDED) as usize
    }
}

/// The mask of a set's cells, for one of the vectors of a row.
#[inline(always)]
pub fn mask<V: Vector, C: Cell>(cells: Squares, number: usize) -> V {
    V::spread::<C>((cells.bits() >> (number * C::LANES)) as u32)
}

/// A row of results, as the two bits of 1 for a loss, 2 for a draw and 3 for a win.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Results {
    decided: Set,
    not_lost: Set,
}

impl Results {
    /// The results of the cells in `kept`.
    #[inline(always)]
    pub fn new(won: Squares, lost: Squares, kept: Squares) -> Self {
        Self {
            decided: Set::new(kept & (won | lost), 0),
            not_lost: Set::new(kept.without(lost), 0),
        }
    }

    #[inline(always)]
    pub fn won(&self) -> Squares {
        self.decided.cells() & self.not_lost.cells()
    }

    #[inline(always)]
    pub fn lost(&self) -> Squares {
        self.decided.cells().without(self.not_lost.cells())
    }
}

impl Record for Results {
    type Cell = u8;

    #[inline(always)]
    fn address(&self) -> usize {
        self.decided.address()
    }

    #[inline(always)]
    fn set_address(&mut self, address: usize) {
        self.decided = Set::new(self.decided.cells(), address);
    }

    #[inline(always)]
    fn cell(&self, square: usize) -> u8 {
        let bit = |set: Set| set.0.to_le_bytes()[square / 8 % 16] >> (square % 8) & 1;
        bit(self.decided) | bit(self.not_lost) << 1
    }

    #[inline(always)]
    fn vector<V: Vector>(&self, number: usize) -> V {
        let low = mask::<V, u8>(self.decided.cells(), number).and(V::splat(1_u8));
        low.or(mask::<V, u8>(self.not_lost.cells(), number).and(V::splat(2_u8)))
    }

    #[inline(always)]
    fn extremes(&self) -> Extremes {
        let drawn = self.not_lost.cells().without(self.decided.cells());
        let mut extremes = Extremes::NONE;
        for (value, cells) in [(1, self.lost()), (2, drawn), (3, self.won())] {
            if !cells.is_empty() {
                extremes = extremes.merge(Extremes { lowest: value, highest: value });
            }
        }
        extremes
    }
}

/// A number for each cell of a row, with the address in the last four bytes.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Numbers<C>(pub [C; PADDED]);

impl<C: Cell> Numbers<C> {
    /// The vectors of a row.
    pub const VECTORS: usize = PADDED / C::LANES;
    const ADDRESS: usize = size_of::<Self>() - size_of::<u32>();

    /// Clears the cells outside a set, and the address.
    #[inline(always)]
    pub fn keep<V: Vector>(&mut self, cells: Squares) {
        for number in 0..Self::VECTORS {
            let kept = self.vector::<V>(number).and(mask::<V, C>(cells, number));
            kept.store(&mut self.0, number * C::LANES);
        }
    }

    /// The cells that have this value.
    #[inline(always)]
    pub fn having<V: Vector>(&self, value: C) -> Squares {
        let mut bits = 0;
        for number in 0..Self::VECTORS {
            let signs = self.vector::<V>(number).equal::<C>(V::splat(value)).signs();
            let lanes = if size_of::<C>() == 1 { signs } else { every_other_bit(signs) };
            bits |= u128::from(lanes) << (number * C::LANES);
        }
        Squares::from_bits(bits)
    }

    /// The row across the middle file.
    pub fn mirrored(mut self) -> Self {
        self.0.as_chunks_mut::<9>().0.iter_mut().for_each(|rank| rank.reverse());
        self
    }
}

/// The even bits of a number, moved together.
#[inline(always)]
const fn every_other_bit(bits: u32) -> u32 {
    let pairs = (bits & 0x1111_1111) | (bits >> 1 & 0x2222_2222);
    let fours = (pairs | pairs >> 2) & 0x0f0f_0f0f;
    let eights = (fours | fours >> 4) & 0x00ff_00ff;
    (eights | eights >> 8) & 0xffff
}

impl<C: Cell> Record for Numbers<C> {
    type Cell = C;

    #[inline(always)]
    fn address(&self) -> usize {
        bytemuck::pod_read_unaligned::<u32>(&bytemuck::bytes_of(self)[Self::ADDRESS..]) as usize
    }

    #[inline(always)]
    fn set_address(&mut self, address: usize) {
        let bytes = (address as u32).to_ne_bytes();
        bytemuck::bytes_of_mut(self)[Self::ADDRESS..].copy_from_slice(&bytes);
    }

    #[inline(always)]
    fn cell(&self, square: usize) -> C {
        self.0[square]
    }

    #[inline(always)]
    fn vector<V: Vector>(&self, number: usize) -> V {
        V::load(&self.0, number * C::LANES)
    }

    #[inline(always)]
    fn extremes(&self) -> Extremes {
        let mut below_lowest = u16::MAX - 1;
        let mut highest = 0;
        for &cell in &self.0[..Square::COUNT] {
            below_lowest = below_lowest.min(cell.into().wrapping_sub(1));
            highest = highest.max(cell.into());
        }
        Extremes { lowest: below_lowest + 1, highest }
    }
}

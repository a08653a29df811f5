//! What each processor's vectors must offer.

use bytemuck::Pod;

/// The bytes of a vector.
pub const VECTOR: usize = 32;

/// Half of a vector.
pub type Half = wide::u8x16;

/// The type of a section's cells in memory: a byte, unless some value needs two.
pub trait Cell: Pod + Ord + Default + Into<u16> + Sync {
    /// How many a vector holds.
    const LANES: usize = VECTOR / size_of::<Self>();

    /// The cell for a value, if it fits.
    fn new(value: u16) -> Option<Self>;
}

impl Cell for u8 {
    #[inline(always)]
    fn new(value: u16) -> Option<Self> {
        value.try_into().ok()
    }
}

impl Cell for u16 {
    #[inline(always)]
    fn new(value: u16) -> Option<Self> {
        Some(value)
    }
}

/// 32 bytes in a register. A *mask* has all bits set in some of its cells, and none in the others.
pub trait Vector: Pod {
    /// The mask of the cells that are the same in both.
    fn equal<C: Cell>(self, other: Self) -> Self;

    /// The mask of the cells whose bit is set.
    fn spread<C: Cell>(bits: u32) -> Self;

    /// The highest bit of each byte.
    fn signs(self) -> u32;

    fn and(self, other: Self) -> Self;

    fn or(self, other: Self) -> Self;

    /// Gives each byte the value of the one that `places` names, which is among the first 16. In
    /// the second half, a place of 128 leaves the byte as it is.
    fn pick(self, places: Self) -> Self;

    /// Takes cells from both in turn, within each half: those from the start of the halves, and
    /// those from their middle on.
    fn interleave<C: Cell>(self, other: Self) -> [Self; 2];

    fn from_halves(halves: [Half; 2]) -> Self;

    fn halves(self) -> [Half; 2];

    /// Starts to bring a byte into the processor's cache, where there is a way to.
    #[inline(always)]
    fn prefetch(_byte: &u8) {}

    /// The vector with one value in every cell.
    #[inline(always)]
    fn splat<C: Cell>(cell: C) -> Self {
        Self::load(&[cell; VECTOR], 0)
    }

    #[inline(always)]
    fn load<C: Cell>(cells: &[C], at: usize) -> Self {
        bytemuck::pod_read_unaligned(bytemuck::cast_slice(&cells[at..at + C::LANES]))
    }

    #[inline(always)]
    fn store<C: Cell>(self, cells: &mut [C], at: usize) {
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut cells[at..at + C::LANES]);
        bytes.copy_from_slice(bytemuck::bytes_of(&self));
    }
}

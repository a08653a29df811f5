//! A string of bytes in memory, as tasks read it.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use super::heap::Span;

/// Strings up to this length come from the system's allocator, which has no lock for them.
pub const SMALL: usize = 2048;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct Aligned([u8; 16]);

/// The shelves hold one clone, and each slot in which it is open another.
#[derive(Clone)]
pub enum Bytes {
    Small(Arc<[Aligned]>, u32),
    InHeap(Arc<Span>, u32),
}

impl Bytes {
    /// A string of zeros outside the heap.
    pub fn small(length: u32) -> Self {
        let units = (length as usize).div_ceil(size_of::<Aligned>());
        Self::Small(std::iter::repeat_n(Aligned::zeroed(), units).collect(), length)
    }

    #[inline(always)]
    pub fn get(&self) -> &[u8] {
        match self {
            Self::Small(units, length) => &bytemuck::cast_slice(units)[..*length as usize],
            Self::InHeap(span, length) => &span.get()[..*length as usize],
        }
    }

    /// Gives it a new length, and the bytes to fill. That fails if it is open, or if its memory
    /// is too small or much too large.
    pub fn rewrite(&mut self, new_length: u32) -> Option<&mut [u8]> {
        let (memory, length) = match self {
            Self::Small(units, length) => (bytemuck::cast_slice_mut(Arc::get_mut(units)?), length),
            Self::InHeap(span, length) => (Arc::get_mut(span)?.get_mut(), length),
        };
        let waste = memory.len().checked_sub(new_length as usize)?;
        // News is written again and again, and a small string's memory counts in full anyway.
        if memory.len() > SMALL && waste > 64 + memory.len() / 16 {
            return None;
        }
        *length = new_length;
        Some(&mut memory[..new_length as usize])
    }

    /// What it takes outside the heap, with the allocator's header and its record in the index.
    pub fn small_cost(&self) -> i64 {
        match self {
            Self::Small(units, _) => size_of_val(&**units) as i64 + 64,
            Self::InHeap(..) => 0,
        }
    }

    pub fn is_in_heap(&self) -> bool {
        matches!(self, Self::InHeap(..))
    }

    /// Whether forgetting it would free some of the heap.
    pub fn is_evictable(&self) -> bool {
        matches!(self, Self::InHeap(span, _) if Arc::strong_count(span) == 1)
    }
}

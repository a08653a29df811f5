//! The solver's memory: bit planes with one word for each row, and bitmaps of rows to visit.
//!
//! Threads share them through relaxed atomics. That is enough because a pass only ever adds to
//! what other threads write, never reads what they write for its result, and the host waits for
//! all threads between passes.

use core::ops::Range;
use core::sync::atomic::Ordering::Relaxed;
use core::sync::atomic::{AtomicU8, AtomicU16, AtomicU64};

use crate::xiangqi::Squares;

/// An atomic integer, or an array of them: it has no padding, and any bytes are a value.
pub trait Shared {}
impl Shared for AtomicU8 {}
impl Shared for AtomicU16 {}
impl Shared for AtomicU64 {}
impl<T: Shared, const N: usize> Shared for [T; N] {}

/// Hands out consecutive parts of the caller's bytes.
pub struct Carver<'a>(pub &'a mut [u8]);

impl<'a> Carver<'a> {
    /// The next `count` values, or `None` if the bytes are too few or not aligned for them.
    #[allow(unsafe_code)]
    pub fn take<T: Shared>(&mut self, count: usize) -> Option<&'a [T]> {
        let bytes = self.0.split_off_mut(..count.checked_mul(size_of::<T>())?)?;
        // SAFETY: any bytes are a valid `T`, and whatever is stored in a `T` is valid bytes.
        let (_, values, _) = unsafe { bytes.align_to_mut::<T>() };
        (values.len() == count).then_some(values)
    }
}

/// One bit for each cell.
#[derive(Clone, Copy)]
pub struct Plane<'a>(pub &'a [[AtomicU64; 2]]);

impl Plane<'_> {
    #[inline(always)]
    pub fn get(self, row: usize) -> Squares {
        let [low, high] = &self.0[row];
        Squares(u128::from(high.load(Relaxed)) << 64 | u128::from(low.load(Relaxed)))
    }

    /// Overwrites a row that no other thread writes in this pass.
    #[inline(always)]
    pub fn set(self, row: usize, cells: Squares) {
        let [low, high] = &self.0[row];
        low.store(cells.0 as u64, Relaxed);
        high.store((cells.0 >> 64) as u64, Relaxed);
    }

    /// Adds cells to any row, and says whether any seemed new.
    #[inline(always)]
    pub fn add(self, row: usize, cells: Squares) -> bool {
        let new = cells.without(self.get(row));
        if !new.is_empty() {
            let [low, high] = &self.0[row];
            low.fetch_or(new.0 as u64, Relaxed);
            high.fetch_or((new.0 >> 64) as u64, Relaxed);
        }
        !new.is_empty()
    }
}

/// One bit for each row: the rows that a pass has to visit.
#[derive(Clone, Copy)]
pub struct Marks<'a>(pub &'a [AtomicU64]);

impl<'a> Marks<'a> {
    #[inline(always)]
    pub fn mark(self, row: usize) {
        let (word, bit) = (&self.0[row / 64], 1 << (row % 64));
        if word.load(Relaxed) & bit == 0 {
            word.fetch_or(bit, Relaxed);
        }
    }

    #[inline(always)]
    pub fn count(self) -> u64 {
        self.0.iter().map(|word| u64::from(word.load(Relaxed).count_ones())).sum()
    }

    /// The marked rows of some blocks of 64.
    #[inline(always)]
    pub fn rows(self, blocks: Range<usize>) -> MarkedRows<'a> {
        MarkedRows { words: &self.0[..blocks.end], next: blocks.start, bits: 0, unmark: false }
    }

    /// The same rows, unmarking them. No other thread may mark them in this pass.
    #[inline(always)]
    pub fn drain(self, blocks: Range<usize>) -> MarkedRows<'a> {
        MarkedRows { unmark: true, ..self.rows(blocks) }
    }
}

pub struct MarkedRows<'a> {
    words: &'a [AtomicU64],
    next: usize,
    bits: u64,
    unmark: bool,
}

impl Iterator for MarkedRows<'_> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        while self.bits == 0 {
            let word = self.words.get(self.next)?;
            self.next += 1;
            self.bits = word.load(Relaxed);
            if self.unmark && self.bits != 0 {
                word.store(0, Relaxed);
            }
        }
        let bit = self.bits.trailing_zeros() as usize;
        self.bits &= self.bits - 1;
        Some((self.next - 1) * 64 + bit)
    }
}

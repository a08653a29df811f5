//! What the work on a whole table shares: its size, its progress and its memory.

use std::io;
use std::sync::atomic::{AtomicU64, Ordering};

use super::{Goal, Shape};

/// Counts the work done, for a caller's callback.
pub(super) struct Meter<'a> {
    done: AtomicU64,
    total: u64,
    report: &'a (dyn Fn(u64, u64) + Sync),
}

impl<'a> Meter<'a> {
    pub(super) fn new(shape: &Shape, report: &'a (dyn Fn(u64, u64) + Sync)) -> Self {
        // Each value counts once when it is solved, and once when it is written.
        Self { done: AtomicU64::new(0), total: 2 * values(shape), report }
    }

    pub(super) fn add(&self, positions: usize) {
        let before = self.done.fetch_add(positions as u64, Ordering::Relaxed);
        (self.report)((before + positions as u64).min(self.total), self.total);
    }

    pub(super) fn finish(self) {
        (self.report)(self.total, self.total);
    }
}

/// The distributions or records that a table has.
pub(super) fn values(shape: &Shape) -> u64 {
    match shape.goals() {
        [] => shape.pairs().0,
        goals => goals.iter().map(|&goal: &Goal| u64::from(shape.positions(goal))).sum(),
    }
}

/// A vector of copies, or an error where `vec!` would abort the process.
pub(super) fn filled<T: Clone>(value: T, length: usize) -> io::Result<Vec<T>> {
    let mut vector = Vec::new();
    vector.try_reserve_exact(length)?;
    vector.resize(length, value);
    Ok(vector)
}

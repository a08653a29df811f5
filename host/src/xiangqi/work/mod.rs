//! The memory, storage and threads on which core's passes over whole tables run.
//!
//! A [`Budget`] is what the user allows, and an `Estimate` what a table takes. From the two comes
//! a `Grant`, within which a [`Workshop`] keeps the `shelves` and runs passes on its threads.

mod budget;
mod desk;
mod estimate;
mod pages;
mod profile;
mod shelves;
mod workshop;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use budget::Budget;
pub(crate) use budget::{Grant, Limits};
pub(crate) use estimate::Estimate;
pub use workshop::Workshop;

/// Locks a mutex, even after a task has panicked: that panic is on its way to the caller.
#[inline]
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

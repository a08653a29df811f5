//! The memory, storage and threads on which core's passes over whole tables run.
//!
//! A [`Budget`] is what the user allows, and an `Estimate` what a table takes. From the two comes
//! a `Grant`, within which a [`Workshop`] keeps the `shelves` and runs passes on its threads.

mod desk;
mod estimate;
mod grant;
mod limits;
mod pages;
mod profile;
mod shelves;
mod workshop;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use super::budget::Budget;
pub(crate) use estimate::Estimate;
pub(crate) use grant::Grant;
pub(crate) use limits::Limits;
pub use workshop::Workshop;

/// Locks a mutex, even after a task has panicked: that panic is on its way to the caller.
#[inline]
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

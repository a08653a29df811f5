//! The memory, storage and threads on which core's passes over whole tables run.
//!
//! A [`Budget`] is what the user allows, and an `Estimate` what a table takes. From the two comes
//! a `Grant`, within which a [`Workshop`] keeps the `shelves` and runs passes on its threads.

mod desk;
mod estimate;
mod grant;
mod limits;
mod pages;
mod plain_host;
mod profile;
mod shelves;
mod speedup;
mod workshop;

use std::sync::{Mutex, MutexGuard, PoisonError};

use canju_core::xiangqi::work::{Host, Needs, Stop};

pub use super::budget::Budget;
pub(crate) use estimate::Estimate;
pub(crate) use grant::Grant;
pub(crate) use limits::Limits;
pub(crate) use plain_host::PlainHost;
pub(crate) use shelves::Heap;
pub use workshop::Workshop;

use crate::{Error, Material, Tablebase};

/// A host that can say why its work ended early.
pub(crate) trait Explaining: Host {
    fn error(&self, stop: Stop) -> Error;
}

impl Explaining for Workshop<'_> {
    fn error(&self, stop: Stop) -> Error {
        Workshop::error(self, stop)
    }
}

impl Tablebase {
    /// The best host that this system has for work on a whole table. It leaves `beside` bytes of
    /// the budget to the caller.
    pub(crate) fn host(
        &self,
        material: Material,
        needs: Needs,
        beside: u64,
    ) -> Result<Box<dyn Explaining + '_>, Error> {
        if cfg!(target_family = "wasm") {
            return Ok(Box::new(PlainHost::new(self)));
        }
        Ok(Box::new(Workshop::admit(self, self.budget(), material, needs, beside)?))
    }
}

/// Locks a mutex, even after a task has panicked: that panic is on its way to the caller.
#[inline]
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

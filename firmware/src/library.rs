//! The pack on a medium that can be missing, fail, or be exchanged at any time.

use canju_core::file::{Page, ReadError, Sector, Storage};
use canju_core::pack::{Bay, Pack};

use crate::log::log;
use crate::medium::{Fault, Medium};

/// All that is kept of a pack between requests. It is large, so a board makes it a `static`.
pub struct Memory {
    sectors: [Sector; 12],
    /// Filled at run time: empty bays are not all zeros, so a copy of each would take flash.
    bays: heapless::Vec<Bay, 4>,
}

impl Memory {
    /// Memory that holds nothing yet.
    #[allow(clippy::new_without_default, reason = "it must not be built on the stack")]
    pub const fn new() -> Self {
        Self { sectors: [Sector::EMPTY; _], bays: heapless::Vec::new() }
    }
}

/// A medium that is opened by the first read, and again by the first after a failure.
pub struct Mounted<'a> {
    medium: &'a mut dyn Medium,
    open: bool,
}

impl Storage for Mounted<'_> {
    type Error = Fault;

    fn read(&mut self, sector: u32, into: &mut Page) -> Result<(), ReadError<Fault>> {
        let opened = if self.open { Ok(()) } else { self.medium.open() };
        let read = opened.and_then(|()| self.medium.read(sector, into));
        self.open =
            read.inspect_err(|fault| log!(warn, "sector {=u32}: {}", sector, fault)).is_ok();
        read.map_err(ReadError::Storage)
    }
}

pub struct Library<'a>(Pack<'a, Mounted<'a>>);

impl<'a> Library<'a> {
    #[inline(never)]
    pub fn new(medium: &'a mut dyn Medium, memory: &'a mut Memory) -> Self {
        while !memory.bays.is_full() {
            let _ = memory.bays.push(Bay::EMPTY);
        }
        Self(Pack::new(Mounted { medium, open: false }, &mut memory.sectors, &mut memory.bays))
    }

    pub fn reads(&mut self) -> u32 {
        self.0.storage().medium.reads()
    }

    /// Asks the pack; and if that fails because the card has been changed, asks the new one.
    pub fn ask<V, E>(
        &mut self,
        mut question: impl FnMut(&mut Pack<'a, Mounted<'a>>) -> Result<V, E>,
    ) -> Result<V, E> {
        let mut retried = false;
        loop {
            let was_open = self.0.storage().open;
            let answer = question(&mut self.0);
            if answer.is_ok() {
                return answer;
            }
            // A missing table or a damaged page is no reason to walk the file system again.
            if self.0.storage().open && self.0.is_current() {
                return answer;
            }
            self.0.storage().open = false;
            self.0.forget();
            if !was_open || core::mem::replace(&mut retried, true) {
                return answer;
            }
        }
    }
}

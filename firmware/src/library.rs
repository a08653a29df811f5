//! The pack on a medium that can be missing, fail, or be exchanged at any time.

use core::fmt;

use canju_core::file::Sector;
use canju_core::pack::{Bay, Pack};

use crate::fault::Fault;
use crate::medium::{Medium, Mounted};

/// All that is kept of a pack between requests: some sectors, and some open sections of tables.
/// It is large, so a board makes it a `static`.
pub struct Memory<const SECTORS: usize = 12, const BAYS: usize = 4> {
    sectors: [Sector; SECTORS],
    /// Filled at run time: empty bays are not all zeros, so a copy of each would take flash.
    bays: heapless::Vec<Bay, BAYS>,
}

impl Memory {
    /// Memory of the usual size that holds nothing yet.
    #[allow(clippy::new_without_default, reason = "it must not be built on the stack")]
    pub const fn new() -> Self {
        Self::EMPTY
    }
}

impl<const SECTORS: usize, const BAYS: usize> Memory<SECTORS, BAYS> {
    /// Memory of any size that holds nothing yet.
    pub const EMPTY: Self = Self { sectors: [Sector::EMPTY; _], bays: heapless::Vec::new() };
}

/// Why the pack gave no answer, and why it was a spare one if it was.
#[derive(Clone, Copy)]
pub struct Unanswered<E>(E, Option<Fault>);

impl<E: fmt::Display> fmt::Display for Unanswered<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)?;
        self.1.map_or(Ok(()), |fault| write!(f, " (spare pack in use: {fault})"))
    }
}

pub struct Library<'a>(Pack<'a, Mounted<'a>>);

impl<'a> Library<'a> {
    #[inline(never)]
    pub fn new<const SECTORS: usize, const BAYS: usize>(
        medium: &'a mut dyn Medium,
        memory: &'a mut Memory<SECTORS, BAYS>,
    ) -> Self {
        while !memory.bays.is_full() {
            let _ = memory.bays.push(Bay::EMPTY);
        }
        let unopened = Mounted { medium, state: Err(Fault::NoPack) };
        Self(Pack::new(unopened, &mut memory.sectors, &mut memory.bays))
    }

    pub fn reads(&mut self) -> u32 {
        self.0.storage().medium.reads()
    }

    /// Opens the medium afresh. A failure waits for the first read, since some answers need none.
    fn open(&mut self) {
        self.0.forget();
        let mounted = self.0.storage();
        mounted.state = mounted.medium.open();
    }

    /// Opens the medium if it has failed or a card has come, and says whether it did.
    fn open_if_due(&mut self) -> bool {
        let mounted = self.0.storage();
        let is_due = mounted.state.is_err() || mounted.medium.has_arrival();
        if is_due {
            self.open();
        }
        is_due
    }

    /// Whether opening again could find another pack. A missing table or a damaged page alone is
    /// no reason to walk the file system again.
    #[inline(never)]
    fn may_have_changed(&mut self) -> bool {
        self.0.storage().medium.passed_over().is_some() || !self.0.is_current()
    }

    /// Asks the pack; and if that fails and the card may have been changed, asks the new one.
    pub fn ask<V, E>(
        &mut self,
        mut question: impl FnMut(&mut Pack<'a, Mounted<'a>>) -> Result<V, E>,
    ) -> Result<V, Unanswered<E>> {
        let mut is_fresh = self.open_if_due();
        loop {
            let answer = question(&mut self.0);
            if answer.is_ok() || is_fresh || !self.may_have_changed() {
                let mounted = self.0.storage();
                let passed_over = mounted.state.ok().and(mounted.medium.passed_over());
                return answer.map_err(|error| Unanswered(error, passed_over));
            }
            self.open();
            is_fresh = true;
        }
    }
}

//! Where a pack lies: on a card, in flash, or in either.

use canju_core::file::{Page, ReadError, Storage};
use canju_core::pack::starts_pack;

use crate::fault::Fault;
use crate::log::log;

/// Numbered sectors that can come and go.
pub trait Medium {
    /// Starts afresh. It is called before the first read, and again after a failure.
    fn open(&mut self) -> Result<(), Fault>;

    /// Reads one sector.
    fn read(&mut self, sector: u32, into: &mut Page) -> Result<(), Fault>;

    /// How many sectors have been read from the device underneath, modulo 2^32.
    fn reads(&self) -> u32;

    /// If it has opened a spare pack, what was wrong with the one that it prefers.
    fn passed_over(&self) -> Option<Fault> {
        None
    }

    /// Whether a card has come that should be opened in place of a spare pack. It must be quick.
    fn has_arrival(&mut self) -> bool {
        false
    }
}

/// A medium as a pack's storage. After one failure it reads no more, until it is opened again.
pub(crate) struct Mounted<'a> {
    pub medium: &'a mut dyn Medium,
    pub state: Result<(), Fault>,
}

impl Storage for Mounted<'_> {
    type Error = Fault;

    fn read(&mut self, sector: u32, into: &mut Page) -> Result<(), ReadError<Fault>> {
        self.state = self.state.and_then(|()| self.medium.read(sector, into));
        self.state
            .inspect_err(|fault| log!(warn, "sector {=u32}: {}", sector, fault))
            .map_err(ReadError::Storage)
    }
}

/// A pack at the start of memory-mapped flash. Whatever follows it is ignored.
pub struct Flash<'a> {
    sectors: &'a [Page],
    reads: u32,
}

impl<'a> Flash<'a> {
    /// The pack in `bytes`, which may hold none.
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { sectors: bytes.as_chunks().0, reads: 0 }
    }
}

impl Medium for Flash<'_> {
    fn open(&mut self) -> Result<(), Fault> {
        self.sectors.first().filter(|first| starts_pack(first)).map(drop).ok_or(Fault::NoPack)
    }

    fn read(&mut self, sector: u32, into: &mut Page) -> Result<(), Fault> {
        self.reads = self.reads.wrapping_add(1);
        *into = *self.sectors.get(sector as usize).ok_or(Fault::PastEnd)?;
        Ok(())
    }

    fn reads(&self) -> u32 {
        self.reads
    }
}

/// The pack on one medium, or failing that the pack on another.
pub struct Either<A, B> {
    first: A,
    second: B,
    /// Why `second` is in use.
    first_fault: Option<Fault>,
}

impl<A: Medium, B: Medium> Either<A, B> {
    /// Prefers `first`, and gives its fault if neither has a pack.
    pub fn new(first: A, second: B) -> Self {
        Self { first, second, first_fault: None }
    }
}

impl<A: Medium, B: Medium> Medium for Either<A, B> {
    fn open(&mut self) -> Result<(), Fault> {
        self.first_fault = self.first.open().err();
        self.first_fault.map_or(Ok(()), |fault| self.second.open().map_err(|_| fault))
    }

    fn read(&mut self, sector: u32, into: &mut Page) -> Result<(), Fault> {
        match self.first_fault {
            None => self.first.read(sector, into),
            Some(_) => self.second.read(sector, into),
        }
    }

    fn reads(&self) -> u32 {
        self.first.reads().wrapping_add(self.second.reads())
    }

    fn passed_over(&self) -> Option<Fault> {
        self.first_fault.or_else(|| self.first.passed_over())
    }

    fn has_arrival(&mut self) -> bool {
        self.first_fault == Some(Fault::NoCard) && self.first.has_arrival()
    }
}

//! The results that a search has asked for, unpacked. They stay while their table is open, and share
//! the part of the cache that does not evict.

use std::cell::RefCell;
use std::sync::OnceLock;

use canju_core::xiangqi::table::unpack::{Room, STRETCH_CELLS, Stretch, stretches};
use canju_core::xiangqi::table::{Section, Table};

use super::file::{CheckedFile, Claim, ReadFailure};
use crate::Wdl;

/// The stretches whose places are allocated together.
const RACK: usize = 512;

/// A place for something that is counted against the cache.
type Counted<T> = OnceLock<(Box<T>, Claim)>;
type Rack = [Counted<Stretch>; RACK];

thread_local! {
    static ROOM: RefCell<Vec<u8>> = RefCell::new(vec![0; Room::BYTES]);
}

/// Some stretches of one section.
pub(super) struct Unpacked(Box<[Counted<Rack>]>);

impl Unpacked {
    pub fn new(table: &Table) -> Self {
        Self((0..stretches(table).div_ceil(RACK as u64)).map(|_| OnceLock::new()).collect())
    }

    /// A cell's result, if its stretch is here.
    #[inline(always)]
    pub fn result(&self, cell: u64) -> Option<Wdl> {
        let number = (cell / STRETCH_CELLS) as usize;
        self.0.get(number / RACK)?.get()?.0[number % RACK].get()?.0.result(cell)
    }

    /// Adds the stretch of a cell, if the cache has room.
    pub fn add(&self, file: &CheckedFile, section: &Section, cell: u64) -> Result<(), ReadFailure> {
        let number = (cell / STRETCH_CELLS) as usize;
        let Some(rack) = self.0.get(number / RACK) else { return Ok(()) };
        if rack.get().is_none()
            && let Some(claim) = Claim::new(size_of::<Rack>())
        {
            rack.get_or_init(|| (Box::new([const { OnceLock::new() }; RACK]), claim));
        }
        let place =
            rack.get().map(|(rack, _)| &rack[number % RACK]).filter(|it| it.get().is_none());
        let Some(place) = place else { return Ok(()) };
        let Some(claim) = Claim::new(size_of::<Stretch>()) else { return Ok(()) };
        let mut stretch = Box::new(Stretch::EMPTY);
        ROOM.with_borrow_mut(|room| {
            section.unpack(&mut file.pages(), number as u64, &mut Room::new(room), &mut stretch)
        })?;
        place.get_or_init(|| (stretch, claim));
        Ok(())
    }
}

//! Arrays that lie in a task's room, and go on on a shelf if they outgrow it.
//!
//! Nothing bounds how many positions hang together in one trap, though it is nearly always few.

use core::cell::{Cell, RefCell};

use bytemuck::Pod;

use crate::xiangqi::work::{Desk, Shelf, Stop, view};

/// The bytes that go to a shelf as one string.
const PAGE_BYTES: usize = 2048;

/// A desk that several arrays share. It keeps the first failure, so that they need return none.
pub struct SharedDesk<'d> {
    pub desk: RefCell<&'d mut dyn Desk>,
    /// The task's number, under which its pages lie.
    task: usize,
    slot: usize,
    failure: Cell<Option<Stop>>,
}

impl<'d> SharedDesk<'d> {
    pub fn new(desk: &'d mut dyn Desk, task: usize, slot: usize) -> Self {
        Self { desk: RefCell::new(desk), task, slot, failure: Cell::new(None) }
    }

    /// Whether all has gone well. After a failure, what lies on the shelves reads as zeros.
    pub fn status(&self) -> Result<(), Stop> {
        self.failure.get().map_or(Ok(()), Err)
    }

    /// Reads one value from a shelf, and replaces it if there is a `new` one.
    #[cold]
    fn exchange<T: Pod>(&self, shelf: Shelf, index: usize, new: Option<T>) -> T {
        let exchange = || {
            self.status()?;
            let per_page = PAGE_BYTES / size_of::<T>();
            let page_number = Some(index / per_page).filter(|&page| page < 1 << 23);
            let key = shelf.part(self.task, page_number.ok_or(Stop::Memory)?);
            let mut desk = self.desk.borrow_mut();
            desk.open(self.slot, key)?;
            let bytes = desk.bytes(self.slot);
            let old = view::<T>(bytes)?.get(index % per_page).copied().unwrap_or(T::zeroed());
            if let Some(new) = new {
                let mut page = [0; PAGE_BYTES];
                page.iter_mut().zip(bytes).for_each(|(copy, &byte)| *copy = byte);
                let start = index % per_page * size_of::<T>();
                page[start..][..size_of::<T>()].copy_from_slice(bytemuck::bytes_of(&new));
                desk.write(key, &page[..per_page * size_of::<T>()])?;
            }
            Ok(old)
        };
        exchange().unwrap_or_else(|stop| {
            self.failure.set(Some(stop));
            T::zeroed()
        })
    }
}

/// An array of any length. What has not been set means nothing.
pub struct Array<'a, 'd, T> {
    resident: &'a mut [T],
    shelf: Shelf,
    desk: &'a SharedDesk<'d>,
}

impl<'a, 'd, T: Pod> Array<'a, 'd, T> {
    pub fn new(resident: &'a mut [T], shelf: Shelf, desk: &'a SharedDesk<'d>) -> Self {
        Self { resident, shelf, desk }
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> T {
        match self.resident.get(index) {
            Some(&value) => value,
            None => self.desk.exchange(self.shelf, index - self.resident.len(), None),
        }
    }

    #[inline(always)]
    pub fn set(&mut self, index: usize, value: T) {
        match self.resident.get_mut(index) {
            Some(place) => *place = value,
            None => _ = self.desk.exchange(self.shelf, index - self.resident.len(), Some(value)),
        }
    }
}

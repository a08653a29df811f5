//! Arrays that lie in a task's room, and go on on a shelf if they outgrow it.
//!
//! Nothing bounds how many positions hang together in one trap, though it is nearly always few.

use core::cell::{Cell, RefCell};

use bytemuck::Pod;

use crate::xiangqi::work::{Desk, Key, Room, Shelf, Stop, view};

/// The bytes that go to a shelf as one string.
const PAGE_BYTES: usize = 8192;
/// The pages that an array keeps open for reading.
const OPEN_PAGES: usize = 32;
/// The pages that it keeps in the room while they are written: its end, and one place before.
const DRAFTS: usize = 2;
const NO_PAGE: usize = usize::MAX;

/// A desk that several arrays share. It keeps the first failure, so that they need return none.
pub struct SharedDesk<'d> {
    pub desk: RefCell<&'d mut dyn Desk>,
    /// The task's number, under which its pages lie.
    task: usize,
    /// The first slot that no array has.
    free_slot: Cell<usize>,
    failure: Cell<Option<Stop>>,
}

impl<'d> SharedDesk<'d> {
    /// The most that the arrays of a task hold open.
    pub const OPEN_BYTES: usize = super::shelves::GRAPH.len() * OPEN_PAGES * PAGE_BYTES;

    /// The arrays take their slots from `first_slot` on.
    pub fn new(desk: &'d mut dyn Desk, task: usize, first_slot: usize) -> Self {
        let free_slot = Cell::new(first_slot);
        Self { desk: RefCell::new(desk), task, free_slot, failure: Cell::new(None) }
    }

    /// Whether all has gone well. After a failure, what lies on the shelves reads as zeros.
    pub fn status(&self) -> Result<(), Stop> {
        self.failure.get().map_or(Ok(()), Err)
    }

    #[inline(always)]
    fn attempt<T>(&self, step: impl FnOnce(&mut dyn Desk) -> Result<T, Stop>) -> Option<T> {
        let outcome = self.status().and_then(|()| step(*self.desk.borrow_mut()));
        outcome.inspect_err(|&stop| self.failure.set(Some(stop))).ok()
    }
}

/// An array of any length. What has not been set means nothing.
pub struct Array<'a, 'd, T: Pod> {
    resident: &'a mut [T],
    shelf: Shelf,
    desk: &'a SharedDesk<'d>,
    first_slot: usize,
    /// The page in each of its slots.
    open: [Cell<usize>; OPEN_PAGES],
    /// The pages that are being written, each with its number. The latest comes first.
    drafts: [(usize, &'a mut [T]); DRAFTS],
    /// No page from this one on has been written.
    pages: usize,
}

impl<'a, 'd, T: Pod> Array<'a, 'd, T> {
    const PAGE: usize = PAGE_BYTES / size_of::<T>();

    /// The room for an array that has so many values at hand.
    pub const fn room(resident: usize) -> usize {
        Room::size::<T>(resident) + DRAFTS * Room::size::<T>(Self::PAGE)
    }

    pub fn new(
        resident: usize,
        shelf: Shelf,
        room: &mut Room<'a>,
        desk: &'a SharedDesk<'d>,
    ) -> Result<Self, Stop> {
        Ok(Self {
            resident: room.take(resident)?,
            shelf,
            desk,
            first_slot: desk.free_slot.replace(desk.free_slot.get() + OPEN_PAGES),
            open: [const { Cell::new(NO_PAGE) }; OPEN_PAGES],
            drafts: [(NO_PAGE, room.take(Self::PAGE)?), (NO_PAGE, room.take(Self::PAGE)?)],
            pages: 0,
        })
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> T {
        match self.resident.get(index) {
            Some(&value) => value,
            None => self.get_beyond(index - self.resident.len()),
        }
    }

    #[inline(always)]
    pub fn set(&mut self, index: usize, value: T) {
        match index.checked_sub(self.resident.len()) {
            None => self.resident[index] = value,
            Some(beyond) => {
                if self.drafts[0].0 != beyond / Self::PAGE {
                    self.start_draft(beyond / Self::PAGE);
                }
                self.drafts[0].1[beyond % Self::PAGE] = value;
            }
        }
    }

    fn key(&self, page: usize) -> Result<Key, Stop> {
        (page < 1 << 23).then(|| self.shelf.part(self.desk.task, page)).ok_or(Stop::Memory)
    }

    /// A page as it lies on the shelf.
    #[inline(always)]
    fn shelved<'p>(&self, desk: &'p mut dyn Desk, page: usize) -> Result<&'p [T], Stop> {
        let slot = page % OPEN_PAGES;
        if self.open[slot].replace(page) != page {
            desk.open(self.first_slot + slot, self.key(page)?)?;
        }
        view(desk.bytes(self.first_slot + slot))
    }

    fn get_beyond(&self, index: usize) -> T {
        let (page, place) = (index / Self::PAGE, index % Self::PAGE);
        if let Some((_, draft)) = self.drafts.iter().find(|(number, _)| *number == page) {
            return draft[place];
        }
        let value = self.desk.attempt(|desk| Ok(self.shelved(desk, page)?.get(place).copied()));
        value.flatten().unwrap_or(T::zeroed())
    }

    /// Makes a page the first draft. The one that makes way for it goes to the shelf.
    fn start_draft(&mut self, page: usize) {
        self.drafts.swap(0, 1);
        let old = core::mem::replace(&mut self.drafts[0].0, page);
        if old == page {
            return;
        }
        self.pages = self.pages.max(page + 1);
        let draft = core::mem::take(&mut self.drafts[0].1);
        self.desk.attempt(|desk| {
            if old != NO_PAGE {
                self.open[old % OPEN_PAGES].set(NO_PAGE);
                desk.close(self.first_slot + old % OPEN_PAGES);
                desk.write(self.key(old)?, bytemuck::cast_slice(draft))?;
            }
            match self.shelved(desk, page)? {
                values if values.len() == draft.len() => draft.copy_from_slice(values),
                _ => draft.fill(T::zeroed()),
            }
            Ok(())
        });
        self.drafts[0].1 = draft;
    }
}

impl<T: Pod> Drop for Array<'_, '_, T> {
    /// Frees the pages, which would otherwise pile up from task to task.
    fn drop(&mut self) {
        self.desk.attempt(|desk| (0..self.pages).try_for_each(|it| desk.write(self.key(it)?, &[])));
    }
}

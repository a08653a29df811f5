//! A task's visit to one block.

use bytemuck::Pod;

use super::list::{self, Entry, List};
use super::memory::{self, slot};
use super::run::Run;
use crate::xiangqi::Color;
use crate::xiangqi::work::Host;
use crate::xiangqi::work::{Desk, Key, Room, Shelf, Stop, Tally, view};

/// A task's block, and what it has to work with.
pub struct Visit<'a> {
    pub run: Run<'a>,
    pub block: usize,
    pub desk: &'a mut dyn Desk,
    pub room: Room<'a>,
    next_slot: usize,
}

/// One of a block's own strings of bytes, open on the desk.
#[derive(Clone, Copy)]
pub struct Opened {
    slot: usize,
    pub is_empty: bool,
}

impl<'a> Visit<'a> {
    pub fn new(run: Run<'a>, block: usize, desk: &'a mut dyn Desk, room: &'a mut [u8]) -> Self {
        Self { run, block, desk, room: Room::new(room), next_slot: slot::OWN }
    }

    /// Opens what a shelf holds for this block.
    pub fn open(&mut self, shelf: Shelf) -> Result<Opened, Stop> {
        self.open_key(shelf.key(self.block))
    }

    pub fn open_key(&mut self, key: Key) -> Result<Opened, Stop> {
        let slot = self.next_slot;
        self.next_slot += 1;
        self.desk.open(slot, key)?;
        Ok(Opened { slot, is_empty: self.desk.bytes(slot).is_empty() })
    }

    pub fn read<T: Pod>(&self, opened: Opened) -> Result<&[T], Stop> {
        view(self.desk.bytes(opened.slot))
    }

    pub fn list(&self, opened: Opened) -> Result<&[Entry], Stop> {
        self.read(opened)
    }

    /// Copies an open plane, so that it can be changed, and closes it.
    pub fn take_plane(&mut self, opened: Opened) -> Result<&'a mut [u128], Stop> {
        let length = self.read::<u128>(opened)?.len();
        let plane = if opened.is_empty { self.new_plane()? } else { self.room.take(length)? };
        match self.read(opened)? {
            [] => plane.fill(0),
            rows => plane.copy_from_slice(rows),
        }
        self.desk.close(opened.slot);
        Ok(plane)
    }

    /// Copies this block's list from a shelf, so that the desk is free for other work.
    pub fn take_list(&mut self, shelf: Shelf) -> Result<List<'a>, Stop> {
        let opened = self.open(shelf)?;
        let mut list = self.new_list()?;
        list.unite(self.list(opened)?, &[]);
        Ok(list)
    }

    /// Adds cells to this block's list on a shelf.
    pub fn add_to(&mut self, shelf: Shelf, cells: &List<'_>) -> Result<(), Stop> {
        self.change_list(shelf, cells, List::unite)
    }

    /// Takes cells from this block's list on a shelf.
    pub fn remove_from(&mut self, shelf: Shelf, cells: &List<'_>) -> Result<(), Stop> {
        self.change_list(shelf, cells, List::subtract)
    }

    fn change_list(
        &mut self,
        shelf: Shelf,
        cells: &List<'_>,
        change: fn(&mut List<'a>, &[Entry], &[Entry]),
    ) -> Result<(), Stop> {
        if cells.is_empty() {
            return Ok(());
        }
        let earlier = self.open(shelf)?;
        let mut changed = self.new_list()?;
        change(&mut changed, self.list(earlier)?, cells.entries());
        self.write(shelf, changed.entries())
    }

    /// Those of some cells that are not in this block's list on a shelf.
    pub fn not_in(&mut self, shelf: Shelf, cells: &List<'_>) -> Result<List<'a>, Stop> {
        let mut left = self.new_list()?;
        if !cells.is_empty() {
            let others = self.open(shelf)?;
            left.subtract(cells.entries(), self.list(others)?);
        }
        Ok(left)
    }

    /// Puts a task's news on a shelf, and counts their rows.
    pub fn report(&self, shelf: Shelf, news: &List<'_>) -> Result<Tally, Stop> {
        self.write(shelf, news.entries())?;
        Ok(Tally::of(news.entries().len() as u64))
    }

    /// Copies this block's list to another shelf, and gives its length.
    pub fn copy(&mut self, from: Shelf, to: Shelf) -> Result<usize, Stop> {
        let opened = self.open(from)?;
        self.write(to, self.list(opened)?)?;
        Ok(self.list(opened)?.len())
    }

    /// Changes this block's plane on a shelf. That needs no copy if the plane is not open.
    pub fn change_plane(
        &mut self,
        shelf: Shelf,
        mut change: impl FnMut(&Self, &mut [u128]) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let mut outcome = Ok(());
        let mut change_bytes = |bytes: &mut [u8]| {
            let plane = bytemuck::try_cast_slice_mut(bytes).or(Err(Stop::Memory));
            outcome = plane.and_then(|plane| change(self, plane));
        };
        if self.desk.change_in_place(shelf.key(self.block), &mut change_bytes) {
            return outcome;
        }
        let opened = self.open(shelf)?;
        let plane = self.take_plane(opened)?;
        change(self, plane)?;
        self.write_plane(shelf, plane)
    }

    /// Takes cells from this block's plane on a shelf.
    pub fn remove_from_plane(&mut self, shelf: Shelf, cells: &List<'_>) -> Result<(), Stop> {
        self.change_plane(shelf, |_, plane| {
            list::remove(plane, cells.entries());
            Ok(())
        })
    }

    pub fn close(&mut self, opened: Opened) {
        self.desk.close(opened.slot);
    }

    /// Room for a plane, with any contents.
    pub fn new_plane(&mut self) -> Result<&'a mut [u128], Stop> {
        self.room.take(self.run.blocks.rows())
    }

    pub fn new_list(&mut self) -> Result<List<'a>, Stop> {
        self.room.take(self.run.blocks.rows() + 1).map(List::new)
    }

    /// Replaces what a shelf holds for this block.
    pub fn write<T: Pod>(&self, shelf: Shelf, values: &[T]) -> Result<(), Stop> {
        self.desk.write(shelf.key(self.block), bytemuck::cast_slice(values))
    }

    pub fn write_plane(&self, shelf: Shelf, plane: &[u128]) -> Result<(), Stop> {
        self.write(shelf, if plane.iter().all(|&cells| cells == 0) { &[] } else { plane })
    }

    /// The number in the table of one of this block's rows.
    #[inline(always)]
    pub fn row_number(&self, place: usize) -> u64 {
        self.run.blocks.rows_of(self.block).start + place as u64
    }
}

/// A pass's work on one block.
pub type Work<'a> = dyn Fn(&mut Visit<'_>) -> Result<Tally, Stop> + Sync + 'a;

impl Run<'_> {
    /// Makes a pass that follows one side's moves between sets of positions.
    pub fn pass(
        &self,
        host: &mut dyn Host,
        name: &'static str,
        mover: Color,
        work: &Work<'_>,
    ) -> Result<Tally, Stop> {
        self.pass_in(memory::room_for_sets(&self.blocks), host, name, mover, work)
    }

    /// Makes a pass whose tasks have a given room.
    pub fn pass_in(
        &self,
        room: usize,
        host: &mut dyn Host,
        name: &'static str,
        mover: Color,
        work: &Work<'_>,
    ) -> Result<Tally, Stop> {
        host.pass(name, self.blocks.count(), room, &|task, desk, room| {
            work(&mut Visit::new(*self, self.blocks.in_order(mover, task), desk, room))
        })
    }
}

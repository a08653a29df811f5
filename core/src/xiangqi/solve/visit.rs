//! A task's visit to one block.

use core::marker::PhantomData;

use super::list::{self, Entry, List};
use super::memory::{self, slot};
use super::report::{Report, Rows};
use super::run::Run;
use super::shelf::{Lists, Planes, ShelfOf, Slices, form};
use crate::xiangqi::Color;
use crate::xiangqi::work::{Desk, Host, Room, Stop, view};

/// A task's block, and what it has to work with.
pub struct Visit<'a> {
    pub run: Run<'a>,
    pub block: usize,
    pub desk: &'a mut dyn Desk,
    pub room: Room<'a>,
    next_slot: usize,
    /// The room in which a string is changed if the host will not have that done where it lies.
    copy: &'a mut [u128],
}

/// One of a block's own strings, of the form `F`, open on the desk.
pub struct Opened<F> {
    slot: usize,
    pub is_empty: bool,
    form: PhantomData<F>,
}

impl<F> Clone for Opened<F> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<F> Copy for Opened<F> {}

impl<'a> Visit<'a> {
    pub fn new(run: Run<'a>, block: usize, desk: &'a mut dyn Desk, room: &'a mut [u8]) -> Self {
        Self { run, block, desk, room: Room::new(room), next_slot: slot::OWN, copy: &mut [] }
    }

    /// Opens what a shelf holds for this block.
    pub fn open<F>(&mut self, shelf: ShelfOf<F>) -> Result<Opened<F>, Stop> {
        self.open_part(shelf, 0)
    }

    pub fn open_part<F>(&mut self, shelf: ShelfOf<F>, part: usize) -> Result<Opened<F>, Stop> {
        let slot = self.next_slot;
        if slot == slot::LOG {
            return Err(Stop::Memory);
        }
        self.next_slot += 1;
        self.desk.open(slot, shelf.part(self.block, part))?;
        Ok(Opened { slot, is_empty: self.desk.bytes(slot).is_empty(), form: PhantomData })
    }

    /// Closes a string. If it is the one opened last, its slot is used again.
    pub fn close<F>(&mut self, opened: Opened<F>) {
        self.desk.close(opened.slot);
        self.next_slot -= usize::from(opened.slot + 1 == self.next_slot);
    }

    pub fn read<F: Slices>(&self, opened: Opened<F>) -> Result<&[F::Item], Stop> {
        view(self.desk.bytes(opened.slot))
    }

    /// Whether a shelf holds nothing for this block.
    pub fn is_empty<F>(&mut self, shelf: ShelfOf<F>) -> Result<bool, Stop> {
        let opened = self.open(shelf)?;
        self.close(opened);
        Ok(opened.is_empty)
    }

    /// Copies an open plane, so that it can be changed, and closes it.
    pub fn take_plane(&mut self, opened: Opened<form::Plane>) -> Result<&'a mut [u128], Stop> {
        let plane = self.new_plane()?;
        match self.read(opened)? {
            [] => plane.fill(0),
            rows if rows.len() == plane.len() => plane.copy_from_slice(rows),
            _ => return Err(Stop::Memory),
        }
        self.close(opened);
        Ok(plane)
    }

    pub fn take_plane_part(&mut self, shelf: Planes, part: usize) -> Result<&'a mut [u128], Stop> {
        let opened = self.open_part(shelf, part)?;
        self.take_plane(opened)
    }

    /// Copies this block's list from a shelf, so that the desk is free for other work.
    pub fn take_list(&mut self, shelf: Lists) -> Result<List<'a>, Stop> {
        let opened = self.open(shelf)?;
        let mut list = self.new_list()?;
        list.unite(self.read(opened)?, &[]);
        self.close(opened);
        Ok(list)
    }

    /// Adds cells to this block's list on a shelf.
    pub fn add_to(&mut self, shelf: Lists, cells: &List<'_>) -> Result<(), Stop> {
        self.change_list(shelf, cells, List::unite)
    }

    /// Takes cells from this block's list on a shelf.
    pub fn remove_from(&mut self, shelf: Lists, cells: &List<'_>) -> Result<(), Stop> {
        self.change_list(shelf, cells, List::subtract)
    }

    fn change_list(
        &mut self,
        shelf: Lists,
        cells: &List<'_>,
        change: fn(&mut List<'a>, &[Entry], &[Entry]),
    ) -> Result<(), Stop> {
        if cells.is_empty() {
            return Ok(());
        }
        let earlier = self.open(shelf)?;
        let mut changed = self.new_list()?;
        change(&mut changed, self.read(earlier)?, cells.entries());
        self.close(earlier);
        self.write(shelf, changed.entries())
    }

    /// Those of some cells that are not in this block's list on a shelf.
    pub fn not_in(&mut self, shelf: Lists, cells: &List<'_>) -> Result<List<'a>, Stop> {
        let mut left = self.new_list()?;
        if !cells.is_empty() {
            let others = self.open(shelf)?;
            left.subtract(cells.entries(), self.read(others)?);
        }
        Ok(left)
    }

    /// Puts a task's news on a shelf, and counts their rows.
    pub fn report(&self, shelf: Lists, news: &List<'_>) -> Result<Rows, Stop> {
        self.write(shelf, news.entries())?;
        Ok(Rows::of(news.entries()))
    }

    /// Copies what a shelf holds for this block to another, and counts its rows.
    pub fn copy<F: Slices>(&mut self, from: ShelfOf<F>, to: ShelfOf<F>) -> Result<Rows, Stop> {
        let opened = self.open(from)?;
        self.write(to, self.read(opened)?)?;
        self.read(opened).map(Rows::of)
    }

    /// Changes what a shelf holds for this block where it lies, if the host allows that, or else a
    /// copy. An empty string counts as a plane of zeros.
    pub fn change<F: Slices<Item = u128>>(
        &mut self,
        shelf: ShelfOf<F>,
        mut change: impl FnMut(&Self, &mut [u128]) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let mut outcome = Ok(());
        let mut change_bytes = |bytes: &mut [u8]| {
            let rows = bytemuck::try_cast_slice_mut(bytes).or(Err(Stop::Memory));
            outcome = rows.and_then(|rows| change(self, rows));
        };
        if self.desk.change_in_place(shelf.key(self.block), &mut change_bytes) {
            return outcome;
        }
        let opened = self.open(shelf)?;
        let length = self.read(opened)?.len();
        let length = if opened.is_empty { self.run.blocks.rows() } else { length };
        let mut copy = core::mem::take(&mut self.copy);
        if copy.len() < length {
            copy = self.room.take(length)?;
        }
        let rows = &mut copy[..length];
        match self.read(opened)? {
            [] => rows.fill(0),
            stored => rows.copy_from_slice(stored),
        }
        self.close(opened);
        change(self, rows)?;
        self.write(shelf, unless_blank(rows))?;
        self.copy = copy;
        Ok(())
    }

    /// Takes cells from this block's plane on a shelf.
    pub fn remove_from_plane(&mut self, shelf: Planes, cells: &List<'_>) -> Result<(), Stop> {
        if cells.is_empty() {
            return Ok(());
        }
        self.change(shelf, |_, plane| {
            list::remove(plane, cells.entries());
            Ok(())
        })
    }

    /// Room for a plane, with any contents.
    pub fn new_plane(&mut self) -> Result<&'a mut [u128], Stop> {
        self.room.take(self.run.blocks.rows())
    }

    pub fn new_list(&mut self) -> Result<List<'a>, Stop> {
        self.room.take(self.run.blocks.rows() + 1).map(List::new)
    }

    /// Replaces what a shelf holds for this block.
    pub fn write<F: Slices>(&self, shelf: ShelfOf<F>, values: &[F::Item]) -> Result<(), Stop> {
        self.write_part(shelf, 0, values)
    }

    pub fn write_part<F: Slices>(
        &self,
        shelf: ShelfOf<F>,
        part: usize,
        values: &[F::Item],
    ) -> Result<(), Stop> {
        self.desk.write(shelf.part(self.block, part), bytemuck::cast_slice(values))
    }

    pub fn write_plane(&self, shelf: Planes, plane: &[u128]) -> Result<(), Stop> {
        self.write_plane_part(shelf, 0, plane)
    }

    pub fn write_plane_part(&self, shelf: Planes, part: usize, plane: &[u128]) -> Result<(), Stop> {
        self.write_part(shelf, part, unless_blank(plane))
    }

    /// The number in the table of one of this block's rows.
    #[inline(always)]
    pub fn row_number(&self, place: usize) -> u64 {
        self.run.blocks.rows_of(self.block).start + place as u64
    }
}

/// A plane as a shelf keeps it.
fn unless_blank(plane: &[u128]) -> &[u128] {
    if plane.iter().all(|&cells| cells == 0) { &[] } else { plane }
}

impl Run<'_> {
    /// Makes a pass that follows one side's moves between sets of positions.
    pub fn pass<R: Report>(
        &self,
        host: &mut dyn Host,
        name: &'static str,
        mover: Color,
        work: impl Fn(&mut Visit<'_>) -> Result<R, Stop> + Sync,
    ) -> Result<R, Stop> {
        self.pass_in(memory::room_for_sets(&self.blocks), host, name, mover, work)
    }

    /// Makes a pass whose tasks have a given room.
    pub fn pass_in<R: Report>(
        &self,
        room: usize,
        host: &mut dyn Host,
        name: &'static str,
        mover: Color,
        work: impl Fn(&mut Visit<'_>) -> Result<R, Stop> + Sync,
    ) -> Result<R, Stop> {
        let tally = host.pass(name, self.blocks.count(), room, &|task, desk, room| {
            let block = self.blocks.in_order(mover, task);
            work(&mut Visit::new(*self, block, desk, room)).map(R::into_tally)
        });
        tally.map(R::from_tally)
    }
}

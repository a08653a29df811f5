//! Sets of positions as they lie on the shelves: they shrink with what they hold.
//!
//! A block has no bytes if it has no position. Otherwise it has a head for each run, which tells
//! the rows that are listed and where they start, and then those rows.

use super::cells::{Cells, Rows, Strip, first_rows, for_each_row};
use super::run::{RUN, Shape};
use crate::xiangqi::Squares;
use crate::xiangqi::work::{Desk, Key, Room, Shelf, Stop, view};

/// Where the start of the rows lies in a head.
const START_SHIFT: u32 = 96;

/// One block of a set.
#[derive(Clone, Copy, Default)]
pub struct SetBlock<'d> {
    heads: &'d [Cells],
    rows: &'d [Cells],
}

/// One run of a set.
#[derive(Clone, Copy)]
pub struct SetRun<'d> {
    /// The rows that are listed. All others are empty, and a few of these may be.
    pub listed: Rows,
    /// Their cells, and those of later runs.
    pub cells: &'d [Cells],
}

impl<'d> SetBlock<'d> {
    /// The block that is open in a slot.
    #[inline(always)]
    pub fn in_slot(desk: &'d dyn Desk, slot: usize, shape: Shape) -> Result<Self, Stop> {
        let parts = view(desk.bytes(slot))?.split_at_checked(shape.runs);
        Ok(parts.map_or(Self::default(), |(heads, rows)| Self { heads, rows }))
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.heads.is_empty()
    }

    #[inline(always)]
    pub fn run(&self, number: usize) -> SetRun<'d> {
        let head = self.heads.get(number).map_or(0, |head| head.squares().0);
        let cells = self.rows.get((head >> START_SHIFT) as usize..).unwrap_or(&[]);
        SetRun { listed: head & first_rows(RUN), cells }
    }
}

impl SetRun<'_> {
    /// The cells of a row that is listed.
    #[inline(always)]
    pub fn listed_row(&self, index: usize) -> Cells {
        let below = Squares::of(crate::xiangqi::Square(index as u8)).0.wrapping_sub(1);
        self.cells[(self.listed & below).count_ones() as usize]
    }

    #[inline(always)]
    pub fn row(&self, index: usize) -> Cells {
        if self.listed >> index & 1 == 0 { Cells::NONE } else { self.listed_row(index) }
    }

    /// Visits each listed row, with its index.
    #[inline(always)]
    pub fn for_each(&self, mut visit: impl FnMut(usize, Cells)) {
        let mut next = 0;
        for_each_row(
            self.listed,
            #[inline(always)]
            |index| {
                visit(index, self.cells[next]);
                next += 1;
            },
        );
    }

    /// Replaces a strip by this run.
    #[inline(always)]
    pub fn spread(&self, into: &mut Strip) {
        if self.listed & (self.listed + 1) == 0 {
            return into.fill_from(&self.cells[..self.listed.count_ones() as usize]);
        }
        *into = Strip::EMPTY;
        self.for_each(|index, cells| into.0[index] = cells);
    }
}

/// Makes one block of a set. Its runs may come in any order, and empty ones need not come.
pub struct SetWriter<'a> {
    /// The heads, and then the rows.
    words: &'a mut [Cells],
    runs: usize,
    rows: usize,
}

impl<'a> SetWriter<'a> {
    /// The most bytes of a block, which is also the room that this takes.
    pub fn room(shape: Shape) -> usize {
        Room::size::<Cells>(shape.runs.saturating_add(shape.rows))
    }

    pub fn new(shape: Shape, room: &mut Room<'a>) -> Result<Self, Stop> {
        let words: &mut [Cells] = room.take(shape.runs + shape.rows)?;
        words[..shape.runs].fill(Cells::NONE);
        Ok(Self { words, runs: shape.runs, rows: 0 })
    }

    /// How many rows it lists so far.
    pub fn rows(&self) -> u64 {
        self.rows as u64
    }

    /// Enters a run's head, and gives the place for its rows.
    #[inline(always)]
    fn reserve(&mut self, run: usize, listed: Rows) -> &mut [Cells] {
        self.words[run] = Cells::of(Squares(listed | (self.rows as u128) << START_SHIFT));
        let start = self.runs + self.rows;
        self.rows += listed.count_ones() as usize;
        &mut self.words[start..self.runs + self.rows]
    }

    /// Adds a run of `len` rows.
    #[inline(always)]
    pub fn push(&mut self, run: usize, len: usize, strip: &Strip) {
        let listed = strip.rows();
        if 3 * listed.count_ones() as usize > 2 * len {
            // A whole run is read with vectors.
            self.reserve(run, first_rows(len)).copy_from_slice(&strip.0[..len]);
        } else if listed != 0 {
            let rows = self.reserve(run, listed);
            let mut next = 0;
            for_each_row(listed, |index| {
                rows[next] = strip.0[index];
                next += 1;
            });
        }
    }

    /// Adds a run as another set has it.
    #[inline(always)]
    pub fn copy(&mut self, run: usize, from: SetRun<'_>) {
        let rows = self.reserve(run, from.listed);
        rows.copy_from_slice(&from.cells[..rows.len()]);
    }

    pub fn write(&self, desk: &dyn Desk, key: Key) -> Result<(), Stop> {
        let used = if self.rows == 0 { 0 } else { self.runs + self.rows };
        desk.write(key, bytemuck::cast_slice(&self.words[..used]))
    }
}

/// Opens the blocks of a shelf as they are asked for, and keeps the latest few open.
pub struct OpenBlocks {
    shelf: Shelf,
    first_slot: usize,
    /// The block in each slot.
    open: [usize; Self::SLOTS],
    oldest: usize,
}

impl OpenBlocks {
    pub const SLOTS: usize = 6;

    pub fn new(shelf: Shelf, first_slot: usize) -> Self {
        Self { shelf, first_slot, open: [usize::MAX; Self::SLOTS], oldest: 0 }
    }

    /// The slot that holds a block, until this is next called.
    #[inline(always)]
    pub fn slot(&mut self, desk: &mut dyn Desk, block: usize) -> Result<usize, Stop> {
        if let Some(slot) = self.open.iter().position(|&open| open == block) {
            return Ok(self.first_slot + slot);
        }
        let slot = self.oldest;
        self.oldest = (slot + 1) % Self::SLOTS;
        self.open[slot] = block;
        desk.open(self.first_slot + slot, self.shelf.key(block))?;
        Ok(self.first_slot + slot)
    }
}

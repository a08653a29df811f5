//! Sparse sets of cells, each with a few numbers: what the sieve has not yet ruled out.
//!
//! They are kept by the sheets of a grid. A sheet has no bytes if it has no cell; otherwise:
//!
//! - a `u64` for every 32 rows: a bit for each that has cells, and above them how many such rows
//!   come before;
//! - a `u128` for each such row: its cells, and above them how many cells come before;
//! - a [`Mark`] for each cell, unless the set is a bare one.

use bytemuck::{Pod, Zeroable};

use super::levels::{NEVER, for_each_cell};
use super::run::{RUN, Run, RunCells};
use super::sheets::{OpenSheet, Sheets, Slots, prefetch};
use super::shelves::GridShelves;
use crate::xiangqi::work::{Blocks, Desk, Grid, Room, Shelf, Stop, view};
use crate::xiangqi::{Square, Squares};

const WORDS: usize = Grid::SHEET_ROWS / 32;
const HEAD_BYTES: usize = WORDS * size_of::<u64>();
const MOST_CELLS: usize = Grid::SHEET_ROWS * Square::COUNT;
/// Where the count starts in a row's entry.
const COUNT_SHIFT: u32 = 96;

/// What the sieve knows of one position.
#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Mark {
    /// The level of its win, or of its stored loss.
    pub level: u16,
    /// The last level on which a trap could hold it. That is `level`, except for a loss that is
    /// not stored as trapped: there it is one less.
    pub limit: u16,
    /// For perpetual check and for perpetual chase: a level that must be won before any such trap
    /// that holds the position can close.
    pub bounds: [u16; 2],
}

impl Mark {
    /// The bound for either foul.
    #[inline(always)]
    pub fn bound(&self) -> u16 {
        self.bounds[0].min(self.bounds[1])
    }

    /// Raises the bounds to at least these.
    #[inline(always)]
    pub fn raise(&mut self, [check, chase]: [u16; 2]) {
        self.bounds = [self.bounds[0].max(check), self.bounds[1].max(chase)];
    }

    /// A loser's mark to which the winner will not come back for a foul that is ruled out.
    #[inline(always)]
    pub fn closed(self) -> Self {
        let close = |bound| if bound < self.limit { bound } else { NEVER };
        Self { bounds: [close(self.bounds[0]), close(self.bounds[1])], ..self }
    }

    /// Whether some trap might still hold the position.
    #[inline(always)]
    pub fn is_suspect(&self) -> bool {
        self.bound() < self.limit
    }

    /// Whether a loser's position is stored as lost in a trap.
    #[inline(always)]
    pub fn is_trapped(&self) -> bool {
        self.level == self.limit && self.level != NEVER
    }
}

/// The marks of one row.
#[derive(Clone, Copy, Default)]
pub struct MarkRow<'d> {
    pub cells: Squares,
    /// Those of the cells in order, and then of later rows.
    pub marks: &'d [Mark],
}

impl MarkRow<'_> {
    /// Visits each cell with its mark.
    #[inline(always)]
    pub fn for_each(&self, mut visit: impl FnMut(Square, Mark)) {
        let mut marks = self.marks;
        for_each_cell(
            self.cells,
            #[inline(always)]
            |cell| {
                if let Some(&mark) = marks.split_off_first() {
                    visit(cell, mark);
                }
            },
        );
    }

    /// The mark of a cell, if it has one.
    #[inline(always)]
    pub fn get(&self, cell: Square) -> Option<&Mark> {
        let below = Squares(Squares::of(cell).bits() - 1);
        self.marks.get((self.cells & below).len() as usize).filter(|_| self.cells.contains(cell))
    }
}

/// The marks of one sheet.
#[derive(Default)]
pub struct MarkSheet<'d> {
    words: &'d [u64],
    entries: &'d [u128],
    marks: &'d [Mark],
}

impl<'d> MarkSheet<'d> {
    #[inline(always)]
    fn parse(bytes: &'d [u8]) -> Result<Self, Stop> {
        let Some((head, rest)) = bytes.split_at_checked(HEAD_BYTES) else {
            return Ok(Self::default());
        };
        let words: &[u64] = view(head)?;
        let rows =
            (words[WORDS - 1] >> 32) as usize + (words[WORDS - 1] as u32).count_ones() as usize;
        let (entries, marks) =
            rest.split_at_checked(rows * size_of::<u128>()).ok_or(Stop::Memory)?;
        Ok(Self { words, entries: view(entries)?, marks: view(marks)? })
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    #[inline(always)]
    fn entry(&self, place: usize) -> u128 {
        let word = self.words.get(place / 32).copied().unwrap_or(0);
        let bit = 1 << (place % 32);
        if word & bit == 0 {
            return 0;
        }
        let earlier = (word >> 32) as usize + (word & (bit - 1)).count_ones() as usize;
        self.entries.get(earlier).copied().unwrap_or(0)
    }

    /// Asks for the marks of some rows, which will soon be read.
    #[inline(always)]
    pub fn prefetch(&self, first: usize, rows: usize) {
        let start_of = |word: usize| {
            let entry = self.entries.get((*self.words.get(word)? >> 32) as usize)?;
            Some((entry >> COUNT_SHIFT) as usize)
        };
        let Some(start) = start_of(first / 32) else { return };
        let end = start_of((first + rows).div_ceil(32)).unwrap_or(self.marks.len());
        for line in start / 8..end.div_ceil(8) {
            prefetch(bytemuck::cast_slice(self.marks), 64 * line);
        }
    }

    #[inline(always)]
    pub fn cells(&self, place: usize) -> Squares {
        Squares::from_bits(self.entry(place))
    }

    #[inline(always)]
    pub fn row(&self, place: usize) -> MarkRow<'d> {
        let entry = self.entry(place);
        let marks = self.marks.get((entry >> COUNT_SHIFT) as usize..).unwrap_or(&[]);
        MarkRow { cells: Squares::from_bits(entry), marks }
    }
}

/// Reads the rows of a set in any order.
pub struct MarkReader<'a>(Sheets<'a>);

impl<'a> MarkReader<'a> {
    pub fn new(blocks: Blocks<'a>, shelf: Shelf, slots: &mut Slots) -> Self {
        Self(Sheets::new(blocks, GridShelves::single(shelf), slots))
    }

    /// Opens the sheet that holds a row.
    #[inline(always)]
    pub fn open(&mut self, desk: &mut dyn Desk, row: u64) -> Result<OpenSheet, Stop> {
        self.0.open(desk, row)
    }

    /// The marks in a sheet that a reader has just opened.
    #[inline(always)]
    pub fn view(desk: &dyn Desk, sheet: OpenSheet) -> Result<MarkSheet<'_>, Stop> {
        MarkSheet::parse(desk.bytes(sheet.slot))
    }

    #[inline(always)]
    pub fn row<'d>(&mut self, desk: &'d mut dyn Desk, row: u64) -> Result<MarkRow<'d>, Stop> {
        let sheet = self.open(desk, row)?;
        Ok(Self::view(desk, sheet)?.row((row - sheet.first) as usize))
    }

    /// The cells in each row of a run.
    #[inline(always)]
    pub fn cells(&mut self, desk: &mut dyn Desk, run: &Run<'_>) -> Result<RunCells, Stop> {
        let mut cells = [Squares::EMPTY; RUN];
        let mut done = 0;
        while done < run.len {
            let sheet = self.open(desk, run.first + done as u64)?;
            let start = (run.first + done as u64 - sheet.first) as usize;
            let count = (sheet.rows - start).min(run.len - done);
            let marks = Self::view(desk, sheet)?;
            if !marks.is_empty() {
                for step in 0..count {
                    cells[done + step] = marks.cells(start + step);
                }
            }
            done += count;
        }
        Ok(cells)
    }
}

/// The marks of one row, as they are made.
pub struct NewMarks {
    cells: Squares,
    marks: [Mark; Square::COUNT],
    count: usize,
}

impl NewMarks {
    pub const NONE: Self = Self {
        cells: Squares::EMPTY,
        marks: [Mark { level: 0, limit: 0, bounds: [0; 2] }; Square::COUNT],
        count: 0,
    };

    /// Cells must come in ascending order.
    #[inline(always)]
    pub fn push(&mut self, cell: Square, mark: Mark) {
        self.cells |= Squares::of(cell);
        self.marks[self.count] = mark;
        self.count += 1;
    }

    /// Hands the marks over, and says how many they were.
    #[inline(always)]
    pub fn write(
        &mut self,
        desk: &dyn Desk,
        writer: &mut MarkWriter<'_>,
        row: u64,
    ) -> Result<u64, Stop> {
        let count = core::mem::take(&mut self.count);
        writer.push(desk, row, core::mem::take(&mut self.cells), &self.marks[..count])?;
        Ok(count as u64)
    }
}

/// Writes one block of a set, on a shelf that has been cleared. Cells come in ascending order.
pub struct MarkWriter<'a> {
    shelf: Shelf,
    block: usize,
    first_row: u64,
    sheet: usize,
    /// The sheet's head and entries, with room for the marks to follow them.
    bytes: &'a mut [u128],
    present: [u32; WORDS],
    rows: usize,
    marks: &'a mut [Mark],
    cells: usize,
}

impl<'a> MarkWriter<'a> {
    const HEAD: usize = HEAD_BYTES / size_of::<u128>();
    const LENGTH: usize = Self::HEAD + Grid::SHEET_ROWS + MOST_CELLS / 2;
    /// The most bytes that a sheet has.
    pub const SHEET_BYTES: usize = Self::LENGTH * size_of::<u128>();
    pub const ROOM: usize = Room::size::<u128>(Self::LENGTH) + Room::size::<Mark>(MOST_CELLS);

    pub fn new(
        blocks: Blocks<'_>,
        shelf: Shelf,
        block: usize,
        room: &mut Room<'a>,
    ) -> Result<Self, Stop> {
        Ok(Self {
            shelf,
            block,
            first_row: blocks.rows_of(block).start,
            sheet: 0,
            bytes: room.take(Self::LENGTH)?,
            present: [0; WORDS],
            rows: 0,
            marks: room.take(MOST_CELLS)?,
            cells: 0,
        })
    }

    /// Adds a row's cells, and their marks unless the set is a bare one.
    #[inline(always)]
    pub fn push(
        &mut self,
        desk: &dyn Desk,
        row: u64,
        cells: Squares,
        marks: &[Mark],
    ) -> Result<(), Stop> {
        if cells.is_empty() {
            return Ok(());
        }
        let place = (row - self.first_row) as usize;
        if place / Grid::SHEET_ROWS != self.sheet {
            self.flush(desk)?;
            self.sheet = place / Grid::SHEET_ROWS;
        }
        self.present[place % Grid::SHEET_ROWS / 32] |= 1 << (place % 32);
        self.bytes[Self::HEAD + self.rows] = cells.bits() | (self.cells as u128) << COUNT_SHIFT;
        self.rows += 1;
        self.marks[self.cells..][..marks.len()].copy_from_slice(marks);
        self.cells += marks.len();
        Ok(())
    }

    /// Writes what has been added since the last sheet. Call it after the last row.
    pub fn flush(&mut self, desk: &dyn Desk) -> Result<(), Stop> {
        if self.rows == 0 {
            return Ok(());
        }
        let words: &mut [u64] = bytemuck::cast_slice_mut(self.bytes);
        let mut earlier = 0;
        for (word, present) in words.iter_mut().zip(core::mem::take(&mut self.present)) {
            *word = u64::from(earlier) << 32 | u64::from(present);
            earlier += present.count_ones();
        }
        let start = (Self::HEAD + core::mem::take(&mut self.rows)) * size_of::<u128>();
        let marks: &[u8] = bytemuck::cast_slice(&self.marks[..core::mem::take(&mut self.cells)]);
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(self.bytes);
        bytes[start..][..marks.len()].copy_from_slice(marks);
        desk.write(self.shelf.part(self.block, self.sheet), &bytes[..start + marks.len()])
    }
}

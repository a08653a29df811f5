//! Reading and writing grids as rows of [`Levels`].

use super::levels::{Levels, WIDTH};
use super::sheets::{OpenSheet, Sheets, Slots, prefetch};
use super::shelves::GridShelves;
use crate::xiangqi::Square;
use crate::xiangqi::work::{Blocks, Cells, Desk, Grid, Room, Shelf, Stop, tuned};

/// How a grid's numbers are turned into their [worth](Levels). Each way keeps a level in one byte
/// for as long as it can, and has 0 for what is neither won nor lost.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Scale {
    flipped_bits: u16,
    added: u16,
}

impl Scale {
    /// The numbers as they are.
    pub const PLAIN: Self = Self { flipped_bits: 0, added: 0 };
    /// The grid has the level of each loss, which is negated.
    pub const LOSSES: Self = Self { flipped_bits: u16::MAX, added: 1 };
    /// The grid has the level of each win plus one, and 1 for an illegal position.
    pub const WINS: Self = Self { flipped_bits: 0, added: u16::MAX };

    #[inline(always)]
    fn worth(self, number: u16) -> u16 {
        (number ^ self.flipped_bits).wrapping_add(self.added)
    }
}

/// A grid that lies ready on the shelves.
#[derive(Clone, Copy)]
pub struct Values {
    pub shelves: GridShelves,
    pub scale: Scale,
    /// Whether every cell is known to be worth 0.
    pub is_worthless: bool,
}

impl Values {
    /// A grid on one shelf.
    pub const fn on(shelf: Shelf, scale: Scale) -> Self {
        Self { shelves: GridShelves::single(shelf), scale, is_worthless: false }
    }

    pub fn reader<'a>(&self, blocks: Blocks<'a>, slots: &mut Slots) -> ValueReader<'a> {
        ValueReader { sheets: Sheets::new(blocks, self.shelves, slots), scale: self.scale }
    }
}

/// Reads a grid's rows in any order.
pub struct ValueReader<'a> {
    pub sheets: Sheets<'a>,
    scale: Scale,
}

impl ValueReader<'_> {
    /// The values in a sheet that this reader has just opened.
    #[inline(always)]
    pub fn view<'d>(&self, desk: &'d dyn Desk, sheet: OpenSheet) -> ValueSheet<'d> {
        let bytes = desk.bytes(sheet.slot);
        let (low, high) = bytes.split_at(bytes.len().min(sheet.rows * Square::COUNT));
        ValueSheet { low, high, scale: self.scale }
    }

    /// A row. The lanes beyond its cells mean nothing.
    #[inline(always)]
    pub fn row(&mut self, desk: &mut dyn Desk, row: u64) -> Result<Levels, Stop> {
        let sheet = self.sheets.open(desk, row)?;
        Ok(self.view(desk, sheet).row((row - sheet.first) as usize))
    }

    #[inline(always)]
    pub fn cell(&mut self, desk: &mut dyn Desk, row: u64, cell: Square) -> Result<u16, Stop> {
        let sheet = self.sheets.open(desk, row)?;
        Ok(self.view(desk, sheet).cell((row - sheet.first) as usize, cell))
    }
}

/// The values in one sheet.
pub struct ValueSheet<'d> {
    low: &'d [u8],
    high: &'d [u8],
    scale: Scale,
}

/// How many bytes beyond a row are fetched early.
const AHEAD: usize = 1024;

/// One byte of each cell from `start` on. Reading on into the next row makes whole vectors.
#[inline(always)]
#[allow(clippy::needless_range_loop)]
fn widen(bytes: &[u8], start: usize) -> Levels {
    // Rows are mostly read in order, but from too many places for the processor to notice.
    prefetch(bytes, start + AHEAD);
    prefetch(bytes, start + AHEAD + 64);
    let rest = bytes.get(start..).unwrap_or(&[]);
    let bytes = match rest.first_chunk::<WIDTH>() {
        Some(bytes) => bytes,
        None => &padded(rest),
    };
    let mut row = Levels::ZERO;
    for lane in 0..WIDTH {
        row.0[lane] = bytes[lane].into();
    }
    row
}

#[inline(never)]
fn padded(last_row: &[u8]) -> [u8; WIDTH] {
    let mut padded = [0; WIDTH];
    padded[..last_row.len()].copy_from_slice(last_row);
    padded
}

impl ValueSheet<'_> {
    /// Whether every cell is known to be worth 0.
    #[inline(always)]
    pub fn is_worthless(&self) -> bool {
        self.low.is_empty() && self.scale.worth(0) == 0
    }

    /// The row at some place. The lanes beyond its cells mean nothing.
    #[inline(always)]
    pub fn row(&self, place: usize) -> Levels {
        let scale = self.scale;
        let mut numbers = Levels::ZERO;
        if !self.low.is_empty() {
            numbers = widen(self.low, place * Square::COUNT);
        }
        if !self.high.is_empty() {
            numbers =
                numbers.zip(&widen(self.high, place * Square::COUNT), |low, high| low | high << 8);
        }
        numbers.map(|number| scale.worth(number))
    }

    #[inline(always)]
    pub fn cell(&self, place: usize, cell: Square) -> u16 {
        let byte = |bytes: &[u8]| *bytes.get(place * Square::COUNT + cell.index()).unwrap_or(&0);
        self.scale.worth(u16::from_le_bytes([byte(self.low), byte(self.high)]))
    }
}

/// Writes all rows of one block of a grid, in order.
pub struct GridWriter<'a> {
    grid: Grid<'a>,
    block: usize,
    written: usize,
    rows: &'a mut [Cells],
    spare: &'a mut [u8],
}

impl<'a> GridWriter<'a> {
    pub const ROOM: usize = 2 * Room::size::<u8>(Grid::SHEET_BYTES);

    pub fn new(grid: Grid<'a>, block: usize, room: &mut Room<'a>) -> Result<Self, Stop> {
        let rows = room.take(Grid::SHEET_ROWS)?;
        let spare = room.take(Grid::SHEET_BYTES)?;
        Ok(Self { grid, block, written: 0, rows, spare })
    }

    /// Adds the next row.
    #[inline(always)]
    pub fn push(&mut self, desk: &dyn Desk, row: &Levels) -> Result<(), Stop> {
        let sheet = self.written / Grid::SHEET_ROWS;
        let place = self.written % Grid::SHEET_ROWS;
        self.rows[place].copy_from_slice(&row.0[..Square::COUNT]);
        self.written += 1;
        if place + 1 == Grid::SHEET_ROWS || self.written == self.grid.blocks.rows() {
            write_sheet(desk, self, sheet, place + 1)?;
        }
        Ok(())
    }
}

tuned! {
    fn write_sheet(
        desk: &dyn Desk,
        writer: &mut GridWriter<'_>,
        sheet: usize,
        rows: usize,
    ) -> Result<(), Stop> {
        writer.grid.write(desk, writer.block, sheet, &writer.rows[..rows], writer.spare)
    }
}

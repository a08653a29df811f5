//! A number for every cell of a table, kept on a shelf.

use core::ops::Range;

use super::{Blocks, Desk, Key, Shelf, Stop};
use crate::xiangqi::Square;

/// One number for each cell of a row.
pub type Cells = [u16; Square::COUNT];

/// A number for every cell of a table, such as the iteration in which it was lost.
///
/// Each block is cut into *sheets* of up to [`SHEET_ROWS`](Self::SHEET_ROWS) rows, which are the
/// parts of its key. A sheet is the low byte of each cell, and then the high bytes unless all are
/// 0. A sheet of zeros has no bytes.
#[derive(Clone, Copy)]
pub struct Grid<'a> {
    /// The table's blocks.
    pub blocks: Blocks<'a>,
    /// Where the sheets lie.
    pub shelf: Shelf,
}

impl Grid<'_> {
    /// The rows of each sheet but a block's last.
    pub const SHEET_ROWS: usize = 256;
    /// The most bytes that a sheet has.
    pub const SHEET_BYTES: usize = Self::SHEET_ROWS * size_of::<Cells>();

    /// The sheets of each block.
    pub const fn sheets(&self) -> usize {
        self.blocks.rows().div_ceil(Self::SHEET_ROWS)
    }

    /// The places in its block of a sheet's rows.
    pub fn places(&self, sheet: usize) -> Range<usize> {
        sheet * Self::SHEET_ROWS..self.blocks.rows().min((sheet + 1) * Self::SHEET_ROWS)
    }

    /// Writes all rows of one sheet. `spare` has [`SHEET_BYTES`](Self::SHEET_BYTES).
    #[inline(always)]
    pub fn write(
        &self,
        desk: &dyn Desk,
        block: usize,
        sheet: usize,
        rows: &[Cells],
        spare: &mut [u8],
    ) -> Result<(), Stop> {
        let cells = rows.as_flattened();
        let (low, high) = spare[..2 * cells.len()].split_at_mut(cells.len());
        let mut any = 0;
        for (byte, &cell) in low.iter_mut().zip(cells) {
            *byte = cell as u8;
            any |= cell;
        }
        let bytes_per_cell = usize::from(any > 0) + usize::from(any > u8::MAX.into());
        if bytes_per_cell == 2 {
            high.iter_mut().zip(cells).for_each(|(byte, &cell)| *byte = (cell >> 8) as u8);
        }
        desk.write(self.shelf.part(block, sheet), &spare[..bytes_per_cell * cells.len()])
    }
}

/// An open sheet of a grid.
pub(crate) struct Sheet<'d> {
    first_row: u64,
    rows: usize,
    bytes: &'d [u8],
}

impl Sheet<'_> {
    /// One without rows.
    pub const NONE: Self = Self { first_row: 0, rows: 0, bytes: &[] };

    #[inline(always)]
    pub fn has(&self, row: u64) -> bool {
        row.wrapping_sub(self.first_row) < self.rows as u64
    }

    /// Where the low and the high bytes of one of its rows start.
    #[inline(always)]
    fn starts(&self, row: u64) -> [usize; 2] {
        let low = (row - self.first_row) as usize * Square::COUNT;
        [low, low + self.rows * Square::COUNT]
    }

    /// The number of a cell in one of its rows.
    #[inline(always)]
    pub fn cell(&self, row: u64, cell: Square) -> u16 {
        let byte = |start: usize| self.bytes.get(start + cell.index()).copied().unwrap_or(0);
        u16::from_le_bytes(self.starts(row).map(byte))
    }
}

/// Reads a grid's rows in any order. It keeps recent sheets open, in some slots of a desk.
pub struct GridReader<'a> {
    grid: Grid<'a>,
    first_slot: usize,
    open: [Option<Key>; GridReader::SLOTS],
}

impl<'a> GridReader<'a> {
    /// The slots that a reader uses.
    pub const SLOTS: usize = 32;

    /// A reader that has a desk's slots from `first_slot` on to itself.
    pub fn new(grid: Grid<'a>, first_slot: usize) -> Self {
        Self { grid, first_slot, open: [None; Self::SLOTS] }
    }

    /// The table's blocks.
    pub const fn blocks(&self) -> &Blocks<'a> {
        &self.grid.blocks
    }

    /// The sheet that has a row.
    #[inline(always)]
    pub(crate) fn sheet<'d>(
        &mut self,
        desk: &'d mut dyn Desk,
        row: u64,
    ) -> Result<Sheet<'d>, Stop> {
        let (block, place) = self.grid.blocks.find(row);
        let sheet = place / Grid::SHEET_ROWS;
        let key = self.grid.shelf.part(block, sheet);
        // A block's sheets take slots in turn, and each block starts at a scattered one.
        let slot = ((block as u32).wrapping_mul(0x9e37_79b9) >> 16) as usize + sheet;
        let slot = slot % Self::SLOTS;
        if self.open[slot] != Some(key) {
            desk.open(self.first_slot + slot, key)?;
            self.open[slot] = Some(key);
        }
        Ok(Sheet {
            first_row: row - (place % Grid::SHEET_ROWS) as u64,
            rows: self.grid.places(sheet).len(),
            bytes: desk.bytes(self.first_slot + slot),
        })
    }

    /// A row's low and high bytes; each is empty if the sheet has none.
    #[inline(always)]
    pub(crate) fn bytes<'d>(
        &mut self,
        desk: &'d mut dyn Desk,
        row: u64,
    ) -> Result<[&'d [u8]; 2], Stop> {
        let sheet = self.sheet(desk, row)?;
        let from = |start: usize| sheet.bytes.get(start..start + Square::COUNT).unwrap_or(&[]);
        Ok(sheet.starts(row).map(from))
    }

    /// The numbers of a row.
    #[inline(always)]
    pub fn row(&mut self, desk: &mut dyn Desk, row: u64) -> Result<Cells, Stop> {
        let [low, high] = self.bytes(desk, row)?;
        let mut cells = [0; Square::COUNT];
        if let Some(low) = low.first_chunk::<{ Square::COUNT }>() {
            cells.iter_mut().zip(low).for_each(|(cell, &low)| *cell = low.into());
        }
        if let Some(high) = high.first_chunk::<{ Square::COUNT }>() {
            cells.iter_mut().zip(high).for_each(|(cell, &high)| *cell |= u16::from(high) << 8);
        }
        Ok(cells)
    }

    /// The number of one cell.
    #[inline(always)]
    pub fn cell(&mut self, desk: &mut dyn Desk, row: u64, cell: Square) -> Result<u16, Stop> {
        Ok(self.sheet(desk, row)?.cell(row, cell))
    }
}

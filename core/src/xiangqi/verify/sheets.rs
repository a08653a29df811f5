//! Finding the sheet that holds a row. Grids and marks are both kept by sheets.

use super::shelves::GridShelves;
use crate::xiangqi::work::{Blocks, Desk, Grid, Key, Stop};

/// Whether a block holds some position in more than one cell: where the inner piece has a twin,
/// or the palaces are their own mirror image.
pub fn has_copies(blocks: &Blocks<'_>, block: usize) -> bool {
    let layout = blocks.layout();
    let frame = (blocks.rows_of(block).start / layout.frame_rows()) as u32;
    !layout.twin_places().is_empty() || layout.frames.is_symmetric(layout.frames.unfold(frame))
}

/// Asks the processor to fetch a byte that will soon be read, if it has a way to be asked.
#[inline(always)]
#[allow(unsafe_code, unused_variables)]
pub fn prefetch(bytes: &[u8], place: usize) {
    #[cfg(all(target_arch = "x86_64", target_feature = "sse"))]
    // SAFETY: the instruction is part of SSE, and reads nothing, wherever it points.
    unsafe {
        use core::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(bytes.as_ptr().wrapping_add(place).cast());
    }
}

/// A sheet that is open on a desk.
#[derive(Clone, Copy, Default)]
pub struct OpenSheet {
    /// The desk's slot.
    pub slot: usize,
    /// The number of its first row.
    pub first: u64,
    pub rows: usize,
}

impl OpenSheet {
    /// A row's place in the sheet, if it is there.
    #[inline(always)]
    pub fn place(&self, row: u64) -> Option<usize> {
        let place = row.wrapping_sub(self.first);
        (place < self.rows as u64).then_some(place as usize)
    }
}

/// Opens sheets as their rows are asked for, and keeps recent ones open.
pub struct Sheets<'a> {
    blocks: Blocks<'a>,
    shelves: GridShelves,
    first_slot: usize,
    /// The first row of the sheet in each slot.
    open: [u64; Sheets::SLOTS],
    latest: OpenSheet,
}

/// Hands out the slots of a desk to the readers of one task.
#[derive(Default)]
pub struct Slots(usize);

impl Slots {
    /// The first of `count` slots in a row.
    pub fn take(&mut self, count: usize) -> usize {
        self.0 += count;
        debug_assert!(self.0 <= crate::xiangqi::work::SLOTS);
        self.0 - count
    }
}

impl<'a> Sheets<'a> {
    /// The slots that each reader takes.
    pub const SLOTS: usize = 20;

    pub fn new(blocks: Blocks<'a>, shelves: GridShelves, slots: &mut Slots) -> Self {
        Self {
            blocks,
            shelves,
            first_slot: slots.take(Self::SLOTS),
            open: [u64::MAX; Self::SLOTS],
            latest: OpenSheet::default(),
        }
    }

    /// Opens the sheet that holds a row. It stays open until this is next called.
    #[inline(always)]
    pub fn open(&mut self, desk: &mut dyn Desk, row: u64) -> Result<OpenSheet, Stop> {
        if self.latest.place(row).is_none() {
            let (block, place) = self.blocks.find(row);
            let sheet = place / Grid::SHEET_ROWS;
            let first = row - (place % Grid::SHEET_ROWS) as u64;
            // A block's sheets take slots in turn, and each block starts at a scattered one.
            let scattered = ((block as u32).wrapping_mul(0x9e37_79b9) >> 16) as usize;
            let slot = (scattered + sheet) % Self::SLOTS;
            if self.open[slot] != first {
                desk.open(self.first_slot + slot, self.key(block, sheet))?;
                self.open[slot] = first;
            }
            let rows = (self.blocks.rows() - sheet * Grid::SHEET_ROWS).min(Grid::SHEET_ROWS);
            self.latest = OpenSheet { slot: self.first_slot + slot, first, rows };
        }
        Ok(self.latest)
    }

    fn key(&self, block: usize, sheet: usize) -> Key {
        let GridShelves { plain, filled } = self.shelves;
        let is_filled = plain != filled && has_copies(&self.blocks, block);
        if is_filled { filled } else { plain }.part(block, sheet)
    }
}

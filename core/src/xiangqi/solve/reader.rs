//! Looking up single rows anywhere in a table.

use bytemuck::Zeroable;

use super::shelf::{ShelfOf, Slices, form};
use crate::xiangqi::Squares;
use crate::xiangqi::work::{Blocks, Desk, Stop, view};

/// The slots that a reader uses.
const SLOTS: usize = 16;

/// Reads what a shelf holds for any row of a table. It keeps recent blocks open, in some slots of a
/// desk.
pub struct Reader<'a, F> {
    blocks: Blocks<'a>,
    shelf: ShelfOf<F>,
    first_slot: usize,
    /// The block in each slot, and the slot that is to be used again next.
    open: [usize; SLOTS],
    next: usize,
}

impl<'a, F: Slices> Reader<'a, F> {
    pub fn new(blocks: Blocks<'a>, shelf: ShelfOf<F>, first_slot: usize) -> Self {
        Self { blocks, shelf, first_slot, open: [usize::MAX; SLOTS], next: 0 }
    }

    pub fn blocks(&self) -> &Blocks<'a> {
        &self.blocks
    }

    /// What the shelf holds for a row's block, and the row's place in the block.
    #[inline(always)]
    pub fn block_of<'d>(
        &mut self,
        desk: &'d mut dyn Desk,
        row: u64,
    ) -> Result<(&'d [F::Item], usize), Stop> {
        let (block, place) = self.blocks.find(row);
        let slot = match self.open.iter().position(|&open| open == block) {
            Some(slot) => slot,
            None => {
                let slot = self.next;
                desk.open(self.first_slot + slot, self.shelf.key(block))?;
                self.open[slot] = block;
                self.next = (slot + 1) % SLOTS;
                slot
            }
        };
        Ok((view(desk.bytes(self.first_slot + slot))?, place))
    }

    /// A row's value, on a shelf that has one for every row, or none in a block of zeros.
    #[inline(always)]
    pub fn in_array(&mut self, desk: &mut dyn Desk, row: u64) -> Result<F::Item, Stop> {
        let (array, place) = self.block_of(desk, row)?;
        Ok(array.get(place).copied().unwrap_or(F::Item::zeroed()))
    }
}

impl Reader<'_, form::List> {
    /// A row's cells.
    #[inline(always)]
    pub fn in_list(&mut self, desk: &mut dyn Desk, row: u64) -> Result<Squares, Stop> {
        let (list, place) = self.block_of(desk, row)?;
        let found = list.binary_search_by_key(&place, |entry| entry.place());
        Ok(found.map_or(Squares::EMPTY, |at| list[at].cells()))
    }
}

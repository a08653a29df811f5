//! Sparse sets of positions: the rows of a block that have any, in ascending order.

use bytemuck::{Pod, Zeroable};

use crate::xiangqi::Squares;
use crate::xiangqi::work::{Blocks, Desk, Shelf, Stop, tuned, view};

/// Some cells of one row, with the row's place in its block in the top 32 bits.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Entry(u128);

impl Entry {
    #[inline(always)]
    pub fn new(place: usize, cells: u128) -> Self {
        Self((place as u128) << 96 | cells)
    }

    #[inline(always)]
    pub fn place(self) -> usize {
        (self.0 >> 96) as usize
    }

    #[inline(always)]
    pub fn bits(self) -> u128 {
        self.0 & Squares::ALL.0
    }

    #[inline(always)]
    pub fn cells(self) -> Squares {
        Squares(self.bits())
    }
}

/// A list that is being made, in room for one entry more than a block has rows.
pub struct List<'a> {
    entries: &'a mut [Entry],
    len: usize,
}

impl<'a> List<'a> {
    pub fn new(entries: &'a mut [Entry]) -> Self {
        Self { entries, len: 0 }
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries[..self.len]
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Makes it the rows that have any cells. Which have cannot be predicted, so each is written,
    /// and then counted or not.
    #[inline(always)]
    pub fn collect(&mut self, rows: impl Iterator<Item = (usize, u128)>) {
        let mut len = 0;
        for (place, cells) in rows {
            self.entries[len] = Entry::new(place, cells);
            len += usize::from(cells != 0);
        }
        self.len = len;
    }

    /// Makes it the cells of `list` that are in `plane`.
    pub fn keep_in(&mut self, list: &[Entry], plane: &[u128]) {
        self.collect(list.iter().map(|entry| (entry.place(), entry.bits() & plane[entry.place()])));
    }

    /// Makes it the cells of `list` that are not in `plane`.
    pub fn keep_outside(&mut self, list: &[Entry], plane: &[u128]) {
        self.collect(
            list.iter().map(|entry| (entry.place(), entry.bits() & !plane[entry.place()])),
        );
    }

    /// Makes it the cells that two planes share.
    pub fn intersect(&mut self, a: &[u128], b: &[u128]) {
        self.len = intersect(self.entries, a, b);
    }

    /// Makes it the cells of `a` that are not in `b`.
    pub fn subtract(&mut self, a: &[Entry], b: &[Entry]) {
        let mut len = 0;
        let mut in_a = 0;
        let mut in_b = 0;
        while let (Some(&x), Some(&y)) = (a.get(in_a), b.get(in_b)) {
            let left = Entry(x.0 & !if x.place() == y.place() { y.bits() } else { 0 });
            self.entries[len] = left;
            len += usize::from((x.place() <= y.place()) & (left.bits() != 0));
            in_a += usize::from(x.place() <= y.place());
            in_b += usize::from(y.place() <= x.place());
        }
        let rest = &a[in_a..];
        self.entries[len..][..rest.len()].copy_from_slice(rest);
        self.len = len + rest.len();
    }

    /// Adds a row that comes after all that it has, if that has any cells.
    #[inline(always)]
    pub fn push(&mut self, place: usize, cells: Squares) {
        self.entries[self.len] = Entry::new(place, cells.0);
        self.len += usize::from(!cells.is_empty());
    }

    /// Makes it the cells of either list.
    pub fn unite(&mut self, mut a: &[Entry], mut b: &[Entry]) {
        let mut len = 0;
        while let (Some(&x), Some(&y)) = (a.first(), b.first()) {
            let place = x.place().min(y.place());
            let takes = [x.place() == place, y.place() == place];
            let bits = if takes[0] { x.0 } else { 0 } | if takes[1] { y.0 } else { 0 };
            self.entries[len] = Entry(bits);
            len += 1;
            a = &a[usize::from(takes[0])..];
            b = &b[usize::from(takes[1])..];
        }
        let rest = if a.is_empty() { b } else { a };
        self.entries[len..][..rest.len()].copy_from_slice(rest);
        self.len = len + rest.len();
    }
}

tuned! {
    fn intersect(entries: &mut [Entry], a: &[u128], b: &[u128]) -> usize {
        /// This many rows are tested at once, since most stretches of most sets are empty.
        const STRETCH: usize = 8;
        let mut len = 0;
        let mut enter = |first: usize, a: &[u128], b: &[u128]| {
            for (place, (a, b)) in (first..).zip(a.iter().zip(b)) {
                entries[len] = Entry::new(place, a & b);
                len += usize::from(a & b != 0);
            }
        };
        let (stretches, rest) = a.as_chunks::<STRETCH>();
        for (number, (a, b)) in stretches.iter().zip(b.as_chunks::<STRETCH>().0).enumerate() {
            let words: [&[u64; 2 * STRETCH]; 2] = [a, b].map(bytemuck::cast_ref);
            // `b` is not fetched from memory where `a` has nothing.
            if words[0].iter().fold(0, |any, a| any | a) != 0
                && words[0].iter().zip(words[1]).fold(0, |any, (a, b)| any | a & b) != 0
            {
                enter(number * STRETCH, a, b);
            }
        }
        let first = a.len() - rest.len();
        enter(first, rest, b.get(first..).unwrap_or(&[]));
        len
    }
}

/// Adds a list to a plane.
pub fn add(plane: &mut [u128], list: &[Entry]) {
    list.iter().for_each(|entry| plane[entry.place()] |= entry.bits());
}

/// Adds one plane to another.
pub fn add_plane(plane: &mut [u128], more: &[u128]) {
    plane.iter_mut().zip(more).for_each(|(row, more)| *row |= more);
}

/// Takes a list from a plane.
pub fn remove(plane: &mut [u128], list: &[Entry]) {
    list.iter().for_each(|entry| plane[entry.place()] &= !entry.bits());
}

/// Empties the rows of a plane that a list has. The others may be emptied too.
pub fn clear_rows(plane: &mut [u128], list: &[Entry]) {
    if list.len() > plane.len() / 4 {
        plane.fill(0);
    } else {
        list.iter().for_each(|entry| plane[entry.place()] = 0);
    }
}

/// Reads what a shelf holds for any row of a table. It keeps recent blocks open, in some slots of a
/// desk.
pub struct Reader<'a> {
    blocks: Blocks<'a>,
    shelf: Shelf,
    first_slot: usize,
    /// The block in each slot, and the slot that is to be used again next.
    open: [usize; Reader::SLOTS],
    next: usize,
}

impl<'a> Reader<'a> {
    /// The slots that a reader uses.
    const SLOTS: usize = 16;

    pub fn new(blocks: Blocks<'a>, shelf: Shelf, first_slot: usize) -> Self {
        Self { blocks, shelf, first_slot, open: [usize::MAX; Self::SLOTS], next: 0 }
    }

    pub fn blocks(&self) -> &Blocks<'a> {
        &self.blocks
    }

    /// What the shelf holds for a row's block, and the row's place in the block.
    #[inline(always)]
    pub fn block_of<'d, T: Pod>(
        &mut self,
        desk: &'d mut dyn Desk,
        row: u64,
    ) -> Result<(&'d [T], usize), Stop> {
        let (block, place) = self.blocks.find(row);
        let slot = match self.open.iter().position(|&open| open == block) {
            Some(slot) => slot,
            None => {
                let slot = self.next;
                desk.open(self.first_slot + slot, self.shelf.key(block))?;
                self.open[slot] = block;
                self.next = (slot + 1) % Self::SLOTS;
                slot
            }
        };
        Ok((view(desk.bytes(self.first_slot + slot))?, place))
    }

    /// A row's cells, on a shelf of lists.
    #[inline(always)]
    pub fn in_list(&mut self, desk: &mut dyn Desk, row: u64) -> Result<Squares, Stop> {
        let (list, place) = self.block_of::<Entry>(desk, row)?;
        let found = list.binary_search_by_key(&place, |entry| entry.place());
        Ok(found.map_or(Squares::EMPTY, |at| list[at].cells()))
    }

    /// A row's value, on a shelf that has one for every row, or none in a block of zeros.
    #[inline(always)]
    pub fn in_array<T: Pod>(&mut self, desk: &mut dyn Desk, row: u64) -> Result<T, Stop> {
        let (array, place) = self.block_of::<T>(desk, row)?;
        Ok(array.get(place).copied().unwrap_or(T::zeroed()))
    }
}

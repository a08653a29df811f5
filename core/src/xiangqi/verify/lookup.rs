//! Reading another table by this one's placements: with a piece taken, the colours swapped, or both.

use super::grids::{ValueReader, Values};
use super::levels::{Levels, for_each_cell};
use super::links::{row_of, share_of};
use super::sheets::Slots;
use crate::xiangqi::index::{Layout, Placement};
use crate::xiangqi::work::{Blocks, Desk, Stop, tuned};
use crate::xiangqi::{Square, Squares};

/// Stands for the victim's place where nothing is taken.
pub const NO_VICTIM: usize = usize::MAX;

/// A reader of the other table.
pub struct Lookup<'a> {
    layout: &'a Layout,
    swap: bool,
    reader: ValueReader<'a>,
}

impl<'a> Lookup<'a> {
    /// With `swap`, that table has the colours the other way round.
    pub fn new(layout: &'a Layout, swap: bool, values: &Values, slots: &mut Slots) -> Self {
        Self { layout, swap, reader: values.reader(Blocks::new(layout), slots) }
    }

    /// Where a piece that is not taken comes in the other table's placements.
    #[inline(always)]
    fn place_there(&self, place: usize, victim: usize) -> usize {
        let place = place - usize::from(place > victim);
        if !self.swap {
            return place;
        }
        let reds = usize::from(self.layout.starts[1][0]);
        let blacks = self.layout.pieces.len() - reds;
        if place < blacks { place + reds } else { place - blacks }
    }

    #[inline(always)]
    fn square_there(&self, square: Square) -> Square {
        if self.swap { square.flipped() } else { square }
    }

    #[inline(always)]
    fn placement_there(&self, placement: &Placement, victim: usize) -> Placement {
        let mut there = [Square(0); 32];
        for left in 0..self.layout.pieces.len() {
            let place = left + usize::from(left >= victim);
            there[self.place_there(place, victim)] = self.square_there(placement[place]);
        }
        there
    }

    /// The value of one of the other table's own placements.
    #[inline(always)]
    fn read(&mut self, desk: &mut dyn Desk, there: &Placement) -> Result<u16, Stop> {
        let (row, mirrored) = row_of(self.layout, there);
        self.reader.cell(desk, row, mirrored_if(there[self.layout.inner], mirrored))
    }

    /// The value of a placement without the piece in the place `victim`.
    #[inline(always)]
    pub fn value(
        &mut self,
        desk: &mut dyn Desk,
        placement: &Placement,
        victim: usize,
    ) -> Result<u16, Stop> {
        self.read(desk, &self.placement_there(placement, victim))
    }

    /// Raises each of `cells` to the [`value`](Self::value) with the piece in the place `roaming`
    /// on that cell.
    #[inline(always)]
    pub fn raise(
        &mut self,
        desk: &mut dyn Desk,
        placement: &Placement,
        [victim, roaming]: [usize; 2],
        cells: Squares,
        best: &mut Levels,
    ) -> Result<(), Stop> {
        let Some(first) = cells.first() else { return Ok(()) };
        let mut there = self.placement_there(placement, victim);
        let roaming = self.place_there(roaming, victim);
        there[roaming] = self.square_there(first);
        raise_cells(desk, self, &mut there, roaming, cells, best)
    }
}

tuned! {
    /// The work of [`Lookup::raise`], on one of the other table's own placements.
    fn raise_cells(
        desk: &mut dyn Desk,
        lookup: &mut Lookup<'_>,
        there: &mut Placement,
        roaming: usize,
        cells: Squares,
        best: &mut Levels,
    ) -> Result<(), Stop> {
        let layout = lookup.layout;
        if layout.pieces[roaming] == layout.inner() {
            // Like pieces may come in any order, so all the cells are in one row.
            there.swap(roaming, layout.inner);
            let (row, mirrored) = row_of(layout, there);
            let sheet = lookup.reader.sheets.open(desk, row)?;
            let values = lookup.reader.view(desk, sheet);
            let place = (row - sheet.first) as usize;
            if values.is_worthless() {
                return Ok(());
            } else if lookup.swap {
                for_each_cell(cells, |cell| {
                    let worth = values.cell(place, mirrored_if(cell.flipped(), mirrored));
                    best[cell] = best[cell].max(worth);
                });
            } else if mirrored {
                best.raise(&values.row(place).mirrored(), cells);
            } else {
                best.raise(&values.row(place), cells);
            }
        } else if let Some(group) = layout.groups.iter().find(|g| g.places().contains(&roaming)) {
            // Only one digit of the row changes.
            let (row, mirrored) = row_of(layout, there);
            let others = row - share_of(group, there, mirrored);
            let inner = mirrored_if(there[layout.inner], mirrored);
            for cell in cells {
                there[roaming] = lookup.square_there(cell);
                let row = others + share_of(group, there, mirrored);
                best[cell] = best[cell].max(lookup.reader.cell(desk, row, inner)?);
            }
        } else {
            for cell in cells {
                there[roaming] = lookup.square_there(cell);
                best[cell] = best[cell].max(lookup.read(desk, there)?);
            }
        }
        Ok(())
    }
}

#[inline(always)]
fn mirrored_if(square: Square, mirror: bool) -> Square {
    if mirror { square.mirrored() } else { square }
}

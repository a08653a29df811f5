//! Reading a smaller table from the shelves.

use bytemuck::Zeroable;

use super::best::{Best, BestGains, BestValues};
use super::smaller::Smaller;
use super::worths::Worths;
use crate::xiangqi::index::Layout;
use crate::xiangqi::solve::items::gains::Gains;
use crate::xiangqi::solve::memory::{SMALLER_GAINS, SMALLER_LOSSES, SMALLER_WINS};
use crate::xiangqi::solve::reader::Reader;
use crate::xiangqi::solve::shelf::form;
use crate::xiangqi::solve::values::Values;
use crate::xiangqi::work::{Blocks, Desk, Grid, GridReader, Sheet, Stop};
use crate::xiangqi::{Square, Squares};

/// One task's view of one smaller table.
pub trait Source<'a> {
    type Worths: Worths;
    type Best: Best<Worths = Self::Worths>;

    /// It has the desk's slots for one reader to itself, from `first_slot` on.
    fn new(smaller: &Smaller, layout: &'a Layout, first_slot: usize) -> Self;

    /// What it is worth to leave a dead draw, in the squares for which that is legal.
    fn of_draw(legal: Squares) -> Self::Worths;

    fn row(&mut self, desk: &mut dyn Desk, row: u64) -> Result<Self::Worths, Stop>;

    /// For each of some squares, the worth in the row and the cell that `find` gives.
    fn gather(
        &mut self,
        desk: &mut dyn Desk,
        squares: Squares,
        find: impl Fn(Square) -> (u64, Square),
    ) -> Result<Self::Worths, Stop>;
}

/// A table's results.
pub struct FromGains<'a>(Reader<'a, form::Array<Gains>>);

impl<'a> Source<'a> for FromGains<'a> {
    type Worths = Gains;
    type Best = BestGains;

    fn new(smaller: &Smaller, layout: &'a Layout, first_slot: usize) -> Self {
        Self(Reader::new(Blocks::new(layout), SMALLER_GAINS[smaller.shelf()], first_slot))
    }

    #[inline(always)]
    fn of_draw(legal: Squares) -> Gains {
        Gains { wins: 0, holds: legal.0 }
    }

    #[inline(always)]
    fn row(&mut self, desk: &mut dyn Desk, row: u64) -> Result<Gains, Stop> {
        self.0.in_array(desk, row)
    }

    #[inline(always)]
    fn gather(
        &mut self,
        desk: &mut dyn Desk,
        squares: Squares,
        find: impl Fn(Square) -> (u64, Square),
    ) -> Result<Gains, Stop> {
        let mut gathered = Gains::zeroed();
        // Mostly all rows lie in one block.
        let mut block: &[Gains] = &[];
        let mut first_row = 0;
        for square in squares {
            let (row, cell) = find(square);
            if row.wrapping_sub(first_row) >= block.len() as u64 {
                let place;
                (block, place) = self.0.block_of(desk, row)?;
                first_row = row - place as u64;
            }
            if let Some(gains) = block.get((row - first_row) as usize) {
                let own_if_in = |cells: u128| {
                    Squares::of(square).0 & u128::from(Squares(cells).contains(cell)).wrapping_neg()
                };
                gathered.wins |= own_if_in(gains.wins);
                gathered.holds |= own_if_in(gains.holds);
            }
        }
        Ok(gathered)
    }
}

/// The iterations that decide a table's positions. Those that the winner's captures lead to are
/// negated, so that the quickest is worth the most.
pub struct FromGrid<'a> {
    grid: GridReader<'a>,
    negates: bool,
}

impl<'a> Source<'a> for FromGrid<'a> {
    type Worths = Values;
    type Best = BestValues;

    fn new(smaller: &Smaller, layout: &'a Layout, first_slot: usize) -> Self {
        let shelves = if smaller.is_losers { SMALLER_LOSSES } else { SMALLER_WINS };
        let grid = Grid { blocks: Blocks::new(layout), shelf: shelves[smaller.shelf()].untyped() };
        Self { grid: GridReader::new(grid, first_slot), negates: smaller.is_losers }
    }

    #[inline(always)]
    fn of_draw(_: Squares) -> Values {
        Values::ZERO
    }

    #[inline(always)]
    fn row(&mut self, desk: &mut dyn Desk, row: u64) -> Result<Values, Stop> {
        let values = Values::read(&mut self.grid, desk, row)?;
        Ok(if self.negates { values.negated() } else { values })
    }

    #[inline(always)]
    fn gather(
        &mut self,
        desk: &mut dyn Desk,
        squares: Squares,
        find: impl Fn(Square) -> (u64, Square),
    ) -> Result<Values, Stop> {
        let mut values = Values::ZERO;
        // Mostly many rows lie in one sheet.
        let mut sheet = Sheet::NONE;
        for square in squares {
            let (row, cell) = find(square);
            if !sheet.has(row) {
                sheet = self.grid.sheet(desk, row)?;
            }
            values.numbers_mut()[square.index()] = sheet.cell(row, cell);
        }
        Ok(if self.negates { values.negated() } else { values })
    }
}

//! One pass over the rows of a table, for the cells that have one side to move and one result.

use std::ops::RangeInclusive;

use canju_core::xiangqi::codec::{self, Copies};
use canju_core::xiangqi::index::Orientation;
use canju_core::xiangqi::work::{Blocks, Desk, Grid, GridReader, Host, Shelf, Stop};
use canju_core::xiangqi::{Squares, solve};

use super::search::Search;
use crate::xiangqi::analysis::rows;
use crate::{Color, Wdl};

/// Grid: half the distance of each cell that has the result, rounded as the codec does.
const DISTANCES: Shelf = Shelf::cold(203);

/// The rows that are handed on at a time.
pub const BATCH: usize = 64;

/// A row's number, and some of its cells. Not all of those need be positions.
pub type Cells = (u64, Squares);

#[derive(Clone, Copy)]
pub struct Sweep<'a> {
    pub search: &'a Search,
    pub turn: Color,
    pub result: Wdl,
}

impl Sweep<'_> {
    /// How the table has these positions.
    pub fn orientation(&self) -> Orientation {
        match self.result {
            Wdl::Win if self.search.plies.is_some() => {
                Orientation::of_wins(self.search.material, self.turn)
            }
            _ => Orientation::of_results(self.search.material, self.turn),
        }
    }

    /// Hands batches of rows to `visit`, in order, until that fails.
    pub fn run(
        &self,
        host: &mut dyn Host,
        blocks: Blocks<'_>,
        visit: &mut dyn FnMut(&[Cells]) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let turn = self.orientation().color(self.turn);
        let metric = self.search.metric;
        match (&self.search.plies, self.result) {
            (None, _) => rows::decode(host, blocks, turn)?,
            (Some(_), Wdl::Win) => solve::derive_wins(host, blocks, metric, turn, DISTANCES)?,
            (Some(_), _) => {
                codec::decode_losses(host, blocks, metric, turn, Copies::Stored, DISTANCES)?
            }
        }
        host.alone("search", 0, &mut |desk, _| match &self.search.plies {
            Some(plies) => {
                let mut grid = GridReader::new(Grid { blocks, shelf: DISTANCES }, 0);
                in_batches(blocks, |row| self.within(plies, &mut grid, desk, row), visit)
            }
            None => {
                let mut results = rows::Reader::new(blocks, desk);
                in_batches(
                    blocks,
                    |row| results.row(row).map(|cells| self.having_result(cells)),
                    visit,
                )
            }
        })?;
        host.clear(DISTANCES);
        Ok(())
    }

    fn having_result(&self, [won, lost]: [Squares; 2]) -> Squares {
        match self.result {
            Wdl::Win => won,
            Wdl::Draw => !(won | lost),
            Wdl::Loss => lost,
        }
    }

    fn within(
        &self,
        plies: &RangeInclusive<u32>,
        grid: &mut GridReader<'_>,
        desk: &mut dyn Desk,
        row: u64,
    ) -> Result<Squares, Stop> {
        let halves = grid.row(desk, row)?;
        let short_by = if self.result == Wdl::Win { 1 } else { 2 };
        let is_within = |half: u16| half > 0 && plies.contains(&(2 * u32::from(half) - short_by));
        Ok(Squares::ALL.filter(|cell| is_within(halves[cell.index()])).collect())
    }
}

fn in_batches(
    blocks: Blocks<'_>,
    mut cells_of: impl FnMut(u64) -> Result<Squares, Stop>,
    visit: &mut dyn FnMut(&[Cells]) -> Result<(), Stop>,
) -> Result<(), Stop> {
    let mut batch = Vec::with_capacity(BATCH);
    for row in 0..blocks.layout().rows() {
        let cells = cells_of(row)?;
        batch.extend((!cells.is_empty()).then_some((row, cells)));
        if batch.len() == BATCH {
            visit(&batch)?;
            batch.clear();
        }
    }
    visit(&batch)
}

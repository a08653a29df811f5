//! Memory and threads for the two-sided pass.

use std::io;
use std::ops::Range;

use canju_core::bearoff::pass::order::{Levels, Round};
use canju_core::bearoff::pass::two_sided::{self as pass, Lanes, Successors, WIDTH};
use rayon::prelude::*;

use super::work::{Meter, filled};
use super::{Goal, Roll, Shape};

/// The bytes of records that one thread prepares for writing at a time.
const CHUNK: usize = 1 << 18;

/// About the most bytes that solving and writing a table take.
pub(super) fn memory(shape: &Shape) -> u64 {
    let sides = u64::from(shape.positions(Goal::Bearoff));
    // The last strip of each pip count is half empty on average.
    let padding = u64::from(shape.points()) * u64::from(shape.chequers()) * WIDTH as u64 / 2;
    2 * sides * (sides + padding) * shape.pairs().1 as u64
}

/// Each side's distinct successors for each roll.
pub(super) struct SuccessorLists {
    starts: Vec<u32>,
    rows: Vec<u32>,
}

impl SuccessorLists {
    /// The lists when the side of each rank is in the row that `row_of` gives.
    pub(super) fn new(shape: &Shape, row_of: &[u32]) -> Self {
        let mut sides: Vec<_> =
            row_of.iter().zip(shape.sides(Goal::Bearoff, 0..u32::MAX)).collect();
        sides.sort_unstable_by_key(|&(row, _)| row);
        let mut starts = vec![0];
        let mut rows = Vec::new();
        let mut listed_in = vec![0; sides.len()];
        for (_, side) in &sides {
            for roll in Roll::ALL {
                pass::successors(shape, side, roll, &mut |rank| {
                    if std::mem::replace(&mut listed_in[rank as usize], starts.len())
                        != starts.len()
                    {
                        rows.push(row_of[rank as usize]);
                    }
                });
                starts.push(rows.len() as u32);
            }
        }
        Self { starts, rows }
    }

    pub(super) fn borrow(&self) -> Successors<'_> {
        Successors { starts: &self.starts, rows: &self.rows }
    }
}

/// Solves a table, and hands its records to `each` in the order of the file.
pub(super) fn solve(
    shape: &Shape,
    progress: &Meter<'_>,
    each: &mut dyn FnMut(&[u8]) -> io::Result<()>,
) -> io::Result<()> {
    let order = Order::new(shape);
    if shape.is_cubeful() {
        order.emit(&order.solve::<4>(shape, progress)?, progress, each)
    } else {
        order.emit(&order.solve::<1>(shape, progress)?, progress, each)
    }
}

/// The sides in rows by their pips.
struct Order {
    /// The row of each rank.
    row_of: Vec<u32>,
    /// The rows of each strip.
    strips: Vec<Range<usize>>,
    levels: Levels,
}

impl Order {
    fn new(shape: &Shape) -> Self {
        let mut row_of = vec![0; shape.positions(Goal::Bearoff) as usize];
        let levels = Levels::new(shape, &mut row_of);
        Self { row_of, strips: levels.strips().collect(), levels }
    }

    /// The results of each strip.
    fn solve<const F: usize>(
        &self,
        shape: &Shape,
        progress: &Meter<'_>,
    ) -> io::Result<Vec<Vec<Lanes<F>>>> {
        let lists = SuccessorLists::new(shape, &self.row_of);
        let array = |_| filled([[0; WIDTH]; F], self.row_of.len());
        let arrays = || self.strips.par_iter().map(array).collect::<io::Result<Vec<_>>>();
        let mut results = arrays()?;
        let mut left = arrays()?;
        for Round { rollers, opponents } in self.levels.rounds() {
            let rows = self.strips[rollers.start].start..self.strips[rollers.end - 1].end;
            // Small tables are done before another thread could wake.
            let least = |work: usize| (4096 / work.max(1)).max(1);
            let jobs = results[opponents.clone()].par_iter_mut().zip(opponents.clone());
            jobs.with_min_len(least(rows.len())).for_each(|(results, strip)| {
                let columns = &self.strips[strip];
                pass::solve(&lists.borrow(), columns.start, rows.clone(), &left[strip], results);
                progress.add(rows.len() * columns.len());
            });
            let jobs = left[rollers.clone()].par_iter_mut().zip(&self.strips[rollers]);
            jobs.with_min_len(least(opponents.len() * WIDTH / 4)).for_each(|(left, rows)| {
                for strip in opponents.clone() {
                    let columns = self.strips[strip].clone();
                    pass::hand_over(&results[strip][rows.clone()], &mut left[columns]);
                }
            });
        }
        Ok(results)
    }

    fn emit<const F: usize>(
        &self,
        results: &[Vec<Lanes<F>>],
        progress: &Meter<'_>,
        each: &mut dyn FnMut(&[u8]) -> io::Result<()>,
    ) -> io::Result<()> {
        let sides = self.row_of.len();
        let rollers_per_chunk = (CHUNK / (2 * F * sides)).max(1);
        let mut buffer = vec![[[0; 2]; F]; 16 * rollers_per_chunk * sides];
        for batch in self.row_of.chunks(16 * rollers_per_chunk) {
            let records = &mut buffer[..batch.len() * sides];
            let jobs = records.par_chunks_mut(sides).zip(batch).with_min_len(rollers_per_chunk);
            let scratch = || vec![[[0; 2]; F]; sides];
            jobs.for_each_init(scratch, |by_row, (records, &roller)| {
                for (strip, columns) in results.iter().zip(&self.strips) {
                    let lanes = &strip[roller as usize];
                    for (record, lane) in by_row[columns.clone()].iter_mut().zip(0..WIDTH) {
                        *record =
                            std::array::from_fn(|f| pass::stored(lanes[f][lane]).to_le_bytes());
                    }
                }
                for (record, &opponent) in records.iter_mut().zip(&self.row_of) {
                    *record = by_row[opponent as usize];
                }
            });
            each(records.as_flattened().as_flattened())?;
            progress.add(records.len());
        }
        Ok(())
    }
}

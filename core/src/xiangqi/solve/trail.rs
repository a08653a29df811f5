//! Sets of positions that are written once and read once, in about a byte for each position.
//!
//! A block's cells are numbered row after row. A trail goes through those of its set in ascending
//! order, each as its distance from the last: one byte, or [`FAR`] and four more.

use super::iteration::Iteration;
use super::list::{Entry, List};
use super::shelf::Trails;
use super::values::Values;
use super::visit::Visit;
use crate::xiangqi::work::{Stop, tuned};
use crate::xiangqi::{Square, Squares};

const FAR: u8 = u8::MAX;

/// The most bytes that a block's trail takes.
const fn longest(rows: usize) -> usize {
    rows * Square::COUNT + 8
}

#[inline(always)]
const fn step_bytes(gap: usize) -> usize {
    if gap < FAR as usize { 1 } else { 5 }
}

/// Writes a step at a place in `bytes`, and gives the place after it.
#[inline(always)]
fn put_step(bytes: &mut [u8], at: usize, gap: usize) -> usize {
    if gap < FAR.into() {
        bytes[at] = gap as u8;
    } else {
        bytes[at] = FAR;
        bytes[at + 1..at + 5].copy_from_slice(&(gap as u32).to_le_bytes());
    }
    at + step_bytes(gap)
}

/// Visits the numbers of a row's cells.
#[inline(always)]
fn each_cell(place: usize, cells: u128, mut visit: impl FnMut(usize)) {
    for (first, mut half) in [(0, cells as u64), (64, (cells >> 64) as u64)] {
        while half != 0 {
            visit(place * Square::COUNT + first + half.trailing_zeros() as usize);
            half &= half - 1;
        }
    }
}

/// Writes a list as the block's trail for an iteration, in room from the visit.
pub fn write(
    visit: &mut Visit<'_>,
    shelf: Trails,
    iteration: Iteration,
    list: &[Entry],
) -> Result<(), Stop> {
    if list.is_empty() {
        return Ok(());
    }
    let bytes = visit.room.take(longest(visit.run.blocks.rows()))?;
    let length = lay(list, bytes);
    visit.write_part(shelf, iteration.part(), &bytes[..length])
}

tuned! {
    /// Turns a list into a trail, and gives its length.
    fn lay(list: &[Entry], bytes: &mut [u8]) -> usize {
        let mut at = 0;
        let mut last = 0;
        for entry in list {
            each_cell(entry.place(), entry.bits(), |cell| {
                at = put_step(bytes, at, cell - last);
                last = cell;
            });
        }
        at
    }
}

/// Visits the numbers of a trail's cells.
#[inline(always)]
pub fn follow(mut trail: &[u8], mut visit: impl FnMut(usize)) {
    let mut cell = 0;
    while let Some((&gap, rest)) = trail.split_first() {
        trail = rest;
        if gap < FAR {
            cell += usize::from(gap);
        } else if let Some((gap, rest)) = trail.split_first_chunk() {
            cell += u32::from_le_bytes(*gap) as usize;
            trail = rest;
        }
        visit(cell);
    }
}

/// Visits a trail's cells, each as its row's place and its bit.
#[inline(always)]
pub fn each_bit(trail: &[u8], mut visit: impl FnMut(usize, u128)) {
    follow(trail, |cell| {
        visit(cell / Square::COUNT, Squares::of(Square((cell % Square::COUNT) as u8)).0)
    });
}

/// Cells of a block that each wait for some iteration.
pub struct Waiting<'a> {
    cells: List<'a>,
    /// For each entry of that list, its cells' iterations.
    until: &'a mut [Values],
    latest: Values,
}

/// The iterations whose trails are made in one go.
const BATCH: usize = 256;

impl<'a> Waiting<'a> {
    /// No cells so far, in room from a visit.
    pub fn new(visit: &mut Visit<'a>) -> Result<Self, Stop> {
        let until = visit.room.take(visit.run.blocks.rows())?;
        Ok(Self { cells: visit.new_list()?, until, latest: Values::ZERO })
    }

    /// Adds some cells of a row that comes after all that it has.
    #[inline(always)]
    pub fn push(&mut self, place: usize, cells: Squares, until: Values) {
        self.latest.raise(cells, &until);
        self.until[self.cells.entries().len()] = until;
        self.cells.push(place, cells.bits());
    }

    /// Visits the cells that wait for one of `count` iterations from `first` on, each with its
    /// iteration's place among those, and its gap from the last cell of that iteration.
    #[inline(always)]
    fn steps(&self, first: usize, count: usize, mut visit: impl FnMut(usize, usize)) {
        let mut last = [0; BATCH];
        for (entry, until) in self.cells.entries().iter().zip(&*self.until) {
            each_cell(0, entry.bits(), |square| {
                let bucket = usize::from(until.numbers()[square]).wrapping_sub(first);
                if bucket < count {
                    let cell = entry.place() * Square::COUNT + square;
                    visit(bucket % BATCH, cell - last[bucket % BATCH]);
                    last[bucket % BATCH] = cell;
                }
            });
        }
    }

    /// Writes a trail for each iteration that any cell waits for, and gives the latest of those.
    #[inline(always)]
    pub fn write(&self, visit: &mut Visit<'_>, shelf: Trails) -> Result<Iteration, Stop> {
        let bytes = visit.room.take(longest(visit.run.blocks.rows()))?;
        let latest = Iteration(self.latest.greatest());
        let mut first = Iteration::FIRST.part();
        while first <= latest.part() {
            let mut lengths = [0; BATCH];
            self.steps(first, BATCH, |bucket, gap| lengths[bucket] += step_bytes(gap));

            // As many trails as fit are laid end to end.
            let mut ends = [0; BATCH];
            let mut used = 0;
            let mut count = 0;
            while count < BATCH && used + lengths[count] <= bytes.len() {
                ends[count] = used;
                used += lengths[count];
                count += 1;
            }
            self.steps(first, count, |bucket, gap| {
                ends[bucket] = put_step(bytes, ends[bucket], gap)
            });
            for bucket in (0..count).filter(|&bucket| lengths[bucket] > 0) {
                let trail = &bytes[ends[bucket] - lengths[bucket]..ends[bucket]];
                visit.write_part(shelf, first + bucket, trail)?;
            }
            first += count;
        }
        Ok(latest)
    }
}

//! Sets of positions that are written once and read once, in about a byte for each position.
//!
//! A block's cells are numbered row after row. A trail goes through those of its set in ascending
//! order, each as its distance from the last: one byte, or [`FAR`] and four more.

use super::iteration::Iteration;
use super::list::Entry;
use super::values::Values;
use crate::xiangqi::work::{Desk, Shelf, Stop, tuned};
use crate::xiangqi::{Square, Squares};

const FAR: u8 = u8::MAX;

/// The most bytes that a block's trail takes.
pub const fn longest(rows: usize) -> usize {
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

tuned! {
    /// Writes a list as a trail, and gives its length.
    pub fn write(list: &[Entry], bytes: &mut [u8]) -> usize {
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

/// Adds a trail to a plane.
pub fn add(plane: &mut [u128], trail: &[u8]) {
    follow(trail, |cell| {
        plane[cell / Square::COUNT] |= Squares::of(Square((cell % Square::COUNT) as u8)).0;
    });
}

/// Cells of a block that each wait for some iteration.
pub struct Waiting<'a> {
    /// For each row, the cells that wait.
    pub cells: &'a [u128],
    /// For each row with any, their iterations.
    pub until: &'a [Values],
}

/// The iterations whose trails are made in one go.
const BATCH: usize = 256;

impl Waiting<'_> {
    /// Visits the cells that wait for one of `count` iterations from `first` on, each with its
    /// iteration's place among those, and its gap from the last cell of that iteration.
    #[inline(always)]
    fn steps(&self, first: usize, count: usize, mut visit: impl FnMut(usize, usize)) {
        let mut last = [0; BATCH];
        for (place, (&cells, until)) in self.cells.iter().zip(self.until).enumerate() {
            each_cell(0, cells, |square| {
                let bucket = usize::from(until.0[square]).wrapping_sub(first);
                if bucket < count {
                    let cell = place * Square::COUNT + square;
                    visit(bucket % BATCH, cell - last[bucket % BATCH]);
                    last[bucket % BATCH] = cell;
                }
            });
        }
    }
}

tuned! {
    /// Writes a trail for each iteration up to `latest` that any cell waits for. `bytes` has room
    /// for the [`longest`] trail.
    pub fn write_waiting(
        waiting: &Waiting<'_>,
        latest: Iteration,
        desk: &dyn Desk,
        shelf: Shelf,
        block: usize,
        bytes: &mut [u8],
    ) -> Result<(), Stop> {
        let mut first = Iteration::FIRST.part();
        while first <= latest.part() {
            let mut lengths = [0; BATCH];
            waiting.steps(first, BATCH, |bucket, gap| lengths[bucket] += step_bytes(gap));

            // As many trails as fit are laid end to end.
            let mut ends = [0; BATCH];
            let mut used = 0;
            let mut count = 0;
            while count < BATCH && used + lengths[count] <= bytes.len() {
                ends[count] = used;
                used += lengths[count];
                count += 1;
            }
            if count == 0 {
                return Err(Stop::Memory);
            }
            waiting.steps(first, count, |bucket, gap| {
                ends[bucket] = put_step(bytes, ends[bucket], gap);
            });
            for bucket in (0..count).filter(|&bucket| lengths[bucket] > 0) {
                let trail = &bytes[ends[bucket] - lengths[bucket]..ends[bucket]];
                desk.write(shelf.part(block, first + bucket), trail)?;
            }
            first += count;
        }
        Ok(())
    }
}

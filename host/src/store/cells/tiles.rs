//! Between the index's rows and a section's order of cells.
//!
//! The axes that change faster than the inner piece's span a *tile*: some rows whose cells are
//! consecutive in the section, square by square.

use canju_core::xiangqi::index::Layout;
use canju_core::xiangqi::table::order::{self, MAX_AXES, PerAxis};

use super::row::{Cells, SQUARES};

/// Fills the cells of at most [`BATCH`] rows, with 0 where they do not matter, and gives a bit for
/// each row in which any does. The cells of the others mean nothing.
pub type Source<'a> = &'a (dyn Fn(&[u64], &mut [Cells]) -> u32 + Sync);

/// Neighbours in a section lie far apart in memory, so they are asked for together: the
/// processor then waits for all of them at once.
pub const BATCH: usize = 32;

/// The cells that one task works on, roughly. They stay in the processor's cache.
const CHUNK: usize = 1 << 18;

/// The tiles of a table in one order.
pub struct Tiles<'a> {
    layout: &'a Layout,
    radices: PerAxis<u32>,
    /// The axes but for the inner piece's, fastest first.
    axes: PerAxis<usize>,
    /// The rows of a tile.
    pub width: usize,
    /// The rows of all tiles.
    pub rows: u64,
}

impl<'a> Tiles<'a> {
    /// The tiles for `axes`, which start with every axis of the layout, fastest first.
    pub fn new(layout: &'a Layout, axes: &[u8]) -> Self {
        let radices = order::radices(layout);
        let axes = axes[..radices.len()].iter().map(|&axis| usize::from(axis));
        let outer = |axis: &usize| *axis != radices.len() - 1;
        let radix = |axis: usize| u64::from(radices[axis]);
        let width: u64 = axes.clone().take_while(outer).map(radix).product();
        let axes: PerAxis<_> = axes.filter(outer).collect();
        let rows = axes.iter().copied().map(radix).product();
        Self { layout, radices, axes, width: width as usize, rows }
    }

    /// The rows of a *chunk*: some whole tiles.
    fn chunk_rows(&self) -> usize {
        (CHUNK / SQUARES).div_ceil(self.width) * self.width
    }

    /// How many chunks there are.
    pub fn chunks(&self) -> usize {
        self.rows.div_ceil(self.chunk_rows() as u64) as usize
    }

    /// The place of a chunk's first row, and how many rows it has.
    pub fn chunk(&self, chunk: usize) -> (u64, usize) {
        let first = chunk as u64 * self.chunk_rows() as u64;
        (first, (self.rows - first).min(self.chunk_rows() as u64) as usize)
    }

    /// The place of one of the index's rows in this order.
    pub fn place(&self, row: u64) -> u64 {
        let coordinates = order::coordinates(self.layout, row);
        self.axes.iter().rev().fold(0, |place, &axis| {
            place * u64::from(self.radices[axis]) + u64::from(coordinates[axis])
        })
    }

    /// Visits `count` places from `first` on, as tiles of `width`: each one's row, where it has one,
    /// and its first cell among theirs. Its other cells follow at steps of `width`.
    #[inline(always)]
    pub fn visit(&self, first: u64, count: usize, width: usize, mut visit: impl FnMut(u64, usize)) {
        let (mut coordinates, mut left) = ([0; MAX_AXES], first);
        for &axis in &self.axes {
            coordinates[axis] = (left % u64::from(self.radices[axis])) as u32;
            left /= u64::from(self.radices[axis]);
        }
        for tile in (0..count * SQUARES).step_by(width * SQUARES) {
            for start in tile..tile + width {
                if let Some(row) = order::row(self.layout, &coordinates) {
                    visit(row, start);
                }
                for &axis in &self.axes {
                    coordinates[axis] += 1;
                    if coordinates[axis] < self.radices[axis] {
                        break;
                    }
                    coordinates[axis] = 0;
                }
            }
        }
    }

    /// Fills `cells` with `count` places from `first` on: whole tiles, or a part of one. Tells
    /// whether any cell matters.
    pub fn fill(&self, source: Source<'_>, first: u64, count: usize, cells: &mut Vec<u16>) -> bool {
        let (width, mut any) = (self.width.min(count), false);
        cells.clear();
        cells.resize(count * SQUARES, 0);
        let (mut numbers, mut starts) = (Vec::with_capacity(count), Vec::with_capacity(count));
        self.visit(first, count, width, |number, start| {
            numbers.push(number);
            starts.push(start);
        });
        let mut rows = [Cells::ZERO; BATCH];
        for (numbers, starts) in numbers.chunks(BATCH).zip(starts.chunks(BATCH)) {
            let mut filled = source(numbers, &mut rows);
            any |= filled != 0;
            while filled != 0 {
                let next = filled.trailing_zeros() as usize;
                rows[next].scatter(&mut cells[starts[next]..], width as u16);
                filled &= filled - 1;
            }
        }
        any
    }
}

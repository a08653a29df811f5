//! A section's order of rows.
//!
//! The axes that change faster than the inner piece's span a *tile*: some rows whose cells are
//! consecutive in the section, square by square. A row's *place* is its number in the order of the
//! tiles. Some places have no row, since the index stores their palaces as the mirror image.
//!
//! Whole tiles make a *chunk*, which is coded by itself, and whole chunks a task's *band*.

use core::ops::Range;

use super::post::PIECE_BYTES;
use crate::xiangqi::Square;
use crate::xiangqi::index::Layout;
use crate::xiangqi::table::order::{self, MAX_AXES, MAX_TILE, PerAxis};

/// The fewest places of a chunk. Its cells stay in the processor's cache.
const LEAST_CHUNK: usize = (1 << 18) / Square::COUNT;
/// No chunk has more places.
pub const MOST_CHUNK: usize = MAX_TILE as usize;

/// How many of `rows` each task takes when they are posted as records of this size. A sender then
/// needs as much room for one piece to each receiver as a receiver does for all its records.
pub fn share(rows: u64, record_bytes: usize) -> usize {
    let share = rows.saturating_mul((PIECE_BYTES / record_bytes) as u64).isqrt();
    share.clamp(1, u32::MAX as u64 / 2) as usize
}

/// A row's coordinate on each axis, and then zeros.
#[derive(Clone, Copy, Default)]
pub struct Coordinates([u32; MAX_AXES]);

impl Coordinates {
    pub fn of(layout: &Layout, row: u64) -> Self {
        let mut all = Self::default();
        let coordinates = order::coordinates(layout, row);
        all.0[..coordinates.len()].copy_from_slice(&coordinates);
        all
    }

    #[inline(always)]
    pub const fn palaces(&self) -> [u32; 2] {
        [self.0[0], self.0[1]]
    }

    /// Those of the groups.
    #[inline(always)]
    pub fn digits(&self) -> &[u32] {
        &self.0[2..]
    }

    /// The rows from this one on that differ only in their last group.
    #[inline(always)]
    pub fn left_in_run(&self, layout: &Layout) -> usize {
        let digit = self.0[1 + layout.groups.len()];
        layout.groups.last().map_or(1, |last| last.radix - digit) as usize
    }

    /// Moves on by some rows of the index, within a frame.
    #[inline(always)]
    pub fn advance(&mut self, layout: &Layout, rows: u32) {
        let mut carry = rows;
        for (number, group) in layout.groups.iter().enumerate().rev() {
            let digit = &mut self.0[2 + number];
            *digit += carry;
            if *digit < group.radix {
                break;
            }
            (carry, *digit) = (*digit / group.radix, *digit % group.radix);
        }
    }
}

/// The tiles of a table in one order.
pub struct Tiles<'a> {
    pub layout: &'a Layout,
    radices: PerAxis<u32>,
    /// The axes but for the inner piece's, fastest first.
    axes: PerAxis<usize>,
    /// The places between one coordinate and the next on each axis.
    strides: [u64; MAX_AXES],
    /// The places of a tile.
    pub width: usize,
    /// The places of all tiles.
    pub places: u64,
}

impl<'a> Tiles<'a> {
    /// The tiles for `axes`, which start with every axis of the layout, fastest first.
    pub fn new(layout: &'a Layout, axes: &[u8]) -> Self {
        let radices = order::radices(layout);
        let inner = radices.len() - 1;
        let mut tiles = Self {
            layout,
            radices,
            axes: PerAxis::new(),
            strides: [0; MAX_AXES],
            width: 1,
            places: 1,
        };
        let axes = axes[..=inner].iter().map(|&axis| usize::from(axis));
        tiles.axes = axes.clone().filter(|&axis| axis != inner).collect();
        for axis in axes {
            if axis == inner {
                tiles.width = tiles.places as usize;
            } else {
                tiles.strides[axis] = tiles.places;
                tiles.places *= u64::from(tiles.radices[axis]);
            }
        }
        tiles
    }

    /// The places of each chunk but the last.
    pub fn chunk_places(&self) -> usize {
        LEAST_CHUNK.next_multiple_of(self.width)
    }

    /// The bands, for rows that are posted as records of this size.
    pub fn bands(&self, record_bytes: usize) -> Bands {
        let chunk = self.chunk_places();
        let length = share(self.places, record_bytes).next_multiple_of(chunk);
        Bands { length, chunk, places: self.places }
    }

    /// The place of a row.
    #[inline(always)]
    pub fn place(&self, coordinates: &Coordinates) -> u64 {
        let mut place = 0;
        for &axis in &self.axes {
            place += u64::from(coordinates.0[axis]) * self.strides[axis];
        }
        place
    }

    /// The places between the rows of a *run*: those that differ only in their last group.
    pub fn run_stride(&self) -> u64 {
        self.strides[self.axes.len() - 1]
    }

    pub fn cursor(&self) -> Cursor<'_> {
        Cursor { tiles: self, place: 0, coordinates: Coordinates::default() }
    }
}

/// The bands of a section.
#[derive(Clone, Copy)]
pub struct Bands {
    /// The places of each but the last.
    pub length: usize,
    chunk: usize,
    places: u64,
}

impl Bands {
    pub fn count(&self) -> usize {
        self.places.div_ceil(self.length as u64) as usize
    }

    /// A band's first place.
    pub fn start(&self, band: usize) -> u64 {
        band as u64 * self.length as u64
    }

    /// A place's band, and its address there.
    #[inline(always)]
    pub fn find(&self, place: u64) -> (usize, usize) {
        ((place / self.length as u64) as usize, (place % self.length as u64) as usize)
    }

    /// The addresses of each of a band's chunks.
    pub fn chunks(&self, band: usize) -> impl Iterator<Item = Range<usize>> + use<> {
        let end = (self.places - self.start(band)).min(self.length as u64) as usize;
        let chunk = self.chunk;
        (0..end).step_by(chunk).map(move |start| start..end.min(start + chunk))
    }
}

/// Finds the rows of places, most quickly of those that follow each other closely.
pub struct Cursor<'a> {
    tiles: &'a Tiles<'a>,
    place: u64,
    pub coordinates: Coordinates,
}

impl Cursor<'_> {
    /// Moves to a place, and gives its row if it has one.
    #[inline(always)]
    pub fn row(&mut self, place: u64) -> Option<u64> {
        if place < self.place {
            self.place = 0;
            self.coordinates = Coordinates::default();
        }
        let mut carry = place - self.place;
        self.place = place;
        for &axis in &self.tiles.axes {
            let radix = u64::from(self.tiles.radices[axis]);
            let coordinate = &mut self.coordinates.0[axis];
            let sum = u64::from(*coordinate) + carry;
            if sum < radix {
                *coordinate = sum as u32;
                break;
            }
            *coordinate = (sum % radix) as u32;
            carry = sum / radix;
        }
        order::row(self.tiles.layout, &self.coordinates.0)
    }
}

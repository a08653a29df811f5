//! Between rows, and the cells of a tile, which go square by square.
//!
//! Both ways work on a *strip*: as many neighbouring rows of a tile as half a vector has cells.

// Loops over a constant range are unrolled, which keeps the lines in registers.
#![allow(clippy::needless_range_loop)]

use super::record::{Numbers, PADDED, Record};
use super::vector::{Cell, Half, VECTOR, Vector};
use crate::xiangqi::Square;

/// The most rows of a strip.
pub const MOST_STRIP: usize = VECTOR / 2;
/// The cells that may be touched past the end of the last tile.
pub const SLACK: usize = 2 * VECTOR;

/// The rows of a strip, in tiles of this width.
#[inline(always)]
pub fn strip_rows<C: Cell>(width: usize) -> usize {
    width.min(C::LANES / 2)
}

/// Exchanges rows and columns, in the square that the first halves of some vectors make, and in
/// that of their second halves.
#[inline(always)]
fn transpose<V: Vector, C: Cell>(mut lines: [V; MOST_STRIP]) -> [V; MOST_STRIP] {
    let side = C::LANES / 2;
    for _ in 0..side.ilog2() {
        let before = lines;
        for line in 0..side / 2 {
            let [low, high] = before[line].interleave::<C>(before[line + side / 2]);
            lines[2 * line] = low;
            lines[2 * line + 1] = high;
        }
    }
    lines
}

/// Writes a strip's rows into a tile of this width, from the first row's first cell on.
///
/// A strip is always written whole. So one that the tile ends in must be filled up with empty rows,
/// and be written before the tile's other strips and before later tiles.
#[inline(always)]
pub fn scatter<V: Vector, R: Record>(rows: &[&R; MOST_STRIP], cells: &mut [R::Cell], width: usize) {
    let lanes = R::Cell::LANES;
    let side = lanes / 2;
    for number in 0..PADDED / lanes {
        if width == 1 {
            let past_board = (number + 1) * lanes > Square::COUNT;
            rows[0].vector::<V>(number).store(cells, number * lanes);
            if past_board {
                cells[Square::COUNT..PADDED].fill(R::Cell::default());
            }
            continue;
        }
        let mut lines = [V::zeroed(); MOST_STRIP];
        for line in 0..side {
            lines[line] = rows[line].vector(number);
        }
        let lines = transpose::<V, R::Cell>(lines);
        let mut write = |lane: usize, half: Half| {
            let square = number * lanes + lane;
            if square < Square::COUNT {
                let into: &mut [u8] =
                    bytemuck::cast_slice_mut(&mut cells[square * width..][..side]);
                into.copy_from_slice(bytemuck::bytes_of(&half));
            }
        };
        for line in 0..side {
            write(line, lines[line].halves()[0]);
        }
        for line in 0..side {
            write(side + line, lines[line].halves()[1]);
        }
    }
}

/// Reads what [`scatter`] writes. Rows past the tile's end get any values.
#[inline(always)]
pub fn gather<V: Vector, C: Cell>(cells: &[C], width: usize, rows: &mut [Numbers<C>; MOST_STRIP]) {
    if width == 1 {
        return rows[0].0.copy_from_slice(&cells[..PADDED]);
    }
    let side = C::LANES / 2;
    for number in 0..Numbers::<C>::VECTORS {
        let mut lines = [V::zeroed(); MOST_STRIP];
        for line in 0..side {
            let half = |lane: usize| -> Half {
                let square = (number * C::LANES + lane).min(Square::COUNT - 1);
                bytemuck::pod_read_unaligned(bytemuck::cast_slice(&cells[square * width..][..side]))
            };
            lines[line] = V::from_halves([half(line), half(line + side)]);
        }
        let lines = transpose::<V, C>(lines);
        for line in 0..side {
            lines[line].store(&mut rows[line].0, number * C::LANES);
        }
    }
}

//! The inner piece's quiet moves, which stay within a row: each is the row, shifted.

use super::levels::{Levels, WIDTH};
use super::run::{Chosen, RUN, Run};
use crate::xiangqi::work::{Room, Stop};
use crate::xiangqi::{Color, Kind, Piece, Squares, geometry};

/// A run's rows, with one to spare at either end so that each can be read shifted.
pub struct Padded<'a>(&'a mut [Levels]);

impl<'a> Padded<'a> {
    pub const ROOM: usize = Room::size::<Levels>(RUN + 2);

    pub fn new(room: &mut Room<'a>) -> Result<Self, Stop> {
        room.take(RUN + 2).map(Self)
    }

    #[inline(always)]
    pub fn row(&self, index: usize) -> &Levels {
        &self.0[index + 1]
    }

    #[inline(always)]
    pub fn set(&mut self, index: usize, row: Levels) {
        self.0[index + 1] = row;
    }

    /// For each cell, the value `delta` squares on. Those from off the board mean nothing.
    #[inline(always)]
    fn shifted(&self, index: usize, delta: isize) -> Levels {
        let lanes: &[u16] = bytemuck::cast_slice(self.0);
        let start = ((index + 1) * WIDTH).wrapping_add_signed(delta);
        let mut row = Levels::ZERO;
        row.0.copy_from_slice(&lanes[start..start + WIDTH]);
        row
    }
}

/// The cells from which the square `delta` on is among `squares`.
#[inline(always)]
fn before(squares: Squares, delta: isize) -> Squares {
    Squares::from_bits(if delta < 0 { squares.bits() << -delta } else { squares.bits() >> delta })
}

/// The cells from which a step of so many files and ranks stays on the board.
#[inline(always)]
fn may_step(files: isize, ranks: isize) -> Squares {
    let rank = if files < 0 { 0x1ff << -files & 0x1ff } else { 0x1ff >> files };
    Squares(Squares::FILE_A * rank) & before(Squares::ALL, 9 * ranks)
}

/// The inner piece's moves in some rows of a run.
pub struct InnerMoves<'a, 'r> {
    pub run: &'a Run<'a>,
    pub rows: &'a Chosen,
    /// What each cell is worth to move to. Occupied cells are worth 0.
    pub next: &'a Padded<'r>,
    pub best: &'a mut [Levels],
}

impl InnerMoves<'_, '_> {
    /// Raises each cell of `best` to the worth of its best move.
    #[inline(always)]
    pub fn raise(&mut self, piece: Piece, spare: &mut Padded<'_>) {
        match piece.kind {
            Kind::Rook | Kind::Cannon => {
                for &(files, ranks) in &[(1, 0), (-1, 0), (0, 1), (0, -1)] {
                    self.slide(files, ranks, spare);
                }
            }
            Kind::Horse => self.horse(),
            _ => self.pawn(piece.color),
        }
    }

    #[inline(always)]
    fn horse(&mut self) {
        for &(files, ranks) in &[(1, 0), (-1, 0), (0, 1), (0, -1)] {
            // Each leg serves two leaps.
            let leg = files + 9 * ranks;
            let aside = ranks + 9 * files;
            let one_way = Levels::mask(may_step(2 * files + ranks, 2 * ranks + files));
            let other_way = Levels::mask(may_step(2 * files - ranks, 2 * ranks - files));
            for index in self.rows.iter() {
                let mut leaps = Levels::ZERO;
                leaps.raise_masked(&self.next.shifted(index, 2 * leg + aside), &one_way);
                leaps.raise_masked(&self.next.shifted(index, 2 * leg - aside), &other_way);
                self.best[index].raise(&leaps, before(!self.run.occupied(index), leg));
            }
        }
    }

    #[inline(always)]
    fn pawn(&mut self, color: Color) {
        let crossed = geometry::home(!color);
        let forward = if color == Color::Red { 1 } else { -1 };
        let steps = [
            (9 * forward, may_step(0, forward)),
            (1, may_step(1, 0) & crossed),
            (-1, may_step(-1, 0) & crossed),
        ];
        for &(delta, cells) in &steps {
            let mask = Levels::mask(cells);
            for index in self.rows.iter() {
                self.best[index].raise_masked(&self.next.shifted(index, delta), &mask);
            }
        }
    }

    /// Slides in one direction. Each round doubles the squares that a cell has looked over: it
    /// takes in what the farthest of them has seen, if all are free.
    #[inline(always)]
    fn slide(&mut self, files: isize, ranks: isize, seen: &mut Padded<'_>) {
        let delta = files + 9 * ranks;
        let on_board = may_step(files, ranks);
        let mut open = [Squares::EMPTY; RUN];
        for index in self.rows.iter() {
            open[index] = on_board & before(!self.run.occupied(index), delta);
            seen.set(index, self.next.shifted(index, delta).only(on_board));
        }
        // A file has nine squares beyond its first, and a rank only eight.
        for round in 0..if ranks == 0 { 3 } else { 4 } {
            self.double(seen, &mut open, delta << round);
        }
        for index in self.rows.iter() {
            self.best[index] = self.best[index].max(seen.row(index));
        }
    }

    #[inline(always)]
    fn double(&self, seen: &mut Padded<'_>, open: &mut [Squares; RUN], delta: isize) {
        for index in self.rows.iter() {
            let mut row = *seen.row(index);
            row.raise(&seen.shifted(index, delta), open[index]);
            seen.set(index, row);
            open[index] &= before(open[index], delta);
        }
    }
}

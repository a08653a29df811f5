//! Finding the captures of a line, and looking them up in the smaller tables.
//!
//! None is tested for legality. An illegal one leads to a cell that is no position, which is worth
//! nothing.

use super::after::After;
use super::best::Best;
use super::smaller::{Captures, Smaller};
use super::source::Source;
use super::worths::Worths;
use crate::xiangqi::geometry::{self, Way};
use crate::xiangqi::index::Placement;
use crate::xiangqi::solve::line::{Line, paths_to, sight};
use crate::xiangqi::solve::memory::slot;
use crate::xiangqi::work::{Desk, Room, Stop};
use crate::xiangqi::{Square, Squares};

/// One task's view of all of one side's captures.
pub struct Lookup<'a, S: Source<'a>> {
    tables: heapless::Vec<(&'a Smaller, Option<S>), 6>,
    best: &'a mut S::Best,
}

impl<'a, S: Source<'a>> Lookup<'a, S> {
    /// Takes the worths of 90 rows from the room, and all readers' slots but the first.
    pub fn new<'r: 'a>(room: &mut Room<'r>, captures: &'a Captures) -> Result<Self, Stop> {
        let table = |(number, smaller): (usize, &'a Smaller)| {
            let source = |layout| S::new(smaller, layout, slot::reader(number));
            (smaller, smaller.layout.as_ref().map(source))
        };
        Ok(Self { tables: (1..).zip(captures).map(table).collect(), best: &mut room.take(1)?[0] })
    }

    /// Finds the best capture in a line's cells, by the runner's square. Only the cells in the plane
    /// `wanted` are sure to have it, and only the rows that have any of those mean anything.
    #[inline(always)]
    pub fn best(
        &mut self,
        desk: &mut dyn Desk,
        line: &Line<'_>,
        wanted: &[u128],
    ) -> Result<(Squares, &S::Best), Stop> {
        let squares: Squares =
            line.squares.filter(|&square| wanted[line.place(square)] != 0).collect();
        self.best.clear(squares);
        let layout = line.rest.layout;
        for (smaller, table) in self.tables.iter_mut().filter(|_| !squares.is_empty()) {
            let starts =
                &layout.starts[smaller.victim.color as usize][smaller.victim.kind as usize..];
            for taken in usize::from(starts[0])..usize::from(starts[1]) {
                let mut victim =
                    Victim { desk, line, squares, wanted, smaller, table, taken, best: self.best };
                if taken == layout.inner {
                    victim.offer_inner_piece()?;
                } else {
                    victim.offer_to_inner_piece()?;
                    victim.offer_to_outer_pieces()?;
                }
            }
        }
        Ok((squares, self.best))
    }

    /// What has been found for one of those rows.
    #[inline(always)]
    pub fn in_row(&self, square: Square) -> S::Worths {
        self.best.row(square)
    }
}

/// The captures of one piece in one line.
struct Victim<'v, 'a, S: Source<'a>> {
    desk: &'v mut dyn Desk,
    line: &'v Line<'v>,
    /// The runner's squares in the rows that are wanted.
    squares: Squares,
    wanted: &'v [u128],
    smaller: &'v Smaller,
    table: &'v mut Option<S>,
    /// The piece's place in a placement.
    taken: usize,
    best: &'v mut S::Best,
}

impl<'a, S: Source<'a>> Victim<'_, 'a, S> {
    /// The worth for each of the `squares` of the piece in place `varied`, with the others as they
    /// stand after the capture.
    #[inline(never)]
    fn worths(
        &mut self,
        placement: Placement,
        varied: usize,
        squares: Squares,
    ) -> Result<S::Worths, Stop> {
        let after =
            After { larger: self.line.rest.layout, placement, taken: self.taken, varied, squares };
        self.smaller.worths(self.table.as_mut(), self.desk, &after)
    }

    /// The victim is the inner piece, so each move of an outer one takes it in one cell.
    #[inline(always)]
    fn offer_inner_piece(&mut self) -> Result<(), Stop> {
        let line = self.line;
        let rest = &line.rest;
        let cells = rest.layout.inner().domain().without(rest.occupied);
        for (taker, from, piece) in rest.outer(!self.smaller.victim.color) {
            if taker == line.runner {
                let worths = self.worths(rest.placement, taker, cells & piece.domain())?;
                for from in self.squares {
                    let targets = geometry::reach(piece, from, Way::Forward, rest.occupied);
                    self.best.raise_by_cell(from, targets, &worths);
                }
                continue;
            }
            for to in sight(piece, from, Way::Forward) & cells {
                // The runner is in the way just where the inner piece would be.
                let squares =
                    rest.outer_attack(piece, from, to) & self.squares.without(Squares::of(to));
                let mut placement = rest.placement;
                placement[taker % 32] = to;
                let worths = self.worths(placement, line.runner, squares)?;
                self.best.raise_by_rows(squares, Squares::of(to), &worths);
            }
        }
        Ok(())
    }

    /// Wherever the inner piece takes from, the same position results.
    #[inline(always)]
    fn offer_to_inner_piece(&mut self) -> Result<(), Stop> {
        let line = self.line;
        let layout = line.rest.layout;
        let mut placement = line.rest.placement;
        let target = placement[self.taken % 32];
        let domain = layout.inner().domain();
        let (varied, squares, telling) = if layout.inner().color == self.smaller.victim.color {
            return Ok(());
        } else if self.taken == line.runner {
            (layout.inner, self.squares & domain, Squares::ALL)
        } else if domain.contains(target) {
            placement[layout.inner % 32] = target;
            (line.runner, self.squares, paths_to(layout.inner().kind, target))
        } else {
            return Ok(());
        };
        let worths = self.worths(placement, varied, squares)?;
        let others = squares.without(telling);
        if !others.is_empty() {
            self.best.raise_by_rows(others, line.rest.inner_attack(target), &worths);
        }
        for square in squares & telling & worths.any() {
            let target = if self.taken == line.runner { square } else { target };
            let occupied = line.rest.occupied | Squares::of(square);
            let cells = geometry::reach(layout.inner(), target, Way::Backward, occupied);
            self.best.raise_by_row(square, cells, &worths);
        }
        Ok(())
    }

    /// A capture between outer pieces takes a whole row to the smaller table.
    #[inline(always)]
    fn offer_to_outer_pieces(&mut self) -> Result<(), Stop> {
        let line = self.line;
        for (taker, _, piece) in line.rest.outer(!self.smaller.victim.color) {
            if (piece.domain() & self.smaller.victim.domain()).is_empty() {
                continue;
            }
            for square in line.with_sight(taker, self.taken) & self.squares {
                let mut row = line.row(square);
                let [from, to] = [taker, self.taken].map(|place| row.placement[place % 32]);
                let cells =
                    row.outer_attack(piece, from, to) & Squares(self.wanted[line.place(square)]);
                if !cells.is_empty() {
                    row.placement[taker % 32] = to;
                    let worths = self.worths(row.placement, row.layout.inner, cells)?;
                    self.best.raise_by_cell(square, cells, &worths);
                }
            }
        }
        Ok(())
    }
}

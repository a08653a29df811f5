//! Passes 2a, 2b and 2c: closing traps on the bit planes.

use core::ops::Range;

use super::edges::{Cursor, Focus, Hits};
use super::planes::Plane;
use super::{Solver, inlined};
use crate::xiangqi::geometry::{self, Way};
use crate::xiangqi::{Color, Kind, Piece, Square, Squares};

/// A kind of foul. The king is one target; all the others share one pair of planes, and are told
/// apart position by position, among the few candidates that the planes cannot clear.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Foul {
    /// Perpetual check.
    Check,
    /// Perpetual chase.
    Chase,
}

impl Solver<'_> {
    /// The winner's moves that can be replies to a foul. Out of check, a piece must come into the
    /// king's approaches, or leave them to take away a cannon's screen.
    #[inline(always)]
    fn replies(&self, cursor: &Cursor<'_>, foul: Foul, way: Way) -> Focus {
        if foul == Foul::Chase {
            return Focus::ALL;
        }
        let end = geometry::king_approaches(cursor.row.king(self.winner));
        let cannons = self.layout.material().count(Piece::new(!self.winner, Kind::Cannon));
        let start = if cannons > 0 { end } else { Squares::EMPTY };
        if way == Way::Forward {
            Focus { here: start, there: end }
        } else {
            Focus { here: end, there: start }
        }
    }

    /// The rows and cells of `among` from which `mover` can reach these cells.
    #[inline(always)]
    fn unmoves<'h>(
        &self,
        cursor: &Cursor<'_>,
        (mover, foul): (Color, Foul),
        cells: Squares,
        among: Plane<'_>,
        hits: &'h mut Hits,
    ) -> &'h [(usize, Squares)] {
        let focus = if mover == self.winner {
            self.replies(cursor, foul, Way::Backward)
        } else {
            Focus::ALL
        };
        cursor.origins((mover, focus), cells, |row| among.get(row), hits)
    }

    /// A new trap holds a candidate that has just changed, and all its members can reach one. So
    /// the search starts from those.
    #[inline(always)]
    pub(super) fn seed(&self, foul: Foul, blocks: Range<usize>) {
        let planes = &self.fouls[foul as usize];
        for row in planes.seeds.drain(blocks) {
            self.trapped.set(row, planes.must.get(row));
            self.trapped_todo.mark(row);
        }
    }

    /// The positions from which the winner's reply leads to a candidate become perpetuate.
    #[inline(always)]
    pub(super) fn gather_perpetuate(&self, foul: Foul, blocks: Range<usize>) {
        let (mut cursor, mut hits) = (Cursor::new(self.layout), Hits::new());
        let among = self.fouls[foul as usize].after;
        for row in self.trapped_todo.drain(blocks) {
            cursor.seek(row);
            self.trapped_rows.mark(row);
            for &(row, cells) in
                self.unmoves(&cursor, (self.winner, foul), self.trapped.get(row), among, &mut hits)
            {
                if self.perpetuate.add(row, cells) {
                    self.perpetuate_todo.mark(row);
                }
            }
        }
    }

    /// The must-chase positions with a move to a perpetuate one join the search.
    #[inline(always)]
    pub(super) fn gather_must_chase(&self, foul: Foul, blocks: Range<usize>) {
        let (mut cursor, mut hits) = (Cursor::new(self.layout), Hits::new());
        let among = self.fouls[foul as usize].must;
        for row in self.perpetuate_todo.drain(blocks) {
            cursor.seek(row);
            self.perpetuate_rows.mark(row);
            for &(row, cells) in self.unmoves(
                &cursor,
                (!self.winner, foul),
                self.perpetuate.get(row),
                among,
                &mut hits,
            ) {
                if self.trapped.add(row, cells) {
                    self.trapped_todo.mark(row);
                }
            }
        }
    }

    /// Clears must-chase candidates of the cursor's row, and has 2b look at what led to them.
    #[inline(always)]
    pub(super) fn clear_trapped(
        &self,
        cursor: &Cursor<'_>,
        foul: Foul,
        cleared: Squares,
        hits: &mut Hits,
    ) {
        if !cleared.is_empty() {
            let row = cursor.row.number as usize;
            self.trapped.set(row, self.trapped.get(row).without(cleared));
            for &(row, _) in
                self.unmoves(cursor, (self.winner, foul), cleared, self.perpetuate, hits)
            {
                self.perpetuate_todo.mark(row);
            }
        }
    }

    /// Pass 2a: clears a must-chase candidate with a move that is neither won nor perpetuate.
    #[inline(always)]
    pub(super) fn clear_must_chase(&self, foul: Foul, rows: impl Iterator<Item = usize>) {
        let (mut cursor, mut hits) = (Cursor::new(self.layout), Hits::new());
        for row in rows {
            let cells = self.trapped.get(row);
            if !cells.is_empty() {
                cursor.seek(row);
                let held = inlined(
                    #[inline(always)]
                    |row: usize| [self.won.get(row) | self.perpetuate.get(row)],
                );
                let [kept] = self.all_moves_into(&cursor, cells, held);
                self.clear_trapped(&cursor, foul, cells.without(kept), &mut hits);
            }
        }
    }

    /// Pass 2b: clears a perpetuate candidate with no reply left that leads to a must-chase one.
    #[inline(always)]
    pub(super) fn clear_perpetuate(&self, foul: Foul, blocks: Range<usize>) {
        let (mut cursor, mut hits) = (Cursor::new(self.layout), Hits::new());
        for row in self.perpetuate_todo.drain(blocks) {
            cursor.seek(row);
            let cells = self.perpetuate.get(row);
            let mut cleared =
                cells.without(cursor.inner_origins(self.winner, self.trapped.get(row)));
            cursor.edges(
                self.winner,
                Way::Forward,
                self.replies(&cursor, foul, Way::Forward),
                #[inline(always)]
                |edge| {
                    cleared = cleared.without(edge.fetch(self.trapped.get(edge.row)));
                    !cleared.is_empty()
                },
            );
            if !cleared.is_empty() {
                self.perpetuate.set(row, cells.without(cleared));
                for &(row, _) in
                    self.unmoves(&cursor, (!self.winner, foul), cleared, self.trapped, &mut hits)
                {
                    self.trapped_todo.mark(row);
                }
            }
        }
    }

    /// The trapped cells of a row that the planes cannot vouch for: any of a chase trap, and
    /// those of a check trap that the winner reaches by a check of its own.
    #[inline(always)]
    pub(super) fn suspect_cells(&self, cursor: &Cursor<'_>, foul: Foul) -> Squares {
        let cells = self.trapped.get(cursor.row.number as usize);
        if foul == Foul::Check { cells & cursor.row.checked(!self.winner) } else { cells }
    }

    /// The set of targets that all of a candidate's moves chase, apart from those that lose.
    pub(super) fn targets(&self, cursor: &Cursor<'_>, cell: Square) -> Squares {
        let position = cursor.row.position(cell, !self.winner);
        let mut targets =
            position.side(self.winner).without(Squares::of(position.king(self.winner)));
        cursor.cell_moves(!self.winner, Way::Forward, cell, |mv, row, cell| {
            if !targets.is_empty() && !self.won.get(row).contains(cell) {
                targets = position.chased_among(mv, targets);
            }
        });
        targets
    }

    /// Marks the rows with suspect cells, after clearing the chase candidates that have no target.
    #[inline(always)]
    pub(super) fn find_suspects(&self, foul: Foul, blocks: Range<usize>) {
        let (mut cursor, mut hits) = (Cursor::new(self.layout), Hits::new());
        let must = self.fouls[foul as usize].must;
        for row in self.trapped_rows.rows(blocks).filter(|&row| !self.trapped.get(row).is_empty()) {
            cursor.seek(row);
            let mut cells = self.suspect_cells(&cursor, foul);
            if foul == Foul::Chase {
                let aimless =
                    cells.filter(|&cell| self.targets(&cursor, cell).is_empty()).collect();
                // They stay so until another of their moves loses, and then pass 1 comes by.
                must.set(row, must.get(row).without(aimless));
                self.clear_trapped(&cursor, foul, aimless, &mut hits);
                cells = cells.without(aimless);
            }
            if !cells.is_empty() {
                self.suspects.mark(row);
            }
        }
    }

    /// Pass 2c: the candidates that survive are a trap, and lost in this iteration.
    #[inline(always)]
    pub(super) fn close_traps(&self, blocks: Range<usize>) {
        for row in self.trapped_rows.drain(blocks.clone()) {
            let cells = self.trapped.get(row);
            if !cells.is_empty() {
                self.trapped.set(row, Squares::EMPTY);
                self.lost.set(row, self.lost.get(row) | cells);
                self.newly_lost.mark(row);
            }
        }
        self.perpetuate_rows
            .drain(blocks.clone())
            .for_each(|row| self.perpetuate.set(row, Squares::EMPTY));
        self.suspects.drain(blocks).for_each(drop);
    }
}

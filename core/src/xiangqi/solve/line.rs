//! *Lines*: the rows of a block that differ in one piece's square alone.
//!
//! A line is thus a matrix of that piece's squares by the inner piece's. What depends on the other
//! pieces is worked out once for all of it.

use super::moves::Cursor;
use crate::xiangqi::geometry::{self, Way};
use crate::xiangqi::index::Row;
use crate::xiangqi::index::group::Group;
use crate::xiangqi::work::Blocks;
use crate::xiangqi::{Color, Kind, Piece, Square, Squares};

/// The squares that a piece on `square` attacks on some board, or going backward, from which it
/// attacks `square` on some board.
#[inline(always)]
pub fn sight(piece: Piece, square: Square, way: Way) -> Squares {
    match piece.kind {
        Kind::Rook | Kind::Cannon => geometry::file_of(square) ^ geometry::rank_of(square),
        _ => geometry::steps(piece, square, way).iter().map(|step| step.square).collect(),
    }
}

/// The squares whose occupation can decide whether an attacker of some kind attacks `target`.
#[inline(always)]
pub fn paths_to(kind: Kind, target: Square) -> Squares {
    match kind {
        Kind::Rook | Kind::Cannon => geometry::file_of(target) | geometry::rank_of(target),
        Kind::Horse => geometry::legs_to(target),
        _ => Squares::EMPTY,
    }
}

/// One line.
pub struct Line<'a> {
    /// The outer pieces. The runner's square means nothing, and does not count as occupied.
    pub rest: Row<'a>,
    /// The place in a placement of the *runner*, the piece whose square changes.
    pub runner: usize,
    /// The runner's squares in the rows in which no two pieces share one.
    pub squares: Squares,
    /// The places in the block of all its rows.
    pub places: core::ops::Range<usize>,
    /// The runner's group, unless the line is a single row.
    group: Option<&'a Group>,
}

impl<'a> Line<'a> {
    /// A row as a line by itself, at a given place. Red's king stands in for the runner.
    #[inline(always)]
    pub fn of_row(row: &Row<'a>, place: usize) -> Self {
        let king = Squares::of(row.king(Color::Red));
        Self::new(row, 0, king, place..place + 1, None)
    }

    #[inline(always)]
    fn new(
        row: &Row<'a>,
        runner: usize,
        squares: Squares,
        places: core::ops::Range<usize>,
        group: Option<&'a Group>,
    ) -> Self {
        let layout = row.layout;
        let others =
            (0..layout.pieces.len()).filter(|&place| place != runner && place != layout.inner);
        let occupied: Squares = others.map(|place| row.placement[place % 32]).collect();
        let are_apart = occupied.len() as usize == layout.pieces.len() - 2;
        let squares = if are_apart { squares.without(occupied) } else { Squares::EMPTY };
        Self { rest: Row { occupied, ..row.clone() }, runner, squares, places, group }
    }

    /// The runner.
    #[inline(always)]
    pub fn piece(&self) -> Piece {
        self.rest.layout.pieces[self.runner]
    }

    /// The place in the block of the row with the runner on a square.
    #[inline(always)]
    pub fn place(&self, square: Square) -> usize {
        self.places.start + self.group.map_or(0, |group| group.ordinal(square) as usize)
    }

    /// That row. Its number means nothing.
    #[inline(always)]
    pub fn row(&self, square: Square) -> Row<'a> {
        let mut row = self.rest.clone();
        row.placement[self.runner % 32] = square;
        row.occupied |= Squares::of(square);
        row
    }

    /// The runner's squares on which it can attack `target`, or be in the way of an attack on it.
    #[inline(always)]
    pub fn bearing_on(&self, target: Square) -> Squares {
        geometry::king_approaches(target) | sight(self.piece(), target, Way::Backward)
    }

    /// The runner's squares for which the outer piece in place `hunter` may attack that in place
    /// `target`.
    #[inline(always)]
    pub fn with_sight(&self, hunter: usize, target: usize) -> Squares {
        let piece = self.rest.layout.pieces[hunter];
        let [from, to] = [hunter, target].map(|place| self.rest.placement[place % 32]);
        if hunter == self.runner {
            sight(piece, to, Way::Backward) & self.squares
        } else if target == self.runner {
            sight(piece, from, Way::Forward) & self.squares
        } else if sight(piece, from, Way::Forward).contains(to) {
            self.squares
        } else {
            Squares::EMPTY
        }
    }

    /// Visits a set of cells for each of the runner's `squares`. Unless that stands on a `telling`
    /// one, it must do no more to the set than take up a cell: then two rows tell for all.
    #[inline(always)]
    pub fn each_set(
        &self,
        squares: Squares,
        telling: Squares,
        cells_of: impl Fn(&Row<'a>) -> Squares,
        mut visit: impl FnMut(Square, Squares),
    ) {
        let mut alike = squares.without(telling);
        let samples: Squares = alike.by_ref().take(2).collect();
        let mut shared = Squares::EMPTY;
        for square in squares.without(alike) {
            let cells = cells_of(&self.row(square));
            if samples.contains(square) {
                shared |= cells;
            }
            visit(square, cells);
        }
        for square in alike {
            visit(square, shared.without(Squares::of(square)));
        }
    }

    /// Sets its rows of a plane to the cells that are legal with one side to move.
    #[inline(always)]
    pub fn fill_legal(&self, turn: Color, plane: &mut [u128]) {
        let material = self.rest.layout.material();
        let (runner, king) = (self.piece(), self.rest.king(!turn));
        let mut telling = geometry::between(king, self.rest.king(turn));
        for kind in Kind::ATTACKERS {
            if material.count(Piece::new(turn, kind)) > 0 {
                telling |= paths_to(kind, king);
            }
        }
        if runner.kind == Kind::Pawn && material.count(runner) > 1 {
            // It may stand doubled.
            telling |= geometry::home(runner.color);
        }
        if runner.color == turn {
            telling |= sight(runner, king, Way::Backward);
        }
        plane[self.places.clone()].fill(0);
        self.each_set(
            self.squares,
            telling,
            #[inline(always)]
            |row| row.legal(turn),
            #[inline(always)]
            |square, cells| plane[self.place(square)] = cells.0,
        );
    }
}

/// The lines of a block, in order.
pub struct Lines<'a> {
    cursor: Cursor<'a>,
    rows: core::ops::Range<u64>,
    next: usize,
    /// The last group, and the squares that its pieces can stand on.
    last: Option<(&'a Group, Squares)>,
}

impl<'a> Lines<'a> {
    pub fn new(blocks: &Blocks<'a>, block: usize) -> Self {
        let layout = blocks.layout();
        let last = layout.groups.last().map(|group| (group, group.squares()));
        Self { cursor: Cursor::new(layout), rows: blocks.rows_of(block), next: 0, last }
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Line<'a>> {
        let first = self.next;
        self.cursor.seek(Some(self.rows.start + first as u64).filter(|&row| row < self.rows.end)?);
        let row = &self.cursor.row;
        let line = match self.last {
            None => Line::of_row(row, first),
            Some((group, mut squares)) => {
                // Of like pieces, the lowest runs up to the next.
                let runner = group.places().start;
                if group.count > 1 {
                    squares &= Squares(Squares::of(row.placement[(runner + 1) % 32]).0 - 1);
                }
                Line::new(row, runner, squares, first..first + squares.len() as usize, Some(group))
            }
        };
        self.next = line.places.end;
        Some(line)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::xiangqi::index::Layout;

    #[test]
    fn lines_agree_with_the_index_on_what_is_legal() {
        extern crate std;

        let materials = [
            "KRK", "KARKA", "KCKBB", "KRKN", "KNKC", "KCKC", "KNNK", "KCCKP", "KPPKP", "KPPPK",
            "KNPKAB", "KRCKN",
        ];
        for name in materials {
            let layout = Layout::new(name.parse().unwrap()).unwrap();
            let blocks = Blocks::new(&layout);
            for (block, turn) in (0..blocks.count()).step_by(7).zip(Color::ALL.into_iter().cycle())
            {
                let mut plane = std::vec![u128::MAX; blocks.rows()];
                Lines::new(&blocks, block).for_each(|line| line.fill_legal(turn, &mut plane));
                for (number, cells) in blocks.rows_of(block).zip(plane) {
                    assert_eq!(cells, layout.row(number).legal(turn).0, "{name} {turn} {number}");
                }
            }
        }
    }
}

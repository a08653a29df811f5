//! Runs: rows in a row that differ only in the pieces of the index's last group.
//!
//! The moves of all other outer pieces are the same throughout a run, so they are found once.

use super::links::{Link, Links, group_links, palace_links, share_of};
use crate::xiangqi::index::Row;
use crate::xiangqi::index::group::Group;
use crate::xiangqi::work::{Blocks, tuned};
use crate::xiangqi::{Color, Square, Squares};

/// The most rows in a run: enough for a piece on every square.
pub const RUN: usize = Square::COUNT;

/// Some cells in each row of a run.
pub type RunCells = [Squares; RUN];

/// Where the last group stands in one row.
#[derive(Clone, Copy)]
struct Stand {
    occupied: Squares,
    /// The group's digit, and that of its mirror image.
    digits: [u32; 2],
    squares: [Square; 5],
}

/// A cursor over the runs of one block.
pub struct Run<'a> {
    /// The first row, but without the last group among its occupied squares.
    base: Row<'a>,
    last: Option<&'a Group>,
    stands: [Stand; RUN],
    /// The first digit that `stands` was filled for.
    first_digit: Option<u32>,
    /// The number of the first row.
    pub first: u64,
    pub len: usize,
    end: u64,
}

impl<'a> Run<'a> {
    /// A cursor before a block's first run.
    pub fn before(blocks: Blocks<'a>, block: usize) -> Self {
        let layout = blocks.layout();
        let rows = blocks.rows_of(block);
        let nowhere = Stand { occupied: Squares::EMPTY, digits: [0; 2], squares: [Square(0); 5] };
        Self {
            base: layout.row(rows.start),
            last: layout.groups.last(),
            stands: [nowhere; RUN],
            first_digit: None,
            first: rows.start,
            len: 0,
            end: rows.end,
        }
    }

    /// Moves on to the next run, if there is one.
    pub fn advance(&mut self) -> bool {
        self.first += self.len as u64;
        if self.first == self.end {
            return false;
        }
        let layout = self.base.layout;
        self.base = layout.row(self.first);
        let Some(last) = self.last else {
            self.len = 1;
            return true;
        };
        let others = (0..layout.pieces.len())
            .filter(|place| *place != layout.inner && !last.places().contains(place));
        self.base.occupied = others.map(|place| self.base.placement[place]).collect();
        let digit = (self.first % u64::from(last.radix)) as u32;
        self.len = RUN.min((last.radix - digit) as usize);
        if self.first_digit.replace(digit) != Some(digit) {
            for (stand, digit) in self.stands[..self.len].iter_mut().zip(digit..) {
                let squares = &mut stand.squares[..last.count.into()];
                last.place(digit, squares);
                stand.occupied = squares.iter().copied().collect();
                stand.digits = [digit, last.digit(squares, true)];
            }
        }
        true
    }

    /// The row at an index below `len`.
    #[inline(always)]
    pub fn row(&self, index: usize) -> Row<'a> {
        let mut row = self.base.clone();
        let stand = &self.stands[index];
        match self.last {
            Some(last) if last.count == 1 => row.placement[last.places().start] = stand.squares[0],
            Some(last) => {
                row.placement[last.places()].copy_from_slice(&stand.squares[..last.count.into()]);
            }
            None => {}
        }
        row.occupied |= stand.occupied;
        row.number += index as u64;
        row.rest += index as u64;
        row
    }

    /// The squares of a row's outer pieces.
    #[inline(always)]
    pub fn occupied(&self, index: usize) -> Squares {
        self.base.occupied | self.stands[index].occupied
    }

    /// Each row's legal cells with this side to move.
    pub fn legal(&self, turn: Color) -> RunCells {
        legal_cells(self, turn)
    }

    /// The last group, if it is this side's.
    #[inline(always)]
    pub fn last_group_of(&self, turn: Color) -> Option<&'a Group> {
        self.last.filter(|last| last.piece.color == turn)
    }

    /// The moves of one side's outer pieces other than the last group's. Their rows are for
    /// [`follow`](Self::follow).
    pub fn shared_links(&self, turn: Color, links: &mut Links) {
        links.clear();
        palace_links(&self.base, turn, |link| _ = links.push(link));
        let Some((last, others)) = self.base.layout.groups.split_last() else { return };
        for group in others.iter().filter(|group| group.piece.color == turn) {
            group_links(&self.base, group, |link| _ = links.push(link));
        }
        for link in links {
            link.row -= share_of(last, &self.base.placement, link.mirrored);
        }
    }

    /// The row that a shared move leads to from one of the run's rows, unless it is blocked there.
    #[inline(always)]
    pub fn follow(&self, link: &Link, index: usize) -> Option<u64> {
        let stand = &self.stands[index];
        let digit = stand.digits[usize::from(link.mirrored)];
        (link.path & stand.occupied).is_empty().then_some(link.row + u64::from(digit))
    }
}

tuned! {
    fn legal_cells(run: &Run<'_>, turn: Color) -> RunCells {
        let mut legal = [Squares::EMPTY; RUN];
        for (index, cells) in legal[..run.len].iter_mut().enumerate() {
            *cells = run.row(index).legal(turn);
        }
        legal
    }
}

/// The indexes of some of a run's rows.
pub struct Chosen {
    indexes: [u8; RUN],
    len: usize,
}

impl Chosen {
    /// The rows that have any of `cells`.
    #[inline(always)]
    pub fn with(cells: &[Squares]) -> Self {
        let mut chosen = Self { indexes: [0; RUN], len: 0 };
        for (index, cells) in cells.iter().enumerate() {
            chosen.indexes[chosen.len] = index as u8;
            chosen.len += usize::from(!cells.is_empty());
        }
        chosen
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = usize> + '_ {
        self.indexes[..self.len].iter().map(|&index| index.into())
    }

    /// These rows, each with the row that a shared move leads to from it.
    #[inline(always)]
    pub fn along<'r>(&'r self, run: &'r Run<'r>, link: &'r Link) -> Steps<'r> {
        Steps { indexes: &self.indexes[..self.len], run, link }
    }
}

/// What [`Chosen::along`] gives.
pub struct Steps<'r> {
    indexes: &'r [u8],
    run: &'r Run<'r>,
    link: &'r Link,
}

impl Iterator for Steps<'_> {
    type Item = (usize, u64);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let index = usize::from(*self.indexes.split_off_first()?);
            if let Some(row) = self.run.follow(self.link, index) {
                return Some((index, row));
            }
        }
    }
}

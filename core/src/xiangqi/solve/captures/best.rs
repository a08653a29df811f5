//! The best capture in each cell of a row.

use crate::xiangqi::solve::values::Values;
use crate::xiangqi::{Square, Squares};

/// The greatest [worth](super::Worth) found so far for each cell of a row.
pub struct Best {
    /// The cells in which no capture could be worth more.
    pub unbeatable: Squares,
    /// The other cells with a capture that is worth anything.
    pub others: Squares,
    /// The worth of those.
    pub worth: Values,
}

impl Best {
    pub const NOTHING: Self =
        Self { unbeatable: Squares::EMPTY, others: Squares::EMPTY, worth: Values::ZERO };

    /// Counts a capture of one worth in each of `cells`.
    #[inline(always)]
    pub fn offer(&mut self, cells: Squares, worth: u16) {
        if worth == u16::MAX {
            self.unbeatable |= cells;
        } else if worth > 0 {
            self.others |= cells;
            self.worth.raise_to(cells, worth);
        }
    }

    /// Counts a capture in one cell.
    #[inline(always)]
    pub fn offer_one(&mut self, cell: Square, worth: u16) {
        if worth == u16::MAX {
            self.unbeatable |= Squares::of(cell);
        } else if worth > 0 {
            self.others |= Squares::of(cell);
            let own = &mut self.worth.numbers_mut()[cell.index()];
            *own = worth.max(*own);
        }
    }

    /// Counts a capture in each of `cells`, with a worth of its own.
    #[inline(always)]
    pub fn offer_row(&mut self, cells: Squares, worth: &Values) {
        self.unbeatable |= cells & worth.having(u16::MAX);
        self.others |= cells.without(worth.having(0));
        self.worth.raise(cells, worth);
    }

    /// The worth of every cell.
    #[inline(always)]
    pub fn into_values(mut self) -> Values {
        self.worth.raise_to(self.unbeatable, u16::MAX);
        self.worth
    }
}

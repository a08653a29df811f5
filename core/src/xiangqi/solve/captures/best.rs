//! The best capture in each cell of a line.

use bytemuck::{Pod, Zeroable};

use super::worths::Worths;
use crate::xiangqi::solve::items::gains::Gains;
use crate::xiangqi::solve::values::Values;
use crate::xiangqi::{Square, Squares};

/// The greatest worth found so far in each cell of a line's rows, which go by the runner's square.
pub trait Best: Pod {
    type Worths: Worths;

    /// Makes some rows worth nothing. The others have any worth.
    fn clear(&mut self, rows: Squares);

    fn row(&self, row: Square) -> Self::Worths;

    /// Raises some cells of a row, each to the worth of that cell.
    fn raise_by_cell(&mut self, row: Square, cells: Squares, worths: &Self::Worths);

    /// Raises some cells of a row to the worth of that row.
    fn raise_by_row(&mut self, row: Square, cells: Squares, worths: &Self::Worths);

    /// The same for the same cells of several rows.
    fn raise_by_rows(&mut self, rows: Squares, cells: Squares, worths: &Self::Worths);
}

/// A set of cells for each row, as their low and their high words. The compiler makes vectors of these.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
struct Matrix([[u64; 96]; 2]);

impl Matrix {
    #[inline(always)]
    fn row(&self, row: Square) -> u128 {
        u128::from(self.0[1][row.index()]) << 64 | u128::from(self.0[0][row.index()])
    }

    #[inline(always)]
    fn add_to_row(&mut self, row: Square, cells: u128) {
        self.0[0][row.index()] |= cells as u64;
        self.0[1][row.index()] |= (cells >> 64) as u64;
    }

    #[inline(always)]
    fn add_to_rows(&mut self, rows: u128, cells: u128) {
        for (words, cells) in self.0.iter_mut().zip([cells as u64, (cells >> 64) as u64]) {
            if cells == 0 || rows == 0 {
                continue;
            }
            let (low, high) = words.split_at_mut(64);
            for (words, rows) in [(low, rows as u64), (high, (rows >> 64) as u64)] {
                for (bit, word) in words.iter_mut().enumerate() {
                    *word |= if rows & 1 << bit != 0 { cells } else { 0 };
                }
            }
        }
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct BestGains {
    wins: Matrix,
    holds: Matrix,
}

impl Best for BestGains {
    type Worths = Gains;

    #[inline(always)]
    fn clear(&mut self, _: Squares) {
        *self = Self::zeroed();
    }

    #[inline(always)]
    fn row(&self, row: Square) -> Gains {
        Gains { wins: self.wins.row(row), holds: self.holds.row(row) }
    }

    #[inline(always)]
    fn raise_by_cell(&mut self, row: Square, cells: Squares, gains: &Gains) {
        self.wins.add_to_row(row, cells.0 & gains.wins);
        self.holds.add_to_row(row, cells.0 & gains.holds);
    }

    #[inline(always)]
    fn raise_by_row(&mut self, row: Square, cells: Squares, gains: &Gains) {
        let cells_if_in = |rows: u128| if Squares(rows).contains(row) { cells.0 } else { 0 };
        self.wins.add_to_row(row, cells_if_in(gains.wins));
        self.holds.add_to_row(row, cells_if_in(gains.holds));
    }

    #[inline(always)]
    fn raise_by_rows(&mut self, rows: Squares, cells: Squares, gains: &Gains) {
        self.wins.add_to_rows(rows.0 & gains.wins, cells.0);
        self.holds.add_to_rows(rows.0 & gains.holds, cells.0);
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct BestValues([Values; Square::COUNT]);

impl Best for BestValues {
    type Worths = Values;

    #[inline(always)]
    fn clear(&mut self, rows: Squares) {
        rows.for_each(|row| self.0[row.index()] = Values::ZERO);
    }

    #[inline(always)]
    fn row(&self, row: Square) -> Values {
        self.0[row.index()]
    }

    #[inline(always)]
    fn raise_by_cell(&mut self, row: Square, cells: Squares, values: &Values) {
        self.0[row.index()].raise(cells, values);
    }

    #[inline(always)]
    fn raise_by_row(&mut self, row: Square, cells: Squares, values: &Values) {
        self.0[row.index()].raise_to(cells, values.numbers()[row.index()]);
    }

    #[inline(always)]
    fn raise_by_rows(&mut self, rows: Squares, cells: Squares, values: &Values) {
        let rows = rows & values.any();
        if let (Some(cell), 1) = (cells.first(), cells.len()) {
            for row in rows {
                let own = &mut self.0[row.index()].numbers_mut()[cell.index()];
                *own = values.numbers()[row.index()].max(*own);
            }
        } else if !cells.is_empty() {
            rows.for_each(|row| self.raise_by_row(row, cells, values));
        }
    }
}

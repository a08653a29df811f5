//! The distances of wins, which tables do not store, derived for whole rows from the losses.

use core::ops::Range;

use super::captures::{Batch, read_entry};
use super::edges::{Cursor, Focus};
use super::{BLOCK_ROWS, Cells, Iteration, Smaller, Solver, tuned};
use crate::xiangqi::geometry::Way;
use crate::xiangqi::index::Layout;
use crate::xiangqi::{Square, Squares};

/// The earlier of two iterations, where 0 is none.
#[inline(always)]
fn earlier(a: Iteration, b: Iteration) -> Iteration {
    a.wrapping_sub(1).min(b.wrapping_sub(1)).wrapping_add(1)
}

#[inline(always)]
fn lower(wins: &mut Cells, cells: Squares, iteration: Iteration) {
    cells.for_each(|cell| wins[cell.index()] = earlier(wins[cell.index()], iteration));
}

/// Fills in the cells of one frame that repeat another of its cells, and that files leave out.
pub fn complete_frame(layout: &Layout, frame: usize, cells: &mut [Cells]) {
    let (mut cursor, first) = (Cursor::new(layout), frame * cells.len());
    for row in 0..cells.len() {
        cursor.seek(first + row);
        for cell in cursor.row.valid().without(cursor.row.stored()) {
            let slot = cursor.row.slot(cell);
            cells[row][cell.index()] = cells[slot.row() as usize - first][slot.square().index()];
        }
    }
}

impl Solver<'_> {
    /// Lowers `wins`, which holds the rows of `blocks`, to the winner's captures into `smaller`.
    pub fn derive_captures(&self, smaller: &Smaller<'_>, blocks: Range<usize>, wins: &mut [Cells]) {
        let first = blocks.start * BLOCK_ROWS;
        self.winning_captures(smaller, blocks, |iteration, entry| {
            let (row, cells) = read_entry(&entry);
            lower(&mut wins[row - first], cells, iteration);
        });
    }

    /// Then lowers it to the quiet moves into `losses`, whose frames are complete.
    pub fn derive_quiet(&self, losses: &[Cells], blocks: Range<usize>, wins: &mut [Cells]) {
        let mut cursor = Cursor::new(self.layout);
        tuned!(for (row, wins) in self.rows_of(blocks).zip(wins) {
            cursor.seek(row);
            let legal = cursor.row.legal(self.winner);
            if !legal.is_empty() {
                self.derive_row(&cursor, losses, wins);
            }
            (!legal).for_each(|cell| wins[cell.index()] = 0);
        });
    }

    #[inline(always)]
    fn derive_row(&self, cursor: &Cursor<'_>, losses: &[Cells], wins: &mut Cells) {
        cursor.edges(
            self.winner,
            Way::Forward,
            Focus::ALL,
            #[inline(always)]
            |edge| {
                let mut next = losses[edge.row];
                if edge.mirrored {
                    next.chunks_exact_mut(9).for_each(<[_]>::reverse);
                }
                edge.blocked.for_each(|cell| next[cell.index()] = 0);
                wins.iter_mut().zip(next).for_each(|(win, loss)| *win = earlier(*win, loss));
                true
            },
        );
        if self.layout.inner().color == self.winner {
            let mut batch = Batch::new(|iteration, entry| {
                lower(wins, cursor.inner_origins(self.winner, read_entry(&entry).1), iteration);
            });
            for (cell, &loss) in (0..).zip(&losses[cursor.row.number as usize]) {
                batch.add(loss, Squares::of(Square(cell)));
            }
            batch.start(0);
        }
    }
}

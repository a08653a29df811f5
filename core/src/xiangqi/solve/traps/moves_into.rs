//! The moves, one by one, that lead from a row into a set of positions.

use crate::xiangqi::solve::memory::slot;
use crate::xiangqi::solve::moves::{Cursor, Edges, MOST_EDGES};
use crate::xiangqi::solve::reader::Reader;
use crate::xiangqi::solve::run::Run;
use crate::xiangqi::solve::shelf::{Lists, form};
use crate::xiangqi::work::{Desk, Stop};
use crate::xiangqi::{Color, Move, Square, Squares};

/// One side's quiet moves from a row into the positions on a shelf of lists.
pub struct MovesInto<'a> {
    mover: Color,
    set: Reader<'a, form::List>,
    edges: Edges,
    /// The outer pieces' moves, each with the cells in which it leads there.
    outer: heapless::Vec<(Move, Squares), MOST_EDGES>,
    /// The cells on which the inner piece's moves must end.
    pub ends: Squares,
}

impl<'a> MovesInto<'a> {
    /// It has the desk's slots for one reader to itself.
    pub fn new(run: &Run<'a>, mover: Color, set: Lists, reader: usize) -> Self {
        Self {
            mover,
            set: Reader::new(run.blocks, set, slot::reader(reader)),
            edges: Edges::new(),
            outer: heapless::Vec::new(),
            ends: Squares::EMPTY,
        }
    }

    /// Finds the moves of the cursor's row.
    #[inline(always)]
    pub fn find(&mut self, desk: &mut dyn Desk, cursor: &Cursor<'_>) -> Result<(), Stop> {
        self.ends = self.set.in_list(desk, cursor.row.number)?;
        self.outer.clear();
        cursor.list_edges(self.mover, &mut self.edges);
        for edge in &self.edges {
            let cells = edge.fetch(self.set.in_list(desk, edge.row)?);
            if !cells.is_empty() {
                self.outer.extend([(edge.step, cells)]);
            }
        }
        Ok(())
    }

    /// The cells in which an outer piece has such a move.
    #[inline(always)]
    pub fn by_outer_pieces(&self) -> Squares {
        self.outer.iter().fold(Squares::EMPTY, |all, &(_, cells)| all | cells)
    }

    /// The moves of one cell.
    #[inline(always)]
    pub fn from(&self, cursor: &Cursor<'_>, cell: Square) -> impl Iterator<Item = Move> {
        let outer = self.outer.iter().filter(move |(_, cells)| cells.contains(cell));
        let ends = cursor.inner_moves(self.mover, cell) & self.ends;
        outer.map(|&(mv, _)| mv).chain(ends.map(move |to| Move { from: cell, to }))
    }
}

//! The moves of a single row, for the passes that look at what each move is.

use super::neighbours::palace_steps;
use super::steps::group_moves;
use crate::xiangqi::geometry::{self, Way};
use crate::xiangqi::index::frame::Fold;
use crate::xiangqi::index::{Layout, Row, Slot};
use crate::xiangqi::{Color, Kind, Move, Piece, Square, Squares};

/// A quiet move of an outer piece, in all cells of a row.
///
/// A palace step onto an attacker is not left out: it ends in a row with no legal cell.
#[derive(Clone, Copy)]
pub struct Edge {
    /// The row that it leads to.
    pub row: u64,
    /// The cells in which the inner piece is in the way, not counting the square at the end.
    pub blocked: Squares,
    /// Whether the other row stores the mirror image.
    pub mirrored: bool,
    /// The move, before any mirroring.
    pub step: Move,
}

impl Edge {
    /// The other row's cells as they appear in this one, less the blocked ones.
    #[inline(always)]
    pub fn fetch(&self, cells: Squares) -> Squares {
        cells.mirrored_if(self.mirrored).without(self.blocked)
    }
}

/// More than the outer moves of a full army.
pub const MOST_EDGES: usize = 128;

/// A row's moves for one side.
pub type Edges = heapless::Vec<Edge, MOST_EDGES>;

#[derive(Clone, Copy)]
struct PalaceEdge {
    first_row: u64,
    mirrored: bool,
    step: Move,
}

/// A row of a table. Moving it within a frame keeps what depends on the palaces alone.
pub struct Cursor<'a> {
    pub row: Row<'a>,
    /// The first row of the frame, once there is one.
    first_row: Option<u64>,
    palace_squares: Squares,
    palace_edges: [heapless::Vec<PalaceEdge, 9>; 2],
}

impl<'a> Cursor<'a> {
    pub fn new(layout: &'a Layout) -> Self {
        Self {
            row: layout.row(0),
            first_row: None,
            palace_squares: Squares::EMPTY,
            palace_edges: Default::default(),
        }
    }

    #[inline(always)]
    pub fn seek(&mut self, number: u64) {
        let layout = self.row.layout;
        let first_row = match self.first_row {
            Some(first) if number.wrapping_sub(first) < layout.frame_stride => first,
            _ => self.enter_frame(number),
        };
        let row = &mut self.row;
        row.number = number;
        row.rest = number - first_row;
        let mut left = row.rest;
        let mut occupied = self.palace_squares;
        for group in &layout.groups {
            let digit = if group.stride == 1 { left } else { left / group.stride };
            left -= digit * group.stride;
            let squares = &mut row.placement[group.places()];
            group.place(digit as u32, squares);
            squares.iter().for_each(|&square| occupied |= Squares::of(square));
        }
        row.occupied = occupied;
    }

    #[cold]
    fn enter_frame(&mut self, number: u64) -> u64 {
        let layout = self.row.layout;
        self.row = layout.row(number);
        self.palace_squares = Squares::EMPTY;
        for color in Color::ALL {
            let squares = &self.row.placement[layout.palace_places(color)];
            self.palace_squares |= squares.iter().copied().collect();
            let edges = &mut self.palace_edges[color as usize];
            edges.clear();
            palace_steps(&self.row, color, |step, frame, fold| {
                let first_row = u64::from(frame) * layout.frame_stride;
                edges.extend([PalaceEdge { first_row, mirrored: fold == Fold::Mirrored, step }]);
            });
        }
        *self.first_row.insert(number - self.row.rest)
    }

    /// The steps of a side's king and advisors, if no other piece is in their way.
    pub fn palace_moves(&self, mover: Color) -> impl Iterator<Item = Move> {
        self.palace_edges[mover as usize].iter().map(|edge| edge.step)
    }

    /// Visits the quiet moves of a side's outer pieces.
    #[inline(always)]
    pub fn each_edge(&self, mover: Color, mut visit: impl FnMut(Edge)) {
        let row = &self.row;
        let mut mirrored_rest = None;
        for &PalaceEdge { first_row, mirrored, step } in &self.palace_edges[mover as usize] {
            let rest = match mirrored {
                true => *mirrored_rest.get_or_insert_with(|| row.mirrored_rest()),
                false => row.rest,
            };
            visit(Edge { row: first_row + rest, blocked: Squares::EMPTY, mirrored, step });
        }
        for group in row.layout.groups.iter().rev().filter(|group| group.piece.color == mover) {
            let squares = &row.placement[group.places()];
            let base = row.number - u64::from(group.digit(squares, false)) * group.stride;
            group_moves(
                group,
                squares,
                row.occupied,
                Way::Forward,
                #[inline(always)]
                |moved| {
                    let row = base + moved.digit as u64 * group.stride;
                    visit(Edge { row, blocked: moved.path, mirrored: false, step: moved.step });
                },
            );
        }
    }

    /// Lists the same moves.
    #[inline(always)]
    pub fn list_edges(&self, mover: Color, edges: &mut Edges) {
        edges.clear();
        self.each_edge(
            mover,
            #[inline(always)]
            |edge| {
                let _ = edges.push(edge);
            },
        );
    }

    /// Those of `cells` that are no copy of a position stored elsewhere, each with its slot.
    pub fn own_slots(&self, cells: Squares) -> impl Iterator<Item = (Square, Slot)> {
        let slots = cells.map(|cell| (cell, Slot::new(self.row.number, cell)));
        slots.filter(|&(cell, slot)| self.row.slot(cell) == slot)
    }

    /// The squares to which the inner piece has a quiet move from `cell`, if it is this side's.
    #[inline(always)]
    pub fn inner_moves(&self, mover: Color, cell: Square) -> Squares {
        let piece = self.row.layout.inner();
        if piece.color != mover {
            return Squares::EMPTY;
        }
        // A cannon moves as a rook attacks.
        let kind = if piece.kind == Kind::Cannon { Kind::Rook } else { piece.kind };
        geometry::reach(Piece { kind, ..piece }, cell, Way::Forward, self.row.occupied)
    }
}

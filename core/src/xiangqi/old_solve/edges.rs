//! The outer pieces' quiet moves, each of which joins a whole row to another.

use super::{inlined, inner};
use crate::xiangqi::geometry::{self, Way};
use crate::xiangqi::index::frame::{Fold, Palace};
use crate::xiangqi::index::group::Group;
use crate::xiangqi::index::{Layout, Row};
use crate::xiangqi::{Color, Kind, Move, Piece, Square, Squares};

/// A move or un-move of an outer piece, in all cells of a row.
///
/// A palace step onto an attacker is not left out, since testing for it costs more than
/// following it: it ends in a row with no legal cell.
#[derive(Clone, Copy)]
pub struct Edge {
    /// The row at the other end.
    pub row: usize,
    /// The cells in which the inner piece is in the way, not counting the square at the other end.
    pub blocked: Squares,
    /// Whether the other row stores the mirror image.
    pub mirrored: bool,
    /// The piece's square in this row and at the other end, before any mirroring.
    pub step: Move,
}

impl Edge {
    /// This row's cells as they appear in the other row, less the blocked ones.
    #[inline(always)]
    pub fn carry(&self, cells: Squares) -> Squares {
        cells.without(self.blocked).mirrored_if(self.mirrored)
    }

    /// The other row's cells as they appear in this one, less the blocked ones.
    #[inline(always)]
    pub fn fetch(&self, cells: Squares) -> Squares {
        cells.mirrored_if(self.mirrored).without(self.blocked)
    }
}

/// Narrows the edges of pieces outside the palace to those that start or end on given squares.
#[derive(Clone, Copy)]
pub struct Focus {
    pub here: Squares,
    pub there: Squares,
}

impl Focus {
    pub const ALL: Self = Self { here: Squares::ALL, there: Squares::ALL };
}

/// Room for what [`Cursor::origins`] finds.
pub struct Hits([(usize, Squares); Self::LEN]);

impl Hits {
    /// More than the un-moves of a full army, with the palace's counted twice.
    const LEN: usize = 128;

    pub fn new() -> Self {
        Self([(0, Squares::EMPTY); Self::LEN])
    }
}

#[derive(Clone, Copy)]
struct PalaceEdge {
    first_row: usize,
    mirrored: bool,
    step: Move,
}

/// A row and its edges. Moving it within a frame keeps what depends on the palaces alone.
pub struct Cursor<'a> {
    pub row: Row<'a>,
    first_row: u64,
    /// The number within a frame of the row's mirror image.
    mirrored_rest: usize,
    palace_squares: Squares,
    /// Each colour's edges, with those that only un-moves need at the end.
    palace_edges: [heapless::Vec<PalaceEdge, 18>; 2],
    forward_edges: [usize; 2],
}

impl<'a> Cursor<'a> {
    pub fn new(layout: &'a Layout) -> Self {
        Self {
            row: layout.row(0),
            // No row is within a frame's length of this one.
            first_row: 1 << 63,
            mirrored_rest: 0,
            palace_squares: Squares::EMPTY,
            palace_edges: Default::default(),
            forward_edges: [0; 2],
        }
    }

    #[inline(always)]
    pub fn seek(&mut self, number: usize) {
        let (layout, number) = (self.row.layout, number as u64);
        if number.wrapping_sub(self.first_row) >= layout.frame_stride {
            self.enter_frame(number);
        }
        let row = &mut self.row;
        (row.number, row.rest) = (number, number - self.first_row);
        let (mut left, mut occupied, mut image) = (row.rest, self.palace_squares, 0);
        for group in &layout.groups {
            let digit = if group.stride == 1 { left } else { left / group.stride };
            left -= digit * group.stride;
            let squares = &mut row.placement[group.places()];
            group.place(digit as u32, squares);
            image += u64::from(group.digit(squares, true)) * group.stride;
            squares.iter().for_each(|&square| occupied |= Squares::of(square));
        }
        (row.occupied, self.mirrored_rest) = (occupied, image as usize);
    }

    #[cold]
    fn enter_frame(&mut self, number: u64) {
        let layout = self.row.layout;
        self.row = layout.row(number);
        self.first_row = number - self.row.rest;
        self.palace_squares = Squares::EMPTY;
        for color in Color::ALL {
            let squares = &self.row.placement[layout.palace_places(color)];
            self.palace_squares |= squares.iter().copied().collect();
        }
        for color in Color::ALL {
            let side = color as usize;
            let (mut edges, mut images) = (heapless::Vec::new(), heapless::Vec::<_, 9>::new());
            let places = layout.palace_places(color);
            for place in places.clone() {
                let from = self.row.placement[place];
                for step in geometry::steps(layout.pieces[place], from, Way::Forward) {
                    if self.palace_squares.contains(step.square) {
                        continue;
                    }
                    let (mut placement, mut palaces) = (self.row.placement, self.row.palaces);
                    placement[place] = step.square;
                    let key = Palace::key(&placement[places.clone()]);
                    palaces[side] = layout.frames.palaces[side].number(key);
                    let (frame, fold) = layout.frames.fold(palaces);
                    let edge = PalaceEdge {
                        first_row: (u64::from(frame) * layout.frame_stride) as usize,
                        mirrored: fold == Fold::Mirrored,
                        step: Move { from, to: step.square },
                    };
                    edges.extend([edge]);
                    // A symmetric frame holds both images of the earlier position, and this
                    // frame only one of the later: news must reach both.
                    if fold == Fold::Symmetric && !self.row.is_symmetric() {
                        images.extend([PalaceEdge { mirrored: true, ..edge }]);
                    }
                }
            }
            self.forward_edges[side] = edges.len();
            edges.extend(images);
            self.palace_edges[side] = edges;
        }
    }

    /// The cells from which a side has a quiet move of the inner piece to one of `cells`.
    #[inline(always)]
    pub fn inner_origins(&self, color: Color, cells: Squares) -> Squares {
        let piece = self.row.layout.inner();
        if piece.color == color {
            inner::origins(piece, cells, self.row.occupied)
        } else {
            Squares::EMPTY
        }
    }

    /// Visits a side's edges until, or until soon after, `visit` returns false.
    #[inline(always)]
    pub fn edges(&self, color: Color, way: Way, focus: Focus, mut visit: impl FnMut(Edge) -> bool) {
        // The palace's few edges settle most rows. With no test between them their loads overlap.
        let (edges, mut more) = (&self.palace_edges[color as usize], true);
        let count =
            if way == Way::Forward { self.forward_edges[color as usize] } else { edges.len() };
        for &PalaceEdge { first_row, mirrored, step } in &edges[..count] {
            let row =
                first_row + if mirrored { self.mirrored_rest } else { self.row.rest as usize };
            more &= visit(Edge { row, blocked: Squares::EMPTY, mirrored, step });
        }
        if !more {
            return;
        }
        for group in self.row.layout.groups.iter().rev().filter(|group| group.piece.color == color)
        {
            for place in group.places() {
                let from = self.row.placement[place % 32];
                let ends = if focus.here.contains(from) { Squares::ALL } else { focus.there };
                if !ends.is_empty() && !self.piece_edges(group, place, way, ends, &mut visit) {
                    return;
                }
            }
        }
    }

    /// The rows and cells, within what `among` gives for each row, from which a side has a quiet
    /// move to one of `cells`.
    #[inline(always)]
    pub fn origins<'h>(
        &self,
        (color, focus): (Color, Focus),
        cells: Squares,
        among: impl Fn(usize) -> Squares,
        hits: &'h mut Hits,
    ) -> &'h [(usize, Squares)] {
        // Whether an edge finds anything cannot be predicted, so it is counted, not tested.
        let mut count = 0;
        let mut offer = inlined(
            #[inline(always)]
            |row: usize, cells: Squares| {
                let found = cells & among(row);
                hits.0[count % Hits::LEN] = (row, found);
                count += usize::from(!found.is_empty());
                true
            },
        );
        if self.row.layout.inner().color == color {
            offer(self.row.number as usize, self.inner_origins(color, cells));
        }
        self.edges(
            color,
            Way::Backward,
            focus,
            #[inline(always)]
            |edge| offer(edge.row, edge.carry(cells)),
        );
        &hits.0[..count]
    }

    #[inline(always)]
    fn piece_edges(
        &self,
        group: &Group,
        place: usize,
        way: Way,
        ends: Squares,
        visit: &mut impl FnMut(Edge) -> bool,
    ) -> bool {
        let (from, occupied) = (self.row.placement[place % 32], self.row.occupied);
        let mover = Mover::new(&self.row, group, place);
        let edge = |to, blocked| Edge {
            row: mover.row(to),
            blocked,
            mirrored: false,
            step: Move { from, to },
        };
        if let Kind::Rook | Kind::Cannon = group.piece.kind {
            for (delta, length) in geometry::rays(from) {
                let (mut to, mut path) = (from, Squares::EMPTY);
                for _ in 0..length {
                    to.0 = to.0.wrapping_add_signed(delta);
                    if occupied.contains(to) {
                        break;
                    } else if ends.contains(to) && !visit(edge(to, path)) {
                        return false;
                    }
                    path |= Squares::of(to);
                }
            }
            return true;
        }
        for step in geometry::steps(group.piece, from, way) {
            let (via, to) = (Squares::of(step.via), Squares::of(step.square));
            let open = ((via | to) & occupied | to.without(ends)).is_empty();
            if open && !visit(edge(step.square, via.without(to))) {
                return false;
            }
        }
        true
    }

    /// Visits the ways in which a side's outer pieces can take the inner piece: the move, which
    /// ends on the cell, and the row that the outer pieces then make.
    #[inline(always)]
    pub fn inner_captures(&self, color: Color, mut visit: impl FnMut(Move, usize)) {
        let (row, cannons) = (&self.row, self.row.squares_of(color, Kind::Cannon));
        self.edges(
            color,
            Way::Forward,
            Focus { here: !cannons, there: Squares::EMPTY },
            #[inline(always)]
            |edge| {
                visit(edge.step, edge.row);
                true
            },
        );
        let groups = row.layout.groups.iter();
        for group in
            groups.filter(|group| (group.piece.color, group.piece.kind) == (color, Kind::Cannon))
        {
            for place in group.places() {
                let (from, mover) = (row.placement[place], Mover::new(row, group, place));
                for to in geometry::slides(Kind::Cannon, from, row.occupied) {
                    visit(Move { from, to }, mover.row(to));
                }
            }
        }
    }

    /// Visits the quiet moves of one cell, legal or not, with the row and cell that each leads to.
    pub fn cell_moves(
        &self,
        color: Color,
        way: Way,
        cell: Square,
        mut visit: impl FnMut(Move, usize, Square),
    ) {
        self.edges(color, way, Focus::ALL, |edge| {
            if !edge.blocked.contains(cell) {
                visit(edge.step, edge.row, if edge.mirrored { cell.mirrored() } else { cell });
            }
            true
        });
        let (piece, occupied) = (self.row.layout.inner(), self.row.occupied);
        if piece.color != color {
            return;
        }
        // A cannon moves as a rook attacks.
        let mover =
            if piece.kind == Kind::Cannon { Piece { kind: Kind::Rook, ..piece } } else { piece };
        let ends = geometry::reach(mover, cell, way, occupied);
        ends.for_each(|to| visit(Move { from: cell, to }, self.row.number as usize, to));
    }
}

/// Finds the rows in which one outer piece stands elsewhere.
struct Mover<'a> {
    group: &'a Group,
    squares: &'a [Square],
    which: usize,
    /// The row in which the group's digit is 0.
    base: u64,
}

impl<'a> Mover<'a> {
    #[inline(always)]
    fn new(row: &'a Row<'_>, group: &'a Group, place: usize) -> Self {
        let squares = &row.placement[group.places()];
        let base = row.number - u64::from(group.digit(squares, false)) * group.stride;
        Self { group, squares, which: place - usize::from(group.first), base }
    }

    /// The row with the piece on `to`, where no like piece stands.
    #[inline(always)]
    fn row(&self, to: Square) -> usize {
        let group = self.group;
        let digit = match self.squares {
            [_] => group.ordinal(to),
            pair @ [_, _] => Group::pair(group.ordinal(to), group.ordinal(pair[!self.which & 1])),
            many => {
                let mut moved = [to; 5];
                moved[..many.len()].copy_from_slice(many);
                moved[self.which] = to;
                group.digit(&moved[..many.len()], false)
            }
        };
        (self.base + u64::from(digit) * group.stride) as usize
    }
}

//! One row of a table: its outer pieces, and what holds for all 90 cells at once.

use super::{Layout, Placement, Slot};
use crate::xiangqi::geometry::{self, Way};
use crate::xiangqi::{Color, Kind, Piece, Position, Square, Squares};

/// A placement of the outer pieces. Sets of cells are sets of the inner piece's squares.
#[derive(Clone)]
pub struct Row<'a> {
    pub(crate) layout: &'a Layout,
    pub(crate) number: u64,
    /// The inner piece's entry means nothing.
    pub(crate) placement: Placement,
    /// The squares of the outer pieces.
    pub(crate) occupied: Squares,
    /// Red's and Black's palace numbers.
    pub(crate) palaces: [u32; 2],
    /// The row's number within its frame.
    pub(crate) rest: u64,
}

impl Layout {
    /// The row with this number, which must be below [`rows`](Self::rows).
    #[inline(always)]
    pub fn row(&self, number: u64) -> Row<'_> {
        let mut placement = [Square(0); 32];
        let mut occupied = Squares::EMPTY;
        let mut left = number;
        for group in self.groups.iter().rev() {
            let squares = &mut placement[group.places()];
            group.place((left % u64::from(group.radix)) as u32, squares);
            squares.iter().for_each(|&square| occupied |= Squares::of(square));
            left /= u64::from(group.radix);
        }
        let palaces = self.frames.unfold(left as u32);
        for color in Color::ALL {
            let squares =
                self.frames.palaces[color as usize].squares(color, palaces[color as usize]);
            for (place, &square) in self.palace_places(color).zip(squares) {
                placement[place % 32] = square;
                occupied |= Squares::of(square);
            }
        }
        Row {
            layout: self,
            number,
            placement,
            occupied,
            palaces,
            rest: number - left * self.frame_stride,
        }
    }

    /// A row's [`stored`](Row::stored) cells. Most rows need not be decoded for that.
    #[inline(always)]
    pub fn stored(&self, row: u64) -> Squares {
        let symmetric =
            self.frames.is_symmetric(self.frames.unfold((row / self.frame_stride) as u32));
        if symmetric || !self.twin_places().is_empty() {
            self.row(row).stored()
        } else {
            Squares::ALL
        }
    }
}

impl Row<'_> {
    /// The row's number.
    #[inline]
    pub const fn number(&self) -> u64 {
        self.number
    }

    /// Whether the palaces are symmetric, so that the table holds this row's mirror image too.
    #[inline]
    pub fn is_symmetric(&self) -> bool {
        self.layout.frames.is_symmetric(self.palaces)
    }

    /// The number within its frame of this row's mirror image.
    #[inline]
    pub(crate) fn mirrored_rest(&self) -> u64 {
        let groups = self.layout.groups.iter();
        groups
            .map(|group| {
                u64::from(group.digit(&self.placement[group.places()], true)) * group.stride
            })
            .sum()
    }

    /// The places, squares and kinds of one side's outer pieces.
    #[inline(always)]
    pub(crate) fn outer(&self, color: Color) -> impl Iterator<Item = (usize, Square, Piece)> + '_ {
        let starts = &self.layout.starts[color as usize];
        (usize::from(starts[0])..usize::from(starts[7]))
            .filter(|&place| place != self.layout.inner)
            .map(|place| (place, self.placement[place % 32], self.layout.pieces[place]))
    }

    #[inline(always)]
    pub(crate) fn king(&self, color: Color) -> Square {
        self.placement[usize::from(self.layout.starts[color as usize][0]) % 32]
    }

    /// The cells in which every piece has a square of its own and no pawns are doubled at home.
    #[inline(always)]
    pub fn valid(&self) -> Squares {
        let layout = self.layout;
        let inner = self.layout.inner();
        if self.occupied.len() as usize != layout.pieces.len() - 1 {
            return Squares::EMPTY;
        }
        let mut cells = inner.domain().without(self.occupied);
        for group in layout.groups.iter().filter(|group| group.piece.kind == Kind::Pawn) {
            let pawns: Squares = self.placement[group.places()].iter().copied().collect();
            let doubled = geometry::doubled_squares(group.piece.color, pawns);
            if !(doubled & pawns).is_empty() {
                return Squares::EMPTY;
            } else if group.piece == inner {
                cells = cells.without(doubled);
            }
        }
        cells
    }

    /// The cells in which an outer piece on `from` attacks `to`.
    #[inline(always)]
    pub(crate) fn outer_attack(&self, piece: Piece, from: Square, to: Square) -> Squares {
        if let Kind::Rook | Kind::Cannon = piece.kind {
            if geometry::line(from, to).is_empty() {
                return Squares::EMPTY;
            }
            let between = geometry::between(from, to);
            return match (piece.kind, (between & self.occupied).len()) {
                (Kind::Rook, 0) | (Kind::Cannon, 1) => !between,
                (Kind::Cannon, 0) => between,
                _ => Squares::EMPTY,
            };
        }
        match geometry::steps(piece, from, Way::Forward).iter().find(|step| step.square == to) {
            Some(step) if step.via == to => Squares::ALL,
            Some(step) if !self.occupied.contains(step.via) => !Squares::of(step.via),
            _ => Squares::EMPTY,
        }
    }

    /// The cells from which the inner piece attacks `target`.
    #[inline(always)]
    pub(crate) fn inner_attack(&self, target: Square) -> Squares {
        geometry::reach(self.layout.inner(), target, Way::Backward, self.occupied)
    }

    /// The cells in which a side's king faces the other or is attacked by an outer piece, other
    /// than the one in place `taken`.
    #[inline(always)]
    pub(crate) fn checked_by_outer(&self, color: Color, taken: Option<usize>) -> Squares {
        let king = self.king(color);
        let mut cells = self.outer_attack(Piece::new(!color, Kind::Rook), self.king(!color), king);
        for group in &self.layout.groups {
            if group.piece.color != color && group.piece.kind.is_attacker() {
                for place in group.places().filter(|&place| Some(place) != taken) {
                    cells |= self.outer_attack(group.piece, self.placement[place % 32], king);
                }
            }
        }
        cells
    }

    /// The cells in which the inner piece attacks a side's king.
    #[inline(always)]
    pub(crate) fn checked_by_inner(&self, color: Color) -> Squares {
        if self.layout.inner().color == color {
            Squares::EMPTY
        } else {
            self.inner_attack(self.king(color))
        }
    }

    /// The cells in which a side's king is attacked or faces the other.
    #[inline(always)]
    pub fn checked(&self, color: Color) -> Squares {
        self.checked_by_outer(color, None) | self.checked_by_inner(color)
    }

    /// The squares of one side's outer pieces of a kind.
    #[inline(always)]
    pub(crate) fn squares_of(&self, color: Color, kind: Kind) -> Squares {
        let starts = &self.layout.starts[color as usize];
        (usize::from(starts[kind as usize])..usize::from(starts[kind as usize + 1]))
            .filter(|&place| place != self.layout.inner)
            .map(|place| self.placement[place % 32])
            .collect()
    }

    /// The cells that are legal positions with this side to move.
    #[inline(always)]
    pub fn legal(&self, turn: Color) -> Squares {
        let valid = self.valid();
        if valid.is_empty() { valid } else { valid.without(self.checked(!turn)) }
    }

    /// The cells that [`Layout::locate`] can give, and perhaps a few more. The others repeat
    /// a position that has another slot: twins exchanged, or a symmetric frame's second image.
    #[inline]
    pub fn stored(&self) -> Squares {
        if self.is_symmetric()
            && self.layout.twin_places().is_empty()
            && self.mirrored_rest() < self.rest
        {
            return Squares::EMPTY;
        }
        self.ordered()
    }

    /// The cells in which the inner piece stands below its twins. Over these a position counts
    /// once in a [symmetric](Self::is_symmetric) row, and elsewhere also for its mirror image.
    #[inline]
    pub fn ordered(&self) -> Squares {
        self.layout.below_twins(&self.placement)
    }

    /// The slot that [`Layout::locate`] gives for the position in a cell.
    #[inline]
    pub fn slot(&self, cell: Square) -> Slot {
        if !self.is_symmetric() && self.layout.twin_places().is_empty() {
            return Slot::new(self.number, cell);
        }
        let mut placement = self.placement;
        placement[self.layout.inner] = cell;
        self.layout.locate_placement(&placement).slot()
    }

    /// The position in a cell, which must be [legal](Self::legal).
    #[inline]
    pub fn position(&self, cell: Square, turn: Color) -> Position {
        let mut position = Position::empty(turn);
        for (place, &piece) in self.layout.pieces.iter().enumerate() {
            position
                .put(if place == self.layout.inner { cell } else { self.placement[place] }, piece);
        }
        position
    }
}

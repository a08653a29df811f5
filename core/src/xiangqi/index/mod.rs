//! The index of a table.
//!
//! One attacker, the *inner* piece, is left out of the count. Each placement of the other, *outer*
//! pieces is a *row* of 90 cells, one for each square of the inner piece, so that a row's worth of
//! anything is a [`Squares`]. A row's number has one digit for the palaces (the *frame*), then one
//! for each group of like pieces.

pub(crate) mod frame;
pub(crate) mod group;
mod orientation;
mod row;

use core::fmt;

use frame::{Fold, Frames, Palace};
use group::Group;
pub use orientation::Orientation;
pub use row::Row;

use super::{Color, Kind, Material, Move, Piece, Position, Square, Squares};

/// The frame, and five groups for each side.
pub const MAX_DIGITS: usize = 11;

/// The squares of a material's pieces, in the order of its name.
pub type Placement = [Square; 32];

/// A position's place in one table, for either side to move. Meaningless in any other table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Slot(pub u64);

impl Slot {
    /// The cell of a row in which the inner piece stands on `square`.
    #[inline]
    pub const fn new(row: u64, square: Square) -> Self {
        Self(row * Square::COUNT as u64 + square.0 as u64)
    }

    /// The slot's row.
    #[inline]
    pub const fn row(self) -> u64 {
        self.0 / Square::COUNT as u64
    }

    /// The inner piece's square.
    #[inline]
    pub const fn square(self) -> Square {
        Square((self.0 % Square::COUNT as u64) as u8)
    }
}

/// Where a position is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location {
    /// The row's digits, one for each of the layout's radices; the rest are 0.
    pub digits: [u32; MAX_DIGITS],
    /// The row's number.
    pub row: u64,
    /// The inner piece's square.
    pub square: Square,
    /// Whether it is the position's mirror image that is stored.
    pub mirrored: bool,
}

impl Location {
    /// The row and square as one number.
    #[inline]
    pub const fn slot(&self) -> Slot {
        Slot::new(self.row, self.square)
    }
}

/// A guide: the move that the winner must prefer among its quickest, lest it drift between
/// traps or commit a foul of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Guide {
    /// The position, with the winner to move.
    pub slot: Slot,
    /// The move, in the position as that slot stores it.
    pub mv: Move,
    /// The move for a position that is stored [mirrored](Location::mirrored), again as the slot
    /// stores it. It mostly equals `mv`; but where either of two like pieces can be the one chased,
    /// the winner must keep to one wing.
    pub mv_mirrored: Move,
}

/// Why a material has no index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IndexError {
    /// It has no attacker, so it is drawn and needs no table.
    NoAttacker(Material),
    /// It has more slots than 63 bits can number.
    TooLarge(Material),
}

impl fmt::Display for IndexError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoAttacker(material) => {
                write!(f, "{material} has no attacker, so it is always a draw and has no table")
            }
            Self::TooLarge(material) => {
                write!(f, "{material} is too large for any table: it has more than 2^63 positions")
            }
        }
    }
}

impl core::error::Error for IndexError {}

/// The index of one material, with the colours as given.
///
/// It singles out one attacker. Each placement of the other pieces is a *row*, and that attacker's
/// 90 squares are the row's *cells*.
#[derive(Clone)]
pub struct Layout {
    material: Material,
    pub(crate) pieces: heapless::Vec<Piece, 32>,
    /// Where each colour's pieces of each kind start in a placement; the eighth is their end.
    pub(crate) starts: [[u8; 8]; 2],
    /// The inner piece's place in a placement: the first of its kind.
    pub(crate) inner: usize,
    pub(crate) frames: Frames,
    pub(crate) groups: heapless::Vec<Group, { MAX_DIGITS - 1 }>,
    pub(crate) frame_stride: u64,
    rows: u64,
}

/// Each square as it is, and across the river.
pub(crate) static IMAGES: [[Square; Square::COUNT]; 2] = {
    let (mut images, mut i) = ([[Square(0); Square::COUNT]; 2], 0);
    while i < Square::COUNT {
        (images[0][i], images[1][i]) = (Square(i as u8), Square(i as u8).flipped());
        i += 1;
    }
    images
};

/// The attacker whose rows waste the fewest cells. Among equals Black's comes first: traps are
/// made of the weaker side's checks, and its moves then stay within a row.
fn choose_inner(material: Material) -> Option<Piece> {
    let pieces =
        [Color::Black, Color::Red].map(|color| Kind::ATTACKERS.map(|kind| Piece::new(color, kind)));
    let cells_used = |piece: &Piece| {
        let count = u32::from(material.count(*piece));
        (piece.domain().len() + 1 - count) * 60 / count
    };
    let present = pieces.into_iter().flatten().filter(|&piece| material.count(piece) > 0);
    present.min_by_key(|piece| core::cmp::Reverse(cells_used(piece)))
}

impl Layout {
    /// The index of a material that has an attacker.
    pub fn new(material: Material) -> Result<Self, IndexError> {
        let inner = choose_inner(material).ok_or(IndexError::NoAttacker(material))?;
        let (mut starts, mut next) = ([[0; 8]; 2], 0);
        for color in Color::ALL {
            for kind in Kind::ALL {
                starts[color as usize][kind as usize] = next;
                next += material.count(Piece::new(color, kind));
            }
            starts[color as usize][7] = next;
        }
        // Elephants come before attackers, so that the pieces with the most moves change fastest
        // and those moves stay close in memory.
        let order = [Kind::Elephant, Kind::Pawn, Kind::Horse, Kind::Cannon, Kind::Rook];
        let pieces =
            order.into_iter().flat_map(|kind| Color::ALL.map(|color| Piece::new(color, kind)));
        let group = |piece: Piece| {
            let skipped = u8::from(piece == inner);
            let first = starts[piece.color as usize][piece.kind as usize] + skipped;
            Group::new(piece, first, material.count(piece) - skipped)
        };
        let mut groups: heapless::Vec<Group, _> =
            pieces.map(group).filter(|group| group.count > 0).collect();
        let mut stride = 1_u64;
        for group in groups.iter_mut().rev() {
            group.stride = stride;
            stride = stride.saturating_mul(group.radix.into());
        }
        let frames =
            Frames::new(Color::ALL.map(|color| material.count(Piece::new(color, Kind::Advisor))));
        let rows = stride.saturating_mul(frames.len().into());
        if rows > (1 << 63) / Square::COUNT as u64 {
            return Err(IndexError::TooLarge(material));
        }
        let inner = starts[inner.color as usize][inner.kind as usize].into();
        let pieces = material.pieces().collect();
        Ok(Self { material, pieces, starts, inner, frames, groups, frame_stride: stride, rows })
    }

    /// The index of those positions in which one group keeps to fewer squares.
    pub(crate) fn with_group(&self, place: usize, group: Group) -> Self {
        let mut layout = Self { frame_stride: 1, ..self.clone() };
        layout.groups[place] = group;
        for group in layout.groups.iter_mut().rev() {
            group.stride = layout.frame_stride;
            layout.frame_stride *= u64::from(group.radix);
        }
        layout.rows = layout.frame_stride * u64::from(layout.frames.len());
        layout
    }

    /// The material, with its colours as given.
    #[inline]
    pub const fn material(&self) -> Material {
        self.material
    }

    /// The piece whose square is a row's cell.
    #[inline]
    pub fn inner(&self) -> Piece {
        self.pieces[self.inner]
    }

    /// The number of rows.
    #[inline]
    pub const fn rows(&self) -> u64 {
        self.rows
    }

    /// The number of rows that share one placement of the palaces.
    #[inline]
    pub(crate) const fn frame_rows(&self) -> u64 {
        self.frame_stride
    }

    /// The number of slots for one side to move.
    #[inline]
    pub const fn slots(&self) -> u64 {
        self.rows * Square::COUNT as u64
    }

    /// How many values each digit of a row's number has, most significant first.
    pub(crate) fn radices(&self) -> impl Iterator<Item = u32> + '_ {
        core::iter::once(self.frames.len()).chain(self.groups.iter().map(|group| group.radix))
    }

    /// The places of a side's king and advisors in a placement.
    #[inline(always)]
    pub(crate) fn palace_places(&self, color: Color) -> core::ops::Range<usize> {
        let starts = &self.starts[color as usize];
        starts[Kind::King as usize].into()..starts[Kind::Elephant as usize].into()
    }

    /// The places of the inner piece's twins in a placement.
    #[inline(always)]
    pub(crate) fn twin_places(&self) -> core::ops::Range<usize> {
        self.inner + 1..self.inner + usize::from(self.material.count(self.inner()))
    }

    /// The squares of a position of this material, or with `swap` of its colour-swapped image.
    #[inline]
    pub(crate) fn placement(&self, position: &Position, swap: bool) -> Placement {
        let (mut next, mut placement) = (self.starts, [Square(0); 32]);
        if swap {
            next.reverse();
        }
        let squares = &IMAGES[usize::from(swap)];
        for (square, piece) in position.pieces() {
            let place = &mut next[piece.color as usize][piece.kind as usize];
            placement[usize::from(*place) % 32] = squares[square.index()];
            *place += 1;
        }
        placement
    }

    /// The frame of a placement.
    #[inline(always)]
    pub(crate) fn frame_of(&self, placement: &Placement) -> (u32, Fold) {
        let number = |color: Color| {
            self.frames.palaces[color as usize]
                .number(Palace::key(&placement[self.palace_places(color)]))
        };
        self.frames.fold([number(Color::Red), number(Color::Black)])
    }

    #[inline(always)]
    pub(crate) fn locate_image(
        &self,
        placement: &Placement,
        frame: u32,
        mirrored: bool,
    ) -> Location {
        let image = |square: Square| if mirrored { square.mirrored() } else { square };
        let mut placement = *placement;
        for twin in self.twin_places() {
            if image(placement[twin]) < image(placement[self.inner]) {
                placement.swap(twin, self.inner);
            }
        }
        let (mut digits, mut row) = ([0; MAX_DIGITS], u64::from(frame) * self.frame_stride);
        digits[0] = frame;
        for (group, digit) in self.groups.iter().zip(&mut digits[1..]) {
            *digit = group.digit(&placement[group.places()], mirrored);
            row += u64::from(*digit) * group.stride;
        }
        Location { digits, row, square: image(placement[self.inner]), mirrored }
    }

    /// Where a placement is stored. Like pieces may come in any order, and mirror images share
    /// one slot.
    #[inline]
    pub(crate) fn locate_placement(&self, placement: &Placement) -> Location {
        let (frame, fold) = self.frame_of(placement);
        let location = self.locate_image(placement, frame, fold == Fold::Mirrored);
        if fold == Fold::Symmetric {
            let image = self.locate_image(placement, frame, true);
            if image.slot() < location.slot() {
                return image;
            }
        }
        location
    }

    /// Where a position of this material is stored.
    #[inline]
    pub fn locate(&self, position: &Position) -> Location {
        self.locate_placement(&self.placement(position, false))
    }

    /// Where a position is stored that has this material with the colours exchanged.
    #[inline]
    pub fn locate_swapped(&self, position: &Position) -> Location {
        self.locate_placement(&self.placement(position, true))
    }

    /// The position in a slot, if it is legal with this side to move.
    pub fn position(&self, slot: Slot, turn: Color) -> Option<Position> {
        let row = (slot.row() < self.rows).then(|| self.row(slot.row()))?;
        row.legal(turn).contains(slot.square()).then(|| row.position(slot.square(), turn))
    }

    /// The cells below every twin of the inner piece.
    #[inline]
    fn below_twins(&self, placement: &Placement) -> Squares {
        let lowest = placement[self.twin_places()].iter().min();
        lowest.map_or(Squares::ALL, |&twin| Squares(Squares::of(twin).0 - 1))
    }
}

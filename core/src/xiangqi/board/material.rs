//! Materials: which pieces are on the board.

use core::fmt::{self, Write};
use core::str::FromStr;

use super::quoted::Quoted;
use super::{Color, Kind, Piece};

/// The pieces of both sides. It parses from and prints as a name such as `KRCKR`: Red first, and
/// each side in the order K A B R N C P.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Material(u64);

/// Why a name or some counts do not make a material.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MaterialError {
    /// This character is not a piece.
    UnknownPiece(char),
    /// This side has no king, or its part of the name does not start with it.
    NoKing(Color),
    /// A side has more of this piece than it starts with.
    TooMany(Piece),
}

impl fmt::Display for MaterialError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownPiece(letter) => {
                write!(f, "{} is not a piece (K A B R N C P)", Quoted(*letter))
            }
            Self::NoKing(color) => write!(f, "{color} has no king"),
            Self::TooMany(piece) => {
                write!(f, "too many {piece}s: a side has at most {}", piece.kind.limit())
            }
        }
    }
}

impl core::error::Error for MaterialError {}

/// Each count takes four bits, and each side 32.
#[inline]
const fn shift(piece: Piece) -> u32 {
    piece.color as u32 * 32 + piece.kind as u32 * 4
}

impl Material {
    pub(crate) const NOTHING: Self = Self(0);

    /// The material with these counts: Red's, then Black's, each in the order of [`Kind::ALL`].
    pub fn from_counts(counts: [[u8; 7]; 2]) -> Result<Self, MaterialError> {
        Self::every_piece().try_fold(Self::NOTHING, |material, piece| {
            match counts[piece.color as usize][piece.kind as usize] {
                0 if piece.kind == Kind::King => Err(MaterialError::NoKing(piece.color)),
                count if count > piece.kind.limit() => Err(MaterialError::TooMany(piece)),
                count => Ok(Self(material.0 | u64::from(count) << shift(piece))),
            }
        })
    }

    /// The counts that [`from_counts`](Self::from_counts) takes.
    pub fn counts(self) -> [[u8; 7]; 2] {
        Color::ALL.map(|color| Kind::ALL.map(|kind| self.count(Piece::new(color, kind))))
    }

    fn every_piece() -> impl Iterator<Item = Piece> {
        (0..14).map(|i| Piece::new(Color::ALL[i / 7], Kind::ALL[i % 7]))
    }

    /// A number that differs between any two materials, for hashing.
    #[inline]
    pub const fn key(self) -> u64 {
        self.0
    }

    /// The reverse of [`key`](Self::key), with no check.
    #[inline]
    pub(crate) const fn from_key(key: u64) -> Self {
        Self(key)
    }

    #[inline]
    pub(crate) const fn with(self, piece: Piece) -> Self {
        Self(self.0 + (1 << shift(piece)))
    }

    #[inline]
    pub(crate) const fn less(self, piece: Piece) -> Self {
        Self(self.0 - (1 << shift(piece)))
    }

    /// The material after this piece is taken; `None` for a king or a piece that is not there.
    pub fn without(self, piece: Piece) -> Option<Self> {
        (piece.kind != Kind::King && self.count(piece) > 0).then(|| self.less(piece))
    }

    /// How many of this piece there are.
    #[inline]
    pub const fn count(self, piece: Piece) -> u8 {
        (self.0 >> shift(piece)) as u8 & 15
    }

    /// The number of pieces, kings included.
    pub fn men(self) -> usize {
        self.pieces().count()
    }

    /// Every piece, in the order of the name.
    pub fn pieces(self) -> impl Iterator<Item = Piece> {
        Self::every_piece()
            .flat_map(move |piece| core::iter::repeat_n(piece, self.count(piece).into()))
    }

    /// Whether this side has a rook, horse, cannon or pawn.
    #[inline]
    pub const fn has_attacker(self, color: Color) -> bool {
        (self.0 >> shift(Piece::new(color, Kind::Rook))) as u16 != 0
    }

    /// Whether neither side has an attacker. Such a game is drawn, and has no table.
    #[inline]
    pub const fn is_dead_draw(self) -> bool {
        !self.has_attacker(Color::Red) && !self.has_attacker(Color::Black)
    }

    /// The material with the colours exchanged.
    #[inline]
    #[must_use]
    pub const fn swapped(self) -> Self {
        Self(self.0.rotate_left(32))
    }

    /// Whether both sides have the same pieces.
    #[inline]
    pub const fn is_symmetric(self) -> bool {
        self.0 == self.swapped().0
    }

    /// What [`canonical`](Self::canonical) compares. It is the sum of that of each piece alone.
    #[inline]
    pub(crate) const fn strength(self, color: Color) -> u32 {
        const fn count(side: u32, kind: Kind) -> u32 {
            side >> shift(Piece::new(Color::Red, kind)) & 15
        }
        let side = (self.0 >> shift(Piece::new(color, Kind::King))) as u32;
        let (advisors, elephants) = (count(side, Kind::Advisor), count(side, Kind::Elephant));
        let (rooks, horses) = (count(side, Kind::Rook), count(side, Kind::Horse));
        let (cannons, pawns) = (count(side, Kind::Cannon), count(side, Kind::Pawn));
        let points = 9 * rooks + 4 * (horses + cannons) + 2 * pawns;
        points << 20 | rooks << 16 | horses << 12 | cannons << 8 | advisors << 4 | elephants
    }

    /// The colour order that tables are stored in. Red is the side with more points (rook 9,
    /// horse and cannon 4, pawn 2), or else with more rooks, horses, cannons, advisors or
    /// elephants, in that order.
    #[inline]
    #[must_use]
    pub fn canonical(self) -> Self {
        if self.strength(Color::Red) >= self.strength(Color::Black) { self } else { self.swapped() }
    }

    /// The tables that one capture leads to, in the stored colour order. One can come up twice.
    pub fn successors(self) -> impl Iterator<Item = Self> {
        let smaller = Self::every_piece().filter_map(move |piece| self.without(piece));
        smaller.filter(|material| !material.is_dead_draw()).map(Self::canonical)
    }

    /// The pieces of one side that can be taken, each kind once, with what is then left. The
    /// colours stay as they are, and what is left may be a dead draw.
    ///
    /// Advisors and elephants stay in their own half, where only an attacker can reach them. So a
    /// game does not lead to all of the [`successors`](Self::successors).
    ///
    /// ```
    /// use canju_core::xiangqi::{Color, Material};
    ///
    /// let material: Material = "KANKB".parse()?;
    /// let left = |color| Vec::from_iter(material.victims(color).map(|(_, left)| left.to_string()));
    /// // Black has nothing that could take the advisor.
    /// assert_eq!(left(Color::Red), ["KAKB"]);
    /// assert_eq!(left(Color::Black), ["KANK"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn victims(self, color: Color) -> impl Iterator<Item = (Piece, Self)> {
        let within_reach = move |kind: &Kind| kind.is_attacker() || self.has_attacker(!color);
        let kinds = Kind::ALL.into_iter().filter(within_reach);
        let pieces = kinds.map(move |kind| Piece::new(color, kind));
        pieces.filter_map(move |piece| Some((piece, self.without(piece)?)))
    }

    /// Every material of at most `men` pieces that has a table, in the stored colour order.
    pub fn up_to(men: usize) -> impl Iterator<Item = Self> {
        // One side's armies, as mixed-radix numbers: five kinds of 0-2 pieces, then 0-5 pawns.
        let army = |n: usize| {
            let [a, b, r, h, c] = [1, 3, 9, 27, 81].map(|unit| (n / unit % 3) as u8);
            [1, a, b, r, h, c, (n / 243) as u8]
        };
        let size = |army: &[u8; 7]| usize::from(army.iter().sum::<u8>());
        let armies =
            move |most: usize| (0..243 * 6).map(army).filter(move |army| size(army) <= most);
        armies(men)
            .flat_map(move |red| armies(men - size(&red)).map(move |black| [red, black]))
            .filter_map(|counts| Self::from_counts(counts).ok())
            .filter(|material| !material.is_dead_draw() && material.canonical() == *material)
    }
}

impl FromStr for Material {
    type Err = MaterialError;

    /// Reads a name in either case, in which each side starts with its king.
    fn from_str(name: &str) -> Result<Self, MaterialError> {
        let mut counts = [[0_u8; 7]; 2];
        let mut side = None;
        for letter in name.chars() {
            let kind = Kind::from_letter(letter).ok_or(MaterialError::UnknownPiece(letter))?;
            if kind == Kind::King {
                side = Some(if side.is_none() { Color::Red } else { Color::Black });
            }
            let color = side.ok_or(MaterialError::NoKing(Color::Red))?;
            let count = &mut counts[color as usize][kind as usize];
            *count = count.saturating_add(1);
        }
        Self::from_counts(counts)
    }
}

impl fmt::Display for Material {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut name = heapless::String::<32>::new();
        self.pieces().try_for_each(|piece| name.write_char(piece.kind.letter()))?;
        f.pad(&name)
    }
}

impl fmt::Debug for Material {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

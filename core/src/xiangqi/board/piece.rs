//! Colours and pieces.

use core::fmt;
use core::ops::Not;

/// A side. Red's home is ranks 0-4.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Color {
    /// The side written in capitals.
    Red,
    /// The side written in lower case.
    Black,
}

impl Color {
    /// Red, then Black.
    pub const ALL: [Self; 2] = [Self::Red, Self::Black];
}

impl Not for Color {
    type Output = Self;
    #[inline]
    fn not(self) -> Self {
        match self {
            Self::Red => Self::Black,
            Self::Black => Self::Red,
        }
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Red => "Red",
            Self::Black => "Black",
        })
    }
}

/// A kind of piece, in the order of a material's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    /// K, the general.
    King,
    /// A.
    Advisor,
    /// B.
    Elephant,
    /// R, the chariot.
    Rook,
    /// N.
    Horse,
    /// C.
    Cannon,
    /// P, the soldier.
    Pawn,
}

impl Kind {
    /// Every kind, in the order K A B R N C P.
    pub const ALL: [Self; 7] = [
        Self::King,
        Self::Advisor,
        Self::Elephant,
        Self::Rook,
        Self::Horse,
        Self::Cannon,
        Self::Pawn,
    ];

    /// The kinds that can cross the river.
    pub const ATTACKERS: [Self; 4] = [Self::Rook, Self::Horse, Self::Cannon, Self::Pawn];

    /// The capital letter of FENs and material names.
    pub const fn letter(self) -> char {
        b"KABRNCP"[self as usize] as char
    }

    /// Reads a letter of either case, the dialects' H, E, G and M included.
    pub const fn from_letter(letter: char) -> Option<Self> {
        Some(match letter.to_ascii_uppercase() {
            'K' => Self::King,
            'A' | 'G' => Self::Advisor,
            'B' | 'E' | 'M' => Self::Elephant,
            'R' => Self::Rook,
            'N' | 'H' => Self::Horse,
            'C' => Self::Cannon,
            'P' => Self::Pawn,
            _ => return None,
        })
    }

    /// Whether this kind can cross the river.
    #[inline]
    pub const fn is_attacker(self) -> bool {
        self as u8 >= Self::Rook as u8
    }

    /// How many of this kind a side starts with.
    pub const fn limit(self) -> u8 {
        match self {
            Self::King => 1,
            Self::Pawn => 5,
            _ => 2,
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["king", "advisor", "elephant", "rook", "horse", "cannon", "pawn"][*self as usize])
    }
}

/// A piece of one side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Piece {
    /// Whose it is.
    pub color: Color,
    /// What it is.
    pub kind: Kind,
}

impl Piece {
    /// A piece of this colour and kind.
    #[inline]
    pub const fn new(color: Color, kind: Kind) -> Self {
        Self { color, kind }
    }

    /// The FEN letter: a capital for Red.
    pub const fn letter(self) -> char {
        match self.color {
            Color::Red => self.kind.letter(),
            Color::Black => self.kind.letter().to_ascii_lowercase(),
        }
    }

    /// The same kind in the other colour.
    #[inline]
    #[must_use]
    pub fn swapped(self) -> Self {
        Self::new(!self.color, self.kind)
    }
}

impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.color, self.kind)
    }
}

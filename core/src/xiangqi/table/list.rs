//! A position as an engine's list of pieces, which finds its cell without a board being built.

use super::super::index::{Layout, Orientation, Placement};
use super::super::{Color, Kind, Material, Piece, Square};

/// A piece's FEN letter, and its square's index.
pub type Listed = [u8; 2];

/// What is known of a letter. A byte that is no letter has no bit.
#[derive(Clone, Copy)]
struct Letter {
    /// What it adds to a material's key.
    key: u64,
    /// What it adds to Red's strength less Black's.
    lead: i32,
    /// Its bit in [`ADMITTED`].
    bit: u16,
    /// Its colour times 8, plus its kind.
    code: u8,
}

const fn piece(number: usize) -> Piece {
    Piece::new(Color::ALL[number / 7], Kind::ALL[number % 7])
}

static LETTERS: [Letter; 256] = {
    let mut letters = [Letter { key: 0, lead: 0, bit: 0, code: 0 }; 256];
    let mut number = 0;
    while number < 14 {
        let piece = piece(number);
        let alone = Material::NOTHING.with(piece);
        letters[piece.letter() as usize] = Letter {
            key: alone.key(),
            lead: alone.strength(Color::Red) as i32 - alone.strength(Color::Black) as i32,
            bit: 1 << number,
            code: piece.color as u8 * 8 + piece.kind as u8,
        };
        number += 1;
    }
    letters
};

/// The pieces that can stand on each square.
static ADMITTED: [u16; 256] = {
    let mut admitted = [0; 256];
    let mut i = 0;
    while i < 14 * Square::COUNT {
        let (square, number) = (i / 14, i % 14);
        admitted[square] |=
            (piece(number).domain().contains(Square(square as u8)) as u16) << number;
        i += 1;
    }
    admitted
};

/// Pieces that stand on squares of their own which they can reach. Whether a king is exposed, and
/// whether a side has the right number of each kind, is not known.
#[derive(Clone, Copy, Debug)]
pub struct PieceList<'a> {
    pieces: &'a [Listed],
    turn: Color,
    orientation: Orientation,
}

impl<'a> PieceList<'a> {
    /// The most pieces. With more, a count could run over into its neighbour's bits.
    pub const MOST: usize = 15;

    /// It is `None` for pieces that do not stand so, and for more than [`MOST`](Self::MOST).
    #[inline(always)]
    pub fn new(pieces: &'a [Listed], turn: Color) -> Option<Self> {
        if pieces.len() > Self::MOST {
            return None;
        }
        let (mut key, mut lead, mut taken) = (0, 0, [false; 96]);
        for &[letter, square] in pieces {
            let letter = &LETTERS[usize::from(letter)];
            let is_taken = taken.get_mut(usize::from(square))?;
            if ADMITTED[usize::from(square)] & letter.bit == 0 || core::mem::replace(is_taken, true)
            {
                return None;
            }
            key += letter.key;
            lead += letter.lead;
        }
        // As `Orientation::of_results`, without going through the pieces again.
        let is_swapped = lead < 0 || (lead == 0 && turn == Color::Red);
        let given = Material::from_key(key);
        let material = if is_swapped { given.swapped() } else { given };
        Some(Self { pieces, turn, orientation: Orientation { material, is_swapped } })
    }

    /// The material whose table has the result. Unless there is such a table, it may be no real one.
    #[inline(always)]
    pub fn material(&self) -> Material {
        self.orientation.material
    }

    /// The side to move, as that table has it.
    #[inline(always)]
    pub fn stored_turn(&self) -> Color {
        self.orientation.color(self.turn)
    }

    /// The squares, for the layout of its material.
    #[inline(always)]
    pub(super) fn placement(&self, layout: &Layout) -> Placement {
        let is_swapped = self.orientation.is_swapped;
        let (mut next, mut placement) = (layout.starts, [Square(0); 32]);
        let squares = &super::super::index::IMAGES[usize::from(is_swapped)];
        for &[letter, square] in self.pieces {
            let code = LETTERS[usize::from(letter)].code ^ (8 * u8::from(is_swapped));
            let place = &mut next.as_flattened_mut()[usize::from(code % 16)];
            placement[usize::from(*place) % 32] = squares[usize::from(square)];
            *place += 1;
        }
        placement
    }
}

//! Moves that name their squares: ICCS, SAN and DhtmlXQ.

use crate::xiangqi::{Kind, Move, Position, Square};

/// How the ranks are numbered in moves such as `h2e2` and `Che2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ranks {
    /// 0-9, as in ICCS, UCCI, Pikafish and chessdb.
    FromZero,
    /// 1-10, as in Fairy-Stockfish and pychess.
    FromOne,
}

/// A move by its squares, with the ranks as written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BySquares {
    /// Given in SAN alone.
    kind: Option<Kind>,
    from: (Option<u8>, Option<u8>),
    to: (u8, u8),
}

/// DhtmlXQ's `7747` and CBF's `77-47`: x then y, from the top left.
pub fn by_digits(text: &[char]) -> Option<Move> {
    let (&[a, b, c, d] | &[a, b, '-', c, d]) = text else { return None };
    let square = |x: char, y: char| Square::new(x.to_digit(10)? as u8, 9 - y.to_digit(10)? as u8);
    Some(Move { from: square(a, b)?, to: square(c, d)? })
}

/// Takes a rank off the end of a text.
fn take_rank(text: &mut &[char]) -> Option<u8> {
    let (rest, rank) = match **text {
        [ref rest @ .., '1', '0'] => (rest, 10),
        [ref rest @ .., digit @ '0'..='9'] => (rest, digit as u8 - b'0'),
        _ => return None,
    };
    *text = rest;
    Some(rank)
}

fn file_letter(letter: char) -> Option<u8> {
    let letter = letter.to_ascii_lowercase();
    ('a'..='i').contains(&letter).then(|| letter as u8 - b'a')
}

/// ICCS, and SAN with as much of the first square as its writer thought needed.
pub fn by_squares(mut text: &[char]) -> Option<BySquares> {
    if let [rest @ .., '+' | '#'] = text {
        text = rest;
    }
    let to_rank = take_rank(&mut text)?;
    let (&to_file, mut text) = text.split_last()?;
    if let [rest @ .., '-' | 'x' | 'X' | ':'] = text {
        text = rest;
    }
    let to = (file_letter(to_file)?, to_rank);
    let rank = take_rank(&mut text);
    let capital = |letter: char| Kind::from_letter(letter).filter(|_| letter.is_ascii_uppercase());
    let (kind, file) = match *text {
        [] => (Some(Kind::Pawn), None),
        // `C2e2` is SAN for a cannon on rank 2, where `c2e2` and `C2E2` are ICCS.
        [letter] if capital(letter).is_some() && to_file.is_ascii_lowercase() => {
            (capital(letter), None)
        }
        [file] => (rank.is_none().then_some(Kind::Pawn), Some(file_letter(file)?)),
        [letter, file] => (Some(capital(letter)?), Some(file_letter(file)?)),
        _ => return None,
    };
    Some(BySquares { kind, from: (file, rank), to })
}

impl BySquares {
    /// The numbering that a rank 0 or 10 proves.
    pub fn ranks(&self) -> Option<Ranks> {
        [self.from.1, Some(self.to.1)].into_iter().find_map(|rank| match rank? {
            0 => Some(Ranks::FromZero),
            10 => Some(Ranks::FromOne),
            _ => None,
        })
    }

    pub fn is_san(&self) -> bool {
        self.kind.is_some()
    }

    fn has_squares(&self, mv: Move, ranks: Ranks) -> bool {
        let rank = |square: Square| square.rank() + u8::from(ranks == Ranks::FromOne);
        self.to == (mv.to.file(), rank(mv.to))
            && self.from.0.is_none_or(|file| file == mv.from.file())
            && self.from.1.is_none_or(|from| from == rank(mv.from))
    }

    fn has_piece(&self, position: &Position, mv: Move) -> bool {
        self.kind.is_none() || self.kind == position.piece_at(mv.from).map(|piece| piece.kind)
    }

    /// Whether a move fits as SAN's rules have it: a capital is a piece, and a pawn that steps
    /// sideways names its file.
    pub fn fits(&self, position: &Position, mv: Move, ranks: Ranks) -> bool {
        let is_push = self.kind == Some(Kind::Pawn) && self.from == (None, None);
        self.has_squares(mv, ranks)
            && self.has_piece(position, mv)
            && (!is_push || mv.from.file() == mv.to.file())
    }

    /// Whether it fits if the writer left a pawn's file out, or meant the `H` of `H2e2` as a file.
    pub fn fits_loosely(&self, position: &Position, mv: Move, ranks: Ranks) -> bool {
        let capital_is_file = matches!(self.from, (None, Some(_)))
            && self.kind == Kind::from_letter(char::from(b'a' + mv.from.file()));
        self.has_squares(mv, ranks) && (self.has_piece(position, mv) || capital_is_file)
    }
}

//! Reading and writing FEN.

use core::fmt::{self, Write};
use core::str::FromStr;

use super::quoted::Quoted;
use super::{Color, Kind, Piece, Position, PositionError, Square};

/// Why a text is not the FEN of a legal position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FenError {
    /// There is no text.
    Empty,
    /// The board has this many ranks instead of ten.
    RankCount(usize),
    /// This rank has this many files instead of nine.
    RankLength(u8, usize),
    /// This rank holds a character that is neither a piece nor a count of empty squares.
    UnknownPiece(u8, char),
    /// The side to move is not `w`, `r` or `b`.
    UnknownSide,
    /// The side to move is followed by something other than `-` and move counters.
    Trailing,
    /// The FEN is well formed, but its position is not legal.
    Illegal(PositionError),
}

impl fmt::Display for FenError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => f.write_str("the FEN is empty"),
            Self::RankCount(count) => {
                write!(f, "a FEN has 10 ranks separated by '/', and this one has {count}")
            }
            Self::RankLength(rank, files) => {
                write!(f, "rank {rank} of the FEN has {files} files instead of 9")
            }
            Self::UnknownPiece(rank, letter) => {
                let letter = Quoted(*letter);
                write!(
                    f,
                    "{letter} on rank {rank} of the FEN is not a piece (K A B R N C P) or 1-9"
                )
            }
            Self::UnknownSide => f.write_str("the side to move must be w (Red) or b (Black)"),
            Self::Trailing => {
                f.write_str("only '-' and two move counters may follow the side to move")
            }
            Self::Illegal(error) => write!(f, "illegal position: {error}"),
        }
    }
}

impl core::error::Error for FenError {}

fn read_rank(
    text: &str,
    rank: u8,
    board: &mut [Option<Piece>; Square::COUNT],
) -> Result<(), FenError> {
    let mut files = 0_usize;
    for letter in text.chars() {
        if let Some(empty @ 1..) = letter.to_digit(10) {
            files = files.saturating_add(empty as usize);
            continue;
        }
        let kind = Kind::from_letter(letter).ok_or(FenError::UnknownPiece(rank, letter))?;
        let color = if letter.is_ascii_uppercase() { Color::Red } else { Color::Black };
        if files < 9 {
            board[usize::from(rank) * 9 + files] = Some(Piece::new(color, kind));
        }
        files = files.saturating_add(1);
    }
    if files == 9 { Ok(()) } else { Err(FenError::RankLength(rank, files)) }
}

impl FromStr for Position {
    type Err = FenError;

    /// Reads a board, then optionally the side to move (Red if absent), dashes and counters.
    fn from_str(text: &str) -> Result<Self, FenError> {
        let mut fields = text.split_ascii_whitespace();
        let ranks = fields.next().ok_or(FenError::Empty)?.split('/');
        match ranks.clone().count() {
            10 => {}
            count => return Err(FenError::RankCount(count)),
        }
        let mut board = [None; Square::COUNT];
        for (text, rank) in ranks.zip((0..10).rev()) {
            read_rank(text, rank, &mut board)?;
        }
        let turn = match fields.next() {
            None | Some("w" | "r" | "W" | "R") => Color::Red,
            Some("b" | "B") => Color::Black,
            Some(_) => return Err(FenError::UnknownSide),
        };
        let is_filler =
            |field: &str| field == "-" || field.bytes().all(|byte| byte.is_ascii_digit());
        if fields.enumerate().any(|(i, field)| i >= 4 || !is_filler(field)) {
            return Err(FenError::Trailing);
        }
        let pieces = (0..).zip(board).filter_map(|(index, piece)| Some((Square(index), piece?)));
        Self::new(pieces, turn).map_err(FenError::Illegal)
    }
}

impl Position {
    /// The plies since the last capture, by the first counter of a FEN that parses; or 0.
    ///
    /// ```
    /// use canju_core::xiangqi::Position;
    ///
    /// assert_eq!(Position::clock_in("3k5/9/5N3/9/2b6/9/9/9/4K4/9 w - - 37 60"), 37);
    /// assert_eq!(Position::clock_in("3k5/9/5N3/9/2b6/9/9/9/4K4/9 w"), 0);
    /// ```
    pub fn clock_in(fen: &str) -> u32 {
        let mut fields = fen.split_ascii_whitespace().skip(2);
        let plies = match [fields.next(), fields.next(), fields.next()] {
            [Some("-"), Some("-"), plies] | [Some("-"), plies, _] | [plies, Some(_), _] => plies,
            // A lone number could as well count the moves.
            _ => None,
        };
        plies.map_or(0, |digits| digits.parse().unwrap_or(u32::MAX))
    }
}

impl fmt::Display for Position {
    /// Writes the board and the side to move.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for rank in (0..10).rev() {
            let mut empty = 0;
            for file in 0..9 {
                let piece = self.piece_at(Square(rank * 9 + file));
                empty += u8::from(piece.is_none());
                if empty > 0 && (piece.is_some() || file == 8) {
                    f.write_char(char::from(b'0' + core::mem::take(&mut empty)))?;
                }
                if let Some(piece) = piece {
                    f.write_char(piece.letter())?;
                }
            }
            f.write_char(if rank > 0 { '/' } else { ' ' })?;
        }
        f.write_char(if self.turn() == Color::Red { 'w' } else { 'b' })
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

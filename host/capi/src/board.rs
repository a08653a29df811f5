//! Positions as plain arrays.

use std::ffi::{c_char, c_int};

use canju::{Color, Kind, Piece, Position, Square};

use crate::{CANJU_OK, Failure, guarded, read_text};

/// A board is an array of this many `char`s. The square on file 0-8 (a-i, from Red's left) and
/// rank 0-9 (from Red's side) is at `rank * 9 + file`. It holds 0 or '.' if it is empty, and
/// otherwise the piece's FEN letter: "KABRNCP" for Red and "kabrncp" for Black.
pub const CANJU_SQUARES: usize = 90;

/// Red is to move.
pub const CANJU_RED: c_int = 0;
/// Black is to move.
pub const CANJU_BLACK: c_int = 1;

#[inline(always)]
pub(crate) fn color(turn: c_int) -> Option<Color> {
    match turn {
        CANJU_RED => Some(Color::Red),
        CANJU_BLACK => Some(Color::Black),
        _ => None,
    }
}

pub(crate) fn read_turn(turn: c_int) -> Result<Color, Failure> {
    color(turn).ok_or(Failure::Argument("the turn is neither CANJU_RED nor CANJU_BLACK"))
}

/// # Safety
/// `board` is null or has `CANJU_SQUARES` elements.
pub(crate) unsafe fn read_position(board: *const c_char, turn: c_int) -> Result<Position, Failure> {
    // SAFETY: the caller vouches for the length, and bytes need no alignment.
    let board = unsafe { board.cast::<[u8; CANJU_SQUARES]>().as_ref() }.ok_or(Failure::NULL)?;
    let turn = read_turn(turn)?;
    let occupied = board.iter().enumerate().filter(|&(_, &byte)| byte != 0 && byte != b'.');
    set_up(occupied.filter_map(|(index, &byte)| Some((Square::from_index(index)?, byte))), turn)
}

/// The position with these letters on these squares.
pub(crate) fn set_up(
    letters: impl Iterator<Item = (Square, u8)>,
    turn: Color,
) -> Result<Position, Failure> {
    let mut stranger = None;
    let pieces = letters.filter_map(|(square, byte)| {
        let color = if byte.is_ascii_uppercase() { Color::Red } else { Color::Black };
        let kind = Kind::from_letter(byte.into());
        if kind.is_none() {
            stranger.get_or_insert(Failure::NotAPiece(square, byte));
        }
        Some((square, Piece::new(color, kind?)))
    });
    let position = Position::new(pieces, turn);
    match stranger {
        Some(failure) => Err(failure),
        None => position.map_err(|error| Failure::Position(error.to_string())),
    }
}

/// Reads a FEN, in any spelling that the `canju` command takes, into `board` and `*turn`.
/// Returns `CANJU_OK`, or an error and writes nothing.
///
/// # Safety
/// `fen` ends in a NUL, `board` has room for `CANJU_SQUARES` elements, and `turn` can be written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn canju_parse_fen(
    fen: *const c_char,
    board: *mut c_char,
    turn: *mut c_int,
) -> c_int {
    guarded(|| {
        if board.is_null() || turn.is_null() {
            return Err(Failure::NULL);
        }
        // SAFETY: the caller vouches for it.
        let fen = unsafe { read_text(fen) }?.to_string_lossy();
        let position = canju::notation::parse_position(&fen)
            .map_err(|error| Failure::Position(error.to_string()))?;
        let mut letters = [0; CANJU_SQUARES];
        for (square, piece) in position.pieces() {
            letters[square.index()] = piece.letter() as u8;
        }
        // SAFETY: neither is null, and the caller vouches for the room.
        unsafe {
            board.cast::<[u8; CANJU_SQUARES]>().write(letters);
            turn.write(if position.turn() == Color::Red { CANJU_RED } else { CANJU_BLACK });
        }
        Ok(CANJU_OK)
    })
}

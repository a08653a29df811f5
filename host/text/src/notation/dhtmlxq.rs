//! DhtmlXQ, the format of Chinese forums and game collections.

use canju_core::xiangqi::{Color, Kind, Piece, Position, Square};

use super::ParseError;
use crate::language::{Translate, words};

/// What stands between `[DhtmlXQ_name]` and the next tag.
pub fn field<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let (_, rest) = text.split_once(&format!("[DhtmlXQ_{name}]"))?;
    rest.split('[').next().map(str::trim)
}

/// Whether a text has the shape of a `binit`: two digits for each of the 32 pieces.
pub fn is_binit(text: &str) -> bool {
    text.len() == 64 && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Two digits: the file, and the rank from the top.
pub fn square(digits: &[u8]) -> Option<Square> {
    let digit = |at: usize| char::from(*digits.get(at)?).to_digit(10).map(|digit| digit as u8);
    Square::new(digit(0)?, 9 - digit(1)?)
}

/// The position that a `binit` gives. The format has no side to move, so `turn` is what else is
/// known of that.
pub fn start(binit: &str, movelist: &str, turn: Option<Color>) -> Result<Position, ParseError> {
    let first = square(movelist.as_bytes());
    if binit.is_empty() {
        return set_up(&Vec::from_iter(Position::opening().pieces()), first, turn);
    }
    if !is_binit(binit) {
        return Err(ParseError::new(words!(
            "a DhtmlXQ binit is 64 digits, two for each piece",
            "DhtmlXQ 的 binit 应有 64 位数字，每个棋子两位"
        )));
    }
    let mut pieces = Vec::new();
    for (piece, digits) in both_armies().zip(binit.as_bytes().chunks(2)) {
        match square(digits) {
            Some(square) => pieces.push((square, piece)),
            None if digits == b"99" => {}
            None => {
                return Err(ParseError::new(words!(
                    "the binit puts a {} off the board",
                    "binit 把{:#}放到了棋盘之外",
                    piece.words()
                )));
            }
        }
    }
    if !movelist.is_empty() && pieces.iter().all(|&(square, _)| Some(square) != first) {
        return Err(ParseError::new(words!(
            "the DhtmlXQ movelist does not start on a piece's square",
            "DhtmlXQ 的 movelist 起点上没有棋子"
        )));
    }
    set_up(&pieces, first, turn)
}

/// The 32 pieces, in the order in which DhtmlXQ, XQF and old CCBridge files list them.
pub fn both_armies() -> impl Iterator<Item = Piece> {
    let kinds = || "RNBAKABNRCCPPPPP".chars().filter_map(Kind::from_letter);
    Color::ALL.into_iter().flat_map(move |color| kinds().map(move |kind| Piece::new(color, kind)))
}

/// A position from a format that has no side to move, or one that is often wrong. The side is that
/// of the piece which moves `first`. With no move it is `turn`, or else Red, unless the other side
/// is in check.
pub fn set_up(
    pieces: &[(Square, Piece)],
    first: Option<Square>,
    turn: Option<Color>,
) -> Result<Position, ParseError> {
    let position = |turn| Position::new(pieces.iter().copied(), turn);
    let likely = turn.unwrap_or(Color::Red);
    match pieces.iter().find(|&&(square, _)| Some(square) == first) {
        Some((_, mover)) => position(mover.color),
        None => position(likely).or_else(|error| position(!likely).map_err(|_| error)),
    }
    .map_err(ParseError::illegal)
}

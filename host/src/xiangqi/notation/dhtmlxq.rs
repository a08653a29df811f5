//! DhtmlXQ, the format of Chinese forums and game collections.

use super::ParseError;
use crate::{Color, Game, Kind, Piece, Position, Square};

/// What stands between `[DhtmlXQ_name]` and the next tag.
pub fn field<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let (_, rest) = text.split_once(&format!("[DhtmlXQ_{name}]"))?;
    rest.split('[').next().map(str::trim)
}

/// Whether a text has the shape of a `binit`: two digits for each of the 32 pieces.
pub fn is_binit(text: &str) -> bool {
    text.len() == 64 && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn square(digits: &[u8]) -> Option<Square> {
    let digit = |at: usize| char::from(*digits.get(at)?).to_digit(10).map(|digit| digit as u8);
    Square::new(digit(0)?, 9 - digit(1)?)
}

/// The starting position. The format has no side to move: it is the side of the first move, or
/// with no move Red, unless Black is in check.
pub fn start(binit: &str, movelist: &str) -> Result<Position, ParseError> {
    if binit.is_empty() {
        return Ok(Game::opening());
    }
    if !is_binit(binit) {
        return Err(ParseError::new("a DhtmlXQ binit is 64 digits, two for each piece"));
    }
    let kinds = "RNBAKABNRCCPPPPP".chars().filter_map(Kind::from_letter);
    let army = |color| kinds.clone().map(move |kind| Piece::new(color, kind));
    let mut pieces = Vec::new();
    for (piece, digits) in Color::ALL.into_iter().flat_map(army).zip(binit.as_bytes().chunks(2)) {
        match square(digits) {
            Some(square) => pieces.push((square, piece)),
            None if digits == b"99" => {}
            None => return Err(ParseError(format!("the binit puts a {piece} off the board"))),
        }
    }
    let position = |turn| Position::new(pieces.iter().copied(), turn);
    let first = square(movelist.as_bytes());
    match pieces.iter().find(|&&(square, _)| Some(square) == first) {
        Some((_, mover)) => position(mover.color),
        None if !movelist.is_empty() => {
            return Err(ParseError::new("the DhtmlXQ movelist does not start on a piece's square"));
        }
        None => position(Color::Red).or_else(|error| position(Color::Black).map_err(|_| error)),
    }
    .map_err(|error| ParseError(format!("illegal position: {error}")))
}

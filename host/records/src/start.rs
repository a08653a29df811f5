//! The start of a game, in formats whose FEN may have the wrong side to move.

use canju_core::xiangqi::{Move, Position};
use canju_text::Game;
use canju_text::notation::dhtmlxq::set_up;
use canju_text::notation::{ParseError, parse_game};
use canju_text::record::Record;

/// A record with no moves yet, and with the side of the first move to move. Without a FEN it starts
/// from the opening.
pub fn start(fen: &str, first: Option<Move>) -> Result<Record, ParseError> {
    let game =
        if fen.trim().is_empty() { Game::new(Position::opening()) } else { parse_game(fen)? };
    let pieces = Vec::from_iter(game.position().pieces());
    let start = set_up(&pieces, first.map(|mv| mv.from), Some(game.position().turn()))?;
    Ok(Record::new(start, game.clock()))
}

//! Moves and values, as the page gets them.

use canju_tables::{Color, Move, Position};
use canju_text::notation::Notation;
use serde_json::{Value, json};

pub fn side(color: Color) -> &'static str {
    if color == Color::Red { "red" } else { "black" }
}

/// A FEN, with its clock unless that is 0.
pub fn fen(position: &Position, clock: u32) -> String {
    if clock == 0 { position.to_string() } else { format!("{position} - - {clock} 1") }
}

/// A move in every notation.
pub fn named(position: &Position, mv: Move) -> Value {
    let name = |notation| position.write_move(mv, notation).to_string();
    json!({"iccs": mv.to_string(), "wxf": name(Notation::Wxf), "chinese": name(Notation::Chinese)})
}

pub fn named_line(mut position: Position, moves: impl IntoIterator<Item = Move>) -> Value {
    let play = |mv: Move| {
        let name = named(&position, mv);
        position = position.after(mv);
        name
    };
    moves.into_iter().map(play).collect()
}

pub fn set_outcome(object: &mut Value, outcome: canju_tables::Value) {
    object["result"] = outcome.wdl().to_string().into();
    object["plies"] = outcome.plies().into();
}

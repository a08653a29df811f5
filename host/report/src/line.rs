//! Lines of moves as text.

use canju_tables::{Move, Position};
use canju_text::notation::{MoveText, Notation};

/// A line's moves in a notation.
pub fn write_line(start: &Position, line: &[Move], notation: Notation) -> Vec<MoveText> {
    let mut position = *start;
    let write = |&mv: &Move| {
        let text = position.write_move(mv, notation);
        position = position.after(mv);
        text
    };
    line.iter().map(write).collect()
}

/// A line's moves in numbered pairs, with dots for Red's first if Black starts.
pub fn numbered(start: &Position, moves: impl Iterator<Item = String>) -> Vec<String> {
    let dots = (start.turn() == canju_tables::Color::Black).then(|| "...".to_owned());
    let plies: Vec<String> = dots.into_iter().chain(moves).collect();
    let pair = |(number, pair): (usize, &[String])| format!("{number}. {}", pair.join(" "));
    (1..).zip(plies.chunks(2)).map(pair).collect()
}

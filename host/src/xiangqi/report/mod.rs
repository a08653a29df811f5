//! Answers as the commands and the server give them.

mod board;
mod json;
mod pgn;
mod probe;
mod stats;
mod svg;
mod verdict;

pub(crate) use json::add_notation;
pub use json::probe_json;
pub(crate) use pgn::pgn;
pub(crate) use probe::{Probed, move_limit_warning};
pub(crate) use stats::{Figures, stats_json, stats_text};
pub(crate) use svg::svg;
pub(crate) use verdict::{verdict_json, verdict_reason};

use crate::xiangqi::notation::{MoveText, Notation};
use crate::{Move, Position};

/// A line's moves in a notation.
fn write_line(start: &Position, line: &[Move], notation: Notation) -> Vec<MoveText> {
    let mut position = *start;
    let write = |&mv: &Move| {
        let text = position.write_move(mv, notation);
        position = position.after(mv);
        text
    };
    line.iter().map(write).collect()
}

/// A line's moves in numbered pairs, with dots for Red's first if Black starts.
fn numbered(start: &Position, moves: impl Iterator<Item = String>) -> Vec<String> {
    let dots = (start.turn() == crate::Color::Black).then(|| "...".to_owned());
    let plies: Vec<String> = dots.into_iter().chain(moves).collect();
    let pair = |(number, pair): (usize, &[String])| format!("{number}. {}", pair.join(" "));
    (1..).zip(plies.chunks(2)).map(pair).collect()
}

fn plies(count: u32) -> String {
    if count == 1 { "1 ply".to_owned() } else { format!("{count} plies") }
}

//! Files of games.

use serde::Serialize;

use super::basic::{Move, Outcome, Text};
use super::problem::Problem;

/// What a file holds.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Games {
    /// Its games, with those that cannot be read.
    pub games: Vec<Game>,
    /// What else was passed over.
    pub remarks: Vec<Text>,
}

/// One game of a file.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Game {
    /// What it is called.
    pub title: Option<String>,
    /// All of it that could be read, which the page sends back with its later questions.
    pub pgn: Option<String>,
    /// All that could not.
    pub problems: Vec<Text>,
}

/// A game's tree of moves, with their marks.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Study {
    /// The FEN that it starts from.
    pub start: String,
    /// Its positions. The first is the start.
    pub nodes: Vec<Node>,
    /// Whether any of it is in the tables.
    pub is_checked: bool,
    /// Whether the result that it states is wrong.
    pub has_wrong_result: bool,
    /// The missing table that is most worth having.
    pub trouble: Option<Problem>,
}

/// A position of a game.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Node {
    /// The move that leads to it.
    #[serde(rename = "move")]
    pub mv: Option<Move>,
    /// The places of the nodes after it, its own line's first.
    pub children: Vec<usize>,
    /// The author's comments.
    pub comments: Vec<String>,
    /// The author's signs, as PGN numbers them.
    pub glyphs: Vec<u8>,
    /// What the tables say of the move.
    pub mark: Option<Box<Mark>>,
}

/// What is special about a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum MarkKind {
    /// It spoils the result.
    Blunder,
    /// It wins more slowly than another.
    Slow,
    /// No other keeps the result.
    Only,
    /// Another is as good.
    Dual,
}

/// The tables' mark on a move.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Mark {
    /// What is special about it.
    pub kind: MarkKind,
    /// The result that it leaves its player.
    pub after: Outcome,
    /// A few moves that are better, or as good.
    pub better: Vec<Move>,
}

/// Games with their marks, to be saved.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Pgn {
    /// The file's text.
    pub pgn: String,
}

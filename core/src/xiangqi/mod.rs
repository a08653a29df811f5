//! Xiangqi: positions, moves, the repetition rule and endgame tables.

pub mod advice;
mod board;
pub mod census;
pub mod codec;
pub mod follow;
pub mod index;
pub mod limit;
pub mod plain;
pub mod probe;
mod rules;
pub mod solve;
pub mod study;
pub mod table;
mod value;
pub mod verify;
pub mod work;

use board::geometry;
pub use board::{
    Color, FenError, Kind, Letters, Material, MaterialError, Move, MoveError, MoveText, Moves,
    Notation, Piece, Position, PositionError, Ranks, Square, Squares, WrittenMove,
};
pub use rules::{Foul, Repetition, Rulebook, Rules, Status};
pub use value::{Metric, Outcome, Value, Wdl};

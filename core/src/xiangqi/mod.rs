//! Xiangqi: positions, moves, the repetition rule and endgame tables.

mod chase;
#[doc(hidden)]
pub mod choice;
pub mod codec;
mod fen;
mod geometry;
#[doc(hidden)]
pub mod index;
mod judge;
mod material;
mod moves;
mod notation;
mod piece;
#[doc(hidden)]
pub mod plain;
mod position;
pub mod probe;
pub mod solve;
mod square;
pub mod table;
mod value;
pub mod verify;
pub mod work;

pub use fen::FenError;
pub use judge::{Foul, Repetition};
pub use material::{Material, MaterialError};
pub use moves::{Move, Moves};
pub use notation::{MoveError, MoveText, Notation, Ranks, WrittenMove};
pub use piece::{Color, Kind, Piece};
pub use position::{Position, PositionError};
pub use square::{Square, Squares};
pub use value::{Metric, Outcome, Wdl};

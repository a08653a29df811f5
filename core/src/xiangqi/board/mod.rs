//! The board: squares, pieces, positions and moves, and how they are written.

mod fen;
pub(crate) mod geometry;
mod material;
mod movegen;
mod moves;
mod notation;
mod piece;
mod position;
mod quoted;
mod square;

pub use fen::FenError;
pub use material::{Material, MaterialError};
pub use moves::{Move, Moves};
pub use notation::{Letters, MoveError, MoveText, Notation, Ranks, WrittenMove};
pub use piece::{Color, Kind, Piece};
pub use position::{Position, PositionError};
pub use square::{Square, Squares};

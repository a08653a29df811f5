//! Xiangqi: positions, moves, the repetition rule and endgame tables.

mod chase;
mod fen;
mod geometry;
#[doc(hidden)]
pub mod index;
mod material;
mod moves;
mod piece;
mod position;
pub mod probe;
mod square;
mod value;

pub use fen::FenError;
pub use material::{Material, MaterialError};
pub use moves::{Move, Moves};
pub use piece::{Color, Kind, Piece};
pub use position::{Position, PositionError};
pub use square::{Square, Squares};
pub use value::{Metric, Outcome, Wdl};

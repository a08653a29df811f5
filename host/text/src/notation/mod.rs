//! Positions, materials and moves as people and other programs write them.

pub mod dhtmlxq;
mod error;
mod glyphs;
pub(crate) mod limits;
mod lines;
mod material;
pub mod moves;
mod place;
pub mod position;
mod readings;
pub mod text;
pub mod tokens;
pub mod word;

pub use canju_core::xiangqi::{Letters, MoveText, Notation, Ranks};
pub use error::{LONGEST, ParseError};
pub use lines::{Lines, is_text};
pub use material::{parse_material, parse_materials};
pub use moves::{parse_move, parse_move_with};
pub use place::parse_place;
pub use position::{parse_game, parse_game_with, parse_position};

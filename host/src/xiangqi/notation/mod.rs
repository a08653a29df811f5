//! Positions, materials and moves as people and other programs write them.
//!
//! ```
//! use canju::notation::{parse_game, parse_material, parse_position};
//!
//! let position = parse_position("https://www.chessdb.cn/query/?3k5/9/5H3/9/2e6/9/9/9/4K4/9_r")?;
//! assert_eq!(position.to_string(), "3k5/9/5N3/9/2b6/9/9/9/4K4/9 w");
//! assert_eq!(parse_material("单马对单象")?, position.material());
//! assert_eq!(parse_game("startpos moves 炮二平五 H8+7")?.moves()[1].to_string(), "h9g7");
//! # Ok::<(), canju::notation::ParseError>(())
//! ```

mod batch;
mod dhtmlxq;
mod lines;
mod material;
mod moves;
mod position;
mod records;
mod text;

pub(crate) use batch::{At, Batch, Entry};
pub use canju_core::xiangqi::{MoveText, Notation, Ranks};

pub(crate) use lines::Lines;
pub use material::{parse_material, parse_materials};
pub use moves::parse_move;
pub(crate) use moves::parse_move_with;
pub use position::{parse_game, parse_game_with, parse_position};

/// The longest text that is read as one position, in bytes.
const LONGEST: usize = 64 << 10;

/// Why a text could not be read. It prints as a sentence for the user.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ParseError(String);

impl ParseError {
    fn new(reason: impl ToString) -> Self {
        Self(reason.to_string())
    }

    fn too_long() -> Self {
        Self::new("the line is too long, over 64 KiB: give one position a line")
    }
}

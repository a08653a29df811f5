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

pub(crate) mod dhtmlxq;
mod glyphs;
mod lines;
mod material;
pub(crate) mod moves;
mod place;
pub(crate) mod position;
pub(crate) mod text;
pub(crate) mod tokens;

pub use canju_core::xiangqi::{MoveText, Notation, Ranks};
pub(crate) use lines::{Lines, is_text};
pub use material::{parse_material, parse_materials};
pub use moves::parse_move;
pub(crate) use moves::parse_move_with;
pub use place::parse_place;
pub use position::{parse_game, parse_game_with, parse_position};

use crate::language::{Words, words};

/// The longest text that is read as one position, in bytes.
pub(crate) const LONGEST: usize = 64 << 10;

/// Why a text could not be read. It prints as a sentence for the user.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ParseError(Words);

impl ParseError {
    pub(crate) fn new(reason: Words) -> Self {
        Self(reason)
    }

    pub(crate) fn words(&self) -> Words {
        self.0.clone()
    }

    fn too_long(limit: usize) -> Self {
        let size = if limit < 1 << 20 {
            format!("{} KiB", limit >> 10)
        } else {
            format!("{} MiB", limit >> 20)
        };
        Self(words!(
            "the line is too long, over {size}: give one position a line",
            "这一行太长，超过 {size}：请每行写一个局面"
        ))
    }
}

//! The one model of a game, which every format is read into.

mod result;
mod tree;
mod write;

pub use crate::notation::limits::{MOST_MOVES, MOST_NESTING, too_many_moves};
pub use result::result_tag;
pub use tree::{Node, Problem, Record};
pub use write::{OWN_REMARK, format_tag, pgn_move};

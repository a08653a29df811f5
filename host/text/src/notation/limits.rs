//! How large one game may be. docs/records.md sets these beside the largest real ones.

use crate::language::words;
use crate::notation::ParseError;

/// The moves of one game, with all its variations.
pub const MOST_MOVES: usize = 500_000;
/// Variations within variations.
pub const MOST_NESTING: u16 = 1000;

/// The refusal of a game that has more than [`MOST_MOVES`].
pub fn too_many_moves() -> ParseError {
    ParseError::new(words!(
        "the game has over {MOST_MOVES} moves: split it up",
        "棋局超过 {MOST_MOVES} 着：请拆开"
    ))
}

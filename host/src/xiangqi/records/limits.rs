//! How large a file and its games may be. docs/records.md sets these beside the largest real ones.

use crate::language::{Words, words};
use crate::xiangqi::notation::ParseError;

/// The bytes of whatever is held at once: a line, one game's text, or a file that must be read whole.
pub const MOST_BYTES: usize = 64 << 20;
/// The same for a library of CCBridge, which pads each game to 4 KiB.
pub const MOST_BINARY_BYTES: usize = 512 << 20;
/// The moves of one game, with all its variations.
pub const MOST_MOVES: usize = 500_000;
/// The words, comments and brackets of one game's text.
pub const MOST_TOKENS: usize = 4 * MOST_MOVES;
/// Variations within variations.
pub const MOST_NESTING: u16 = 1000;

pub fn too_large(what: Words, limit: usize) -> ParseError {
    ParseError::new(words!(
        "{what} is over {} MiB: split it up",
        "{what:#}超过 {} MiB：请拆开",
        limit >> 20
    ))
}

pub fn too_many_moves() -> ParseError {
    ParseError::new(words!(
        "the game has over {MOST_MOVES} moves: split it up",
        "棋局超过 {MOST_MOVES} 着：请拆开"
    ))
}

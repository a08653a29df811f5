//! How large a file may be. docs/records.md sets these beside the largest real ones.

use canju_text::language::{Words, words};
use canju_text::notation::ParseError;
use canju_text::record::MOST_MOVES;

/// The bytes of whatever is held at once: a line, one game's text, or a file that must be read whole.
pub const MOST_BYTES: usize = 64 << 20;
/// The same for a library of CCBridge, which pads each game to 4 KiB.
pub const MOST_BINARY_BYTES: usize = 512 << 20;
/// The words, comments and brackets of one game's text.
pub const MOST_TOKENS: usize = 4 * MOST_MOVES;

pub fn too_large(what: Words, limit: usize) -> ParseError {
    ParseError::new(words!(
        "{what} is over {} MiB: split it up",
        "{what:#}超过 {} MiB：请拆开",
        limit >> 20
    ))
}

//! How large a file may be. docs/records.md sets these beside the largest real ones.

use canju_text::language::{Words, words};
use canju_text::notation::ParseError;

/// The bytes of whatever is held at once: a line, one game's text, or a file that must be read whole.
pub const MOST_BYTES: usize = 64 << 20;
/// The same for a zip file, and for a library of CCBridge, which pads each game to 4 KiB.
pub const MOST_BINARY_BYTES: usize = 512 << 20;
/// The columns of a table, the keys of an object or the tags of a game. A spreadsheet has no more.
pub const MOST_FIELDS: usize = 16_384;
/// The lines, rows or objects that are searched for the first position.
pub const MOST_FRUITLESS: usize = 100_000;

pub fn too_many_fields() -> ParseError {
    ParseError::new(words!(
        "one game has over {MOST_FIELDS} columns, keys or tags",
        "一局棋的列、键或标签超过 {MOST_FIELDS} 个"
    ))
}

pub fn too_large(what: Words, limit: usize) -> ParseError {
    ParseError::new(words!(
        "{what} is over {} MiB: split it up",
        "{what:#}超过 {} MiB：请拆开",
        limit >> 20
    ))
}

/// The games of one page, which are all held at once.
pub const MOST_PAGE_GAMES: usize = 10_000;

pub fn too_many_games() -> ParseError {
    ParseError::new(words!(
        "the page has over {MOST_PAGE_GAMES} games: split it up",
        "网页里的棋局超过 {MOST_PAGE_GAMES} 局：请拆开"
    ))
}

//! Why a text cannot be read.

use crate::language::{Words, words};

/// The longest text that is read as one position, in bytes.
pub const LONGEST: usize = 64 << 10;

/// Why a text could not be read. It prints as a sentence for the user.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ParseError(Words);

impl ParseError {
    /// An error that gives this reason.
    pub fn new(reason: Words) -> Self {
        Self(reason)
    }

    /// The reason in each language.
    pub fn words(&self) -> Words {
        self.0.clone()
    }

    pub(super) fn too_long(limit: usize) -> Self {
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

/// The words can be had again from the I/O error.
impl From<ParseError> for std::io::Error {
    fn from(error: ParseError) -> Self {
        Self::other(error.0)
    }
}

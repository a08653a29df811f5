//! Why a text cannot be read.

use canju_core::xiangqi::{FenError, PositionError};

use crate::language::{Translate, Words, words};

/// The longest text that is read as one position, in bytes.
pub const LONGEST: usize = 64 << 10;

/// Why a text could not be read. It prints as a sentence for the user.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{reason}")]
pub struct ParseError {
    reason: Words,
    illegality: Option<PositionError>,
}

impl ParseError {
    /// An error that gives this reason.
    pub fn new(reason: Words) -> Self {
        Self { reason, illegality: None }
    }

    /// The error of a text that describes an illegal position.
    pub fn illegal(error: PositionError) -> Self {
        let reason = words!("illegal position: {}", "局面不合法：{:#}", error.words());
        Self { reason, illegality: Some(error) }
    }

    /// What is wrong with the position, if the text describes an illegal one.
    pub fn illegality(&self) -> Option<PositionError> {
        self.illegality
    }

    /// The reason in each language.
    pub fn words(&self) -> Words {
        self.reason.clone()
    }

    pub(super) fn too_long(limit: usize) -> Self {
        let size = if limit < 1 << 20 {
            format!("{} KiB", limit >> 10)
        } else {
            format!("{} MiB", limit >> 20)
        };
        Self::new(words!(
            "the line is too long, over {size}: give one position a line",
            "这一行太长，超过 {size}：请每行写一个局面"
        ))
    }
}

impl From<FenError> for ParseError {
    fn from(error: FenError) -> Self {
        let illegality = if let FenError::Illegal(error) = error { Some(error) } else { None };
        Self { reason: error.words(), illegality }
    }
}

/// The words can be had again from the I/O error.
impl From<ParseError> for std::io::Error {
    fn from(error: ParseError) -> Self {
        Self::other(error.reason)
    }
}

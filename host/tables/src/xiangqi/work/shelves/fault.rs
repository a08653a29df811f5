//! What can go wrong on the shelves.

use std::io;

use crate::Error;

/// Why a workshop cannot go on.
pub enum Fault {
    NoMemory(io::Error),
    Other(Box<Error>),
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Other(Box::new(error))
    }
}

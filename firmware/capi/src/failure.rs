//! Error values, and their sentences.

use core::ffi::c_int;
use core::fmt;

use canju_core::bearoff::{PositionError, ProbeError};
use canju_core::pack::PackError;
use canju_core::xiangqi::{FenError, Move};

/// Success, from the functions that give no result.
pub const CANJU_OK: c_int = 0;
/// A table that the answer needs is not in the pack. This says nothing about the result.
pub const CANJU_ERROR_NO_TABLE: c_int = -1;
/// The text is not a legal position.
pub const CANJU_ERROR_POSITION: c_int = -2;
/// A pointer is null, a square is above 89, or there is too little memory.
pub const CANJU_ERROR_ARGUMENT: c_int = -3;
/// The pack is damaged, or of a format that this library does not know.
pub const CANJU_ERROR_DAMAGED: c_int = -4;
/// The function that reads a sector has failed.
pub const CANJU_ERROR_IO: c_int = -5;
/// The move is not legal, or there is none to take back.
pub const CANJU_ERROR_MOVE: c_int = -7;

/// The sector that the caller's function could not read.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Unread(pub u32);

impl fmt::Display for Unread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "sector {} of the pack cannot be read", self.0)
    }
}

pub(crate) enum Failure {
    Argument(&'static str),
    Fen(FenError),
    PositionId(PositionError),
    Pack(PackError<Unread>),
    Race(ProbeError<PackError<Unread>>),
    Illegal(Move),
    NothingToUndo,
}

impl Failure {
    pub const NULL: Self = Self::Argument("a pointer is null");

    pub fn code(&self) -> c_int {
        match self {
            Self::Argument(_) => CANJU_ERROR_ARGUMENT,
            Self::Fen(_) | Self::PositionId(_) => CANJU_ERROR_POSITION,
            Self::Pack(error) | Self::Race(ProbeError::Table(error)) => match error {
                PackError::Missing(_) => CANJU_ERROR_NO_TABLE,
                PackError::Storage(_) => CANJU_ERROR_IO,
                _ => CANJU_ERROR_DAMAGED,
            },
            Self::Race(_) => CANJU_ERROR_NO_TABLE,
            Self::Illegal(_) | Self::NothingToUndo => CANJU_ERROR_MOVE,
        }
    }
}

impl From<PackError<Unread>> for Failure {
    fn from(error: PackError<Unread>) -> Self {
        Self::Pack(error)
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Argument(rule) => f.write_str(rule),
            Self::Fen(error) => error.fmt(f),
            Self::PositionId(error) => error.fmt(f),
            Self::Pack(error) => error.fmt(f),
            Self::Race(error) => error.fmt(f),
            Self::Illegal(mv) => write!(f, "illegal move {mv}"),
            Self::NothingToUndo => f.write_str("no move to take back"),
        }
    }
}

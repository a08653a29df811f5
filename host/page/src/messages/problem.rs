//! Why there is no answer. The page has its own words for each code, in each language.

use canju_core::xiangqi::PositionError;
use canju_tables::{Color, Kind, Piece, Square};
use canju_text::notation::ParseError;
use serde::Serialize;

use super::basic::{Metric, Text};

/// Why there is no answer.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "code", rename_all = "camelCase")]
pub enum Problem {
    /// A table is not there.
    Missing(Missing),
    /// No table can hold so many pieces.
    NoTable,
    /// The bytes of a table are wrong.
    Damaged {
        /// Its file, for an asker who may know.
        file: Option<String>,
        /// What the owner of a folder can do.
        remedy: Option<Text>,
    },
    /// A table could not be read, which says nothing of its bytes.
    Unreadable {
        /// Its file, for an asker who may know.
        file: Option<String>,
        /// What the owner of a folder can do.
        remedy: Option<Text>,
    },
    /// No game can have this position.
    Illegal(Illegal),
    /// A text is not the position, or the material, that it should be.
    BadText {
        /// What is wrong with it.
        reason: Text,
    },
    /// A file has no game that can be read.
    NoGames {
        /// What is wrong with its first.
        reason: Option<Text>,
    },
    /// A file has more games or moves than the page takes.
    FileTooLarge,
    /// A table has no win.
    AllDrawn,
    /// An ending has no exercise with this task.
    NoExercise,
    /// It has none that the pupil has not had.
    NoMoreExercises,
    /// The server builds no table of this size.
    TooLarge,
    /// The server has other work to do first.
    Busy,
}

/// A table that is not there.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Missing {
    /// What was asked about. Its own table may be there, and lack a smaller one.
    pub material: String,
    /// The distances that are wanted.
    pub metric: Metric,
    /// The command that builds it.
    pub command: String,
    /// Whether the material has its results.
    pub has_results: bool,
    /// The tables to build, each after those that it needs.
    pub jobs: Vec<Job>,
}

/// A table to build.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Job {
    /// Its material.
    pub material: String,
    /// Its size.
    pub positions: u64,
    /// Roughly what its files take.
    pub bytes: u64,
}

/// A way in which a position is illegal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Fault {
    /// A piece is where it can never be.
    Unreachable,
    /// There is one too many of a piece.
    TooMany,
    /// A king is missing.
    NoKing,
    /// Two pawns share a file before the river.
    Doubled,
    /// The kings face each other.
    Facing,
    /// The side that has just moved is in check.
    Check,
}

/// Why a position is illegal, in parts that the page can name and point at.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Illegal {
    /// What is wrong.
    pub fault: Fault,
    /// The FEN letter of the piece at fault.
    pub piece: char,
    /// Its square, and any other that matters.
    pub squares: Vec<String>,
}

impl Illegal {
    fn new(error: PositionError) -> Option<Self> {
        let (fault, piece, squares) = match error {
            PositionError::Unreachable(piece, square) => (Fault::Unreachable, piece, vec![square]),
            PositionError::TooMany(piece, square) => (Fault::TooMany, piece, vec![square]),
            PositionError::NoKing(color) => (Fault::NoKing, Piece::new(color, Kind::King), vec![]),
            PositionError::DoubledPawns(color, one, other) => {
                (Fault::Doubled, Piece::new(color, Kind::Pawn), vec![one, other])
            }
            PositionError::FacingKings(one, other) => {
                (Fault::Facing, Piece::new(Color::Red, Kind::King), vec![one, other])
            }
            PositionError::WaitingSideInCheck(piece, from, king) => {
                (Fault::Check, piece, vec![from, king])
            }
            _ => return None,
        };
        let squares = squares.iter().map(Square::to_string).collect();
        Some(Self { fault, piece: piece.letter(), squares })
    }
}

impl From<&ParseError> for Problem {
    fn from(error: &ParseError) -> Self {
        let bad_text = || Self::BadText { reason: error.words().into() };
        error.illegality().and_then(Illegal::new).map_or_else(bad_text, Self::Illegal)
    }
}

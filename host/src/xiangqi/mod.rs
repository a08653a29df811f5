//! Xiangqi tablebases: generating, probing and proving them.
//!
//! Everything here is at the crate's root too.

pub(crate) mod advice;
mod analysis;
mod budget;
mod game;
#[doc(hidden)]
pub mod generate;
pub mod limit;
pub mod notation;
pub mod records;
#[doc(hidden)]
pub mod report;
pub mod study;
mod tablebase;
mod verify;
#[doc(hidden)]
pub mod work;

pub use analysis::{Census, Fingerprint, Stats, Wins};
pub use canju_core::xiangqi::plain::Counts;
pub use canju_core::xiangqi::probe::{Answer, RankedMove};
pub use canju_core::xiangqi::{
    Color, Foul, Kind, Material, Metric, Move, MoveError, Outcome, Piece, Position, Repetition,
    Rulebook, Rules, Square, Wdl,
};
pub use game::Game;
pub use generate::{Generator, Job, Progress};
pub use tablebase::Tablebase;
pub use verify::{Proof, Verified};

//! Exact endgame databases: [xiangqi] tablebases and backgammon [bearoff] databases.

pub mod bearoff;
#[doc(hidden)]
pub mod cli;
mod engine;
mod error;
mod machine;
mod pack;
mod serve;
#[doc(hidden)]
pub mod store;
pub mod xiangqi;

pub use error::Error;
pub use xiangqi::{
    Answer, Color, Counts, Fingerprint, Foul, Game, Generator, Job, Kind, Material, Metric, Move,
    MoveError, Outcome, Piece, Position, Progress, RankedMove, Repetition, Square, Stats,
    Tablebase, Verified, Wdl, Wins, notation,
};
#[doc(hidden)]
pub use xiangqi::{generate, report, work};

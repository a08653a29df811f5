//! Exact endgame databases: xiangqi tablebases and backgammon bearoff databases.

mod analysis;
pub mod bearoff;
#[doc(hidden)]
pub mod cli;
mod engine;
mod error;
mod game;
#[doc(hidden)]
pub mod generate;
mod machine;
pub mod notation;
mod pack;
#[doc(hidden)]
pub mod report;
mod serve;
#[doc(hidden)]
pub mod store;
mod tablebase;
mod verify;
#[doc(hidden)]
pub mod work;

pub use analysis::{Fingerprint, Stats, Wins};
pub use canju_core::xiangqi::plain::Counts;
pub use canju_core::xiangqi::probe::{Answer, RankedMove};
pub use canju_core::xiangqi::{
    Color, Kind, Material, Metric, Move, Outcome, Piece, Position, Square, Wdl,
};
pub use canju_core::xiangqi::{Foul, MoveError, Repetition};
pub use error::Error;
pub use game::Game;
pub use generate::{Generator, Job, Progress};
pub use tablebase::Tablebase;
pub use verify::Verified;

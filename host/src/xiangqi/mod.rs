//! Xiangqi tablebases: generating, probing and proving them.

mod advice;
mod analysis;
mod budget;
mod game;
pub mod generate;
pub mod limit;
mod line;
pub mod notation;
mod notebook;
mod query;
pub mod records;
pub mod report;
pub mod study;
mod tablebase;
mod verify;
pub mod work;

pub use advice::Advice;
pub use analysis::{Census, Fingerprint, Stats, Wins};
pub use canju_core::xiangqi::advice::{Choice, Ranking};
pub use canju_core::xiangqi::plain::Counts;
pub use canju_core::xiangqi::probe::{Answer, Ending, RankedMove, Step};
pub use canju_core::xiangqi::{
    Color, Foul, Kind, Material, Metric, Move, MoveError, Outcome, Piece, Position, Repetition,
    Rulebook, Rules, Square, Value, Wdl,
};
pub use game::Game;
pub use generate::{Generator, Job, Progress};
pub use line::Line;
pub(crate) use query::metric_name;
pub use query::{Detail, Query};
pub use tablebase::Tablebase;
pub use verify::{Proof, Verified};

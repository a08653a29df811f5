//! The library that engines and scripts link: it generates, proves and probes tables.
//!
//! Programs name its items through the crate `canju`. The modules that `canju` leaves out serve the
//! command, the page and the bindings, and may change in any version.

pub mod bearoff;
mod chinese;
mod error;
mod machine;
pub mod pack;
pub mod remedy;
mod shell;
pub mod store;
pub mod units;
mod xiangqi;

pub use canju_core::xiangqi::advice::{Choice, Ranking};
pub use canju_core::xiangqi::plain::Counts;
pub use canju_core::xiangqi::probe::{Answer, Ending, RankedMove, Step};
pub use canju_core::xiangqi::{
    Color, Foul, Kind, Material, Metric, Move, MoveError, Outcome, Piece, Position, Repetition,
    Rulebook, Rules, Square, Value, Wdl,
};
pub use error::{Error, qualifier};
pub use xiangqi::{
    Advice, Census, Detail, Fingerprint, Generator, Job, Line, Progress, Proof, Query, Stats,
    Tablebase, Verified, Wins, generate, limit, metric_name, study, work,
};

//! Exact endgame databases: xiangqi [tablebases](Tablebase) and backgammon [bearoff] databases.
//!
//! # Features
//!
//! Both are on by default, and a library needs neither: with `default-features = false` all that
//! these docs show is still there.
//!
//! - `cli`: the `canju` command.
//! - `serve`: its HTTP server.

// Some of the crate's inner items have no user but the command.
#![cfg_attr(not(feature = "serve"), allow(dead_code, unused_imports))]

pub mod bearoff;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "cli")]
mod engine;
mod error;
mod json;
mod language;
mod machine;
#[cfg(feature = "cli")]
mod pack;
#[doc(hidden)]
pub mod page;
mod remedy;
#[cfg(feature = "serve")]
mod serve;
mod shell;
#[doc(hidden)]
pub mod store;
mod units;
mod xiangqi;

pub use error::Error;
pub use xiangqi::{
    Advice, Answer, Census, Choice, Color, Counts, Detail, Ending, Fingerprint, Foul, Game,
    Generator, Job, Kind, Line, Material, Metric, Move, MoveError, Outcome, Piece, Position,
    Progress, Proof, Query, RankedMove, Ranking, Repetition, Rulebook, Rules, Square, Stats, Step,
    Tablebase, Value, Verified, Wdl, Wins, limit, notation, records, study,
};
#[doc(hidden)]
pub mod inner {
    //! What canju's own bindings and tests need beside the API. It may change at any time.

    pub use crate::xiangqi::report::{ProbeJson, bindings};
    pub use crate::xiangqi::work::{Budget, Workshop};
}

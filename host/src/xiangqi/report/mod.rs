//! Answers as the commands and the server give them.

mod board;
mod json;
mod line;
mod pgn;
mod probe;
mod stats;
mod svg;
mod verdict;

pub use json::ProbeJson;
pub(crate) use pgn::pgn;
pub(crate) use probe::{Probed, move_limit_warning};
pub(crate) use stats::{Figures, StatsJson, stats_text};
pub(crate) use svg::svg;
pub(crate) use verdict::{VerdictJson, verdict_reason};

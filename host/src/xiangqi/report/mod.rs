//! Answers as the commands and the server give them.

pub mod bindings;
mod board;
mod headline;
mod json;
mod line;
mod notes;
mod pgn;
mod probe;
mod probed;
mod sheet;
mod stats;
mod svg;
mod verdict;

pub(crate) use headline::{limit_clause, results_alone};
pub use json::ProbeJson;
pub(crate) use notes::Annotated;
pub(crate) use pgn::pgn;
pub(crate) use probed::{Depth, Probed};
pub(crate) use sheet::Sheet;
pub(crate) use stats::{Figures, StatsJson, stats_text};
pub(crate) use svg::svg;
pub(crate) use verdict::{VerdictJson, verdict_text};

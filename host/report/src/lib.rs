//! Answers as the command, the server, the page and Python give them: text, JSON, PGN and pictures.

pub mod bindings;
mod board;
mod headline;
mod json;
mod line;
mod notes;
mod pgn;
mod probe;
mod probed;
mod serial;
mod sheet;
mod stats;
mod svg;
mod verdict;

pub use headline::{limit_clause, results_alone};
pub use json::ProbeJson;
pub use notes::Annotated;
pub use pgn::pgn;
pub use probed::{Depth, Probed};
pub use serial::{strings, to_json};
pub use sheet::Sheet;
pub use stats::{Figures, StatsJson, stats_text};
pub use svg::svg;
pub use verdict::{VerdictJson, verdict_text};

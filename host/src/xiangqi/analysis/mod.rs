//! What a [`Tablebase`](crate::Tablebase) works out from its look-ups: lines and statistics.

mod census;
mod line;
mod plain;
pub(super) mod rows;
mod stats;

pub use census::Census;
pub use stats::{Fingerprint, Stats, Wins};

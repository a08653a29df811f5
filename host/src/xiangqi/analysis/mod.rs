//! What a [`Tablebase`](crate::Tablebase) works out from its look-ups: lines and statistics.

mod line;
mod plain;
pub(super) mod rows;
mod stats;

pub use stats::{Fingerprint, Stats, Wins};

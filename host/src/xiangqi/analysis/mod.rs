//! What a [`Tablebase`](crate::Tablebase) works out from its look-ups: lines and statistics.

mod line;
mod plain;
mod rows;
mod stats;

pub use stats::{Fingerprint, Stats, Wins};

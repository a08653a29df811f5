//! What a [`Tablebase`](crate::Tablebase) works out from its look-ups: counts and statistics.

mod census;
mod plain;
pub(super) mod rows;
mod stats;

pub use census::Census;
pub use stats::{Fingerprint, Stats, Wins};

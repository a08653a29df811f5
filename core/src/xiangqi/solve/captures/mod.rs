//! Captures, which lead into smaller tables.
//!
//! They are looked up once, before the first iteration. Each cell then waits for the iteration that
//! its best capture dictates, so no smaller table is needed while the run goes on.

mod best;
mod line;
mod load;
mod lookup;
mod smaller;

pub use best::Best;
pub use lookup::Lookup;
pub use smaller::{Captures, Worth};

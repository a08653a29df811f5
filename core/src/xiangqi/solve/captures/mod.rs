//! Captures, which lead into smaller tables.
//!
//! They are all looked up before a run starts, a [line](super::line) at a time, so no smaller table
//! is needed while it goes on. For results that gives their [`gains`], and for DTM their distances.

mod after;
mod best;
mod load;
mod lookup;
mod smaller;
mod source;
mod worths;

pub use best::Best;
pub use load::{Decided, load_distances, load_results, room_for_gains};
pub use lookup::Lookup;
pub use smaller::Captures;
pub use source::{FromGains, FromGrid};
pub use worths::Worths;

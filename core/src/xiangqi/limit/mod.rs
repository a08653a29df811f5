//! Whether a result holds under a move limit. docs/limit.md gives the method.
//!
//! The tables know no limit, but their distances bound the plies that a win needs. Where the bounds
//! leave the question open, a search of limited size tries to close it.

mod proof;
mod referee;
mod verdict;

#[doc(hidden)]
pub use proof::{Evidence, Facts, Known};
pub use referee::LimitedAnswer;
#[doc(hidden)]
pub use referee::Referee;
pub use verdict::{Limit, Reason, Verdict};

//! What teachers and composers ask of the tables: how good a move was, which positions make
//! exercises, and which set-ups cannot be broken.

#[doc(hidden)]
pub mod fortress;
#[doc(hidden)]
pub mod grade;
mod mark;
mod traits;

pub use mark::{Mark, Marked, mark_in};
pub use traits::{Place, has_unique_move, is_quiet, is_zugzwang};

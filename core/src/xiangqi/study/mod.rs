//! What teachers and composers ask of the tables: how good a move was, which positions make
//! exercises, and which set-ups cannot be broken.

pub mod fortress;
pub mod grade;
mod mark;
mod traits;

pub use mark::{Mark, Marked, mark_in};
pub use traits::{Place, has_unique_move, is_quiet, is_zugzwang};

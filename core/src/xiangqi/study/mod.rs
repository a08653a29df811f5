//! What teachers and composers ask of the tables: how good a move was, which positions make
//! exercises and how hard those are, and which set-ups cannot be broken.

mod difficulty;
pub mod fortress;
pub mod grade;
mod mark;
mod traits;

pub use difficulty::{Difficulty, HOLD_PLIES, holding_line};
pub use mark::{Mark, Marked, mark_in};
pub use traits::{Place, has_unique_move, is_quiet, is_zugzwang};

//! The repetition rule: what a chase is, the verdict on a cycle, and when a game is over.

mod book;
mod chase;
mod judge;
mod sets;
mod status;

pub use book::Rulebook;
pub use judge::{Foul, Repetition};
pub use sets::Rules;
pub(crate) use status::FINAL;
pub use status::Status;

//! The repetition rule: what a chase is, the verdict on a cycle, and playing with that in mind.

mod chase;
pub mod choice;
mod judge;
mod sets;
mod status;

pub use judge::{Foul, Repetition};
pub use sets::{Rulebook, Rules};
pub use status::Status;

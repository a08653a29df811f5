//! The passes that generate tables, over memory that the caller supplies.
//!
//! One-sided tables are solved in two stages: the home board, where chequers come off, and then
//! one [`Layer`] for each number of chequers, in which some are still outside. Both remember each
//! position's best [`Steps`], so that no roll is ever enumerated.

pub mod check;
mod home;
mod layer;
pub mod order;
mod steps;
pub mod two_sided;
mod value;

pub use home::home;
pub use layer::{Block, Layer, Wave};
pub use steps::Steps;
pub use value::{Exact, Moments, Value};

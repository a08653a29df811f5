//! The positions that lie ahead of one side in any race, as a [`Graph`] that the
//! [solver](super::solver) takes.
//!
//! A *whole* graph has every position and every play, so it gives exact values. A *thinned* one has
//! a thousand or two positions however long the race is. Its side makes the plays that a [`Guide`]
//! picks, and where many unlikely positions have the same pips, one stands for those that are most
//! like it.

mod build;
mod graph;
mod guide;
mod packed;
mod thin;
mod whole;

pub use build::{Limits, TooLarge};
pub use graph::Graph;
pub use guide::{Guide, Outlook};
pub use thin::{Aims, Thinning};
pub use whole::{Whole, most_rolls, positions_ahead};

//! The moves of a game's last position, best first.
//!
//! A [`Ranking`] starts from what the tables have, be that distances or results alone. The move
//! limit and the game's history then change the values that they bear on, and the order.

mod history;
mod ranking;

pub use ranking::{Choice, Ranking};

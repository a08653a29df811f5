//! The answer for a game as it stands. docs/limit.md gives the method.
//!
//! A [`Ranking`] starts from what the tables have, be that distances or results alone. They value a
//! position as if the game began there and had no limit. A [`Referee`] then weighs each move with
//! the game's [`History`] and its clock. Last, [`Ranking::press`] orders the moves that are still equal
//! by how hard they make it for the other side.
//!
//! One kind of game is under no limit: a study, which starts at clock 0 from a win that is itself
//! longer than the limit.

mod arbiter;
mod history;
mod judge;
mod pressure;
mod progress;
mod proof;
mod ranking;
mod referee;

pub use history::History;
pub(crate) use history::is_foul;
pub use judge::Judge;
pub(crate) use pressure::Pressure;
pub use progress::{can_delay, forcing_move};
pub use proof::{Evidence, Facts, Known};
pub use ranking::{Choice, Ranking};
pub use referee::{Referee, Terms};

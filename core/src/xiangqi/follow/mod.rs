//! Following a game on a real board, whose sensors know only which squares are occupied.
//!
//! ```
//! use canju_core::xiangqi::follow::{Game, Reading, Sensors};
//! use canju_core::xiangqi::{Move, Position};
//!
//! let mut game = Game::new(Position::opening());
//! let mut sensors = Sensors::new(&game);
//! let capture = Move::from_iccs("b2b9").unwrap();
//! sensors.lift(&mut game, capture.to);
//! sensors.lift(&mut game, capture.from);
//! assert_eq!(sensors.place(&mut game, capture.to), Reading::Moved(capture));
//! assert_eq!(game.last_move(), Some(capture));
//! ```

mod best;
mod game;
mod press;
mod sensors;

pub use best::{Best, Terms};
pub use game::Game;
pub use sensors::{Reading, Sensors};

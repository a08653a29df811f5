//! Backgammon races: positions, moves, and the databases that answer them.
//!
//! Every one-sided table is a [`Database`] of [`Distribution`]s over rolls, and [`finishes_first`]
//! turns two of those into a [`Chance`]. [`chances`] does both for a whole [`Board`].
//!
//! ```
//! use canju_core::bearoff::{Board, Stored, StoredTable, chances};
//! use canju_core::file::{Cache, Sector};
//!
//! /// `card` holds a bearoff file that starts in its first sector.
//! fn answer(card: &[u8]) -> Result<(), Box<dyn core::error::Error>> {
//!     let mut sectors = [Sector::EMPTY; 2];
//!     let mut cache = Cache::new(card, &mut sectors);
//!     let tables = [StoredTable::open(&mut cache, 0)?];
//!     let board = Board::from_position_id("CgAAEAEAAAAAAA")?;
//!     if let Some(win) = chances(&mut Stored::new(&mut cache, &tables), &board)?.win {
//!         println!("{win}");
//!     }
//!     Ok(())
//! }
//! # assert!(answer(&[]).is_err());
//! ```

mod advice;
mod board;
pub mod contact;
mod cube;
mod database;
mod distribution;
pub mod file;
pub mod game;
pub mod gnubg;
pub mod hyper;
pub mod met;
mod moves;
mod notation;
mod ogid;
pub mod pass;
mod paste;
pub mod race;
pub mod rank;
pub mod ranking;
pub mod record;
mod setup;
mod shape;
pub mod solver;
mod stored;

pub use advice::{CubeAdvice, Offer, Reply, Worth};
pub use board::{Board, PositionError, Side};
pub use cube::{CubeAction, CubeDecision, CubeOwner, Equities};
pub use database::{Chances, Database, ProbeError, chances};
pub use distribution::{Chance, Distribution, OnRoll, finishes_first};
pub use moves::{Play, Roll};
pub use setup::{Ban, MatchScore, Setup};
pub use shape::{Cube, Family, Goal, Holds, Shape, ShapeError};
pub use stored::{Stored, StoredTable};

/// The chequers that each side starts with.
const CHEQUERS: u8 = 15;

/// The points of a home board.
const HOME: usize = 6;

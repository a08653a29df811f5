//! Backgammon bearoff databases: generating them, in GNU Backgammon's formats or canju's own, and
//! probing them. A [`Solver`] needs no table, and gives the cube and the plays at any score.
//!
//! ```
//! use canju::bearoff::{Format, Generator, Holds, Setup, Shape, Tables};
//!
//! # let dir = tempfile::tempdir()?;
//! let path = dir.path().join("five.bd");
//! Generator::new(Shape::one_sided(5, Holds::Both)?).format(Format::Gnubg).write(&path)?;
//!
//! let tables = Tables::open([path])?;
//! let setup: Setup = "0,1,0,0,1/0,1,1".parse()?;
//! let answer = tables.probe(&setup.board)?;
//! assert_eq!(answer.chances.win.map(|win| win.millionths() / 10_000), Some(67));
//!
//! let ranking = tables.plays(&setup.board, "52".parse()?, None)?;
//! assert_eq!(ranking.plays[0].play.to_string(), "5/off 2/off");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod checked;
mod command;
mod estimator;
mod generate;
mod guesses;
mod hyper;
mod met;
mod needs;
mod one_sided;
mod plays;
mod positioned;
mod solution;
mod solver;
mod start;
mod table;
mod tables;
mod two_sided;
mod verify;
mod work;
mod write;

pub use canju_core::bearoff::{
    Ban, Board, Chance, Chances, Cube, CubeAction, CubeAdvice, CubeDecision, CubeOwner, Database,
    Distribution, Equities, Family, Goal, Holds, MatchScore, Offer, OnRoll, Play, PositionError,
    Reply, Roll, Setup, Shape, ShapeError, Side, Worth, finishes_first,
};
pub(crate) use command::{generate_command, shape_named};
pub use generate::{Format, Generator};
pub use guesses::Guesses;
pub use hyper::{Hypergammon, HypergammonGenerator, HypergammonPlay};
pub use met::MatchEquityTable;
pub use plays::{Criterion, RankedPlay, Ranking};
pub use solution::{Accuracy, Solution};
pub use solver::{Estimate, Solver};
pub use table::{Table, is_bearoff_file};
pub use tables::{Answer, Excerpt, Extras, Rolls, SideAnswer, Tables};

/// The extension of bearoff files in canju's format.
pub const EXTENSION: &str = "bearoff";

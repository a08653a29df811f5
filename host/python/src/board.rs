//! A game so far, which `canju.Board` is built on.

use canju::limit::Limit;
use canju_core::xiangqi::Status;
use canju_report::bindings::verdict_json;
use pyo3::prelude::*;

use crate::position::{Given, Move, Position, legal_move, moves};
use crate::words::{self, side_name};

#[pyclass(frozen)]
pub struct Game(pub canju::Game);

#[pymethods]
impl Game {
    #[new]
    fn new(start: Given) -> PyResult<Self> {
        start.game().map(Self)
    }

    fn start(&self) -> Position {
        Position(*self.0.start())
    }

    fn position(&self) -> Position {
        Position(*self.0.position())
    }

    fn moves(&self) -> Vec<Move> {
        moves(self.0.moves().iter().copied())
    }

    fn clock(&self) -> u32 {
        self.0.clock()
    }

    fn first_clock(&self) -> u32 {
        self.0.first_clock()
    }

    fn after(&self, r#move: &Bound<'_, PyAny>) -> PyResult<Self> {
        let mut game = self.0.clone();
        game.play(legal_move(self.0.position(), r#move)?).map_err(crate::errors::illegal_move)?;
        Ok(Self(game))
    }

    fn before(&self) -> Option<(Self, Move)> {
        self.0.before_last_move().map(|(game, mv)| (Self(game), Move(mv)))
    }

    /// Why the game has ended, and its winner.
    fn end(&self, limit: Option<u32>) -> Option<(&'static str, Option<&'static str>)> {
        let limit = limit.map(|plies| Limit { plies, clock: self.0.clock() });
        Some(match Status::of(self.0.start(), self.0.moves().iter().copied(), limit) {
            Status::Checkmate(winner) => ("checkmate", Some(side_name(winner))),
            Status::Stalemate(winner) => ("stalemate", Some(side_name(winner))),
            Status::Repetition(cycle) => ("repetition", cycle.winner().map(side_name)),
            Status::MoveLimit => ("move limit", None),
            Status::NoAttackers => ("no attackers", None),
            _ => return None,
        })
    }

    fn verdict_json(&self, rules: &str) -> PyResult<String> {
        Ok(verdict_json(&self.0, words::rulebook(rules)?))
    }
}

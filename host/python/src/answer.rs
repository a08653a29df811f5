//! What a probe gives.

use canju::Outcome;
use canju::limit::Reason;
use pyo3::prelude::*;

use crate::position::{Move, Position};

fn value(outcome: Outcome) -> String {
    outcome.plies().map_or("draw".to_owned(), |plies| format!("{} in {plies}", outcome.wdl()))
}

/// A legal move, and what it is worth to the side that plays it.
#[pyclass(module = "canju", frozen)]
pub struct RankedMove(canju::RankedMove);

#[pymethods]
impl RankedMove {
    #[getter]
    fn r#move(&self) -> Move {
        Move(self.0.mv)
    }

    #[getter]
    fn result(&self) -> String {
        self.0.outcome.wdl().to_string()
    }

    #[getter]
    fn plies(&self) -> Option<u32> {
        self.0.outcome.plies()
    }

    #[getter]
    fn repeats(&self) -> bool {
        self.0.repeats
    }

    fn __repr__(&self) -> String {
        format!("<RankedMove {}: {}>", self.0.mv, value(self.0.outcome))
    }
}

/// A position's value for the side to move, and its moves.
#[pyclass(module = "canju", frozen)]
pub struct Answer {
    position: canju::Position,
    outcome: Outcome,
    moves: Vec<canju::RankedMove>,
    limit: Option<Reason>,
}

impl Answer {
    pub fn new(position: canju::Position, answer: &canju::Answer, limit: Option<Reason>) -> Self {
        Self { position, outcome: answer.outcome(), moves: answer.moves().to_vec(), limit }
    }
}

#[pymethods]
impl Answer {
    #[getter]
    fn position(&self) -> Position {
        Position(self.position)
    }

    #[getter]
    fn result(&self) -> String {
        self.outcome.wdl().to_string()
    }

    #[getter]
    fn plies(&self) -> Option<u32> {
        self.outcome.plies()
    }

    #[getter]
    fn best(&self) -> Option<Move> {
        self.moves.first().map(|ranked| Move(ranked.mv))
    }

    #[getter]
    fn moves(&self) -> Vec<RankedMove> {
        self.moves.iter().copied().map(RankedMove).collect()
    }

    #[getter]
    fn limit(&self) -> Option<String> {
        self.limit.map(|reason| reason.verdict().to_string())
    }

    #[getter]
    fn limit_reason(&self) -> Option<String> {
        self.limit.map(|reason| reason.to_string())
    }

    fn _repr_svg_(&self) -> String {
        canju::report::bindings::diagram(
            &self.position,
            self.best().map(|mv| mv.0),
            canju::notation::Notation::Iccs,
        )
    }

    fn __repr__(&self) -> String {
        format!("<Answer {}: {}>", self.position, value(self.outcome))
    }
}

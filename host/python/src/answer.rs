//! What a probe gives.

use canju::limit::Reason;
use canju::{Choice, Metric, Ranking, Value};
use pyo3::prelude::*;

use crate::position::{Move, Position};

/// A legal move, and what it is worth to the side that plays it.
#[pyclass(module = "canju", frozen)]
pub struct RankedMove(Choice);

#[pymethods]
impl RankedMove {
    #[getter]
    fn r#move(&self) -> Move {
        Move(self.0.mv)
    }

    #[getter]
    fn result(&self) -> String {
        self.0.value.wdl().to_string()
    }

    #[getter]
    fn plies(&self) -> Option<u32> {
        self.0.value.plies()
    }

    #[getter]
    fn repeats(&self) -> bool {
        self.0.repeats
    }

    fn __repr__(&self) -> String {
        format!("<RankedMove {}: {}>", self.0.mv, self.0.value)
    }
}

/// A position's value for the side to move, and its moves.
#[pyclass(module = "canju", frozen)]
pub struct Answer {
    position: canju::Position,
    value: Value,
    table: Value,
    is_proved: bool,
    metric: Option<Metric>,
    moves: Vec<Choice>,
    limit: Option<Reason>,
}

impl Answer {
    pub fn new(position: canju::Position, ranking: &Ranking) -> Self {
        Self {
            position,
            value: ranking.value(),
            table: ranking.table(),
            is_proved: ranking.is_proved(),
            metric: ranking.metric(),
            moves: ranking.moves().to_vec(),
            limit: ranking.limit().map(|(_, reason)| reason),
        }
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
        self.value.wdl().to_string()
    }

    #[getter]
    fn plies(&self) -> Option<u32> {
        self.value.plies()
    }

    #[getter]
    fn table_result(&self) -> String {
        self.table.wdl().to_string()
    }

    #[getter]
    fn table_plies(&self) -> Option<u32> {
        self.table.plies()
    }

    #[getter]
    fn proved(&self) -> bool {
        self.is_proved
    }

    #[getter]
    fn metric(&self) -> String {
        self.metric.map_or("wdl".to_owned(), |metric| metric.to_string())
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
        canju_report::bindings::diagram(
            &self.position,
            self.best().map(|mv| mv.0),
            canju::notation::Notation::Iccs,
        )
    }

    fn __repr__(&self) -> String {
        format!("<Answer {}: {}>", self.position, self.value)
    }
}

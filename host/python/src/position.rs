//! Positions and moves.

use std::collections::BTreeMap;

use canju::notation::{parse_game, parse_move, parse_position};
use canju_report::bindings::{diagram, letters};
use pyo3::prelude::*;

use crate::errors::{illegal_move, invalid_position};
use crate::words;

/// A move from one square to another. It prints in ICCS, as `f7d6`.
#[pyclass(module = "canju", frozen, eq, hash)]
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move(pub canju::Move);

#[pymethods]
impl Move {
    #[new]
    fn new(iccs: &str) -> PyResult<Self> {
        canju::Move::from_iccs(iccs)
            .map(Self)
            .ok_or_else(|| illegal_move(format!("{iccs:?} is not a move such as f7d6")))
    }

    #[getter]
    #[allow(clippy::wrong_self_convention, reason = "python-chess has this name")]
    fn from_square(&self) -> String {
        self.0.from.to_string()
    }

    #[getter]
    #[allow(clippy::wrong_self_convention, reason = "python-chess has this name")]
    fn to_square(&self) -> String {
        self.0.to.to_string()
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("Move('{}')", self.0)
    }

    fn __getnewargs__(&self) -> (String,) {
        (self.__str__(),)
    }
}

pub fn moves(moves: impl IntoIterator<Item = canju::Move>) -> Vec<Move> {
    moves.into_iter().map(Move).collect()
}

/// The legal move that a `Move` or a text in any notation names.
pub fn legal_move(position: &canju::Position, given: &Bound<'_, PyAny>) -> PyResult<canju::Move> {
    let Ok(mv) = given.cast::<Move>() else {
        return parse_move(position, &given.extract::<String>()?).map_err(illegal_move);
    };
    let mv = mv.get().0;
    position
        .play(mv)
        .map(|_| mv)
        .ok_or_else(|| illegal_move(format!("{mv} is not legal in {position}")))
}

/// A `Position` or a text. A text is parsed later, with the GIL released.
pub enum Given {
    Position(canju::Position),
    Text(String),
}

impl FromPyObject<'_, '_> for Given {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        match object.cast::<Position>() {
            Ok(position) => Ok(Self::Position(position.get().0)),
            Err(_) => object.extract().map(Self::Text),
        }
    }
}

impl Given {
    pub fn position(&self) -> PyResult<canju::Position> {
        match self {
            Self::Position(position) => Ok(*position),
            Self::Text(text) => parse_position(text).map_err(invalid_position),
        }
    }

    /// With the moves and the clock that a text may have.
    pub fn game(&self) -> PyResult<canju::Game> {
        match self {
            Self::Position(position) => Ok(canju::Game::new(*position)),
            Self::Text(text) => parse_game(text).map_err(invalid_position),
        }
    }
}

/// A legal position: the pieces and the side to move. It never changes, and prints as FEN.
#[pyclass(module = "canju", frozen, eq, hash)]
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position(pub canju::Position);

#[pymethods]
impl Position {
    #[new]
    fn new(text: &str) -> PyResult<Self> {
        parse_position(text).map(Self).map_err(invalid_position)
    }

    #[getter]
    fn fen(&self) -> String {
        self.0.to_string()
    }

    #[getter]
    fn turn(&self) -> &'static str {
        words::side_name(self.0.turn())
    }

    #[getter]
    fn material(&self) -> String {
        self.0.material().to_string()
    }

    #[getter]
    fn pieces(&self) -> BTreeMap<String, char> {
        self.0.pieces().map(|(square, piece)| (square.to_string(), piece.letter())).collect()
    }

    #[getter]
    fn legal_moves(&self) -> Vec<Move> {
        moves(self.0.moves())
    }

    fn is_check(&self) -> bool {
        self.0.in_check()
    }

    fn parse_move(&self, text: &str) -> PyResult<Move> {
        parse_move(&self.0, text).map(Move).map_err(illegal_move)
    }

    #[pyo3(signature = (r#move, notation = "chinese"))]
    fn write_move(&self, r#move: &Bound<'_, PyAny>, notation: &str) -> PyResult<String> {
        Ok(self.0.write_move(legal_move(&self.0, r#move)?, words::notation(notation)?).to_string())
    }

    fn after(&self, r#move: &Bound<'_, PyAny>) -> PyResult<Self> {
        Ok(Self(self.0.after(legal_move(&self.0, r#move)?)))
    }

    fn mirrored(&self) -> Self {
        Self(self.0.mirrored())
    }

    fn swapped(&self) -> Self {
        Self(self.0.swapped())
    }

    fn diagram(&self) -> String {
        letters(&self.0)
    }

    #[pyo3(signature = (arrow = None, notation = "iccs"))]
    fn svg(&self, arrow: Option<PyRef<'_, Move>>, notation: &str) -> PyResult<String> {
        Ok(diagram(&self.0, arrow.map(|mv| mv.0), words::notation(notation)?))
    }

    fn _repr_svg_(&self) -> PyResult<String> {
        self.svg(None, "iccs")
    }

    fn __str__(&self) -> String {
        self.fen()
    }

    fn __repr__(&self) -> String {
        format!("Position('{}')", self.0)
    }

    fn __getnewargs__(&self) -> (String,) {
        (self.fen(),)
    }
}

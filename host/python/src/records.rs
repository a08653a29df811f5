//! Game records.

use std::sync::Arc;

use canju::records::{self, Content, Reader};
use pyo3::prelude::*;

use crate::board::Game;
use crate::position::{Move, Position};
use crate::words;

/// A game or a study: a start, a tree of moves with their comments, and tags.
#[pyclass(module = "canju", frozen)]
pub struct Record(pub Arc<records::Record>);

#[pymethods]
impl Record {
    #[staticmethod]
    fn _of(game: &Game) -> Self {
        Self(Arc::new((&game.0).into()))
    }

    fn _main_line(&self) -> Game {
        Game(self.0.main_line())
    }

    fn _cut(&self) -> Option<String> {
        self.0.cut().map(ToString::to_string)
    }

    #[getter]
    fn title(&self) -> Option<&str> {
        self.0.title()
    }

    #[getter]
    fn tags(&self) -> Vec<(String, String)> {
        self.0.tags().to_vec()
    }

    #[getter]
    fn problems(&self) -> Vec<String> {
        self.0.problems().iter().map(ToString::to_string).collect()
    }

    #[getter]
    fn root(&self) -> Node {
        Node { record: self.0.clone(), place: 0 }
    }

    #[pyo3(signature = (notation = "iccs"))]
    fn pgn(&self, notation: &str) -> PyResult<String> {
        Ok(self.0.to_pgn(words::notation(notation)?))
    }
}

/// A position of a record, with the move that leads to it.
#[pyclass(module = "canju", frozen)]
pub struct Node {
    record: Arc<records::Record>,
    place: usize,
}

impl Node {
    fn node(&self) -> &records::Node {
        &self.record.nodes()[self.place]
    }
}

#[pymethods]
impl Node {
    #[getter]
    fn position(&self) -> Position {
        Position(*self.node().position())
    }

    #[getter]
    fn r#move(&self) -> Option<Move> {
        self.node().arrival().map(|(_, mv)| Move(mv))
    }

    #[getter]
    fn comments(&self) -> Vec<String> {
        self.node().comments().to_vec()
    }

    #[getter]
    fn variations(&self) -> Vec<Self> {
        self.node()
            .children()
            .iter()
            .map(|&place| Self { record: self.record.clone(), place })
            .collect()
    }
}

/// Each entry of a file: a record, or else a sentence and whether that stands for a lost game.
#[pyfunction]
pub fn read(py: Python<'_>, contents: &[u8]) -> Vec<(Option<Record>, String, bool)> {
    let describe = |entry: records::Entry| {
        let place =
            entry.line.map_or(format!("game {}", entry.game), |line| format!("line {line}"));
        let place = entry.member.map_or(String::new(), |member| member + ", ") + &place;
        match entry.content {
            Content::Record(record) => (Some(Record(Arc::new(record))), place, false),
            Content::Unreadable(error) => (None, format!("{place}: {error}"), true),
            Content::Note(note) => (None, format!("{place}: {note}"), false),
        }
    };
    py.detach(|| Reader::new(contents, None).map(describe).collect())
}

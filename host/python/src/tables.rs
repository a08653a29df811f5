//! Open xiangqi tables, which `canju.Tablebase` is built on. All work is done with the GIL released.

use std::path::PathBuf;

use canju::limit::Limit;
use canju::notation::parse_place;
use canju::report::bindings::annotated;
use canju::study::Search;
use canju::{Metric, Tablebase};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use crate::answer::Answer;
use crate::board::Game;
use crate::errors::{Failure, Outcome, invalid_input, too_large};
use crate::position::{Given, Move, Position, moves};
use crate::records::Record;
use crate::words;

/// The positions that are answered between two looks for Ctrl-C.
const BATCH: usize = 4096;

fn heed_ctrl_c() -> Outcome<()> {
    Ok(Python::attach(|py| py.check_signals())?)
}

/// Answers the positions of any iterable, in batches that stay in the processor's cache.
fn for_each<T: Send>(
    positions: &Bound<'_, PyAny>,
    answer: impl Fn(&Given) -> Outcome<T> + Sync,
) -> Outcome<Vec<T>> {
    let (mut positions, mut batch, mut answers) = (positions.try_iter()?, Vec::new(), Vec::new());
    loop {
        batch.clear();
        for position in positions.by_ref().take(BATCH) {
            batch.push(position?.extract::<Given>()?);
        }
        if batch.is_empty() {
            return Ok(answers);
        }
        positions
            .py()
            .detach(|| batch.iter().try_for_each(|it| answer(it).map(|it| answers.push(it))))?;
        positions.py().check_signals()?;
    }
}

/// The keyword arguments of `Tablebase.find`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Conditions {
    metric: String,
    result: Option<String>,
    plies: Option<(u32, u32)>,
    turn: Option<String>,
    unique: bool,
    quiet: bool,
    zugzwang: bool,
    places: Vec<String>,
    count: Option<usize>,
    seed: u64,
}

#[pyclass(frozen)]
pub struct Tables(Tablebase);

impl Tables {
    fn answer(&self, game: &canju::Game, metric: Metric, limit: Option<u32>) -> Outcome<Answer> {
        let position = *game.position();
        let Some(plies) = limit else {
            return Ok(Answer::new(position, &self.0.probe(&position, metric)?, None));
        };
        let limited =
            self.0.probe_within(&position, metric, Limit { plies, clock: game.clock() })?;
        Ok(Answer::new(position, limited.answer(), Some(limited.reason())))
    }
}

#[pymethods]
impl Tables {
    #[new]
    fn new(paths: Vec<PathBuf>, rules: &str) -> Outcome<Self> {
        Ok(Self(Tablebase::open_all(paths, words::rules(rules)?)?))
    }

    fn materials(&self) -> Outcome<Vec<String>> {
        Ok(self.0.materials()?.iter().map(ToString::to_string).collect())
    }

    fn probe(
        &self,
        py: Python<'_>,
        game: &Game,
        metric: &str,
        limit: Option<u32>,
    ) -> Outcome<Answer> {
        let metric = words::metric(metric)?;
        py.detach(|| self.answer(&game.0, metric, limit))
    }

    fn probe_many(
        &self,
        positions: &Bound<'_, PyAny>,
        metric: &str,
        limit: Option<u32>,
    ) -> Outcome<Vec<Answer>> {
        let metric = words::metric(metric)?;
        for_each(positions, |given| self.answer(&given.game()?, metric, limit))
    }

    fn wdl(&self, position: Given) -> Outcome<String> {
        Ok(self.0.wdl(&position.position()?)?.to_string())
    }

    /// A signed byte for each: -1, 0 or 1.
    fn wdl_many<'py>(&self, positions: &Bound<'py, PyAny>) -> Outcome<Bound<'py, PyByteArray>> {
        let signs = for_each(positions, |given| {
            Ok(self.0.wdl(&given.position()?)?.cmp(&canju::Wdl::Draw) as u8)
        })?;
        Ok(PyByteArray::new(positions.py(), &signs))
    }

    fn line(&self, py: Python<'_>, position: Given, metric: &str) -> Outcome<Vec<Move>> {
        let metric = words::metric(metric)?;
        py.detach(|| Ok(moves(self.0.line(&position.position()?, metric)?)))
    }

    fn annotate(
        &self,
        py: Python<'_>,
        record: &Record,
        metric: &str,
        limit: Option<u32>,
        notation: &str,
    ) -> Outcome<(String, String)> {
        let (metric, notation) = (words::metric(metric)?, words::notation(notation)?);
        py.detach(|| {
            let annotation = match limit {
                Some(plies) => self.0.annotate_within(&record.0, metric, plies)?,
                None => self.0.annotate(&record.0, metric)?,
            };
            Ok(annotated(&record.0, &annotation, notation))
        })
    }

    fn find(
        &self,
        py: Python<'_>,
        material: &str,
        conditions: Conditions,
    ) -> Outcome<Vec<Position>> {
        let mut search = Search::new(words::material(material)?);
        search.metric = words::metric(&conditions.metric)?;
        search.result = conditions.result.as_deref().map(words::result).transpose()?;
        search.plies = conditions.plies.map(|(least, most)| least..=most);
        search.turn = conditions.turn.as_deref().map(words::side).transpose()?;
        for place in &conditions.places {
            search.places.push(parse_place(place).map_err(invalid_input)?);
        }
        Conditions {
            unique: search.unique,
            quiet: search.quiet,
            zugzwang: search.zugzwang,
            count: search.count,
            seed: search.seed,
            ..
        } = conditions;
        let mut found = Vec::new();
        py.detach(|| {
            self.0.find(&search, |positions| {
                found
                    .try_reserve(positions.len())
                    .map_err(|_| too_large("so many positions do not fit in memory"))?;
                found.extend(positions.iter().copied().map(Position));
                heed_ctrl_c()
            })
        })?;
        Ok(found)
    }

    /// Each piece's letter and squares, in the order of the plain form's axes.
    #[staticmethod]
    fn axes(material: &str) -> PyResult<Vec<(char, Vec<String>)>> {
        let squares =
            |piece: canju::Piece| piece.domain().map(|square| square.to_string()).collect();
        Ok(words::material(material)?
            .pieces()
            .map(|piece| (piece.letter(), squares(piece)))
            .collect())
    }

    /// Hands the plain form to `take`, piece by piece.
    fn export(&self, py: Python<'_>, material: &str, take: Py<PyAny>) -> Outcome<()> {
        let material = words::material(material)?;
        let pass_on =
            |bytes: &[u8]| Python::attach(|py| take.call1(py, (bytes,)).map(drop).map_err(Failure));
        py.detach(|| self.0.export(material, pass_on)).map(drop)
    }
}

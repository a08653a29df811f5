//! Open xiangqi tables, which `canju.Tablebase` is built on. All work is done with the GIL released.

use std::path::PathBuf;

use canju::notation::parse_place;
use canju::study::Search;
use canju::{Detail, Ending, Query, Tablebase};
use canju_report::bindings::annotated;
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

/// With no limit given, it is the usual one.
fn query<G>(subject: &G, detail: Detail, limit: Option<u32>) -> Query<'_, G> {
    limit.into_iter().fold(Query::new(subject).detail(detail), Query::limit)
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
    fn answer(&self, game: &canju::Game, detail: Detail, limit: Option<u32>) -> Outcome<Answer> {
        let advice = self.0.ask(&query(game, detail, limit))?;
        Ok(Answer::new(*game.position(), &advice))
    }
}

#[pymethods]
impl Tables {
    #[new]
    fn new(paths: Vec<PathBuf>, rules: &str) -> Outcome<Self> {
        let (first, others) =
            paths.split_first().ok_or_else(|| invalid_input("no path was given"))?;
        Ok(Self(Tablebase::open(first)?.and(others)?.under(words::rules(rules)?)))
    }

    fn materials(&self) -> Outcome<Vec<String>> {
        Ok(self.0.materials()?.iter().map(ToString::to_string).collect())
    }

    fn probe(
        &self,
        py: Python<'_>,
        game: &Game,
        metric: Option<&str>,
        limit: Option<u32>,
    ) -> Outcome<Answer> {
        let metric = words::detail(metric)?;
        py.detach(|| self.answer(&game.0, metric, limit))
    }

    fn probe_many(
        &self,
        positions: &Bound<'_, PyAny>,
        metric: Option<&str>,
        limit: Option<u32>,
    ) -> Outcome<Vec<Answer>> {
        let metric = words::detail(metric)?;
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

    fn line(
        &self,
        py: Python<'_>,
        game: &Game,
        metric: Option<&str>,
        limit: Option<u32>,
    ) -> Outcome<Vec<Move>> {
        let detail = words::detail(metric)?;
        py.detach(|| {
            let advice = self.0.ask(&query(&game.0, detail, limit))?;
            let line = advice.line()?;
            if line.ending == Some(Ending::NoDistances) {
                // A list that stopped short would pass for the whole line, so this names the lack.
                let metric = advice.metric().unwrap_or_default();
                return Ok(moves(self.0.line(game.0.position(), metric)?));
            }
            Ok(moves(line.moves()))
        })
    }

    fn annotate(
        &self,
        py: Python<'_>,
        record: &Record,
        metric: Option<&str>,
        limit: Option<u32>,
        notation: &str,
    ) -> Outcome<(String, String)> {
        let (metric, notation) = (words::detail(metric)?, words::notation(notation)?);
        py.detach(|| {
            let annotation = self.0.review(&query(&*record.0, metric, limit))?;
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
        match words::distances(&conditions.metric)? {
            Some(metric) => search.metric = metric,
            None if conditions.plies.is_none() => {}
            None => {
                return Err(
                    invalid_input("results alone have no distances: leave out plies").into()
                );
            }
        }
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

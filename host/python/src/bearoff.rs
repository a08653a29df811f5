//! Backgammon bearoff databases, which `canju.bearoff` is built on.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use canju::bearoff::{Cube, Format, Generator, Holds, MatchEquityTable, Shape, Solver, Tables};
use canju_cli::{BearoffQuestion, Solving, bearoff_json, bearoff_setup};
use pyo3::prelude::*;

use crate::errors::{Outcome, invalid_input, invalid_position};
use crate::words::choose;

#[pyclass(frozen)]
pub struct BearoffTables(Tables);

#[pymethods]
impl BearoffTables {
    #[staticmethod]
    fn of_files(files: Vec<PathBuf>) -> Outcome<Self> {
        Ok(Self(Tables::open(files)?))
    }

    #[staticmethod]
    fn of_folders(py: Python<'_>, folders: Vec<PathBuf>) -> Outcome<Self> {
        let (first, others) = folders.split_first().unzip();
        let (first, others) = (first.cloned().unwrap_or_default(), others.unwrap_or_default());
        Ok(Self(py.detach(|| Tables::open_dir(first)?.and(others))?))
    }

    fn probe_json(
        &self,
        py: Python<'_>,
        position: &str,
        roll: Option<&str>,
        exact: Option<bool>,
        met: Option<PathBuf>,
    ) -> Outcome<String> {
        let setup = bearoff_setup(position).map_err(invalid_position)?;
        let stop = Arc::new(AtomicBool::new(false));
        let mut solver = Solver::new().cancel_on(stop.clone());
        if let Some(path) = met {
            solver = solver.match_equities(MatchEquityTable::open(path)?);
        }
        let question = BearoffQuestion {
            roll: roll.map(str::parse).transpose().map_err(invalid_input)?,
            order: None,
            solving: match exact {
                Some(true) => Solving::Always,
                Some(false) => Solving::Never,
                None => Solving::IfSmall,
            },
            solver,
        };
        // Only a large position takes long enough for Ctrl-C to matter.
        let mut interruption = Ok(());
        let listen = |_, _| {
            if exact == Some(true) && interruption.is_ok() {
                interruption = Python::attach(|py| py.check_signals());
                stop.store(interruption.is_err(), Ordering::Relaxed);
            }
        };
        let answer = py.detach(|| bearoff_json(&self.0, setup, &question, listen));
        interruption?;
        Ok(answer?)
    }
}

/// A two-sided table if `chequers` is given, and otherwise a one-sided one.
#[pyfunction]
pub fn write_bearoff(
    py: Python<'_>,
    path: PathBuf,
    points: u8,
    chequers: Option<u8>,
    format: &str,
) -> Outcome<()> {
    let format = choose("format", format, &[("canju", Format::Canju), ("gnubg", Format::Gnubg)])?;
    let shape = match chequers {
        Some(chequers) => Shape::two_sided(points, chequers, Cube::Cubeful),
        None => Shape::one_sided(points, Holds::Both),
    };
    let generator = Generator::new(shape.map_err(invalid_input)?).format(format);
    Ok(py.detach(|| generator.write(path))?)
}

//! Backgammon bearoff databases, which `canju.bearoff` is built on.

use std::path::PathBuf;

use canju::bearoff::{Cube, Format, Generator, Holds, Shape, Tables};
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
    fn of_folder(py: Python<'_>, folder: PathBuf) -> Outcome<Self> {
        Ok(Self(py.detach(|| Tables::open_dir(folder))?))
    }

    fn probe_json(&self, py: Python<'_>, position: &str, roll: Option<&str>) -> Outcome<String> {
        let setup = position.parse().map_err(invalid_position)?;
        let roll = roll.map(str::parse).transpose().map_err(invalid_input)?;
        Ok(py.detach(|| canju::cli::bearoff_json(&self.0, setup, roll))?)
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

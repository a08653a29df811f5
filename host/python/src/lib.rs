//! `canju._native`, on which the package in `python/canju` is built. `_native.pyi` documents it.

mod answer;
mod bearoff;
mod board;
mod errors;
mod generate;
mod position;
mod records;
mod tables;
mod words;

#[pyo3::pymodule(name = "_native")]
mod native {
    use std::ffi::OsString;
    use std::io::Write;
    use std::path::PathBuf;
    use std::process::ExitCode;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::answer::{Answer, RankedMove};
    #[pymodule_export]
    use crate::bearoff::{BearoffTables, write_bearoff};
    #[pymodule_export]
    use crate::board::Game;
    #[pymodule_export]
    use crate::generate::build;
    #[pymodule_export]
    use crate::position::{Move, Position};
    #[pymodule_export]
    use crate::records::{Node, Record, read};
    #[pymodule_export]
    use crate::tables::Tables;

    #[pyfunction]
    fn version() -> &'static str {
        env!("CARGO_PKG_VERSION")
    }

    #[pyfunction]
    fn usual_dirs() -> Vec<PathBuf> {
        canju_cli::usual_dirs()
    }

    #[pyfunction]
    fn set_cache_limit(size: u64) {
        canju::Tablebase::set_cache_limit(size);
    }

    #[pyfunction]
    fn run_command(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        let status = py.detach(|| canju_cli::main_with(arguments));
        // Rust does this when its own `main` ends. A closed pipe is no failure of the command.
        let _ = std::io::stdout().flush();
        (0..=u8::MAX).find(|&number| ExitCode::from(number) == status).unwrap_or(1)
    }
}

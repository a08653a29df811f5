//! Building tables on other threads, while Python's own reports the progress and heeds Ctrl-C.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, mpsc};
use std::time::Duration;

use canju::notation::parse_materials;
use canju::{Generator, Progress};
use pyo3::prelude::*;

use crate::errors::{Outcome, invalid_input};
use crate::words;

const TICK: Duration = Duration::from_millis(100);

/// The keyword arguments of `canju.generate`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Options {
    metric: String,
    rules: String,
    threads: usize,
    memory: Option<u64>,
    needed_only: bool,
}

/// `report` is called with the table in hand and the share of the job that is done.
#[pyfunction]
pub fn build(
    py: Python<'_>,
    names: Vec<String>,
    folder: PathBuf,
    options: Options,
    report: Py<PyAny>,
) -> Outcome<()> {
    let materials: Result<Vec<_>, _> = names.iter().map(|name| parse_materials(name)).collect();
    let materials = materials.map_err(invalid_input)?.concat();
    let (metric, rules) = (words::distances(&options.metric)?, words::rules(&options.rules)?);
    let (stop, latest) = (AtomicBool::new(false), Mutex::new(None));
    let lock = || latest.lock().unwrap_or_else(std::sync::PoisonError::into_inner);

    let work = || {
        let generator = Generator::new(folder).rules(rules).threads(options.threads);
        let generator = match metric {
            Some(metric) => generator.metric(metric),
            None => generator.results_only(),
        };
        let generator = options.memory.into_iter().fold(generator, Generator::memory);
        let generator = generator.needed_only(options.needed_only).cancel_on(&stop);
        let note = |news| {
            if let Progress::Working { material, job, .. } = news {
                *lock() = Some((material.to_string(), job));
            }
        };
        generator.on_progress(note).run(&materials)
    };
    let tell_python = |py: Python<'_>| {
        py.check_signals()?;
        let news = lock().take();
        news.map_or(Ok(()), |news| report.call1(py, news).map(drop))
    };
    py.detach(|| {
        std::thread::scope(|scope| {
            let (finish, finished) = mpsc::channel();
            scope.spawn(move || finish.send(work()).is_ok());
            loop {
                let outcome = finished.recv_timeout(TICK);
                Python::attach(tell_python).inspect_err(|_| stop.store(true, Ordering::Relaxed))?;
                if !matches!(outcome, Err(mpsc::RecvTimeoutError::Timeout)) {
                    // If the work has panicked, so will the scope.
                    return Ok(outcome.unwrap_or(Ok(()))?);
                }
            }
        })
    })
}

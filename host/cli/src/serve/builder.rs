//! Building the tables that the page asks for, one job at a time.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use canju_page::messages::{Building, Problem, Stage};
use canju_tables::generate::{Cost, Scope, Under};
use canju_tables::work::Budget;
use canju_tables::{Error, Generator, Material, Metric, Progress, Tablebase};

use super::trouble::log;

pub(crate) struct Builder {
    pub max_positions: u64,
    budget: Budget,
    job: Mutex<Option<Building>>,
    is_cancelled: AtomicBool,
}

impl Builder {
    /// A builder of tables of up to so many positions.
    pub fn new(max_positions: u64, budget: Budget) -> Self {
        Self { max_positions, budget, job: Mutex::default(), is_cancelled: AtomicBool::new(false) }
    }

    fn lock(&self) -> MutexGuard<'_, Option<Building>> {
        self.job.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The latest job.
    pub(super) fn job(&self) -> Option<Building> {
        self.lock().clone()
    }

    pub(super) fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }

    /// Starts a job.
    pub(super) fn start(
        self: &Arc<Self>,
        tables: &Tablebase,
        material: Material,
        metric: Metric,
    ) -> Result<(), Problem> {
        let scope = Scope { under: Under::Needed, max_positions: Some(self.max_positions) };
        if Cost::positions_of(material).is_none() || scope.keep(&[material]).is_empty() {
            return Err(Problem::TooLarge);
        }
        let mut job = self.lock();
        if job.as_ref().is_some_and(|job| job.stage == Stage::Working) {
            return Err(Problem::Busy);
        }
        *job = Some(Building { material: material.to_string(), stage: Stage::Working, done: 0.0 });
        self.is_cancelled.store(false, Ordering::Relaxed);
        let (builder, dir, rules) = (self.clone(), tables.path().to_owned(), tables.rules());
        let others: Vec<_> = tables.other_paths().map(ToOwned::to_owned).collect();
        std::thread::spawn(move || {
            let generator =
                Generator::new(dir).and(others).rules(rules).metric(metric).needed_only(true);
            builder.run(generator, material);
        });
        Ok(())
    }

    fn run<'a>(&'a self, generator: Generator<'a>, material: Material) {
        let generator = generator.budget(self.budget.clone()).cancel_on(&self.is_cancelled);
        let generator = generator.on_progress(|news| {
            if let Progress::Working { job: done, .. } = news {
                self.lock().iter_mut().for_each(|job| job.done = done);
            }
        });
        let stage = match generator.run(&[material]) {
            Ok(()) => Stage::Done,
            Err(Error::Cancelled) => Stage::Cancelled,
            Err(error) => {
                log(&error);
                Stage::Failed
            }
        };
        self.lock().iter_mut().for_each(|job| job.stage = stage);
    }
}

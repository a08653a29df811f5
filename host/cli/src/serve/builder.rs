//! Building the tables that the page asks for, one job at a time.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use canju_tables::generate::{Cost, Scope, Under};
use canju_tables::work::Budget;
use canju_tables::{Error, Generator, Material, Metric, Progress, Tablebase};
use serde::Serialize;

use super::trouble::log;

/// How the latest job stands.
#[derive(Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Stage {
    #[default]
    Done,
    Working,
    Cancelled,
    Failed,
}

#[derive(Clone, Copy, Default, Serialize)]
pub(super) struct State {
    stage: Stage,
    /// From 0 to 1.
    done: f64,
}

pub(crate) struct Builder {
    pub max_positions: u64,
    budget: Budget,
    state: Mutex<State>,
    is_cancelled: AtomicBool,
}

impl Builder {
    /// A builder of tables of up to so many positions.
    pub fn new(max_positions: u64, budget: Budget) -> Self {
        Self {
            max_positions,
            budget,
            state: Mutex::default(),
            is_cancelled: AtomicBool::new(false),
        }
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn state(&self) -> State {
        *self.lock()
    }

    pub(super) fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }

    /// Starts a job. The error is the page's phrase for why it has not.
    pub(super) fn start(
        self: &Arc<Self>,
        tables: &Tablebase,
        material: Material,
        metric: Metric,
    ) -> Result<(), &'static str> {
        let scope = Scope { under: Under::Needed, max_positions: Some(self.max_positions) };
        if Cost::positions_of(material).is_none() || scope.keep(&[material]).is_empty() {
            return Err("tooLarge");
        }
        let mut state = self.lock();
        if state.stage == Stage::Working {
            return Err("busy");
        }
        *state = State { stage: Stage::Working, done: 0.0 };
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
            if let Progress::Working { job, .. } = news {
                self.lock().done = job;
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
        self.lock().stage = stage;
    }
}

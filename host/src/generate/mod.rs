//! Building xiangqi tables: the files, memory and threads around the solver of `canju-core`.

mod checkpoint;
mod choice;
mod memory;
mod plan;
mod progress;
mod run;
mod schedule;
mod smaller;
mod spool;
mod table;

use std::fmt;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub(crate) use choice::{Choice, Under};
pub use plan::Job;
pub use progress::Progress;
pub use run::Run;
pub use smaller::unpack_wins;

use crate::{Error, Material, Metric, Tablebase};

type Observer<'a> = dyn Fn(Progress) + Sync + 'a;

/// Builds tables into a folder.
///
/// Files appear whole or not at all, and their bytes depend on nothing but the material and the
/// metric. An interrupted run carries on where it was, and processes may share a folder.
///
/// ```
/// # let dir = tempfile::tempdir()?;
/// canju::Generator::new(&dir).threads(2).run(&["KNKA".parse()?])?;
///
/// let position = "3ak4/9/9/9/9/4N4/9/9/9/4K4 w".parse()?;
/// let outcome = canju::Tablebase::open(&dir)?.outcome(&position, canju::Metric::Dtm)?;
/// assert_eq!(outcome, canju::Outcome::Win(33));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub struct Generator<'a> {
    dir: PathBuf,
    metric: Metric,
    choice: Choice,
    threads: usize,
    memory: Option<u64>,
    checkpoint_every: Duration,
    observer: Box<Observer<'a>>,
}

impl<'a> Generator<'a> {
    /// A generator of DTM tables that uses all cores and the memory that is free.
    pub fn new(dir: impl AsRef<Path>) -> Self {
        Self {
            dir: dir.as_ref().to_owned(),
            metric: Metric::Dtm,
            choice: Choice::EVERYTHING,
            threads: 0,
            memory: None,
            checkpoint_every: Duration::from_secs(300),
            observer: Box::new(|_| {}),
        }
    }

    /// Sets what the distances count.
    pub fn metric(self, metric: Metric) -> Self {
        Self { metric, ..self }
    }

    /// Sets whether to leave out the smaller tables that no game from the materials can reach: a
    /// side without an attacker takes no advisor or elephant. Probing never misses them.
    pub fn needed_only(self, needed_only: bool) -> Self {
        let under = if needed_only { Under::Needed } else { Under::All };
        Self { choice: Choice { under, ..self.choice }, ..self }
    }

    /// Passes over each material that needs a table of more [positions](Job::positions) than this.
    pub fn max_positions(self, positions: u64) -> Self {
        Self { choice: Choice { max_positions: Some(positions), ..self.choice }, ..self }
    }

    /// The materials of the named endings in two classic manuals, smallest first: Tu Jingming's
    /// 象棋实用残局 and Liu Dianzhong's 象棋残局基础. The largest are beyond any machine.
    ///
    /// ```
    /// # let dir = tempfile::tempdir()?;
    /// use canju::Generator;
    ///
    /// let generator = Generator::new(&dir).needed_only(true).max_positions(100_000);
    /// let plan = generator.plan(&Generator::textbook())?;
    /// assert!(plan.iter().any(|job| job.material().to_string() == "KNKA"));
    /// assert!(plan.iter().all(|job| job.positions() <= 100_000));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn textbook() -> Vec<Material> {
        choice::textbook()
    }

    /// Sets the number of threads; 0 is one for each core.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Sets the most memory to use, in bytes. A job that needs more is refused before it starts.
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Sets how often an unfinished table is saved. The default is five minutes.
    pub fn checkpoint_every(self, interval: Duration) -> Self {
        Self { checkpoint_every: interval, ..self }
    }

    /// Has `observer` told how the work is going, from any of the threads.
    pub fn on_progress(self, observer: impl Fn(Progress) + Sync + 'a) -> Self {
        Self { observer: Box::new(observer), ..self }
    }

    /// The tables of these materials and of all that they can become, each after those it needs.
    pub fn plan(&self, materials: &[Material]) -> Result<Vec<Job>, Error> {
        let materials = &self.choice.keep(materials);
        plan::jobs(&Tablebase::open(&self.dir)?, materials, self.metric, self.choice.under)
    }

    /// Builds the tables of the [`plan`](Self::plan) that the folder does not have.
    pub fn run(&self, materials: &[Material]) -> Result<(), Error> {
        if self.dir.is_file() {
            let source = std::io::ErrorKind::NotADirectory.into();
            return Err(Error::io("build tables in", &self.dir)(source));
        }
        let tables = Tablebase::open(&self.dir)?;
        let materials = &self.choice.keep(materials);
        let limit = memory::Limit::new(self.memory);
        // The largest are looked at first: a hopeless material can have a million smaller ones.
        for &material in materials.iter().filter(|material| !material.is_dead_draw()) {
            limit.admit(&Job::new(&tables, material.canonical(), self.metric)?)?;
        }
        let mut jobs = plan::jobs(&tables, materials, self.metric, self.choice.under)?;
        jobs.retain(|job| !job.is_built());
        jobs.iter().try_for_each(|job| limit.admit(job))?;
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        let threads = if self.threads == 0 { cores } else { self.threads };
        let meter = progress::Meter::new(&jobs, &*self.observer);
        schedule::run(&jobs, threads, limit.bytes(), |job| table::build(self, &tables, job, &meter))
    }
}

impl fmt::Debug for Generator<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Generator")
            .field("dir", &self.dir)
            .field("metric", &self.metric)
            .finish_non_exhaustive()
    }
}

//! Building xiangqi tables: the files, memory and threads around the solver of `canju-core`.

mod checkpoint;
mod cost;
mod folder;
mod in_memory;
mod plan;
pub mod product;
mod progress;
mod schedule;
mod scope;
mod settings;
mod table;

use std::num::NonZero;
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::time::Duration;
use std::{fmt, io};

pub use cost::{Cost, disk};
pub use in_memory::solve_in_memory;
pub use plan::{Job, PlanCost};
use progress::Observer;
pub use progress::Progress;
pub use scope::{Scope, Under};
use settings::Settings;

use crate::xiangqi::work::{Budget, Limits};
use crate::{Error, Material, Metric, Rules, store};

/// Builds tables into a folder.
///
/// Files appear whole or not at all, and their bytes depend on nothing but the material, the
/// metric and the rules. An interrupted run carries on where it was, and processes may share a folder.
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
    settings: Settings<'a>,
    observer: Box<Observer<'a>>,
}

impl<'a> Generator<'a> {
    /// A generator of DTM tables that uses all cores, and memory that fits the machine.
    pub fn new(dir: impl AsRef<Path>) -> Self {
        let settings = Settings {
            dir: dir.as_ref().to_owned(),
            others: Vec::new(),
            metric: Some(Metric::Dtm),
            only: false,
            rules: Rules::Axf1,
            scope: Scope::EVERYTHING,
            rebuild: false,
            threads: 0,
            budget: Budget::default(),
            checkpoint_every: Duration::from_secs(300),
            cancelled: None,
        };
        Self { settings, observer: Box::new(|_| {}) }
    }

    /// Adds folders or packs to look in. A table that one of them has is not built again, and nothing
    /// is written there.
    pub fn and(mut self, paths: impl IntoIterator<Item: AsRef<Path>>) -> Self {
        self.settings.others.extend(paths.into_iter().map(|path| path.as_ref().to_owned()));
        self
    }

    /// Sets what the distances count.
    pub fn metric(self, metric: Metric) -> Self {
        self.distances(Some(metric))
    }

    /// Builds results with no distances, in place of a [`metric`](Self::metric). That is several
    /// times as quick, and needs only the results of the smaller tables.
    ///
    /// ```
    /// # let dir = tempfile::tempdir()?;
    /// canju::Generator::new(&dir).results_only().run(&["KNKB".parse()?])?;
    ///
    /// let position = "3k5/9/5N3/9/2b6/9/9/9/4K4/9 w".parse()?;
    /// assert_eq!(canju::Tablebase::open(&dir)?.wdl(&position)?, canju::Wdl::Win);
    /// assert!(!dir.path().join("KNKB.dtm").exists());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn results_only(self) -> Self {
        self.distances(None)
    }

    /// Sets the metric, or with none asks for results alone.
    pub fn distances(mut self, metric: Option<Metric>) -> Self {
        self.settings.metric = metric;
        self
    }

    /// Sets whether the tables under the materials get only what these are built from. For DTC that
    /// is their results. DTM is built from their distances, so there it changes nothing.
    pub fn only(mut self, only: bool) -> Self {
        self.settings.only = only;
        self
    }

    /// Sets the rules that the tables are solved by. The default is `axf-1`.
    pub fn rules(mut self, rules: Rules) -> Self {
        self.settings.rules = rules;
        self
    }

    /// Sets whether to leave out the smaller tables that no game from the materials can reach: a
    /// side without an attacker takes no advisor or elephant. Probing never misses them.
    pub fn needed_only(mut self, needed_only: bool) -> Self {
        let under = if needed_only { Under::Needed } else { Under::All };
        self.settings.scope.under = under;
        self
    }

    /// Sets whether the tables of the materials themselves are built anew, whatever their files
    /// hold. The old files stay until the new ones are whole.
    pub fn rebuild(mut self, rebuild: bool) -> Self {
        self.settings.rebuild = rebuild;
        self
    }

    /// Passes over each material that needs a table of more [positions](Job::positions) than this.
    pub fn max_positions(mut self, positions: u64) -> Self {
        self.settings.scope.max_positions = Some(positions);
        self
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
        scope::textbook()
    }

    /// Sets the number of threads; 0 is one for each core. Fewer work if the memory is too small for
    /// all of them.
    pub fn threads(mut self, threads: usize) -> Self {
        self.settings.threads = threads;
        self
    }

    /// Sets the most memory that the process takes, in bytes. What does not fit goes to
    /// [`scratch`](Self::scratch). A job whose [least memory](Job::least_memory) is more is refused
    /// before it starts. A few MiB are allowed for the program, but nothing for the caller's data.
    pub fn memory(mut self, bytes: u64) -> Self {
        self.settings.budget.memory = Some(bytes);
        self
    }

    /// Sets the folder for what does not fit in memory. The default is the tables' own.
    pub fn scratch(mut self, dir: impl AsRef<Path>) -> Self {
        self.settings.budget.scratch = Some(dir.as_ref().to_owned());
        self
    }

    /// Sets the [`memory`](Self::memory) and the [`scratch`](Self::scratch) folder at once.
    pub fn budget(mut self, budget: Budget) -> Self {
        self.settings.budget = budget;
        self
    }

    /// Has [`run`](Self::run) end with [`Error::Cancelled`] soon after any thread sets the flag.
    /// The finished tables and the last checkpoints stay, and a later run goes on from them.
    ///
    /// ```
    /// # let dir = tempfile::tempdir()?;
    /// use std::sync::atomic::{AtomicBool, Ordering};
    ///
    /// let stop = AtomicBool::new(false);
    /// let generator = canju::Generator::new(&dir).cancel_on(&stop);
    /// let generator = generator.on_progress(|_| stop.store(true, Ordering::Relaxed));
    /// assert!(matches!(generator.run(&["KNKA".parse()?]), Err(canju::Error::Cancelled)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn cancel_on(mut self, flag: &'a AtomicBool) -> Self {
        self.settings.cancelled = Some(flag);
        self
    }

    /// Sets how often an unfinished table is saved. The default is five minutes.
    pub fn checkpoint_every(mut self, interval: Duration) -> Self {
        self.settings.checkpoint_every = interval;
        self
    }

    /// Has `observer` told how the work is going, from any of the threads.
    pub fn on_progress(self, observer: impl Fn(Progress) + Sync + 'a) -> Self {
        Self { observer: Box::new(observer), ..self }
    }

    /// The tables of these materials and of all that they can become, each after those it needs.
    pub fn plan(&self, materials: &[Material]) -> Result<Vec<Job>, Error> {
        plan::jobs(&self.settings, &self.settings.scope.keep(materials))
    }

    /// Builds the tables of the [`plan`](Self::plan) that the folder does not have. It reads
    /// the others, and builds again any that is cut short or fails its checksums.
    pub fn run(&self, materials: &[Material]) -> Result<(), Error> {
        if self.settings.dir.is_file() {
            let source = io::Error::new(io::ErrorKind::NotADirectory, "it is a file, not a folder");
            return Err(Error::io("build tables in", &self.settings.dir)(source));
        }
        // The free disk is counted after the first sweep.
        store::sweep(&self.settings.dir);
        self.build(&self.settings.scope.keep(materials))?;
        folder::tidy(&self.settings.dir);
        Ok(())
    }

    fn build(&self, materials: &[Material]) -> Result<(), Error> {
        let limits = Limits::new(&self.settings.budget, &self.settings.dir);
        // The largest are looked at first: a hopeless material can have a million smaller ones.
        for &material in materials.iter().filter(|material| !material.is_dead_draw()) {
            plan::admit(&limits, &[Job::new(&self.settings, material.canonical(), materials)?])?;
        }
        let mut jobs = plan::jobs(&self.settings, materials)?;
        jobs.iter_mut().try_for_each(|job| job.inspect(&self.settings))?;
        jobs.retain(|job| !job.is_built());
        plan::admit(&limits, &jobs)?;
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        let threads = if self.settings.threads == 0 { cores } else { self.settings.threads };
        let meter = progress::Meter::new(&jobs, &*self.observer);
        schedule::run(&jobs, threads, limits.workshop_memory(), |job, memory, heap| {
            table::build(&self.settings, job, &limits.grant(memory, job.estimate()), heap, &meter)
        })
    }
}

impl fmt::Debug for Generator<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Generator")
            .field("dir", &self.settings.dir)
            .field("metric", &self.settings.metric)
            .finish_non_exhaustive()
    }
}

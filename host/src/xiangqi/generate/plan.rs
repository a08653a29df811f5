//! What must be built, in what order, and what it takes.

use std::path::Path;

use canju_core::xiangqi::index::Layout;
use canju_core::xiangqi::solve::Solver;

use super::scope::{self, Under};
use super::settings::Settings;
use crate::xiangqi::work::{Estimate, Limits};
use crate::{Error, Material, Metric, Tablebase};

/// With fewer rows than this for each thread, threads mostly wait for each other between passes.
const ROWS_PER_THREAD: u64 = 16_000;

/// One table of a plan.
#[derive(Clone, Debug)]
pub struct Job {
    material: Material,
    under: Under,
    rows: u64,
    positions: u64,
    estimate: Estimate,
    /// The limit on memory that it was planned with.
    limit: Option<u64>,
    built: bool,
}

/// Whether the folder has a table. One that is there but cannot be opened is an error, not a gap:
/// it may be the work of a newer version.
pub(super) fn is_built(dir: &Path, material: Material, metric: Metric) -> Result<bool, Error> {
    // One for all tables would keep each of them open, in memory that no budget has counted.
    let tables = Tablebase::open(dir)?;
    Ok(is_there(tables.results(material))? & is_there(tables.distances(material, metric))?)
}

pub(super) fn is_there<T>(opened: Result<T, Error>) -> Result<bool, Error> {
    match opened {
        Ok(_) => Ok(true),
        Err(Error::MissingTable { .. }) => Ok(false),
        Err(error) => Err(error),
    }
}

impl Job {
    pub(super) fn new(settings: &Settings<'_>, material: Material) -> Result<Self, Error> {
        let layout = Layout::new(material)?;
        Ok(Self {
            material,
            under: settings.scope.under,
            rows: layout.rows(),
            positions: scope::positions(&layout),
            estimate: Estimate::new(Solver::new(&layout, settings.metric).needs()),
            limit: settings.budget.memory,
            built: is_built(&settings.dir, material, settings.metric)?,
        })
    }

    /// The table's material, in the stored colour order.
    pub fn material(&self) -> Material {
        self.material
    }

    /// The tables that one capture leads to, which must be built first.
    pub fn needs(&self) -> Vec<Material> {
        self.under.one_capture(self.material).into_iter().collect()
    }

    /// The size of the index, for both sides to move: mirror images count once, and illegal
    /// placements count too.
    pub fn positions(&self) -> u64 {
        self.positions
    }

    /// An estimate of the memory that building it takes, in bytes, on a machine that has plenty and
    /// with no [limit](super::Generator::memory). With less it is slower.
    pub fn memory(&self) -> u64 {
        self.estimate.usual_memory()
    }

    /// The smallest [limit](super::Generator::memory) within which it can be built, in bytes.
    pub fn least_memory(&self) -> u64 {
        self.estimate.least_memory()
    }

    /// An estimate of the most [scratch space](super::Generator::scratch) that building it takes within
    /// the generator's limit on memory, in bytes.
    pub fn scratch(&self) -> u64 {
        self.estimate.scratch(self.limit)
    }

    /// A rough estimate of its files' size, in bytes.
    pub fn disk(&self) -> u64 {
        // The middle of a wide range: how well a table compresses depends on its results.
        4096 + self.positions / 16
    }

    /// Whether the folder has it already.
    pub fn is_built(&self) -> bool {
        self.built
    }

    /// The most threads that it can keep busy.
    pub(crate) fn useful_threads(&self) -> u64 {
        (self.rows / ROWS_PER_THREAD).max(1)
    }

    pub(super) fn rows(&self) -> u64 {
        self.rows
    }

    pub(super) fn estimate(&self) -> &Estimate {
        &self.estimate
    }
}

/// Refuses a list of jobs unless the memory and the disk have room for each in its turn.
pub(super) fn admit(limits: &Limits, jobs: &[Job]) -> Result<(), Error> {
    let mut files: u64 = 0;
    let mut last = None;
    for job in jobs.iter().filter(|job| !job.is_built()) {
        // The low end of the range, so that a job which would have fitted is seldom refused.
        files = files.saturating_add(job.disk() / 4);
        limits.admit(job.material, &job.estimate, files)?;
        last = Some(job.material);
    }
    let Some(last) = last else { return Ok(()) };
    limits.admit_files(last, files)?;
    limits.try_scratch()
}

pub(super) fn jobs(settings: &Settings<'_>, materials: &[Material]) -> Result<Vec<Job>, Error> {
    let all = settings.scope.under.with_smaller(materials);
    let mut jobs =
        all.map(|material| Job::new(settings, material)).collect::<Result<Vec<_>, _>>()?;
    jobs.sort_by_cached_key(|job| (job.material.men(), job.rows, job.material.to_string()));
    Ok(jobs)
}

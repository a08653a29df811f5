//! What must be built, in what order, and what it takes.

use canju_core::xiangqi::index::Layout;
use canju_text::language::{Words, words};

use super::folder::{self, State};
use super::scope::{self, Under};
use super::settings::Settings;
use super::{cost, product};
use crate::store::Content;
use crate::units::{BinaryBytes, duration};
use crate::xiangqi::work::{Estimate, Limits};
use crate::{Error, Material, Metric};

/// With fewer rows than this for each thread, threads mostly wait for each other between passes.
const ROWS_PER_THREAD: u64 = 16_000;

/// One table of a plan.
///
/// ```
/// # let dir = tempfile::tempdir()?;
/// let jobs = canju::Generator::new(&dir).plan(&["KNKB".parse()?])?;
/// let names: Vec<_> = jobs.iter().map(|job| job.material().to_string()).collect();
/// assert_eq!(names, ["KNK", "KNKB"]);
/// assert!(!jobs[1].is_built() && jobs[1].needs() == [jobs[0].material()]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Job {
    material: Material,
    metric: Option<Metric>,
    under: Under,
    rows: u64,
    positions: u64,
    estimate: Estimate,
    /// The limit on memory that it was planned with.
    limit: Option<u64>,
    built: bool,
    /// Whether its files are to be replaced, whatever they hold.
    forced: bool,
}

type Look = fn(&Settings<'_>, Material, Content) -> Result<State, Error>;

impl Job {
    /// The job for a table, as part of those for the `named` materials.
    pub(super) fn new(
        settings: &Settings<'_>,
        material: Material,
        named: &[Material],
    ) -> Result<Self, Error> {
        let layout = Layout::new(material)?;
        let is_named = || named.iter().any(|named| named.canonical() == material);
        // A plan can name thousands, so they are looked through only if it matters.
        let is_named = (settings.rebuild || settings.only) && is_named();
        let metric = settings.metric_of(is_named);
        let mut job = Self {
            material,
            metric,
            under: settings.scope.under,
            rows: layout.rows(),
            positions: scope::positions(&layout),
            estimate: Estimate::new(product::solver(&layout, metric).needs()),
            limit: settings.budget.memory,
            built: false,
            forced: settings.rebuild && is_named,
        };
        job.built = !job.forced && job.has_files(settings, folder::glance)?;
        Ok(job)
    }

    fn has_files(&self, settings: &Settings<'_>, look: Look) -> Result<bool, Error> {
        product::files(self.metric).try_fold(true, |has_all, content| {
            Ok(look(settings, self.material, content)? == State::There && has_all)
        })
    }

    /// Reads the files of a table that seems built, and takes it for unbuilt if they have decayed.
    pub(super) fn inspect(&mut self, settings: &Settings<'_>) -> Result<(), Error> {
        self.built = self.built && self.has_files(settings, folder::inspect)?;
        Ok(())
    }

    /// The table's material, in the stored colour order.
    pub fn material(&self) -> Material {
        self.material
    }

    /// The distances that it gets, or `None` for results alone.
    pub fn metric(&self) -> Option<Metric> {
        self.metric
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
        cost::disk(self.positions, self.metric)
    }

    /// Whether the folder has it already.
    pub fn is_built(&self) -> bool {
        self.built
    }

    /// The most threads that it can keep busy.
    pub fn useful_threads(&self) -> u64 {
        (self.rows / ROWS_PER_THREAD).max(1)
    }

    /// The memory of a process that builds it at full speed on this many threads, in bytes.
    pub fn memory_on(&self, threads: usize) -> u64 {
        self.estimate.memory_on(threads)
    }

    pub(super) fn is_forced(&self) -> bool {
        self.forced
    }

    pub(super) fn rows(&self) -> u64 {
        self.rows
    }

    pub(super) fn estimate(&self) -> &Estimate {
        &self.estimate
    }
}

/// What some jobs would take together. It prints as a clause.
pub struct PlanCost<'a>(pub &'a [Job]);

impl PlanCost<'_> {
    /// The cost as a clause.
    pub fn words(&self) -> Words {
        let jobs = || self.0.iter();
        let memory =
            |job: &Job| job.memory().min(job.limit.unwrap_or(u64::MAX)).max(job.least_memory());
        let scratch = jobs().map(Job::scratch).max().unwrap_or(0);
        words!(
            "building the {} would take about {} of processor time, {} of memory and {} of disk",
            "生成{:#}大约需要 {:#}的处理器时间、{} 内存和 {} 磁盘空间",
            match self.0.len() {
                1 => words!("table", "这个残局库"),
                count => words!("{count} missing tables", "所缺的 {count} 个残局库"),
            },
            duration(jobs().map(|job| cost::cpu_time(job.positions, job.metric)).sum()),
            BinaryBytes(jobs().map(memory).max().unwrap_or(0)),
            BinaryBytes(jobs().map(Job::disk).fold(scratch, u64::saturating_add)),
        )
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
    let mut jobs = all
        .map(|material| Job::new(settings, material, materials))
        .collect::<Result<Vec<_>, _>>()?;
    jobs.sort_by_cached_key(|job| (job.material.men(), job.rows, job.material.to_string()));
    Ok(jobs)
}

//! What must be built, in what order, and what it takes.

use canju_core::xiangqi::index::Layout;
use canju_core::xiangqi::old_solve::{Cells, Sizes, Smaller};

use super::choice::{self, Under};
use crate::{Color, Error, Material, Metric, Tablebase};

/// The program, its stacks and its buffers.
const BASE_MEMORY: u64 = 6 << 20;

/// With fewer rows than this for each thread, threads mostly wait for each other between passes.
const ROWS_PER_THREAD: u64 = 16_000;

/// One table of a plan.
#[derive(Clone, Debug)]
pub struct Job {
    material: Material,
    under: Under,
    rows: u64,
    positions: u64,
    memory: u64,
    disk: u64,
    built: bool,
}

/// The colours whose wins are looked for. In a symmetric material Black's are Red's images.
pub(super) fn winners(material: Material) -> &'static [Color] {
    &Color::ALL[..if material.is_symmetric() { 1 } else { 2 }]
}

/// Whether the folder has a table. One that is there but cannot be opened is an error, not a gap:
/// it may be the work of a newer version.
pub(super) fn is_built(
    tables: &Tablebase,
    material: Material,
    metric: Metric,
) -> Result<bool, Error> {
    Ok(is_there(tables.results(material))? & is_there(tables.distances(material, metric))?)
}

pub(super) fn is_there<T>(opened: Result<T, Error>) -> Result<bool, Error> {
    match opened {
        Ok(_) => Ok(true),
        Err(Error::MissingTable { .. }) => Ok(false),
        Err(error) => Err(error),
    }
}

/// The bytes of a smaller table once it is unpacked, with its results beside it.
fn unpacked(material: Material) -> u64 {
    Layout::new(material.canonical())
        .map_or(0, |layout| layout.rows().saturating_mul(size_of::<Cells>() as u64 + 32))
}

/// The peak of one colour's run, which comes in one of its three stages.
fn run_memory(layout: &Layout, winner: Color) -> u64 {
    let (material, sizes) = (layout.material(), Sizes::of(layout));
    let planes = sizes.results.saturating_add(sizes.work - 2 * sizes.reserve);
    if !material.has_attacker(winner) {
        // It wins by rare stalemates at most, so only its planes are touched.
        return planes;
    }
    let smaller = |victims| Smaller::victims(material, victims).map(|(_, left)| unpacked(left));
    let winning_captures = smaller(!winner).max().unwrap_or(0);
    // Deriving a table's wins takes its losses as well.
    let deriving = smaller(winner).max().unwrap_or(0);
    let losing_captures = smaller(winner).fold(planes.max(deriving), u64::saturating_add);
    winning_captures.max(losing_captures).max(planes.saturating_add(sizes.reserve))
}

impl Job {
    pub(super) fn new(
        tables: &Tablebase,
        material: Material,
        metric: Metric,
    ) -> Result<Self, Error> {
        let layout = Layout::new(material)?;
        let rows = layout.rows();
        let positions = choice::positions(&layout);
        // The middle of a wide range: how well a table compresses depends on its results.
        let disk = 4096 + positions / 16;
        let kept = |winner| if winner == Color::Black { Sizes::of(&layout).results } else { 0 };
        let peaks = winners(material)
            .iter()
            .map(|&winner| run_memory(&layout, winner).saturating_add(kept(winner)));
        let memory = peaks.max().unwrap_or(0).saturating_add(BASE_MEMORY + 2 * disk);
        Ok(Self {
            material,
            under: Under::All,
            rows,
            positions,
            memory,
            disk,
            built: is_built(tables, material, metric)?,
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

    /// An estimate of the most memory that building it takes, in bytes.
    pub fn memory(&self) -> u64 {
        self.memory
    }

    /// A rough estimate of its files' size, in bytes.
    pub fn disk(&self) -> u64 {
        self.disk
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
}

pub(super) fn jobs(
    tables: &Tablebase,
    materials: &[Material],
    metric: Metric,
    under: Under,
) -> Result<Vec<Job>, Error> {
    let mut jobs = Vec::new();
    for material in under.with_smaller(materials) {
        jobs.push(Job { under, ..Job::new(tables, material, metric)? });
    }
    jobs.sort_by_cached_key(|job| (job.material.men(), job.rows, job.material.to_string()));
    Ok(jobs)
}

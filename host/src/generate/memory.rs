//! The solver's memory, and the limit on it.

use canju_core::xiangqi::index::Layout;
use canju_core::xiangqi::old_solve::{Sizes, Solver};
use memmap2::MmapMut;

use super::Job;
use crate::{Color, Error, Material, Metric};

/// Zeroed bytes, which the system provides only as they are touched.
fn zeroed(material: Material, bytes: u64) -> Result<MmapMut, Error> {
    let refusal = |source| Error::NoResources { material, source };
    let len =
        usize::try_from(bytes).map_err(|_| refusal(std::io::ErrorKind::OutOfMemory.into()))?;
    let map = MmapMut::map_anon(len).map_err(refusal)?;
    // Moves jump all over the planes. The advice may be ignored, and then they are only slower.
    #[cfg(target_os = "linux")]
    let _ = map.advise(memmap2::Advice::HugePage);
    Ok(map)
}

/// The memory of one colour's run.
pub struct Memory {
    pub sizes: Sizes,
    pub results: MmapMut,
    pub work: MmapMut,
}

impl Memory {
    pub fn new(layout: &Layout) -> Result<Self, Error> {
        let sizes = Sizes::of(layout);
        let (results, work) = (Self::for_results(layout)?, zeroed(layout.material(), sizes.work)?);
        Ok(Self { sizes, results, work })
    }

    pub fn for_results(layout: &Layout) -> Result<MmapMut, Error> {
        zeroed(layout.material(), Sizes::of(layout).results)
    }

    pub fn solver<'a>(
        &'a mut self,
        layout: &'a Layout,
        winner: Color,
        metric: Metric,
    ) -> Solver<'a> {
        Solver::new(layout, winner, metric, &mut self.results, &mut self.work)
            .expect("mapped memory is aligned, and has the sizes that the solver asked for")
    }
}

/// The most memory that tables may take together.
pub struct Limit {
    asked: Option<u64>,
    free: u64,
}

impl Limit {
    pub fn new(asked: Option<u64>) -> Self {
        // A system that does not say gets the benefit of the doubt.
        Self { asked, free: crate::machine::memory_at_hand().unwrap_or(u64::MAX) }
    }

    pub fn bytes(&self) -> u64 {
        self.free.min(self.asked.unwrap_or(u64::MAX))
    }

    pub fn admit(&self, job: &Job) -> Result<(), Error> {
        if job.is_built() || job.memory() <= self.bytes() {
            return Ok(());
        }
        let asked = self.asked.is_some_and(|asked| asked <= self.free);
        Err(Error::TooLarge {
            material: job.material(),
            needed: job.memory(),
            scratch: 0,
            limit: self.bytes(),
            asked,
        })
    }
}

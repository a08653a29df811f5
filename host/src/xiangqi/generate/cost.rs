//! What a table would take to build, for telling someone before they start.

use std::fmt;
use std::time::Duration;

use canju_core::xiangqi::index::Layout;
use canju_core::xiangqi::solve::Solver;

use super::scope;
use crate::units::{BinaryBytes, HumanCount, HumanDuration};
use crate::xiangqi::work::Estimate;
use crate::{Material, Metric};

/// No machine holds a table with more slots.
const OUT_OF_REACH: u64 = 1 << 44;
/// With the tables under it, one of this size takes some seconds.
const NOTABLE: u64 = 100_000_000;
/// A middling figure from docs/performance.md.
const CPU_TIME_OF_A_POSITION: Duration = Duration::from_nanos(50);

/// A rough size of the work on one table. It prints as a clause about "it".
pub(crate) struct Cost {
    positions: u64,
    estimate: Estimate,
}

/// A rough size of a table's files. How well a table compresses depends on its results, so this
/// is the middle of a wide range.
pub(crate) fn disk(positions: u64) -> u64 {
    4096 + positions / 16
}

fn layout_in_reach(material: Material) -> Option<Layout> {
    Layout::new(material.canonical()).ok().filter(|layout| layout.slots() < OUT_OF_REACH)
}

impl Cost {
    /// The size of a table, unless it is beyond any machine.
    pub fn positions_of(material: Material) -> Option<u64> {
        layout_in_reach(material).map(|layout| scope::positions(&layout))
    }

    /// `None` if the table is beyond any machine.
    pub fn of(material: Material, metric: Metric) -> Option<Self> {
        let layout = layout_in_reach(material)?;
        let estimate = Estimate::new(Solver::new(&layout, metric).needs());
        Some(Self { positions: scope::positions(&layout), estimate })
    }

    /// Whether anyone would notice the wait.
    pub fn is_notable(&self) -> bool {
        self.positions >= NOTABLE
    }
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let memory = self.estimate.least_memory();
        write!(
            f,
            "it has {} positions and takes about {} of processor time, at least {} of memory and \
             {} of disk, and more for the tables under it",
            HumanCount(self.positions),
            HumanDuration(CPU_TIME_OF_A_POSITION.mul_f64(self.positions as f64)),
            BinaryBytes(memory),
            BinaryBytes(disk(self.positions) + self.estimate.scratch(Some(memory))),
        )
    }
}

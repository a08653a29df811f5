//! What a table would take to build, for telling someone before they start.

use std::fmt;
use std::time::Duration;

use canju_core::xiangqi::index::Layout;

use super::{product, scope};
use crate::units::{BinaryBytes, HumanCount, HumanDuration};
use crate::xiangqi::work::Estimate;
use crate::{Material, Metric};

/// No machine holds a table with more slots.
const OUT_OF_REACH: u64 = 1 << 44;
/// With the tables under it, one of this size takes some seconds.
const NOTABLE: u64 = 100_000_000;

/// A rough size of the work on one table. It prints as a clause about "it".
pub(crate) struct Cost {
    positions: u64,
    metric: Option<Metric>,
    estimate: Estimate,
}

/// A rough size of a table's files. How well a table compresses depends on its results, so this
/// is the middle of a wide range.
pub(crate) fn disk(positions: u64, metric: Option<Metric>) -> u64 {
    4096 + positions / if metric.is_some() { 16 } else { 100 }
}

/// A rough processor time for building a table, by middling figures from docs/performance.md.
pub(super) fn cpu_time(positions: u64, metric: Option<Metric>) -> Duration {
    Duration::from_nanos(if metric.is_some() { 50 } else { 8 }).mul_f64(positions as f64)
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
    pub fn of(material: Material, metric: Option<Metric>) -> Option<Self> {
        let layout = layout_in_reach(material)?;
        let estimate = Estimate::new(product::solver(&layout, metric).needs());
        Some(Self { positions: scope::positions(&layout), metric, estimate })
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
            HumanDuration(cpu_time(self.positions, self.metric)),
            BinaryBytes(memory),
            BinaryBytes(disk(self.positions, self.metric) + self.estimate.scratch(Some(memory))),
        )
    }
}

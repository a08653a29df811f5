//! What a table would take to build, for telling someone before they start.

use std::time::Duration;

use canju_core::xiangqi::index::Layout;
use canju_text::language::{Words, words};

use super::{product, scope};
use crate::units::{BinaryBytes, HumanCount, duration};
use crate::xiangqi::work::Estimate;
use crate::{Material, Metric};

/// No machine holds a table with more slots.
const OUT_OF_REACH: u64 = 1 << 44;
/// With the tables under it, one of this size takes some seconds.
const NOTABLE: u64 = 100_000_000;

/// A rough size of the work on one table.
pub struct Cost {
    positions: u64,
    metric: Option<Metric>,
    estimate: Estimate,
}

/// A rough size of a table's files. How well a table compresses depends on its results, so this
/// is the middle of a wide range.
pub fn disk(positions: u64, metric: Option<Metric>) -> u64 {
    4096 + positions / if metric.is_some() { 16 } else { 100 }
}

/// A rough processor time for building a table, by middling figures from docs/performance.md.
pub(super) fn cpu_time(positions: u64, metric: Option<Metric>) -> Duration {
    Duration::from_nanos(if metric.is_some() { 40 } else { 15 }).mul_f64(positions as f64)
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

    /// A clause about "it".
    pub fn words(&self) -> Words {
        let memory = self.estimate.least_memory();
        words!(
            "it has {} positions and takes about {} of processor time, at least {} of memory and \
             {} of disk, and more for the tables under it",
            "它有 {} 个局面，大约需要 {:#}的处理器时间、至少 {} 内存和 {} 磁盘空间，下级残局库另计",
            HumanCount(self.positions),
            duration(cpu_time(self.positions, self.metric)),
            BinaryBytes(memory),
            BinaryBytes(disk(self.positions, self.metric) + self.estimate.scratch(Some(memory))),
        )
    }
}

//! Which tables a plan covers.

use std::collections::BTreeSet;

use canju_core::xiangqi::index::{Layout, Orientation};

use crate::{Color, Material};

/// Which of the tables under a material go with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Under {
    /// Those that are left when any piece goes.
    All,
    /// Those that a game can reach, which are all that solving and probing read.
    Needed,
}

impl Under {
    /// The tables that have one piece less, in the stored colour order.
    pub fn one_capture(self, material: Material) -> BTreeSet<Material> {
        match self {
            Self::All => material.successors().collect(),
            Self::Needed => {
                let captures = Color::ALL.into_iter().flat_map(|color| material.victims(color));
                let left = captures.map(|(_, left)| left.canonical());
                left.filter(|left| !left.is_dead_draw()).collect()
            }
        }
    }

    /// These materials and all the tables under them, each once and in the stored colour order.
    /// Those without an attacker have no table, and are left out.
    pub fn with_smaller(self, materials: &[Material]) -> impl Iterator<Item = Material> + use<> {
        let mut pending = materials.to_vec();
        let mut seen = BTreeSet::new();
        std::iter::from_fn(move || {
            loop {
                let material = pending.pop()?.canonical();
                if !material.is_dead_draw() && seen.insert(material) {
                    pending.extend(self.one_capture(material));
                    return Some(material);
                }
            }
        })
    }
}

/// What narrows a plan.
#[derive(Clone, Copy, Debug)]
pub struct Scope {
    /// Which of the smaller tables come with a material.
    pub under: Under,
    /// The size above which a table is left out.
    pub max_positions: Option<u64>,
}

impl Scope {
    /// Leaves nothing out.
    pub const EVERYTHING: Self = Self { under: Under::All, max_positions: None };

    /// The materials that can be built without a table of more than `max_positions`.
    pub fn keep(self, materials: &[Material]) -> Vec<Material> {
        let Some(most) = self.max_positions else { return materials.to_vec() };
        let is_small = |table| Layout::new(table).is_ok_and(|layout| positions(&layout) <= most);
        // A symmetric table stores only one side to move, so one under it can be the larger.
        let fits = |&material: &Material| self.under.with_smaller(&[material]).all(is_small);
        materials.iter().copied().filter(fits).collect()
    }
}

/// The size of a table, as [`Job::positions`](super::Job::positions) describes it.
pub(super) fn positions(layout: &Layout) -> u64 {
    let sides = Orientation::turns(layout.material()).len() as u64;
    layout.rows() * u64::from(layout.inner().domain().len()) * sides
}

/// The materials in textbook.txt.
pub(super) fn textbook() -> Vec<Material> {
    let names = include_str!("textbook.txt").lines().filter(|line| !line.starts_with('#'));
    names.map(|name| name.parse().expect("textbook.txt holds only materials")).collect()
}

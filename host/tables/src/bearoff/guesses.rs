//! Estimates that stand in for a table.

use std::collections::HashMap;

use super::{Distribution, Goal, Side};

/// Estimates of the rolls that sides need, where no table holds them.
#[derive(Clone, Debug, Default)]
pub struct Guesses(pub(super) [HashMap<Side, Distribution>; 2]);

impl Guesses {
    /// The estimate for one side and goal, if there is one.
    pub fn get(&self, goal: Goal, side: &Side) -> Option<Distribution> {
        let known = &self.0[usize::from(goal == Goal::Gammon)];
        known.get(side).copied().filter(|_| goal != Goal::Escape)
    }
}

//! What the driver remembers from one step to the next.

use bytemuck::{Pod, Zeroable};

use super::iteration::Iteration;

/// How far the table is.
#[derive(Clone, Copy, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Progress {
    /// The phases of the table that are done.
    pub finished_phases: u16,
    /// For each colour, 1 if it wins anything in a smaller table.
    pub wins_below: [u16; 2],
    /// For results: the stages of the run that are done, 1 if another has begun, and its rounds of traps.
    pub finished_stages: u16,
    pub is_in_stage: u16,
    pub rounds: u16,
    /// The latest iteration of the run that is under way.
    pub iteration: Iteration,
    /// For distances: the last iteration that any capture waits for.
    pub last_capture: Iteration,
}

impl Progress {
    /// The same, with no more than what passes from one phase to the next.
    pub fn at_start_of_phase(self) -> Self {
        Self {
            finished_phases: self.finished_phases,
            wins_below: self.wins_below,
            ..Self::default()
        }
    }
}

//! The slow solver for a move limit. The clock is part of its state, so no state comes twice and it
//! needs no repetition rule and no distances.

use canju::{Material, Position, Wdl};
use foldhash::HashMap;

use super::graph::pack;
use crate::plain::for_each_position;

/// Solves materials under one limit, and remembers them.
pub struct ClockOracle {
    limit: u32,
    solved: HashMap<Material, Solved>,
}

struct Solved {
    numbers: HashMap<u128, usize>,
    /// For each clock up to the limit, the result of each position.
    results: Vec<Vec<Wdl>>,
}

/// Where a position's moves lead.
struct Successors {
    quiet: Vec<usize>,
    /// The best result of any capture, for the side that makes it.
    capture: Option<Wdl>,
}

impl ClockOracle {
    /// An oracle for games that so many plies without a capture draw.
    pub fn new(limit: u32) -> Self {
        Self { limit, solved: HashMap::default() }
    }

    /// The result for the side to move.
    pub fn result(&mut self, position: &Position, clock: u32) -> Wdl {
        let material = position.material();
        if material.is_dead_draw() {
            return Wdl::Draw;
        } else if !self.solved.contains_key(&material) {
            let solved = self.solve(material);
            self.solved.insert(material, solved);
        }
        let Solved { numbers, results } = &self.solved[&material];
        results[clock.min(self.limit) as usize][numbers[&pack(position)]]
    }

    fn solve(&mut self, material: Material) -> Solved {
        let mut positions = Vec::new();
        for_each_position(material, |position| positions.push(position));
        let numbers: HashMap<_, _> = positions.iter().map(pack).zip(0..).collect();
        let successors = |position: &Position| {
            let (captures, quiet): (Vec<_>, Vec<_>) =
                position.moves().into_iter().partition(|&mv| position.is_capture(mv));
            Successors {
                quiet: quiet.iter().map(|&mv| numbers[&pack(&position.after(mv))]).collect(),
                capture: captures
                    .iter()
                    .map(|&mv| self.result(&position.after(mv), 0).reversed())
                    .max(),
            }
        };
        let graph: Vec<Successors> = positions.iter().map(successors).collect();

        let at_the_limit = |it: &Successors| match it.quiet.is_empty() && it.capture.is_none() {
            true => Wdl::Loss,
            false => Wdl::Draw,
        };
        let mut results = vec![Vec::from_iter(graph.iter().map(at_the_limit))];
        for _ in 0..self.limit {
            let later = results.last().unwrap();
            let best = |it: &Successors| {
                let quiet = it.quiet.iter().map(|&next| later[next].reversed());
                quiet.chain(it.capture).max().unwrap_or(Wdl::Loss)
            };
            results.push(graph.iter().map(best).collect());
        }
        results.reverse();
        Solved { numbers, results }
    }
}

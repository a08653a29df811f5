//! One side's positions, and where each roll may take them.

use bytemuck::{Pod, Zeroable};

use super::packed::Packed;
use crate::bearoff::{Distribution, Goal, Roll, Side};

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Node {
    pub side: Packed,
    pub pips: u64,
}

/// Positions in the order of their pips. Number 0 has every chequer off, and the last is the start.
#[derive(Clone, Copy, Debug)]
pub struct Graph<'m> {
    pub(super) nodes: &'m [Node],
    /// For each position but the first and for each of [`Roll::ALL`]: a count, and then the numbers
    /// of that many positions. In a thinned graph, the first is the play for its main aim.
    pub(in crate::bearoff) choices: &'m [u16],
    /// Where the choices of each position end.
    pub(in crate::bearoff) ends: &'m [u32],
}

impl<'m> Graph<'m> {
    /// The number of its positions.
    pub fn positions(&self) -> usize {
        self.nodes.len()
    }

    /// The number of its plays, on which the solver's time depends.
    pub fn plays(&self) -> usize {
        self.choices.len() - Roll::ALL.len() * (self.nodes.len() - 1)
    }

    pub(in crate::bearoff) fn pips(&self, number: usize) -> usize {
        self.nodes[number].pips as usize
    }

    pub(in crate::bearoff) fn loss(&self, number: usize) -> usize {
        self.nodes[number].side.loss()
    }

    pub(in crate::bearoff) fn choices_of(&self, number: usize) -> &'m [u16] {
        &self.choices[self.ends[number - 1] as usize..self.ends[number] as usize]
    }

    /// The number of a position, if the graph has it.
    pub fn number_of(&self, side: &Side) -> Option<usize> {
        let (packed, pips) = (Packed::from(side), u64::from(side.pips()));
        let first = self.nodes.partition_point(|node| node.pips < pips);
        let mut level = self.nodes[first..].iter().take_while(|node| node.pips == pips);
        level.position(|node| node.side == packed).map(|place| first + place)
    }

    /// Fills `chances` with each position's chances of needing 0 to 31 rolls for a goal, when the side
    /// makes the first play of each roll. The last chance is that of any more rolls too.
    pub fn rolls(&self, goal: Goal, chances: &mut [[f32; 32]]) {
        for (number, node) in self.nodes.iter().enumerate() {
            let mut own = [0.0; 32];
            let is_done = match goal {
                Goal::Bearoff => number == 0,
                Goal::Gammon => node.side.loss() == 0,
                Goal::Escape => node.side.loss() < 2,
            };
            if is_done {
                own[0] = 1.0;
            } else {
                let mut choices = self.choices_of(number);
                for roll in Roll::ALL {
                    let (share, next) =
                        (f32::from(roll.ways()) / 36.0, &chances[usize::from(choices[1])]);
                    own[1..].iter_mut().zip(next).for_each(|(own, next)| *own += share * next);
                    own[31] += share * next[31];
                    choices = &choices[1 + usize::from(choices[0])..];
                }
            }
            chances[number] = own;
        }
    }
}

impl Distribution {
    /// The nearest that weights come to the chances of [`Graph::rolls`].
    pub fn of_chances(chances: &[f32; 32]) -> Self {
        Self::balanced(chances.map(|chance| libm::roundf(chance * f32::from(u16::MAX)) as u16))
    }
}

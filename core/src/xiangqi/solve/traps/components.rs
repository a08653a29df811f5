//! Tarjan's search for the strongly connected components of the graph of suspects, with its two
//! stacks threaded through the nodes.

use core::ops::Range;

use super::graph::Graph;
use crate::xiangqi::solve::items::node::{Search, State};

/// The `order` of a node that has not been reached, and of one whose component is complete.
const UNSEEN: u32 = 0;
const DONE: u32 = u32::MAX;

/// The bottom of both stacks.
const NO_NODE: u32 = u32::MAX;

impl Graph<'_> {
    /// The links that can be played: all the loser's, and the winner's choice. Play is not
    /// followed beyond a proved position.
    fn played(&self, id: usize) -> Range<usize> {
        let node = &self.nodes[id];
        match node.chosen() {
            Some(link) => link..link + 1,
            None if node.is(State::WINNER_TO_MOVE) || node.is(State::PROVED) => 0..0,
            None => node.links(),
        }
    }

    /// Visits the nodes that play can reach from `root` and that no earlier call has visited, each
    /// after all that it can reach but not come back from.
    pub fn visit_sinks_first(&mut self, root: usize, mut visit: impl FnMut(&mut Self, usize)) {
        if self.nodes[root].search.order != UNSEEN {
            return;
        }
        self.nodes[root].search = Search { order: 1, low: 1, parent: NO_NODE, below: NO_NODE };
        let mut clock = 1;
        let mut current = root as u32;
        let mut top = current;
        while current != NO_NODE {
            let id = current as usize;
            let here = self.nodes[id].search;
            let Some(link) = self.played(id).nth(self.nodes[id].links_tried.into()) else {
                while here.low == here.order && self.nodes[id].search.order != DONE {
                    let member = top as usize;
                    top = self.nodes[member].search.below;
                    self.nodes[member].search.order = DONE;
                    visit(self, member);
                }
                current = here.parent;
                continue;
            };
            let to = self.links[link].to as usize;
            let there = self.nodes[to].search;
            if there.order == UNSEEN {
                // The link is tried again on the way back, and then passes `low` on.
                clock += 1;
                self.nodes[to].search =
                    Search { order: clock, low: clock, parent: current, below: top };
                current = to as u32;
                top = current;
            } else {
                if there.order != DONE {
                    self.nodes[id].search.low = here.low.min(there.low);
                }
                self.nodes[id].links_tried += 1;
            }
        }
    }
}
